// Package schema reads JSON Schema, from draft 4 to 2020-12, and OpenAPI 3,
// written in YAML or JSON.
package schema

import (
	"net/url"
	"path"
	"strconv"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// Reader reads schemas. It gives one shape for each schema, however it is reached.
type Reader struct {
	shapes   map[*doc.Node]*shape.Shape
	scopes   map[*source.File]*scopes
	families map[*doc.Node]*family
}

// New returns a reader.
func New() *Reader {
	return &Reader{map[*doc.Node]*shape.Shape{}, map[*source.File]*scopes{}, map[*doc.Node]*family{}}
}

// spot is a node with what is needed to resolve the references inside it.
type spot struct {
	file *source.File
	doc.Entry
	resource  *doc.Node // what "#" means here: the document, or the nearest schema with an $id
	recursive *doc.Node // the nearest schema with a $recursiveAnchor
}

func (s spot) at() shape.Place { return s.file.At(s.Line) }

// enter moves to an entry of the spot's node.
func (s spot) enter(e doc.Entry) spot {
	s.Entry = e
	if id := idOf(e.Value); id != "" && id[0] != '#' {
		s.resource = e.Value
	}
	if e.Value.Get("$recursiveAnchor").True() {
		s.recursive = e.Value
	}
	return s
}

func (s spot) get(key string) spot { return s.enter(s.Value.Entry(key)) }

func idOf(n *doc.Node) string {
	if id := n.Get("$id"); id.Is(doc.String) {
		return id.Text
	}
	if id := n.Get("id"); id.Is(doc.String) && (n.Get("$schema") != nil || strings.HasPrefix(id.Text, "#")) {
		return id.Text
	}
	return ""
}

func open(f *source.File) (spot, error) {
	root, err := source.Parsed(f, func(f *source.File) (*doc.Node, error) {
		root, err := doc.Parse(f.Path, f.Data)
		if err == nil {
			return root, nil
		}
		rule := finding.SourceUnreadable
		if err.Limit {
			rule = finding.LimitExceeded
		}
		return nil, finding.New(rule, "%s, line %d: %s", f.Path, err.Line, err.Message).
			From(f.At(err.Line)).Fix("pin a revision in which the file can be read")
	})
	if err != nil {
		return spot{}, err
	}
	return spot{file: f, resource: root, recursive: root}.enter(doc.Entry{Line: root.Line, Value: root}), nil
}

// Index lists the file's named schemas, and its routes if it is OpenAPI.
func (r *Reader) Index(f *source.File) (source.Index, error) {
	top, err := open(f)
	if err != nil {
		return source.Index{}, err
	}
	var index source.Index
	for _, key := range []string{"type", "properties", "oneOf", "anyOf", "allOf", "$ref"} {
		if top.Value.Get(key) != nil {
			index.Decls = []shape.Decl{{Root: f.Path + "#", At: top.at()}}
		}
	}
	escape := strings.NewReplacer("~", "~0", "/", "~1")
	for _, pointer := range []string{"/components/schemas", "/$defs", "/definitions"} {
		table, _ := descend(top, pointer)
		for _, e := range table.Value.Pairs() {
			index.Decls = append(index.Decls, shape.Decl{Root: f.Path + "#" + pointer + "/" + escape.Replace(e.Key), At: f.At(e.Line)})
		}
	}
	index.Routes = r.routes(top)
	return index, nil
}

// Root resolves a JSON pointer, an anchor or the bare name of a schema.
func (r *Reader) Root(f *source.File, name string) (*shape.Shape, error) {
	top, err := open(f)
	if err != nil {
		return nil, err
	}
	for _, pointer := range []string{name, "/components/schemas/" + name, "/$defs/" + name, "/definitions/" + name} {
		if s, ok := r.fragment(top, pointer); ok && (s.Value.Is(doc.Map) || s.Value.Is(doc.Bool)) {
			return r.shape(s, s.Key), nil
		}
	}
	index, _ := r.Index(f) // the file has parsed
	var names []string
	for _, d := range index.Decls {
		if _, pointer, _ := strings.Cut(d.Root, "#"); path.Base(pointer) == path.Base(name) {
			return nil, f.Absent(name, nil).Fix("did you mean %s?", d.Root)
		} else if pointer != "" {
			names = append(names, path.Base(pointer))
		}
	}
	return nil, f.Absent(path.Base(name), names)
}

// fragment resolves what follows a # within one resource.
func (r *Reader) fragment(resource spot, fragment string) (spot, bool) {
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	if fragment == "" || fragment[0] == '/' {
		return descend(resource, fragment)
	}
	s, ok := r.scopesOf(resource.file).anchors[anchor{resource.Value, fragment}]
	return s, ok
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func descend(s spot, pointer string) (spot, bool) {
	for _, token := range strings.Split(pointer, "/")[1:] {
		e := s.Value.Entry(pointerEscapes.Replace(token))
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(s.Value.Items()) {
			e = s.Value.Items()[i]
		}
		if s = s.enter(e); e.Value == nil {
			return s, false
		}
	}
	return s, true
}
