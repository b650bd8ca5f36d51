// Package mock plays a surface's upstream, and finds the replies that a client gets wrong.
//
// Package script says what to send. A [Server] (server.go) sends it over HTTP (http.go, routes.go) or
// WebSocket (websocket.go), once conform has passed the request (request.go). switches.go tells whether
// that asks for a stream.
//
// [Mock.Test] (test.go) runs the user's client against one server for each run (run.go). search.go puts
// many cases in one run and narrows a failure down, with shrink.go. findings.go words what is left.
package mock

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"evidence/eventmap"
	"evidence/internal/capture/redact"
	"evidence/internal/conform"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/mapgen"
	"evidence/internal/mock/script"
)

// Mock is the upstream of one surface.
type Mock struct {
	// Accepts, if set, picks the faults of a request that do not keep it from being answered.
	Accepts func(finding.Finding) bool

	adapter  string
	surface  *mapgen.Surface
	codec    *eventmap.Codec
	routes   []route
	switches []streamSwitch
	redactor *redact.Redactor
	strict   bool

	// mu guards all that works with shapes. It is never held while a client is read from or written to.
	mu       sync.Mutex
	script   *script.Script
	requests *conform.Checker // nil if they have no shape
}

// New makes the mock of a surface whose claims all hold. Strict is as for conform, and for cases of the class Later.
func New(result *mapgen.Result, surface *mapgen.Surface, captures []script.Capture, strict bool) (*Mock, error) {
	s, err := script.New(result, surface, captures)
	if err != nil {
		return nil, err
	}
	codec, err := result.Codec(surface.Name)
	if err != nil {
		return nil, err
	}
	m := &Mock{
		adapter:  result.Definition.Name,
		surface:  surface,
		codec:    codec,
		routes:   routesOf(surface.Map),
		switches: switchesOf(surface, result.Map.Canonical.StreamField),
		redactor: redact.New(surface.Map),
		strict:   strict,
		script:   s,
	}

	if side := surface.RequestSide(); side != nil && !side.Unknown {
		m.requests, err = conform.NewForRequests(result, surface)
		if err != nil {
			return nil, err
		}
		m.requests.Strict = strict
	}
	return m, nil
}

// plays lists the stream's, and the one for a reply in one piece if there is one.
func (m *Mock) plays() []*script.Play {
	if whole := m.script.Whole(); whole != nil {
		return []*script.Play{m.script.Stream, whole}
	}
	return []*script.Play{m.script.Stream}
}

// Cases lists every case. It is the same on every run.
func (m *Mock) Cases() (cases []*script.Case) {
	for _, play := range m.plays() {
		cases = append(cases, play.AllCases()...)
	}
	return cases
}

// choice is the cases that one server sends, for each kind of request that they are for.
type choice map[*script.Play][]*script.Case

// choose finds cases by their names. A name without its prefix also stands for the case of a reply in one piece.
func (m *Mock) choose(names []string) (choice, error) {
	chosen := choice{}
	if len(names) == 0 {
		return chosen, nil
	}
	for _, play := range m.plays() {
		if cases := play.Find(names); cases != nil {
			chosen[play] = cases
		}
	}
	if len(chosen) == 0 {
		return nil, m.unknownCase(names)
	}

	for play, cases := range chosen {
		if !canShare(play, cases) {
			return nil, finding.New(finding.InputInvalid, "one reply cannot be both %s", strings.Join(names, " and ")).
				Fix("give one of them")
		}
	}
	return chosen, nil
}

func canShare(play *script.Play, cases []*script.Case) bool {
	batch := play.NewBatch()
	return !slices.ContainsFunc(cases, func(c *script.Case) bool { return !batch.Add(c) })
}

func (m *Mock) unknownCase(names []string) finding.Finding {
	var known []string
	for _, c := range m.Cases() {
		known = append(known, c.Name)
	}
	i := slices.IndexFunc(names, func(name string) bool { return !slices.Contains(known, name) })
	if i < 0 {
		return finding.New(finding.InputInvalid, "some of the cases are for a stream, and some are not").
			Fix("give cases of one sort")
	}
	const maxOffered = 3
	hint := "--list prints them all"
	if near := suggest.Nearest(names[i], known, maxOffered); near != nil {
		hint = suggest.DidYouMean(near) + " " + hint
	}
	return finding.New(finding.InputInvalid, "there is no case %q", names[i]).Fix("%s", hint)
}

// about makes a finding one of this surface's.
func (m *Mock) about(f finding.Finding) finding.Finding {
	f.Adapter = m.adapter
	f.Surface = m.surface.Name
	return f.In(cmp.Or(f.At, m.surface.At))
}
