package suite

import (
	"fmt"
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/capture"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// sampleCredential is sent to a server, which must not let it into the canonical request.
const sampleCredential = "sample-credential-that-must-not-be-kept"

// requestOp is what the adapter does with requests: a client encodes them, and a server decodes them.
func (s *Suite) requestOp() string {
	if s.isServer {
		return DecodeRequest
	}
	return EncodeRequest
}

// addRequestCases starts from the least request that upstream accepts. It adds
// each other field to that in turn, so that a failing case names the field.
func (s *Suite) addRequestCases() {
	if !s.hasCapability("request") {
		s.addSkipped("request", s.requestOp(), "request")
		return
	}
	least, err := s.sampleRequest()
	if err != nil {
		s.addUnbuilt("request", err)
		return
	}
	s.addRequestCase("request with only what upstream requires", least)

	for _, field := range s.surface.Map.Request.Fields {
		name := "request with " + field.Name
		sample, err := s.sampleRequest(field.Name)
		switch {
		case err != nil:
			s.addUnbuilt(name, err)
		case !sameJSON(sample.canonical, least.canonical):
			s.addRequestCase(name, sample)
		}
		if !s.isServer {
			s.addOmittedValueCases(field, least)
		}
	}

	if s.isServer {
		s.addCredentialsCase(least)
		s.addLeftoverCases(least)
	} else {
		s.addUnboundFieldCases(least)
	}
	s.addMalformedRequestCases()

	for _, field := range s.surface.Map.Request.Fields {
		if sample, err := s.sampleRequest(field.Name); err == nil {
			s.addRequestValueCases(field, sample)
		}
		if s.isServer {
			s.addNullFieldCase(field, least)
		}
	}
	if !s.isServer {
		s.addRequestLimitCases()
	}
}

// addOmittedValueCases expects a client to leave a field out for each value that is said so.
func (s *Suite) addOmittedValueCases(field eventmap.Field, least requestSample) {
	path := eventmap.FieldPath(field.Name)
	for _, value := range field.Omit {
		name := "request with " + field.Name + " " + doc.Spell(value) + ", which is left out"
		canonical, err := withValue(least.canonical, path, value)
		var wire *eventmap.Request
		if err == nil {
			wire, err = s.codec.EncodeRequest(canonical)
		}
		if err != nil {
			s.addUnbuilt(name, err)
			continue
		}
		s.addRequestCase(name, requestSample{canonical: canonical, wire: wire})
	}
}

// addRequestCase asks the adapter to turn one form of a sample into the other.
func (s *Suite) addRequestCase(name string, sample requestSample) { s.add(s.requestCase(name, sample)) }

func (s *Suite) requestCase(name string, sample requestSample) Case {
	if s.isServer {
		return Case{
			Name:   name,
			Op:     DecodeRequest,
			Input:  sample.wire,
			Output: sample.canonical,
			check:  func(output any) error { return s.checkDecodedRequest(output, sample.canonical) },
		}
	}
	return Case{
		Name:   name,
		Op:     EncodeRequest,
		Input:  sample.canonical,
		Output: sample.wire,
		check:  func(output any) error { return s.checkEncodedRequest(output, sample.wire) },
	}
}

// checkDecodedRequest compares what a server has read with the sample. It may have null for a field
// that the sample lacks, but not lack an object that the contract requires.
func (s *Suite) checkDecodedRequest(output, want any) error {
	if !sameJSON(s.withoutNulls(output), s.withoutNulls(want)) {
		return checkSame(output, want)
	}
	for _, path := range s.contract.Required("") {
		if path.Values(shape.DeepCopy(want)) != nil && path.Values(output) == nil {
			return fmt.Errorf("it lacks %s, which the canonical contract requires", path)
		}
	}
	return nil
}

// withoutNulls is a canonical request without its fields that are null, which is the same as absent.
func (s *Suite) withoutNulls(request any) any {
	request = shape.DeepCopy(request)
	for _, field := range s.surface.Map.Request.Fields {
		if path := eventmap.FieldPath(field.Name); path.Values(request) == nil {
			dropEmpty(request, path)
		}
	}
	return request
}

// dropEmpty deletes the key at a path, and each object around it that is then empty.
func dropEmpty(value any, path eventmap.Path) {
	object, _ := value.(map[string]any)
	key := path[0].Key
	if len(path) > 1 {
		dropEmpty(object[key], path[1:])
	}
	if inner, isObject := object[key].(map[string]any); object[key] == nil || isObject && len(inner) == 0 {
		delete(object, key)
	}
}

// checkEncodedRequest holds what a client wrote to the route, to upstream's
// shape, and to the sample at every path that the map names. The rest is the client's choice.
func (s *Suite) checkEncodedRequest(output any, want *eventmap.Request) error {
	got, err := capture.ParseRequest(output)
	if err != nil {
		return err
	}
	if err := checkSame(got.Method+" "+got.Path, want.Method+" "+want.Path); err != nil {
		return fmt.Errorf("the route: %w", err)
	}
	if err := s.validateRequest(got); err != nil {
		return err
	}

	gotFlat := s.flatten(got)
	wantFlat := s.flatten(want)
	for _, path := range s.surface.Map.Request.Paths() {
		if err := checkSame(path.Values(gotFlat), path.Values(wantFlat)); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

// addCredentialsCase expects credentials to make no difference to what a server decodes.
func (s *Suite) addCredentialsCase(least requestSample) {
	wire := *least.wire
	wire.Headers = map[string]string{
		"Authorization": "Bearer " + sampleCredential,
		"Cookie":        "session=" + sampleCredential,
	}
	maps.Copy(wire.Headers, least.wire.Headers)
	s.addRequestCase("request with credentials", requestSample{canonical: least.canonical, wire: &wire})
}

// addUnboundFieldCases expects a client to refuse each canonical field that the surface has no place for.
func (s *Suite) addUnboundFieldCases(least requestSample) {
	for _, name := range slices.Sorted(maps.Keys(s.contract.Request)) {
		if s.fieldsAround(eventmap.FieldPath(name)) != nil {
			continue
		}

		sample, _ := s.requestSampler.sample(eventmap.Field{Name: name}, nil, s.contract.Request[name])
		value := sample.canonical
		if value == nil {
			continue
		}
		if eventmap.Equal(value, true) {
			value = false // a surface that streams has no need to carry "stream: true"
		}

		input, err := eventmap.FieldPath(name).Put(shape.DeepCopy(least.canonical), value)
		if err != nil || !s.requestSampler.judge.Allows(s.contract.Roots[adapter.RequestRoot], input) {
			continue
		}
		caseName := "request with " + name + ", which the surface cannot carry"
		s.addRefusal(caseName, EncodeRequest, input, eventmap.CapabilityMismatch)
	}
}

func (s *Suite) addMalformedRequestCases() {
	op := s.requestOp()
	s.addRefusal("request that is null", op, nil, eventmap.InvalidRequest)
	s.addRefusal("request that is a list", op, s.requestInput([]any{}), eventmap.InvalidRequest)

	// An encoder writes null for a missing field that may be null.
	needsValue := func(field eventmap.Field) bool { return field.Required && !field.Nullable }
	if slices.ContainsFunc(s.surface.Map.Request.Fields, needsValue) {
		empty := s.requestInput(map[string]any{})
		s.addRefusal("request that lacks what upstream requires", op, empty, eventmap.InvalidRequest)
	}
}

// requestInput gives a value to a client as its canonical request, and to a server as the body of a wire request.
func (s *Suite) requestInput(value any) any {
	if s.isServer {
		return map[string]any{"body": value}
	}
	return value
}
