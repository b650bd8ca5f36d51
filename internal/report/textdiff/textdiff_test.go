package textdiff_test

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"evidence/internal/report/textdiff"
	kit "evidence/internal/testkit"
)

// similarTexts makes two texts from one run of lines, of which each lacks a few.
// They always differ in the first line.
func similarTexts(random *rand.Rand) (before, after string) {
	const (
		lines         = 60
		distinctLines = 25
		dropOneIn     = 15
	)

	after = "first\n"
	for range lines {
		line := strconv.Itoa(random.IntN(distinctLines)) + "\n"
		if random.IntN(dropOneIn) > 0 {
			before += line
		}
		if random.IntN(dropOneIn) > 0 {
			after += line
		}
	}
	return before, after
}

func TestGitCanApplyTheDiff(t *testing.T) {
	repo := kit.NewRepo(t, t.TempDir())
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 30 {
		before, after := similarTexts(random)
		if round%2 == 1 {
			after = strings.TrimSuffix(after, "\n")
		}
		kit.Write(t, repo.Dir, kit.Files{"f": before})

		diff := textdiff.Unified("a/f", "b/f", before, after)
		if out, err := repo.Raw(diff, "apply"); err != nil {
			t.Fatal(out)
		}
		kit.Equal(t, kit.Read(t, repo.Dir, "f"), after)
	}
}
