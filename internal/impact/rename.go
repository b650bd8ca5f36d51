package impact

import (
	"slices"

	"evidence/internal/finding/suggest"
)

// likelyRename guesses which of the added names an old one became, and returns
// its index. goneCount is the number of names that went, the old one among them.
//
// A name that is spelled alike is the best guess: "finished" became "finish".
// Failing that, if one name went and one came, they are taken for the same
// thing: "text" became "delta".
func likelyRename(old string, goneCount int, added []string) (index int, ok bool) {
	if nearest := suggest.Nearest(old, added, 1); len(nearest) > 0 {
		return slices.Index(added, nearest[0]), true
	}
	return 0, goneCount == 1 && len(added) == 1
}

// maxRenamePairs bounds the pairs of a lost and a new name that are weighed in one
// object or enum, so that a large one does not cost the square of its size.
const maxRenamePairs = 10_000

func renamesAreWorthGuessing(goneCount, addedCount int) bool {
	return goneCount*addedCount <= maxRenamePairs
}

func renameHint(newName string) string { return "likely renamed to " + newName }
