package project

import (
	"cmp"
	"context"
	"slices"

	"evidence/internal/fetch"
	"evidence/internal/fetch/release"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
	"evidence/internal/report"
)

// OutdatedRequest says which pins to look at, and how.
type OutdatedRequest struct {
	Names       []string
	Prereleases bool
	Check       bool // a claim that would break is an error
}

// standing is how one pin stands to the newest of its kind.
type standing struct {
	Name           string `json:"name"`
	Ref            string `json:"ref,omitempty"`
	Revision       string `json:"revision"`
	NewestRef      string `json:"newest_ref,omitempty"`
	NewestRevision string `json:"newest_revision,omitempty"`
	Checked        bool   `json:"checked"`
	Outdated       bool   `json:"outdated"`
	FilesChanged   bool   `json:"files_changed"`
	Breaks         bool   `json:"breaks"`

	next  *loaded
	found finding.List
}

// Outdated looks for newer revisions, and says whether moving to them would break a claim.
func (p *Project) Outdated(ctx context.Context, req OutdatedRequest) (*report.Result, error) {
	if err := p.nothing(); err != nil {
		return nil, err
	}
	if len(req.Names) == 0 {
		req.Names = p.PinNames()
	}
	for _, name := range req.Names {
		if _, err := p.pin(name); err != nil {
			return nil, err
		}
	}
	standings := make([]standing, len(req.Names))
	eachSideBySide(len(standings), func(i int) { standings[i] = p.lookAhead(ctx, p.ledger.Pins[req.Names[i]], req.Prereleases) })
	r := &report.Result{}
	rows := [][]string{{"PIN", "AT", "NEWEST", "FILES", "CLAIMS"}}
	for i := range standings {
		s, pin := &standings[i], p.ledger.Pins[req.Names[i]]
		row := []string{s.Name, pin.Short(), "up to date", "", ""}
		if s.Outdated {
			row[2], row[3], row[4] = p.weighUp(ctx, s, pin)
		} else if !s.Checked {
			row[2] = "unchecked"
		}
		for _, f := range s.found {
			if f.Severity == finding.Error && f.Rule != finding.InputInvalid && s.Breaks && !req.Check {
				f.Severity = finding.Warning
			}
			if f.Severity != finding.Note && f.Rule != finding.ChangeNotable {
				r.Add(f)
			}
		}
		if rows = append(rows, row); s.FilesChanged {
			r.Close("see what changed: evidence diff %s --ref %s", s.Name, phrase.ShellWord(s.NewestRef))
		}
	}
	r.Lines = report.Table("", rows)
	r.Set("pins", standings)
	return r, nil
}

// lookAhead finds a pin's newest revision, and fetches its files there.
func (p *Project) lookAhead(ctx context.Context, pin *ledger.Pin, prereleases bool) standing {
	s := standing{Name: pin.Name, Ref: pin.Ref, Revision: pin.Revision()}
	upstream := p.fetcher.Open(pin, false)
	defer upstream.Close()
	releases, err := upstream.Releases(ctx)
	var newest *ledger.Pin
	if err == nil {
		newest, err = upstream.Resolve(ctx, newestRef(pin, releases, prereleases))
	}
	if err == nil {
		s.NewestRef, s.NewestRevision = cmp.Or(newest.Ref, newest.Revision()), newest.Revision()
		if s.Outdated = newest.Revision() != pin.Revision(); s.Outdated {
			s.next, err = fetchAt(ctx, upstream, pin, Move{Ref: s.NewestRef})
		}
	}
	s.found = finding.Of(err, finding.CheckIncomplete)
	s.Checked = err == nil || s.Outdated && s.found.Exit() == finding.ExitFails
	return s
}

// newestRef is the ref to compare a pin with: the newest tag or version of its
// family, its own branch or dist-tag, or else "" for the default branch.
func newestRef(pin *ledger.Pin, releases []fetch.Release, prereleases bool) string {
	current := cmp.Or(pin.Ref, pin.Version)
	var tags []string
	for _, r := range releases {
		if r.Branch {
			continue
		}
		if tags = append(tags, r.Name); current == "" && r.Revision == pin.Commit {
			current = r.Name
		}
	}
	isBranch := slices.ContainsFunc(releases, func(r fetch.Release) bool { return r.Branch && r.Name == current })
	if isBranch && !slices.Contains(tags, current) {
		return current
	}
	if newest := release.Newest(current, tags, prereleases); slices.Contains(tags, newest) {
		return newest
	}
	return ""
}

// weighUp compares a pin with its newest revision, and gives the cells of its row.
func (p *Project) weighUp(ctx context.Context, s *standing, pin *ledger.Pin) (newest, files, claims string) {
	if s.next == nil {
		if s.FilesChanged, s.Breaks = s.Checked, s.Checked; s.Checked {
			return s.NewestRef, "moved or gone", "would break"
		}
		return s.NewestRef, "unchecked", "unchecked"
	}
	if s.FilesChanged = !slices.EqualFunc(pin.Files, s.next.Files, func(a, b ledger.File) bool { return a.Path == b.Path && a.SHA256 == b.SHA256 }); !s.FilesChanged {
		return s.next.Short(), "same", "unaffected"
	}
	content, found := p.loadPin(ctx, pin, anyhow)
	if s.found, s.Checked = found, content != nil; !s.Checked {
		return s.next.Short(), "changed", "unchecked"
	}
	b := p.bump(ctx, newLoaded(pin, content), s.next)
	s.next.source, s.found = nil, b.findings // its parse is not needed again
	switch s.Breaks = b.findings.Exit() == finding.ExitFails; {
	case s.Breaks:
		claims = "would break"
	case !b.findings.Holds():
		s.Checked, claims = false, "unchecked"
	case b.results == nil:
		claims = "none"
	default:
		claims = "hold, with " + phrase.Count(b.count(finding.ChangeNotable), "notable change")
	}
	return s.next.Short(), "changed", claims
}
