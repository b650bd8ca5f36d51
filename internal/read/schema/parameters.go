package schema

import (
	"cmp"
	"net/textproto"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// parameters is an operation's parameters, sorted by who fills them in.
type parameters struct {
	bindable    []shape.Field // a map
	path        []shape.Field // the caller
	credentials []shape.Field // the caller
}

// parameter is one declared parameter, as a field.
type parameter struct {
	shape.Field
	in       string // path, query, header or cookie; in Swagger also body or formData
	isSecret bool   // upstream describes it as a credential
}

// ignoredHeaders are those that OpenAPI does not let a parameter describe.
var ignoredHeaders = []string{eventmap.HeaderPrefix + "Accept", eventmap.HeaderPrefix + "Content-Type"}

// parameters reads and sorts an operation's parameters.
func (r *Reader) parameters(op operation) (parameters, error) {
	declared, err := r.declaredParameters(op)
	if err != nil {
		return parameters{}, err
	}

	sorted := parameters{path: pathFields(op, declared)}
	keys := r.apiKeys(op)
	for _, p := range declared {
		isNamed := func(key shape.Field) bool { return key.Name == p.Name }
		isAPIKey := slices.ContainsFunc(keys, isNamed)
		keys = slices.DeleteFunc(keys, isNamed) // the parameter says more of it

		switch {
		case p.in == "path", p.in == "body", p.in == "formData", slices.Contains(ignoredHeaders, p.Name):
		case p.in == "cookie", isAPIKey, p.isSecret, eventmap.Keys(p.Name).Credential():
			sorted.credentials = append(sorted.credentials, p.Field)
		case p.Required && shape.MayBeCredential(p.Name) && securitySchemes(op).Value == nil:
			// Nothing tells what it is, so either the caller or the map may fill it in.
			sorted.credentials = append(sorted.credentials, p.Field)
			p.Required = false
			sorted.bindable = append(sorted.bindable, p.Field)
		case p.in == "header", p.in == "query":
			sorted.bindable = append(sorted.bindable, p.Field)
		}
	}
	sorted.credentials = append(sorted.credentials, keys...)
	return sorted, nil
}

// declaredParameters lists an operation's parameters. One that it declares itself
// replaces one in its path item that has the same name and goes in the same place.
func (r *Reader) declaredParameters(op operation) ([]parameter, error) {
	type identity struct{ in, name string }
	var declared []parameter
	positions := map[identity]int{}
	for _, owner := range []cursor{op.item, op.cursor} {
		for _, entry := range owner.Value.Get("parameters").Items() {
			node, err := r.dereference(owner.enter(entry))
			if err != nil {
				return nil, err
			}
			for _, p := range r.readParameter(node) {
				id := identity{in: p.in, name: p.Name}
				if i, ok := positions[id]; ok {
					declared[i] = p
					continue
				}
				positions[id] = len(declared)
				declared = append(declared, p)
			}
		}
	}
	return declared, nil
}

// readParameter reads a parameter object. That is one parameter, unless it stands for
// the whole query string.
func (r *Reader) readParameter(node cursor) []parameter {
	in := node.Value.Get("in").Str()
	if in == "querystring" {
		return r.queryString(node)
	}

	name := node.get("name")
	p := newParameter(node, in, name.Value.Str(), r.parameterShape(node), name.at())
	p.Deprecated = p.Deprecated || r.marksOf(node.get("schema")).has(deprecated)
	return []parameter{p}
}

// newParameter reads what a parameter object says alike in every format. A nil value is just text.
func newParameter(node cursor, in, name string, value *shape.Shape, at shape.Place) parameter {
	field := shape.Field{
		Name:       fieldName(in, name),
		Shape:      cmp.Or(value, shape.Plain(shape.String, at)),
		Required:   node.Value.Get("required").True(),
		Deprecated: node.Value.Get("deprecated").True(),
		At:         at,
	}
	isSecret := shape.MayBeCredential(field.Name) && describesSecret(node.Value)
	return parameter{Field: field, in: in, isSecret: isSecret}
}

// parameterShape is the shape of a parameter's value, or nil if it is just text.
//
// In place of a schema, a parameter may have content: one media type, in which its value
// is encoded. A number or a boolean reads the same in any. A string does unless that is
// JSON, which quotes it. Any other value travels as text in that encoding.
func (r *Reader) parameterShape(node cursor) *shape.Shape {
	content := node.Value.Get("content").Pairs()
	if node.dialect.swagger && node.Value.Get("schema") == nil {
		return r.inlineParameterShape(node)
	}
	if len(content) == 0 || node.Value.Get("schema") != nil {
		return r.shapeOf(node.get("schema"))
	}

	value := r.mediaSchema(node.enter(content[0]))
	if value.Fault() != nil {
		return value
	}
	isQuoted := shape.StreamOf(content[0].Key) == eventmap.JSON && value.Takes(shape.String)
	if isQuoted || value.Takes(shape.Object) || value.Takes(shape.Array) {
		return nil
	}
	return value
}

// queryString reads a parameter that is in: querystring. If it is a form, each of its
// fields is a query parameter. A map can write no other kind.
func (r *Reader) queryString(node cursor) []parameter {
	form := r.mediaSchema(node.get("content").get("application/x-www-form-urlencoded"))
	var found []parameter
	for _, variant := range form.Objects() {
		for _, field := range variant.Fields {
			inAnyVariant := shape.Lookup(form, eventmap.Keys(field.Name))
			if !inAnyVariant.Declared() {
				continue
			}
			field.Name = fieldName("query", field.Name)
			field.Shape = inAnyVariant.Shape
			field.Required = inAnyVariant.Steps[0].Required && node.Value.Get("required").True()
			field.Deprecated = field.Deprecated || node.Value.Get("deprecated").True()
			found = append(found, parameter{Field: field, in: "query"})
		}
	}
	return found
}

// fieldName is a parameter's name with the prefix of where it goes, such as query:limit.
func fieldName(in, name string) string {
	switch in {
	case "header":
		return eventmap.HeaderPrefix + textproto.CanonicalMIMEHeaderKey(name)
	case "query":
		return eventmap.QueryPrefix + name
	case "cookie":
		return shape.CookiePrefix + name
	}
	return name
}

// templateVariable matches a parameter in a path, and captures its name.
var templateVariable = regexp.MustCompile(`\{([^{}]*)\}`)

// pathFields gives a field for each parameter in an operation's path, in order.
func pathFields(op operation, declared []parameter) []shape.Field {
	var fields []shape.Field
	for _, match := range templateVariable.FindAllStringSubmatch(op.path, -1) {
		field := shape.Field{Name: match[1], At: op.at()}
		for _, p := range declared {
			if p.in == "path" && p.Name == field.Name {
				field = p.Field
			}
		}
		field.Required = true
		fields = append(fields, field)
	}

	// A spec may describe a parameter that its path forgets to show.
	for _, p := range declared {
		if p.in == "path" && !strings.Contains(op.path, "{"+p.Name+"}") {
			p.Required = true
			fields = append(fields, p.Field)
		}
	}
	return fields
}
