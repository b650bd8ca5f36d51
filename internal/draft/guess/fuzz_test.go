package guess_test

import (
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/draft/guess"
	kit "evidence/internal/testkit"
)

// FuzzMessages wants no binding that has nothing to write, whatever upstream declares and a recording has.
func FuzzMessages(f *testing.F) {
	f.Add(`{oneOf: [{properties: {type: {const: text_delta}, text: {type: string}}},
  {properties: {type: {enum: [done, error]}, stop_reason: {enum: [end, cancelled]}, message: {type: string}}}]}`,
		`{"type":"text_delta","text":"la","run_id":"r"}`+"\n"+`{"type":"tool_call","name":"a","arguments":"{}"}`)
	f.Add(`{}`, `{"choices":[{"delta":{"role":"assistant","content":"a"},"finish_reason":"stop"}]}`+"\n"+
		`{"usage":{"input_tokens":1,"output_tokens":2},"done":true,"error":{"code":1}}`)
	f.Add(`{required: [id], properties: {id: {type: string}, stream: {type: boolean}, prompt: {type: string}}}`,
		`{"method":"say","params":{"model":"m"}}`)
	contract := kit.Contract(f)

	f.Fuzz(func(t *testing.T, schema, recording string) {
		var messages guess.Messages
		messages.Shape, _ = kit.Library(kit.Files{"s.yaml": "$defs: {Root: " + schema + "}"}).Root("up", "Root")
		for line := range strings.Lines(recording) {
			if value, err := eventmap.ParseJSON([]byte(line)); err == nil {
				messages.Seen = append(messages.Seen, value)
			}
		}

		frames := guess.NewFrames(messages, contract)
		frames.RunID()
		frames.InnerTags()
		request := guess.NewRequest(messages, true).Binding(contract, []string{"model"}, true)
		for _, binding := range append(frames.Events(), frames.HTTPError(), request) {
			if binding != nil && len(binding.When)+len(binding.Fields) == 0 {
				t.Errorf("the binding of %q is empty", binding.Event)
			}
		}
	})
}
