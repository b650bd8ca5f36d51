package report

import (
	"strings"

	"evidence/internal/conform"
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
	File string `json:"file"`
	conform.Tally
}

// maxListedStreams is how many files get a line of their own. More are summed up.
const maxListedStreams = 20

// Layout counts what each file holds, and gives the verdict.
func (r *Conform) Layout() Layout {
	var l Layout
	var sum conform.Tally
	for _, stream := range r.Streams {
		l.addLine("%s: %s", stream.File, Counted(stream.Tally))
		sum.Add(stream.Tally)
	}
	if len(r.Streams) > maxListedStreams {
		l.Lines = []string{phrase.Count(len(r.Streams), "file") + ": " + Counted(sum)}
	}
	l.addClosing("%s", Verdict(r.Findings))
	return l
}

// Counted words a tally, as in "1 request, 7 frames; not checked: 2 unstreamed responses".
func Counted(t conform.Tally) string {
	checked := counts{}.with(t.Requests, "request", "").with(t.Frames, "frame", "").with(t.Errors, "HTTP error", "")
	if len(checked) == 0 {
		checked = counts{phrase.Count(0, "frame")}
	}
	unchecked := counts{}.
		with(t.OtherFrames, "frame", " of other traffic").
		with(t.Unstreamed, "unstreamed response", "").
		with(t.Skipped, "exchange", " of other routes or hosts")
	if len(unchecked) == 0 {
		return strings.Join(checked, ", ")
	}
	return strings.Join(checked, ", ") + "; not checked: " + strings.Join(unchecked, ", ")
}

type counts []string

func (c counts) with(n int, noun, more string) counts {
	if n == 0 {
		return c
	}
	return append(c, phrase.Count(n, noun)+more)
}

// Record is the result of `evidence record`. Its streams are the captures that it saved.
type Record struct {
	Conform
	Skipped int `json:"skipped"` // exchanges that were passed on, and are not the surface's
}

// Layout is that of a check, with a count of what was not saved.
func (r *Record) Layout() Layout {
	l := r.Conform.Layout()
	if r.Skipped > 0 {
		l.addLine("passed on and not saved: %s", phrase.Count(r.Skipped, "other exchange"))
	}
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
