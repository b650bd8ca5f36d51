package python

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"evidence/internal/shape"
)

// lineage is a class with its ancestors.
type lineage struct {
	classes []*node          // the farthest first, so that later ones override
	bases   map[string]*node // those of libraries, by their short names
	v1      bool             // it descends from pydantic.v1
	unknown string           // why a base cannot be read
	broken  *shape.Shape
}

var (
	enumBases  = set("enum.Enum enum.StrEnum enum.IntEnum")
	knownBases = set(`pydantic.BaseModel pydantic.GenericModel pydantic.RootModel typing.TypedDict typing.Generic
		abc.ABC builtins.object builtins.str builtins.int`)
	harmless = set("typing.final typing.dataclass_transform functools.total_ordering enum.unique")
)

func (r *reader) lineage(class *node) *lineage {
	l := &lineage{bases: map[string]*node{}}
	seen := map[*node]bool{}
	var visit func(*node)
	visit = func(c *node) {
		if seen[c] {
			return
		}
		seen[c] = true
		if fault := r.damage(c); fault != nil {
			l.broken = shape.Broken(*fault)
		}
		args := argumentsOf(c)
		if args.spread {
			l.unknown = "its bases are worked out when the program runs"
		}
		for _, base := range slices.Backward(args.plain) {
			head, _ := subscripted(base)
			switch t := r.resolve(head, trail{}); {
			case t.decl != nil && t.decl.node.Is("class_definition"):
				visit(t.decl.node)
			case t.fault != nil:
				l.broken = r.unresolved(t, base)
			case knownBases[short(t.external)], enumBases[t.external]:
				l.bases[short(t.external)], l.v1 = base, l.v1 || strings.HasPrefix(t.external, "pydantic.v1.")
			default:
				l.unknown = "its base " + excerpt(base) + " cannot be read from the pinned files"
			}
		}
		l.classes = append(l.classes, c)
	}
	visit(class)
	return l
}

func (l *lineage) enum() bool {
	return cmp.Or(l.bases["enum.Enum"], l.bases["enum.StrEnum"], l.bases["enum.IntEnum"]) != nil
}

func (r *reader) isEnum(n *node) bool { return n.Is("class_definition") && r.lineage(n).enum() }

// decorators is the expressions after each @ of a class or a function.
func (r *reader) decorators(definition *node) []*node {
	var found []*node
	if p := r.parent(definition); p.Is("decorated_definition") {
		for _, d := range p.Parts() {
			if d.Is("decorator") && len(d.Parts()) > 0 {
				found = append(found, d.Parts()[0])
			}
		}
	}
	return found
}

// decoratorName is the short name of a library's decorator, with or without arguments.
func (r *reader) decoratorName(d *node) string {
	if d.Is("call") {
		d = d.Get("function")
	}
	return short(r.library(d))
}

func (r *reader) isDataclass(class *node) bool {
	return slices.ContainsFunc(r.decorators(class), func(d *node) bool {
		name := r.decoratorName(d)
		return name == "dataclasses.dataclass" || name == "pydantic.dataclass"
	})
}

// attributes is the assignments and bare annotations of a class's body, under a condition or not.
func (r *reader) attributes(class *node) []*node {
	var found []*node
	walk(class.Get("body"), func(n *node) bool {
		if n.Is("assignment") && n.Get("left").Is("identifier") {
			found = append(found, n)
		}
		return r.scopes[n] == nil && !n.Is("assignment")
	})
	return found
}

func (r *reader) class(class *node) *shape.Shape {
	l := r.lineage(class)
	switch {
	case l.broken != nil:
		return l.broken
	case l.enum():
		return r.enum(class)
	case l.bases["typing.TypedDict"] != nil:
		return r.typedDict(l)
	case l.bases["builtins.str"] != nil, l.bases["builtins.int"] != nil:
		return shape.Unsure(r.at(class), class.Get("name").Str()+" is a scalar whose values cannot be read")
	}
	return r.model(l)
}

