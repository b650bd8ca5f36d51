package mock

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evidence/internal/baseline"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/mock/script"
	"evidence/internal/shape"
	"evidence/internal/subprocess"
)

// findings words the failures, in the order of the cases.
func (s *search) findings() (found finding.List) {
	position := func(f failure) int { return slices.Index(s.cases, f.cases[0]) }
	slices.SortFunc(s.failures, func(a, b failure) int { return cmp.Compare(position(a), position(b)) })
	for _, f := range s.failures {
		if f.log.Refused == 0 {
			found = append(found, s.about(s.word(f)))
		} else {
			s.blameRequests(f)
		}
	}
	isSame := func(a, b finding.Finding) bool { return a.Subject == b.Subject }
	found = slices.CompactFunc(found, isSame) // several replies may have shrunk to the same cases
	if s.isAll {
		for _, why := range s.play.Unbuilt {
			found = append(found, s.about(finding.New(finding.CheckPartial,
				"no legal reply could be made with %s", why)))
		}
	}
	return found
}

// subjectSeparator stands between the cases of a subject, if they fail only together.
const subjectSeparator = " with "

// maxNamed is how many cases a message names.
const maxNamed = 3

func (s *search) word(f failure) finding.Finding {
	c := f.cases[0]
	var names, says []string
	class := script.Legal
	for _, each := range f.cases {
		names = append(names, each.Name)
		says = append(says, each.Says)
		// Among many, nothing shows that it is the one that matters.
		if each.Class != script.Legal && len(f.cases) <= maxNamed {
			class = each.Class
		}
	}
	what := c.Says
	switch {
	case len(f.cases) > 1 && f.isFlaky:
		what = "a reply with " + phrase.Count(len(f.cases), "change")
	case len(f.cases) > 1:
		what = "these together, though on none alone: " + phrase.List(says, maxNamed)
	}

	found := s.rate(f, class, what).From(c.Upstream)
	found.Wire = c.Wire
	found.Subject = baseline.Join(names, subjectSeparator)
	found.Detail = subprocess.Cause(s.clean(f.stderr))
	if found.Detail == "" && !f.succeeds {
		found.Detail = subprocess.LastLine(s.clean(f.stdout))
	}
	if example := s.play.Example(c); example != nil {
		found.Example = finding.JSON(doc.Compact(example))
	}

	return withRepeat(found, f)
}

func withRepeat(found finding.Finding, f failure) finding.Finding {
	repeat := "repeat it with"
	for _, c := range f.cases {
		repeat += " --case " + phrase.ShellWord(c.Name)
	}
	found.Hint = strings.TrimPrefix(found.Hint+"; "+repeat, "; ")
	return found
}

// blameRequests is for a case that led the client to a request which was refused. That has its own finding.
func (s *search) blameRequests(f failure) {
	for i, known := range s.requests {
		isSame := func(other finding.Finding) bool { return other == known }
		if slices.ContainsFunc(f.log.Findings, isSame) {
			s.requests[i] = withRepeat(known, f)
		}
	}
}

func (s *search) rate(f failure, class script.Class, what string) finding.Finding {
	how := f.state
	if f.timedOut {
		how = fmt.Sprintf("it did not end in %s", s.Exec.Timeout)
	}
	isRetrying := f.timedOut && f.log.served > 1

	var found finding.Finding
	switch {
	case f.isFlaky && f.lacksText != "":
		return finding.New(finding.CheckPartial, "the client lost text once, and then did not, on %s", what).
			Fix("it may exit before all its output is written")
	case f.isFlaky:
		return finding.New(finding.CheckPartial, "the client was wrong once, and then right, on %s (%s)", what, how).
			Fix("if its runs get in each other's way, give --jobs 1")
	case f.log.gaveUp:
		return finding.New(finding.CheckPartial,
			"the client sent more than %d different requests on %s", maxRequests, what).
			Fix("it then gets the plain reply, so its exit code shows nothing; have it take one turn")
	case class == script.Failure && isRetrying:
		return finding.New(finding.CheckPartial,
			"after %s the client was still trying again on %s", s.Exec.Timeout, what).
			Fix("turn its retries off, or raise --timeout")
	case class == script.Failure && f.timedOut:
		return finding.New(finding.FailureIgnored, "the client does not fail on %s: %s", what, how)
	case class == script.Failure:
		return finding.New(finding.FailureIgnored, "the client exits with 0 on %s", what)
	case f.cases[0].IsUnplaced:
		return finding.New(finding.CheckPartial,
			"the client fails on %s (%s), which may have come out of order", what, how).
			Fix("state the span that the event belongs in")
	case f.succeeds:
		found = finding.New(finding.ClientFails, "the client loses text on %s: its output lacks %s",
			what, shape.Excerpt(f.lacksText))
	default:
		found = finding.New(finding.ClientFails, "the client fails on %s (%s)", what, how)
	}

	if class == script.Later {
		found = found.Rated(finding.Warning)
	}
	if class == script.Later && s.strict {
		return found.Raised()
	}
	return found
}

