package main

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/report"
	kit "evidence/internal/testkit"
)

// emptyFor is a new project in which the pins of one of our adapters can be had.
func emptyFor(t *testing.T, adapter string) *kit.Project {
	m, err := eventmap.Load(strings.NewReader(kit.Read(t, kit.Repository("generated", adapter+".map.json"))))
	kit.Check(t, err)
	p := recordAt(t, ".", m)
	p.Remove("research")
	p.Remove("generated")
	return p
}

// withReady is a new project with one of our adapters. It is offline for npm, whose pins come from the cache.
func withReady(t *testing.T, adapter string) *kit.Project {
	p := emptyFor(t, adapter)
	p.Run(0, "add", adapter)
	return p
}

func TestEveryReadyAdapterVerifiesAsItIsAdded(t *testing.T) {
	var list report.ReadyList
	kit.NewProject(t).JSON(&list, 0, "add")
	var files []string
	for _, ready := range list.Adapters {
		files = append(files, ready.Name+".map.json")
		t.Run(ready.Name, func(t *testing.T) {
			kit.Equal(t, len(ready.Summary) > 20, true)
			p := emptyFor(t, ready.Name)
			output, err := p.Command("add", ready.Name).CombinedOutput()
			if cannotBeHad.Match(output) {
				kit.Equal(t, err != nil, true)
				return
			}
			kit.Check(t, err)
			p.Run(0, "verify")
			file := "generated/" + ready.Name + ".map.json"
			kit.Equal(t, p.Read(file), kit.Read(t, kit.Repository(file)))
		})
	}
	kit.Equal(t, files, slices.Sorted(maps.Keys(kit.Tree(t, kit.Repository("generated")))))
}

func TestAddReplacesNothing(t *testing.T) {
	for _, c := range []struct{ name, file, says string }{
		{"a definition", "research/adapters/ollama.yaml", "already defined"},
		{"one under another spelling", "research/adapters/Ollama.yml", "already defined"},
		{"a capture", "research/captures/ollama/chat/text.capture", "text.capture already exists"},
		{"a map", "generated/ollama.map.json", "ollama.map.json already exists"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := emptyFor(t, "ollama")
			p.Write(kit.Files{c.file: "pin: none\n"})
			p.Unchanged(func() { kit.Contains(t, p.Run(1, "add", "ollama"), c.says) })
		})
	}
}

func TestAddKeepsAPinThatTheProjectHas(t *testing.T) {
	p := emptyFor(t, "ollama")
	p.Run(0, "pin", "ollama", "github.com/mistralai/platform-docs-public", "openapi.yaml")
	p.Unchanged(func() { kit.Contains(t, p.Run(1, "add", "ollama"), "the pin ollama already exists, for") })

	p.Run(0, "pin", "ollama", "--remove")
	p.Run(0, "pin", "ollama", "github.com/ollama/ollama", "docs/openapi.yaml", "--ref", "v0.32.15")
	var refusal string
	p.Unchanged(func() { refusal = p.Run(1, "add", "ollama") })
	_, hint, _ := strings.Cut(refusal, "first run: evidence ")
	p.Run(0, strings.Fields(hint)...)

	ledger := p.Read("research/evidence.json")
	kit.Contains(t, p.Run(0, "add", "ollama"), "the pin ollama already exists, and stays", "upstream has a newer version")
	kit.Equal(t, p.Read("research/evidence.json"), ledger)
}

func TestAddWritesNothingWithoutUpstream(t *testing.T) {
	p := kit.NewProject(t, "EVIDENCE_MIRROR="+t.TempDir())
	p.Unchanged(func() { p.Fails(finding.CheckIncomplete, "add", "bedrock") })
	kit.Contains(t, p.Run(1, "add", "bedrok"), "did you mean bedrock?")
}

func TestAddGoesOnAfterItWasCutOff(t *testing.T) {
	p := withReady(t, "mistral")
	p.Run(1, "add", "mistral")
	p.Remove("research/evidence.json")
	p.Remove("generated")
	p.Run(0, "add", "mistral")
	p.Run(0, "verify")
}

func TestAddVendorsWhereTheProjectDoes(t *testing.T) {
	p := withReady(t, "mistral")
	p.Run(0, "vendor")
	p.Run(0, "add", "bedrock")
	p.Cold()
	p.Run(0, "verify", "--offline")
}

func TestShowFindsNames(t *testing.T) {
	w := pinned(t)
	for text, want := range map[string]string{
		"V1/SAY": "route POST /v1/say",
		"squawk": "event squawk, schema openapi.yaml#/components/schemas/Squawk",
		"vo lu":  "field volume",
		"zebra":  "",
	} {
		var found report.ShowFound
		w.JSON(&found, 0, "show", "parrot", "--find", text)
		var names []string
		for _, match := range found.Matches {
			names = append(names, match.Kind+" "+match.Name)
		}
		kit.Equal(t, strings.Join(names, ", "), want)
	}
	w.Run(1, "show", "parrot", "--find", "")
	w.Run(1, "show", "parrot", "Word", "--find", "text")
}
