package golang

import (
	"go/token"
	"slices"

	"evidence/internal/doc"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// embeddedStruct is a struct whose fields are written as those of the outermost one.
type embeddedStruct struct {
	typ      *goType
	index    []int // the position of each field on the way to it, as in package reflect
	optional bool  // its fields may be left out, as when a pointer on the way is nil
	repeated bool  // it is embedded more than once at its depth

	way []structField // the embedded fields that lead to it
}

// candidate is a field that is written unless another takes its key.
type candidate struct {
	structField
	owner embeddedStruct
	index []int
}

// flattener gathers the fields of a struct and of those that it embeds.
type flattener struct {
	reader  *reader
	object  *shape.Alt
	visited map[*goType]bool // the structs that have been met, at any depth
	taken   map[string]bool  // the keys that a shallower depth had
	winners []candidate
}

// level is what the structs at one depth of embedding declare.
type level struct {
	candidates map[string][]candidate // by key
	deeper     []embeddedStruct
}

// structShape is the shape of t, whose underlying type is a struct.
func (r *reader) structShape(t, underlying *goType) *shape.Shape {
	object, winners, broken := r.flatten(t, underlying)
	if broken != nil {
		return broken.shape
	}
	for _, winner := range winners {
		field := r.jsonField(winner.structField)
		field.Required = field.Required && !winner.owner.optional
		object.Fields = append(object.Fields, field)
	}
	return shape.Of(object)
}

// flatten finds the fields of a struct that get a key, and starts the object that is to have them.
//
// encoding/json writes the fields of an embedded struct as if they were the outer
// struct's own, so several fields can want one key. The shallowest gets it. Among
// those at one depth a tagged field beats the others, and a tie means that none
// is written:
//
//	type T struct { A; *B; Top bool }
//	type A struct { Top, Tie, Tag int }
//	type B struct { Tie int; X string `json:"Tag"` }
//
// T is {Tag?: string, Top: boolean}. Its own Top hides that of A, the two Ties
// cancel out, and Tag is the X of B, which is missing when B is nil.
//
// So this goes through the embedded structs one depth at a time.
func (r *reader) flatten(t, underlying *goType) (object *shape.Alt, winners []candidate, broken *goType) {
	f := flattener{
		reader:  r,
		object:  &shape.Alt{Type: shape.Object, Name: t.objectName(), At: t.at},
		visited: map[*goType]bool{underlying: true},
		taken:   map[string]bool{},
	}
	structs := []embeddedStruct{{typ: underlying}}
	for depth := 0; len(structs) > 0; depth++ {
		if depth > doc.MaxDepth {
			return nil, nil, brokenType(source.TooDeep(structs[0].typ.at))
		}
		found, broken := f.scan(structs)
		if broken != nil {
			return nil, nil, broken
		}
		f.assignKeys(found.candidates)
		structs = found.deeper
	}

	// The keys are written in the order of the source, with an embedded struct's in its place.
	slices.SortFunc(f.winners, func(a, b candidate) int { return slices.Compare(a.index, b.index) })
	return f.object, f.winners, nil
}

// scan goes through the fields of the structs at one depth. It stops at an
// embedded type that is broken, and returns that type.
func (f *flattener) scan(structs []embeddedStruct) (found level, broken *goType) {
	found.candidates = map[string][]candidate{}
	// An unknown type that is embedded higher up may have fields that cancel these.
	mayBeCancelled := f.object.Open

	for _, owner := range structs {
		owner.optional = owner.optional || mayBeCancelled
		for i, field := range f.reader.fieldsOf(owner.typ) {
			c := candidate{structField: field, owner: owner, index: append(slices.Clip(owner.index), i)}
			if !field.embedded {
				found.add(c)
				continue
			}

			inner := f.reader.underlying(field.typ.withoutPointer())
			if inner.isBroken() {
				return level{}, inner
			}
			f.addEmbedded(&found, c, inner)
		}
	}
	return found, nil
}

// add enters a field for its key, unless its tag says to skip it.
func (l *level) add(c candidate) {
	if !c.tag.skip {
		l.candidates[c.key()] = append(l.candidates[c.key()], c)
	}
}

// addEmbedded deals with an embedded field, whose underlying type is inner.
//
// A struct gives up its fields, unless the tag has a name, which makes it an
// ordinary field. Any other type is an ordinary field if it is exported, and is
// otherwise ignored. An unknown type may be either, so it leaves the object open
// wherever that makes a difference.
func (f *flattener) addEmbedded(found *level, c candidate, inner *goType) {
	if c.tag.skip {
		return
	}
	hasTagName := c.tag.name != ""
	isExported := token.IsExported(c.name)

	switch inner.kind {
	case kindStruct:
		if hasTagName {
			found.add(c)
		} else {
			f.descend(found, c, inner)
		}
	case kindUnknown:
		if hasTagName && isExported {
			found.add(c)
		} else {
			f.object.Open = true
			f.object.Why = "it embeds " + c.name + ": " + inner.shape.Alts()[0].Why
		}
	default:
		if isExported {
			found.add(c)
		}
	}
}

// descend queues an embedded struct for the next depth.
//
// Each struct is scanned once. If it was met at a shallower depth, those fields
// hide these. If it was met at this depth, each of its fields ties with itself.
func (f *flattener) descend(found *level, c candidate, inner *goType) {
	if f.visited[inner] {
		for i := range found.deeper {
			if found.deeper[i].typ == inner {
				found.deeper[i].repeated = true
			}
		}
		return
	}

	f.visited[inner] = true
	found.deeper = append(found.deeper, embeddedStruct{
		typ:      inner,
		index:    c.index,
		optional: c.owner.optional || c.typ.kind == kindPointer,
		way:      append(slices.Clip(c.owner.way), c.structField),
	})
}

// assignKeys gives each key that is still free to a candidate of one depth. Even
// a tie takes the key, so that no deeper field gets it.
func (f *flattener) assignKeys(candidates map[string][]candidate) {
	for key, rivals := range candidates {
		if f.taken[key] {
			continue
		}
		f.taken[key] = true
		if winner, ok := dominant(rivals); ok {
			f.winners = append(f.winners, winner)
		}
	}
}

// dominant picks among the fields that have one key at one depth. A tagged one
// beats the others. It reports false for a tie.
func dominant(rivals []candidate) (candidate, bool) {
	var tagged []candidate
	for _, c := range rivals {
		if c.tag.name != "" {
			tagged = append(tagged, c)
		}
	}
	if tagged != nil {
		rivals = tagged
	}

	if len(rivals) > 1 || rivals[0].owner.repeated {
		return candidate{}, false
	}
	return rivals[0], true
}

// objectName is what a struct's object is called. One that is declared in a marshalling method stands for the receiver.
func (t *goType) objectName() string {
	if t.scope != nil && t.scope.body != nil {
		return t.scope.body.owner.name
	}
	return t.name
}
