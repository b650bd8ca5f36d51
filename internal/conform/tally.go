package conform

import (
	"slices"

	"evidence/internal/capture"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
)

// Tally counts what some captures held.
type Tally struct {
	Frames   int `json:"frames"`
	Requests int `json:"requests,omitempty"`
	Errors   int `json:"errors,omitempty"` // replies that are an HTTP error

	// These were not checked.
	OtherFrames int `json:"other_frames,omitempty"` // other traffic on a shared connection
	Unstreamed  int `json:"unstreamed,omitempty"`   // replies that are one document, where the surface streams
	Skipped     int `json:"skipped,omitempty"`      // exchanges on other routes

	taken       int      // exchanges that are the surface's
	unreadable  bool     // an error has said why there may be none
	otherRoutes []string // the first few
	hosts       []string // of the exchanges that were taken
}

// Unreadable is the tally of a file that could not be opened.
var Unreadable = Tally{unreadable: true}

const maxListedRoutes = 4

func (t *Tally) skip(route string) {
	t.Skipped++
	t.rememberRoute(route)
}

func (t *Tally) rememberRoute(route string) {
	if len(t.otherRoutes) < maxListedRoutes && !slices.Contains(t.otherRoutes, route) {
		t.otherRoutes = append(t.otherRoutes, route)
	}
}

const maxHosts = 20

func (t *Tally) rememberHost(host string) {
	if host != "" && len(t.hosts) < maxHosts && !slices.Contains(t.hosts, host) {
		t.hosts = append(t.hosts, host)
	}
}

// Add adds the counts of another file.
func (t *Tally) Add(other Tally) {
	t.Frames += other.Frames
	t.Requests += other.Requests
	t.Errors += other.Errors
	t.OtherFrames += other.OtherFrames
	t.Unstreamed += other.Unstreamed
	t.Skipped += other.Skipped
	t.taken += other.taken
	t.unreadable = t.unreadable || other.unreadable
	for _, route := range other.otherRoutes {
		t.rememberRoute(route)
	}
	for _, host := range other.hosts {
		t.rememberHost(host)
	}
}

// TookAny reports whether any exchange was the surface's.
func (t Tally) TookAny() bool { return t.taken > 0 }

// Shortfall reports that one file, or all the files of a pattern, gave nothing to check, or no
// reply, or more than upstream's own traffic. The finding has no place.
func (c *Checker) Shortfall(t Tally) finding.List {
	var f finding.Finding
	switch {
	case t.unreadable:
		return nil
	case t.taken == 0 && c.requestsOnly && t.Skipped == 0:
		f = finding.New(finding.InputInvalid, "it holds no request").
			Fix("give a request as JSON, or a capture that has its requests")
	case t.taken == 0:
		f = NothingTaken(c.selector, t.Skipped, t.otherRoutes)
	case t.Unstreamed > 0 && t.Frames+t.Errors == 0:
		f = finding.New(finding.CheckPartial, "only the requests were checked, since no reply is a stream").
			Fix("record a request that asks for one")
	case len(t.hosts) > 1 && c.surface.Hosts == nil:
		hosts := phrase.List(slices.Sorted(slices.Values(t.hosts)), maxListedFields)
		f = finding.New(finding.CaptureMixed,
			"the exchanges are with several hosts, and all are held to one upstream: %s", hosts).
			Fix("list upstream's own under the surface's hosts")
	default:
		return nil
	}
	f.Adapter = c.definition.Name
	f.Surface = c.surface.Name
	return finding.List{f}
}

// NothingTaken is the error for captures with no exchange of the surface's, given how many others they have.
func NothingTaken(selector *capture.Selector, others int, otherRoutes []string) finding.Finding {
	if others == 0 {
		return finding.New(finding.InputInvalid, "it holds no exchange").Fix("record it again")
	}
	return finding.New(finding.InputInvalid, "of %s, none is %s", phrase.Count(others, "exchange"), selector.Wanted()).
		Fix("it has %s", phrase.List(otherRoutes, maxListedRoutes))
}
