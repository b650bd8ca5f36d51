package golang

import (
	"go/ast"

	"evidence/internal/shape"
)

// predeclaredType returns a type of the language itself, or nil for any other name.
func predeclaredType(name string, at shape.Place) *goType {
	alt := &shape.Alt{At: at}
	switch name {
	case "bool":
		alt.Type = shape.Boolean
	case "string":
		alt.Type = shape.String
	case "int", "int8", "int16", "int32", "int64", "rune":
		alt.Type = shape.Integer
	case "uint", "uint8", "uint16", "uint32", "uint64", "uintptr", "byte":
		alt.Type = shape.Integer
		alt.Limits.Min = "0"
	case "float32", "float64":
		alt.Type = shape.Number
	case "any":
		return &goType{kind: kindInterface, at: at, shape: shape.Plain(shape.Any, at)}
	case "error":
		return &goType{kind: kindInterface, at: at, shape: shape.Unresolved(at, whyInterface)}
	case "complex64", "complex128":
		return typeWithoutJSON(at, name)
	default:
		return nil
	}
	format := sizedName(name)
	if _, isSmall := shape.IntegerLimits(format); isSmall {
		alt.Limits.Format = format
	}
	return &goType{kind: kindBasic, at: at, name: name, shape: shape.Of(alt)}
}

// sizedName gives byte and rune the names that say their size.
func sizedName(name string) string {
	switch name {
	case "byte":
		return "uint8"
	case "rune":
		return "int32"
	}
	return name
}

// standardType returns a type of the standard library whose JSON is documented,
// or nil for any other.
//
// Besides its shape, each has what it is defined as and its marshalling method.
// Those matter when another type is defined as it or embeds it: a field of
// type N json.Number is written as a string, and not as a number.
func standardType(importPath, name string, at shape.Place) *goType {
	t := &goType{kind: kindDefined, at: at, name: name, standard: importPath + "." + name}
	switch t.standard {
	case "time.Time":
		t.definedAs = opaqueStruct(at)
		t.marshalers = []string{"MarshalJSON", "MarshalText", "UnmarshalJSON", "UnmarshalText"}
		t.shape = formattedString("date-time", at)
	case "time.Duration", "time.Month", "time.Weekday":
		t.definedAs = predeclaredType("int64", at)
	case "encoding/json.RawMessage":
		t.definedAs = &goType{kind: kindSlice, at: at, elem: predeclaredType("byte", at)}
		t.marshalers = []string{"MarshalJSON", "UnmarshalJSON"}
		t.shape = shape.Plain(shape.Any, at)
	case "encoding/json.Number":
		t.definedAs = predeclaredType("string", at)
		t.shape = shape.Plain(shape.Number, at)
	case "encoding/json.Marshaler":
		t.definedAs = predeclaredType("any", at)
		t.marshalers = []string{"MarshalJSON"}
	case "encoding.TextMarshaler":
		t.definedAs = predeclaredType("any", at)
		t.marshalers = []string{"MarshalText"}
	case "sync.Mutex", "sync.RWMutex":
		t.definedAs = opaqueStruct(at)
	default:
		return nil
	}
	return t
}

// furtherStandardType is like [standardType], for the types that are known only in the user's
// code. In a pin they stay unknown, since released maps say so.
func furtherStandardType(importPath, name string, at shape.Place) *goType {
	t := &goType{kind: kindDefined, at: at, name: name, standard: importPath + "." + name}
	switch t.standard {
	case "net/http.Header", "net/url.Values":
		text := predeclaredType("string", at)
		t.definedAs = &goType{kind: kindMap, at: at, key: text, elem: &goType{kind: kindSlice, at: at, elem: text}}
	case "net/netip.Addr", "net/netip.AddrPort", "net/netip.Prefix":
		t.definedAs = opaqueStruct(at)
		t.marshalers = []string{"MarshalText", "UnmarshalText"}
	case "context.Context", "fmt.Stringer", "io.Reader", "io.ReadCloser", "io.Writer":
		t.definedAs = predeclaredType("error", at) // like it, each is an interface with methods
	default:
		return nil
	}
	return t
}

// hasDocumentedJSON reports whether a type is of the standard library, and has its shape from the start.
func (t *goType) hasDocumentedJSON() bool { return t.standard != "" && t.shape != nil }

// opaqueStruct is a struct with no exported fields.
func opaqueStruct(at shape.Place) *goType {
	return &goType{kind: kindStruct, at: at, node: &ast.StructType{Fields: &ast.FieldList{}}}
}

func formattedString(format string, at shape.Place) *shape.Shape {
	return shape.Of(&shape.Alt{Type: shape.String, At: at, Limits: shape.Limits{Format: format}})
}
