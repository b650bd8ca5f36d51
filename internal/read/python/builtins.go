package python

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"evidence/internal/shape"
)

// scalarTypes gives the type on the wire for each library type that holds no other.
var scalarTypes = map[string]shape.Type{
	"builtins.bytes":         shape.String,
	"builtins.str":           shape.String,
	"datetime.date":          shape.String,
	"datetime.datetime":      shape.String,
	"datetime.time":          shape.String,
	"pathlib.Path":           shape.String,
	"pydantic.AnyHttpUrl":    shape.String,
	"pydantic.AnyUrl":        shape.String,
	"pydantic.AwareDatetime": shape.String,
	"pydantic.EmailStr":      shape.String,
	"pydantic.HttpUrl":       shape.String,
	"pydantic.SecretStr":     shape.String,
	"pydantic.StrictStr":     shape.String,
	"pydantic.UUID4":         shape.String,
	"pydantic.constr":        shape.String,
	"typing.LiteralString":   shape.String,
	"typing.Text":            shape.String,
	"uuid.UUID":              shape.String,

	"builtins.int":            shape.Integer,
	"pydantic.NonNegativeInt": shape.Integer,
	"pydantic.PositiveInt":    shape.Integer,
	"pydantic.StrictInt":      shape.Integer,
	"pydantic.conint":         shape.Integer,

	"builtins.float":            shape.Number,
	"pydantic.NonNegativeFloat": shape.Number,
	"pydantic.PositiveFloat":    shape.Number,
	"pydantic.StrictFloat":      shape.Number,
	"pydantic.confloat":         shape.Number,

	"builtins.bool":       shape.Boolean,
	"pydantic.StrictBool": shape.Boolean,

	"builtins.object":    shape.Any,
	"pydantic.JsonValue": shape.Any,
	"typing.Any":         shape.Any,
}

// scalarVariant is one of pydantic's names for a plain type with a demand.
type scalarVariant struct {
	of       string
	limits   shape.Limits
	isStrict bool
	isFinite bool
}

var scalarVariants = map[string]scalarVariant{
	"pydantic.FiniteFloat":      {of: "builtins.float", isFinite: true},
	"pydantic.NegativeFloat":    {of: "builtins.float", limits: shape.Limits{Max: "0", BelowMax: true}},
	"pydantic.NegativeInt":      {of: "builtins.int", limits: shape.Limits{Max: "0", BelowMax: true}},
	"pydantic.NonNegativeFloat": {of: "builtins.float", limits: shape.Limits{Min: "0"}},
	"pydantic.NonNegativeInt":   {of: "builtins.int", limits: shape.Limits{Min: "0"}},
	"pydantic.NonPositiveFloat": {of: "builtins.float", limits: shape.Limits{Max: "0"}},
	"pydantic.NonPositiveInt":   {of: "builtins.int", limits: shape.Limits{Max: "0"}},
	"pydantic.PositiveFloat":    {of: "builtins.float", limits: shape.Limits{Min: "0", AboveMin: true}},
	"pydantic.PositiveInt":      {of: "builtins.int", limits: shape.Limits{Min: "0", AboveMin: true}},
	"pydantic.StrictBool":       {of: "builtins.bool", isStrict: true},
	"pydantic.StrictFloat":      {of: "builtins.float", isStrict: true},
	"pydantic.StrictInt":        {of: "builtins.int", isStrict: true},
	"pydantic.StrictStr":        {of: "builtins.str", isStrict: true},
	"typing.LiteralString":      {of: "builtins.str"},
	"typing.Text":               {of: "builtins.str"},
}

// arrayTypes are written as a JSON array. Their one type argument is the type of the items.
var arrayTypes = setOf(
	"builtins.frozenset", "builtins.list", "builtins.set", "collections.deque",
	"typing.Collection", "typing.Deque", "typing.FrozenSet", "typing.Iterable",
	"typing.List", "typing.MutableSequence", "typing.Sequence", "typing.Set",
)

// mappingTypes are written as a JSON object. Their second type argument is the type of the values.
var mappingTypes = setOf(
	"builtins.dict", "collections.OrderedDict", "collections.defaultdict",
	"typing.DefaultDict", "typing.Dict", "typing.Mapping", "typing.MutableMapping", "typing.OrderedDict",
)

// qualifiers say something of a field, and nothing of its values.
var qualifiers = setOf(
	"pydantic.SerializeAsAny", "pydantic.SkipValidation",
	"typing.ClassVar", "typing.Final", "typing.NotRequired", "typing.ReadOnly", "typing.Required",
)

