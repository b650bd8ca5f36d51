package mapgen_test

import (
	"testing"

	"evidence/internal/adapter"
	"evidence/internal/mapgen"
	kit "evidence/internal/testkit"
)

// Whatever definition the parser lets through, a claim that fails must keep the run from passing.
func FuzzClaims(f *testing.F) {
	for _, surface := range []string{
		route + readText("text"),
		route + readText("elapsed") + except("wire: elapsed", "file: guide.md, quote: elapsed"),
		event("tool_call", "when: {type: item, item.kind: [call]}, fields: {name: item.name}"),
		route + "run_id: run, request: {set: {mode: fast}, fields: {model_ref: model}}",
	} {
		f.Add("surfaces: {s: {"+surface+"}}", false)
	}
	f.Add(blockServer, true)

	contract := kit.Contract(f)
	withoutSpans := kit.Library(upstream)
	withSpans := kit.Library(blocks)
	f.Fuzz(func(t *testing.T, text string, hasSpans bool) {
		definition, err := adapter.Parse("up", "up.yaml", []byte(text), contract)
		if err != nil {
			return
		}
		library := withoutSpans
		if hasSpans {
			library = withSpans
		}
		sources := library.With(definition.Imports)
		result := mapgen.Generate(mapgen.Input{Definition: definition, Contract: contract, Sources: sources})
		for _, surface := range result.Surfaces {
			for _, claim := range surface.Claims {
				if claim.Failed() && result.Findings.Holds() {
					t.Fatalf("%q fails, and the run holds", claim.Statement())
				}
			}
		}
	})
}
