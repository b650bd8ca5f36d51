package smithy

import (
	"net/textproto"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// outsideBody has the traits that put a member somewhere other than in the JSON.
var outsideBody = []string{
	"httpLabel", "httpHeader", "httpPrefixHeaders", "httpQuery", "httpQueryParams", "httpResponseCode",
}

// xmlProtocol has operations with the trait http too. Their bodies are not JSON.
const xmlProtocol = "aws.protocols#restXml"

// routes lists the operations that have the trait http.
func (r *Reader) routes(declarations []node) (routes []shape.Route) {
	var commonErrors []node
	for _, declared := range declarations {
		if declared.kind() != "service" {
			continue
		}
		if r.traitsOf(declared)[xmlProtocol] != nil {
			return nil
		}
		commonErrors = append(commonErrors, declared.list("errors")...)
	}

	for _, declared := range declarations {
		if declared.kind() == "operation" && r.traitsOf(declared).has("http") {
			routes = append(routes, r.route(declared, slices.Concat(declared.list("errors"), commonErrors)))
		}
	}
	return routes
}

func (r *Reader) route(operation node, errors []node) shape.Route {
	t := r.traitsOf(operation)
	uri := t.get("http").Entry("uri")
	route := shape.Route{
		Method:     strings.ToUpper(t.get("http").Get("method").Str()),
		Path:       uri.Value.Str(),
		At:         operation.file.At(uri.Line),
		Deprecated: t.has("deprecated"),
		Replies:    r.replies(operation.get("output")),
		LoadErrors: func() *shape.Shape { return r.errorBodies(errors) },
	}

	input := operation.get("input")
	route.Request = shape.Ref("", route.At, func() *shape.Shape { return r.request(input, route.At) })
	route.LoadCallerParts = func() shape.CallerParts {
		parts := source.AssumedCallerParts(route)
		parts.Path = r.labels(input, route)
		_, parts.Credentials = r.parameters(input)
		return parts
	}
	return route
}

// membersAt lists the members of an operation's input, its output or one of its errors.
func (r *Reader) membersAt(reference node) []member {
	if declared, ok := r.target(reference); ok {
		return r.members(declared)
	}
	return nil
}

// payloadOf finds the member that is the whole body.
func payloadOf(members []member) (member, bool) {
	i := slices.IndexFunc(members, func(m member) bool { return m.traits.has("httpPayload") })
	if i < 0 {
		return member{}, false
	}
	return members[i], true
}

// body is the JSON in which a structure travels. It is nil if there is none.
func (r *Reader) body(reference node) *shape.Shape {
	if reference.Value == nil || reference.Value.Get("target").Str() == prelude+"Unit" {
		return nil
	}
	declared, ok := r.target(reference)
	if !ok {
		return shape.Broken(undeclared(reference))
	}
	members := r.members(declared)
	isElsewhere := func(m member) bool { return slices.ContainsFunc(outsideBody, m.traits.has) }
	payload, hasPayload := payloadOf(members)
	_, lacksMixin := r.missingMixin(declared)
	switch {
	case hasPayload && (r.valueOf(payload).TypeName() == string(shape.String) || r.isEventStream(payload)):
		return shape.Unresolved(payload.at(), "the body is bytes in a format of its own")
	case hasPayload:
		return r.valueOf(payload)
	case lacksMixin || !slices.ContainsFunc(members, isElsewhere):
		return r.declaredShape(declared)
	}
	return r.structure(declared, slices.DeleteFunc(members, isElsewhere))
}

func (r *Reader) isEventStream(payload member) bool {
	declared, ok := r.target(payload.node)
	return ok && declared.kind() == "union" && r.traitsOf(declared).has("streaming")
}

func (r *Reader) replies(output node) map[string]*shape.Shape {
	payload, hasPayload := payloadOf(r.membersAt(output))
	if hasPayload && r.isEventStream(payload) {
		return map[string]*shape.Shape{eventmap.EventStreamType: shape.AsEvents(r.valueOf(payload))}
	}
	if body := r.body(output); body != nil {
		return map[string]*shape.Shape{source.JSONType: body}
	}
	return nil
}

// request is an operation's body, with its headers and query parameters as further fields.
func (r *Reader) request(input node, at shape.Place) *shape.Shape {
	bindable, _ := r.parameters(input)
	return source.Request(r.body(input), &shape.Alt{Type: shape.Object, Implied: true, Fields: bindable, At: at})
}

// parameters sorts an input's headers and query parameters into those that a map may write, and the caller's.
func (r *Reader) parameters(input node) (bindable, credentials []shape.Field) {
	for _, m := range r.membersAt(input) {
		var name string
		switch {
		case m.traits.has("httpHeader"):
			name = eventmap.HeaderPrefix + textproto.CanonicalMIMEHeaderKey(m.traits.get("httpHeader").Str())
		case m.traits.has("httpQuery"):
			name = eventmap.QueryPrefix + m.traits.get("httpQuery").Str()
		default:
			continue
		}
		if eventmap.Keys(name).Credential() {
			credentials = append(credentials, r.parameter(m, name))
		} else {
			bindable = append(bindable, r.parameter(m, name))
		}
	}
	return bindable, credentials
}

// parameter is a member that travels outside the body. There a timestamp is text, unless the model says otherwise.
func (r *Reader) parameter(m member, name string) shape.Field {
	field := r.field(m)
	field.Name = name
	declared, _ := r.target(m.node) // the prelude's shapes have no traits
	isTimestamp := declared.kind() == "timestamp" || m.Value.Get("target").Str() == prelude+"Timestamp"
	if isTimestamp && !m.traits.has("timestampFormat") && !r.traitsOf(declared).has("timestampFormat") {
		field.Shape = shape.Plain(shape.String, m.at())
	}
	return field
}

// labels gives a field for each parameter of a route's path, in order.
func (r *Reader) labels(input node, route shape.Route) (fields []shape.Field) {
	members := r.membersAt(input)
	for _, name := range eventmap.NewTemplate(route.Path).Names() {
		field := shape.Field{Name: name, At: route.At}
		if i := slices.IndexFunc(members, func(m member) bool { return m.Key == name }); i >= 0 {
			field = r.parameter(members[i], name)
		}
		field.Required = true
		fields = append(fields, field)
	}
	return fields
}

func (r *Reader) errorBodies(errors []node) *shape.Shape {
	var bodies []*shape.Shape
	for _, reference := range errors {
		if body := r.body(reference); body != nil {
			bodies = append(bodies, body)
		}
	}
	if bodies == nil {
		return nil
	}
	return shape.Union(bodies...)
}
