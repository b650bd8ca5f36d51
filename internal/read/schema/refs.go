package schema

import (
	"net/url"
	"path"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// referenceKeywords are the keywords whose value is a reference to a schema.
var referenceKeywords = []string{"$ref", "$recursiveRef", "$dynamicRef"}

// referencedShape is the shape that the reference under a keyword leads to.
func (r *Reader) referencedShape(schema cursor, keyword string) *shape.Shape {
	target, err := r.follow(schema, keyword)
	if err != nil {
		return shape.Broken(faultOf(err))
	}
	if keyword != "$ref" {
		target = r.dynamicTarget(schema, keyword, target)
	}
	target.scope = schema.scope
	return r.namedShape(target)
}

// dereference follows $ref after $ref, until it comes to a node that has none.
// Keys beside a $ref are passed over. That is the rule for OpenAPI's objects,
// such as parameters; for a schema it tells which declaration is meant.
func (r *Reader) dereference(c cursor) (cursor, error) {
	seen := map[*doc.Node]bool{}
	for c.Value.Get("$ref") != nil {
		if seen[c.Value] {
			ref := c.Value.Get("$ref").Str()
			return c, finding.New(finding.SourceUnreadable, "a reference leads only to itself: %s", ref).From(c.at())
		}
		seen[c.Value] = true

		target, err := r.follow(c, "$ref")
		if err != nil {
			return cursor{}, err
		}
		c = target
	}
	return c, nil
}

// follow takes one step, along the reference under a keyword. It never leaves
// the pin.
//
// A reference has two parts, and either may be empty. In pets.yaml#/$defs/Cat,
// the address pets.yaml names a resource, and the fragment /$defs/Cat names a
// node inside it. With no address, the resource is the one around the reference.
func (r *Reader) follow(from cursor, keyword string) (cursor, error) {
	if keyword == "$recursiveRef" {
		return from.jumpTo(from.recursiveAnchor), nil
	}
	ref := from.get(keyword)
	address, fragment, _ := strings.Cut(ref.Value.Str(), "#")
	if from.dialect.discovery && fragment == "" {
		fragment = discoverySchemas + "/" + tokenEscaper.Replace(address)
		address = ""
	}

	resource, err := r.findResource(from, address)
	if err != nil {
		fault := faultOf(err)
		if fault.Upstream.File == "" {
			fault.Upstream = ref.at()
		}
		return cursor{}, fault
	}
	if target, ok := r.findFragment(resource, fragment); ok {
		return target, nil
	}

	// Bundlers leave an $id on inlined schemas whose pointers still mean the document.
	if top, err := openFrom(from, resource.file); err == nil && address == "" {
		if target, ok := r.findFragment(top, fragment); ok {
			return target, nil
		}
	}
	return cursor{}, finding.New(finding.SourceUnreadable, "the reference %s leads nowhere", ref.Value.Str()).
		From(ref.at()).
		Fix("pin a revision in which upstream has mended it")
}

// findResource finds the schema that the address of a reference names. It looks
// for an $id in the same file, then for a file at that path, and then for an $id
// in any other file.
func (r *Reader) findResource(from cursor, address string) (cursor, error) {
	if address == "" {
		return from.jumpTo(from.resource), nil
	}

	ids := r.identifiersOf(from.file)
	uri := resolveURI(ids.baseURIs[from.resource], address)
	if resource, ok := ids.resources[uri]; ok {
		return resource, nil
	}

	pin := from.file.Pin
	filePath, isPath := pathInPin(from.file, address)
	if file := pin.Lookup(filePath); isPath && file != nil {
		return openFrom(from, file)
	}
	if resource, ok := r.findByID(pin, uri); ok {
		return resource, nil
	}

	isAbovePin := filePath == ".." || strings.HasPrefix(filePath, "../")
	if isPath && !isAbovePin {
		return cursor{}, pin.Unpinned(filePath)
	}
	const format = "the reference %s leads out of the pin %s, and nothing is fetched for it"
	return cursor{}, finding.New(finding.SourceUnpinned, format, address, pin.Name).
		Fix("if upstream has a file with that $id, add it: evidence pin %s PATH", pin.Name)
}

// pathInPin reads an address as a path that is relative to a file: ../b.yaml in
// api/v1/a.yaml is api/b.yaml. It reports false for one with a scheme or a host.
func pathInPin(from *source.File, address string) (string, bool) {
	uri, err := url.Parse(address)
	if err != nil || uri.Scheme != "" || uri.Host != "" {
		return "", false
	}
	return path.Join(path.Dir(from.Path), uri.Path), true
}

// findByID searches all of a pin's schema files for the schema with an $id.
func (r *Reader) findByID(pin *source.Pin, uri string) (cursor, bool) {
	for _, name := range pin.Paths() {
		if !source.HasEnding(name, Endings) {
			continue
		}
		if resource, ok := r.identifiersOf(pin.Files[name]).resources[uri]; ok {
			return resource, true
		}
	}
	return cursor{}, false
}

// findFragment finds the node of a resource that a JSON pointer or an anchor names.
func (r *Reader) findFragment(resource cursor, fragment string) (cursor, bool) {
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	isPointer := fragment == "" || strings.HasPrefix(fragment, "/")
	if isPointer {
		return resource.descend(fragment)
	}

	anchors := r.identifiersOf(resource.file).anchors
	target, ok := anchors[anchor{resource: resource.Value, name: fragment}]
	return target, ok
}

// faultOf returns the finding that an error from following a reference holds.
func faultOf(err error) finding.Finding {
	return finding.Of(err, finding.SourceUnreadable)[0]
}
