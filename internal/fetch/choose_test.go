package fetch_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/fetch"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"

func TestChoose(t *testing.T) {
	f := newFixture(t)
	pin := gitPin(f.repo.Dir, f.repo.Commit(kit.Files{"app/[id]/[x].ts": "a route", "app/i/x.ts": "another"}))
	upstream := open(t, pin)

	// Each list of paths is separated by spaces.
	for _, test := range []struct{ name, specs, files, patterns string }{
		{"a file", "docs/faq.md", "docs/faq.md", ""},
		{"a folder", "docs", "docs/faq.md docs/guide/use.md", "docs"},
		{"a star stays in its folder", "docs/*.md", "docs/faq.md", "docs/*.md"},
		{"a star for a folder", "*/guide/*", "docs/guide/use.md", "*/guide/*"},
		{"two stars", "**/*.md", "docs/faq.md docs/guide/use.md", "**/*.md"},
		{"braces with a slash", "{docs/guide,src}/*", "docs/guide/use.md src/types.go", "{docs/guide,src}/*"},
		{"a file that looks like a glob", "app/[id]/[x].ts", "app/[id]/[x].ts", ""},
		{"specs that overlap", "src src/types.go", "src/types.go", "src"},
		{"everything", ".", "api.yaml app/[id]/[x].ts app/i/x.ts docs/faq.md docs/guide/use.md src/types.go", "."},
	} {
		t.Run(test.name, func(t *testing.T) {
			content, err := upstream.Read(t.Context(), pin, fetch.Want{Specs: strings.Fields(test.specs)})
			kit.Check(t, err)
			kit.Equal(t, paths(content), strings.Fields(test.files))
			kit.Equal(t, strings.Join(content.Patterns, " "), test.patterns)
		})
	}
}

func TestAnAbsentPathGetsAHint(t *testing.T) {
	f := newFixture(t)
	pin := gitPin(f.repo.Dir, f.first)
	upstream := open(t, pin)

	for _, test := range []struct {
		name string
		want fetch.Want
		hint string
	}{
		{"a misspelling", fetch.Want{Specs: []string{"api.yml"}}, "did you mean api.yaml?"},
		{"the wrong folder", fetch.Want{Specs: []string{"USE.md"}}, "did you mean docs/guide/use.md?"},
		{"a glob that matches nothing", fetch.Want{Specs: []string{"**/*.proto"}}, ""},
		{"an exact path is no folder", fetch.Want{Files: []string{"src"}}, "did you mean src/types.go?"},
		{
			name: "a file that moved",
			want: fetch.Want{Files: []string{"old/faq.md"}, Moving: true},
			hint: "it may have moved to docs/faq.md; follow it with --path old/faq.md=docs/faq.md",
		},
		{
			name: "a file that is gone",
			want: fetch.Want{Files: []string{"CHANGELOG"}, Moving: true},
			hint: "follow it with --path OLD=NEW, or leave it with --drop CHANGELOG",
		},
		{
			name: "a spec has not moved",
			want: fetch.Want{Specs: []string{"old/faq.md"}, Moving: true},
			hint: "did you mean docs/faq.md?",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := upstream.Read(t.Context(), pin, test.want)
			kit.Equal(t, onlyFinding(t, err, finding.PathAbsent).Hint, test.hint)
		})
	}
}

func TestWhatCannotBePinnedIsRefused(t *testing.T) {
	f := newFixture(t)
	kit.Check(t, os.Symlink("docs", filepath.Join(f.repo.Dir, "link")))
	f.repo.Commit(kit.Files{"model.bin": lfsPointer})

	// These go straight into the index, since not every file system could hold them.
	blob := f.repo.Git("rev-parse", "HEAD:api.yaml")
	f.repo.Git("update-index", "--add",
		"--cacheinfo", "160000,"+f.first+",module",
		"--cacheinfo", "100644,"+blob+",case/a.md",
		"--cacheinfo", "100644,"+blob+",case/A.md",
		"--cacheinfo", "100644,"+blob+",odd/a\tb",
	)
	f.repo.Git("commit", "-q", "-m", "Add odd entries")
	pin := gitPin(f.repo.Dir, f.repo.Git("rev-parse", "HEAD"))
	upstream := open(t, pin)

	for _, test := range []struct{ name, spec, message string }{
		{"a symlink", "link", "link is a symlink to docs"},
		{"a path through a symlink", "link/faq.md", "link is a symlink to docs"},
		{"a submodule", "module", "module is a submodule, at commit " + f.first},
		{"a path through a submodule", "module/api.yaml", "module is a submodule"},
		{"an LFS pointer", "model.bin", "model.bin is a Git LFS pointer to sha256:4d7a"},
		{"names that differ in case", "case", "case/A.md and case/a.md differ only in letter case"},
		{"a control character", "odd", `"odd/a\tb" cannot be pinned`},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := upstream.Read(t.Context(), pin, fetch.Want{Specs: []string{test.spec}})
			kit.Contains(t, onlyFinding(t, err, finding.PathRefused).Message, test.message)
		})
	}
}

func TestEveryAbsentPathIsReportedAtOnce(t *testing.T) {
	f := newFixture(t)
	pin := gitPin(f.repo.Dir, f.first)
	want := fetch.Want{Files: []string{"z.txt", "api.yaml"}, Specs: []string{"a.txt"}}
	_, err := open(t, pin).Read(t.Context(), pin, want)

	var absent []string
	for _, fault := range finding.Of(err, finding.CheckIncomplete) {
		absent = append(absent, fault.Upstream.File)
	}
	kit.Equal(t, absent, []string{"z.txt", "a.txt"})
}
