package schema

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// A Discovery document is how Google describes a REST API. Its schemas are much like JSON Schema, and differ in that
//
//   - a $ref is the bare name of one under schemas (refs.go),
//   - the type any exists (types.go),
//   - a minimum and a maximum are in quotes (types.go and malformed.go), and
//   - a property says required: true of itself (fields.go).
//
// Each of those files asks the cursor's dialect. This one turns the methods into routes.

const discoverySchemas = "/schemas"

func isDiscovery(top *doc.Node) bool {
	return top.Get("discoveryVersion") != nil || top.Get("kind").Str() == "discovery#restDescription"
}

// quotedNumber reads a bound, which is "" if the node holds no number.
func quotedNumber(node *doc.Node) json.Number {
	value, _ := eventmap.ParseJSON([]byte(node.Str())) // anything else is no number
	number, _ := value.(json.Number)
	return cmp.Or(number, numberIn(node))
}

// discoveryRoutes lists the methods of the document or of a resource, and those of the resources in it.
func (r *Reader) discoveryRoutes(top, resource cursor) (routes []shape.Route) {
	for _, entry := range resource.Value.Get("methods").Pairs() {
		routes = append(routes, r.methodRoutes(top, resource.enter(entry))...)
	}
	for _, entry := range resource.Value.Get("resources").Pairs() {
		routes = append(routes, r.discoveryRoutes(top, resource.enter(entry))...)
	}
	return routes
}

// methodRoutes gives a method's one route, if it has a path. A path such as v1/{+name} hides its fixed
// segments in a parameter, and several methods then share it. So the flat path is taken where there is one.
func (r *Reader) methodRoutes(top, method cursor) []shape.Route {
	pathEntry := method.Value.Entry("flatPath")
	if pathEntry.Value.Str() == "" {
		pathEntry = method.Value.Entry("path")
	}
	path := pathEntry.Value.Str()
	if path == "" {
		return nil
	}
	if !strings.HasPrefix(path, "/") {
		base := cmp.Or(top.Value.Get("servicePath").Str(), top.Value.Get("basePath").Str())
		path = "/" + strings.TrimPrefix(base, "/") + path
	}

	op := operation{cursor: method, path: path, top: top}
	request := shape.Ref("", op.at(), func() *shape.Shape {
		return withParameters(op, r.shapeOf(op.get("request")), r.methodParameters(op))
	})
	route := shape.Route{
		Method:     strings.ToUpper(method.Value.Get("httpMethod").Str()),
		Path:       path,
		At:         op.at(),
		MethodAt:   method.get("httpMethod").at(),
		PathAt:     method.file.At(pathEntry.Line),
		Deprecated: method.Value.Get("deprecated").True(),
		Request:    request,
		MayStream:  true,
	}
	route.LoadCallerParts = func() shape.CallerParts {
		parameters := r.methodParameters(op)
		parts := source.AssumedCallerParts(route)
		parts.Path = parameters.path
		parts.Credentials = parameters.credentials
		return parts
	}
	if response := r.shapeOf(op.get("response")); response != nil {
		route.Replies = map[string]*shape.Shape{source.JSONType: response}
	}
	return []shape.Route{route}
}

// methodParameters reads a method's parameters, and those that the document gives to all.
func (r *Reader) methodParameters(op operation) (sorted parameters) {
	var inPath []parameter
	for _, owner := range []cursor{op.top, op.cursor} {
		for _, entry := range owner.Value.Get("parameters").Pairs() {
			p := r.methodParameter(owner.enter(entry))
			isSame := func(f shape.Field) bool { return f.Name == p.Name }
			switch {
			case p.in == "path":
				inPath = append(inPath, p)
			case p.isSecret || eventmap.Keys(p.Name).Credential():
				sorted.credentials = append(sorted.credentials, p.Field)
			default:
				sorted.bindable = append(slices.DeleteFunc(sorted.bindable, isSame), p.Field)
			}
		}
	}

	// A flat path has parameters of its own, of which nothing is said.
	isElsewhere := func(p parameter) bool { return !strings.Contains(op.path, "{"+p.Name+"}") }
	sorted.path = pathFields(op, slices.DeleteFunc(inPath, isElsewhere))
	return sorted
}

func (r *Reader) methodParameter(node cursor) parameter {
	in := node.Value.Get("location").Str()
	p := newParameter(node, in, node.Key, r.inlineParameterShape(node), node.at())
	if node.Value.Get("repeated").True() {
		p.Shape = shape.Union(p.Shape, shape.ArrayOf(p.Shape, p.At))
	}
	return p
}
