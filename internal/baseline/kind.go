package baseline

import (
	"slices"

	"evidence/internal/finding"
)

// Kind is a check whose findings can be accepted.
type Kind string

// The kinds. A new one needs a row in kinds, its name in the schema, and a check that calls [Run.Accept].
const (
	Code    Kind = "code"    // the user's own wire types
	Capture Kind = "capture" // one recorded stream
	Case    Kind = "case"    // the suite, against the user's program
	Mock    Kind = "mock"    // the mock's cases, against the user's client
)

type traits struct {
	noun    string
	rules   []finding.Rule // those that it can accept
	perFile bool           // each file is a scope of its own
	counted []finding.Rule // those of which one more occurrence is a new fault
	flags   string         // what `evidence baseline ADAPTER/SURFACE` needs to run it, if verify does not
}

var captureRules = []finding.Rule{
	finding.FrameInvalid, finding.FrameUnknown, finding.StreamTruncated, finding.RequestInvalid, finding.TextUnread,
	finding.StreamOrder,
}

var kinds = map[Kind]traits{
	Code: {
		noun: "the code",
		rules: []finding.Rule{
			finding.CodeTooStrict, finding.CodeLossy, finding.FieldAbsent, finding.EventAbsent,
			finding.TypeMismatch, finding.ValueAbsent, finding.RequiredUnsent,
		},
		counted: []finding.Rule{finding.CodeTooStrict},
	},
	Capture: {
		noun:    "a capture",
		rules:   captureRules,
		perFile: true,
		counted: captureRules,
	},
	Case: {
		noun:  "the suite",
		rules: []finding.Rule{finding.CaseFailed},
		flags: "--exec CMD",
	},
	Mock: {
		noun:  "the client",
		rules: []finding.Rule{finding.ClientFails, finding.FailureIgnored, finding.RequestInvalid},
		flags: "--mock --exec CMD",
	},
}

func (k Kind) accepts(rule finding.Rule) bool { return slices.Contains(kinds[k].rules, rule) }

// pruneCommand is what drops a scope's stale entries.
func (s Scope) pruneCommand() string {
	if flags := kinds[s.Kind].flags; flags != "" {
		return "evidence baseline " + s.Target() + " --prune " + flags
	}
	return "evidence baseline --prune"
}
