package main

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const captureFile = "research/captures/parrot/say/a.sse"

func TestAMisnamedFileIsAFinding(t *testing.T) {
	w := pinned(t)
	definition := example(t, "parrot.yaml")
	cases := []struct{ name, file, content, command string }{
		{"a misspelt ending", "research/adapters/new.yalm", definition, "verify"},
		{"an ending that an editor added", "research/adapters/new.yaml.txt", definition, "audit"},
		{"JSON", "research/adapters/new.json", `{"surfaces": {}}`, "verify"},
		{"no ending", "research/adapters/new", definition, "generate"},
		{"no ending, and a syntax error", "research/adapters/new", "surfaces: [\n", "verify"},
		{"a backup with no original", "research/adapters/new.yaml.bak", definition, "verify"},
		{"a second file of a named adapter", "research/adapters/parrot.json", definition, "verify parrot"},
		{"a canonical contract in YAML", "research/canonical.yaml", "{}", "verify parrot"},
		{"a CLI's contract", "research/contracts/b.yaml.txt", "binary: b", "contract check"},
		{"a CLI's contract, in a list", "research/contracts/b.json", `{"binary": "b"}`, "contract list"},
		{"a CLI's contract, in a named folder", "clis/b", "binary: b", "contract check --dir clis"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := w.In(t)
			p.Write(kit.Files{c.file: c.content})
			defer p.Remove(c.file)
			kit.Equal(t, p.Fails(finding.FileIgnored, strings.Fields(c.command)...).At.File, c.file)
		})
	}

	t.Run("notes, backups and other adapters' files are not", func(t *testing.T) {
		p := w.In(t)
		p.Write(kit.Files{
			"research/adapters/README.md":              "surfaces: are what we bind",
			"research/adapters/todo.txt":               "Bind the squawk.",
			"research/adapters/definition.schema.json": p.Run(0, "schema", "definition"),
			"research/adapters/.new.yaml":              definition,
			"research/adapters/parrot.yaml~":           definition,
			"research/adapters/parrot.yaml.orig":       definition,
			"research/adapters/#parrot.yaml#":          definition,
		})
		p.Run(0, "verify")
		p.Write(kit.Files{"research/adapters/new.yalm": definition})
		p.Run(0, "verify", "parrot")
	})
}

func TestALedgerIsNotKeptAmongOtherFiles(t *testing.T) {
	w := pinned(t)
	for _, file := range []string{"research/sources/l.json", "research/adapters/l.yaml", "generated/l.map.json"} {
		t.Run(file, func(t *testing.T) {
			p := w.In(t)
			p.Write(kit.Files{file: p.Read(ledgerFile)})
			defer p.Remove(file)
			p.Unchanged(func() {
				for _, command := range []string{"vendor", "generate"} {
					kit.Contains(t, p.Run(1, command, "--ledger", file), "a ledger cannot be kept")
				}
			})
		})
	}
	w.Write(kit.Files{"research/ledgers/l.json": w.Read(ledgerFile)})
	w.Run(0, "vendor", "--ledger", "research/ledgers/l.json")
}

func TestObservedAtIsADate(t *testing.T) {
	w := pinned(t)
	good := w.Read(ledgerFile)
	today := recorded(w.Project, "parrot").ObservedAt
	exits := map[string]int{
		"2026-01-02": 0, "2026-01-02T03:04:05Z": 0, "2026-01-02 03:04:05": 0,
		"banana": 1, "2026-02-30": 1, "01/02/2026": 1,
	}
	for date, exit := range exits {
		w.Write(kit.Files{ledgerFile: kit.Replace(t, good, today, date)})
		out := w.Run(exit, "verify")
		if exit != 0 {
			kit.Contains(t, out, ledgerFile+":8: ", "not a date", "YYYY-MM-DD")
		}
	}

	p := kit.NewProject(t)
	p.Write(kit.Files{"r.json": `{"record": "S18_PROTOCOL_EVIDENCE_V1", "observed_at": "banana", "adapters": {"a": {}}}`})
	kit.Contains(t, p.Run(1, "import", "r.json"), "not a date")
}

func utf16WithNoMark(t *testing.T, order unicode.Endianness, text string) string {
	encoded, err := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(text)
	kit.Check(t, err)
	return encoded
}

