package textdiff_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"evidence/internal/report/textdiff"
	kit "evidence/internal/testkit"
)

func TestGitCanApplyTheDiff(t *testing.T) {
	repo, random := kit.NewRepo(t, t.TempDir()), rand.New(rand.NewPCG(3, 4))
	for round := range 30 {
		before, after := "", "first\n"
		for range 60 {
			line := strconv.Itoa(random.IntN(25)) + "\n"
			if random.IntN(15) > 0 {
				before += line
			}
			if random.IntN(15) > 0 {
				after += line
			}
		}
		after = after[:len(after)-round%2]
		kit.Write(t, repo.Dir, kit.Files{"f": before})
		if out, err := repo.Raw(textdiff.Unified("a/f", "b/f", before, after), "apply"); err != nil {
			t.Fatal(out)
		}
		kit.Equal(t, kit.Read(t, repo.Dir, "f"), after)
	}
}
