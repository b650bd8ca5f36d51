package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestVerifyCatchesEachEdit(t *testing.T) {
	cases := []struct {
		name string
		edit func(w *world)
		rule finding.Rule
		says string
	}{
		{
			name: "edited map",
			edit: func(w *world) { w.Edit(mapFile, `["word"]`, `["token"]`) },
			rule: finding.MapDrift,
			says: `-          "when": [{"wire": ["type"], "is": ["token"]`,
		},
		{
			name: "missing map",
			edit: func(w *world) { w.Remove(mapFile) },
			rule: finding.MapMissing,
			says: "evidence generate parrot",
		},
		{
			name: "leftover map",
			edit: func(w *world) { w.Write(kit.Files{"generated/old.map.json": w.Read(mapFile)}) },
			rule: finding.MapOrphan,
			says: "no definition",
		},
		{
			name: "edited digest",
			edit: func(w *world) { w.Edit(ledgerFile, recorded(w.Project, "parrot").Files[0].SHA256, sha256Of("x")) },
			rule: finding.DigestMismatch,
			says: sha256Of("x"),
		},
		{
			name: "edited size",
			edit: func(w *world) { w.Edit(ledgerFile, `"size": `, `"size": 1`) },
			rule: finding.DigestMismatch,
			says: "size",
		},
		{
			name: "edited commit",
			edit: func(w *world) { w.Edit(ledgerFile, w.v1, w.v2) },
			rule: finding.DigestMismatch,
			says: "upstream's file",
		},
		{
			name: "edited path",
			edit: func(w *world) { w.Edit(ledgerFile, "openapi.yaml", "docs") },
			rule: finding.PathAbsent,
			says: "has no docs",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			w := pinned(t)
			w.Run(0, "verify")
			c.edit(w)
			w.Unchanged(func() {
				f := w.Fails(c.rule, "verify")
				kit.Contains(t, kit.Words(f)+f.Detail, c.says)
			})
		})
	}
}

func TestOneRunReportsEveryFindingAndTwoWinsOverThree(t *testing.T) {
	w := pinned(t)
	w.Run(0, "pin", "other", w.url, "docs/faq.md")
	w.Edit(ledgerFile, w.v2, strings.Repeat("a", 40))
	w.host.Close()
	w.Fails(finding.CheckIncomplete, "verify")
	w.Run(0, "verify", "parrot")
	w.Edit(definitionFile, "text: text", "text: txt")
	w.Edit(definitionFile, "quiet", "silent")
	var rules []finding.Rule
	for _, f := range w.Findings(2, "verify") {
		rules = append(rules, f.Rule)
	}
	kit.Equal(t, rules, []finding.Rule{finding.ValueAbsent, finding.FieldAbsent, finding.CheckIncomplete, finding.OriginUnchecked})
}

func TestALedgerFaultNamesItsLineAndTheFix(t *testing.T) {
	w := pinned(t)
	good := w.Read(ledgerFile)
	cases := []struct {
		name, old, new string
		line           int
		says           string
	}{
		{"a misspelt key of a pin", `"commit"`, `"comit"`, 7, "did you mean commit?"},
		{"a misspelt key of a file", `"sha256"`, `"sha265"`, 12, "did you mean sha256?"},
		{"a misspelt key at the top", `"pins"`, `"pin"`, 3, "did you mean pins?"},
		{"a later format", `"format": 1`, `"format": 2, "future": true`, 2, "format 2"},
		{"a merge conflict", `      "ref": "v1",`, "<<<<<<< HEAD\n=======\n>>>>>>> theirs", 6, "merge conflict"},
		{"a key twice", `"ref": "v1",`, `"ref": "v1", "ref": "v2",`, 6, "already given"},
		{"a missing comma", `"ref": "v1",`, `"ref": "v1"`, 7, "not valid JSON"},
		{"an abbreviated commit", w.v1, w.v1[:12], 7, "40 hex digits"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := w.In(t)
			p.Write(kit.Files{ledgerFile: kit.Replace(t, good, c.old, c.new)})
			p.Unchanged(func() {
				fault := p.Fails(finding.InputInvalid, "verify")
				kit.Equal(t, fault.At, finding.Place{File: ledgerFile, Line: c.line})
				kit.Contains(t, kit.Words(fault), c.says)
				p.Fails(finding.InputInvalid, "pin", "parrot", "--ref", "v2")
			})
		})
	}
}

func TestNothingIsWrittenThroughASymlink(t *testing.T) {
	w := pinned(t)
	outside := t.TempDir()
	w.Write(kit.Files{".git/config": "mine"})
	cases := []struct{ name, link, target, command string }{
		{name: "maps out of the project", link: "generated", target: outside, command: "generate"},
		{name: "maps into .git", link: "generated", target: ".git", command: "generate"},
		{name: "sources into .git", link: "research/sources", target: "../.git", command: "vendor"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := w.In(t)
			p.Remove(c.link)
			kit.Check(t, os.Symlink(c.target, filepath.Join(p.Dir, c.link)))
			kit.Contains(t, p.Run(1, c.command), "write-failed", "is a symlink")
		})
	}
	kit.Equal(t, len(kit.Tree(t, outside)), 0)
	kit.Equal(t, kit.Tree(t, filepath.Join(w.Dir, ".git")), kit.Files{"config": "mine"})
}
