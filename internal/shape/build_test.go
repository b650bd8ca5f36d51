package shape_test

import (
	"encoding/json"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// This file has short ways to build a shape. The tests compare results as kit.Sketch
// writes them, with alternatives and fields sorted.

var (
	nowhere shape.Place

	text     = shape.Plain(shape.String, nowhere)
	integer  = shape.Plain(shape.Integer, nowhere)
	number   = shape.Plain(shape.Number, nowhere)
	boolean  = shape.Plain(shape.Boolean, nowhere)
	null     = shape.Plain(shape.Null, nowhere)
	anything = shape.Plain(shape.Any, nowhere)
	unknown  = shape.Unresolved(nowhere, "it is computed")
	broken   = shape.Broken(finding.New(finding.SourceUnpinned, "far.yaml is not pinned"))
)

func line(n int) shape.Place { return shape.Place{File: "spec", Line: n} }

func num(digits string) json.Number { return json.Number(digits) }

func path(dotted string) eventmap.Path { return eventmap.Keys(strings.Split(dotted, ".")...) }

func enum(constants ...any) *shape.Shape {
	var values []shape.Value
	for _, v := range constants {
		values = append(values, shape.Value{V: v})
	}
	return shape.Enum(values...)
}

func object(fields ...shape.Field) *shape.Shape {
	return shape.Of(&shape.Alt{Type: shape.Object, Fields: fields})
}

func closedObject(fields ...shape.Field) *shape.Shape {
	return shape.Of(&shape.Alt{Type: shape.Object, Fields: fields, Closed: true})
}

func array(items *shape.Shape) *shape.Shape { return shape.ArrayOf(items, nowhere) }

func limited(t shape.Type, limits shape.Limits) *shape.Shape {
	return shape.Of(&shape.Alt{Type: t, Limits: limits})
}

func required(name string, s *shape.Shape) shape.Field {
	return shape.Field{Name: name, Shape: s, Required: true}
}

func optional(name string, s *shape.Shape) shape.Field {
	return shape.Field{Name: name, Shape: s}
}

// tag is a required field that allows only the given constants.
func tag(name string, constants ...any) shape.Field { return required(name, enum(constants...)) }

// declare is a named declaration, whose body may refer to the declaration itself.
func declare(name string, body func(self *shape.Shape) *shape.Shape) *shape.Shape {
	var self *shape.Shape
	self = shape.Ref(name, nowhere, func() *shape.Shape { return body(self) })
	return self
}
