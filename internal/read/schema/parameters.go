package schema

import (
	"net/textproto"
	"regexp"
	"slices"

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
	in string // path, query, header or cookie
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
	for _, p := range declared {
		switch {
		case p.in == "cookie", eventmap.Keys(p.Name).Credential():
			sorted.credentials = append(sorted.credentials, p.Field)
		case slices.Contains(ignoredHeaders, p.Name):
		case p.in == "header", p.in == "query":
			sorted.bindable = append(sorted.bindable, p.Field)
		}
	}
	return sorted, nil
}

// declaredParameters lists an operation's parameters. One that it declares itself
// replaces one of the same name in its path item.
func (r *Reader) declaredParameters(op operation) ([]parameter, error) {
	var declared []parameter
	positions := map[string]int{}
	for _, owner := range []cursor{op.item, op.cursor} {
		for _, entry := range owner.Value.Get("parameters").Items() {
			node, err := r.dereference(owner.enter(entry))
			if err != nil {
				return nil, err
			}
			p := r.parameter(node)
			if i, ok := positions[p.Name]; ok {
				declared[i] = p
				continue
			}
			positions[p.Name] = len(declared)
			declared = append(declared, p)
		}
	}
	return declared, nil
}

// parameter reads a parameter object.
func (r *Reader) parameter(node cursor) parameter {
	in := node.Value.Get("in").Str()
	name := node.get("name")
	schema := node.get("schema")
	field := shape.Field{
		Name:       fieldName(in, name.Value.Str()),
		Shape:      r.shapeOf(schema),
		Required:   node.Value.Get("required").True(),
		Deprecated: node.Value.Get("deprecated").True() || r.marksOf(schema).has(deprecated),
		At:         name.at(),
	}
	if field.Shape == nil {
		field.Shape = shape.Plain(shape.String, field.At)
	}
	return parameter{Field: field, in: in}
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
	return fields
}
