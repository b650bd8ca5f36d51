package mapgen_test

import (
	"iter"
	"slices"
	"testing"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/mapgen"
	kit "evidence/internal/testkit"
)

func TestTheMapIsDerived(t *testing.T) {
	result := kit.Judge(t, upstream, `
extensions: [x_acme]
surfaces:
  s:
    route: POST /run
    run_id: run
    events:
      output_delta:
        - {when: {type: text}, fields: {text: text}}
        - fields: {text: {wire: ["0", 'a\.b', x_acme]}}
      failed: {when: {elapsed: {present: true}}}
      completed: {when: {type: parts, parts.0.is: image}, fields: {finish_reason: elapsed}}
    exceptions: [{wire: elapsed, why: w, witness: {file: guide.md, quote: elapsed}}]
`)
	kit.Equal(t, kit.Rules(result.Findings), "")
	s := result.Map.Surfaces["s"]
	kit.Equal(t, s.Stream, eventmap.SSE)
	kit.Equal(t, s.Unmapped, []string{"end", "item"})
	kit.Equal(t, s.Capabilities, []string{"event.completed", "event.failed", "event.output_delta", "run_id"})
	kit.Equal(t, len(s.Unsupported), 7)
	kit.Contains(t, doc.Compact(s.Events),
		`{"name":"text","wire":["text"],"type":"string","required":true,"grade":"declared"}`,
		`"wire":["0"]`,
		`"wire":["a.b"]`,
		`"wire":["parts",0,"is"]`,
		`{"type":"output_delta","grade":"extension"`,
		`{"type":"completed","grade":"quoted"`,
	)
}

func TestHints(t *testing.T) {
	for _, c := range []struct{ name, binding, want string }{
		{"a field of some variants", "when: {type: item}, fields: {name: item.name}", "add one of these to when: item.kind: call"},
		{"a name at the wrong depth", "when: {item.kind: call}, fields: {name: name}", "did you mean item.name?"},
		{"a misspelt field", "when: {item.kind: call}, fields: {name: item.nme}", "did you mean item.name?"},
		{"a misspelt constant", "when: {type: itme}", "did you mean item?"},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := kit.Judge(t, upstream, "surfaces: {s: {"+event("tool_call", c.binding)+"}}")
			kit.Equal(t, result.Findings[0].Hint, c.want)
		})
	}
}

func TestOnlyTheClaimThatIsWrongFails(t *testing.T) {
	result := kit.Judge(t, upstream, "surfaces: {s: {"+route+readText("label")+"}}")

	failed := map[string]bool{}
	for _, claim := range result.Surfaces[0].Claims {
		failed[claim.Wire] = claim.Failed()
	}
	kit.Equal(t, failed, map[string]bool{"POST /run": false, "type": false, "label": true})
	kit.Equal(t, result.Map.Surfaces["s"].Events[0].Grade, mapgen.Failed)
}

func TestACaptureAsAWitness(t *testing.T) {
	type frame = map[string]any
	for _, c := range []struct {
		name  string
		frame frame
		want  eventmap.Grade
	}{
		{"a selected frame has the path", frame{"type": "text", "mood": "odd"}, eventmap.Observed},
		{"a selected frame lacks the path", frame{"type": "text"}, mapgen.Failed},
		{"only another event has the path", frame{"type": "end", "mood": "odd"}, mapgen.Failed},
	} {
		t.Run(c.name, func(t *testing.T) {
			contract := kit.Contract(t)
			surface := route + readText("mood") + except("wire: mood", "capture: run.sse")
			definition, err := adapter.Parse("up", "up.yaml", []byte("surfaces: {s: {"+surface+"}}"), contract)
			kit.Check(t, err)

			result := mapgen.Generate(mapgen.Input{
				Definition: definition,
				Contract:   contract,
				Sources:    kit.Library(upstream),
				Capture: func(mapgen.Traffic) (iter.Seq[any], error) {
					return slices.Values([]any{c.frame}), nil
				},
			})
			kit.Equal(t, result.Map.Surfaces["s"].Events[0].Grade, c.want)
		})
	}
}
