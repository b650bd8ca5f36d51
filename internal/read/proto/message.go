package proto

import (
	"slices"

	"evidence/internal/shape"
)

// maxVariants bounds the product of a message's oneofs.
const maxVariants = 256

// direction is which way a message travels. A reply has no INPUT_ONLY fields, so
// one declaration can have two shapes.
type direction int

const (
	inRequest direction = iota
	inReply
)

type shapeKey struct {
	decl      *decl
	direction direction
}

// typeShape returns the shape that a type's name stands for.
func (r *reader) typeShape(name typeName, way direction) *shape.Shape {
	d, undeclared := r.resolve(name)
	if d == nil {
		return undeclared
	}
	return r.declShape(d, way)
}

// declShape returns the shape of a message or an enum. It is built when it is
// first needed, which lets a message hold itself.
func (r *reader) declShape(d *decl, way direction) *shape.Shape {
	key := shapeKey{decl: d, direction: way}
	if r.shapes[key] == nil {
		r.shapes[key] = shape.Ref(d.name, d.at, func() *shape.Shape { return r.build(d, way) })
	}
	return r.shapes[key]
}

func (r *reader) build(d *decl, way direction) *shape.Shape {
	switch {
	case d.fault != nil:
		return shape.Broken(*d.fault)
	case d.isEnum:
		return shape.Enum(d.values...)
	}
	return r.messageShape(d, way)
}

// messageShape is a union with one object for each way to set a message's oneofs:
//
//	message M {
//	  bool z = 1;
//	  oneof o { string a = 2; int32 b = 3; }
//	}
//
// This gives {z?, a}, {z?, b}, and a {z?} that may have neither a nor b. A frame
// can then be told by the member that it has, as other formats tell it by a tag.
func (r *reader) messageShape(message *decl, way direction) *shape.Shape {
	var common []shape.Field
	members := map[*oneof][]shape.Field{}
	for _, f := range message.fields {
		if f.inputOnly && way == inReply {
			continue
		}
		if f.oneof == nil {
			common = append(common, r.jsonField(f, way))
		} else {
			members[f.oneof] = append(members[f.oneof], r.jsonField(f, way))
		}
	}

	var alts []*shape.Alt
	for _, chosen := range combinations(message.oneofs, members) {
		alt := &shape.Alt{
			Type:   shape.Object,
			Name:   message.name,
			At:     variantPlace(message, chosen),
			Fields: slices.Concat(common, chosen),
		}
		if message.extensible {
			alt.Open = true
			alt.Why = "other files may extend it"
		}
		alts = append(alts, alt)
	}
	return shape.Of(alts...)
}

// combinations lists the fields that each way to set some oneofs brings. With no
// oneofs there is one way, which brings none.
//
// Each oneof multiplies the ways. One that would take them past the limit is not
// split, and its members become plain optional fields. A message's first choice
// is split however large it is, since it is likely to be what tells frames apart.
func combinations(oneofs []*oneof, members map[*oneof][]shape.Field) [][]shape.Field {
	combined := [][]shape.Field{nil}
	for _, group := range oneofs {
		isFirstChoice := len(combined) == 1
		fitsLimit := len(combined)*(len(members[group])+1) <= maxVariants
		if !isFirstChoice && !fitsLimit {
			for i := range combined {
				combined[i] = append(combined[i], members[group]...)
			}
			continue
		}

		choices := group.choices(members[group])
		var next [][]shape.Field
		for _, earlier := range combined {
			for _, choice := range choices {
				next = append(next, slices.Concat(earlier, choice))
			}
		}
		combined = next
	}
	return combined
}

// choices lists the fields of each way to set a oneof: to a member, or to none.
func (o *oneof) choices(members []shape.Field) [][]shape.Field {
	var choices [][]shape.Field
	for _, member := range members {
		member.Required = true
		choices = append(choices, []shape.Field{member})
	}
	if o.required && len(members) > 0 {
		return choices
	}

	// The choice of none must forbid every member. If it were silent about them,
	// a value with a malformed member would fit it.
	var none []shape.Field
	for _, member := range members {
		none = append(none, shape.Field{Name: member.Name, Shape: shape.Of(), At: member.At})
	}
	return append(choices, none)
}

// variantPlace is where a variant is declared: at the first member of a oneof that
// it sets, or at the message if it sets none.
func variantPlace(message *decl, chosen []shape.Field) shape.Place {
	for _, member := range chosen {
		if member.Required {
			return member.At
		}
	}
	return message.at
}

// jsonField is the key of an object that a message's field is written as.
func (r *reader) jsonField(f field, way direction) shape.Field {
	value := shape.Ref("", f.at, func() *shape.Shape { return r.typeShape(f.typ, way) })
	switch {
	case f.isMap:
		value = shape.Of(&shape.Alt{Type: shape.Object, Extra: value, At: f.at})
	case f.repeated:
		value = shape.ArrayOf(value, f.at)
	}

	otherName := ""
	if way == inRequest && f.name != f.jsonName {
		otherName = f.name
	}
	return shape.Field{
		Name:       f.jsonName,
		OtherName:  otherName,
		Shape:      value,
		Required:   f.required && f.oneof == nil, // a member is required only in its own variant
		ReadOnly:   f.outputOnly,
		WriteOnly:  f.inputOnly,
		Deprecated: f.deprecated,
		At:         f.at,

		Description: f.comment,
	}
}
