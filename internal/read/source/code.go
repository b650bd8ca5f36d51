package source

import "evidence/internal/shape"

// Use is what the user's program does with a type. One type has a different shape for each.
// A Go field of the type string always writes a string, but it also accepts null, and no key at all.
type Use int

const (
	// Decodes asks for the values that the type's decoder accepts.
	Decodes Use = iota
	// Encodes asks for the values that its encoder writes.
	Encodes
)

// CodeReader reads the types in the user's own source, for one [Use].
type CodeReader interface {
	// Index lists what a file of the work tree declares.
	Index(f *File) (Index, error)
	// WireType resolves a name in a file of the work tree, as [Reader.Root] does in a pin.
	WireType(f *File, name string) (WireType, error)
}

// WireType is one of the user's types.
type WireType struct {
	Shape *shape.Shape

	// Enforced says that a decoder holds values to the type at run time. A plain TypeScript type has none.
	Enforced bool
}
