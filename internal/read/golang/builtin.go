package golang

import (
	"go/ast"

	"evidence/internal/shape"
)

// predeclared is a type of the language itself, or nil.
func predeclared(name string, at shape.Place) *typ {
	a := &shape.Alt{At: at}
	switch name {
	case "bool":
		a.Type = shape.Boolean
	case "string":
		a.Type = shape.String
	case "int", "int8", "int16", "int32", "int64", "rune":
		a.Type = shape.Integer
	case "uint", "uint8", "uint16", "uint32", "uint64", "uintptr", "byte":
		a.Type, a.Limits.Min = shape.Integer, "0"
	case "float32", "float64":
		a.Type = shape.Number
	case "any":
		return &typ{kind: kindInterface, at: at, shape: shape.Plain(shape.Any, at)}
	case "error":
		return &typ{kind: kindInterface, at: at, shape: shape.Unsure(at, dynamic)}
	case "complex64", "complex128":
		return unknown(at, "encoding/json cannot write a %s", name)
	default:
		return nil
	}
	return &typ{kind: kindBasic, at: at, name: name, shape: shape.Of(a)}
}

// library is a type of the standard library whose JSON is documented, or nil.
func library(importPath, name string, at shape.Place) *typ {
	t := &typ{kind: kindDefined, at: at, name: name}
	empty := &typ{kind: kindStruct, at: at, node: &ast.StructType{Fields: &ast.FieldList{}}}
	switch importPath + "." + name {
	case "time.Time":
		t.elem, t.marshaler = empty, "MarshalJSON"
		t.shape = shape.Of(&shape.Alt{Type: shape.String, At: at, Limits: shape.Limits{Format: "date-time"}})
	case "time.Duration", "time.Month", "time.Weekday":
		t.elem = predeclared("int64", at)
	case "encoding/json.RawMessage":
		t.elem, t.marshaler = &typ{kind: kindSlice, at: at, elem: predeclared("byte", at)}, "MarshalJSON"
		t.shape = shape.Plain(shape.Any, at)
	case "encoding/json.Number":
		t.elem, t.shape = predeclared("string", at), shape.Plain(shape.Number, at)
	case "encoding/json.Marshaler":
		t.elem, t.marshaler = predeclared("any", at), "MarshalJSON"
	case "encoding.TextMarshaler":
		t.elem, t.marshaler = predeclared("any", at), "MarshalText"
	case "sync.Mutex", "sync.RWMutex":
		t.elem = empty
	default:
		return nil
	}
	return t
}
