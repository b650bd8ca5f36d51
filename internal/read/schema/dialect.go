package schema

import (
	"strings"

	"evidence/internal/doc"
)

// draft is a version of JSON Schema. Later ones are greater.
type draft int

const (
	draft4 draft = iota + 1
	draft6
	draft7
	draft2019
	draft2020

	// anyDraft is for a schema that names none. It has the keywords of them all.
	anyDraft
)

// dialect is the rules by which a schema is read.
type dialect struct {
	draft draft

	// openAPI is set in an OpenAPI document. Its authors use the keywords of any draft,
	// whatever the version allows, and mean them.
	openAPI bool

	swagger   bool // see swagger.go
	discovery bool // see discovery.go
}

// draftNames gives each draft by what the URI in $schema holds.
var draftNames = map[string]draft{
	"/draft-03/": draft4,
	"/draft-04/": draft4,
	"/draft-05/": draft4,
	"/draft-06/": draft6,
	"/draft-07/": draft7,
	"/2019-09/":  draft2019,
	"/2020-12/":  draft2020,
}

// documentDialect is the dialect of a file's schemas, unless one has a $schema of its own.
// A file that is not OpenAPI and names no draft keeps the dialect of what refers to it.
func documentDialect(top *doc.Node, referrer dialect) dialect {
	version := top.Get("openapi")
	switch {
	case top.Get("swagger") != nil:
		return dialect{draft: draft4, openAPI: true, swagger: true}
	case isDiscovery(top):
		return dialect{draft: draft2020, discovery: true}
	case version == nil:
		return referrer
	case version.Text == "3" || strings.HasPrefix(version.Text, "3.0"):
		return dialect{draft: draft4, openAPI: true}
	}
	return dialect{draft: draft2020, openAPI: true}.named(top.Get("jsonSchemaDialect"))
}

// named is the dialect with the draft that a URI names. One that is absent or not known changes nothing.
func (d dialect) named(uri *doc.Node) dialect {
	if !uri.Is(doc.String) {
		return d
	}
	for name, known := range draftNames {
		if strings.Contains(uri.Text, name) {
			d.draft = known
		}
	}
	return d
}

// ignoresBesideRef reports whether a schema with a $ref means that reference alone.
func (d dialect) ignoresBesideRef() bool { return d.draft <= draft7 }

// firstDraft gives the draft that brought in each keyword that draft 4 lacks. An earlier one
// ignores it. The keyword const is left out: it is used in every draft, and never by accident.
var firstDraft = map[string]draft{
	"contains":              draft6,
	"propertyNames":         draft6,
	"if":                    draft7,
	"dependentRequired":     draft2019,
	"dependentSchemas":      draft2019,
	"minContains":           draft2019,
	"maxContains":           draft2019,
	"unevaluatedItems":      draft2019,
	"unevaluatedProperties": draft2019,
	"$recursiveRef":         draft2019,
	"$dynamicRef":           draft2020,
	"prefixItems":           draft2020,
}

// keyword returns a cursor at a keyword's value. It is at no node if the schema lacks
// the keyword, or its dialect does.
func (c cursor) keyword(name string) cursor {
	value := c.get(name)
	if value.Value != nil && !c.dialect.openAPI && c.dialect.draft < firstDraft[name] {
		value.Entry = doc.Entry{}
	}
	return value
}

// isBareRef reports whether the schema has a $ref, beside which its dialect ignores other keywords.
func (c cursor) isBareRef() bool {
	return c.dialect.ignoresBesideRef() && c.Value.Get("$ref").Is(doc.String)
}
