package eventmap

import (
	"net/textproto"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Request is a request on the wire. Credentials are the caller's to add.
type Request struct {
	Method  string            `json:"method,omitempty"`
	Path    string            `json:"path,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Query   map[string]string `json:"query,omitempty"`
	Body    any               `json:"body,omitempty"`
}

// streamFlag is the one canonical field that a surface answers by its kind of stream, even unbound.
const streamFlag = "generation.stream"

// flatten checks a canonical request, and gives its values by dotted name.
func (c *Codec) flatten(object map[string]any, prefix Path, values map[string]any) error {
	for _, key := range sortedKeys(object) {
		path, v := prefix.Child(key), object[key]
		name := path.String()
		inner, isObject := v.(map[string]any)
		isGroup := slices.ContainsFunc(sortedKeys(c.contract.Request), func(field string) bool { return strings.HasPrefix(field, name+".") })
		switch want := c.contract.Request[name]; {
		case want == "" && !isGroup:
			return fail(InvalidRequest, "a canonical request has no field %s", brief(name))
		case v == nil:
		case isGroup && isObject:
			if err := c.flatten(inner, path, values); err != nil {
				return err
			}
		case isGroup:
			return fail(InvalidRequest, "%s must be object, not %s", name, TypeOf(v))
		case !hasType(v, want):
			return fail(InvalidRequest, "%s must be %s, not %s", name, want, TypeOf(v))
		default:
			values[name] = v
		}
	}
	return nil
}

// EncodeRequest gives the wire form of a canonical request, which is any value that marshals to a JSON object.
func (c *Codec) EncodeRequest(canonical any) (*Request, error) {
	object, err := as[map[string]any](canonical, "a request", "an object")
	values := map[string]any{}
	if err == nil {
		err = c.flatten(object, nil, values)
	}
	m := c.surface.Request
	if err != nil {
		return nil, err
	} else if m == nil {
		return nil, fail(CapabilityMismatch, "this surface binds no request")
	}
	if Equal(true, values[streamFlag]) && c.surface.Stream != JSON && !slices.ContainsFunc(m.Fields, func(f Field) bool { return f.Name == streamFlag }) {
		delete(values, streamFlag)
	}
	body := map[string]any{}
	if _, err = m.write(body, values); err == nil {
		err = m.complete(body)
	}
	if err != nil {
		return nil, err
	}
	r := &Request{Body: body}
	if route := c.surface.Route; route != nil {
		r.Method, r.Path = route.Method, route.Path
	}
	for prefix, outside := range map[string]*map[string]string{HeaderPrefix: &r.Headers, QueryPrefix: &r.Query} {
		for key, v := range body {
			name, isOutside := strings.CutPrefix(key, prefix)
			if !isOutside {
				continue
			}
			text, isText := v.(string)
			if data, _ := marshal(v); !isText { // it came from JSON
				text = string(data)
			}
			if prefix == HeaderPrefix && (strings.ContainsAny(text, "\r\n\x00") || text != strings.TrimSpace(text)) {
				return nil, fail(CapabilityMismatch, "the header %s cannot hold a line break, or space at its ends", name)
			}
			if delete(body, key); *outside == nil {
				*outside = map[string]string{}
			}
			(*outside)[name] = text
		}
	}
	return r, nil
}

// outside is the value of the header or query parameter that a path names, if it names one.
func (r *Request) outside(w Wire) (v any, isOutside bool) {
	name, isHeader := strings.CutPrefix(w.Path[0].Key, HeaderPrefix)
	name, isQuery := strings.CutPrefix(name, QueryPrefix)
	text, found := r.Query[name]
	if isHeader {
		found = false
		for key, value := range r.Headers {
			if textproto.CanonicalMIMEHeaderKey(key) == name {
				text, found = value, true
			}
		}
	}
	if !found {
		return nil, isHeader || isQuery
	}
	if parsed, err := ParseJSON([]byte(text)); err == nil && !hasType(text, w.Type) {
		return parsed, isHeader || isQuery
	}
	return text, isHeader || isQuery
}

// DecodeRequest gives the canonical form of a request. Only bound headers are
// read. Anything in the body that no field carries is a [CapabilityMismatch].
func (c *Codec) DecodeRequest(r *Request) (map[string]any, error) {
	if r == nil {
		return nil, fail(InvalidRequest, "the request is nil")
	}
	body, err := as[map[string]any](r.Body, "a request's body", "an object")
	m := c.surface.Request
	if err != nil {
		return nil, err
	} else if m == nil {
		return nil, fail(CapabilityMismatch, "this surface binds no request")
	}
	whole, _ := normal(body) // it came from JSON
	read := func(w Wire) any {
		if v, isOutside := r.outside(w); isOutside {
			return v
		}
		if v := w.Path.take(body); v != nil || TypeOf(w.Path.first(whole)) == "object" {
			return v
		}
		return w.Path.first(whole) // another field has the same path
	}
	for _, set := range m.Set {
		if v := read(Wire{Path: set.Path, Type: TypeOf(set.Value)}); v != nil && !Equal(v, set.Value) {
			return nil, fail(CapabilityMismatch, "%s is always %s on this surface", set.Path, brief(set.Value))
		}
	}
	// A field inside one that is passed through whole is taken out of it first.
	fields := slices.Clone(m.Fields)
	slices.SortStableFunc(fields, func(a, b Field) int { return len(b.Path) - len(a.Path) })
	canonical := map[string]any{}
	for _, f := range fields {
		var wire any
		for _, w := range slices.Backward(f.Wires()) {
			if v := read(w); v != nil && !hasType(v, w.Type) {
				return nil, fail(InvalidRequest, "%s must be %s, not %s", w.Path, w.Type, TypeOf(v))
			} else if v != nil {
				wire = v
			} else if w.Required && !w.Nullable && w.Path.first(whole) == nil {
				return nil, fail(InvalidRequest, "%s is missing", w.Path)
			}
		}
		if wire == nil {
			continue
		}
		v, err := f.decode(wire, c.contract.Request[f.Name])
		if err == nil && v != nil {
			_, err = FieldPath(f.Name).Put(canonical, v)
		}
		if err != nil {
			return nil, err
		}
	}
	if left := leftover(body); left != nil {
		return nil, fail(CapabilityMismatch, "no canonical field carries %s", left.String())
	}
	return canonical, nil
}

// leftover is the path of the first value in an object that says anything, or nil.
func leftover(object map[string]any) Path {
	for _, key := range sortedKeys(object) {
		if inner, isObject := object[key].(map[string]any); isObject {
			if path := leftover(inner); path != nil {
				return append(Keys(key), path...)
			}
		} else if object[key] != nil && !hollow(object[key]) {
			return Keys(key)
		}
	}
	return nil
}

// Parameter matches a parameter in a route's path, in the usual spellings. Its
// one group is the slash before a :name, which tells that from a verb as in /{id}:cancel.
var Parameter = regexp.MustCompile(`\{[^{}]*\}|<[^<>]*>|(/):[A-Za-z_]\w*`)

// Cancel gives the request that cancels a run.
func (c *Codec) Cancel(runID string) (*Request, error) {
	route := c.surface.Routes["cancel"]
	switch {
	case runID == "" || runID == "." || runID == "..":
		return nil, fail(InvalidRequest, "%q is no run id", runID)
	case route == nil || len(Parameter.FindAllString(route.Path, -1)) != 1:
		return nil, fail(CapabilityMismatch, "this surface has no cancel route that takes a run id")
	}
	return &Request{Method: route.Method, Path: Parameter.ReplaceAllString(route.Path, "${1}"+strings.ReplaceAll(url.PathEscape(runID), "$", "$$"))}, nil
}

// CheckCancel checks that the reply to a cancel is about the run. A reply is
// often the object that a frame wraps, so the id is looked for at each ending
// of the surface's run_id path.
func (c *Codec) CheckCancel(runID string, reply any) error {
	if _, err := c.Cancel(runID); err != nil {
		return err
	}
	object, err := as[map[string]any](reply, "a cancel's reply", "an object")
	if err != nil || c.surface.RunID == nil {
		return err
	}
	for path := c.surface.RunID.Path; len(path) > 0; path = path[1:] {
		if id := path.first(object); Equal(id, runID) {
			return nil
		} else if id != nil {
			return fail(ForeignRunID, "the reply is about the run %s, not %s", brief(id), brief(runID))
		}
	}
	return fail(InvalidRequest, "the reply names no run")
}
