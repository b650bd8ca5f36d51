package python

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/shape"
)

// model is a pydantic model or a dataclass.
func (r *reader) model(l *lineage) *shape.Shape {
	class := l.classes[len(l.classes)-1]
	pydantic := cmp.Or(l.bases["pydantic.BaseModel"], l.bases["pydantic.GenericModel"], l.bases["pydantic.RootModel"]) != nil
	dataclass := !pydantic && slices.ContainsFunc(l.classes, r.isDataclass)
	a := &shape.Alt{Type: shape.Object, At: r.at(class)}
	config := r.config(l)
	a.Closed = config.extra == "forbid"
	if open(a, l.unknown); config.unseen {
		a.Why += ", and may respell names that have an underscore"
	}

	var order []string
	declared, written := map[string]*node{}, map[string]bool{}
	for _, c := range l.classes {
		for _, d := range r.decorators(c) {
			if name := r.decoratorName(d); !harmless[name] && !strings.HasSuffix(name, ".dataclass") {
				open(a, "the decorator "+excerpt(d)+" may change it")
			}
		}
		if why := r.methods(c, a, config, written); why != "" {
			return shape.Unsure(a.At, why)
		}
		if dataclass && !r.isDataclass(c) {
			continue
		}
		for _, f := range r.attributes(c) {
			switch name := f.Get("left").Text; {
			case name == "model_config", strings.HasPrefix(name, "_") && name != "__root__":
			case !r.direct(f, r.scopes[c]):
				open(a, "it declares "+name+" under a condition")
			case f.Get("type") != nil:
				order, declared[name] = append(order, name), f
			case config.v1:
				open(a, name+" has no annotation")
				delete(declared, name)
			}
		}
	}
	if f := declared["__root__"]; f != nil {
		return r.typeOf(f.Get("type"))
	}
	if base := l.bases["pydantic.RootModel"]; base != nil {
		return r.typeOf(cmp.Or(declared["root"].Get("type"), base))
	}
	if !pydantic && !dataclass && (l.unknown == "" || len(declared) == 0) {
		return shape.Unsure(a.At, cmp.Or(l.unknown, class.Get("name").Str()+" is not a model, a dataclass, a TypedDict or an enum"))
	}
	for _, name := range order {
		if f := declared[name]; f != nil {
			r.field(a, f, config, written[name] || written["*"])
			delete(declared, name)
		}
	}
	return shape.Of(a)
}

// methods adds a class's computed fields, and notes which fields a function
// writes. It gives a reason if a function writes the whole model.
func (r *reader) methods(class *node, a *shape.Alt, c config, written map[string]bool) string {
	for _, statement := range class.Get("body").Parts() {
		f := statement.Get("definition")
		for _, d := range r.decorators(f) {
			switch args := argumentsOf(d); r.decoratorName(d) {
			case "pydantic.model_serializer":
				if mode, _ := r.text(args.named["mode"]); mode != "wrap" {
					return "the function " + f.Get("name").Str() + " decides how it is written"
				}
			case "pydantic.field_serializer":
				for _, arg := range args.plain {
					name, _ := r.text(arg)
					written[name] = true
				}
			case "pydantic.computed_field":
				if name, why := r.wireName(f.Get("name").Str(), args.named, c); why != "" {
					open(a, why)
				} else {
					s := cmp.Or(r.typeOf(f.Get("return_type")), shape.Unsure(r.at(f), "it has no annotation"))
					put(a, shape.Field{Name: name, Shape: s, ReadOnly: true, At: r.at(f)})
				}
			}
		}
	}
	return ""
}

func (r *reader) field(a *shape.Alt, f *node, c config, written bool) {
	own, annotation, value := f.Get("left").Text, f.Get("type"), r.held(f.Get("right"))
	marks, notes := r.wrappers(annotation)
	if marks["typing.ClassVar"] || marks["dataclasses.InitVar"] || marks["dataclasses.KW_ONLY"] {
		return
	}
	options, defaulted := map[string]*node{}, false
	for _, note := range append(notes, value) {
		args := argumentsOf(note)
		switch name := short(r.called(note)); {
		case name == "pydantic.PrivateAttr":
			return
		case name == "pydantic.Field" && !args.spread, name == "dataclasses.field" && !args.spread && args.named["metadata"] == nil:
			for key, n := range args.named {
				options[key] = n
			}
			if first := args.get(0, "default"); first != nil {
				options["default"] = first
			}
		case mentionsAlias(note), args.spread, name == "dataclasses.field", r.makesField(note):
			open(a, excerpt(note)+" may give "+own+" another name")
			return
		case note != nil && note == value:
			options["default"] = value
		}
	}
	if d := options["default"]; d != nil && !d.Is("ellipsis") || options["default_factory"] != nil {
		defaulted = true
	}
	name, why := r.wireName(own, options, c)
	if exclude := options["exclude"]; exclude != nil && !is(exclude, "false", "none") {
		why = own + " is accepted but never written"
	}
	if why != "" {
		open(a, why)
		return
	}
	s := r.constrained(r.typeOf(annotation), value)
	if written {
		s = shape.Unsure(r.at(f), "a function decides how it is written")
	}
	// Before version 2, Optional and Any imply a default of None.
	implied := c.v1 && options["default"] == nil && r.admitsNone(annotation, map[*node]bool{})
	put(a, shape.Field{Name: name, Shape: s, Required: !defaulted && !implied, At: r.at(f)})
}

// makesField reports whether a call is to a helper that may return a Field of its own making.
func (r *reader) makesField(call *node) bool {
	f := r.callee(call)
	return f != nil && strings.Contains(f.Text, "Field(")
}

// admitsNone goes by the annotation's spelling, since working out its shape could lead back to the model.
func (r *reader) admitsNone(n *node, seen map[*node]bool) bool {
	if n = r.unquoted(n); n == nil || seen[n] {
		return false
	}
	seen[n] = true
	head, args := subscripted(n)
	switch t := r.resolve(head, trail{}); {
	case n.Is("none"), t.external == "typing.Optional", t.external == "typing.Any":
		return true
	case is(n, "union_type", "binary_operator"):
		args = n.Parts()
	case t.decl != nil:
		args = []*node{t.decl.value}
	case t.external == "typing.Annotated":
		args = []*node{nth(args, 0)}
	case t.external != "typing.Union":
		return false
	}
	return slices.ContainsFunc(args, func(arg *node) bool { return r.admitsNone(arg, seen) })
}
