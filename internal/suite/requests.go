package suite

import (
	"errors"
	"fmt"
	"maps"
	"net/textproto"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

const cookie = "sample-credential-that-must-not-be-kept"

func differs(got, want any) string {
	normal := func(v any) any { parsed, _ := eventmap.ParseJSON([]byte(doc.Compact(v))); return parsed }
	if eventmap.Equal(normal(got), normal(want)) {
		return ""
	}
	return fmt.Sprintf("got %s, want %s", doc.Compact(got), doc.Compact(want))
}

func (s *Suite) requestCases() {
	op := map[bool]string{false: EncodeRequest, true: DecodeRequest}[s.server]
	if !s.needs("request", op, "request") {
		return
	}
	m := s.surface.Map.Request
	least, err := s.request(func(f eventmap.Field) bool { return false })
	if err != nil {
		s.unbuilt("request", err)
		return
	}
	s.requestCase("request with only what upstream requires", least)
	for _, f := range m.Fields {
		name := "request with " + f.Name
		if sample, err := s.request(func(g eventmap.Field) bool { return g.Name == f.Name }); err != nil {
			s.unbuilt(name, err)
		} else if differs(sample.canonical, least.canonical) != "" {
			s.requestCase(name, sample)
		}
	}
	wrap := func(v any) any { return v }
	if s.server {
		wrap = func(v any) any { return map[string]any{"body": v} }
		with := *least.wire
		with.Headers = map[string]string{"Authorization": "Bearer " + cookie, "Cookie": "session=" + cookie}
		maps.Copy(with.Headers, least.wire.Headers)
		s.requestCase("request with credentials", sampleRequest{least.canonical, &with})
		if body, err := (eventmap.Path{{Key: "x_sample_unbound"}}).Put(maps.Clone(least.wire.Body.(map[string]any)), true); err == nil {
			extra := *least.wire
			extra.Body = body
			s.refusal("request with a field that nothing carries", op, extra, eventmap.CapabilityMismatch)
		}
	} else {
		s.unboundFields(least.canonical)
	}
	s.refusal("request that is null", op, nil, eventmap.InvalidRequest)
	s.refusal("request that is a list", op, wrap([]any{}), eventmap.InvalidRequest)
	if slices.ContainsFunc(m.Fields, func(f eventmap.Field) bool { return f.Required && !f.Nullable }) {
		s.refusal("request that lacks what upstream requires", op, wrap(map[string]any{}), eventmap.InvalidRequest)
	}
}

func (s *Suite) unboundFields(least any) {
	for _, name := range slices.Sorted(maps.Keys(s.contract.Request)) {
		if slices.Contains(s.surface.Map.Capabilities, "request."+name) {
			continue
		}
		_, v := s.requests.value(eventmap.Field{Name: name}, nil, s.contract.Request[name], false)
		if eventmap.Equal(true, v) {
			v = false // a surface that streams has no need to carry "stream: true"
		}
		copied, _ := eventmap.Path{}.Put(nil, least)
		if input, err := eventmap.FieldPath(name).Put(copied, v); err == nil && v != nil {
			s.refusal("request with "+name+", which the surface cannot carry", EncodeRequest, input, eventmap.CapabilityMismatch)
		}
	}
}

type sampleRequest struct {
	canonical any
	wire      *eventmap.Request
}

// request samples the wanted fields, and those that upstream then requires.
func (s *Suite) request(wanted func(eventmap.Field) bool) (sampleRequest, error) {
	m := s.surface.Map.Request
	var canonical any = map[string]any{}
	for _, f := range m.Fields {
		required := slices.ContainsFunc(f.Wires(), func(w eventmap.Wire) bool {
			return w.Required || len(w.RequiredUnder) > 0 && (slices.ContainsFunc(m.Set, func(c eventmap.Constant) bool { return under(c.Path, w) }) ||
				slices.ContainsFunc(m.Fields, func(g eventmap.Field) bool { return (wanted(g) || g.Required) && under(g.Path, w) }))
		})
		if !wanted(f) && !required {
			continue
		}
		c := s.claim(nil, f.Name)
		wire := c.Shape
		for _, set := range m.Set {
			if slices.Equal(set.Path, f.Path) {
				wire = shape.Enum(shape.Value{V: set.Value})
			}
		}
		_, ours := s.requests.value(f, wire, c.Canonical, false)
		if ours == nil {
			return sampleRequest{}, errors.New("no value suits both " + f.Name + " and " + f.Path.String())
		}
		var err error
		if canonical, err = eventmap.FieldPath(f.Name).Put(canonical, ours); err != nil {
			return sampleRequest{}, err
		}
	}
	wire, err := s.codec.EncodeRequest(canonical)
	if err == nil && !s.server {
		if fault := s.invalidRequest(wire); fault != "" {
			err = errors.New(fault)
		}
	}
	return sampleRequest{canonical, wire}, err
}

func under(p eventmap.Path, w eventmap.Wire) bool {
	return shape.HasPrefix(p, w.RequiredUnder)
}

// flat is a request as its shape and its map's paths see it, with headers and query parameters as keys.
func (s *Suite) flat(r *eventmap.Request) any {
	body, _ := r.Body.(map[string]any)
	if body == nil {
		return r.Body
	}
	body = maps.Clone(body)
	add := func(key, text string) {
		found := shape.Lookup(s.surface.Request.Shape, eventmap.Keys(key))
		if body[key] = text; found.Declared() && !found.Shape.Takes(shape.String) {
			body[key], _ = eventmap.ParseJSON([]byte(text)) // what is not JSON becomes null, and fails as that
		}
	}
	for name, text := range r.Headers {
		add(eventmap.HeaderPrefix+textproto.CanonicalMIMEHeaderKey(name), text)
	}
	for name, text := range r.Query {
		add(eventmap.QueryPrefix+name, text)
	}
	return body
}

func (s *Suite) invalidRequest(r *eventmap.Request) string {
	return s.invalid(&s.requests, s.surface.Request.Shape, s.flat(r))
}

func (s *Suite) requestCase(name string, sample sampleRequest) {
	if s.server {
		s.Cases = append(s.Cases, Case{Name: name, Op: DecodeRequest, Input: sample.wire, Output: sample.canonical,
			check: func(output any) string { return differs(output, sample.canonical) }})
		return
	}
	s.Cases = append(s.Cases, Case{Name: name, Op: EncodeRequest, Input: sample.canonical, Output: sample.wire, check: func(output any) string {
		got, err := ParseRequest(output)
		if err != nil {
			return err.Error()
		}
		if fault := differs(got.Method+" "+got.Path, sample.wire.Method+" "+sample.wire.Path); fault != "" {
			return "the route: " + fault
		}
		if fault := s.invalidRequest(got); fault != "" {
			return fault
		}
		var paths []eventmap.Path
		for _, c := range s.surface.Map.Request.Set {
			paths = append(paths, c.Path)
		}
		for _, f := range s.surface.Map.Request.Fields {
			for _, w := range f.Wires() {
				paths = append(paths, w.Path)
			}
		}
		for _, p := range paths {
			if fault := differs(p.Values(s.flat(got)), p.Values(s.flat(sample.wire))); fault != "" {
				return p.String() + ": " + fault
			}
		}
		return ""
	}})
}
