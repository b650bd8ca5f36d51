package proto

import (
	"slices"

	"evidence/internal/shape"
)

// maxVariants bounds the product of a message's oneofs.
const maxVariants = 256

// declared is the lazy shape of a message or an enum.
func (r *reader) declared(d *decl, reply bool) *shape.Shape {
	key := use{d, reply}
	if r.shapes[key] == nil {
		r.shapes[key] = shape.Ref(d.name, d.at, func() *shape.Shape {
			switch {
			case d.fault != nil:
				return shape.Broken(*d.fault)
			case d.enum:
				return shape.Enum(d.values...)
			}
			return r.message(d, reply)
		})
	}
	return r.shapes[key]
}

// message has one variant for each way to set the message's oneofs. Once there
// would be too many, the members of a further oneof are plain optional fields.
func (r *reader) message(d *decl, reply bool) *shape.Shape {
	members := map[*oneof][]shape.Field{} // those of no oneof are under nil
	for _, f := range d.fields {
		if !reply || !f.inputOnly {
			members[f.oneof] = append(members[f.oneof], r.field(d, f, reply))
		}
	}
	variants := [][]shape.Field{members[nil]}
	for _, group := range d.oneofs {
		own := members[group]
		choices := [][]shape.Field{own}
		if len(variants) == 1 || len(variants)*(len(own)+1) <= maxVariants {
			choices = group.choices(own)
		}
		var next [][]shape.Field
		for _, v := range variants {
			for _, choice := range choices {
				next = append(next, slices.Concat(v, choice))
			}
		}
		variants = next
	}
	var alts []*shape.Alt
	for _, v := range variants {
		a := &shape.Alt{Type: shape.Object, Name: d.name, At: d.at, Fields: v}
		if i := slices.IndexFunc(v[len(members[nil]):], func(f shape.Field) bool { return f.Required }); i >= 0 {
			a.At = v[len(members[nil])+i].At
		}
		if d.extensible {
			a.Open, a.Why = true, "other files may extend it"
		}
		alts = append(alts, a)
	}
	return shape.Of(alts...)
}

// choices is the fields of each way to set a oneof: a member, or none.
func (o *oneof) choices(members []shape.Field) [][]shape.Field {
	var choices [][]shape.Field
	var none []shape.Field
	for _, f := range members {
		// With no member set, none may be there; or that variant would fit any malformed member.
		none = append(none, shape.Field{Name: f.Name, Shape: shape.Of(), At: f.At})
		f.Required = true
		choices = append(choices, []shape.Field{f})
	}
	if !o.required || choices == nil {
		choices = append(choices, none)
	}
	return choices
}

func (r *reader) field(d *decl, f field, reply bool) shape.Field {
	s := shape.Ref("", f.at, func() *shape.Shape { return r.typed(d.file, d.fullName(), f.typ, f.at, reply) })
	switch {
	case f.mapped:
		s = shape.Of(&shape.Alt{Type: shape.Object, Extra: s, At: f.at})
	case f.repeated:
		s = shape.ArrayOf(s, f.at)
	}
	return shape.Field{Name: f.json, Shape: s, Required: f.required && f.oneof == nil, ReadOnly: f.outputOnly, At: f.at}
}

// typed is the shape of a type's name, as it is written within a scope.
func (r *reader) typed(f *file, within, name string, at shape.Place, reply bool) *shape.Shape {
	d, s := r.resolve(f, within, name, at)
	if d != nil {
		return r.declared(d, reply)
	}
	return s
}
