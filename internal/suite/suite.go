// Package suite is the one contract suite for every adapter. Its cases are
// derived from a surface's map and pinned shapes, never from an adapter's name.
package suite

import (
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/conform"
	"evidence/internal/mapgen"
)

// The operations of the exchange.
const (
	EncodeRequest = "encode_request"
	DecodeRequest = "decode_request"
	EncodeEvents  = "encode_events"
	DecodeEvents  = "decode_events"
	CheckCancel   = "check_cancel"
)

// Case is one question for an adapter, with its answer: an output or an error code.
type Case struct {
	Name   string        `json:"name"`
	Op     string        `json:"op"`
	Input  any           `json:"input"`
	Output any           `json:"output,omitempty"`
	Error  eventmap.Code `json:"error,omitempty"`
	Skip   string        `json:"skip,omitempty"` // the capability that the map lacks

	// check judges an output, and says what is wrong with it. Many outputs may be right.
	check func(output any) string
}

// Suite is the cases of one surface.
type Suite struct {
	Cases   []Case
	Unbuilt []string // cases for which no valid sample could be made, each with why

	result   *mapgen.Result
	surface  *mapgen.Surface
	contract *adapter.Contract
	codec    *eventmap.Codec
	server   bool
	frames   sampler
	requests sampler
}

// Build derives the suite of a surface whose claims all hold.
func Build(result *mapgen.Result, surface *mapgen.Surface, contract *adapter.Contract) (*Suite, error) {
	codec, err := result.Map.Codec(surface.Name)
	if err != nil {
		return nil, err
	}
	s := &Suite{result: result, surface: surface, contract: contract, codec: codec, server: result.Map.Role == eventmap.Server}
	s.requests.validator = conform.Validator{Request: true}
	s.requests.bound = map[string]bool{}
	for _, c := range surface.Claims {
		for _, name := range c.Found.Path.Names() {
			s.requests.bound[name] = s.requests.bound[name] || c.Side.Request && len(c.Found.Path) > 1
		}
	}
	s.requestCases()
	s.eventCases()
	s.cancelCases()
	return s, nil
}

// needs reports whether the map has one of the capabilities, and otherwise records the case as skipped.
func (s *Suite) needs(name, op string, capabilities ...string) bool {
	if slices.ContainsFunc(capabilities, func(c string) bool { return slices.Contains(s.surface.Map.Capabilities, c) }) {
		return true
	}
	reason := "the map lacks the capability " + capabilities[0]
	if len(capabilities) > 1 {
		reason = fmt.Sprintf("the map lacks each of the capabilities %v", capabilities)
	}
	s.Cases = append(s.Cases, Case{Name: name, Op: op, Skip: reason})
	return false
}

func (s *Suite) refusal(name, op string, input any, code eventmap.Code) {
	s.Cases = append(s.Cases, Case{Name: name, Op: op, Input: input, Error: code})
}

func (s *Suite) unbuilt(name string, err error) { s.Unbuilt = append(s.Unbuilt, name+": "+err.Error()) }

// claim finds the claim behind a field's first path.
func (s *Suite) claim(b *adapter.Binding, name string) *mapgen.Claim {
	return s.surface.Claims[slices.IndexFunc(s.surface.Claims, func(c *mapgen.Claim) bool {
		return c.Kind == mapgen.KindField && c.Binding == b && c.Name == name
	})]
}

func (s *Suite) cancelCases() {
	if s.server {
		return
	}
	for _, c := range []struct {
		name, replyID string
		code          eventmap.Code
	}{{"cancel", runID, ""}, {"cancel answered for another run", otherRunID, eventmap.ForeignRunID}} {
		if !s.needs(c.name, CheckCancel, "route.cancel") || !s.needs(c.name, CheckCancel, mapgen.KindRunID) {
			continue
		}
		path := s.surface.Map.RunID.Path
		reply, err := path[len(path)-1:].Put(nil, c.replyID)
		if _, unusable := s.codec.Cancel(runID); err != nil || unusable != nil {
			s.unbuilt(c.name, fmt.Errorf("the cancel route does not take a run id alone"))
			continue
		}
		s.refusal(c.name, CheckCancel, map[string]any{"run_id": runID, "reply": reply}, c.code)
		if last := &s.Cases[len(s.Cases)-1]; c.code == "" {
			last.Output, last.check = true, func(output any) string { return differs(output, true) }
		}
	}
}
