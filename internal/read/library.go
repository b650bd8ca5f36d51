// Package read turns pinned files into shapes, with one reader for each format.
package read

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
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
	endings []string
	open    func(source.Imports) source.Reader
}

var formats = []*format{
	{schema.Endings, func(source.Imports) source.Reader { return schema.New() }},
	{[]string{".ts", ".mts", ".cts"}, typescript.New},
	{[]string{".py", ".pyi"}, python.New},
	{[]string{".proto"}, proto.New},
	{[]string{".go"}, golang.New},
}

// Library answers questions about a set of verified pins.
type Library struct {
	pins    map[string]*source.Pin
	imports source.Imports
	readers map[*format]source.Reader
	indexes map[*source.File]indexed
	views   map[string]*Library
}

type indexed struct {
	source.Index
	err error
}

// NewLibrary reads the given pins.
func NewLibrary(pins map[string]*source.Pin) *Library {
	return &Library{pins: pins, readers: map[*format]source.Reader{}, indexes: map[*source.File]indexed{}, views: map[string]*Library{}}
}

// With is the library as a definition with imports sees it. No file is parsed again for it.
func (l *Library) With(imports map[string]string) *Library {
	if len(imports) == 0 {
		return l
	}
	key := doc.Compact(imports)
	if l.views[key] == nil {
		l.views[key] = NewLibrary(l.pins)
		l.views[key].imports = source.Imports{}
		for name, pin := range imports {
			l.views[key].imports[name] = l.pins[pin]
		}
	}
	return l.views[key]
}

// reader is the reader for a file, or nil for prose.
func (l *Library) reader(f *source.File) source.Reader {
	for _, kind := range formats {
		if source.HasEnding(f.Path, kind.endings) {
			if l.readers[kind] == nil {
				l.readers[kind] = kind.open(l.imports)
			}
			return l.readers[kind]
		}
	}
	return nil
}

// File finds a pinned file.
func (l *Library) File(pin, name string) (*source.File, error) { return l.pins[pin].Find(name) }

// Root resolves FILE#NAME, or a NAME that only one of the pin's files declares.
func (l *Library) Root(pin, root string) (*shape.Shape, error) {
	file, name, qualified := strings.Cut(root, "#")
	f, err := l.File(pin, file)
	if err != nil && !qualified && !strings.Contains(root, ".") {
		return l.named(pin, root)
	}
	if err != nil {
		return nil, err
	}
	r := l.reader(f)
	if r == nil {
		return nil, finding.New(finding.RootAbsent, "%s is not in a format that declares shapes", f.Path).
			Fix("cite it in an exception, as a witness with a quote")
	}
	s, err := r.Root(f, name)
	if err != nil {
		return nil, err
	}
	if fault := s.Fault(); fault != nil {
		return nil, *fault
	}
	if !slices.ContainsFunc(s.Alts(), func(a *shape.Alt) bool { return !a.Vague() }) {
		why := "it says nothing of a value's shape"
		if alts := s.Alts(); len(alts) > 0 {
			why = cmp.Or(alts[0].Why, why)
		}
		return nil, finding.New(finding.RootAbsent, "%s yields nothing: %s", root, why).From(s.At()).
			Fix("list what the pin declares: evidence show %s", pin)
	}
	return s, nil
}

func (l *Library) named(pin, name string) (*shape.Shape, error) {
	index, err := l.Index(pin)
	var names, roots []string
	for _, d := range index.Decls {
		_, fragment, _ := strings.Cut(d.Root, "#")
		if names = append(names, path.Base(fragment)); path.Base(fragment) == name {
			roots = append(roots, d.Root)
		}
	}
	switch {
	case len(roots) == 1:
		return l.Root(pin, roots[0])
	case len(roots) > 1:
		return nil, finding.New(finding.RootAbsent, "%s is declared more than once", name).Fix("choose from %s", phrase.List(roots, 5))
	case err != nil:
		return nil, err
	}
	return nil, finding.New(finding.RootAbsent, "the pin %s declares no %s", pin, name).Fix("%s", suggest.Hint(name, names))
}

// Index lists what a pin's files declare. With an error, it still lists what
// the other files do.
func (l *Library) Index(pin string) (source.Index, error) {
	var all source.Index
	var faults finding.List
	for _, name := range l.pins[pin].Paths() {
		index := l.index(l.pins[pin].Files[name])
		all.Decls, all.Routes = append(all.Decls, index.Decls...), append(all.Routes, index.Routes...)
		faults = append(faults, finding.Of(index.err, finding.SourceUnreadable)...)
	}
	return all, faults.Err()
}

func (l *Library) index(f *source.File) indexed {
	index, done := l.indexes[f]
	if r := l.reader(f); !done && r != nil {
		index.Index, index.err = r.Index(f)
		l.indexes[f] = index
	}
	return index
}

// Route finds a route in a pin. The error is route-absent only if every file could be read.
func (l *Library) Route(pin string, want shape.Route) (shape.Route, error) {
	index, err := l.Index(pin)
	key := want.Key()
	var names, near []string
	for _, r := range index.Routes {
		if r.Method == "" {
			r.Method = want.Method
		}
		switch _, tail, _ := strings.Cut(key, " "); {
		case r.Key() != key:
			if names = append(names, r.String()); strings.HasSuffix(r.Key(), tail) {
				near = append(near, r.String())
			}
		case r.Fault != nil:
			return r, *r.Fault
		default:
			return r, nil
		}
	}
	if err != nil {
		return want, err
	}
	if near == nil {
		near = suggest.Nearest(want.String(), names, 2)
	}
	hint := "list its routes with `evidence show " + pin + "`; one that only prose states needs an exception with a quote"
	if near != nil {
		hint = suggest.DidYouMean(near[:min(2, len(near))])
	}
	return want, finding.New(finding.RouteAbsent, "the pin %s declares no route %s", pin, want).Fix("%s", hint)
}

// Text is a pinned file as text, with its place.
func (l *Library) Text(pin, name string) (string, shape.Place, error) {
	f, err := l.File(pin, name)
	if err != nil {
		return "", shape.Place{}, err
	}
	text, fault := doc.Text(f.Data)
	if fault != nil {
		text = f.Data // a stray byte elsewhere does not keep a quote from being found
	}
	return string(text), f.At(0), nil
}

// Specified reports whether a pin has a schema file that declares routes, or one that cannot be read.
func (l *Library) Specified(pin string) bool {
	for _, f := range l.pins[pin].Files {
		if source.HasEnding(f.Path, schema.Endings) && (l.index(f).Routes != nil || l.index(f).err != nil) {
			return true
		}
	}
	return false
}
