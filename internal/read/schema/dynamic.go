package schema

import (
	"bytes"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/read/source"
)

// scope is the resources with dynamic anchors that were passed on the way to a schema, as a
// list from the innermost. A $dynamicRef leads to the outermost anchor of its name:
//
//	$id: names                          $id: list
//	$ref: list                          items: {$dynamicRef: "#item"}
//	$defs:                              $defs:
//	  Name: {$dynamicAnchor: item, …}     Any: {$dynamicAnchor: item}
//
// Reached through names, the items of list are a Name. So one schema has a shape for each scope.
// In nearly every file the scope is nil throughout.
type scope struct {
	outer    *scope
	resource cursor
}

// scopeKey identifies a scope, so that equal ones are one pointer.
type scopeKey struct {
	outer    *scope
	resource *doc.Node
}

// recursiveAnchor is the name under which a $recursiveAnchor, of draft 2019-09, counts as a dynamic anchor.
const recursiveAnchor = ""

// entering returns the cursor with its resource in its scope, if that has an anchor which the scope lacks.
func (r *Reader) entering(c cursor) cursor {
	if !r.hasDynamicAnchors(c.file) {
		return c
	}
	for name := range r.identifiersOf(c.file).dynamic[c.resource] {
		if _, bound := r.outermost(c.scope, name); bound {
			continue
		}
		key := scopeKey{outer: c.scope, resource: c.resource}
		if r.scopes[key] == nil {
			r.scopes[key] = &scope{outer: c.scope, resource: c}
		}
		c.scope = r.scopes[key]
		break
	}
	return c
}

// hasDynamicAnchors is a quick test, which spares most files a walk for their identifiers.
func (r *Reader) hasDynamicAnchors(f *source.File) bool {
	has, known := r.isDynamic[f]
	if !known {
		isRecursive := bytes.Contains(f.Data, []byte("$recursiveAnchor")) && bytes.Contains(f.Data, []byte("$schema"))
		has = isRecursive || bytes.Contains(f.Data, []byte("$dynamicAnchor"))
		r.isDynamic[f] = has
	}
	return has
}

// outermost finds the dynamic anchor of a name that is furthest out in a scope.
func (r *Reader) outermost(s *scope, name string) (anchor cursor, found bool) {
	for ; s != nil; s = s.outer {
		if here, ok := r.identifiersOf(s.resource.file).dynamic[s.resource.resource][name]; ok {
			anchor = here
			found = true
		}
	}
	return anchor, found
}

// dynamicTarget is where a $dynamicRef or a $recursiveRef leads, given where it would as a plain
// reference. It stays there unless that schema is itself a dynamic anchor of the name.
func (r *Reader) dynamicTarget(from cursor, keyword string, static cursor) cursor {
	_, name, _ := strings.Cut(from.Value.Get(keyword).Str(), "#")
	isAnchor := name != "" && static.Value.Get("$dynamicAnchor").Str() == name
	if keyword == "$recursiveRef" {
		name = recursiveAnchor
		isAnchor = static.Value == static.resource && static.Value.Get("$recursiveAnchor").True()
	}

	if anchor, ok := r.outermost(from.scope, name); ok && isAnchor {
		return anchor
	}
	return static
}
