package python

import (
	"strings"

	"evidence/internal/shape"
)

// reading is a type with all that bears on its values from outside. The one alias Count has two readings here:
//
//	Count = Optional[int]
//	class Usage(BaseModel):
//	    tokens: Count = Field(ge=0)    # pydantic's rules, and the demand ge=0
//	class Raw(TypedDict):
//	    tokens: Count                  # no rules and no demands
//
// Demands pass through aliases and unions to the types that they are for. Rules also pass into the
// items of containers, and into classes that have none of their own.
type reading struct {
	term
	rules   *rules
	demands demands
}

// part is the reading of a type that stands in the same place, such as a member of a union.
func (in reading) part(n *node) reading {
	in.node = n
	return in
}

// item is the reading of a type that stands one level down, such as that of a list's items.
func (in reading) item(n *node) reading {
	in.demands = demands{}
	return in.part(n)
}

// shapeOf returns the shape of an annotation or a class. It is lazy and made only once,
// which is what lets a type refer to itself. Without an annotation there is no shape.
func (c *codeReader) shapeOf(in reading) *shape.Shape {
	return c.namedShape("", in)
}

// namedShape is shapeOf for a type that has a name of its own.
func (c *codeReader) namedShape(name string, in reading) *shape.Shape {
	if in.node == nil {
		return nil
	}
	if c.shapes[in] == nil {
		c.shapes[in] = shape.Ref(name, c.at(in.node), func() *shape.Shape {
			return c.read(in.part(c.unquote(in.node)))
		})
	}
	return c.shapes[in]
}

func (c *codeReader) read(in reading) *shape.Shape {
	n := in.node
	switch {
	case n.Is("class_definition"):
		return c.class(in)
	case n.Is("none"):
		return c.null(in)
	case n.Is("union_type"), isPipe(n):
		return c.union(in, n.Parts())
	case n.Is("call"):
		return c.constructed(in)
	case isOneOf(n, "identifier", "attribute", "member_type", "generic_type", "subscript"):
		return c.named(in)
	}
	return shape.Unresolved(c.at(n), excerpt(n)+" is not a type that can be read")
}

func (c *codeReader) null(in reading) *shape.Shape {
	if in.demands.omitsNull {
		return shape.Of()
	}
	return shape.Plain(shape.Null, c.at(in.node))
}

func (c *codeReader) union(in reading, members []*node) *shape.Shape {
	shapes := make([]*shape.Shape, len(members))
	for i, member := range members {
		shapes[i] = c.shapeOf(in.part(member))
	}
	return shape.Union(shapes...)
}

// named reads an annotation such as Pet, pets.Pet, Page[Pet] or T.
func (c *codeReader) named(in reading) *shape.Shape {
	if argument, ok := in.arguments.lookup(in.node); ok {
		in.term = argument
		return c.typeArgument(in)
	}

	head, args := splitSubscript(in.node)
	t := c.resolve(head)
	if t.decl != nil {
		return c.declared(t.decl, args, in)
	}
	if s := c.library(shortName(t.external), args, in); s != nil {
		return s
	}
	return c.unreadable(t, in.node)
}

// declared reads a class or an alias of the project, with the type arguments that it is given.
func (c *codeReader) declared(b *binding, args []*node, in reading) *shape.Shape {
	if fault := c.syntaxErrorTouching(b.node); fault != nil {
		return shape.Broken(*fault)
	}

	in.arguments = c.bind(c.typeParameters(b), args, in.arguments)
	switch {
	case in.arguments.isTooDeep():
		return shape.Unresolved(c.at(b.node), "the type arguments of "+b.name+" nest too deeply")
	case b.node.Is("class_definition"):
		return c.namedShape(b.name, c.classReading(in.part(b.node)))
	case b.value == nil || c.isEnum(b.scope.node):
		return shape.Unresolved(c.at(b.node), b.name+" is not a type that can be read")
	}
	return c.namedShape(b.name, in.part(b.value))
}

// unreadable returns the shape of a name that leads to no declaration, with the reason.
func (c *codeReader) unreadable(t target, n *node) *shape.Shape {
	if t.fault != nil || t.external == "" {
		return c.unresolvedType(t, n)
	}

	name := strings.TrimLeft(strings.TrimPrefix(t.external, "builtins."), ".")
	library, _, _ := strings.Cut(name, ".")
	if knownLibraries[library] {
		return shape.Unresolved(c.at(n), name+" is not a type that can be read")
	}
	return shape.Unresolved(c.at(n), name+" is not declared in the project")
}

