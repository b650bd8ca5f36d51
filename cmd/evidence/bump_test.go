package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestEveryRealBump(t *testing.T) {
	for _, row := range kit.Table(t, kit.Shared(t, "cases/bumps.tsv")) {
		t.Run(row["new"][:7], func(t *testing.T) {
			t.Parallel()
			p := realProject(t)
			p.Write(kit.Files{"research/adapters/p.yaml": fmt.Sprintf("role: %s\nsurfaces: {s: {event_schema: %q}}", row["role"], row["path"]+row["event_schema"])})
			p.Run(0, "pin", "p", "github.com/"+row["repo"], row["path"], "--ref", row["old"])
			before := p.Read("generated/p.map.json")
			if row["breaking"] == "yes" {
				p.Unchanged(func() { p.Fails(finding.ChangeBreaking, "diff", "p", "--ref", row["new"]) })
				if row["role"] == "server" {
					p.Edit("research/adapters/p.yaml", "server", "client")
					p.Run(0, "diff", "p", "--ref", row["new"])
				}
				return
			}
			kit.Contains(t, p.Run(0, "pin", "p", "--ref", row["new"]), "0 breaking changes and 0 notable changes")
			pinBlock := regexp.MustCompile(`(?s)"pin": \{.*?"canonical"`)
			after := p.Read("generated/p.map.json")
			kit.Contains(t, after, row["new"])
			kit.Equal(t, pinBlock.ReplaceAllString(after, ""), pinBlock.ReplaceAllString(before, ""))
		})
	}
}

func TestOnlyWhatAnAdapterBindsCanBreakIt(t *testing.T) {
	t.Parallel()
	p := realProject(t)
	p.Write(kit.Files{"research/adapters/p.yaml": "surfaces: {s: {event_schema: ResponseStreamEvent, events: {tool_call: " +
		"{when: {type: response.output_item.done, item.type: function_call}, fields: {id: item.call_id}}}}}"})
	p.Run(0, "pin", "p", "github.com/openai/openai-openapi", "openapi.yaml", "--ref", "466c74a4")
	p.Run(0, "diff", "p", "--ref", "dc708bbe")
	p.Edit("research/adapters/p.yaml", "function_call", "function_call_output")
	kit.Equal(t, p.Fails(finding.ChangeBreaking, "diff", "p", "--ref", "dc708bbe").Wire, "item.call_id")
}

func TestAFileThatMovedIsFollowed(t *testing.T) {
	t.Parallel()
	p := realProject(t)
	p.Write(kit.Files{"research/adapters/acp.yaml": `surfaces: {s: {event_schema: "schema/schema.json#/$defs/PromptResponse"}}`})
	p.Run(0, "pin", "acp", "github.com/agentclientprotocol/agent-client-protocol", "schema/schema.json", "--ref", "v0.10.0")
	const follow = "schema/schema.json=schema/v1/schema.json"
	for _, command := range []string{"diff", "pin"} {
		kit.Contains(t, p.Fails(finding.PathAbsent, command, "acp", "--ref", "schema-v1.20.0").Hint, "--path "+follow)
		p.Run(0, command, "acp", "--ref", "schema-v1.20.0", "--path", follow)
	}
	p.Run(0, "verify")
	kit.Contains(t, p.Run(0, "outdated", "--check"), "schema-v1.21.0")
}

func TestGenerateAcceptsAChangeWithNothingToMend(t *testing.T) {
	w := pinned(t)
	w.upstream.Commit(kit.Files{"openapi.yaml": strings.Replace(example(t, "v1/openapi.yaml"), "[type, text]", "[type]", 1)})
	kit.Contains(t, w.Run(2, "diff", "parrot", "--ref", "main", "--text"), "-      required: [type, text]\n+      required: [type]\n")
	w.Fails(finding.ChangeBreaking, "pin", "parrot", "--ref", "main")
	w.Unchanged(func() { w.Fails(finding.MapDrift, "pin", "parrot") }) // a retry does not turn green
	w.Fails(finding.MapDrift, "verify")
	w.Run(0, "generate")
	w.Run(0, "verify")
}

