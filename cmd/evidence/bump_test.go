package main

import (
	"fmt"
	"regexp"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestEveryRealBump(t *testing.T) {
	for _, row := range kit.Table(t, kit.Shared(t, "cases/bumps.tsv")) {
		t.Run(row["new"][:7], func(t *testing.T) {
			t.Parallel()
			p := realProject(t)
			definition := fmt.Sprintf("role: %s\nsurfaces: {s: {event_schema: %q}}", row["role"], row["path"]+row["event_schema"])
			p.Write(kit.Files{"research/adapters/p.yaml": definition})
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

func TestOutdated(t *testing.T) {
	w := pinned(t)
	w.upstream.Git("tag", "v3-rc1", w.upstream.Commit(kit.Files{"docs/faq.md": "# More\n"}))
	w.Run(0, "pin", "guide", w.url, "docs/guide.md", "--ref", w.v1)
	w.Run(0, "pin", "tip", w.url, "docs/faq.md", "--ref", "main")

	type update struct {
		Name         string
		NewestRef    string `json:"newest_ref"`
		Outdated     bool
		FilesChanged bool `json:"files_changed"`
		Breaks       bool
	}
	updates := func(exit int, args ...string) []update {
		var out struct{ Pins []update }
		w.Unchanged(func() { w.JSON(&out, exit, append([]string{"outdated"}, args...)...) })
		return out.Pins
	}
	kit.Equal(t, updates(0), []update{
		{Name: "guide", NewestRef: "v2", Outdated: true},
		{Name: "parrot", NewestRef: "v2", Outdated: true, FilesChanged: true, Breaks: true},
		{Name: "tip", NewestRef: "main"},
	})
	kit.Equal(t, updates(2, "--check", "--pre", "parrot"), []update{
		{Name: "parrot", NewestRef: "v3-rc1", Outdated: true, FilesChanged: true, Breaks: true},
	})

	w.upstream.Git("rm", "-q", "docs/faq.md")
	w.upstream.Commit(nil)
	kit.Equal(t, updates(2, "--check", "tip"), []update{
		{Name: "tip", NewestRef: "main", Outdated: true, FilesChanged: true, Breaks: true},
	})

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
