package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestACommitThatOnlyAForkHolds(t *testing.T) {
	w := pinned(t)
	fork := w.pullRequest()
	w.upstream.Git("update-ref", "-d", "refs/pull/7/head")
	for _, source := range []string{w.url, w.upstream.Dir} {
		w.Fails(finding.CommitUnreachable, "pin", "x", source, "openapi.yaml", "--ref", fork)
	}
	// The files are the same, so only upstream can tell.
	w.Edit(ledgerFile, w.v1, fork)
	w.Edit(ledgerFile, `"ref": "v1"`, `"ref": "main"`)
	w.Run(0, "generate")
	w.Run(0, "verify")
	w.Fails(finding.CommitUnreachable, "verify", "--upstream")

	w.Run(0, "pin", "parrot", "--ref", fork, "--allow-unreachable")
	kit.Contains(t, w.Read(ledgerFile), `"allow_unreachable": true`)
	kit.Contains(t, w.Run(0, "verify"), "warning[commit-unreachable]")
	kit.Contains(t, w.Run(0, "verify", "--upstream"), "warning[commit-unreachable]")
	w.Run(0, "pin", "parrot", "--ref", "v1")
	kit.Lacks(t, w.Read(ledgerFile), "allow_unreachable")
}

func TestATagMayNotMoveAndABranchMay(t *testing.T) {
	w := pinned(t)
	w.Run(0, "pin", "tip", w.url, "openapi.yaml", "--ref", "main")
	w.upstream.Commit(kit.Files{"later.txt": "x"})
	kit.Equal(t, kit.Rules(w.Findings(0, "verify", "--upstream")), "note binding-unobserved")
	w.upstream.Git("tag", "-f", "v1", w.v2)
	kit.Contains(t, w.Fails(finding.RefMoved, "verify", "--upstream").Message, w.v1, w.v2)
	w.upstream.Git("tag", "-d", "v1")
	kit.Contains(t, w.Run(0, "verify", "--upstream"), "warning[ref-moved]")
}

func TestACommitThatWasForcePushedAway(t *testing.T) {
	w := pinned(t)
	w.upstream.Git("checkout", "-q", "--orphan", "fresh")
	w.upstream.Commit(kit.Files{"rewritten": "x"})
	for _, command := range []string{"branch -M main", "tag -d v1 v2", "reflog expire --expire=now --all", "gc -q --prune=now"} {
		w.upstream.Git(strings.Fields(command)...)
	}
	warm := w.Cache
	w.Cold()
	w.Fails(finding.CommitAbsent, "verify")
	w.Cache = warm
	w.Run(0, "vendor")
	w.Cold()
	w.Run(0, "verify", "--offline")
	w.Fails(finding.CommitAbsent, "verify", "--upstream")
}

func TestAMirrorThatServesOtherBytes(t *testing.T) {
	w := newWorld(t)
	loose := func(rev string) string {
		id := w.upstream.Git("rev-parse", rev)
		return filepath.Join(w.upstream.Dir, ".git", "objects", id[:2], id[2:])
	}
	kit.Check(t, os.Rename(loose("v2:openapi.yaml"), loose("v1:openapi.yaml")))
	w.Fails(finding.ProofInvalid, "pin", "p", w.upstream.Dir, "openapi.yaml", "--ref", "v1")
}
