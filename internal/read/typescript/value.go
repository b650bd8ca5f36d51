package typescript

import (
	"encoding/json"

	"evidence/internal/shape"
)

// valueKind is what an expression comes to.
type valueKind uint8

const (
	unknownKind   valueKind = iota // it cannot be known without running the code
	undefinedKind                  // undefined, or an argument that was not given
	constantKind                   // a string, a number, a boolean or null
	regexpKind                     // a regular expression
	listKind                       // an array literal
	recordKind                     // an object literal or an enum
	schemaKind                     // a schema of zod or TypeBox
	functionKind                   // a function in a pinned file
	moduleKind                     // a file, a namespace, or a name within a schema library
)

// value is as much of an expression's value as can be known without running
// it. Its kind says which of the fields in the second group are set.
type value struct {
	kind valueKind
	at   shape.Place

	constant    any          // a constant or a regexp's text; a schema may have one too, see schemaOptions
	items       []*thunk     // of a list
	entries     []entry      // of a record
	moreEntries *variant     // why a record may have entries that are not known; nil if it has none
	term        *term        // what a schema accepts, or why an unknown is one
	library     *libraryName // the builder that a schema started from, if that is known
	madeBy      *call        // the call of a builder that gave a schema, if no method came after it
	function    closure
	module      target
	outside     *outsideName // of an unknown, if it is a name from outside the user's project

	isConst       bool               // it is `as const`, or an enum
	statedType    *term              // its type, if the code states one
	inferredTypes map[widening]*term // kept by typeOfValue
	entryIndex    nameIndex
}

// entry is one property of a record.
type entry struct {
	name  string
	value *thunk
	at    shape.Place
	marks marks
}

// thunk is a value that is worked out when it is first needed, so that a schema may hold itself.
type thunk struct {
	at     shape.Place
	load   func() *value // nil once loading has begun
	loaded *value        // read it through get
}

// lazyValue returns a thunk that calls load when it is first needed.
func lazyValue(at shape.Place, load func() *value) *thunk { return &thunk{at: at, load: load} }

// readyValue returns a thunk for a value that is already worked out.
func readyValue(v *value) *thunk { return &thunk{at: v.at, loaded: v} }

// get works the value out, if that has not been done, and returns it.
func (t *thunk) get() *value {
	load := t.load
	if load == nil {
		return t.loaded
	}

	// If loading leads back to this thunk, it finds this unknown and does not loop.
	t.load = nil
	t.loaded = unknownValue(t.at, selfDefined)

	t.loaded = load()
	return t.loaded
}

// toSchema is the value's toSchema, put off until the term is needed.
func (t *thunk) toSchema() *term {
	return lazyTerm(t.at, func() *term { return t.get().toSchema() })
}

func constantValue(constant any, at shape.Place) *value {
	return &value{kind: constantKind, constant: constant, at: at}
}

// unknownValue returns the value of something that the reader cannot work out, with the reason.
func unknownValue(at shape.Place, format string, args ...any) *value {
	return unknownBecause(unknownType(at, format, args...), at)
}

// unknownBecause returns an unknown value whose reason is that of an unknown or broken term.
func unknownBecause(reason *term, at shape.Place) *value {
	return &value{kind: unknownKind, term: reason, at: at}
}

// expected returns the unknown term for a value that is not what the code needs,
// such as "a list". A value that is itself unknown keeps its reason, which is nearer to the cause.
func (v *value) expected(what string) *term {
	if v.kind == unknownKind {
		return v.term
	}
	return unknownType(v.at, "it is not %s", what)
}

// mayBeSchema reports whether the value is a schema or an unknown. Both have a term.
func (v *value) mayBeSchema() bool { return v.kind == schemaKind || v.kind == unknownKind }

// isCertainlySchema leaves out what is only taken for a schema because it has a
// method of the same name as one of zod's, such as Math.max(1, 2).
func (v *value) isCertainlySchema() bool {
	if v.kind != schemaKind {
		return false
	}
	return v.library != nil || !v.term.isVague()
}

// isUnknownData reports whether a value that the code needs as data, such as a bound, cannot be
// known. That includes what is only taken for a schema, such as Math.max(1, 2).
func (v *value) isUnknownData() bool { return v.mayBeSchema() && v.constant == nil }

