package schema

import (
	"net/url"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/read/source"
)

// identifiers is the $ids and anchors of one file. Collecting them takes a walk
// over the whole file, so it is done only once a reference is not a plain pointer.
//
// An $id is a URI that is relative to the $id around it, and an anchor is a name
// within the nearest schema that has an $id. This file has the resources
// https://example.com/pet and https://example.com/tag, and the anchor
// https://example.com/tag#label:
//
//	$id: https://example.com/pet
//	$defs:
//	  Tag:
//	    $id: tag
//	    items: {$anchor: label}
type identifiers struct {
	resources map[string]cursor    // the schemas with an $id, by their full URIs
	baseURIs  map[*doc.Node]string // the full URI of each resource, and of the document
	anchors   map[anchor]cursor
}

// anchor is a name within a resource.
type anchor struct {
	resource *doc.Node
	name     string
}

// identifiersOf returns a file's identifiers. One that does not parse has none.
func (r *Reader) identifiersOf(f *source.File) *identifiers {
	if ids, ok := r.ids[f]; ok {
		return ids
	}
	ids := &identifiers{
		resources: map[string]cursor{},
		baseURIs:  map[*doc.Node]string{},
		anchors:   map[anchor]cursor{},
	}
	r.ids[f] = ids

	if top, err := open(f); err == nil {
		// A pinned file has no URI, so it gets one that relative $ids can start from.
		uri := url.URL{Scheme: "pin", Path: "/" + f.Path}
		baseURI := uri.String()
		if self := top.Value.Get("$self"); self.Is(doc.String) { // the $id of an OpenAPI document
			baseURI = resolveURI(baseURI, self.Text)
			ids.resources[baseURI] = top
		}
		ids.baseURIs[top.Value] = baseURI
		ids.collect(top, baseURI)
	}
	return ids
}

// collect adds the identifiers of a node and of all that it holds.
func (ids *identifiers) collect(c cursor, baseURI string) {
	id := idOf(c.Value)
	if name, isAnchor := strings.CutPrefix(id, "#"); isAnchor {
		// Up to draft 7, an anchor is written as an id that starts with #.
		ids.anchors[anchor{resource: c.resource, name: name}] = c
	} else if id != "" {
		baseURI = resolveURI(baseURI, id)
		ids.baseURIs[c.Value] = baseURI
		if _, taken := ids.resources[baseURI]; !taken {
			ids.resources[baseURI] = c
		}
	}

	for _, keyword := range []string{"$anchor", "$dynamicAnchor"} {
		if name := c.Value.Get(keyword); name.Is(doc.String) {
			ids.anchors[anchor{resource: c.resource, name: name.Text}] = c
		}
	}

	for _, entry := range c.Value.Entries {
		if len(entry.Value.Entries) > 0 {
			ids.collect(c.enter(entry), baseURI)
		}
	}
}

// idOf returns a schema's $id, or "" if it has none.
//
// Draft 4 spells it id. That is a common key in example data too, so it counts
// only beside a $schema, or when it is an anchor.
func idOf(schema *doc.Node) string {
	if id := schema.Get("$id"); id.Is(doc.String) {
		return id.Text
	}
	id := schema.Get("id")
	if !id.Is(doc.String) {
		return ""
	}
	if schema.Get("$schema") != nil || strings.HasPrefix(id.Text, "#") {
		return id.Text
	}
	return ""
}

// resolveURI makes an address absolute, and drops its fragment. If either
// argument is not a URI, it returns the address as it is.
func resolveURI(baseURI, address string) string {
	base, err := url.Parse(baseURI)
	if err != nil {
		return address
	}
	resolved, err := base.Parse(address)
	if err != nil {
		return address
	}
	resolved.Fragment = ""
	return resolved.String()
}
