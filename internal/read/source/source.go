// Package source is what every reader is given: verified bytes, and nothing
// that could reach past them.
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

// Pin is the verified files of one pin.
type Pin struct {
	Name  string
	Files map[string]*File
	// Aliases gives other paths by which a definition may name a file that upstream moved.
	Aliases map[string]string
}

// File is one pinned file.
type File struct {
	Pin  *Pin
	Path string
	Data []byte

	parsed any
	err    error
	done   bool
}

// NewPin wraps verified bytes, by path.
func NewPin(name string, files map[string][]byte) *Pin {
	p := &Pin{Name: name, Files: make(map[string]*File, len(files)), Aliases: map[string]string{}}
	for path, data := range files {
		p.Files[path] = &File{Pin: p, Path: path, Data: data}
	}
	return p
}

// Paths lists the pin's files, sorted.
func (p *Pin) Paths() []string { return slices.Sorted(maps.Keys(p.Files)) }

// Find returns the file at a path, or the only one that has that base name.
func (p *Pin) Find(name string) (*File, error) {
	if f := cmp.Or(p.Files[path.Clean(name)], p.Files[p.Aliases[path.Clean(name)]]); f != nil {
		return f, nil
	}
	var same []string
	for _, candidate := range p.Paths() {
		if path.Base(candidate) == name {
			same = append(same, candidate)
		}
	}
	if len(same) == 1 {
		return p.Files[same[0]], nil
	}
	f := p.Unpinned(name)
	if same == nil {
		same = suggest.Nearest(name, p.Paths(), 2)
	}
	if same != nil {
		f.Hint = suggest.DidYouMean(same) + " Otherwise, " + f.Hint
	}
	return nil, f
}

// Unpinned is the finding for a file that a claim needs and the pin lacks.
func (p *Pin) Unpinned(path string) finding.Finding {
	if len(path) > 0 && path[0] == '-' {
		path = "./" + path
	}
	return finding.New(finding.SourceUnpinned, "%s is not a file of the pin %s", path, p.Name).
		Fix("add it: evidence pin %s %s", p.Name, phrase.ShellWord(path))
}

// At is a line of the file.
func (f *File) At(line int) shape.Place {
	return shape.Place{Pin: f.Pin.Name, File: f.Path, Line: line}
}

// Parsed runs parse on the file once, however many readers and adapters ask.
func Parsed[T any](f *File, parse func(*File) (T, error)) (T, error) {
	if !f.done {
		f.parsed, f.err = parse(f)
		f.done = true
	}
	tree, _ := f.parsed.(T)
	return tree, f.err
}

// Absent is the finding for a root that the file does not declare.
func (f *File) Absent(name string, declared []string) finding.Finding {
	hint := "list them: evidence show " + f.Pin.Name
	if near := suggest.Nearest(name, declared, 2); near != nil {
		hint = suggest.DidYouMean(near)
	}
	return finding.New(finding.RootAbsent, "%s declares no %s", f.Path, name).From(f.At(0)).Fix("%s", hint)
}

// Reader turns the files of one format into shapes.
type Reader interface {
	// Index lists what a file declares.
	Index(f *File) (Index, error)
	// Root resolves the part of a root that follows the #.
	Root(f *File, name string) (*shape.Shape, error)
}

// Index is what a file declares.
type Index struct {
	Decls  []shape.Decl
	Routes []shape.Route
}

// HasEnding reports whether a file's name has one of the endings, in any letter case.
func HasEnding(name string, endings []string) bool {
	return slices.Contains(endings, strings.ToLower(path.Ext(name)))
}
