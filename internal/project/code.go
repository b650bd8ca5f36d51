package project

import (
	"evidence/internal/code"
	"evidence/internal/mapgen"
)

// CheckedCode is the check of the types that one definition names.
type CheckedCode struct {
	Surfaces []*code.Result    // of those that name any
	Files    map[string][]byte // the user's files that were read, by path
}

// CheckCode holds the user's own types to the shapes that a definition was judged against.
// It reads them from the work tree, and nothing outside the project.
func (p *Project) CheckCode(snapshot *Snapshot, judged *mapgen.Result) CheckedCode {
	library := snapshot.Library.With(judged.Definition.Imports)
	types := library.Code(p.Folder)
	surfaces := code.Check(judged, types, library)
	return CheckedCode{Surfaces: surfaces, Files: types.Files()}
}
