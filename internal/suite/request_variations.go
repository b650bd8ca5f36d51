package suite

import (
	"maps"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// This file varies a sample request, as variations.go does a frame.

// withValue is a copy of an object with a value at a path, in place of any that is there.
func withValue(object any, path eventmap.Path, value any) (any, error) {
	return path.Put(shape.EditAt(shape.DeepCopy(object), path, nil), value)
}

// addRequestValueCases catches an adapter that knows only the first value of an enum.
func (s *Suite) addRequestValueCases(field eventmap.Field, sample requestSample) {
	claim := s.fieldClaim(nil, field.Name)
	path := eventmap.FieldPath(field.Name)
	for _, wireValue := range wireValuesOf(field, claim.Shape, claim.Canonical) {
		value, err := field.Decode(wireValue)
		if err != nil || !s.requestSampler.judge.Allows(claim.Canonical, value) || eventmap.Contains(field.Omit, value) {
			continue
		}
		canonical, err := withValue(sample.canonical, path, value)
		if err != nil {
			continue
		}
		if varied, err := s.encodeSample(canonical); err == nil {
			s.addVariation(s.requestCase("request with "+field.Name+" "+doc.Spell(value), varied))
		}
	}
}

// tryWireRequest gives a server the least request with one more value in its body, if the map takes that.
func (s *Suite) tryWireRequest(name string, least requestSample, path eventmap.Path, value any) (err error) {
	wire := *least.wire
	wire.Body, err = path.Put(shape.DeepCopy(least.wire.Body), value)
	if err != nil {
		return err
	}
	canonical, err := s.codec.DecodeRequest(&wire)
	if err == nil {
		s.addVariation(s.requestCase(name, requestSample{canonical: canonical, wire: &wire}))
	}
	return err
}

// addNullFieldCase catches a server that refuses null where upstream allows it.
func (s *Suite) addNullFieldCase(field eventmap.Field, least requestSample) {
	if field.Nullable && !shape.IsParameter(field.Path[0].Key) {
		// It fails where the least request has a value there.
		_ = s.tryWireRequest("request with "+field.Path.String()+" null", least, field.Path, nil)
	}
}

// addLeftoverCases is about the keys that no field carries. A server must refuse one that it would
// otherwise drop in silence, unless its map ignores it or keeps it.
func (s *Suite) addLeftoverCases(least requestSample) {
	message := s.surface.Map.Request
	for _, path := range message.Ignore {
		var value any = "sample"
		if declared := shape.Lookup(s.surface.Request.Shape, path); declared.Declared() {
			sample, _ := s.requestSampler.sample(eventmap.Field{Name: path.String()}, declared.Shape, nil)
			value = sample.wire
		}
		name := "request with " + path.String() + ", which is ignored"
		if err := s.tryWireRequest(name, least, path, value); err != nil {
			s.addUnbuilt(name, err)
		}
	}

	const name = "request with a field that nothing carries"
	unbound := eventmap.Keys("x_sample_unbound")
	if message.Rest != "" {
		if err := s.tryWireRequest(name+", which is kept", least, unbound, true); err != nil {
			s.addUnbuilt(name, err)
		}
		return
	}
	wire := *least.wire
	wire.Body, _ = unbound.Put(maps.Clone(least.wire.Body.(map[string]any)), true) // nothing else is there
	s.addRefusal(name, DecodeRequest, wire, eventmap.CapabilityMismatch)
}
