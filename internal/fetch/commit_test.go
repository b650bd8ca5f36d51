package fetch_test

import (
	"context"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"evidence/internal/digest"
	"evidence/internal/fetch"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestReadGivesFilesWithTheirProof(t *testing.T) {
	f := newFixture(t)
	tests := []struct{ name, commit, spec string }{
		{"a commit that a tag names", f.first, "version: 1\n"},
		{"a commit that no ref names", f.second, "version: 2\n"},
	}
	f.eachSource(t, func(t *testing.T, address string) {
		for _, test := range tests {
			t.Run(test.name, func(t *testing.T) {
				emptyCache(t)
				pin := gitPin(address, test.commit)
				want := fetch.Want{Files: []string{"api.yaml", "docs/guide/use.md"}}
				content, err := open(t, pin).Read(t.Context(), pin, want)
				kit.Check(t, err)
				kit.Equal(t, texts(content), kit.Files{"api.yaml": test.spec, "docs/guide/use.md": "Like so.\n"})

				commit, _ := digest.ParseID(test.commit)
				for name, data := range content.Files {
					kit.Check(t, content.Proof.Check(commit, name, data))
				}
			})
		}
	})
}

func TestACommitThatUpstreamLacks(t *testing.T) {
	f := newFixture(t)
	f.eachSource(t, func(t *testing.T, address string) {
		pin := gitPin(address, strings.Repeat("a", 40))
		absent := failToLoad(t, open(t, pin), pin, finding.CommitAbsent)
		kit.Equal(t, absent.Message, address+" does not have the commit "+pin.Commit)
		kit.Equal(t, absent.At, pinLine)
	})
}

func TestOnlyTheWantedFilesAreDownloaded(t *testing.T) {
	f := newFixture(t)
	f.allowPartialFetches(t)
	noise := make([]byte, 200_000) // which cannot be compressed
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	commit := f.repo.Commit(kit.Files{"noise.bin": string(noise)})
	host, address := f.serveGit(t)

	pin := gitPin(address, commit)
	pin.Files = describe(kit.Files{"api.yaml": "version: 3\n"})
	mustLoad(t, open(t, pin), pin)
	if moved := host.Bytes.Load(); moved > int64(len(noise)/10) {
		t.Errorf("it moved %d bytes", moved)
	}
}

func TestLoadChecksEachFileAgainstTheLedger(t *testing.T) {
	f := newFixture(t)
	fileLine := finding.Place{File: pinLine.File, Line: 9}

	t.Run("its digest", func(t *testing.T) {
		pin := f.firstPin(f.repo.Dir)
		genuine := pin.Files[0].SHA256
		pin.Files[0].SHA256 = digest.SHA256([]byte("other"))
		pin.Files[0].At = fileLine

		mismatch := failToLoad(t, open(t, pin), pin, finding.DigestMismatch)
		kit.Contains(t, mismatch.Message, "the ledger has sha256 "+pin.Files[0].SHA256, genuine)
		kit.Equal(t, mismatch.At, fileLine)
		kit.Equal(t, mismatch.Upstream, finding.Place{Pin: "parrot", File: "api.yaml"})
	})
	t.Run("its size", func(t *testing.T) {
		pin := f.firstPin(f.repo.Dir)
		pin.Files[0].Size = new(99)
		mismatch := failToLoad(t, open(t, pin), pin, finding.DigestMismatch)
		kit.Contains(t, mismatch.Message, "the ledger has size 99", "has 11")
	})
	t.Run("but no size that the ledger lacks", func(t *testing.T) {
		pin := f.firstPin(f.repo.Dir)
		pin.Files[0].Size = nil
		kit.Equal(t, mustLoad(t, open(t, pin), pin), firstFiles)
	})
}

func TestBytesThatDoNotHashToTheirIDAreRefused(t *testing.T) {
	f := newFixture(t)
	host, address := f.serveGitHub(t)
	for _, test := range []struct {
		name, endpoint string
		rule           finding.Rule
		message        string
	}{
		{"a blob", "/git/blobs/", finding.ProofInvalid, "sent bytes for the blob"},
		{"a tree", "/git/trees/", finding.ProofInvalid, "sent bytes for the tree"},
		{"a commit", "/git/commits/", finding.CheckIncomplete, "the commit cannot be rebuilt"},
	} {
		t.Run(test.name, func(t *testing.T) {
			cache := emptyCache(t)
			host.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
				if !strings.Contains(r.URL.Path, test.endpoint) {
					return false
				}
				kit.Reply(w, http.StatusOK, map[string]string{"message": "other bytes"})
				return true
			})

			pin := f.firstPin(address)
			kit.Contains(t, failToLoad(t, open(t, pin), pin, test.rule).Message, test.message)
			for _, entry := range kit.Tree(t, cache) {
				kit.Lacks(t, entry, "other bytes")
			}
		})
	}
}

func TestACommitIsRebuiltFromTheAPI(t *testing.T) {
	f := newFixture(t)
	_, address := f.serveGitHub(t)
	headers := "tree " + f.repo.Git("rev-parse", "v1^{tree}") + "\n" +
		"author Ann <ann@example.com> 1700000000 +0545\n" +
		"committer Bob <bob@example.com> 1700000100 -0800\n"

	for _, test := range []struct{ name, raw string }{
		{"two time zones", headers + "\nChange\n"},
		{"a message with no line end", headers + "\nChange"},
		{"a signature", headers + "gpgsig -----BEGIN-----\n \n abc\n -----END-----\n\nChange\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			commit, err := f.repo.Raw(test.raw, "hash-object", "-t", "commit", "-w", "--stdin")
			kit.Check(t, err)
			pin := f.firstPin(address)
			pin.Commit = strings.TrimSpace(commit)
			kit.Equal(t, mustLoad(t, open(t, pin), pin), firstFiles)
		})
	}
}

func TestAHostThatCannotAnswerGivesNoVerdict(t *testing.T) {
	f := newFixture(t)

	t.Run("git refuses", func(t *testing.T) {
		host, address := f.serveGit(t)
		answerAll(host, http.StatusForbidden)
		pin := f.firstPin(address)
		incomplete := failToLoad(t, open(t, pin), pin, finding.CheckIncomplete)
		kit.Equal(t, incomplete.Message, "could not check parrot: "+address+": it answered 403 Forbidden")
	})
	t.Run("git and the API both hide the repository", func(t *testing.T) {
		host, address := f.serveGitHub(t)
		answerAll(host, http.StatusNotFound)
		pin := f.firstPin(address)
		incomplete := failToLoad(t, open(t, pin), pin, finding.CheckIncomplete)
		kit.Contains(t, incomplete.Message, "it answered 404 Not Found; over GitHub's API", "no token is set")
	})
	t.Run("the run is interrupted", func(t *testing.T) {
		_, address := f.serveGit(t)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		pin := f.firstPin(address)
		_, err := fetch.Load(ctx, open(t, pin), pin)
		kit.Equal(t, onlyFinding(t, err, finding.CheckIncomplete).Message, "could not check parrot: interrupted")
	})
}