func TestDiffAgainstABase(t *testing.T) {
	w := pinned(t)
	w.Run(0, "pin", "docs", w.url, "docs/faq.md", "--ref", "v1")
	own := kit.NewRepo(t, w.Dir)
	own.Commit(nil)
	own.Git("branch", "review")
	w.Run(0, "pin", "docs", "--ref", "v2") // main moves on, which is not this branch's doing
	own.Commit(nil)
	own.Git("checkout", "-q", "review")
	kit.Contains(t, w.Run(0, "diff", "--base", "main"), "no pin has changed")
	w.Run(2, "pin", "parrot", w.upstream.Dir, "--ref", "v2")
	out := w.Run(2, "diff", "--base", "main")
	kit.Contains(t, out, "### Pins changed since main", "- `change-breaking` ", "was `parrot:openapi.yaml:37`", "now comes from")
	kit.Lacks(t, out, "docs")
	w.Fails(finding.InputInvalid, "diff", "--base", "--output=x")
}

func TestOutdated(t *testing.T) {
	w := pinned(t)
	w.upstream.Git("tag", "v3-rc1", w.upstream.Commit(kit.Files{"docs/faq.md": "# More\n"}))
	w.Run(0, "pin", "guide", w.url, "docs/guide.md", "--ref", w.v1)
	w.Run(0, "pin", "tip", w.url, "docs/faq.md", "--ref", "main")
	standings := func(exit int, args ...string) string {
		var out struct {
			Pins []struct {
				NewestRef        string `json:"newest_ref"`
				Outdated, Breaks bool
				FilesChanged     bool `json:"files_changed"`
			}
		}
		w.Unchanged(func() { w.JSON(&out, exit, append([]string{"outdated"}, args...)...) })
		return fmt.Sprint(out.Pins)
	}
	kit.Loose(t, standings(0), "[{v2 true false false} {v2 true true true} {main false false false}]")
	kit.Loose(t, standings(2, "--check", "--pre", "parrot"), "[{v3-rc1 true true true}]")
	w.upstream.Git("rm", "-q", "docs/faq.md")
	w.upstream.Commit(nil)
	kit.Loose(t, standings(2, "--check", "tip"), "[{main true true true}]")
	w.host.Close()
	w.Fails(finding.CheckIncomplete, "outdated")
}

func TestOutdatedOnNPM(t *testing.T) {
	p, registry := onRegistry(t)
	for _, version := range []string{"1.9.0", "1.10.0", "2.0.0-beta.1"} {
		registry.Publish("parrot", version, kit.Files{"a.md": version})
	}
	p.Run(0, "pin", "parrot", "npm:parrot@1.9.0", "a.md")
	kit.Contains(t, p.Run(0, "outdated"), "1.10.0", "changed")
}

func TestFormatsForCI(t *testing.T) {
	w := pinned(t)
	w.Edit(definitionFile, "{text: text}", `{text: "a%b\n::error::[x](y)"}`)
	top := kit.NewProject(t)
	top.Cache = w.Cache
	kit.NewRepo(t, top.Dir)
	kit.Write(t, top.Dir+"/a b,c", kit.Tree(t, w.Dir))

	out := top.Run(2, "-C", "a b,c", "verify", "--format", "github")
	kit.Contains(t, out, "\n::error file=a b%2Cc/research/adapters/parrot.yaml,line=11,title=field-absent::", "a%25b", "%0Ahint: ", "\n::notice title=origin-unchecked::")
	kit.Equal(t, strings.Count(out, "\n::error"), 1)

	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleID, Level string
				RuleIndex     int
				Message       struct{ Text string }
				Locations     []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	kit.Check(t, json.Unmarshal([]byte(top.Run(2, "-C", "a b,c", "verify", "--format", "sarif")), &log))
	run := log.Runs[0]
	first := run.Results[0]
	kit.Loose(t, []any{log.Version, first.RuleID, first.Level, run.Tool.Driver.Rules[first.RuleIndex].ID, first.Locations},
		"[2.1.0 field-absent error field-absent [{{{a%20b,c/research/adapters/parrot.yaml} {11}}}]]")
	kit.Contains(t, first.Message.Text, `\[x\]`)
	kit.Equal(t, slices.Contains([]string{"", "."}, run.Results[1].Locations[0].PhysicalLocation.ArtifactLocation.URI), false)
}
