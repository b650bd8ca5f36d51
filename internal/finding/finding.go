// Package finding is the one way that any part of the tool reports something.
package finding

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// The process's exit codes.
const (
	ExitHolds      = 0
	ExitUsage      = 1
	ExitFails      = 2
	ExitIncomplete = 3
)

// Place is a line in a file of the user's or, with Pin, of upstream's.
type Place struct {
	Pin  string `json:"pin,omitempty"`
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

func (p Place) String() string {
	s := p.File
	if p.Pin != "" {
		s = p.Pin + ":" + s
	}
	if p.Line > 0 {
		s += ":" + strconv.Itoa(p.Line)
	}
	return s
}

// Finding is one thing that a run has to say. It is also an error, so that a
// function can return it with its rule, place and hint intact.
type Finding struct {
	Rule     Rule     `json:"rule"`
	Severity Severity `json:"severity"`
	Pin      string   `json:"pin,omitempty"`
	Adapter  string   `json:"adapter,omitempty"`
	Surface  string   `json:"surface,omitempty"`
	Wire     string   `json:"wire,omitempty"`
	Message  string   `json:"message"`
	Hint     string   `json:"hint,omitempty"`
	At       Place    `json:"at,omitzero"`
	Upstream Place    `json:"upstream,omitzero"`
	Was      Place    `json:"was,omitzero"`     // the upstream line before a bump
	Code     string   `json:"code,omitempty"`   // eventmap's error code
	Cause    Rule     `json:"cause,omitempty"`  // the rule that a claim fails under after a bump
	Count    int      `json:"count,omitempty"`  // how many like it this one stands for
	Detail   string   `json:"detail,omitempty"` // several lines, such as a diff
}

// New makes a finding with its rule's usual severity.
func New(rule Rule, format string, args ...any) Finding {
	return Finding{Rule: rule, Severity: rule.Severity(), Message: fmt.Sprintf(format, args...)}
}

// Fix sets the hint.
func (f Finding) Fix(format string, args ...any) Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

// In sets the place in the user's files.
func (f Finding) In(at Place) Finding {
	f.At = at
	return f
}

// From sets the place in upstream's files.
func (f Finding) From(upstream Place) Finding {
	f.Upstream = upstream
	return f
}

// Rated sets the severity.
func (f Finding) Rated(severity Severity) Finding {
	f.Severity = severity
	return f
}

func (f Finding) Error() string {
	if f.At.File == "" {
		return f.Message
	}
	return f.At.String() + ": " + f.Message
}

// List is the findings of a run.
type List []Finding

// Of unpacks an error. One that carries no finding becomes one under the
// fallback rule.
func Of(err error, fallback Rule) List {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all List
		for _, e := range joined.Unwrap() {
			all = append(all, Of(e, fallback)...)
		}
		return all
	}
	if f, ok := errors.AsType[Finding](err); ok {
		return List{f}
	}
	return List{New(fallback, "%v", err)}
}

// Is reports whether err is a finding under the rule.
func Is(err error, rule Rule) bool {
	f, ok := errors.AsType[Finding](err)
	return ok && f.Rule == rule
}

// Err packs the list as one error, nil when it is empty.
func (l List) Err() error {
	errs := make([]error, len(l))
	for i, f := range l {
		errs[i] = f
	}
	return errors.Join(errs...)
}

// Exit is the exit code that the findings call for: 1 wins over 2, and 2 over 3.
func (l List) Exit() int {
	code := ExitHolds
	for _, f := range l {
		switch {
		case f.Rule == InputInvalid || f.Rule == WriteFailed:
			return ExitUsage
		case f.Severity == Error:
			code = ExitFails
		case f.Rule == CheckIncomplete && code == ExitHolds:
			code = ExitIncomplete
		}
	}
	return code
}

// Holds reports whether the findings leave a run passing.
func (l List) Holds() bool { return l.Exit() == ExitHolds }

// Count is the number of findings of one severity.
func (l List) Count(severity Severity) int {
	n := 0
	for _, f := range l {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// Sorted puts errors first and notes last, otherwise keeps the order, and
// drops exact repeats.
func (l List) Sorted() List {
	seen := make(map[Finding]bool, len(l))
	out := make(List, 0, len(l))
	for _, f := range l {
		if !seen[f] {
			seen[f] = true
			out = append(out, f)
		}
	}
	rank := map[Severity]int{Error: 0, Warning: 1, Note: 2}
	slices.SortStableFunc(out, func(a, b Finding) int { return cmp.Compare(rank[a.Severity], rank[b.Severity]) })
	return out
}
