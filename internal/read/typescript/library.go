package typescript

import (
	"slices"
	"strings"

	"evidence/internal/shape"
)

// library is a name within zod or TypeBox, whose builders the reader knows without their source.
type library struct {
	module string
	path   []string
}

func libraryOf(module string) *library {
	switch module {
	case "zod", "zod/v3", "zod/v4", "zod/mini", "zod/v4-mini", "zod/v4/mini", "@sinclair/typebox", "@sinclair/typebox/type", "typebox", "typebox/type":
		return &library{module: module}
	}
	return nil
}

func (l *library) isZod() bool { return l != nil && strings.HasPrefix(l.module, "zod") }

// member leaves out the names under which a library exports the whole of itself.
func (l *library) member(name string) *library {
	if l.path == nil && (name == "default" || name == "z" || name == "Type") {
		return l
	}
	return &library{l.module, append(slices.Clip(l.path), name)}
}

func (l *library) name() string { return strings.Join(l.path, ".") }

// build is a call of one of a library's builders.
func (r *reader) build(l *library, c call) *value {
	c.name = l.name()
	return &value{kind: aSchema, at: c.at, library: l, term: later(c.at, func() *term {
		builder := r.typeBox
		if l.isZod() {
			builder = func(c call) *term { return r.zod(l, c) }
		}
		if t := builder(c); t != nil {
			return t
		}
		return unsure(c.at, "what %s of %s allows as JSON cannot be worked out", c.name, l.module)
	})}
}

// returned is the schema that a function gives, as for a lazy or a recursive one.
func (r *reader) returned(f *value, c call, args ...*thunk) *term {
	if f.kind != aFunction {
		return f.not("a function")
	}
	return r.apply(f.function, args, c.depth, c.at).schema()
}

// inside is a property by which a schema gives out its parts, or nil.
func (v *value) inside(name string, at shape.Place) *value {
	wrap := func(t *term) *value { return &value{kind: aSchema, at: at, term: t, library: v.library} }
	if doubt := v.term.doubt(); doubt != nil {
		return failed(of(doubt), at)
	}
	object, array := v.term.only(shape.Object), v.term.only(shape.Array)
	switch {
	case (name == "shape" || name == "properties") && object != nil:
		record := &value{kind: aRecord, at: at}
		for _, m := range object.members {
			record.entries = append(record.entries, entry{m.name, ready(wrap(m.term)), m.at})
		}
		if object.Open {
			record.doubt = unsure(at, "%s", object.Why).doubt()
		}
		return record
	case (name == "element" || name == "items") && array != nil && array.slots == nil:
		return wrap(array.items)
	case name == "options" || name == "anyOf":
		list := &value{kind: aList, at: at}
		for _, option := range v.term.variants() {
			item := wrap(of(option))
			if c, ok := option.constant(); ok && name == "options" {
				// An enum's options are constants and a union's are schemas, so this one serves as either.
				item.constant = c
			}
			list.items = append(list.items, ready(item))
		}
		return list
	case name == "enum" || name == "Enum":
		record := &value{kind: aRecord, at: at}
		for _, option := range v.term.variants() {
			if c, _ := option.constant(); option.Type == shape.String && c != nil {
				record.set(entry{c.(string), ready(constant(c, option.At)), option.At})
			}
		}
		return record
	}
	return nil
}

// limit changes a copy of each variant of a term that can have bounds.
func (t *term) limit(at shape.Place, change func(*variant)) *term {
	return t.each(at, func(v *variant) *term {
		if v.Values != nil || !slices.Contains([]shape.Type{shape.String, shape.Number, shape.Integer, shape.Array}, v.Type) {
			return of(v)
		}
		c := v.copy()
		change(c)
		return of(c)
	})
}