func TestOwnFilesAreReadHoweverTheyWereSaved(t *testing.T) {
	ways := map[string]func(t *testing.T, text string) string{
		"CR":        func(_ *testing.T, text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"UTF-16 LE": func(t *testing.T, text string) string { return utf16WithNoMark(t, unicode.LittleEndian, text) },
		"UTF-16 BE": func(t *testing.T, text string) string { return utf16WithNoMark(t, unicode.BigEndian, text) },
	}
	for name, save := range ways {
		t.Run(name, func(t *testing.T) {
			w := pinned(t)
			w.Write(kit.Files{captureFile: sse(word, done)})
			verified := w.Run(0, "verify")
			translated := w.Run(0, "translate", "parrot", captureFile)
			ledger := w.Read(ledgerFile)
			for _, file := range []string{ledgerFile, definitionFile, mapFile, captureFile} {
				w.Write(kit.Files{file: save(t, w.Read(file))})
			}
			kit.Equal(t, w.Run(0, "verify"), verified)
			kit.Equal(t, w.Run(0, "translate", "parrot", captureFile), translated)

			w.Write(kit.Files{"generated/old.map.json": w.Read(mapFile)})
			kit.Contains(t, w.Run(0, "generate"), "removed generated/old.map.json")

			w.Write(kit.Files{ledgerFile: save(t, kit.Replace(t, ledger, `"commit"`, `"comit"`))})
			kit.Equal(t, w.Fails(finding.InputInvalid, "verify").At.Line, 7)
		})
	}
}

func TestSettingsAmongThePinnedFiles(t *testing.T) {
	w := pinned(t)
	w.upstream.Commit(kit.Files{
		"openapi.yaml":  example(t, "v1/openapi.yaml"),
		"tsconfig.json": "{\n  // Strict.\n  \"include\": [\"src/**/*\", \"https://x\",], /* all */\n}\n",
		"deploy.yaml":   "kind: Service\n---\nkind: Deployment\n",
		"schema.json":   "{\n  // A schema has no comments.\n  \"type\": \"object\"\n}\n",
		"cut.json":      `{"compilerOptions": {`,
	})
	w.Run(0, "pin", "parrot", "tsconfig.json", "deploy.yaml", "--ref", "main")
	kit.Contains(t, w.Run(0, "show", "parrot"), "POST /v1/say")
	w.Edit(definitionFile, "/v1/say", "/v1/sing")
	w.Fails(finding.RouteAbsent, "verify")

	for i, file := range []string{"schema.json", "cut.json"} {
		pin := fmt.Sprint("broken", i)
		w.Run(0, "pin", pin, w.url, file)
		w.Fails(finding.SourceUnreadable, "show", pin)
	}
}

func TestADraftIsValidYAMLWhateverUpstreamNames(t *testing.T) {
	for _, escape := range []string{`\ufffe`, `\uffff`, `\u0085`, `\u007f`} {
		t.Run(escape, func(t *testing.T) {
			w := newWorld(t)
			spec := editedSpec(t, "/say:", `"/say`+escape+`it":`)
			spec = kit.Replace(t, spec, "volume:", `"volume`+escape+`":`)
			w.upstream.Commit(kit.Files{"openapi.yaml": spec})
			w.Run(0, "pin", "parrot", w.url, "openapi.yaml")

			var shown struct{ Routes []struct{ Route string } }
			w.JSON(&shown, 0, "show", "parrot")
			w.Run(0, "draft", "parrot", shown.Routes[0].Route)
			w.Run(0, "generate")
		})
	}
}

func TestImportWritesNothingIfAFileCannotBeVendored(t *testing.T) {
	w := pinned(t)
	w.Run(0, "vendor")
	commit := w.upstream.Commit(kit.Files{".gitignore": "dist\n"})
	const record = `{"record": "S18_PROTOCOL_EVIDENCE_V1", "adapters": {"new": {
		"authority": %q, "commit": %q, "sources": [{"path": ".gitignore", "sha256": %q}]}}}`
	w.Write(kit.Files{"record.json": fmt.Sprintf(record, w.url, commit, sha256Of("dist\n"))})
	w.Unchanged(func() { kit.Contains(t, w.Run(2, "import", "record.json"), "path-refused", "nothing was written") })
}
