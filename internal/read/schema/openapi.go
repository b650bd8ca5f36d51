package schema

import (
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// methods are the keys of a path item that hold operations.
var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

// operation is one method of a path, with what it inherits from.
type operation struct {
	cursor
	path      string // the key under paths
	item, top cursor // the path item and the document
}

// routes lists the routes of an OpenAPI, Swagger or Discovery document. Any other has none.
func (r *Reader) routes(top cursor) []shape.Route {
	if top.dialect.discovery {
		return r.discoveryRoutes(top, top)
	}
	if top.Value.Get("openapi") == nil && !isSwagger(top) {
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
		return underEach(basePaths(top), route)
	}

	var routes []shape.Route
	for _, entry := range operationEntries(item.Value) {
		op := operation{cursor: item.enter(entry), path: path.Key, item: item, top: top}
		route := shape.Route{
			Method:          strings.ToUpper(entry.Key),
			Path:            path.Key,
			At:              op.at(),
			MethodAt:        op.at(),
			PathAt:          top.file.At(path.Line),
			Deprecated:      op.Value.Get("deprecated").True(),
			Request:         shape.Ref("", op.at(), func() *shape.Shape { return r.request(op) }),
			LoadCallerParts: func() shape.CallerParts { return r.callerParts(op) },
			LoadErrors:      func() *shape.Shape { return r.errorBodies(op) },
		}
		route.Replies, route.Fault = r.replies(op)

		bases := basePaths(top, op.Value, item.Value)
		routes = append(routes, underEach(bases, route)...)
	}
	return routes
}

// operationEntries lists the operations of a path item, each under its method.
func operationEntries(item *doc.Node) []doc.Entry {
	var entries []doc.Entry
	for _, entry := range item.Pairs() {
		if slices.Contains(methods, entry.Key) {
			entries = append(entries, entry)
		}
	}
	entries = append(entries, item.Get("additionalOperations").Pairs()...)
	return slices.DeleteFunc(entries, func(entry doc.Entry) bool { return !entry.Value.Is(doc.Map) })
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
func (r *Reader) request(op operation) *shape.Shape {
	body, err := r.requestBody(op)
	if err != nil {
		return shape.Broken(faultOf(err))
	}
	parameters, err := r.parameters(op)
	if err != nil {
		return shape.Broken(faultOf(err))
	}
	return withParameters(op, body.content[preferredType(body.content)], parameters)
}

// requestBody is what an operation takes besides its parameters.
type requestBody struct {
	content    map[string]*shape.Shape // by media type
	isRequired bool
}

func (r *Reader) requestBody(op operation) (requestBody, error) {
	if isSwagger(op.top) {
		return r.swaggerBody(op)
	}
	node, err := r.dereference(op.get("requestBody"))
	return requestBody{content: r.content(op, node), isRequired: node.Value.Get("required").True()}, err
}

// withParameters joins a body, which may be nil, and the parameters that a map can write.
func withParameters(op operation, body *shape.Shape, parameters parameters) *shape.Shape {
	others := &shape.Alt{Type: shape.Object, Implied: true, Fields: parameters.bindable, At: op.at()}
	return source.Request(body, others)
}

// callerParts is what [Reader.request] leaves out. It passes over a fault, which that reports.
func (r *Reader) callerParts(op operation) shape.CallerParts {
	body, _ := r.requestBody(op)
	parameters, _ := r.parameters(op)
	requests := map[string]*shape.Shape{}
	for mediaType, content := range body.content {
		requests[mediaType] = withParameters(op, content, parameters)
	}
	return shape.CallerParts{
		BodyType:     preferredType(body.content),
		Requests:     requests,
		Path:         parameters.path,
		Credentials:  parameters.credentials,
		Logins:       r.logins(op),
		BodyRequired: body.isRequired,
	}
}

// preferredType chooses among the media types of a request that have a schema:
// application/json, then any other kind of JSON, then whatever there is. It
// returns "" if none has a schema.
func preferredType(content map[string]*shape.Shape) string {
	if content[source.JSONType] != nil {
		return source.JSONType
	}

	mediaTypes := slices.Sorted(maps.Keys(content))
	for _, mediaType := range mediaTypes {
		if content[mediaType] != nil && shape.StreamOf(mediaType) == eventmap.JSON {
			return mediaType
		}
	}
	for _, mediaType := range mediaTypes {
		if content[mediaType] != nil {
			return mediaType
		}
	}
	return ""
}

// replies gives the shapes of an operation's successful responses, by media
// type. Responses that share a media type make a union.
func (r *Reader) replies(op operation) (map[string]*shape.Shape, *finding.Finding) {
	replies := map[string]*shape.Shape{}
	for _, entry := range successes(op.Value.Get("responses")) {
		response, err := r.dereference(op.enter(entry))
		if err != nil {
			fault := faultOf(err)
			return nil, &fault
		}

		for mediaType, reply := range r.content(op, response) {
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

// errorBodies is the union of the JSON bodies of an operation's other responses, or nil if it has none.
func (r *Reader) errorBodies(op operation) *shape.Shape {
	responses := op.Value.Get("responses")
	successful := successes(responses)
	var bodies []*shape.Shape
	for _, entry := range responses.Pairs() {
		isError := entry.Key == "default" || strings.HasPrefix(entry.Key, "4") || strings.HasPrefix(entry.Key, "5")
		if !isError || slices.Contains(successful, entry) {
			continue
		}
		response, err := r.dereference(op.enter(entry))
		if err != nil {
			return shape.Broken(faultOf(err))
		}
		if body, _ := (shape.Route{Replies: r.content(op, response)}).Reply(eventmap.JSON); body != nil {
			bodies = append(bodies, body)
		}
	}
	if bodies == nil {
		return nil
	}
	return shape.Union(bodies...)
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
