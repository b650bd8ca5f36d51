package golang

import (
	"cmp"
	"go/ast"

	"evidence/internal/shape"
)

const (
	whyInterface = "it is an interface, so its JSON is that of whatever it holds"
	whyKeys      = "encoding/json cannot write the keys of this map"
)

// shapeOf returns the shape of a type's JSON. It is built when it is first
// needed, which lets a type hold itself.
func (r *reader) shapeOf(t *goType) *shape.Shape {
	if t.shape == nil {
		t.shape = shape.Ref(t.name, t.at, func() *shape.Shape { return r.build(t) })
	}
	return t.shape
}

// build works out a type's JSON. A marshalling method can write anything, and
// the reader does not run it, so a type with one is unknown. The JSON of any
// other is that of its underlying type.
func (r *reader) build(t *goType) *shape.Shape {
	underlying := r.underlying(t)
	if underlying.isBroken() {
		return underlying.shape
	}

	if own, ok := t.ownMethod(marshalMethods); ok {
		return shape.Unresolved(t.at, t.subject()+" has its own "+own)
	}
	if promoted, ok := r.findMarshaler(t, marshalMethods); ok {
		owner := cmp.Or(promoted.owner.name, "an interface")
		return shape.Unresolved(t.at, t.subject()+" gets a "+promoted.method+" from "+owner)
	}

	switch underlying.kind {
	case kindStruct:
		return r.structShape(t, underlying)
	case kindInterface:
		return interfaceShape(t, underlying)
	case kindPointer:
		return orNull(r.shapeOf(underlying.elem), underlying.at)
	case kindSlice:
		return orNull(r.sliceShape(underlying), underlying.at)
	case kindMap:
		return orNull(r.mapShape(underlying), underlying.at)
	case kindArray:
		return shape.ArrayOf(r.shapeOf(underlying.elem), underlying.at)
	}
	return underlying.shape // a basic or an unknown type has its shape from the start
}

// subject is what a message calls a type.
func (t *goType) subject() string {
	return cmp.Or(t.name, "it")
}

// nonNilShape is the shape of a type's values other than nil.
func (r *reader) nonNilShape(t *goType) *shape.Shape {
	underlying := r.underlying(t)
	if r.hasMarshaler(t) {
		return r.shapeOf(t)
	}

	switch underlying.kind {
	case kindPointer:
		return r.shapeOf(underlying.elem)
	case kindSlice:
		return r.sliceShape(underlying)
	case kindMap:
		return r.mapShape(underlying)
	}
	return r.shapeOf(t)
}

func orNull(s *shape.Shape, at shape.Place) *shape.Shape {
	return shape.Union(s, shape.Plain(shape.Null, at))
}

// interfaceShape is the shape of t, whose underlying type is an interface. The
// empty one allows any value. One with methods allows only the types that have
// them, and which those are is not known.
func interfaceShape(t, underlying *goType) *shape.Shape {
	literal, ok := underlying.node.(*ast.InterfaceType)
	if !ok {
		return underlying.shape // it is any or error
	}
	if literal.Methods.NumFields() > 0 {
		return shape.Unresolved(t.at, whyInterface)
	}
	return shape.Plain(shape.Any, underlying.at)
}

// sliceShape is the shape of a slice that is not nil. One of bytes is written as
// a string in base64.
func (r *reader) sliceShape(slice *goType) *shape.Shape {
	if r.underlying(slice.elem).isByte() && !r.hasMarshaler(slice.elem) {
		return formattedString("byte", slice.at)
	}
	return shape.ArrayOf(r.shapeOf(slice.elem), slice.at)
}

// mapShape is the shape of a map that is not nil.
func (r *reader) mapShape(m *goType) *shape.Shape {
	if !r.mayBeKey(m.key) {
		return shape.Unresolved(m.at, whyKeys)
	}
	return shape.Of(&shape.Alt{Type: shape.Object, Extra: r.shapeOf(m.elem), At: m.at})
}

// mayBeKey reports whether encoding/json may be able to write a type as the key
// of an object. It can for a string, an integer and a type with MarshalText.
// An unknown type is trusted to be one of those.
func (r *reader) mayBeKey(t *goType) bool {
	underlying := r.underlying(t)
	if underlying.kind == kindUnknown || underlying.isString() || underlying.isInteger() {
		return true
	}
	_, ok := r.findMarshaler(t, []string{"MarshalText"})
	return ok
}
