package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/shape/survey"
	kit "evidence/internal/testkit"
)

const s18 = "ledgers/S18_PROTOCOL_EVIDENCE.json"

func TestDigestsEqualThoseThatSomeoneElseComputed(t *testing.T) {
	t.Parallel()
	var record struct {
		Adapters map[string]struct {
			Authority, Commit string
			Sources           []struct{ Path, SHA256 string }
		}
	}
	kit.Check(t, json.Unmarshal([]byte(kit.Read(t, kit.Shared(t, s18))), &record))
	p := realProject(t)
	for _, name := range []string{"codex", "ollama"} {
		a := record.Adapters[name]
		p.Run(0, "pin", name, a.Authority, a.Sources[0].Path, "--ref", a.Commit)
		kit.Equal(t, recorded(p, name).Files[0].SHA256, a.Sources[0].SHA256)
	}
}

func TestEveryRealClaimGetsItsVerdictAndItsLine(t *testing.T) {
	t.Parallel()
	rows := kit.Table(t, kit.Shared(t, "cases/claims.tsv"))
	p := ownRecord(t)
	p.Remove("research/adapters")
	definitions := kit.Files{}
	for i, row := range rows {
		// input and output are of any type, so only the path is judged.
		body := fmt.Sprintf("request: {fields: {input: %q}}", row["wire"])
		if row["side"] == "event" {
			when := strings.NewReplacer("=", ": ", " ", ", ").Replace(row["when"])
			body = fmt.Sprintf("events: {tool_result: {when: {%s}, fields: {output: %q}}}", when, row["wire"])
		}
		definitions[fmt.Sprintf("research/adapters/row%d.yaml", i)] = fmt.Sprintf("pin: %s\nsurfaces: {s: {route: %s, %s}}", row["pin"], row["route"], body)
	}
	p.Write(definitions)
	verdicts := map[string]string{}
	for _, f := range p.Findings(2, "generate") {
		if f.Rule != finding.RequiredUnsent {
			verdicts[f.Adapter] += string(f.Rule)
		}
	}
	shown := map[string][]survey.Field{}
	fieldsOf := func(row map[string]string) []survey.Field {
		selection := row["when"]
		if row["side"] == "request" {
			selection = "request"
		}
		args := []string{"show", row["pin"], row["route"]}
		if selection != "" {
			args = append(args, selection)
		}
		key := strings.Join(args, " ")
		if shown[key] == nil {
			var out struct{ Fields []survey.Field }
			p.JSON(&out, 0, args...)
			shown[key] = out.Fields
		}
		return shown[key]
	}

	for i, row := range rows {
		line := ""
		for _, field := range fieldsOf(row) {
			if field.Wire == strings.ReplaceAll(row["wire"], ".0.", ".*.") {
				line = fmt.Sprint(field.Upstream.Line)
			}
		}
		t.Run(row["pin"]+" "+row["side"]+" "+row["wire"], func(t *testing.T) {
			kit.Equal(t, cmp.Or(verdicts[fmt.Sprint("row", i)], "declared"), row["verdict"])
			kit.Equal(t, line, row["line"])
		})
	}
}

func TestThinkingIsAnsweredWithMessageThinking(t *testing.T) {
	t.Parallel()
	p := ownRecord(t)
	p.Run(0, "verify", "ollama", "acp", "custom") // codex needs a build that reads TypeScript
	p.Edit("research/adapters/ollama.yaml", "text: message.thinking", "text: thinking")
	f := p.Fails(finding.FieldAbsent, "verify", "ollama")
	kit.Equal(t, f.Adapter, "ollama")
	kit.Equal(t, f.Surface, "chat")
	kit.Equal(t, f.Wire, "thinking")
	kit.Equal(t, f.Message, `POST /api/chat events declare no field "thinking"`)
	kit.Equal(t, f.Hint, "did you mean message.thinking?")
	kit.Equal(t, f.Upstream, finding.Place{Pin: "ollama", File: "docs/openapi.yaml", Line: 388})
}

func TestARevisionThatIsNotYAMLOrHasNoFile(t *testing.T) {
	t.Parallel()
	p := realProject(t)
	p.Run(0, "pin", "codex", "github.com/openai/openai-openapi", "openapi.yaml", "--ref", "0b4728d")
	p.Write(kit.Files{"research/adapters/codex.yaml": "surfaces: {chat: {route: POST /v1/chat/completions}}"})
	if f := p.Fails(finding.SourceUnreadable, "generate"); f.Upstream.Line < 2 || !strings.Contains(f.Message, "not valid YAML") {
		t.Errorf("want the parser's line, got %#v", f)
	}
	p.Fails(finding.PathAbsent, "pin", "codex", "--ref", "e1cb7a86")
}

