// Package command does the work of each command, in a file named after it.
//
// A command takes a loaded project and a request, and returns a typed result
// of package report. It prints nothing. It returns an error only when it has no
// result to show, as for a name that does not exist. All else goes into the
// result as findings, so that one run reports everything.
//
// The other files hold what several commands share: move.go and bump.go for
// moving a pin, root.go and target.go for naming a root or a surface,
// captures.go for checking captures, and input.go and apply.go for files.
package command

import (
	"slices"

	"evidence/internal/finding"
)

// invalid is the finding for a request that cannot be carried out as it was typed.
func invalid(format string, args ...any) finding.Finding {
	return finding.New(finding.InputInvalid, format, args...)
}

// underStrict does what --strict means in every command: a part that could not be judged keeps the run from passing.
func underStrict(strict bool, findings finding.List) finding.List {
	if strict {
		return findings.Strictly()
	}
	return findings
}

// union is the names in any of the lists, sorted and once each.
func union(lists ...[]string) []string {
	names := slices.Concat(lists...)
	slices.Sort(names)
	return slices.Compact(names)
}

// matching is the findings that pass a test.
func matching(findings finding.List, keep func(finding.Finding) bool) finding.List {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return !keep(f) })
}

// countRule is the number of findings under a rule.
func countRule(findings finding.List, rule finding.Rule) int {
	return len(matching(findings, func(f finding.Finding) bool { return f.Rule == rule }))
}
