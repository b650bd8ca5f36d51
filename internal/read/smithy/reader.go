// Package smithy reads the JSON form of Smithy models, as the protocol restJson1 puts them on the wire.
//
// reader.go finds a model's shapes by their ids, and mixins.go gives each all its members and traits.
// shapes.go turns them into shapes of JSON, and routes.go turns operations into routes.
package smithy

import (
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// prelude starts the ids of the shapes and traits that every model has.
const prelude = "smithy.api#"

// IsModel reports whether a document is a Smithy model.
func IsModel(top *doc.Node) bool { return top.Get("smithy").Is(doc.String) }

// Reader reads models. It gives one shape for each declaration, however it is reached.
type Reader struct {
	parse  func(*source.File) (*doc.Node, error)
	shapes map[*doc.Node]*shape.Shape
	roots  map[*source.File]map[string][]node // see rootsOf
}

// New returns a reader. It is given the parser, since other formats share the ending of its files.
func New(parse func(*source.File) (*doc.Node, error)) *Reader {
	return &Reader{parse: parse, shapes: map[*doc.Node]*shape.Shape{}, roots: map[*source.File]map[string][]node{}}
}

// node is a declaration, or a member of one.
type node struct {
	doc.Entry
	file *source.File
}

func (n node) at() shape.Place     { return n.file.At(n.Line) }
func (n node) kind() string        { return n.Value.Get("type").Str() }
func (n node) get(key string) node { return node{Entry: n.Value.Entry(key), file: n.file} }

// shortName is an id without its namespace: Word for example.parrot#Word.
func shortName(id string) string { return id[strings.LastIndex(id, "#")+1:] }

// declarations lists the shapes of a file. One that is no model has none.
func (r *Reader) declarations(f *source.File) (declared []node) {
	for _, entry := range r.table(f).Pairs() {
		declared = append(declared, node{Entry: entry, file: f})
	}
	return declared
}

func (r *Reader) table(f *source.File) *doc.Node {
	if !source.HasEnding(f.Path, []string{".json"}) {
		return nil
	}
	if top, _ := r.parse(f); IsModel(top) { // its own index reports a file that cannot be read
		return top.Get("shapes")
	}
	return nil
}

// find looks for an id in the file that refers to it, and then in the pin's other models.
func (r *Reader) find(from *source.File, id string) (node, bool) {
	if entry := r.table(from).Entry(id); entry.Value != nil {
		return node{Entry: entry, file: from}, true
	}
	for _, path := range from.Pin.Paths() {
		file := from.Pin.Files[path]
		if entry := r.table(file).Entry(id); entry.Value != nil {
			return node{Entry: entry, file: file}, true
		}
	}
	return node{}, false
}

// target is the declaration that a member or a reference leads to. For one of the prelude's it reports false.
func (r *Reader) target(reference node) (node, bool) {
	return r.find(reference.file, reference.Value.Get("target").Str())
}

// undeclared is the finding for a reference that leads nowhere.
func undeclared(reference node) finding.Finding {
	pin := reference.file.Pin.Name
	id := reference.Value.Get("target").Str()
	return finding.New(finding.SourceUnpinned, "no model of the pin %s declares %q", pin, id).
		From(reference.at()).
		Fix("add the file that does: evidence pin %s PATH", pin)
}

// holdsData is false for the declarations that only group others.
func holdsData(declared node) bool {
	switch declared.kind() {
	case "service", "resource", "operation", "apply":
		return false
	}
	return true
}

// Index lists a model's data shapes, and the routes of its operations.
func (r *Reader) Index(f *source.File) (index source.Index, err error) {
	declarations := r.declarations(f)
	uses := map[string]int{}
	for _, declared := range declarations {
		uses[shortName(declared.Key)]++
	}
	for _, declared := range declarations {
		name := shortName(declared.Key)
		if uses[name] > 1 {
			name = declared.Key
		}
		if holdsData(declared) {
			index.Decls = append(index.Decls, shape.Decl{Root: f.Path + "#" + name, At: declared.at()})
		}
	}
	index.Routes = r.routes(declarations)
	return index, nil
}

// Root resolves a shape's id, or its name where only one has that.
func (r *Reader) Root(f *source.File, name string) (*shape.Shape, error) {
	matches := r.rootsOf(f)[name]
	switch len(matches) {
	case 0:
		return nil, f.Absent(name, r.rootNames(f))
	case 1:
		return r.declaredShape(matches[0]), nil
	}
	return nil, finding.New(finding.RootAbsent, "%s declares %s more than once", f.Path, name).
		From(matches[1].at()).
		Fix("write its namespace too, as in %s#%s", f.Path, matches[0].Key)
}

// rootsOf has a file's data shapes by their ids and by their names. It is worked out once.
func (r *Reader) rootsOf(f *source.File) map[string][]node {
	if known := r.roots[f]; known != nil {
		return known
	}
	roots := map[string][]node{}
	for _, declared := range r.dataDeclarations(f) {
		roots[declared.Key] = append(roots[declared.Key], declared)
		if name := shortName(declared.Key); name != declared.Key {
			roots[name] = append(roots[name], declared)
		}
	}
	r.roots[f] = roots
	return roots
}

// rootNames lists the names of a file's data shapes, in its order.
func (r *Reader) rootNames(f *source.File) (names []string) {
	for _, declared := range r.dataDeclarations(f) {
		names = append(names, shortName(declared.Key))
	}
	return names
}

func (r *Reader) dataDeclarations(f *source.File) []node {
	return slices.DeleteFunc(r.declarations(f), func(declared node) bool { return !holdsData(declared) })
}
