package proto

import (
	"strings"

	"evidence/internal/shape"
)

// scalar is the shape of a scalar type, or nil for any other name.
func scalar(name string, at shape.Place) *shape.Shape {
	a := &shape.Alt{Type: shape.String, At: at}
	switch name {
	case "string":
	case "bytes":
		a.Limits.Format = "byte"
	case "int64", "sint64", "sfixed64":
		a.Limits.Format = "int64"
	case "uint64", "fixed64":
		a.Limits.Format = "uint64"
	case "int32", "sint32", "sfixed32":
		a.Type = shape.Integer
	case "uint32", "fixed32":
		a.Type, a.Limits.Min = shape.Integer, "0"
	case "float", "double":
		a.Type = shape.Number
	case "bool":
		a.Type = shape.Boolean
	default:
		return nil
	}
	return shape.Of(a)
}

// wellKnown is the shape of a type that has a JSON form of its own, or nil.
// Its declaration, even if it is pinned, does not describe that form.
func wellKnown(full string, at shape.Place) *shape.Shape {
	name, ok := strings.CutPrefix(full, "google.protobuf.")
	if !ok {
		return nil
	}
	switch name {
	case "Timestamp":
		return shape.Of(&shape.Alt{Type: shape.String, At: at, Limits: shape.Limits{Format: "date-time"}})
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
			Type: shape.Object, At: at, Open: true, Why: "its other fields are those of the message that @type names",
			Fields: []shape.Field{{Name: "@type", Shape: shape.Plain(shape.String, at), At: at}},
		})
	}
	if wrapped, ok := strings.CutSuffix(name, "Value"); ok {
		return scalar(strings.ToLower(wrapped), at)
	}
	return nil
}