// cannotCheck says why a run on the plain reply leaves nothing to compare the others with.
func (t *tester) cannotCheck(o outcome) finding.Finding {
	var f finding.Finding
	switch {
	case o.neverRan:
		f = finding.New(finding.CheckIncomplete, "could not start the client")
	case o.log.Refused > 0 && o.log.served == 0:
		f = finding.New(finding.CheckIncomplete, "the client's request is refused, so no reply was tried").
			Fix("mend the request, or accept it with `evidence baseline`")
	case o.log.served == 0:
		return t.neverAsked(o)
	case o.timedOut:
		f = finding.New(finding.CheckIncomplete, "the client did not end in %s on the plainest reply", t.Exec.Timeout).
			Fix("it must take one turn and exit; --timeout gives it longer")
	case o.succeeds:
		f = finding.New(finding.CheckIncomplete, "on the plainest reply the client's output lacks %s",
			shape.Excerpt(o.lacksText)).
			Fix("have it write the text to standard output as it is, or leave out --prints-text")
	default:
		f = finding.New(finding.CheckIncomplete, "the client fails on the plainest reply (%s)", o.state).
			Fix("to see that reply, run the mock without --exec; a capture or spans make it more like upstream's")
	}
	return t.withOutput(f, o)
}

// neverAsked is for a run in which the client did not get the reply that it was to be tried on.
func (t *tester) neverAsked(o outcome) finding.Finding {
	how := o.state
	if o.timedOut {
		how = fmt.Sprintf("it was stopped after %s", t.Exec.Timeout)
	}
	f := finding.New(finding.CheckIncomplete, "the client never sent the surface's request (%s)", how)
	if !o.log.isReached {
		f = finding.New(finding.CheckIncomplete, "the client never connected (%s)", how).
			Fix("have it use the address in %s; --env NAME passes on another variable", subprocess.URLVariable)
	}
	return t.withOutput(f, o)
}

// maxShownLines is how much of each of the client's streams a finding has.
const maxShownLines = 15

// withOutput adds the end of the client's output, and what it has asked for in vain.
func (t *tester) withOutput(f finding.Finding, o outcome) finding.Finding {
	var lines []string
	for _, output := range [][]byte{o.stdout, o.stderr} {
		all := slices.Collect(strings.Lines(strings.TrimSpace(string(t.clean(output)))))
		for _, line := range all[max(len(all)-maxShownLines, 0):] {
			if short := subprocess.LastLine([]byte(line)); short != "" {
				lines = append(lines, short)
			}
		}
	}
	f.Detail = strings.Join(lines, "\n")
	if asked := slices.Sorted(maps.Keys(o.log.unanswered)); asked != nil {
		f = f.Fix("it sent %s; %s", asked[0], o.log.unanswered[asked[0]])
	}
	return f
}

// clean takes the credentials out of what the client has printed. That must come before a cut, which may split one.
func (m *Mock) clean(output []byte) []byte { return []byte(m.redactor.Text(string(output))) }

// notes tells of the captures that the mock has done without, and of what it was asked for in vain.
func (m *Mock) notes(asked unanswered) (notes finding.List) {
	for _, file := range m.script.Unreadable {
		f := finding.New(finding.CaptureSkipped,
			"the mock cannot read all of this capture").In(finding.Place{File: file})
		notes = append(notes, m.about(f.Fix("`evidence conform` says why")))
	}
	for _, what := range slices.Sorted(maps.Keys(asked)) {
		f := finding.New(finding.MockUnanswered, "the mock did not answer %s", what).Fix("%s", asked[what])
		notes = append(notes, m.about(f))
	}
	return notes
}

// Notes is the findings of a server's log, with a note for each thing that it was asked for in vain.
func (m *Mock) Notes(log Log) finding.List {
	return slices.Concat(log.Findings, m.notes(log.unanswered))
}