// library reads name[args] for a type of the standard library or of pydantic. It returns nil for any other.
func (c *codeReader) library(name string, args []*node, in reading) *shape.Shape {
	if s := c.scalar(name, in); s != nil {
		return s
	}
	if s := c.container(name, args, in); s != nil {
		return s
	}
	if name == "pydantic.JsonSchemaValue" {
		return c.mapping(nil, in)
	}
	if name == "typing.Never" || name == "typing.NoReturn" {
		return shape.Of()
	}
	if len(args) == 0 {
		return nil
	}

	inner := in.part(args[0])
	switch name {
	case "typing.Optional":
		return shape.Union(c.shapeOf(inner), c.null(in))
	case "typing.Union":
		return c.union(in, args)
	case "typing.Literal":
		return c.literal(args, in)
	case "typing.Annotated":
		return c.withNotes(inner, args[1:])
	case "pydantic.RootModel":
		return c.shapeOf(reading{term: inner.term, rules: c.defaults})
	case "pydantic.SkipValidation", "pydantic.SerializeAsAny", "pydantic.Json":
		head, _ := splitSubscript(in.node)
		return c.withNotes(inner, []*node{head}) // X[T] is short for Annotated[T, X]
	}
	if qualifiers[name] || name == "pydantic.SkipJsonSchema" {
		return c.shapeOf(inner)
	}
	return nil
}

// constrainedTypes gives the type that each of pydantic's functions such as conint(gt=0) puts limits on.
var constrainedTypes = map[string]string{
	"pydantic.conbytes":     "builtins.bytes",
	"pydantic.condate":      "datetime.date",
	"pydantic.condecimal":   "decimal.Decimal",
	"pydantic.confloat":     "builtins.float",
	"pydantic.confrozenset": "builtins.frozenset",
	"pydantic.conint":       "builtins.int",
	"pydantic.conlist":      "builtins.list",
	"pydantic.conset":       "builtins.set",
	"pydantic.constr":       "builtins.str",
}

// constructed reads a type that a call makes.
func (c *codeReader) constructed(in reading) *shape.Shape {
	name := c.libraryName(in.node)
	args := argumentsOf(in.node)

	switch {
	case args.hasSplat:
	case constrainedTypes[name] != "":
		in.demands = c.withOptions(in.demands, args)
		return c.library(constrainedTypes[name], []*node{args.get(0, "item_type")}, in)
	case name == "typing.TypedDict":
		return c.typedDictCall(in)
	case name == "typing.TypeVar":
		return c.unboundVariable(in, args)
	case name == "typing.NewType", name == "typing.TypeAliasType":
		return c.shapeOf(in.part(args.get(1, "value")))
	case name == "pydantic.TypeAdapter":
		in.rules = c.adapterRules(args.named["config"])
		return c.shapeOf(in.part(args.get(0, "type")))
	}
	return shape.Unresolved(c.at(in.node), excerpt(in.node)+" is worked out when the program runs")
}

// libraryName returns the short name of what a library has for X, X[…], X(…) or X[…](…). It is "" for any other.
func (c *codeReader) libraryName(n *node) string {
	return shortName(c.externalName(c.headOf(n)))
}

// headOf returns the X of X[…], X(…) or X[…](…).
func (c *codeReader) headOf(n *node) *node {
	n = unwrap(n)
	if n.Is("call") {
		n = n.Get("function")
	}
	head, _ := splitSubscript(n)
	return head
}

// walkAnnotation visits the types in an annotation from the outside in, those in quotes included.
// It goes below one only if visit returns true.
func (c *codeReader) walkAnnotation(annotation *node, visit func(*node) bool) {
	n := c.unquote(annotation)
	if n == nil || !visit(n) {
		return
	}

	_, parts := splitSubscript(n)
	switch name := c.libraryName(n); {
	case n.Is("union_type"), isPipe(n):
		parts = n.Parts()
	case n.Is("call"):
		parts = argumentsOf(n).positional
	case name == "typing.Annotated":
		parts = []*node{nth(parts, 0)}
	case name == "typing.Literal":
		parts = nil
	}
	for _, part := range parts {
		c.walkAnnotation(part, visit)
	}
}
