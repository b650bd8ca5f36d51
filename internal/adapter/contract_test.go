package adapter_test

import (
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/adapter"
	kit "evidence/internal/testkit"
)

const smallContract = `x-terminal: [end]
$defs:
  Request:
    properties:
      prompt: {type: string}
      tuning: {properties: {heat: {type: number}, free: {type: object}}}
      retry: {$ref: "#/$defs/Request"}
  Event:
    oneOf:
      - properties: {type: {const: usage}, payload: {properties: {tokens: {type: integer}}}}
      - properties: {type: {const: end}}
`

func TestAContractNamesItsFieldsAndEvents(t *testing.T) {
	contract, err := adapter.ParseContract(nil, "c.yaml", []byte(smallContract))
	kit.Check(t, err)

	kit.Equal(t, contract.Events, []string{"usage", "end"})
	kit.Equal(t, contract.Summary(), eventmap.Contract{
		Request: map[string]string{
			"prompt":      "string",
			"tuning.heat": "number",
			"tuning.free": "object", // it declares no keys, so it is no group
			"retry":       "object", // nor is an object inside itself
		},
		Events:   map[string]map[string]string{"usage": {"tokens": "integer"}, "end": {}},
		Terminal: []string{"end"},
		Late:     []string{"usage"},
	})
}

func TestAFaultInAContract(t *testing.T) {
	for _, c := range []struct {
		name     string
		old, new string // an edit of the small contract, wherever it applies
		line     int
		says     string
	}{
		{"a missing schema", "Event:", "Frame:", 1, "has no $defs/Event"},
		{"a reference to another file", "#/$defs/Request", "far.yaml", 7, "leads to no file of the project"},
		{"no event that ends a run", "x-terminal: [end]", "title: t", 1, "which events end a run"},
		{"an unknown event in a list", "[end]", "[ends]", 1, "did you mean end?"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := adapter.ParseContract(nil, "c.yaml", []byte(strings.ReplaceAll(smallContract, c.old, c.new)))
			checkOneFault(t, err, c.line, c.says)
		})
	}
}

// FuzzContract requires that no contract makes its reader panic, and that a map can hold each one that is read.
func FuzzContract(f *testing.F) {
	f.Add(smallContract)
	f.Add(`{x-terminal: end, x-late: [], x-opt-in: [end.n], x-stream-field: live, $defs: {
  Request: {required: [a], properties: {live: {type: boolean}, a: {type: [string, "null"], pattern: ^a, maxLength: 3}}},
  Event: {properties: {type: {enum: [end, say]}, run_id: {minLength: 1}}, if: {properties: {type: {const: end}}},
    then: {properties: {payload: {properties: {n: {type: integer, minimum: 1}, o: {additionalProperties: true}}}}}}}}`)

	f.Fuzz(func(t *testing.T, text string) {
		contract, err := adapter.ParseContract(nil, "c.yaml", []byte(text))
		if err != nil {
			return
		}
		definition, err := adapter.Parse("own", "own.yaml", []byte("{pin: none, opt_in: true}"), contract)
		kit.Check(t, err)
		summary, _ := contract.SummaryFor(definition)
		m := eventmap.Map{
			Format:    eventmap.LatestFormat,
			Canonical: summary,
			Surfaces:  map[string]*eventmap.Surface{"s": {Stream: eventmap.JSONL}},
		}
		_, err = m.Codec("s")
		kit.Check(t, err)
	})
}
