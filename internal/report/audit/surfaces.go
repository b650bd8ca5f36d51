package audit

import (
	"slices"

	"evidence/internal/conform"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/report"
)

// Surface is one row of the matrix of capabilities, with its claims.
type Surface struct {
	Name         string          `json:"name"` // ADAPTER/SURFACE
	Role         string          `json:"role"`
	Cells        []Cell          `json:"cells"`        // in the order of Events
	Capabilities map[string]Cell `json:"capabilities"` // by their names in a map
	Unmapped     []string        `json:"unmapped"`
	Unbound      []Event         `json:"unmapped_events,omitempty"` // the same, with where each is declared
	Claims       []*Claim        `json:"claims"`
	Types        []string        `json:"types,omitempty"` // the user's own, as the definition names them
	Code         []*Claim        `json:"code,omitempty"`  // the fields of those
	Captures     []Capture       `json:"captures,omitempty"`
}

// Event is one of upstream's events that no binding selects.
type Event struct {
	Name     string        `json:"name"`
	Upstream finding.Place `json:"upstream,omitzero"`
	Link     string        `json:"link,omitempty"`
	Lender   string        `json:"borrowed_from,omitempty"` // the pin that declares it, if it is another upstream's
}

// Capture is a recording, and what its check gave.
type Capture struct {
	File  string         `json:"file"`
	Tally *conform.Tally `json:"-"` // nil if it was not checked

	ID       string        `json:"id"`
	Status   report.Status `json:"status"`
	Holds    string        `json:"holds"` // what was checked in it
	Findings []Link        `json:"-"`
}

// HasCaptures reports whether any surface has a capture.
func (r *Report) HasCaptures() bool {
	return slices.ContainsFunc(r.Surfaces, func(s *Surface) bool { return s.Captures != nil })
}

// HasCode reports whether any surface names types of the user's own.
func (r *Report) HasCode() bool {
	return slices.ContainsFunc(r.Surfaces, func(s *Surface) bool { return s.Types != nil })
}

// Lender names a pin that some of the surface's unmapped events are borrowed from, if there is one.
func (s *Surface) Lender() string {
	for _, event := range s.Unbound {
		if event.Lender != "" {
			return event.Lender
		}
	}
	return ""
}

func (b builder) addSurface(a Adapter, judged *mapgen.Surface) {
	s := &Surface{
		Name:         a.Name + "/" + judged.Name,
		Role:         a.Result.Definition.Role,
		Capabilities: map[string]Cell{},
		Unmapped:     judged.Map.Unmapped,
		Unbound:      b.unmappedEvents(judged),
	}
	for _, capture := range a.Captures[judged.Name] {
		s.Captures = append(s.Captures, b.withVerdict(capture, a.Name, judged.Name))
	}
	for _, claim := range judged.Claims {
		shown := b.claim(s, judged, claim)
		s.Claims = append(s.Claims, shown)
		b.countInCell(s, claim, shown)
	}
	for _, event := range b.Events {
		s.Cells = append(s.Cells, s.Capabilities[mapgen.EventPrefix+event])
	}
	b.addCode(s, a, judged)
	b.report.Surfaces = append(b.report.Surfaces, s)
}

func (b builder) unmappedEvents(judged *mapgen.Surface) []Event {
	var events []Event
	for _, name := range judged.Map.Unmapped {
		at := judged.UnmappedAt[name]
		event := Event{Name: name, Upstream: at, Link: b.permalink(at)}
		if judged.Frames.IsBorrowed() && at.Pin != judged.Pin {
			event.Lender = at.Pin
		}
		events = append(events, event)
	}
	return events
}

// withVerdict adds to a capture what a surface's check of it found.
func (b builder) withVerdict(capture Capture, adapterName, surface string) Capture {
	capture.ID = b.anchors.make("capture", adapterName+"/"+surface, capture.File)
	capture.Holds = "not checked, since some claim of its adapter does not hold"
	if capture.Tally != nil {
		capture.Holds = report.Counted(*capture.Tally)
	}

	var findings finding.List
	for _, f := range b.findingsIn[capture.File] {
		isAnothers := f.Surface != "" && (f.Adapter != adapterName || f.Surface != surface)
		if !isAnothers {
			findings = append(findings, f.Finding)
			capture.Findings = append(capture.Findings, Link{Text: string(f.Severity) + " " + string(f.Rule), ID: f.ID})
		}
	}
	capture.Status = report.StatusOf(findings, capture.Tally != nil)
	return capture
}
