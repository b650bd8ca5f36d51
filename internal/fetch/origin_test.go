package fetch_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// verdict is a finding without its words.
type verdict struct {
	rule     finding.Rule
	severity finding.Severity
}

func verdicts(found finding.List) []verdict {
	var all []verdict
	for _, f := range found {
		all = append(all, verdict{rule: f.Rule, severity: f.Severity})
	}
	return all
}

var (
	tagMoved    = verdict{finding.RefMoved, finding.Error}
	refLost     = verdict{finding.RefMoved, finding.Warning}
	unreachable = verdict{finding.CommitUnreachable, finding.Error}
	exempted    = verdict{finding.CommitUnreachable, finding.Warning}
	absent      = verdict{finding.CommitAbsent, finding.Error}
	unchecked   = verdict{finding.OriginUnchecked, finding.OriginUnchecked.Severity()}
)

func TestConfirm(t *testing.T) {
	f := newFixture(t)
	f.repo.Git("branch", "old", f.first)
	released := f.repo.Git("commit-tree", "-p", f.first, "-m", "Fix", f.first+"^{tree}")
	f.repo.Git("tag", "v1.1", f.repo.Git("commit-tree", "-p", released, "-m", "Release", f.first+"^{tree}"))
	unknown := strings.Repeat("a", 40)

	tests := []struct {
		name, ref, commit string
		exempt            bool
		want              []verdict
	}{
		{name: "a tag at the commit", ref: "v1", commit: f.first},
		{name: "a branch that has moved on", ref: "main", commit: f.second},
		{name: "a commit in the default branch", commit: f.second},
		{name: "a commit that only a tag leads to", commit: released},
		{name: "a tag that has moved", ref: "v1", commit: f.second, want: []verdict{tagMoved}},
		{name: "a branch that was reset", ref: "old", commit: f.second, want: []verdict{refLost}},
		{name: "a branch that is gone", ref: "gone", commit: f.second, want: []verdict{refLost}},
		{name: "a pull request's commit", commit: f.proposed, want: []verdict{unreachable}},
		{name: "a pull request's ref", ref: "pull/1/head", commit: f.proposed, want: []verdict{unreachable}},
		{name: "a pull request under a tag", ref: "v1", commit: f.proposed, want: []verdict{tagMoved, unreachable}},
		{name: "an exemption", commit: f.proposed, exempt: true, want: []verdict{exempted}},
		{name: "no exemption for an absent commit", commit: unknown, exempt: true, want: []verdict{absent}},
	}
	f.eachHost(t, func(t *testing.T, address string) {
		for _, test := range tests {
			t.Run(test.name, func(t *testing.T) {
				pin := gitPin(address, test.commit)
				pin.Ref = test.ref
				pin.AllowUnreachable = test.exempt

				found := open(t, pin).Confirm(t.Context(), pin)
				kit.Equal(t, verdicts(found), test.want)
				for _, each := range found {
					kit.Equal(t, each.Pin, "parrot")
					kit.Equal(t, each.At, pinLine)
				}
			})
		}
	})
}

func TestAFolderIsCheckedButVouchesForNothing(t *testing.T) {
	f := newFixture(t)
	for _, test := range []struct {
		name, commit string
		want         []verdict
	}{
		{"a merged commit", f.second, []verdict{unchecked}},
		{"a pull request's commit", f.proposed, []verdict{unchecked, unreachable}},
	} {
		t.Run(test.name, func(t *testing.T) {
			pin := gitPin(f.repo.Dir, test.commit)
			kit.Equal(t, verdicts(open(t, pin).Confirm(t.Context(), pin)), test.want)
		})
	}
}

func TestAHistoryWithAGapGivesNoVerdict(t *testing.T) {
	f := newFixture(t)
	shallow := filepath.Join(t.TempDir(), "shallow")
	f.repo.Git("clone", "-q", "--depth=1", "--no-tags", "file://"+f.repo.Dir, shallow)

	pin := gitPin(shallow, f.first)
	found := open(t, pin).Confirm(t.Context(), pin)
	incomplete := onlyFinding(t, found[1:].Err(), finding.CheckIncomplete)
	kit.Contains(t, incomplete.Message, "its history is cut short at "+f.second)
}

// redirectTo starts a host that sends every request on to another one.
func redirectTo(t *testing.T, target *kit.Host) *kit.Host {
	return kit.NewHost(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, target.URL+r.URL.RequestURI(), http.StatusMovedPermanently)
	}))
}

func TestARepositoryThatMovedIsReported(t *testing.T) {
	f := newFixture(t)
	host, address := f.serveGit(t)
	pin := gitPin(redirectTo(t, host).URL+"/acme/parrot", f.first)
	pin.Ref = "v1"

	moved := onlyFinding(t, open(t, pin).Confirm(t.Context(), pin).Err(), finding.UpstreamMoved)
	kit.Equal(t, moved.Message, pin.Git+" now answers at "+address)
	kit.Contains(t, moved.Hint, address, "--ref v1")
}
