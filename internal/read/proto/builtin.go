package proto

import (
	"strings"

	"evidence/internal/shape"
)

// scalarShape returns the shape of a scalar type, or nil for any other name.
// Integers of 64 bits are written as strings, since many parsers of JSON would
// round them.
func scalarShape(name string, at shape.Place) *shape.Shape {
	switch name {
	case "string":
		return shape.Plain(shape.String, at)
	case "bytes":
		return formattedString("byte", at)
	case "int64", "sint64", "sfixed64":
		return formattedString("int64", at)
	case "uint64", "fixed64":
		return formattedString("uint64", at)
	case "int32", "sint32", "sfixed32":
		return shape.Of(&shape.Alt{Type: shape.Integer, At: at, Limits: shape.Limits{Format: "int32"}})
	case "uint32", "fixed32":
		return shape.Of(&shape.Alt{Type: shape.Integer, At: at, Limits: shape.Limits{Min: "0", Format: "uint32"}})
	case "float", "double":
		return shape.Plain(shape.Number, at)
	case "bool":
		return shape.Plain(shape.Boolean, at)
	}
	return nil
}

// wellKnownShape returns the shape of a type that has a JSON form of its own, or
// nil for any other. Its declaration, even if it is pinned, does not describe
// that form: a Timestamp has two fields, and is written as one string.
func wellKnownShape(fullName string, at shape.Place) *shape.Shape {
	name, ok := strings.CutPrefix(fullName, "google.protobuf.")
	if !ok {
		return nil
	}

	switch name {
	case "Timestamp":
		return formattedString("date-time", at)
	case "Duration", "FieldMask":
		return shape.Plain(shape.String, at)
	case "Empty":
		return shape.Plain(shape.Object, at)
	case "Struct":
		return shape.Of(&shape.Alt{Type: shape.Object, At: at, Extra: shape.Plain(shape.Any, at)})
	case "Value":
		return shape.Plain(shape.Any, at)
	case "ListValue":
		return shape.ArrayOf(shape.Plain(shape.Any, at), at)
	case "NullValue":
		return shape.Plain(shape.Null, at)
	case "Any":
		return shape.Of(&shape.Alt{
			Type:   shape.Object,
			At:     at,
			Fields: []shape.Field{{Name: "@type", Shape: shape.Plain(shape.String, at), At: at}},
			Open:   true,
			Why:    "its other fields are those of the message that @type names",
		})
	}

	// A wrapper such as Int32Value is written as the scalar that it wraps.
	if wrapped, ok := strings.CutSuffix(name, "Value"); ok {
		return scalarShape(strings.ToLower(wrapped), at)
	}
	return nil
}

func formattedString(format string, at shape.Place) *shape.Shape {
	return shape.Of(&shape.Alt{Type: shape.String, At: at, Limits: shape.Limits{Format: format}})
}
