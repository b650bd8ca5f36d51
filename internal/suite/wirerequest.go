package suite

import (
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/capture"
	"evidence/internal/conform"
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
	wanted = s.withContractsRequired(wanted)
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

	// What is still lacking is an object that may be empty, or a value that may be null.
	return s.encodeSample(s.requestSampler.fill(s.contract.Roots[adapter.RequestRoot], canonical, noWord))
}

// fieldsAround names the request's fields that are at a canonical path, inside it, or hold it.
func (s *Suite) fieldsAround(path eventmap.Path) (names []string) {
	for _, field := range s.surface.Map.Request.Fields {
		own := eventmap.FieldPath(field.Name)
		if shape.Overlaps(own, path) {
			names = append(names, field.Name)
		}
	}
	return names
}

// withContractsRequired adds to some fields those that the contract requires of a request which has them.
func (s *Suite) withContractsRequired(wanted []string) []string {
	wanted = slices.Clone(wanted)
	present := map[string]bool{"": true}
	for _, limit := range s.limits.Request {
		parent := limit.Path[:len(limit.Path)-1]
		isInParent := func(name string) bool { return shape.HasPrefix(eventmap.FieldPath(name), parent) }
		if limit.Required && (present[parent.String()] || slices.ContainsFunc(wanted, isInParent)) {
			present[limit.Path.String()] = true
			wanted = append(wanted, limit.Path.String())
		}
	}
	return wanted
}

// encodeSample gives a canonical request its wire form.
func (s *Suite) encodeSample(canonical any) (requestSample, error) {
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
	return s.validate(s.surface.Request, s.flatten(r))
}

// flatten gives a request as its shape and its map's paths see it.
func (s *Suite) flatten(r *eventmap.Request) any {
	inPath, _ := capture.NewSelector(s.surface.Map).PathValues(r)
	bound := s.surface.Surface.Request.PathParameters()
	maps.DeleteFunc(inPath, func(name, _ string) bool { return bound[name].Line == 0 })
	return conform.FlattenRequest(s.surface.Request.Shape, r, inPath)
}
