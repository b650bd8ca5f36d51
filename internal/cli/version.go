package cli

import (
	"cmp"

	"evidence/internal/read/syntax"
)

// release is set by the Makefile, through the linker.
var release string

func version() string {
	v := cmp.Or(release, "devel")
	if !syntax.Available {
		v += " (built without cgo: it reads no TypeScript or Python)"
	}
	return v
}
