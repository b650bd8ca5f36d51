package python

import (
	"encoding/json"

	"evidence/internal/shape"
)

// literal reads Literal[…]. An argument that is not a constant may be another Literal, or an alias of one.
func (c *codeReader) literal(args []*node, in reading) *shape.Shape {
	var members []*shape.Shape
	var written *shape.Shape
	for _, arg := range args {
		v, isConstant := c.constant(arg)
		switch {
		case !isConstant:
			members = append(members, c.shapeOf(in.part(arg)))
		case v == nil:
			members = append(members, c.null(in.part(arg)))
		case c.validates(in) && c.isOpaqueMember(arg):
			// No value from the wire is equal to it.
		default:
			written = shape.Enum(shape.Value{V: v, At: c.at(arg)})
			members = append(members, c.withEqualValues(written, in))
		}
	}

	// A field that is nothing but Literal[True] may be a union's tag, and a tag has one alternative.
	s := shape.Union(members...)
	isWholeField := len(args) == 1 && c.grandparent(in.node).Is("assignment")
	if isWholeField && s != written {
		s = shape.Outlined(written, s)
	}
	return c.guardLimits(s, in.demands.limits)
}

// isOpaqueMember reports whether an expression is a member of an enum whose members are not strings or integers.
func (c *codeReader) isOpaqueMember(n *node) bool {
	decl := c.resolve(n).decl
	if decl == nil || !c.isEnum(decl.scope.node) {
		return false
	}
	h := c.hierarchyOf(decl.scope.node)
	return !h.hasUnknownBase() && !h.inherits("builtins.str", "builtins.int", "enum.StrEnum", "enum.IntEnum")
}

// withEqualValues adds what Python takes to be equal to some constants: 1 is True, and 0 is False.
func (c *codeReader) withEqualValues(constants *shape.Shape, in reading) *shape.Shape {
	if !c.validates(in) {
		return constants
	}

	var equal []shape.Value
	values, _ := constants.Constants()
	for _, value := range values {
		if twin, ok := equalValues[value.V]; ok {
			equal = append(equal, shape.Value{V: twin, At: value.At})
		}
	}
	if equal == nil {
		return constants
	}
	return shape.Union(constants, shape.Enum(equal...))
}

var equalValues = map[any]any{
	true:             json.Number("1"),
	false:            json.Number("0"),
	json.Number("1"): true,
	json.Number("0"): false,
}

// enum reads the values of an enum.
func (c *codeReader) enum(h *hierarchy, in reading) *shape.Shape {
	class := h.class()
	if method := c.methodOf(h, "__new__"); method != nil {
		return shape.Unresolved(c.at(method), "__new__ gives the enum's members their values")
	}

	members := c.readEnum(class)
	if !c.decodes() {
		return members
	}

	s := c.withEqualValues(members, in)
	if c.coerces(in) && h.inherits("builtins.int", "enum.IntEnum") {
		texts := c.guard(textLike(integerText, c.at(class)), class, "the number that the text spells must be a member")
		s = shape.Union(s, texts)
	}

	if method := c.methodOf(h, "_missing_"); method != nil {
		s = shape.Union(s, shape.Unresolved(c.at(method), "_missing_ decides which other values it accepts"))
	} else if h.hasUnknownBase() {
		s = shape.Union(s, shape.Unresolved(c.at(class), h.whyUnknown))
	}
	return c.guardLimits(s, in.demands.limits)
}
