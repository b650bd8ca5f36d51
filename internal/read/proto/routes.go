package proto

import (
	"fmt"
	"regexp"
	"strings"

	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// httpBody is the message that stands for a body which is not JSON.
const (
	httpBody    = "google.api.HttpBody"
	whyHTTPBody = "it is an HTTP body in a format of its own"
)

// route is the route that one HTTP rule of an RPC declares.
func (r *reader) route(method rpc, rule *httpRule) shape.Route {
	path, pathFields := expandTemplate(rule.template)
	request := shape.Ref("", rule.at, func() *shape.Shape {
		return r.request(method.input, rule, pathFields)
	})
	reply := shape.Ref("", rule.at, func() *shape.Shape {
		return r.body(method.output, rule.responseBody, inReply)
	})

	replies := map[string]*shape.Shape{source.JSONType: reply}
	if method.streams {
		// The annotation does not say how a stream is framed, and gateways differ.
		replies["text/event-stream"] = reply
		replies["application/x-ndjson"] = reply
	}
	return shape.Route{Method: rule.method, Path: path, At: rule.at, Request: request, Replies: replies}
}

var (
	// variable matches {field}, {field=pattern} or a bare wildcard, and captures
	// the field and the pattern.
	variable = regexp.MustCompile(`\{([^{}=]*)(?:=([^{}]*))?\}|\*+`)
	wildcard = regexp.MustCompile(`\*+`)
)

// expandTemplate gives the path that a client calls, and the fields of the input
// that travel in it. A variable's pattern may hold fixed segments, which belong
// to the path, so only its wildcards become parameters:
//
//	/v1/{job.id}                 /v1/{job.id}
//	/v1/{name=jobs/*}:stop       /v1/jobs/{name}:stop
//	/v1/{name=teams/*/jobs/**}   /v1/teams/{name_1}/jobs/{name_2}
//	/v1/*/all                    /v1/{_}/all
func expandTemplate(template string) (path string, fields []string) {
	path = variable.ReplaceAllStringFunc(template, func(text string) string {
		match := variable.FindStringSubmatch(text)
		name := strings.TrimSpace(match[1])
		if name == "" {
			return "{_}"
		}
		fields = append(fields, name)
		return expandVariable(name, strings.TrimSpace(match[2]))
	})
	return path, fields
}

// expandVariable puts a parameter in place of each wildcard of a variable's
// pattern, and numbers them if there are several.
func expandVariable(name, pattern string) string {
	if pattern == "" {
		pattern = "*"
	}
	if len(wildcard.FindAllString(pattern, -1)) == 1 {
		return wildcard.ReplaceAllLiteralString(pattern, "{"+name+"}")
	}

	count := 0
	return wildcard.ReplaceAllStringFunc(pattern, func(string) string {
		count++
		return fmt.Sprintf("{%s_%d}", name, count)
	})
}

// body is the shape of an HTTP body that holds an RPC's input or output. That is
// the whole message, unless the rule selects one of its fields.
func (r *reader) body(message typeName, selected string, way direction) *shape.Shape {
	if r.fullName(message) == httpBody {
		return shape.Unresolved(message.at, whyHTTPBody)
	}
	if selected == "" {
		return r.typeShape(message, way)
	}

	// The fault of a broken message comes before any complaint about its field.
	d, undeclared := r.resolve(message)
	switch {
	case d == nil && undeclared.Fault() != nil:
		return undeclared
	case d == nil:
		return noSuchField(message, selected)
	case d.fault != nil:
		return r.declShape(d, way)
	}

	f, ok := d.field(selected)
	if !ok {
		return noSuchField(message, selected)
	}
	if r.fullName(f.typ) == httpBody {
		return shape.Unresolved(f.at, whyHTTPBody)
	}
	return r.jsonField(f, way).Shape
}

func noSuchField(message typeName, name string) *shape.Shape {
	why := fmt.Sprintf("its HTTP rule names %s, which is not a known field of %s", name, message.text)
	return shape.Unresolved(message.at, why)
}
