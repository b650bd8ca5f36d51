package suite

import (
	"maps"
	"net/textproto"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// requestSample is one request in its two forms.
type requestSample struct {
	canonical any
	wire      *eventmap.Request
}

// sampleRequest makes a request with the wanted canonical fields, and those that upstream then requires.
func (s *Suite) sampleRequest(wanted ...string) (requestSample, error) {
	message := s.surface.Map.Request
	var canonical any = map[string]any{}
	for _, field := range message.Fields {
		if !slices.Contains(wanted, field.Name) && !isRequired(field, message, wanted) {
			continue
		}

		value, err := s.sampleRequestField(field)
		if err != nil {
			return requestSample{}, err
		}
		canonical, err = eventmap.FieldPath(field.Name).Put(canonical, value)
		if err != nil {
			return requestSample{}, err
		}
	}

	wire, err := s.codec.EncodeRequest(canonical)
	if err != nil {
		return requestSample{}, err
	}
	// A server's map holds only the fields that it reads, so its requests need not be whole.
	if !s.isServer {
		if err := s.validateRequest(wire); err != nil {
			return requestSample{}, err
		}
	}
	return requestSample{canonical: canonical, wire: wire}, nil
}

// sampleRequestField gives a canonical value for one field of the request.
func (s *Suite) sampleRequestField(field eventmap.Field) (any, error) {
	claim := s.fieldClaim(nil, field.Name)

	// Where a constant is written to the same path, the field can have no other value.
	wireShape := claim.Shape
	for _, constant := range s.surface.Map.Request.Set {
		if slices.Equal(constant.Path, field.Path) {
			wireShape = shape.Enum(shape.Value{V: constant.Value})
		}
	}

	sample, _ := s.requestSampler.sample(field, wireShape, claim.Canonical)
	if sample.canonical == nil {
		return nil, noSampleError(field)
	}
	return sample.canonical, nil
}

// isRequired reports whether a request with the wanted fields must have this one
// too. That may depend on the others: an optional object that requires a name
// needs one as soon as anything else is written in it.
func isRequired(field eventmap.Field, message *eventmap.Message, wanted []string) bool {
	for _, wire := range field.Wires() {
		if wire.Required {
			return true
		}
		if len(wire.RequiredUnder) > 0 && writesUnder(wire.RequiredUnder, message, wanted) {
			return true
		}
	}
	return false
}

// writesUnder reports whether a request with the wanted fields has something at or below a path.
func writesUnder(parent eventmap.Path, message *eventmap.Message, wanted []string) bool {
	for _, constant := range message.Set {
		if shape.HasPrefix(constant.Path, parent) {
			return true
		}
	}
	for _, field := range message.Fields {
		isWritten := field.Required || slices.Contains(wanted, field.Name)
		if isWritten && shape.HasPrefix(field.Path, parent) {
			return true
		}
	}
	return false
}

func (s *Suite) validateRequest(r *eventmap.Request) error {
	return s.validate(s.requestSampler.judge, s.surface.Request.Shape, s.flatten(r))
}

// flatten gives a request as its shape and its map's paths see it: the body, with
// the headers and query parameters as further keys, such as "query:limit".
func (s *Suite) flatten(r *eventmap.Request) any {
	body, _ := r.Body.(map[string]any)
	if body == nil {
		return r.Body
	}

	flat := maps.Clone(body)
	// Of two spellings of one header, the first in sorted order counts, as it does for a codec.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(r.Headers))) {
		key := eventmap.HeaderPrefix + textproto.CanonicalMIMEHeaderKey(name)
		flat[key] = s.parameterValue(key, r.Headers[name])
	}
	for name, text := range r.Query {
		key := eventmap.QueryPrefix + name
		flat[key] = s.parameterValue(key, text)
	}
	return flat
}

// parameterValue reads the text of a header or a query parameter as the type
// that upstream declares for it, so that "5" can be an integer.
func (s *Suite) parameterValue(key, text string) any {
	found := shape.Lookup(s.surface.Request.Shape, eventmap.Keys(key))
	if !found.Declared() || found.Shape.Takes(shape.String) {
		return text
	}
	value, _ := eventmap.ParseJSON([]byte(text)) // what is not JSON becomes null, and fails as that
	return value
}