// mayHaveUnknownEntries reports whether some options may have entries that cannot be seen.
func (v *value) mayHaveUnknownEntries() bool { return v.isUnknownData() || v.moreEntries != nil }

// asConst returns the value as `v as const` gives it.
func (v *value) asConst() *value {
	c := *v
	c.isConst = true
	c.inferredTypes = nil
	return &c
}

// withStatedType returns the value as `v as T` gives it. That changes what typeof says, and nothing else.
func (v *value) withStatedType(t *term) *value {
	c := *v
	c.statedType = t
	return &c
}

// number returns the value if it is a constant number. Otherwise, and for nil,
// it returns the empty number, which shape.Limits takes for an absent one.
func (v *value) number() json.Number {
	if v == nil {
		return ""
	}
	n, _ := v.constant.(json.Number)
	return n
}

// text returns a constant string or the text of a regexp. Otherwise, and for nil, it returns "".
func (v *value) text() string {
	if v == nil {
		return ""
	}
	s, _ := v.constant.(string)
	return s
}

// A value that is nil, unknown, or not a boolean, is neither true nor false.
func (v *value) isTrue() bool  { return v != nil && v.constant == true }
func (v *value) isFalse() bool { return v != nil && v.constant == false }

// entry returns the value that a record has under a name, or nil if it has none.
func (v *value) entry(name string) *value {
	i, ok := positionOf(v.entries, &v.entryIndex, name)
	if !ok {
		return nil
	}
	return v.entries[i].value.get()
}

// setEntry adds an entry to a record, or replaces the one of the same name where it stands.
func (v *value) setEntry(e entry) {
	v.entries = put(v.entries, &v.entryIndex, e)
}

// markIncomplete records that some of a record's entries cannot be known. The
// first cause stays, unless a later one is broken and it is not.
func (v *value) markIncomplete(cause *variant) {
	if v.moreEntries == nil {
		v.moreEntries = cause
		return
	}
	if cause.Fault != nil && v.moreEntries.Fault == nil {
		v.moreEntries = cause
	}
}

// toSchema returns what the value accepts as a schema, or an unknown if it is not one.
func (v *value) toSchema() *term {
	if v.kind != schemaKind {
		return v.expected("a zod or TypeBox schema")
	}
	return v.term
}

// toSchemas returns the terms of a list of schemas. What is not a list gives one unknown.
func (v *value) toSchemas() []*term {
	if v.kind != listKind {
		return []*term{v.expected("a list")}
	}

	terms := make([]*term, len(v.items))
	for i, item := range v.items {
		terms[i] = item.toSchema()
	}
	return terms
}

// toObject returns the object that has a member for each entry of a record, with
// the type that typeOf gives it. What is not a record gives an open object.
func (v *value) toObject(typeOf func(*thunk) *term) *term {
	object := newVariant(shape.Object, v.at)
	if v.kind != recordKind {
		object.markOpen(v.expected("an object literal").firstUnknown())
	}
	for _, e := range v.entries {
		object.members = append(object.members, member{name: e.name, term: typeOf(e.value), at: e.at, marks: e.marks})
	}
	if v.moreEntries != nil {
		object.markOpen(v.moreEntries)
	}
	return object.finish()
}

// toLiteral returns the type whose only value is this constant.
func (v *value) toLiteral() *term {
	switch {
	case v.kind == constantKind:
		return literal(v.constant, v.at)
	case v.kind == schemaKind && v.constant != nil: // one of the options of an enum schema
		return v.term
	case v.kind == undefinedKind:
		return plain(undefined, v.at)
	}
	return v.expected("a constant")
}

// toLiterals returns the union of the constants in a value: the items of a list,
// the values of a record, or else the value itself.
func (v *value) toLiterals() *term {
	if v.kind != listKind && v.kind != recordKind {
		return v.toLiteral()
	}

	var literals []*term
	for _, item := range v.items {
		literals = append(literals, item.get().toLiteral())
	}
	for _, e := range v.entries {
		literals = append(literals, e.value.get().toLiteral())
	}
	if v.moreEntries != nil {
		literals = append(literals, termOf(v.moreEntries))
	}
	return union(v.at, literals...)
}
