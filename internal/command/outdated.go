package command

import (
	"cmp"
	"context"
	"slices"

	"evidence/internal/fetch"
	"evidence/internal/fetch/release"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/project"
	"evidence/internal/report"
)

// OutdatedRequest says which pins to look at, and how.
type OutdatedRequest struct {
	Names       []string // none for all
	Prereleases bool
	Check       bool // a claim that would break is an error
}

// candidate is the newest revision that a pin could move to.
type candidate struct {
	report.Update
	pin      *ledger.Pin
	newest   *project.LoadedPin // nil unless there is something to compare
	findings finding.List
}

// Outdated looks for newer revisions, and says whether moving to them would break a claim.
func Outdated(ctx context.Context, p *project.Project, req OutdatedRequest) (*report.Outdated, error) {
	if err := p.RequireContent(); err != nil {
		return nil, err
	}
	if len(req.Names) == 0 {
		req.Names = p.PinNames()
	}
	for _, name := range req.Names {
		if _, err := p.Pin(name); err != nil {
			return nil, err
		}
	}

	// Fetching waits on hosts, so it goes side by side. Comparing holds two parsed revisions, so it does not.
	candidates := make([]*candidate, len(req.Names))
	project.EachPin(req.Names, func(i int, name string) {
		candidates[i] = findCandidate(ctx, p, p.Ledger.Pins[name], req)
	})
	result := &report.Outdated{Pins: []report.Update{}}
	for _, c := range candidates {
		if c.newest != nil {
			c.Conclude(c.compare(ctx, p))
			c.newest = nil // let its parsed files go
		}
		result.Pins = append(result.Pins, c.Update)
		result.Add(c.worthReporting(req)...)
	}
	return result, nil
}

// findCandidate finds a pin's newest revision, and fetches its files there.
func findCandidate(ctx context.Context, p *project.Project, pin *ledger.Pin, req OutdatedRequest) *candidate {
	c := &candidate{
		pin:    pin,
		Update: report.Update{Name: pin.Name, Ref: pin.Ref, Revision: pin.Revision(), Label: pin.Short()},
	}
	upstream := p.Fetcher.Open(pin, fetch.FromLedger)
	defer upstream.Close()

	newest, err := resolveNewest(ctx, upstream, pin, req.Prereleases)
	if err != nil {
		c.findings = finding.Of(err, finding.CheckIncomplete)
		if pin.NPM != "" && finding.Is(err, finding.CommitAbsent) {
			c.findings[0] = c.findings[0].Rated(finding.Note) // a package need not have a latest
		}
		c.Conclude(report.NewestUnknown)
		return c
	}
	c.NewestRef = cmp.Or(newest.Ref, newest.Revision())
	c.NewestRevision = newest.Revision()
	if newest.Revision() == pin.Revision() {
		c.Conclude(report.UpToDate)
		return c
	}

	c.newest, err = fetchMoved(ctx, upstream, pin, Move{Ref: c.NewestRef})
	c.findings = finding.Of(err, finding.CheckIncomplete)
	switch {
	case err == nil:
		c.NewestLabel = c.newest.Short()
	case c.findings.Exit() == finding.ExitFails:
		c.Conclude(report.FilesGone)
	default:
		c.Conclude(report.FilesUnknown)
	}
	return c
}

func resolveNewest(
	ctx context.Context, upstream fetch.Upstream, pin *ledger.Pin, prereleases bool,
) (*ledger.Pin, error) {
	releases, err := upstream.Releases(ctx)
	if err != nil {
		return nil, err
	}
	return upstream.Resolve(ctx, newestRef(pin, releases, prereleases))
}

// newestRef is the ref to compare a pin with.
//
//	pinned at                    compared with
//	the tag or version v1.2      the newest of its family, such as v1.9
//	a branch or a dist-tag       the same name, wherever it leads now
//	a commit that has a tag      as for that tag
//	any other commit             "", which is the default branch
func newestRef(pin *ledger.Pin, releases []fetch.Release, prereleases bool) string {
	current := cmp.Or(pin.Ref, pin.Version)
	var tags, branches []string
	for _, r := range releases {
		if r.Branch {
			branches = append(branches, r.Name)
			continue
		}
		tags = append(tags, r.Name)
		if current == "" && r.Revision == pin.Commit {
			current = r.Name
		}
	}
	if slices.Contains(branches, current) && !slices.Contains(tags, current) {
		return current
	}
	if newest := release.Newest(current, tags, prereleases); slices.Contains(tags, newest) {
		return newest
	}
	return ""
}

// compare judges the move to a candidate whose files were fetched.
func (c *candidate) compare(ctx context.Context, p *project.Project) report.Outlook {
	sameFile := func(a, b ledger.File) bool { return a.Path == b.Path && a.SHA256 == b.SHA256 }
	if slices.EqualFunc(c.pin.Files, c.newest.Files, sameFile) {
		return report.FilesSame
	}
	current, faults := p.LoadPin(ctx, c.pin, project.AnySource)
	if current == nil {
		c.findings = faults
		return report.ClaimsUnknown
	}

	b := judgeBump(ctx, p, current, c.newest)
	c.findings = b.findings
	c.Notable = countRule(b.findings, finding.ChangeNotable)
	switch {
	case b.findings.Exit() == finding.ExitFails:
		return report.ClaimsBreak
	case !b.findings.Holds():
		return report.ClaimsUnknown
	case b.findings.IsPartial():
		return report.ClaimsPartial
	case len(b.results) == 0:
		return report.ClaimsNone
	}
	return report.ClaimsHold
}

// worthReporting leaves the notable changes to `evidence diff`. What would
// break is only a warning without --check, since the pin has not moved.
func (c *candidate) worthReporting(req OutdatedRequest) finding.List {
	breaksAreWarnings := c.Breaks && !req.Check
	var findings finding.List
	for _, f := range c.findings {
		saysWhyUnchecked := c.NewestRevision == ""
		if f.Severity == finding.Note && !saysWhyUnchecked || f.Rule == finding.ChangeNotable {
			continue
		}
		if breaksAreWarnings && f.Rule != finding.InputInvalid {
			f.Severity = finding.Warning
		}
		findings = append(findings, f)
	}
	return findings
}
