package baseline

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/fetch/secret"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
)

// Mode says what a run does with a finding that has no entry.
type Mode int

// The modes.
const (
	Checking  Mode = iota // it stays as it is
	Accepting             // it is accepted, and gets an entry
)

// Run holds the findings of one run against a baseline.
type Run struct {
	File File

	mode    Mode
	allowed map[Key]int                         // by the file
	found   map[Key]int                         // in this run
	fresh   map[Key]bool                        // accepted in this run, whatever the file says
	ran     map[Scope]bool                      // true if it ran to its end, and false if only in part
	open    map[Scope]func(subject string) bool // see [Run.LeaveOpen]
	gone    map[Scope]string                    // why it can never run again
}

// NewRun starts a run in which nothing has been checked.
func NewRun(file File, mode Mode) *Run {
	r := &Run{
		File:    file,
		mode:    mode,
		allowed: map[Key]int{},
		found:   map[Key]int{},
		fresh:   map[Key]bool{},
		ran:     map[Scope]bool{},
		open:    map[Scope]func(string) bool{},
		gone:    map[Scope]string{},
	}
	for _, entry := range file.Entries {
		r.allowed[entry.Key] = entry.Count
	}
	return r
}

// MayAccept reports whether any finding of a scope could be accepted.
func (r *Run) MayAccept(scope Scope) bool {
	return r.mode == Accepting || slices.ContainsFunc(r.File.Entries, func(e Entry) bool { return e.Scope == scope })
}

// WouldAccept reports whether a finding of a scope is one that the run accepts. It changes nothing.
func (r *Run) WouldAccept(scope Scope, f finding.Finding) bool {
	key, ok := keyOf(scope, f)
	return ok && (r.mode == Accepting || r.allowed[key] > 0)
}

// Ran reports whether a scope was checked, in whole or in part.
func (r *Run) Ran(scope Scope) bool {
	_, ran := r.ran[scope]
	return ran
}

// Accept takes all the findings of one scope, and returns them with the accepted ones as notes.
func (r *Run) Accept(scope Scope, findings finding.List) finding.List {
	r.ran[scope] = !slices.ContainsFunc(findings, mayHideOthers)

	counts := map[Key]int{}
	for _, f := range findings {
		key, ok := keyOf(scope, f)
		switch {
		case !ok:
		case slices.Contains(kinds[scope.Kind].counted, f.Rule):
			counts[key] += f.Times()
		default:
			counts[key]++ // two of the user's types may have the same fault
		}
	}

	rated := slices.Clone(findings)
	for i, f := range findings {
		if key, ok := keyOf(scope, f); ok {
			r.found[key] = counts[key]
			rated[i] = r.rate(key, f)
		}
	}
	return rated
}

// CutShort records that a scope was checked only in part, for a reason that is not among its own findings.
func (r *Run) CutShort(scope Scope) { r.ran[scope] = false }

// LeaveOpen records which subjects a scope's check has not come to, though it ran to its end.
func (r *Run) LeaveOpen(scope Scope, isOpen func(subject string) bool) { r.open[scope] = isOpen }

// mayHideOthers holds for a finding that may have ended its check early. An entry
// that such a check did not find may well still occur.
func mayHideOthers(f finding.Finding) bool {
	return f.Rule == finding.CheckIncomplete || f.Severity == finding.Error && f.Subject == ""
}

// keyOf gives the key of a finding that can be accepted.
func keyOf(scope Scope, f finding.Finding) (Key, bool) {
	if f.Subject == "" || !scope.Kind.accepts(f.Rule) {
		return Key{}, false
	}
	subject := strings.ToValidUTF8(secret.Mask(f.Subject), "\uFFFD")
	return Key{Scope: scope, Rule: f.Rule, Severity: f.Lenient(), Subject: subject}, true
}

func (r *Run) rate(key Key, f finding.Finding) finding.Finding {
	allowed := r.allowed[key]
	switch {
	case f.Severity == finding.Note:
		return f // there is nothing to accept
	case r.mode == Accepting:
		r.fresh[key] = true
	case allowed == 0:
		return f
	case r.found[key] > allowed:
		f.Message += "; the baseline accepts it only " + times(allowed)
		return f
	}

	f.Adapter = key.Adapter
	f.Surface = key.Surface
	f.Accepted = true
	f.Message = "accepted: " + f.Message
	return f.Rated(finding.Note)
}

// Retire marks the scopes that can never be checked again. whyGone says why, or gives "" for one that still can.
func (r *Run) Retire(whyGone func(Scope) string) {
	asked := map[Scope]bool{}
	for _, entry := range r.File.Entries {
		if !asked[entry.Scope] {
			asked[entry.Scope] = true
			r.gone[entry.Scope] = whyGone(entry.Scope)
		}
	}
}

// State is what a run has shown of an entry.
type State string

// The states.
const (
	Occurs    State = "occurs"
	Stale     State = "stale"     // it occurs less often than it says, or never
	Unchecked State = "unchecked" // its check did not run
)

// StateOf says what the run has shown of an entry.
func (r *Run) StateOf(entry Entry) State {
	switch {
	case r.found[entry.Key] >= entry.Count:
		return Occurs
	case r.open[entry.Scope] != nil && r.open[entry.Scope](entry.Subject):
		return Unchecked
	case r.ran[entry.Scope] || r.gone[entry.Scope] != "":
		return Stale
	}
	return Unchecked
}

// Stale reports each stale entry, at its line.
func (r *Run) Stale() finding.List {
	var findings finding.List
	for _, entry := range r.File.Entries {
		if r.StateOf(entry) != Stale {
			continue
		}
		command := entry.pruneCommand()
		if r.gone[entry.Scope] != "" {
			command = "evidence baseline --prune"
		}
		f := finding.New(finding.BaselineStale, "%s: %s[%s] %s",
			cmp.Or(r.gone[entry.Scope], r.whyStale(entry)), entry.Severity, entry.Rule, entry.Subject)
		f.Adapter = entry.Adapter
		f.Surface = entry.Surface
		findings = append(findings, f.In(entry.At).Fix("run `%s`", command))
	}
	return findings
}

func (r *Run) whyStale(entry Entry) string {
	if n := r.found[entry.Key]; n > 0 {
		return entry.Label() + " has this only " + times(n) + " now"
	}
	return entry.Label() + " no longer has this"
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return phrase.Count(n, "time")
}
