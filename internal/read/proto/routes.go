package proto

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// maxQuery bounds the fields that are looked at for one route's query, since
// nested messages multiply them.
const maxQuery = 2000

func (r *reader) route(f *file, m method, b *binding) shape.Route {
	path, bound := expand(b.template)
	reply := shape.Ref("", b.at, func() *shape.Shape { return r.payload(f, m.output, b.responseBody, m.at, true) })
	route := shape.Route{
		Method: b.verb, Path: path, At: b.at,
		Request: shape.Ref("", b.at, func() *shape.Shape { return r.request(f, m, b, bound) }),
		Replies: map[string]*shape.Shape{"application/json": reply},
	}
	if m.streams {
		// The annotation does not say how a stream is framed, and gateways differ.
		route.Replies["text/event-stream"], route.Replies["application/x-ndjson"] = reply, reply
	}
	return route
}

var (
	variable = regexp.MustCompile(`\{([^{}=]*)(?:=([^{}]*))?\}|\*+`)
	wildcard = regexp.MustCompile(`\*+`)
)

// expand gives the path that a client calls, and the fields that it carries:
// /{name=tasks/*}:stop is /tasks/{name}:stop.
func expand(template string) (path string, bound []string) {
	path = variable.ReplaceAllStringFunc(template, func(text string) string {
		m := variable.FindStringSubmatch(text)
		name, pattern := strings.TrimSpace(m[1]), strings.TrimSpace(m[2])
		if name == "" {
			return "{_}"
		}
		if bound = append(bound, name); pattern == "" {
			pattern = "*"
		}
		count, several := 0, len(wildcard.FindAllString(pattern, 2)) > 1
		return wildcard.ReplaceAllStringFunc(pattern, func(string) string {
			if count++; several {
				return fmt.Sprintf("{%s_%d}", name, count)
			}
			return "{" + name + "}"
		})
	})
	return path, bound
}

// payload is an RPC's message, or the one field of it that a rule selects.
func (r *reader) payload(f *file, message, selected string, at shape.Place, reply bool) *shape.Shape {
	const raw, why = "google.api.HttpBody", "it is an HTTP body in a format of its own"
	if r.scope(f).qualify(f.pkg, message) == raw {
		return shape.Unsure(at, why)
	}
	d, s := r.resolve(f, f.pkg, message, at)
	switch {
	case d == nil && (selected == "" || s.Fault() != nil):
		return s
	case d != nil && (selected == "" || d.fault != nil):
		return r.declared(d, reply)
	}
	chosen, ok := d.field(selected)
	switch {
	case !ok:
		return shape.Unsure(at, fmt.Sprintf("its HTTP rule names %s, which is not a known field of %s", selected, message))
	case r.scope(d.file).qualify(d.fullName(), chosen.typ) == raw:
		return shape.Unsure(chosen.at, why)
	}
	return r.field(d, chosen, reply).Shape
}

// field finds a field by the name that it is declared with. A nil message has none.
func (d *decl) field(name string) (field, bool) {
	if d != nil {
		if i := slices.IndexFunc(d.fields, func(f field) bool { return f.name == name }); i >= 0 {
			return d.fields[i], true
		}
	}
	return field{}, false
}

// request shares out the fields of an RPC's input among path, body and query.
func (r *reader) request(f *file, m method, b *binding, bound []string) *shape.Shape {
	d, _ := r.resolve(f, f.pkg, m.input, m.at)
	if d == nil || d.fault != nil || b.body == "*" {
		return r.without(r.payload(f, m.input, strings.TrimPrefix(b.body, "*"), m.at, false), d, bound)
	}
	var body *shape.Shape
	if b.body != "" {
		body = r.payload(f, m.input, b.body, m.at, false)
		if chosen, ok := d.field(b.body); ok {
			inner, _ := r.resolve(d.file, d.fullName(), chosen.typ, chosen.at)
			body = r.without(body, inner, below(bound, b.body))
		}
	}
	q := query{reader: r, alt: &shape.Alt{Type: shape.Object, Implied: true, At: b.at}}
	q.add([]*decl{d}, eventmap.QueryPrefix, append(slices.Clip(bound), b.body), true)
	if body != nil && q.alt.Fields == nil {
		return body
	}
	return shape.All(body, shape.Of(q.alt))
}

// below is the rest of each field path that starts with the name.
func below(paths []string, name string) []string {
	var rest []string
	for _, p := range paths {
		if tail, ok := strings.CutPrefix(p, name+"."); ok {
			rest = append(rest, tail)
		}
	}
	return rest
}

// without is s, the shape of the message d, less the fields at some paths.
func (r *reader) without(s *shape.Shape, d *decl, paths []string) *shape.Shape {
	if d == nil || paths == nil {
		return s
	}
	changed := map[string]*shape.Shape{} // nil for a field that goes
	for _, f := range d.fields {
		if slices.Contains(paths, f.name) {
			changed[f.json] = nil
		} else if rest := below(paths, f.name); rest != nil {
			changed[f.json] = shape.Ref("", f.at, func() *shape.Shape {
				inner, _ := r.resolve(d.file, d.fullName(), f.typ, f.at)
				return r.without(r.field(d, f, false).Shape, inner, rest)
			})
		}
	}
	var alts []*shape.Alt
	for _, a := range s.Alts() {
		c := a.Copy()
		c.Fields = nil
		for _, f := range a.Fields {
			if next, ok := changed[f.Name]; ok {
				f.Shape = next
			}
			if f.Shape != nil {
				c.Fields = append(c.Fields, f)
			}
		}
		alts = append(alts, c)
	}
	return shape.Of(alts...)
}

// query gathers the fields that travel as query parameters.
type query struct {
	*reader
	alt  *shape.Alt
	seen int
}

// add takes the fields of the last message on the trail. Those of a nested
// message get dotted names; maps and lists of messages cannot be in a query.
func (q *query) add(trail []*decl, prefix string, taken []string, required bool) {
	d := trail[len(trail)-1]
	for _, f := range d.fields {
		if f.mapped || slices.Contains(taken, f.name) {
			continue
		}
		inner, s := q.resolve(d.file, d.fullName(), f.typ, f.at)
		nested := inner != nil && !inner.enum && inner.fault == nil
		param := q.field(d, f, false)
		param.Name, param.Required = prefix+f.json, required && param.Required
		switch q.seen++; {
		case nested && f.repeated, s != nil && len(s.Objects()) > 0:
		case nested && (q.seen > maxQuery || slices.Contains(trail, inner)):
			q.alt.Open, q.alt.Why = true, "its query has more nested fields than are listed"
		case nested:
			q.add(append(trail, inner), param.Name+".", below(taken, f.name), param.Required && !param.ReadOnly)
		default:
			q.alt.Fields = append(q.alt.Fields, param)
		}
	}
}
