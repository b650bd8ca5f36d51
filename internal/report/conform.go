package report

import (
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/suite"
)

// Conform is the result of `evidence conform` on recorded streams.
type Conform struct {
	Outcome
	Streams []Stream `json:"streams"`
}

// Stream is one file that was checked.
type Stream struct {
	File   string `json:"file"`
	Frames int    `json:"frames"`
}

// Layout counts each file's frames, and gives the verdict.
func (r *Conform) Layout() Layout {
	var l Layout
	for _, stream := range r.Streams {
		l.addLine("%s: %s", stream.File, phrase.Count(stream.Frames, "frame"))
	}
	l.addClosing("%s", Verdict(r.Findings))
	return l
}

// Samples is the result of `evidence conform --samples`.
type Samples struct {
	Outcome
	Cases []suite.Case `json:"cases"`
}

// Layout is the cases as JSON Lines, for the user's own test runner.
func (r *Samples) Layout() Layout {
	var l Layout
	for _, c := range r.Cases {
		l.Document = append(l.Document, doc.Compact(c)+"\n"...)
	}
	return l
}

// SuiteRun is the result of `evidence conform --exec`.
type SuiteRun struct {
	Outcome
	Cases []suite.Case `json:"cases"`
	Tally suite.Tally  `json:"tally"`
}

// Layout names the cases that were skipped, and counts them all. Those that failed are findings.
func (r *SuiteRun) Layout() Layout {
	var l Layout
	for _, c := range r.Cases {
		if c.Skip != "" {
			l.addLine("skipped %s: %s", c.Name, c.Skip)
		}
	}
	l.addClosing("%d of %s passed, %d failed%s, %d skipped",
		r.Tally.Passed, phrase.Count(len(r.Cases), "case"), r.Tally.Failed, acceptedShare(r.Tally.Accepted),
		r.Tally.Skipped)
	if r.Findings.IsPartial() {
		l.addClosing("%s", Verdict(r.Findings))
	}
	return l
}
