package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// withRecord writes a record with two adapters of the example's upstream, at the commit that the world has pinned.
func withRecord(t *testing.T) *world {
	w := pinned(t)
	pin := recorded(w.Project, "parrot")
	adapter := func(name string) string {
		return fmt.Sprintf(`%q: {"authority": %q, "commit": %q, "mode": %[1]q,
			"sources": [{"path": "openapi.yaml", "sha256": %[4]q}],
			"surfaces": {"say": {"method": "POST", "path": "/v1/say", "stream": "sse"}}}`,
			name, w.url, pin.Commit, sha256Of(example(t, "v1/openapi.yaml")))
	}
	w.Write(kit.Files{"my record.json": `{"record": "S18_PROTOCOL_EVIDENCE_V1", "adapters": {` + adapter("one") + "," + adapter("two") + "}}"})
	return w
}

// runSuggested runs the first command in backquotes that starts with some words.
func runSuggested(w *world, output, start string) string {
	command := regexp.MustCompile("`evidence (" + start + "[^`]*)`").FindStringSubmatch(output)
	if command == nil {
		w.T.Fatalf("no command starts with %q in:\n%s", start, output)
	}
	var args []string
	for _, word := range regexp.MustCompile(`'[^']*'|\S+`).FindAllString(command[1], -1) {
		args = append(args, strings.Trim(word, "'"))
	}
	return w.Run(0, args...)
}

func TestImportFinishesOnceUpstreamAnswers(t *testing.T) {
	w := withRecord(t)
	w.Cold()
	w.Env = []string{"EVIDENCE_MIRROR=" + t.TempDir()}
	out := w.Run(0, "import", "my record.json")
	kit.Contains(t, out, "not reached: one, two")
	w.Edit("research/adapters/two.yaml", "surfaces:", "# mine\nsurfaces:")
	edited := w.Read("research/adapters/two.yaml")

	w.Env = nil
	out = runSuggested(w, out, "import")
	kit.Lacks(t, w.Read("research/adapters/one.yaml"), "unproven")
	kit.Equal(t, w.Read("research/adapters/two.yaml"), edited)
	kit.Equal(t, strings.Count(w.Read(ledgerFile), "S18_PROTOCOL_EVIDENCE_V1"), 1)
	w.Run(0, "verify", "--upstream", "one")
	w.Unchanged(func() { w.Fails(finding.InputInvalid, "import", "my record.json") })
	kit.Contains(t, out, "evidence generate one two")
}

func TestImportLeavesOutOnlyWhatIsWrong(t *testing.T) {
	for name, wrong := range map[string]func(*world) string{
		"a digest": func(*world) string { return sha256Of(example(t, "v1/openapi.yaml"))[:12] },
		"a commit": func(w *world) string { return recorded(w.Project, "parrot").Commit[:12] },
	} {
		t.Run(name, func(t *testing.T) {
			w := withRecord(t)
			w.Write(kit.Files{"my record.json": strings.Replace(w.Read("my record.json"), wrong(w), "0123456789ab", 1)})
			out := w.Run(2, "import", "my record.json")
			kit.Contains(t, out, "left out: one;")
			kit.Lacks(t, w.Read(ledgerFile), `"one"`)
			runSuggested(w, out, "generate")
			runSuggested(w, out, "verify")

			runSuggested(w, out, "pin one")
			kit.Contains(t, runSuggested(w, out, "import"), "kept as you pinned it")
			kit.Contains(t, w.Read(ledgerFile), `"mode": "one"`)
			kit.Contains(t, w.Run(0, "verify", "one"), "1 claim")
		})
	}
}

func TestARecordThatWasImportedUncheckedCanStillBeMended(t *testing.T) {
	w := withRecord(t)
	sound := w.Read("my record.json")
	w.Write(kit.Files{"my record.json": strings.Replace(sound, recorded(w.Project, "parrot").Commit[:12], "0123456789ab", 1)})
	w.Cold()
	w.Env = []string{"EVIDENCE_MIRROR=" + t.TempDir()}
	w.Run(0, "import", "my record.json")
	w.Edit(ledgerFile, `"mode": "one"`, `"mode": "mine"`)

	w.Env = nil
	out := w.Run(2, "import", "my record.json")
	w.Write(kit.Files{"my record.json": sound})
	runSuggested(w, out, "import")
	w.Run(0, "verify", "--upstream")
	kit.Contains(t, w.Read(ledgerFile), `"mode": "mine"`)
}

func TestImportDoesNotTakeAnotherPinOfTheSameUpstreamForItsOwn(t *testing.T) {
	w := withRecord(t)
	w.Run(0, "pin", "one", w.url, "docs", "--ref", "v1")
	w.Unchanged(func() { kit.Contains(t, w.Run(1, "import", "my record.json"), "already has a pin one") })
}
