package schema

import (
	"maps"
	"net/textproto"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// methods are the keys of a path item that hold operations.
var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}

// routes lists the routes of an OpenAPI document. Any other document has none.
func (r *Reader) routes(top cursor) []shape.Route {
	if top.Value.Get("openapi") == nil {
		return nil
	}
	var routes []shape.Route
	for _, entry := range top.Value.Get("paths").Pairs() {
		routes = append(routes, r.pathRoutes(top, entry)...)
	}
	return routes
}

// pathRoutes lists the routes of one entry under paths. There is one for each of
// its operations under each base path.
func (r *Reader) pathRoutes(top cursor, path doc.Entry) []shape.Route {
	item, err := r.dereference(top.enter(path))
	if err != nil {
		// Its methods are not known, so the fault stands for any of them.
		fault := faultOf(err)
		route := shape.Route{Path: path.Key, At: top.file.At(path.Line), Fault: &fault}
		return underEach(basePaths(top.Value), route)
	}

	var routes []shape.Route
	for _, entry := range item.Value.Pairs() {
		if !slices.Contains(methods, entry.Key) || !entry.Value.Is(doc.Map) {
			continue
		}
		operation := item.enter(entry)
		route := shape.Route{
			Method:  strings.ToUpper(entry.Key),
			Path:    path.Key,
			At:      operation.at(),
			Request: shape.Ref("", operation.at(), func() *shape.Shape { return r.request(item, operation) }),
		}
		route.Replies, route.Fault = r.replies(operation)

		bases := basePaths(operation.Value, item.Value, top.Value)
		routes = append(routes, underEach(bases, route)...)
	}
	return routes
}

// underEach returns a copy of a route under each base path.
func underEach(bases []string, route shape.Route) []shape.Route {
	routes := make([]shape.Route, len(bases))
	for i, base := range bases {
		routes[i] = route
		routes[i].Path = base + route.Path
	}
	return routes
}

// request is the shape of an operation's body, with its headers and query
// parameters as further fields, such as query:limit.
func (r *Reader) request(item, operation cursor) *shape.Shape {
	requestBody, err := r.dereference(operation.get("requestBody"))
	if err != nil {
		return shape.Broken(faultOf(err))
	}
	parameters, err := r.parameters(item, operation)
	if err != nil {
		return shape.Broken(faultOf(err))
	}

	body := preferredBody(r.content(requestBody))
	if body != nil && parameters.Fields == nil {
		return body
	}
	return shape.Intersection(body, shape.Of(parameters))
}

// preferredBody chooses among the media types of a request that have a schema:
// application/json, then any other kind of JSON, then whatever there is. It
// returns nil if none has a schema.
func preferredBody(content map[string]*shape.Shape) *shape.Shape {
	if body := content["application/json"]; body != nil {
		return body
	}

	mediaTypes := slices.Sorted(maps.Keys(content))
	for _, mediaType := range mediaTypes {
		if content[mediaType] != nil && shape.StreamOf(mediaType) == eventmap.JSON {
			return content[mediaType]
		}
	}
	for _, mediaType := range mediaTypes {
		if content[mediaType] != nil {
			return content[mediaType]
		}
	}
	return nil
}

// parameters is an object with a field for each header and query parameter. One
// that the operation declares replaces one of the same name in its path item.
func (r *Reader) parameters(item, operation cursor) (*shape.Alt, error) {
	object := &shape.Alt{Type: shape.Object, Implied: true, At: operation.at()}
	for _, owner := range []cursor{item, operation} {
		for _, entry := range owner.Value.Get("parameters").Items() {
			parameter, err := r.dereference(owner.enter(entry))
			if err != nil {
				return nil, err
			}
			if field, ok := r.parameterField(parameter); ok {
				object = object.With(field)
			}
		}
	}
	return object, nil
}

// parameterField turns a parameter into a field of the request. It reports false
// for one that a map does not fill, such as a cookie.
func (r *Reader) parameterField(parameter cursor) (shape.Field, bool) {
	name := parameter.get("name")
	field := shape.Field{
		Shape:    r.shapeOf(parameter.get("schema")),
		Required: parameter.Value.Get("required").True(),
		At:       name.at(),
	}
	if field.Shape == nil {
		field.Shape = shape.Plain(shape.String, field.At)
	}

	switch parameter.Value.Get("in").Str() {
	case "header":
		field.Name = eventmap.HeaderPrefix + textproto.CanonicalMIMEHeaderKey(name.Value.Str())
	case "query":
		field.Name = eventmap.QueryPrefix + name.Value.Str()
	default:
		return shape.Field{}, false
	}

	// OpenAPI ignores these two headers, and credentials are the caller's to add.
	isIgnored := field.Name == eventmap.HeaderPrefix+"Accept" || field.Name == eventmap.HeaderPrefix+"Content-Type"
	isCredential := eventmap.Path{{Key: field.Name}}.Credential()
	return field, !isIgnored && !isCredential
}

// content gives the shapes of a request body or a response, by media type. The
// shape is nil for a media type with no schema. For a stream, itemSchema
// describes one frame, and so it comes before schema.
func (r *Reader) content(owner cursor) map[string]*shape.Shape {
	content := map[string]*shape.Shape{}
	for _, entry := range owner.Value.Get("content").Pairs() {
		media := owner.enter(entry)
		schema := media.get("itemSchema")
		if schema.Value == nil {
			schema = media.get("schema")
		}
		content[entry.Key] = r.shapeOf(schema)
	}
	return content
}

// replies gives the shapes of an operation's successful responses, by media
// type. Responses that share a media type make a union.
func (r *Reader) replies(operation cursor) (map[string]*shape.Shape, *finding.Finding) {
	replies := map[string]*shape.Shape{}
	for _, entry := range successes(operation.Value.Get("responses")) {
		response, err := r.dereference(operation.enter(entry))
		if err != nil {
			fault := faultOf(err)
			return nil, &fault
		}

		for mediaType, reply := range r.content(response) {
			earlier := replies[mediaType]
			switch {
			case earlier == nil:
				replies[mediaType] = reply
			case reply != nil:
				replies[mediaType] = shape.Union(earlier, reply)
			}
		}
	}
	return replies, nil
}

// successes picks the 2xx responses, or the default one if there are none.
func successes(responses *doc.Node) []doc.Entry {
	var found []doc.Entry
	for _, entry := range responses.Pairs() {
		if strings.HasPrefix(entry.Key, "2") {
			found = append(found, entry)
		}
	}
	if found == nil && responses.Get("default") != nil {
		return []doc.Entry{responses.Entry("default")}
	}
	return found
}
