package report

import (
	"fmt"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/mock"
	"evidence/internal/mock/script"
)

// MockServed is the result of `evidence mock` as a server.
type MockServed struct {
	Outcome
	Requests int `json:"requests"`
	Refused  int `json:"refused"`
}

// Layout counts the requests.
func (r *MockServed) Layout() Layout {
	var l Layout
	l.addClosing("%s, %d refused", phrase.Count(r.Requests, "request"), r.Refused)
	return l
}

// MockCases is the result of `evidence mock --list`.
type MockCases struct {
	Outcome
	Cases []*script.Case `json:"cases"`
}

// Layout has a line for each case: its class, and its name.
func (r *MockCases) Layout() Layout {
	var l Layout
	for _, c := range r.Cases {
		l.addLine("%-7s  %s", c.Class, c.Name)
	}
	return l
}

// MockRun is the result of `evidence mock --exec`.
type MockRun struct {
	Outcome
	Tally   mock.Tally     `json:"tally"`
	Covered []mock.Covered `json:"covered"`
}

const maxListedEvents = 6

// Layout counts the cases, and says how much of upstream's shape they have sent. Those that failed are findings.
func (r *MockRun) Layout() Layout {
	var l Layout
	for _, c := range r.Covered {
		l.addClosing("%s: sent %s, %s and %s", repliesOf(c),
			shareOf(c.Events, "event"), shareOf(c.Fields, "field"), shareOf(c.Values, "enum value"))
		if len(c.Unsent) > 0 {
			l.addClosing("  not sent: %s", phrase.List(c.Unsent, maxListedEvents))
		}
	}
	if t := r.Tally; t.Cases > 0 {
		l.addClosing("%d of %s passed, %d failed%s%s, in %s of the client", t.Passed, phrase.Count(t.Cases, "case"),
			t.Failed, acceptedShare(t.Accepted), hiddenShare(t.Hidden), phrase.Count(t.Runs, "run"))
	}
	l.addClosing("%s", Verdict(r.Findings))
	return l
}

func repliesOf(c mock.Covered) string {
	name := "streams"
	if c.Reply != "stream" {
		name = "whole replies"
	}
	if c.From == "" {
		return name + " made from the map"
	}
	return name + " made from " + c.From
}

func shareOf(share script.Share, noun string) string {
	return fmt.Sprintf("%d of %s", share.Sent, phrase.Count(share.Declared, noun))
}

func hiddenShare(hidden int) string {
	if hidden == 0 {
		return ""
	}
	return fmt.Sprintf(", %d not tried since they build on those", hidden)
}

// fold makes one finding of those that are about the same change, in several events.
func (r *MockRun) fold(findings finding.List) finding.List {
	keyOf := func(f finding.Finding) finding.Finding {
		change, _, isInEvent := strings.Cut(f.Message, " in the ")
		if f.Wire == "" || !isInEvent || f.Rule == finding.RequestInvalid {
			return finding.Finding{}
		}
		return finding.Finding{Rule: f.Rule, Severity: f.Severity, Message: change, Upstream: f.Upstream}
	}
	return foldNotes(foldBy(findings, keyOf, func(group finding.List) finding.Finding {
		first := group[0]
		first.Hint += fmt.Sprintf("; the same is in %s, and %s", phrase.Count(len(group)-1, "other case"), verboseHint)
		return first
	}))
}
