package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestPinRecordsTheCommitOfAnAnnotatedTag(t *testing.T) {
	w := pinned(t)
	pin := recorded(w.Project, "parrot")
	kit.Equal(t, pin.Git, w.url)
	kit.Equal(t, pin.Ref, "v1")
	kit.Equal(t, pin.Commit, w.v1)
	kit.Equal(t, pin.Files[0].SHA256, sha256Of(example(t, "v1/openapi.yaml")))

	// Pinning it again changes nothing, not even the date.
	w.Edit(ledgerFile, pin.ObservedAt, "2020-01-02")
	w.Unchanged(func() {
		w.Run(0, "pin", "parrot", w.url, "openapi.yaml", "--ref", "v1")
		w.Run(0, "pin", "parrot")
	})
}

func TestPinResolvesRefs(t *testing.T) {
	w := newWorld(t)
	cases := []struct{ name, typed, wantRef, wantCommit string }{
		{name: "the default branch", typed: "", wantRef: "main", wantCommit: w.v2},
		{name: "a commit", typed: w.v1, wantCommit: w.v1},
		{name: "an abbreviated commit in capitals", typed: strings.ToUpper(w.v1[:9]), wantCommit: w.v1},
		{name: "a tag", typed: "v1", wantRef: "v1", wantCommit: w.v1},
	}
	for kind, source := range map[string]string{"http": w.url, "local": w.upstream.Dir} {
		for _, c := range cases {
			t.Run(kind+"/"+c.name, func(t *testing.T) {
				p := kit.NewProject(t)
				p.Run(0, "pin", "p", source, "openapi.yaml", "--ref", c.typed)
				kit.Equal(t, recorded(p, "p").Ref, c.wantRef)
				kit.Equal(t, recorded(p, "p").Commit, c.wantCommit)
			})
		}
		misspelt := w.Fails(finding.CommitAbsent, "pin", "p", source, "openapi.yaml", "--ref", "mian")
		kit.Contains(t, misspelt.Hint, "main")
	}
}

// Dropping a file needs no word from upstream, but a new source always does.
func TestADropAtANewSourceStillConfirmsTheOrigin(t *testing.T) {
	w := newWorld(t)
	w.Run(0, "pin", "p", w.url, "docs")
	kit.Lacks(t, w.Run(0, "pin", "p", "--drop", "docs/faq.md"), "origin-unchecked")
	w.Run(0, "pin", "p", "openapi.yaml")
	kit.Contains(t, w.Run(0, "pin", "p", w.upstream.Dir, "--drop", "docs/guide.md"), "a repository on this machine answered")
}

func TestPinRefusesWhatIsNotAPlainFile(t *testing.T) {
	w := pinned(t)
	kit.Check(t, os.Symlink("../openapi.yaml", filepath.Join(w.upstream.Dir, "docs", "link.yaml")))
	w.upstream.Commit(kit.Files{"big.bin": "version https://git-lfs.github.com/spec/v1\noid sha256:abc123\nsize 5\n"})
	blob := w.upstream.Git("rev-parse", "HEAD:docs/faq.md")
	w.upstream.Git("update-index", "--add", "--cacheinfo", "160000,"+w.v1+",module", "--cacheinfo", "100644,"+blob+",docs/FAQ.md")
	w.upstream.Git("commit", "-qm", "Odd entries")

	cases := []struct {
		name  string
		paths []string
		says  []any
	}{
		{name: "an LFS pointer", paths: []string{"big.bin"}, says: []any{"Git LFS pointer", "sha256:abc123"}},
		{name: "a symlink", paths: []string{"docs/link.yaml"}, says: []any{"symlink", "../openapi.yaml"}},
		{name: "a submodule", paths: []string{"module"}, says: []any{"submodule", w.v1}},
		{name: "a file in a submodule", paths: []string{"module/inside.json"}, says: []any{"submodule", w.v1}},
		{name: "names that differ in case", paths: []string{"docs/faq.md", "docs/FAQ.md"}, says: []any{"letter case", "docs/faq.md", "docs/FAQ.md"}},
	}
	w.Unchanged(func() {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				refusal := w.In(t).Fails(finding.PathRefused, append([]string{"pin", "odd", w.url}, c.paths...)...)
				kit.Contains(t, refusal.Message, c.says...)
			})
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
	kit.Equal(t, recorded(w.Project, "p").Files[0].SHA256, sha256Of(text))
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