func (r *reader) enum(class *node) *shape.Shape {
	var members []*shape.Shape
	for _, a := range r.attributes(class) {
		if !strings.HasPrefix(a.Get("left").Text, "_") && a.Get("right") != nil {
			members = append(members, shape.Of(r.enumValue(class, a)...))
		}
	}
	if members == nil {
		return shape.Unsure(r.at(class), "the enum has no members")
	}
	return shape.Union(members...)
}

// enumValue is what one member of an enum is on the wire.
func (r *reader) enumValue(class, member *node) []*shape.Alt {
	l, right := r.lineage(class), member.Get("right")
	custom := l.unknown != "" || slices.ContainsFunc(l.classes, func(c *node) bool {
		return r.scopes[c].names["_generate_next_value_"] != nil || r.scopes[c].names["__new__"] != nil
	})
	auto := func(a *node) bool { return r.called(a.Get("right")) == "enum.auto" }
	all := r.attributes(class)
	switch v, known := r.constant(right); {
	case known:
		return r.constantAt(v, member)
	case custom || !auto(member):
	case l.bases["enum.StrEnum"] != nil:
		return r.constantAt(strings.ToLower(member.Get("left").Str()), member)
	case l.bases["builtins.str"] == nil && !slices.ContainsFunc(all, func(a *node) bool { return !auto(a) }):
		return r.constantAt(json.Number(strconv.Itoa(slices.Index(all, member)+1)), member)
	}
	return r.unknown(member)
}

// put adds a field, or replaces the one of its name.
func put(a *shape.Alt, f shape.Field) {
	if i := slices.IndexFunc(a.Fields, func(g shape.Field) bool { return g.Name == f.Name }); i >= 0 {
		a.Fields[i] = f
	} else {
		a.Fields = append(a.Fields, f)
	}
}

// open marks an object as having more fields, unless why is empty. The first reason stands.
func open(a *shape.Alt, why string) {
	if why != "" {
		a.Open, a.Why, a.Closed = true, cmp.Or(a.Why, why), false
	}
}

func (r *reader) typedDict(l *lineage) *shape.Shape {
	a := &shape.Alt{Type: shape.Object, At: r.at(l.classes[len(l.classes)-1])}
	for _, class := range l.classes {
		args := argumentsOf(class)
		a.Closed = a.Closed || args.named["closed"].Is("true")
		for _, f := range r.attributes(class) {
			if !r.direct(f, r.scopes[class]) {
				open(a, "it declares "+f.Get("left").Text+" under a condition")
			} else if f.Get("type") != nil {
				r.dictKey(a, f.Get("left").Text, f, f.Get("type"), args)
			}
		}
	}
	open(a, l.unknown)
	return shape.Of(a)
}

func (r *reader) functionalDict(call *node) *shape.Shape {
	args := argumentsOf(call)
	keys := bare(args.get(1, "fields"))
	if !keys.Is("dictionary") {
		return shape.Unsure(r.at(call), "its keys are not a dict literal")
	}
	a := &shape.Alt{Type: shape.Object, At: r.at(call), Closed: args.named["closed"].Is("true")}
	for _, pair := range keys.Parts() {
		if name, ok := r.text(pair.Get("key")); ok && pair.Get("value") != nil {
			r.dictKey(a, name, pair, pair.Get("value"), args)
		} else {
			open(a, "it has the keys of "+excerpt(pair))
		}
	}
	return shape.Of(a)
}

func (r *reader) dictKey(a *shape.Alt, name string, at, annotation *node, options arguments) {
	marks, notes := r.wrappers(annotation)
	if slices.ContainsFunc(notes, mentionsAlias) {
		open(a, "a note gives "+name+" another name")
		return
	}
	total := options.named["total"] == nil || options.named["total"].Is("true")
	required := marks["typing.Required"] || total && !marks["typing.NotRequired"]
	put(a, shape.Field{Name: name, Shape: r.typeOf(annotation), Required: required, At: r.at(at)})
}

// mentionsAlias reports whether a call may rename the field that it describes.
func mentionsAlias(call *node) bool {
	args := argumentsOf(call)
	return cmp.Or(args.named["alias"], args.named["validation_alias"], args.named["serialization_alias"]) != nil
}