// libraryType returns the shape of name[args] for a type of the standard
// library or of pydantic. It returns nil for one that it does not know.
func (r *reader) libraryType(name string, args []*node, at shape.Place) *shape.Shape {
	if scalar, ok := scalarTypes[name]; ok {
		return shape.Of(&shape.Alt{Type: scalar, At: at, Limits: scalarVariants[name].limits})
	}

	switch {
	case arrayTypes[name]:
		return shape.ArrayOf(r.typeOf(nth(args, 0)), at)
	case mappingTypes[name]:
		return r.mappingType(args, at)
	case name == "builtins.tuple", name == "typing.Tuple":
		return r.tupleType(args, at)
	case name == "typing.Never", name == "typing.NoReturn":
		return shape.Of()
	case len(args) > 0:
		return r.specialForm(name, args, at)
	}
	return nil
}

// specialForm reads the names that mean nothing without arguments, such as Optional. It returns nil for any other.
func (r *reader) specialForm(name string, args []*node, at shape.Place) *shape.Shape {
	if qualifiers[name] {
		return r.typeOf(args[0])
	}

	switch name {
	case "pydantic.RootModel":
		return r.typeOf(args[0])
	case "typing.Optional":
		members := append(r.typesOf(args), shape.Plain(shape.Null, at))
		return shape.Union(members...)
	case "typing.Union":
		return shape.Union(r.typesOf(args)...)
	case "typing.Literal":
		return r.literalType(args)
	case "typing.Annotated":
		s := r.typeOf(args[0])
		for _, metadata := range args[1:] {
			s = r.applyMetadata(s, r.dereference(metadata))
		}
		return s
	}
	return nil
}

func (r *reader) mappingType(args []*node, at shape.Place) *shape.Shape {
	object := &shape.Alt{Type: shape.Object, At: at}
	if len(args) == 2 {
		object.Extra = r.typeOf(args[1])
	} else {
		object.Extra = shape.Plain(shape.Any, at)
	}
	return shape.Of(object)
}

// tupleType reads tuple[int, str], which has a type for each position, or tuple[int, ...], which is like a list.
func (r *reader) tupleType(args []*node, at shape.Place) *shape.Shape {
	hasAnyLength := len(args) == 0 || unwrap(nth(args, 1)).Is("ellipsis")
	if hasAnyLength {
		return shape.ArrayOf(r.typeOf(nth(args, 0)), at)
	}

	tuple := tupleOf(r.typesOf(args), at)
	if slices.ContainsFunc(args, r.mayNotBeOneElement) {
		tuple.Limits = shape.Limits{} // its length is not known
	}
	return shape.Of(tuple)
}

// tupleOf is the arrays that have just these elements.
func tupleOf(elements []*shape.Shape, at shape.Place) *shape.Alt {
	slots := map[string]*shape.Shape{}
	for i, element := range elements {
		slots[strconv.Itoa(i)] = element
	}
	length := json.Number(strconv.Itoa(len(elements)))
	limits := shape.Limits{MinItems: length, MaxItems: length}
	return &shape.Alt{Type: shape.Array, At: at, Items: shape.Union(elements...), Slots: slots, Limits: limits}
}

// mayNotBeOneElement reports whether an argument of tuple is (), *Rest or Unpack[Rest].
func (r *reader) mayNotBeOneElement(arg *node) bool {
	head, _ := splitSubscript(arg)
	return head.Is("tuple") || strings.HasPrefix(arg.Text, "*") || r.externalName(head) == "typing.Unpack"
}

// literalType reads Literal[…]. An argument that is not a constant may be another Literal, or an alias of one.
func (r *reader) literalType(args []*node) *shape.Shape {
	var members []*shape.Shape
	for _, arg := range args {
		if v, ok := r.constant(arg); ok {
			members = append(members, shape.Enum(shape.Value{V: v, At: r.at(arg)}))
		} else {
			members = append(members, r.typeOf(arg))
		}
	}
	return shape.Union(members...)
}

// constructedType reads a type that a call makes, such as NewType("Id", int) or conint(gt=0).
func (r *reader) constructedType(call *node) *shape.Shape {
	name := shortName(r.calledName(call))
	args := argumentsOf(call)

	switch name {
	case "typing.TypedDict":
		return r.readTypedDictCall(call)
	case "typing.NewType", "typing.TypeAliasType":
		if underlying := nth(args.positional, 1); underlying != nil {
			return r.typeOf(underlying)
		}
	case "pydantic.conlist":
		return r.constrain(shape.ArrayOf(r.typeOf(args.get(0, "item_type")), r.at(call)), args)
	case "pydantic.constr", "pydantic.conint", "pydantic.confloat":
		return r.constrain(shape.Plain(scalarTypes[name], r.at(call)), args)
	case "typing.TypeVar":
		return shape.Unresolved(r.at(call), "it is a type variable")
	}
	return shape.Unresolved(r.at(call), excerpt(call)+" is worked out when the program runs")
}
