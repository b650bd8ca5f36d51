package golang

import (
	"go/ast"
	"slices"

	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// codeReader gives the user's own types the shapes that encoding/json holds them to:
//
//   - decodes.go has what Unmarshal accepts, and encodes.go what Marshal writes.
//     scalars.go has the numbers and strings of both, and constants.go their names.
//   - methods.go finds the method that takes their place for a type. marshal.go and
//     unmarshal.go read it, and ways.go follows the branches of the latter.
//   - body.go resolves the names in such a method. expressions.go and variables.go
//     work out what is known of a value there, which values.go describes.
//   - project.go finds the folder behind an import.
type codeReader struct {
	*reader
	use source.Use

	shapes    map[shapeKey]*shape.Shape
	constants map[*constDecl]value
}

// shapeKey is a type, and whether Marshal can take the address of its value. Only then
// does it call a method with a pointer receiver. Unmarshal always can.
type shapeKey struct {
	typ         *goType
	addressable bool
}

// NewCode returns a reader of the user's own types.
func NewCode(imports source.Imports, use source.Use) source.CodeReader {
	r := newReader(imports)
	r.forCode = true
	return &codeReader{
		reader:    r,
		use:       use,
		shapes:    map[shapeKey]*shape.Shape{},
		constants: map[*constDecl]value{},
	}
}

// WireType resolves the name of a type. Its value is taken to be passed by pointer.
func (c *codeReader) WireType(src *source.File, name string) (source.WireType, error) {
	t, err := c.rootType(src, name)
	if err != nil {
		return source.WireType{}, err
	}
	return source.WireType{Shape: c.wireShape(t, true), Enforced: true}, nil
}

// wireShape returns the shape of a type. It is built when it is first needed, which lets a type hold itself.
func (c *codeReader) wireShape(t *goType, addressable bool) *shape.Shape {
	key := shapeKey{typ: t, addressable: addressable}
	if c.shapes[key] == nil {
		c.shapes[key] = shape.Ref(t.name, t.at, func() *shape.Shape {
			if c.use == source.Decodes {
				return c.accepted(value{typ: t})
			}
			return c.written(value{typ: t}, addressable)
		})
	}
	return c.shapes[key]
}

// isEmptyInterface reports whether an underlying type is an interface that any value can be put in.
func (c *codeReader) isEmptyInterface(t *goType) bool {
	queue := []*goType{t}
	for i := 0; i < len(queue); i++ {
		current := queue[i]
		if current.kind != kindInterface {
			return false
		}
		isError := current.node == nil && current.shape.Alts()[0].Type != shape.Any
		isMethod := func(element *ast.Field) bool { return element.Names != nil }
		if isError || slices.ContainsFunc(interfaceElements(current), isMethod) {
			return false
		}
		for _, embedded := range c.embeddedTypes(current) {
			if c.hasMarshaler(embedded) {
				return false
			}
			if inner := c.underlying(embedded); !slices.Contains(queue, inner) {
				queue = append(queue, inner)
			}
		}
	}
	return true
}

// takesAnyValue reports whether a type is any, or another name for it.
func (c *codeReader) takesAnyValue(t *goType) bool {
	return c.isEmptyInterface(c.underlying(t)) && !c.hasMarshaler(t)
}
