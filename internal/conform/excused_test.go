package conform_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestExceptionsAndExtensions(t *testing.T) {
	// Each of these goes on from the end of the definition's events.
	const (
		addsField = `
      usage: {fields: {input_tokens: cost.tokens}}
    exceptions: [{wire: cost.tokens, why: It is sent.}]`
		addsEvent = `
      failed: {when: {type: error}}
    exceptions: [{wire: type, value: error, why: It is sent.}]`
		waivesType = `
      reasoning_delta: {when: {type: ping}, fields: {text: pitch}}
    exceptions: [{wire: pitch, why: It is a text.}]`
		waivesRequiredType = `
      usage: {when: {type: word}, fields: {input_tokens: text}}
    exceptions: [{wire: text, why: It is a number.}]`
		bareName = "extensions: [x_acme]"
		path     = "extensions: [usage.x_cost]"
	)
	for _, c := range []struct {
		name, addition, frame string
		want                  string
	}{
		{"an exception adds the parents of its path", addsField, `{"type": "done", "cost": {"tokens": 1}}`, ""},
		{"an exception adds a key to a closed object", addsField, `{"type": "ping", "cost": {"tokens": 1}}`, ""},
		{"an exception adds no other key", addsField, `{"type": "ping", "fee": 1}`, "warning frame-invalid fee"},
		{"an exception adds its constant", addsEvent, `{"type": "error"}`, ""},
		{"an exception adds no other constant", addsEvent, `{"type": "image"}`, "warning frame-unknown type"},
		{"an exception waives a type", waivesType, `{"type": "ping", "pitch": "high"}`, ""},
		{"an exception waives no other type", waivesType, `{"type": "ping", "text": 1}`, "warning frame-invalid text"},
		{"an exception waives no limit", waivesType, `{"type": "ping", "pitch": 10}`, "frame-invalid pitch"},
		{"an exception waives no required field", waivesRequiredType, `{"type": "word"}`, "frame-invalid text"},

		{"a bare name in a closed object", bareName, `{"type": "ping", "x_acme": 1}`, ""},
		{"a bare name at any depth", bareName, `{"type": "done", "usage": {"x_acme": 1}}`, ""},
		{"a bare name as a constant", bareName, `{"type": "x_acme"}`, ""},
		{"a bare name adds no other key", bareName, `{"type": "ping", "x_b": 1}`, "warning frame-invalid x_b"},
		{"a path at its place", path, `{"type": "done", "usage": {"x_cost": 1}}`, ""},
		{"a path elsewhere", path, `{"type": "ping", "x_cost": 1}`, "warning frame-invalid x_cost"},
		{"a path waives no type", path, `{"type": "done", "usage": 1}`, "warning frame-invalid usage"},
	} {
		t.Run(c.name, func(t *testing.T) {
			found := check(newChecker(t, definition+c.addition), c.frame, done)
			kit.Equal(t, kit.Rules(found), c.want)
		})
	}
}
