// Package suggest finds the name that someone probably meant.
package suggest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"evidence/internal/finding/phrase"
)

const (
	// maxCompared is how many bytes of a name count. It bounds the work of one comparison, which is quadratic.
	maxCompared = 200

	// minContained is how long a name must be before it means something that another contains it.
	minContained = 3

	// maxCutOff is how many characters a name may lack at its end, and still count as cut short.
	maxCutOff = 2

	// maxListed is how many choices a hint lists.
	maxListed = 12
)

// candidate is a choice that is close to the name.
type candidate struct {
	choice  string
	penalty int
}

// Nearest returns up to n choices that are close to name, the closest first. Case,
// dashes and underscores make no difference. For "max_token", the order is:
//
//	maxToken          the same name
//	max_tokens        the name was cut short
//	max_taken         one edit away
//	max_token_count   many edits away, but it contains the name
//
// Choices that are equally close come in alphabetical order.
func Nearest(name string, choices []string, n int) []string {
	typed := normalize(name)
	var candidates []candidate
	for _, choice := range choices {
		if penalty, isClose := compare(typed, normalize(choice)); isClose {
			candidates = append(candidates, candidate{choice: choice, penalty: penalty})
		}
	}

	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.penalty, b.penalty), cmp.Compare(a.choice, b.choice))
	})
	candidates = slices.Compact(candidates)

	var nearest []string
	for _, c := range candidates[:min(n, len(candidates))] {
		nearest = append(nearest, c.choice)
	}
	return nearest
}

// compare reports whether two normalized names are close, and gives a penalty to rank them by.
func compare(typed, choice string) (penalty int, isClose bool) {
	// An edit costs two, which leaves room for a rank between no edit and one.
	const (
		cutShortPenalty = 1
		editPenalty     = 2
	)

	edits := levenshtein.ComputeDistance(typed, choice)
	if edits > allowedEdits(typed) && !oneContainsOther(typed, choice) {
		return 0, false
	}
	isCutShort := edits > 0 && edits <= maxCutOff && strings.HasPrefix(choice, typed)
	if isCutShort {
		return cutShortPenalty, true
	}
	return edits * editPenalty, true
}

// allowedEdits is a third of a name's length. A short name gets up to two, which
// is what swapping two letters takes, as long as two of its letters stay.
func allowedEdits(name string) int {
	forShortName := min(2, len(name)-2)
	return max(len(name)/3, forShortName)
}

func oneContainsOther(a, b string) bool {
	if min(len(a), len(b)) < minContained {
		return false
	}
	return strings.Contains(a, b) || strings.Contains(b, a)
}

// Distance is the number of edits between two names, ignoring case and separators.
func Distance(a, b string) int { return levenshtein.ComputeDistance(normalize(a), normalize(b)) }

var separatorRemover = strings.NewReplacer("_", "", "-", "")

func normalize(name string) string {
	name = name[:min(len(name), maxCompared)]
	return separatorRemover.Replace(strings.ToLower(name))
}

// Hint proposes the nearest choice, or else lists the choices. With no choices it is empty.
func Hint(name string, choices []string) string {
	if len(choices) == 0 {
		return ""
	}
	nearest := Nearest(name, choices, 1)
	if len(nearest) > 0 {
		return DidYouMean(nearest)
	}
	return "choose from " + phrase.List(choices, maxListed)
}

// DidYouMean words a proposal.
func DidYouMean(names []string) string { return "did you mean " + strings.Join(names, " or ") + "?" }
