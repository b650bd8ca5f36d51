package python

import (
	"slices"

	"evidence/internal/shape"
)

// setTypes are the arrays that drop their repeats.
var setTypes = setOf("builtins.frozenset", "builtins.set", "typing.FrozenSet", "typing.Set")

// container reads name[args] for a list, a dict or their like. It returns nil for any other name.
func (c *codeReader) container(name string, args []*node, in reading) *shape.Shape {
	at := c.at(in.node)
	list := &shape.Alt{Type: shape.Array, At: at, Items: c.shapeOf(in.item(nth(args, 0)))}

	switch {
	case name == "typing.Iterable" && c.validates(in):
		return shape.Unresolved(at, "pydantic checks an Iterable only while the program goes through it")
	case setTypes[name]:
		if c.validates(in) {
			list.Items = c.hashable(list.Items, in)
		}
		return c.guardLimits(shape.Of(list), in.demands.limits) // they count the items without repeats
	case arrayTypes[name]:
		return c.limited(list, in)
	case mappingTypes[name]:
		return c.mapping(args, in)
	case name != "builtins.tuple" && name != "typing.Tuple":
		return nil
	case len(args) == 0, unwrap(nth(args, 1)).Is("ellipsis"):
		return c.limited(list, in)
	}
	return c.tuple(args, in)
}

// hashable returns the items that a set can hold. A list or a dict cannot be one, and a model only if it is frozen.
func (c *codeReader) hashable(items *shape.Shape, in reading) *shape.Shape {
	at := c.at(in.node)
	return shape.Ref("", at, func() *shape.Shape {
		alts := items.Alts()
		switch {
		case slices.ContainsFunc(alts, func(a *shape.Alt) bool { return a.Type == shape.Any }):
			var scalars []*shape.Alt
			for _, t := range []shape.Type{shape.Null, shape.Boolean, shape.Number, shape.String} {
				scalars = append(scalars, &shape.Alt{Type: t, At: at})
			}
			return shape.Intersection(items, shape.Of(scalars...))
		case slices.ContainsFunc(alts, isContainer):
			return c.guard(items, in.node, "the items of a set must be hashable")
		}
		return items
	})
}

// tuple reads tuple[int, str], which has a type for each position.
func (c *codeReader) tuple(args []*node, in reading) *shape.Shape {
	if slices.ContainsFunc(args, c.mayNotBeOneElement) {
		return shape.Unresolved(c.at(in.node), "the length of "+excerpt(in.node)+" cannot be read")
	}

	var elements []*shape.Shape
	for _, arg := range args {
		elements = append(elements, c.shapeOf(in.item(arg)))
	}
	return c.guardLimits(shape.Of(tupleOf(elements, c.at(in.node))), in.demands.limits)
}

// mapping reads dict[K, V]. On the wire each key is a text, which pydantic converts to a K.
func (c *codeReader) mapping(args []*node, in reading) *shape.Shape {
	at := c.at(in.node)
	object := &shape.Alt{Type: shape.Object, At: at, Extra: shape.Plain(shape.Any, at)}
	if len(args) != 2 {
		return c.limited(object, in)
	}

	object.Extra = c.shapeOf(in.item(args[1]))
	s := c.limited(object, in)
	if !c.validates(in) || c.isAnyText(args[0], in) {
		return s
	}

	// A strict model also converts the keys, since JSON has no other way to write them.
	keys := in.item(args[0])
	keys.demands.isKey = true
	names := shape.Constraint{Keyword: shape.PropertyNames, At: at, Subject: c.shapeOf(keys)}
	return shape.Intersection(s, names.Shape())
}

// isAnyText reports whether an annotation is sure to take every text.
func (c *codeReader) isAnyText(annotation *node, in reading) bool {
	name := c.libraryName(c.unquote(c.simplestTerm(annotation, in.arguments).node))
	hasLimits := c.textLimits(in.item(annotation)).limits.first() != nil
	return name == "typing.Any" || name == "builtins.str" && !hasLimits
}
