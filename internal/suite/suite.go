// Package suite tests a user's adapter, in any language, with cases that it
// derives from a surface's map and pinned shapes, never from the adapter's name.
//
// [Build] makes the cases (case.go) of these families: requests.go, events.go, their *variations.go,
// order.go, runs.go, limits.go, http_error.go and cancel.go. They need wire data that upstream would
// accept. wirerequest.go and frames.go put that together from a sample for each bound field
// (sample.go). stream.go puts frames in their spans, and runsample.go makes a case of them.
// For a baseline, subject.go names a wrong reply.
//
// [Suite.Run] (exec.go) puts the cases to the adapter's process (process.go).
// [Serve] (exchange.go) is the other end of that exchange: an adapter that is
// made of the map alone.
package suite

import (
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// Suite is the cases of one surface.
type Suite struct {
	Cases   []Case
	Unbuilt []string // cases for which no valid sample could be made, each with why

	definition *adapter.Definition
	surface    *mapgen.Surface
	contract   *adapter.Contract
	codec      *eventmap.Codec
	limits     eventmap.Limits
	isServer   bool

	runID, otherRunID string // of the run that the samples belong to, and of one that they do not

	asked map[string]bool // the operation and the input of each case

	frameSampler   sampler
	requestSampler sampler
}

// Build derives the suite of a surface whose claims all hold.
func Build(result *mapgen.Result, surface *mapgen.Surface, contract *adapter.Contract) (*Suite, error) {
	codec, err := result.Codec(surface.Name)
	if err != nil {
		return nil, err
	}

	s := &Suite{
		definition: result.Definition,
		surface:    surface,
		contract:   contract,
		codec:      codec,
		limits:     contract.Limits(result.Definition),
		asked:      map[string]bool{},
		isServer:   result.Map.Role == eventmap.Server,
		requestSampler: sampler{
			judge:    shape.Judge{Request: true},
			reserved: nestedRequestKeys(surface),
		},
	}
	s.chooseRunIDs()
	s.addRequestCases()
	s.addEventCases()
	s.addHTTPErrorCases()
	s.addCancelCases()
	return s, nil
}

// nestedRequestKeys collects the keys of the request's paths that lead into an
// object. If one field is bound to options and another to options.top_p, a
// sample for the first must leave top_p to the second.
func nestedRequestKeys(surface *mapgen.Surface) map[string]bool {
	keys := map[string]bool{}
	for _, claim := range surface.Claims {
		if len(claim.Lookup.Path) > 1 && claim.Side.Request {
			for _, step := range claim.Lookup.Path {
				keys[step.Name()] = true
			}
		}
	}
	return keys
}

// hasCapability reports whether the map has any of the named capabilities.
func (s *Suite) hasCapability(names ...string) bool {
	return slices.ContainsFunc(s.surface.Map.Capabilities, func(has string) bool { return slices.Contains(names, has) })
}

// addSkipped adds a case that would need one of the capabilities.
func (s *Suite) addSkipped(name, op string, capabilities ...string) {
	reason := "the map lacks the capability " + capabilities[0]
	if len(capabilities) > 1 {
		reason = fmt.Sprintf("the map lacks each of the capabilities %v", capabilities)
	}
	s.add(Case{Name: name, Op: op, Skip: reason})
}

// add gives a case the adapter's own names for its error, and adds it.
func (s *Suite) add(c Case) {
	c.ownCodes = s.definition.ErrorCodes
	for _, code := range []eventmap.Code{c.Error, c.otherError} {
		if code != "" {
			c.rightCodes = slices.Concat(c.rightCodes, []string{string(code)}, c.ownCodes[code])
		}
	}
	if names := c.ownCodes[c.Error]; names != nil {
		c.Error = eventmap.Code(names[0])
	}
	s.asked[c.Op+doc.Compact(c.Input)] = true
	s.Cases = append(s.Cases, c)
}

// addVariation leaves out a case whose question has been asked.
func (s *Suite) addVariation(c Case) {
	c.isVariation = true
	if !s.asked[c.Op+doc.Compact(c.Input)] {
		s.add(c)
	}
}

// addRefusal adds a case whose input the adapter must refuse with the given code.
func (s *Suite) addRefusal(name, op string, input any, code eventmap.Code) {
	s.add(Case{Name: name, Op: op, Input: input, Error: code})
}

// addUnbuilt records that a case applies to the surface, but could not be made.
func (s *Suite) addUnbuilt(name string, why error) {
	s.Unbuilt = append(s.Unbuilt, name+": "+why.Error())
}

// fieldClaim finds the claim behind the first path of a field. The binding is nil for a field of the request.
func (s *Suite) fieldClaim(binding *adapter.Binding, name string) *mapgen.Claim {
	i := slices.IndexFunc(s.surface.Claims, func(claim *mapgen.Claim) bool {
		return claim.Kind == mapgen.KindField && claim.Binding == binding && claim.Name == name
	})
	return s.surface.Claims[i]
}

// validate returns the first way in which a value fails its shape, leaving aside what the definition excuses.
func (s *Suite) validate(side *mapgen.Side, value any) error {
	for _, d := range s.surface.Judge(side).Validate(side.Shape, value).Faults() {
		// A body that takes no other keys does not forbid other headers or query parameters.
		isExtraParameter := d.Kind == shape.Forbidden && adapter.OutsideBody(d.Path)
		if !isExtraParameter && !s.surface.Excuses(side, d) {
			return fmt.Errorf("%s (%s)", d, d.Upstream)
		}
	}
	return nil
}
