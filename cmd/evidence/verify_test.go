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
	for name, c := range map[string]struct {
		edit func(w *world)
		rule finding.Rule
		says string
	}{
		"edited map":   {func(w *world) { w.Edit(mapFile, `["word"]`, `["token"]`) }, finding.MapDrift, `-          "when": [{"wire": ["type"], "is": ["token"]`},
		"missing map":  {func(w *world) { w.Remove(mapFile) }, finding.MapMissing, "evidence generate parrot"},
		"leftover map": {func(w *world) { w.Write(kit.Files{"generated/old.map.json": w.Read(mapFile)}) }, finding.MapOrphan, "no definition"},
		"edited digest": {func(w *world) { w.Edit(ledgerFile, recorded(w.Project, "parrot").Files[0].SHA256, sum("x")) },
			finding.DigestMismatch, sum("x")},
		"edited size":   {func(w *world) { w.Edit(ledgerFile, `"size": `, `"size": 1`) }, finding.DigestMismatch, "size"},
		"edited commit": {func(w *world) { w.Edit(ledgerFile, w.v1, w.v2) }, finding.DigestMismatch, "upstream's file"},
		"edited path":   {func(w *world) { w.Edit(ledgerFile, "openapi.yaml", "docs") }, finding.PathAbsent, "has no docs"},
	} {
		t.Run(name, func(t *testing.T) {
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

func TestGenerateIsSteadyAndTidy(t *testing.T) {
	w := pinned(t)
	w.Unchanged(func() { kit.Lacks(t, w.Run(0, "generate"), "wrote") })
	w.Write(kit.Files{"generated/old.map.json": w.Read(mapFile), "generated/app.js.map.json": `{"version": 3}`})
	kit.Equal(t, w.Fails(finding.MapOrphan, "generate").At.File, "generated/app.js.map.json")
	kit.Equal(t, len(kit.Tree(t, filepath.Join(w.Dir, "generated"))), 2)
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
	kit.Loose(t, rules, "[value-absent field-absent check-incomplete origin-unchecked]")
}

func TestALedgerFaultNamesItsLineAndTheFix(t *testing.T) {
	w := pinned(t)
	good := w.Read(ledgerFile)
	for _, c := range []struct {
		old, new string
		line     int
		says     string
	}{
		{`"commit"`, `"comit"`, 7, "did you mean commit?"},
		{`"sha256"`, `"sha265"`, 12, "did you mean sha256?"},
		{`"pins"`, `"pin"`, 3, "did you mean pins?"},
		{`"format": 1`, `"format": 2, "future": true`, 2, "format 2"},
		{`      "ref": "v1",`, "<<<<<<< HEAD\n=======\n>>>>>>> theirs", 6, "merge conflict"},
		{`"ref": "v1",`, `"ref": "v1", "ref": "v2",`, 6, "already given"},
		{`"ref": "v1",`, `"ref": "v1"`, 7, "not valid JSON"},
		{w.v1, w.v1[:12], 7, "40 hex digits"},
	} {
		w.Write(kit.Files{ledgerFile: strings.Replace(good, c.old, c.new, 1)})
		w.Unchanged(func() {
			f := w.Fails(finding.InputInvalid, "verify")
			kit.Equal(t, f.At, finding.Place{File: ledgerFile, Line: c.line})
			kit.Contains(t, kit.Words(f), c.says)
			w.Fails(finding.InputInvalid, "pin", "parrot", "--ref", "v2")
		})
	}
}

func TestAProjectCanHaveItsOwnContract(t *testing.T) {
	w := pinned(t)
	w.Write(kit.Files{
		"research/canonical.json":     strings.ReplaceAll(w.Run(0, "schema", "canonical"), "output_delta", "token"),
		"research/adapters/self.yaml": "pin: none\n",
	})
	kit.Contains(t, w.Fails(finding.InputInvalid, "generate").Message, `no event "output_delta"`)
	w.Edit(definitionFile, "output_delta", "token")
	w.Run(0, "generate")
	kit.Contains(t, w.Read("generated/self.map.json"), `"event.token"`)
	w.Write(kit.Files{"research/canonical.json": "{}"})
	w.Fails(finding.InputInvalid, "verify")
}

func TestUpstreamTextStaysText(t *testing.T) {
	w := newWorld(t)
	w.upstream.Commit(kit.Files{"s.json": `{"properties": {"a\u001b[2J\n::error::x\nrole: server": {}, "::warning::y": {}}}`})
	w.Run(0, "pin", "p", w.url, "s.json")
	out := w.Run(0, "show", "p", "s.json#")
	kit.Lacks(t, out, "\x1b", "\n::error", "  ::warning")
	w.Run(0, "draft", "p", "s.json#")
	w.Run(0, "generate")
	kit.Contains(t, w.Read("generated/p.map.json"), `"role": "client"`)
}

func TestNothingIsWrittenThroughASymlink(t *testing.T) {
	w := pinned(t)
	outside := t.TempDir()
	w.Write(kit.Files{".git/config": "mine"})
	for _, c := range [][3]string{{"generated", outside, "generate"}, {"generated", ".git", "generate"}, {"research/sources", "../.git", "vendor"}} {
		w.Remove(c[0])
		kit.Check(t, os.Symlink(c[1], filepath.Join(w.Dir, c[0])))
		kit.Contains(t, w.Run(1, c[2]), "write-failed", "is a symlink")
	}
	kit.Equal(t, len(kit.Tree(t, outside)), 0)
	kit.Equal(t, kit.Tree(t, filepath.Join(w.Dir, ".git")), kit.Files{"config": "mine"})
}
