// Package impact says what a bump does to adapters. It compares resolved wire
// shapes, never schema names or line numbers, and does no I/O.
//
// The work has three layers:
//
//   - shapes.go walks an old and a new shape side by side, and lists each change
//     (change.go). It leaves the parts of a shape to types.go, values.go, limits.go,
//     fields.go, keys.go, constraints.go and overlap.go, and unions to unions.go and
//     variant.go. rename.go guesses what a lost name became. These files pair and word.
//     Whether a change narrows or widens is for [shape.Judge] to say (effect.go), and
//     unexplained.go asks it about whatever they have missed. This layer knows nothing of adapters.
//   - surface.go decides what those changes mean for one surface. It leaves the claims that
//     now fail to failures.go, the bound fields to claims.go, the objects that hold those
//     to around.go, and the user's own types to code.go and code_uses.go. What none of these is
//     about is left to routes.go, logins.go and replies.go. index.go finds a claim's changes.
//   - impact.go merges the findings of all surfaces into one list.
//
// Apart from these, rest.go counts the changed text that no finding is about.
package impact

import (
	"cmp"
	"slices"

	"evidence/internal/code"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
)

// Bump is one definition, judged against the old revision and against the new one.
type Bump struct {
	Before, After         *mapgen.Result
	CodeBefore, CodeAfter []*code.Result // the checks of the user's own types
}

// candidate is a finding that may yet be dropped as a repeat, or merged with others like it.
type candidate struct {
	finding.Finding
	change *changeID // the change that it reports, or nil if none is known
	gist   string    // its message without the names of variants, if it was made from a change
}

// Compare reports the claims that break, and then what else changes on the
// surfaces. A change that several paths lead to is reported once.
func Compare(bumps []Bump) finding.List {
	var candidates []candidate
	for _, bump := range bumps {
		oldFindings := bySurface(bump.Before.Findings)
		newFindings := bySurface(bump.After.Findings)
		for i, after := range bump.After.Surfaces {
			s := surface{
				bump:        bump,
				before:      bump.Before.Surfaces[i],
				after:       after,
				oldFindings: oldFindings[after.Name],
				newFindings: newFindings[after.Name],
				oldCode:     codeOf(bump.CodeBefore, bump.Before.Surfaces[i]),
				newCode:     codeOf(bump.CodeAfter, after),
				explained:   map[changeID]bool{},
			}
			candidates = append(candidates, s.compare()...)
		}
	}

	// The first report of a change is the one that is kept, so the gravest must come first.
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return finding.CompareSeverities(a.Severity, b.Severity)
	})
	return mergeAlike(dropRepeats(candidates))
}

func bySurface(findings finding.List) map[string]finding.List {
	groups := map[string]finding.List{}
	for _, f := range findings {
		groups[f.Surface] = append(groups[f.Surface], f)
	}
	return groups
}

// dropRepeats removes the candidates whose change an earlier one reports.
//
// A warning or a note is given once in all. An error is given once for each
// adapter, since each keeps or loses its map by its own errors. A claim that
// fails or is deprecated is never dropped, because the user has a line to mend for each.
func dropRepeats(candidates []candidate) []candidate {
	type adapterChange struct {
		adapter string
		change  changeID
	}
	reported := map[changeID]bool{}
	reportedTo := map[adapterChange]bool{}

	kept := candidates[:0]
	for _, c := range candidates {
		if c.change == nil {
			kept = append(kept, c)
			continue
		}

		key := adapterChange{c.Adapter, *c.change}
		isRepeat := reported[*c.change]
		if c.Severity == finding.Error {
			isRepeat = reportedTo[key]
		}
		isOfAClaim := c.Cause != "" || c.Rule == finding.FieldDeprecated
		if isRepeat && !isOfAClaim {
			continue
		}

		reported[*c.change] = true
		reportedTo[key] = true
		kept = append(kept, c)
	}
	return kept
}

// mergeAlike makes one finding, with a count, of those that say the same about
// the same path in several variants.
func mergeAlike(candidates []candidate) finding.List {
	var found finding.List
	positions := map[finding.Finding]int{}
	for _, c := range candidates {
		key := finding.Finding{
			Adapter:  c.Adapter,
			Surface:  c.Surface,
			At:       c.At,
			Severity: c.Severity,
			Wire:     c.Wire,
			Hint:     c.Hint,
			Message:  cmp.Or(c.gist, c.Message),
		}
		if i, ok := positions[key]; ok {
			found[i].Count = found[i].Times() + 1
			continue
		}
		positions[key] = len(found)
		found = append(found, c.Finding)
	}
	return found
}
