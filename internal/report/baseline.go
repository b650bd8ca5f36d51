package report

import (
	"fmt"
	"slices"

	"evidence/internal/baseline"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/project/workspace"
)

// Baseline is the result of `evidence baseline`. Its findings are those that it did not accept.
type Baseline struct {
	Outcome
	Writes
	Added   []baseline.Entry `json:"added"`
	Dropped []baseline.Entry `json:"dropped"`
	Entries int              `json:"entries"` // how many the file has now
}

// maxListedEntries is how many of the added entries, and of the dropped ones, the text shows.
const maxListedEntries = 20

// Layout lists what changed, and says what is left.
func (r *Baseline) Layout() Layout {
	var l Layout
	l.addEntries("dropped", r.Dropped)
	l.addEntries("added", r.Added)
	l.addWrites(r.Writes)
	if r.State != Finished {
		l.addClosing("the baseline is left as it was; %s", Verdict(r.Findings))
		return l
	}

	l.addClosing("%d added, %d dropped, %d in the baseline", len(r.Added), len(r.Dropped), r.Entries)
	if len(r.Findings) > 0 {
		l.addClosing("%s", Verdict(r.Findings))
	}
	return l
}

func (l *Layout) addEntries(verb string, entries []baseline.Entry) {
	for i, entry := range entries {
		if i == maxListedEntries {
			l.addLine("%s %d more", verb, len(entries)-i)
			return
		}
		subject := headline(finding.Finding{Message: entry.Subject, Count: entry.Count})
		l.addLine("%s for %s: %s[%s] %s", verb, entry.Label(), entry.Severity, entry.Rule, subject)
	}
}

// Folded puts one note for each surface in the place of its accepted findings, which may be thousands.
func Folded(findings finding.List) finding.List {
	var surfaces []baseline.Scope
	counts := map[baseline.Scope]int{}
	for _, f := range findings {
		if !f.Accepted {
			continue
		}
		surface := baseline.Scope{Adapter: f.Adapter, Surface: f.Surface}
		if counts[surface] == 0 {
			surfaces = append(surfaces, surface)
		}
		counts[surface]++
	}

	folded := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Accepted })
	for _, surface := range surfaces {
		note := finding.New(finding.BaselineAccepted, "the baseline accepts %s on %s",
			phrase.Count(counts[surface], "finding"), surface.Target())
		note = note.In(finding.Place{File: workspace.BaselineFile})
		folded = append(folded, note.Fix("`evidence audit` lists the entries, and --json has each finding"))
	}
	return folded
}

// acceptedShare words how many of a count are accepted, as in " (2 accepted)". It is empty if none is.
func acceptedShare(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" (%d accepted)", n)
}
