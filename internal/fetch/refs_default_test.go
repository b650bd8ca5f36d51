package fetch_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestTheDefaultBranchIsRecordedUnderANameThatLeadsToIt(t *testing.T) {
	for _, test := range []struct{ name, branch, wantRef string }{
		{"a name that ends in HEAD", "AHEAD", "AHEAD"},
		{"a last part that is HEAD", "release/HEAD", "release/HEAD"},
		{"a name that a tag has too", "v1", "heads/v1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t)
			f.repo.Git("branch", "-m", test.branch)
			upstream := open(t, gitPin(f.repo.Dir, ""))

			pin, err := upstream.Resolve(t.Context(), "")
			kit.Check(t, err)
			kit.Equal(t, pin.Ref, test.wantRef)

			again, err := upstream.Resolve(t.Context(), pin.Ref)
			kit.Check(t, err)
			kit.Equal(t, again.Commit, f.tip)
		})
	}
}
