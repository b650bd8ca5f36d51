// Package finding is the one way that any part of the tool reports something.
//
// A [Finding] (finding.go) says what is wrong, where, and how to mend it, under
// one of the rules in rules.go. A run collects its findings in a [List]
// (list.go), which alone decides the exit code. A finding is built in a chain:
//
//	finding.New(finding.FieldAbsent, "there is no field %q", name).In(place).Fix("did you mean %s?", nearest)
package finding

import (
	"cmp"
	"fmt"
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

// Place is a line in a file of the user's or, with Pin, of upstream's.
type Place struct {
	Pin  string `json:"pin,omitempty"`
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

// String gives "pin:file:line", without the parts that the place lacks.
func (p Place) String() string {
	text := p.File
	if p.Pin != "" {
		text = p.Pin + ":" + text
	}
	if p.Line > 0 {
		text += ":" + strconv.Itoa(p.Line)
	}
	return text
}

// Finding is one thing that a run has to say. It is also an error, so that a
// function can return it with its rule, place and hint intact.
type Finding struct {
	Rule     Rule     `json:"rule"`
	Severity Severity `json:"severity"`

	// What it is about.
	Pin     string `json:"pin,omitempty"`
	Adapter string `json:"adapter,omitempty"`
	Surface string `json:"surface,omitempty"`
	Wire    string `json:"wire,omitempty"` // a path in a frame or a request

	// What is wrong, and what to do about it.
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`

	// Where to look.
	At       Place `json:"at,omitzero"`       // in the user's files
	Upstream Place `json:"upstream,omitzero"` // in upstream's files
	Was      Place `json:"was,omitzero"`      // the upstream line before a bump

	// The addresses of those two lines, where a command gives them.
	UpstreamLink string `json:"upstream_link,omitempty"`
	WasLink      string `json:"was_link,omitempty"`

	// What only some rules have.
	Code   string `json:"code,omitempty"`   // eventmap's error code
	Cause  Rule   `json:"cause,omitempty"`  // the rule that a claim fails under after a bump
	Count  int    `json:"count,omitempty"`  // how many like it this one stands for
	Detail string `json:"detail,omitempty"` // several lines, such as a diff

	// Example is a whole message that shows the fault.
	Example JSON `json:"example,omitempty"`

	// Subject names what is wrong, with no line number, so that a baseline can accept it. It is
	// the same after any change to a file that leaves the fault as it is.
	Subject string `json:"-"`

	// Accepted marks a note that would be more than that, but for the baseline.
	Accepted bool `json:"accepted,omitempty"`

	// lenient is the severity that --strict has raised. See [Finding.Raised].
	lenient Severity

	// strict marks a check-partial that keeps the run from passing. See [List.Strictly].
	strict bool
}

// JSON is the text of a JSON value. It is written as that value, and not as a string.
type JSON string

// MarshalJSON gives the text as it is.
func (j JSON) MarshalJSON() ([]byte, error) { return []byte(j), nil }

// UnmarshalJSON keeps the text as it is.
func (j *JSON) UnmarshalJSON(text []byte) error {
	*j = JSON(text)
	return nil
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

// Times is how many faults the finding stands for. One that stands alone may have no count.
func (f Finding) Times() int { return max(f.Count, 1) }

// Rated sets the severity.
func (f Finding) Rated(severity Severity) Finding {
	f.Severity = severity
	return f
}

// Raised makes an error of a finding because of --strict. To a baseline it stays the same finding.
func (f Finding) Raised() Finding {
	f.lenient = f.Lenient()
	return f.Rated(Error)
}

// Lenient is the severity that the finding has without --strict.
func (f Finding) Lenient() Severity { return cmp.Or(f.lenient, f.Severity) }

func (f Finding) Error() string {
	if f.At.File == "" {
		return f.Message
	}
	return f.At.String() + ": " + f.Message
}