func TestAMirrorThatLacksTheBlobIsNoVerdict(t *testing.T) {
	t.Parallel()
	mirror := kit.Shared(t, "upstream")
	for _, source := range []string{mirror, kit.NewHost(t, kit.Backend(t, mirror)).URL} {
		p := kit.NewProject(t, "EVIDENCE_MIRROR="+source)
		kit.Contains(t, p.Fails(finding.CheckIncomplete, "pin", "ollama", "github.com/ollama/ollama", "README.md").Message, "blob")
	}
}

func TestAColdVerifyMovesLittleMoreThanGit(t *testing.T) {
	t.Parallel()
	host := kit.NewHost(t, kit.Backend(t, kit.Shared(t, "upstream")))
	commit := recorded(ownRecord(t), "ollama").Commit
	p := kit.NewProject(t, "EVIDENCE_MIRROR="+host.URL)
	p.Run(0, "pin", "ollama", "github.com/ollama/ollama", "docs/openapi.yaml", "--ref", commit)
	t.Logf("pin: %d bytes", host.Bytes.Swap(0))

	clone := kit.NewRepo(t, t.TempDir())
	clone.Git("remote", "add", "origin", host.URL+"/github.com/ollama/ollama.git")
	clone.Git("fetch", "-q", "--depth=1", "--filter=tree:0", "origin", commit)
	clone.Git("cat-file", "blob", commit+":docs/openapi.yaml")
	byGit := host.Bytes.Swap(0)
	p.Cold()
	p.Run(0, "verify")
	byUs := host.Bytes.Load()
	t.Logf("git: %d bytes, verify: %d bytes", byGit, byUs)
	if byUs == 0 || float64(byUs) > 1.25*float64(byGit) {
		t.Errorf("verify moved %d bytes, and git %d", byUs, byGit)
	}
	host.Requests.Store(0)
	p.Run(0, "verify")
	kit.Equal(t, host.Requests.Load(), 0)
}

func TestARecordIsVerifiedAsItIs(t *testing.T) {
	t.Parallel()
	p := realProject(t)
	p.Write(kit.Files{"record.json": kit.Read(t, kit.Shared(t, s18))})
	kit.Contains(t, p.Run(0, "verify", "--ledger", kit.Shared(t, s18), "codex", "ollama", "custom"), "3 claims: 3 declared")
	p.Fails(finding.CheckIncomplete, "verify", "--ledger", "record.json") // the mirror lacks two of its upstreams
	p.Fails(finding.InputInvalid, "pin", "--ledger", "record.json", "codex", "--ref", "main")
	p.Edit("record.json", "/api/tags", "/api/models")
	p.Fails(finding.RouteAbsent, "verify", "--ledger", "record.json", "ollama")
	p.Edit("record.json", "b8872c4a", "b8872c4b")
	p.Fails(finding.DigestMismatch, "verify", "--ledger", "record.json", "codex")
	kit.Contains(t, p.Run(2, "import", "record.json"), "left out: codex;", "wrote research/adapters/ollama.yaml")
}

func TestImportLosesNothing(t *testing.T) {
	t.Parallel()
	p := realProject(t)
	p.Run(0, "import", kit.Shared(t, s18))
	var record any
	kit.Check(t, json.Unmarshal([]byte(kit.Read(t, kit.Shared(t, s18))), &record))
	var each func(v any)
	each = func(v any) {
		switch v := v.(type) {
		case string:
			kit.Contains(t, p.Read(ledgerFile), fmt.Sprintf("%q", v))
		case []any:
			for _, item := range v {
				each(item)
			}
		case map[string]any:
			for _, item := range v {
				each(item)
			}
		}
	}
	p.Run(0, "pin", "ollama", "docs/api.md")
	each(record)
	p.Run(0, "verify", "codex", "ollama", "custom")
	kit.Equal(t, len(kit.Tree(t, filepath.Join(p.Dir, "research", "adapters"))), 5)
	p.Unchanged(func() { kit.Contains(t, p.Run(0, "import", kit.Shared(t, s18)), "not reached: openclaw, hermes") })
}
