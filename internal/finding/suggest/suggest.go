// Package suggest finds the name that someone probably meant.
package suggest

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/finding/phrase"

	"github.com/agnivade/levenshtein"
)

// longest bounds the work of one comparison, which is quadratic.
const longest = 200

// Nearest returns up to n choices that are close to name, the closest first.
func Nearest(name string, choices []string, n int) []string {
	type scored struct {
		choice   string
		distance int
	}
	var near []scored
	want := fold(name)
	for _, choice := range choices {
		have := fold(choice)
		d := levenshtein.ComputeDistance(want, have)
		contained := min(len(want), len(have)) >= 3 && (strings.Contains(have, want) || strings.Contains(want, have))
		if d <= max(len(want)/3, min(2, len(want)-2)) || contained {
			if d *= 2; d > 0 && strings.HasPrefix(have, want) && d <= 4 {
				d = 1 // a name that was cut short
			}
			near = append(near, scored{choice, d})
		}
	}
	slices.SortFunc(near, func(a, b scored) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.choice, b.choice))
	})
	near = slices.Compact(near)
	var out []string
	for _, s := range near[:min(n, len(near))] {
		out = append(out, s.choice)
	}
	return out
}

// Distance is the number of edits between two names, ignoring case and separators.
func Distance(a, b string) int { return levenshtein.ComputeDistance(fold(a), fold(b)) }

var separators = strings.NewReplacer("_", "", "-", "")

func fold(s string) string {
	return separators.Replace(strings.ToLower(s[:min(len(s), longest)]))
}

// Hint proposes the nearest choice, or else lists the choices.
func Hint(name string, choices []string) string {
	if near := Nearest(name, choices, 1); len(near) > 0 {
		return DidYouMean(near)
	}
	if len(choices) == 0 {
		return ""
	}
	return "choose from " + phrase.List(choices, 12)
}

// DidYouMean words a proposal.
func DidYouMean(names []string) string { return "did you mean " + strings.Join(names, " or ") + "?" }
