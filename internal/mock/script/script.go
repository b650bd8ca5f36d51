// Package script makes the replies that a mock gives, from a surface's pinned shapes, its map and its captures.
//
// It starts from the plainest whole reply (plain.go), which is a recorded one if there is one (recorded.go).
// Every [Case] (case.go) is one change to that reply, or to another case:
//
//	plain                        some text, and the frame that ends the run well
//	  tool                       one more kind of frame (kind.go, events.go), in its spans (passage.go)
//	    tool:call.note=null      and one value of that frame changed (vary.go, vary_list.go)
//	  text:empty-piece           or other text (text.go)
//	  later:event                or something that upstream may add (later.go)
//	  status:429                 or a failure (failures.go)
//	  sent:crlf                  or another way to send the same frames (delivery.go)
//
// Cases that do not touch the same value can share one reply (batch.go, reply.go). draft.go writes a frame,
// fill.go and optional.go make the values that nothing else decides, and meaning.go knows which values
// may not be touched. document.go has the replies that are no stream, and routes.go those of other routes.
// handshake.go and shared.go have what else passes on a connection. check.go holds a reply to conform,
// and coverage.go counts what was sent.
//
// A script works shapes out as it goes, so it is not safe for concurrent use.
package script

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/conform"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// Script is all that a mock can say on one surface.
type Script struct {
	// Stream answers a request for the surface's own frames.
	Stream *Play
	// Unreadable names the captures that could not be read to their end.
	Unreadable []string

	surface *mapgen.Surface
	codec   *eventmap.Codec
	checker *conform.Checker
	failure string // the type of the event for a run that fails; "" if the contract has none

	recorded      recordings
	recordedPlain []any // the frames of the plain reply, if that is one of them

	variants []*kind // upstream's events, whether or not they are bound
	kinds    []*kind // one for each binding of each variant, and one for each variant that has none
	text     *kind   // the frames that carry a reply's text; nil if none is bound
	echoes   []shape.LookupResult

	whole *Play // see [Script.Whole]
}

// Play is a plain reply and the cases that change it.
type Play struct {
	// Plain is the case that changes nothing.
	Plain *Case
	// Source is the capture that the plain reply is from, or "" if it is made from the map.
	Source string
	// Unbuilt says, of each kind of frame that no legal reply could be made for, why not.
	Unbuilt []string

	script *Script
	root   *shape.Shape // of its frames
	frames []any        // of the plain reply
	head   int          // how many of them open the run
	end    int          // the index of the one that ends it

	// These are for a reply in one document, which the bindings do not describe.
	isWhole  bool
	mount    eventmap.Path // where the stream's last frame has the same document
	textPath eventmap.Path

	unchanged *Reply // see [Play.plainReply]
	cases     []*Case

	// The first cases with a key that upstream may add: to a frame, and to an object in one.
	laterKey, innerLaterKey *Case
	names                   map[string]bool
	lists                   map[listKey]int // for how many kinds of frame each list has been given elements
}

// New makes the plain reply of a surface whose claims all hold. The other cases are made when they are asked for.
func New(result *mapgen.Result, surface *mapgen.Surface, captures []Capture) (*Script, error) {
	checker, err := conform.New(result, surface)
	if err != nil {
		return nil, err
	}
	codec, err := result.Codec(surface.Name)
	if err != nil {
		return nil, err
	}
	checker.Strict = true

	s := &Script{surface: surface, codec: codec, checker: checker}
	s.failure = failureType(result.Map.Canonical, surface.Map)
	s.findKinds()
	s.findEchoes()
	s.read(captures)

	s.Stream, err = s.plainStream()
	if err != nil {
		return nil, finding.New(finding.CheckIncomplete, "the mock cannot make a stream: %v", err).
			In(surface.At).
			Fix("bind the event that ends a run well, or save a real reply with `evidence record`; " +
				"for a client that does not stream, write `stream: json`")
	}
	return s, nil
}

// failureType picks the terminal event for a failure. A run that is cancelled is neither that nor a success.
func failureType(contract eventmap.Contract, surface *eventmap.Surface) string {
	switch {
	case surface.HTTPError != nil:
		return surface.HTTPError.Type
	case len(contract.Terminal) < 2:
		return ""
	case slices.Contains(contract.Terminal, usualFailure):
		return usualFailure
	}
	return contract.Terminal[len(contract.Terminal)-1]
}

// The names in the built-in contract that mean something here. Another contract's are told by their roles.
const (
	usualFailure   = "failed"
	textEvent      = "output_delta"
	indexField     = "index"
	argumentsField = "arguments"
)

// RunID is the id that the frames give their run.
func (s *Script) RunID() any {
	if wire := s.surface.Map.RunID; wire != nil {
		return s.nameAt(wire.Path)
	}
	return madeUpRunID
}

// IsConnection reports whether clients reach the surface over a WebSocket, and not with an HTTP request.
func (s *Script) IsConnection() bool {
	m := s.surface.Map
	needsHTTP := m.Stream == eventmap.SSE || m.Stream == eventmap.EventStream
	sendsMessages := m.Request != nil && !needsHTTP
	return m.Route == nil && (s.codec.Shared() || sendsMessages)
}

// isDocument reports whether the surface's own reply is one JSON document.
func (s *Script) isDocument() bool {
	return s.surface.Map.Route != nil && s.surface.Map.Stream == eventmap.JSON && !s.codec.Shared()
}

// isDocument reports whether the play's reply is one JSON document, and no stream.
func (p *Play) isDocument() bool { return p.isWhole || p.script.isDocument() }

// AllCases is the plain case, and then [Play.Cases].
func (p *Play) AllCases() []*Case { return append([]*Case{p.Plain}, p.Cases()...) }

// Cases lists every case but the plain one. Each comes after the one that it changes.
func (p *Play) Cases() []*Case {
	if p.cases != nil {
		return p.cases
	}
	p.names = map[string]bool{p.Plain.Name: true}
	p.lists = map[listKey]int{}

	p.addDeliveries()
	p.addFailures()
	p.addLater()
	p.varyPlain()
	if !p.isWhole {
		p.addTexts()
		p.addKinds()
		p.addRecorded()
	}
	return p.cases
}
