package fetch_test

import (
	"strings"
	"testing"

	"evidence/internal/fetch"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestResolve(t *testing.T) {
	f := newFixture(t)
	f.repo.Git("branch", "both", f.tip)
	f.repo.Git("tag", "both", f.second)

	tests := []struct{ name, ref, wantRef, wantCommit string }{
		{"no ref is the default branch", "", "main", f.tip},
		{"HEAD is the default branch", "HEAD", "main", f.tip},
		{"a branch", "main", "main", f.tip},
		{"an annotated tag gives its commit", "v1", "v1", f.first},
		{"a tag comes before a branch", "both", "both", f.second},
		{"a branch by its longer name", "heads/both", "heads/both", f.tip},
		{"a commit in capitals", strings.ToUpper(f.second), "", f.second},
		{"an odd number of a commit's digits", f.second[:9], "", f.second},
	}
	f.eachSource(t, func(t *testing.T, address string) {
		upstream := open(t, gitPin(address, ""))
		for _, test := range tests {
			t.Run(test.name, func(t *testing.T) {
				got, err := upstream.Resolve(t.Context(), test.ref)
				kit.Check(t, err)
				want := gitPin(address, test.wantCommit)
				want.Ref = test.wantRef
				kit.Equal(t, got, want)
			})
		}
	})
}

func TestResolveRefusesWhatNamesNoCommit(t *testing.T) {
	f := newFixture(t)
	blob := f.repo.Git("rev-parse", "HEAD:api.yaml")

	tests := []struct{ name, ref, hint string }{
		{"a misspelt branch", "mainn", "did you mean main?"},
		{"too few of a commit's digits", f.second[:6], "choose from"},
		{"the digits of a blob", blob[:10], "choose from"},
	}
	f.eachSource(t, func(t *testing.T, address string) {
		upstream := open(t, gitPin(address, ""))
		for _, test := range tests {
			t.Run(test.name, func(t *testing.T) {
				_, err := upstream.Resolve(t.Context(), test.ref)
				absent := onlyFinding(t, err, finding.CommitAbsent)
				kit.Equal(t, absent.Message, address+" has no branch, tag or commit "+test.ref)
				kit.Contains(t, absent.Hint, test.hint)
			})
		}
	})
}

func TestResolveWithNoDefaultBranch(t *testing.T) {
	f := newFixture(t)
	f.repo.Git("symbolic-ref", "HEAD", "refs/heads/gone")

	_, err := open(t, gitPin(f.repo.Dir, "")).Resolve(t.Context(), "")
	absent := onlyFinding(t, err, finding.CommitAbsent)
	kit.Contains(t, kit.Words(absent), "has no default branch", "name one with --ref", "main")
}

func TestADetachedHEADIsRecordedWithNoRef(t *testing.T) {
	f := newFixture(t)
	f.repo.Git("checkout", "-q", "--detach", f.second)

	got, err := open(t, gitPin(f.repo.Dir, "")).Resolve(t.Context(), "HEAD")
	kit.Check(t, err)
	kit.Equal(t, got, gitPin(f.repo.Dir, f.second))
}

func TestReleasesAreUpstreamsOwnRefs(t *testing.T) {
	f := newFixture(t)
	f.repo.Git("branch", "develop", f.second)
	f.repo.Git("branch", "old", f.first) // with this one, the API needs a second page

	f.eachSource(t, func(t *testing.T, address string) {
		releases, err := open(t, gitPin(address, "")).Releases(t.Context())
		kit.Check(t, err)
		kit.Equal(t, releases, []fetch.Release{
			{Name: "main", Revision: f.tip, Branch: true},
			{Name: "develop", Revision: f.second, Branch: true},
			{Name: "old", Revision: f.first, Branch: true},
			{Name: "v1", Revision: f.first},
		})
	})
}
