// Package source is what every reader is given: verified bytes, and nothing
// that could reach past them.
//
//   - source.go has the [Reader] interface and the pinned files that it reads.
//     listing.go finds those by folder or by name, and imports.go finds the pin behind an import.
//   - faults.go has what readers share for files with syntax errors, and nesting.go keeps
//     a text that is far too deep from their parsers. jsonc.go takes the comments out of JSON.
//   - routes.go has what they share for routes.
//   - code.go and worktree.go are for the user's own source.
package source

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

// maxSuggestions is how many near spellings a hint offers.
const maxSuggestions = 2

// Reader turns the files of one format into shapes.
type Reader interface {
	// Index lists what a file declares.
	Index(f *File) (Index, error)
	// Root resolves the part of a root that follows the #. For the root
	// types.go#Reply, f is types.go and name is Reply.
	Root(f *File, name string) (*shape.Shape, error)
}

// Index is what a file declares.
type Index struct {
	Decls  []shape.Decl
	Routes []shape.Route
}

// Pin is the verified files of one pin.
type Pin struct {
	Name  string
	Files map[string]*File // by path
	// Aliases gives other paths by which a definition may name a file that
	// upstream moved. Each value is a key of Files.
	Aliases map[string]string

	listing *listing  // made when it is first needed
	tree    *workTree // set for the user's own files; see [NewWorkTree]
}

// NewPin makes a pin of verified bytes, which are keyed by path.
func NewPin(name string, files map[string][]byte) *Pin {
	pin := &Pin{
		Name:    name,
		Files:   make(map[string]*File, len(files)),
		Aliases: map[string]string{},
	}
	for path, data := range files {
		pin.Files[path] = &File{Pin: pin, Path: path, Data: data}
	}
	return pin
}

// Paths lists the pin's files, sorted.
func (p *Pin) Paths() []string {
	return slices.Sorted(maps.Keys(p.Files))
}

// Find returns the file at a path or an alias, or else the only file that has
// the name as its base name. So types.go finds api/types.go, unless the pin has
// another types.go.
func (p *Pin) Find(name string) (*File, error) {
	clean := path.Clean(name)
	if file := cmp.Or(p.Files[clean], p.Files[p.Aliases[clean]]); file != nil {
		return file, nil
	}

	var candidates []string
	for _, candidate := range p.Paths() {
		if path.Base(candidate) == name {
			candidates = append(candidates, candidate)
		}
	}
	if len(candidates) == 1 {
		return p.Files[candidates[0]], nil
	}

	if candidates == nil {
		candidates = suggest.Nearest(name, p.Paths(), maxSuggestions)
	}
	fault := p.Unpinned(name)
	if candidates != nil {
		fault.Hint = suggest.DidYouMean(candidates) + " Otherwise, " + fault.Hint
	}
	return nil, fault
}

// Unpinned is the finding for a file that a claim needs and the pin lacks.
func (p *Pin) Unpinned(path string) finding.Finding {
	if strings.HasPrefix(path, "-") {
		path = "./" + path // or the command in the hint would take it for a flag
	}
	return finding.New(finding.SourceUnpinned, "%s is not a file of the pin %s", path, p.Name).
		Fix("add it: evidence pin %s %s", p.Name, phrase.ShellWord(path))
}

// File is one pinned file.
type File struct {
	Pin  *Pin
	Path string
	Data []byte

	// These hold the result of [Parsed].
	isParsed bool
	tree     any
	parseErr error
}

// At is the place of a line of the file. Line 0 is the file as a whole.
func (f *File) At(line int) shape.Place {
	return shape.Place{Pin: f.Pin.Name, File: f.Path, Line: line}
}

// Absent is the finding for a root that the file does not declare. Its hint
// offers those of the declared names that are spelled much like it.
func (f *File) Absent(name string, declared []string) finding.Finding {
	hint := "list them: evidence show " + f.Pin.Name
	if f.Pin.IsWorkTree() {
		hint = suggest.Hint(name, declared)
	}
	if near := suggest.Nearest(name, declared, maxSuggestions); near != nil {
		hint = suggest.DidYouMean(near)
	}
	return finding.New(finding.RootAbsent, "%s declares no %s", f.Path, name).From(f.At(0)).Fix("%s", hint)
}

// Parsed runs parse on the file once, however many readers and adapters ask.
// A file keeps only one result, so every caller must parse it to the same type.
func Parsed[T any](f *File, parse func(*File) (T, error)) (T, error) {
	if !f.isParsed {
		f.tree, f.parseErr = parse(f)
		f.isParsed = true
	}
	tree, _ := f.tree.(T)
	return tree, f.parseErr
}

// HasEnding reports whether a file's name has one of the endings, in any letter
// case. The endings are given in lower case, with their dots.
func HasEnding(name string, endings []string) bool {
	return slices.Contains(endings, strings.ToLower(path.Ext(name)))
}
