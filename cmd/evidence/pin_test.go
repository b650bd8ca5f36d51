package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/ledger"
	kit "evidence/internal/testkit"
)

func sum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func recorded(p *kit.Project, name string) *ledger.Pin {
	var l ledger.Ledger
	kit.Check(p.T, json.Unmarshal([]byte(p.Read(ledgerFile)), &l))
	return l.Pins[name]
}

func TestPinRecordsTheCommitOfAnAnnotatedTag(t *testing.T) {
	w := pinned(t)
	pin := recorded(w.Project, "parrot")
	kit.Loose(t, []any{pin.Git, pin.Ref, pin.Commit, pin.Files[0].SHA256}, []any{w.url, "v1", w.v1, sum(example(t, "v1/openapi.yaml"))})
	w.Edit(ledgerFile, pin.ObservedAt, "2020-01-02")
	w.Unchanged(func() {
		w.Run(0, "pin", "parrot", w.url, "openapi.yaml", "--ref", "v1")
		w.Run(0, "pin", "parrot")
	})
}

func TestPinResolvesRefs(t *testing.T) {
	w := newWorld(t)
	for name, source := range map[string]string{"http": w.url, "local": w.upstream.Dir} {
		for ref, want := range map[string][2]string{"": {"main", w.v2}, w.v1: {"", w.v1}, strings.ToUpper(w.v1[:9]): {"", w.v1}, "v1": {"v1", w.v1}} {
			w.Run(0, "pin", name+ref, source, "openapi.yaml", "--ref", ref)
			pin := recorded(w.Project, name+ref)
			kit.Equal(t, [2]string{pin.Ref, pin.Commit}, want)
		}
		kit.Contains(t, w.Fails(finding.CommitAbsent, "pin", "x", source, "openapi.yaml", "--ref", "mian").Hint, "main")
	}
}

func TestPinMovesAddsDropsAndRemoves(t *testing.T) {
	w := newWorld(t)
	paths := func() []string { return recorded(w.Project, "p").Paths() }
	w.Run(0, "pin", "p", w.url, "docs/", "--ref", "main")
	kit.Loose(t, paths(), "[docs/faq.md docs/guide.md]")

	w.upstream.Git("rm", "-q", "docs/faq.md")
	tip := w.upstream.Commit(kit.Files{"docs/deep/new.md": "new", "a/b/c.json": "{}", "a/[id].ts": "x"})
	w.Run(0, "pin", "p", "**/*.json", "a/[id].ts")
	kit.Loose(t, paths(), "[a/[id].ts a/b/c.json docs/deep/new.md docs/guide.md]")
	kit.Equal(t, recorded(w.Project, "p").Commit, tip)

	w.Run(0, "pin", "p", "--drop", "docs/guide.md")
	w.Run(0, "pin", "p")
	kit.Loose(t, paths(), "[a/[id].ts a/b/c.json docs/deep/new.md]")
	w.Fails(finding.InputInvalid, "pin", "p", "--drop", "docs/guide.md")
	w.Fails(finding.InputInvalid, "pin", "p", "--drop", "a", "--drop", "docs")

	w.Write(kit.Files{"research/adapters/p.yaml": "surfaces: {s: {route: GET /}}"})
	w.Fails(finding.InputInvalid, "pin", "p", "--remove")
	w.Remove("research/adapters")
	w.Run(0, "pin", "p", "--remove")
	kit.Lacks(t, w.Read(ledgerFile), w.url)
}

func TestPinRefusesWhatIsNotAPlainFile(t *testing.T) {
	w := pinned(t)
	kit.Check(t, os.Symlink("../openapi.yaml", filepath.Join(w.upstream.Dir, "docs", "link.yaml")))
	w.upstream.Commit(kit.Files{"big.bin": "version https://git-lfs.github.com/spec/v1\noid sha256:abc123\nsize 5\n"})
	blob := w.upstream.Git("rev-parse", "HEAD:docs/faq.md")
	w.upstream.Git("update-index", "--add", "--cacheinfo", "160000,"+w.v1+",module", "--cacheinfo", "100644,"+blob+",docs/FAQ.md")
	w.upstream.Git("commit", "-qm", "Odd entries")
	w.Unchanged(func() {
		for paths, want := range map[string][]any{
			"big.bin":                 {"Git LFS pointer", "sha256:abc123"},
			"docs/link.yaml":          {"symlink", "../openapi.yaml"},
			"module":                  {"submodule", w.v1},
			"module/inside.json":      {"submodule", w.v1},
			"docs/faq.md docs/FAQ.md": {"letter case", "docs/faq.md", "docs/FAQ.md"},
		} {
			kit.Contains(t, w.Fails(finding.PathRefused, append([]string{"pin", "odd", w.url}, strings.Fields(paths)...)...).Message, want...)
		}
		kit.Contains(t, w.Fails(finding.PathAbsent, "pin", "odd", w.url, "openapi.yaml", "guide.md").Hint, "docs/guide.md")
		kit.Contains(t, w.Fails(finding.PathAbsent, "pin", "parrot", "openapi.yml").Hint, "openapi.yaml")
		w.Fails(finding.PathAbsent, "pin", "parrot", "*.proto")
		w.Fails(finding.InputInvalid, "pin", "parrot", "../outside")
	})
}

func TestTheDigestIsThatOfTheRawBlob(t *testing.T) {
	w := newWorld(t)
	const text = "commit $Format:%H$\nline two\n"
	w.upstream.Commit(kit.Files{".gitattributes": "spec.txt export-subst export-ignore eol=crlf\n", "spec.txt": text})
	w.Run(0, "pin", "p", w.url, "spec.txt")
	kit.Equal(t, recorded(w.Project, "p").Files[0].SHA256, sum(text))
}

func TestPinReadsAWorkTreeAndAMirror(t *testing.T) {
	w := newWorld(t)
	tree := filepath.Join(t.TempDir(), "tree")
	w.upstream.Git("worktree", "add", "-q", "-b", "old", tree, "v1")
	w.Run(0, "pin", "tree", tree, "openapi.yaml")
	kit.Equal(t, recorded(w.Project, "tree").Commit, w.v1)

	w.upstream.Git("clone", "-q", "--bare", ".", filepath.Join(w.root, "git.example.com", "acme", "parrot.git"))
	for i, mirror := range []string{w.root, w.host.URL} {
		w.Env = []string{"EVIDENCE_MIRROR=" + mirror}
		w.Cold()
		name := fmt.Sprint("m", i)
		kit.Contains(t, w.Run(0, "pin", name, "git.example.com/acme/parrot", "openapi.yaml"), "mirror")
		kit.Equal(t, recorded(w.Project, name).Git, "https://git.example.com/acme/parrot")
		kit.Contains(t, w.Run(0, "verify", "--upstream", name), "mirror in EVIDENCE_MIRROR answered")
		w.Fails(finding.CheckIncomplete, "pin", "other", "git.example.com/acme/other", "openapi.yaml")
	}
}

func TestABreakingBumpMovesThePinAndKeepsTheMap(t *testing.T) {
	w := pinned(t)
	before := w.Read(mapFile)
	w.Run(2, "pin", "parrot", "--ref", "v2")
	kit.Equal(t, recorded(w.Project, "parrot").Commit, w.v2)
	kit.Equal(t, w.Read(mapFile), before)
	w.Fails(finding.FieldAbsent, "verify")
	w.Edit(definitionFile, "{text: text}", "{text: content}")
	w.Fails(finding.MapDrift, "verify")
	w.Run(0, "generate")
	w.Run(0, "verify")
}
