// Package schema reads JSON Schema, from draft 4 to 2020-12, and the formats that are
// built around it: OpenAPI 3, Swagger 2, AsyncAPI and Google's Discovery documents.
//
// Everything works on a cursor (cursor.go), which is a node of a file together
// with what a reference inside it would be relative to.
//
//   - reader.go lists a file's schemas, and finds one by name.
//   - refs.go follows references, and ids.go collects the $ids and anchors that
//     they may name. dynamic.go has those that depend on the way to them.
//   - keywords.go turns a schema into a shape. It leaves type and the keywords
//     that belong to a type to types.go and fields.go, not, if and their like to
//     constraints.go, and variants to discriminator.go and inheritance.go. dialect.go
//     says which keywords a draft has, and malformed.go which cannot be read.
//     marks.go finds the fields that are deprecated, or that go only one way.
//   - openapi.go turns operations into routes, whose paths start with what
//     servers.go finds. parameters.go reads their parameters, security.go their
//     logins, and content.go their bodies, with extract.go for the frames inside a stream's schema.
//   - swagger.go, discovery.go and asyncapi.go have what those formats do otherwise.
package schema

import (
	"path"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// Endings is how the names of schema files end.
var Endings = []string{".json", ".yaml", ".yml"}

// schemaTables gives the JSON pointers at which a document keeps its named schemas.
func schemaTables(in cursor) []string {
	if in.dialect.discovery {
		return []string{discoverySchemas}
	}
	return []string{"/components/schemas", "/$defs", "/definitions"}
}

// Reader reads schemas. It gives one shape for each schema, however it is reached.
type Reader struct {
	shapes    map[reading]*shape.Shape
	scopes    map[scopeKey]*scope
	isDynamic map[*source.File]bool
	marks     map[*doc.Node]marks
	parents   map[*doc.Node][]cursor
	ids       map[*source.File]*identifiers
	variants  map[*doc.Node]*variants // by the schema that they are variants of
}

// New returns a reader.
func New() *Reader {
	return &Reader{
		shapes:    map[reading]*shape.Shape{},
		scopes:    map[scopeKey]*scope{},
		isDynamic: map[*source.File]bool{},
		marks:     map[*doc.Node]marks{},
		parents:   map[*doc.Node][]cursor{},
		ids:       map[*source.File]*identifiers{},
		variants:  map[*doc.Node]*variants{},
	}
}

// Index lists the file's named schemas, and its routes or its messages.
func (r *Reader) Index(f *source.File) (source.Index, error) {
	top, err := open(f)
	if err != nil {
		return source.Index{}, err
	}
	index := source.Index{Decls: declarations(top), Routes: r.routes(top)}
	if isAsyncAPI(top) {
		index.Decls = append(index.Decls, r.messageRoots(top)...)
	}
	return index, nil
}

// declarations lists a document's named schemas, after the document itself if
// that is a schema too.
func declarations(top cursor) []shape.Decl {
	file := top.file
	var decls []shape.Decl
	if hasAny(top.Value, "type", "properties", "oneOf", "anyOf", "allOf", "$ref") {
		decls = append(decls, shape.Decl{Root: file.Path + "#", At: top.at()})
	}

	for _, pointer := range schemaTables(top) {
		table, _ := top.descend(pointer) // an absent table has no pairs
		for _, entry := range table.Value.Pairs() {
			root := file.Path + "#" + pointer + "/" + tokenEscaper.Replace(entry.Key)
			decls = append(decls, shape.Decl{Root: root, At: file.At(entry.Line)})
		}
	}
	return decls
}

// Root resolves a JSON pointer, an anchor or the bare name of a schema.
func (r *Reader) Root(f *source.File, name string) (*shape.Shape, error) {
	top, err := open(f)
	if err != nil {
		return nil, err
	}

	if isAsyncAPI(top) {
		if payloads, err := r.messageRoot(top, name); payloads != nil || err != nil {
			return payloads, err
		}
	}

	fragments := []string{name}
	for _, table := range schemaTables(top) {
		fragments = append(fragments, table+"/"+name)
	}
	for _, fragment := range fragments {
		if target, ok := r.findFragment(top, fragment); ok && isSchema(target.Value) {
			return r.namedShape(target), nil
		}
	}
	return nil, r.absentRoot(f, name)
}

// absentRoot is the finding for a root that a document lacks. If only the way to
// the schema is wrong, as with /$defs/Pet for /definitions/Pet, the hint gives
// the right one.
func (r *Reader) absentRoot(f *source.File, name string) finding.Finding {
	index, _ := r.Index(f) // the file has parsed
	wanted := path.Base(name)
	var declared []string
	for _, decl := range index.Decls {
		_, pointer, _ := strings.Cut(decl.Root, "#")
		if path.Base(pointer) == wanted {
			return f.Absent(name, nil).Fix("did you mean %s?", decl.Root)
		}
		if pointer != "" {
			declared = append(declared, path.Base(pointer))
		}
	}
	return f.Absent(wanted, declared)
}

// isSchema reports whether a node can be a schema: a mapping, true or false.
func isSchema(node *doc.Node) bool {
	return node.Is(doc.Map) || node.Is(doc.Bool)
}

// isFalse reports whether a node is the boolean false, which an absent one is not.
func isFalse(node *doc.Node) bool {
	return node.Is(doc.Bool) && !node.True()
}

// hasAny reports whether a node is a mapping with at least one of the keys.
func hasAny(node *doc.Node, keys ...string) bool {
	for _, key := range keys {
		if node.Get(key) != nil {
			return true
		}
	}
	return false
}
