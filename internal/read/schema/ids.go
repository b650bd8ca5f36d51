package schema

import (
	"net/url"
	"slices"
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

	dynamic map[*doc.Node]map[string]cursor // the dynamic anchors of each resource, by name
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
		dynamic:   map[*doc.Node]map[string]cursor{},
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
	id := c.id()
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

	if name := c.Value.Get("$dynamicAnchor").Str(); name != "" {
		ids.addDynamic(name, c)
	}
	if c.Value == c.resource && c.Value.Get("$recursiveAnchor").True() {
		ids.addDynamic(recursiveAnchor, c)
	}

	for _, entry := range c.Value.Entries {
		holdsData := slices.Contains(dataKeywords, entry.Key) && !slices.Contains(tableKeywords, c.Key)
		if len(entry.Value.Entries) > 0 && !holdsData {
			ids.collect(c.enter(entry), baseURI)
		}
	}
}

var (
	// dataKeywords hold values, in which an $id is just a key.
	dataKeywords = []string{"const", "enum", "default", "example", "examples"}

	// tableKeywords hold schemas by name, and a name may be spelled like a keyword.
	tableKeywords = []string{"properties", "patternProperties", "$defs", "definitions", "schemas", "responses"}
)

func (ids *identifiers) addDynamic(name string, anchor cursor) {
	if ids.dynamic[anchor.resource] == nil {
		ids.dynamic[anchor.resource] = map[string]cursor{}
	}
	ids.dynamic[anchor.resource][name] = anchor
}

// id returns the schema's $id, or "" if it has none. One that is ignored beside a $ref is none,
// unless the schema is a document of its own.
//
// Draft 4 spells it id. That is a common key in example data too, so it counts
// only in that draft, beside a $schema, or when it is an anchor.
func (c cursor) id() string {
	schema := c.Value
	if c.isBareRef() && schema.Get("$schema") == nil {
		return ""
	}
	if id := schema.Get("$id"); id.Is(doc.String) {
		return id.Text
	}
	id := schema.Get("id")
	if !id.Is(doc.String) {
		return ""
	}
	isDraft4 := c.dialect == dialect{draft: draft4}
	if isDraft4 || schema.Get("$schema") != nil || strings.HasPrefix(id.Text, "#") {
		return id.Text
	}
	return ""
}

// resolveURI makes an address absolute, and drops its fragment. If either
// argument is not a URI, it returns the address as it is.
func resolveURI(baseURI, address string) string {
	if address == "" {
		return baseURI
	}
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
