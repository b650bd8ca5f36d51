package code

import (
	"cmp"
	"slices"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
)

// worstFirst ranks the rules. What stops the check comes first, then what stops the program, then what it loses.
var worstFirst = []finding.Rule{
	finding.CodeTooStrict,
	finding.RequiredUnsent,
	finding.TypeMismatch,
	finding.ValueAbsent,
	finding.EventAbsent,
	finding.FieldAbsent,
	finding.CodeLossy,
	finding.CheckPartial,
}

func compareGravity(a, b finding.Finding) int {
	rank := func(f finding.Finding) int { return slices.Index(worstFirst, cmp.Or(f.Cause, f.Rule)) }
	return cmp.Or(
		finding.CompareSeverities(a.Severity, b.Severity),
		cmp.Compare(rank(a), rank(b)),
		cmp.Compare(a.At.File, b.At.File),
		cmp.Compare(a.At.Line, b.At.Line),
	)
}

// withoutRepeats sorts faults from the worst, and makes one, with a count, of those that differ only in their variants.
func withoutRepeats(faults []*Fault) []*Fault {
	slices.SortStableFunc(faults, func(a, b *Fault) int { return compareGravity(a.Finding, b.Finding) })

	type repeat struct {
		ID
		message string
		excused bool
	}
	first := map[repeat]*Fault{}
	return slices.DeleteFunc(faults, func(f *Fault) bool {
		key := repeat{ID: f.ID(), excused: f.Excused}
		if f.Subject == "" {
			key.message = f.Message
		}
		earlier, isRepeat := first[key]
		if !isRepeat {
			first[key] = f
		} else if f.Subject != "" {
			earlier.Count = earlier.Times() + f.Times()
		}
		return isRepeat
	})
}

// Findings has a finding for each fault that is not excused. Each has a subject, by which a
// baseline can accept it, unless it is about the definition or about a file that cannot be read.
func (r *Result) Findings() finding.List {
	var findings finding.List
	for _, fault := range r.Faults {
		if !fault.Excused {
			findings = append(findings, fault.Finding)
		}
	}
	return findings
}

// maxListedItems is how many more items a folded finding names.
const maxListedItems = 8

// Fold makes one finding, with a count, of those that have one cause, and puts the worst first. It takes some of
// the results' own findings, which may have been given another rule or severity since. Notes are not folded.
func Fold(findings finding.List, results ...*Result) finding.List {
	type origin struct {
		surface, subject string
		at               finding.Place
	}
	originOf := func(f finding.Finding) origin { return origin{surface: f.Surface, subject: f.Subject, at: f.At} }
	faults := map[origin]*Fault{}
	for _, result := range results {
		for _, fault := range result.Faults {
			faults[originOf(fault.Finding)] = fault
		}
	}

	type group struct {
		cause    cause
		rule     finding.Rule
		severity finding.Severity
	}
	var folded finding.List
	positions := map[group]int{}
	items := map[int][]string{}
	for _, f := range findings {
		fault := faults[originOf(f)]
		if f.Subject == "" || fault == nil || f.Severity == finding.Note {
			folded = append(folded, f)
			continue
		}

		key := group{cause: fault.cause, rule: f.Rule, severity: f.Severity}
		i, isKnown := positions[key]
		if !isKnown {
			i = len(folded)
			positions[key] = i
			folded = append(folded, f)
		} else {
			folded[i].Count = folded[i].Times() + f.Times()
		}
		item := cmp.Or(fault.item, f.At.String())
		if !slices.Contains(items[i], item) {
			items[i] = append(items[i], item)
		}
	}

	for i, all := range items {
		if len(all) > 1 {
			folded[i].Message += "; likewise " + phrase.List(all[1:], maxListedItems)
		}
	}
	slices.SortStableFunc(folded, compareGravity)
	return folded
}
