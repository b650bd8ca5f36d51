package finding

import (
	"cmp"
	"errors"
	"slices"
)

// The process's exit codes.
const (
	ExitHolds      = 0 // every check ran and passed
	ExitUsage      = 1 // the input could not be read, or the output written
	ExitFails      = 2 // a check found an error
	ExitIncomplete = 3 // no check failed, but one could not run
)

// List is the findings of a run.
type List []Finding

// Of unpacks an error into its findings, and so undoes [List.Err]. An error that
// carries no finding becomes one under the fallback rule.
func Of(err error, fallback Rule) List {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all List
		for _, part := range joined.Unwrap() {
			all = append(all, Of(part, fallback)...)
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

// Exit is the exit code that the findings call for. ExitUsage wins over
// ExitFails, and that over ExitIncomplete.
func (l List) Exit() int {
	code := ExitHolds
	for _, f := range l {
		switch {
		case f.Rule == InputInvalid || f.Rule == WriteFailed:
			return ExitUsage
		case f.Severity == Error:
			code = ExitFails
		case f.leavesIncomplete() && code == ExitHolds:
			code = ExitIncomplete
		}
	}
	return code
}

// leavesIncomplete reports whether a run with this finding cannot be called a pass.
func (f Finding) leavesIncomplete() bool {
	return f.Rule == CheckIncomplete || f.strict
}

// Strictly returns a copy in which each check-partial calls for ExitIncomplete, as
// --strict asks. It stays a warning, since nothing was found to be wrong.
func (l List) Strictly() List {
	strict := slices.Clone(l)
	for i, f := range strict {
		strict[i].strict = f.Rule == CheckPartial
	}
	return strict
}

// Holds reports whether the findings leave a run passing.
func (l List) Holds() bool { return l.Exit() == ExitHolds }

// IsPartial reports whether some check could not judge a part. Such a run may hold, but is no plain pass.
func (l List) IsPartial() bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Rule == CheckPartial })
}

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

var severityOrder = map[Severity]int{Error: 0, Warning: 1, Note: 2}

// CompareSeverities puts the graver of two severities first.
func CompareSeverities(a, b Severity) int { return cmp.Compare(severityOrder[a], severityOrder[b]) }

// Sorted returns a copy with errors first and notes last, and without exact
// repeats. Findings of one severity keep their order.
func (l List) Sorted() List {
	seen := make(map[Finding]bool, len(l))
	unique := make(List, 0, len(l))
	for _, f := range l {
		if !seen[f] {
			seen[f] = true
			unique = append(unique, f)
		}
	}

	slices.SortStableFunc(unique, func(a, b Finding) int { return CompareSeverities(a.Severity, b.Severity) })
	return unique
}
