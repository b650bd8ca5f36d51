// Package read turns pinned files into shapes, with one reader for each format.
//
// A [Library] is the way in. It chooses a reader by the ending of a file's name
// (library.go), resolves the roots that a definition names (roots.go), and
// looks up routes (routes.go). Among files of JSON and YAML, documents.go tells
// the formats apart, and settings.go those that are only some tool's settings.
// A [Code] reads the types in the user's own source (code.go).
//
// Each reader is a package below this one, and package source holds what they share.
package read

import (
	"maps"
	"slices"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/mapgen/witness"
	"evidence/internal/read/golang"
	"evidence/internal/read/proto"
	"evidence/internal/read/python"
	"evidence/internal/read/schema"
	"evidence/internal/read/source"
	"evidence/internal/read/typescript"
	"evidence/internal/shape"
)

// format is a kind of file that declares shapes.
type format struct {
	endings   []string
	newReader func(source.Imports) source.Reader
}

var formats = []*format{
	{endings: schema.Endings, newReader: newDocuments},
	{endings: []string{".ts", ".mts", ".cts"}, newReader: typescript.New},
	{endings: python.Endings, newReader: python.New},
	{endings: []string{".proto"}, newReader: proto.New},
	{endings: []string{".go"}, newReader: golang.New},
}

// Library answers questions about a set of verified pins. It reads a file only
// when a question needs it, and remembers what it has read.
type Library struct {
	pins    map[string]*source.Pin
	imports source.Imports

	readers map[*format]source.Reader
	indexes map[*source.File]fileIndex
	quoted  map[*source.File]*witness.File
	routes  map[string]*routeTable // by pin
	views   map[string]*Library    // what With has returned, by its argument as JSON
}

// fileIndex is the result of indexing one file. A file that can be read only
// in part has both an index and an error.
type fileIndex struct {
	source.Index
	err error
}

// NewLibrary returns a library of the given pins, which are keyed by name.
func NewLibrary(pins map[string]*source.Pin) *Library {
	return &Library{
		pins:    pins,
		readers: map[*format]source.Reader{},
		indexes: map[*source.File]fileIndex{},
		quoted:  map[*source.File]*witness.File{},
		routes:  map[string]*routeTable{},
		views:   map[string]*Library{},
	}
}

// With returns the library as a definition sees it whose imports map each
// package to the name of a pin.
//
// Imports change what a name in a source file means, so the view has readers of
// its own. Syntax trees are kept with the files, so nothing is parsed again.
func (l *Library) With(imports map[string]string) *Library {
	if len(imports) == 0 {
		return l
	}
	key := doc.Compact(imports)
	if view, ok := l.views[key]; ok {
		return view
	}

	view := NewLibrary(l.pins)
	view.imports = source.Imports{}
	for pkg, pin := range imports {
		view.imports[pkg] = l.pins[pin]
	}
	l.views[key] = view
	return view
}

// File finds a pinned file.
func (l *Library) File(pin, name string) (*source.File, error) {
	return l.pins[pin].Find(name)
}

// Text returns a pinned file as text.
func (l *Library) Text(pin, name string) (string, error) {
	file, err := l.File(pin, name)
	if err != nil {
		return "", err
	}
	return textOf(file), nil
}

// Quotable returns a pinned file, ready for the quotes of every adapter that cites it.
func (l *Library) Quotable(pin, name string) (*witness.File, error) {
	file, err := l.File(pin, name)
	if err != nil {
		return nil, err
	}
	if l.quoted[file] == nil {
		l.quoted[file] = witness.NewFile(textOf(file), file.At(0))
	}
	return l.quoted[file], nil
}

func textOf(file *source.File) string {
	text, fault := doc.Text(file.Data)
	if fault != nil {
		text = file.Data // a stray byte elsewhere does not keep a quote from being found
	}
	return string(text)
}

// Index lists what a pin's files declare. If some cannot be read, it returns
// their faults as the error, and still lists what the other files declare.
func (l *Library) Index(pin string) (source.Index, error) {
	var all source.Index
	var faults finding.List
	for _, name := range l.pins[pin].Paths() {
		index := l.indexOf(l.pins[pin].Files[name])
		all.Decls = append(all.Decls, index.Decls...)
		all.Routes = append(all.Routes, index.Routes...)
		faults = append(faults, finding.Of(index.err, finding.SourceUnreadable)...)
	}
	return all, faults.Err()
}

// Shapes lists every declaration in a pin, and the requests and the replies of its
// routes. What cannot be read is left out.
func (l *Library) Shapes(pin string) []*shape.Shape {
	index, _ := l.Index(pin)
	var shapes []*shape.Shape
	for _, decl := range index.Decls {
		if declared, err := l.Root(pin, decl.Root); err == nil {
			shapes = append(shapes, declared)
		}
	}
	for _, route := range index.Routes {
		shapes = append(shapes, route.Request)
		shapes = slices.AppendSeq(shapes, maps.Values(route.Replies))
	}
	return slices.DeleteFunc(shapes, func(s *shape.Shape) bool { return s == nil })
}

// indexOf lists what one file declares. A file with no reader declares nothing.
func (l *Library) indexOf(file *source.File) fileIndex {
	if index, ok := l.indexes[file]; ok {
		return index
	}
	reader, ok := l.readerFor(file)
	if !ok {
		return fileIndex{}
	}

	index, err := reader.Index(file)
	if finding.Is(err, finding.SourceUnreadable) && isSettings(file) {
		err = nil
	}
	l.indexes[file] = fileIndex{Index: index, err: err}
	return l.indexes[file]
}

// readerFor returns the reader for a file's format. It reports false for a file
// that declares no shapes, such as a page of prose.
func (l *Library) readerFor(file *source.File) (source.Reader, bool) {
	for _, format := range formats {
		if !source.HasEnding(file.Path, format.endings) {
			continue
		}
		if l.readers[format] == nil {
			l.readers[format] = format.newReader(l.imports)
		}
		return l.readers[format], true
	}
	return nil, false
}
