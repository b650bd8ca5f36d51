//go:build !cgo

package syntax

import (
	"evidence/internal/finding"
	"evidence/internal/read/source"
)

// Available reports whether this build can parse.
const Available = false

// parse refuses every file. That is an incomplete check and not a fault of the
// file, which another build could read.
func parse(f *source.File, _ []byte, language Language) (*Node, error) {
	const format = "could not read %s: this build has no %s reader, since it was made without cgo"
	return nil, finding.New(finding.CheckIncomplete, format, f.Path, language).
		From(f.At(0)).
		Fix("build evidence with CGO_ENABLED=1 and a C compiler")
}
