package python

import (
	"slices"
	"strconv"
	"strings"

	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

// typing is the names that "from typing import *" is known to bring.
var typing = set(`Annotated Any ClassVar Dict Final FrozenSet Generic Iterable List Literal Mapping
	NotRequired Optional Required Sequence Set Tuple TypedDict Union`)

var scalars = map[shape.Type]map[string]bool{
	shape.String: set(`builtins.str builtins.bytes typing.Text typing.LiteralString datetime.datetime datetime.date datetime.time
		uuid.UUID pathlib.Path pydantic.StrictStr pydantic.constr pydantic.AnyUrl pydantic.AnyHttpUrl pydantic.HttpUrl
		pydantic.EmailStr pydantic.SecretStr pydantic.UUID4 pydantic.AwareDatetime`),
	shape.Integer: set(`builtins.int pydantic.StrictInt pydantic.conint pydantic.PositiveInt pydantic.NonNegativeInt`),
	shape.Number:  set(`builtins.float pydantic.StrictFloat pydantic.confloat pydantic.PositiveFloat pydantic.NonNegativeFloat`),
	shape.Boolean: set(`builtins.bool pydantic.StrictBool`),
	shape.Any:     set(`typing.Any builtins.object pydantic.JsonValue`),
}

var (
	lists = set(`builtins.list builtins.set builtins.frozenset typing.List typing.Set typing.FrozenSet typing.Sequence
		typing.MutableSequence typing.Iterable typing.Collection typing.Deque collections.deque`)
	dicts = set(`builtins.dict typing.Dict typing.Mapping typing.MutableMapping typing.DefaultDict typing.OrderedDict
		collections.OrderedDict collections.defaultdict`)
	// qualifiers say something of a field, and nothing of its values.
	qualifiers = set(`typing.Required typing.NotRequired typing.ReadOnly typing.Final typing.ClassVar pydantic.SerializeAsAny pydantic.SkipValidation`)
)

// short gives each of pydantic's names one spelling, whichever of its modules it came from.
func short(name string) string {
	if strings.HasPrefix(name, "pydantic.") {
		return "pydantic" + name[strings.LastIndex(name, "."):]
	}
	return name
}

// declared is the lazy shape of a class or an alias.
func (r *reader) declared(b *binding) *shape.Shape {
	if r.types[b.node] == nil {
		r.types[b.node] = shape.Ref(b.name, r.at(b.node), func() *shape.Shape {
			switch fault := r.damage(b.node); {
			case fault != nil:
				return shape.Broken(*fault)
			case b.node.Is("class_definition"):
				return r.class(b.node)
			case b.value != nil:
				return r.typeOf(b.value)
			}
			return shape.Unsure(r.at(b.node), b.name+" is not a type that can be read")
		})
	}
	return r.types[b.node]
}

// typeOf is the lazy shape of an annotation. It is nil where there is none.
func (r *reader) typeOf(n *node) *shape.Shape {
	if n == nil {
		return nil
	}
	if r.types[n] == nil {
		r.types[n] = shape.Ref("", r.at(n), func() *shape.Shape { return r.annotation(r.unquoted(n)) })
	}
	return r.types[n]
}

// unquoted parses a forward reference, and leaves any other annotation as it is.
func (r *reader) unquoted(n *node) *node {
	if n = bare(n); !is(n, "string", "concatenated_string") {
		return n
	}
	if r.forward[n] == nil {
		r.forward[n] = n
		in := r.spots[n].in
		text, _ := r.text(n)
		tree, _ := syntax.Parse(&source.File{Pin: in.file.Pin, Path: in.file.Path, Data: []byte("(" + text + ")")}, syntax.Python)
		if parts := tree.Parts(); len(parts) == 1 && !tree.Broken && len(parts[0].Parts()) == 1 && !strings.Contains(text, ":=") {
			inner := parts[0].Parts()[0]
			walk(inner, func(c *node) bool { c.Line = n.Line; return true })
			r.adopt(inner, n, in)
			r.forward[n] = r.unquoted(inner)
		}
	}
	return r.forward[n]
}

func (r *reader) annotation(n *node) *shape.Shape {
	switch {
	case n.Is("none"):
		return shape.Plain(shape.Null, r.at(n))
	case n.Is("union_type"), n.Is("binary_operator") && n.Get("operator").Str() == "|":
		return r.union(n.Parts())
	case n.Is("call"):
		return r.constructed(n)
	case !is(n, "identifier", "attribute", "member_type", "generic_type", "subscript"):
		return shape.Unsure(r.at(n), excerpt(n)+" is not a type that can be read")
	}
	head, args := subscripted(n)
	t := r.resolve(head, trail{})
	if t.decl != nil && t.decl.value != nil && r.isEnum(t.decl.in.node) {
		return shape.Unsure(r.at(n), excerpt(n)+" is a value, not a type")
	}
	if t.decl != nil {
		return r.declared(t.decl)
	}
	if s := r.builtIn(short(t.external), args, r.at(n)); s != nil {
		return s
	}
	return r.unresolved(t, n)
}

func (r *reader) union(members []*node, more ...*shape.Shape) *shape.Shape {
	var shapes []*shape.Shape
	for _, m := range members {
		shapes = append(shapes, r.typeOf(m))
	}
	return shape.Union(append(shapes, more...)...)
}

// builtIn is a type of the standard library or of pydantic, or nil.
func (r *reader) builtIn(name string, args []*node, at shape.Place) *shape.Shape {
	for t, names := range scalars {
		if names[name] {
			return shape.Plain(t, at)
		}
	}
	switch {
	case lists[name]:
		return shape.ArrayOf(r.typeOf(nth(args, 0)), at)
	case dicts[name] && len(args) == 2:
		return shape.Of(&shape.Alt{Type: shape.Object, Extra: r.typeOf(args[1]), At: at})
	case dicts[name]:
		return shape.Of(&shape.Alt{Type: shape.Object, Extra: shape.Plain(shape.Any, at), At: at})
	case name == "builtins.tuple", name == "typing.Tuple":
		return r.tuple(args, at)
	case name == "typing.Never", name == "typing.NoReturn":
		return shape.Of()
	case len(args) == 0:
		return nil
	case qualifiers[name], name == "pydantic.RootModel":
		return r.typeOf(args[0])
	case name == "typing.Optional":
		return r.union(args, shape.Plain(shape.Null, at))
	case name == "typing.Union":
		return r.union(args)
	case name == "typing.Literal":
		return r.literal(args)
	case name == "typing.Annotated":
		s := r.typeOf(args[0])
		for _, note := range args[1:] {
			s = r.constrained(s, r.held(note))
		}
		return s
	}
	return nil
}

func (r *reader) tuple(args []*node, at shape.Place) *shape.Shape {
	if len(args) == 0 || bare(nth(args, 1)).Is("ellipsis") {
		return shape.ArrayOf(r.typeOf(nth(args, 0)), at)
	}
	a := &shape.Alt{Type: shape.Array, At: at, Items: r.union(args), Slots: map[string]*shape.Shape{}}
	for i, arg := range args {
		a.Slots[strconv.Itoa(i)] = r.typeOf(arg)
	}
	return shape.Of(a)
}

func (r *reader) literal(args []*node) *shape.Shape {
	var members []*shape.Shape
	for _, arg := range args {
		if v, ok := r.constant(arg); ok {
			members = append(members, shape.Enum(shape.Value{V: v, At: r.at(arg)}))
		} else {
			members = append(members, r.typeOf(arg)) // another Literal, or its alias
		}
	}
	return shape.Union(members...)
}

// constructed is a type that a call makes.
func (r *reader) constructed(call *node) *shape.Shape {
	name, args := short(r.called(call)), argumentsOf(call)
	switch second := nth(args.plain, 1); {
	case name == "typing.TypedDict":
		return r.functionalDict(call)
	case (name == "typing.NewType" || name == "typing.TypeAliasType") && second != nil:
		return r.typeOf(second)
	case name == "pydantic.conlist":
		return shape.ArrayOf(r.typeOf(nth(args.plain, 0)), r.at(call))
	case name == "pydantic.constr", name == "pydantic.conint", name == "pydantic.confloat":
		return r.limited(r.builtIn(name, nil, r.at(call)), args)
	case name == "typing.TypeVar":
		return shape.Unsure(r.at(call), "it is a type variable")
	}
	return shape.Unsure(r.at(call), excerpt(call)+" is worked out when the program runs")
}

// held is the expression that a name was given, or n itself.
func (r *reader) held(n *node) *node {
	if b := r.resolve(n, trail{}).decl; b != nil && b.value != nil {
		return bare(b.value)
	}
	return bare(n)
}

// constrained applies what a default or a note of Annotated says of a type's values.
func (r *reader) constrained(s *shape.Shape, note *node) *shape.Shape {
	switch short(r.called(note)) {
	case "pydantic.Field", "pydantic.StringConstraints":
		return r.limited(s, argumentsOf(note))
	case "pydantic.PlainSerializer", "pydantic.WrapSerializer":
		return shape.Unsure(r.at(note), "a function decides how it is written")
	}
	return s
}

func (r *reader) limited(s *shape.Shape, args arguments) *shape.Shape {
	return shape.Ref("", shape.Place{}, func() *shape.Shape {
		tag, tagged := r.text(args.named["discriminator"])
		alts := slices.Clone(s.Alts())
		for i, a := range alts {
			// A union is told apart by its tag before any default applies.
			if f, ok := a.Field(tag); tagged && ok && !f.Required {
				f.Required = true
				alts[i] = a.With(f)
			} else if l := r.limits(a, args); l != a.Limits {
				alts[i] = a.Copy()
				alts[i].Limits = l
			}
		}
		return shape.Of(alts...)
	})
}

func (r *reader) limits(a *shape.Alt, args arguments) shape.Limits {
	l := a.Limits
	for key, n := range args.named {
		if key == "pattern" || key == "regex" {
			if pattern, ok := r.text(n); ok && a.Type == shape.String {
				l.Pattern = pattern
			}
			continue
		}
		bound, numeric := r.numeric(n), a.Type == shape.Integer || a.Type == shape.Number
		switch {
		case bound == "":
		case numeric && (key == "gt" || key == "ge" && args.named["gt"] == nil):
			l.Min, l.AboveMin = bound, key == "gt"
		case numeric && (key == "lt" || key == "le" && args.named["lt"] == nil):
			l.Max, l.BelowMax = bound, key == "lt"
		case a.Type == shape.String && key == "min_length":
			l.MinLength = bound
		case a.Type == shape.String && key == "max_length":
			l.MaxLength = bound
		case a.Type == shape.Array && (key == "min_length" || key == "min_items"):
			l.MinItems = bound
		case a.Type == shape.Array && (key == "max_length" || key == "max_items"):
			l.MaxItems = bound
		}
	}
	return l
}

// wrappers is the qualifiers round a field's type and its notes, outermost last.
func (r *reader) wrappers(n *node) (marks map[string]bool, notes []*node) {
	marks = map[string]bool{}
	for seen := map[*node]bool{}; n != nil && !seen[n]; {
		seen[n] = true
		head, args := subscripted(r.unquoted(n))
		switch t := r.resolve(head, trail{}); {
		case t.decl != nil:
			n = t.decl.value
		case t.external == "typing.Annotated" && len(args) > 0:
			n, notes = args[0], slices.Concat(args[1:], notes)
		case qualifiers[short(t.external)]:
			n, marks[t.external] = nth(args, 0), true
		default:
			marks[t.external] = true
		}
	}
	for i, note := range notes {
		notes[i] = r.held(note)
	}
	return marks, notes
}
