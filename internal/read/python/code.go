package python

import "evidence/internal/read/source"

// codeReader reads the user's own types, for one use.
type codeReader struct {
	*reader
	use source.Use
}

// NewCode returns a reader of the user's own types, which resolves other packages through imports.
func NewCode(imports source.Imports, use source.Use) source.CodeReader {
	return &codeReader{reader: newReader(imports), use: use}
}

// WireType resolves Name or Outer.Inner.
func (c *codeReader) WireType(f *source.File, name string) (source.WireType, error) {
	s, err := c.Root(f, name)
	return source.WireType{Shape: s, Enforced: true}, err
}
