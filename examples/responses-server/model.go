package main

import (
	"crypto/rand"
	"fmt"
	"strings"

	"evidence/eventmap"
)

// This file plays the model, and deals only in canonical requests and events. It repeats what it
// is told. If a function is on offer, it passes those words to it, and then repeats the result.

const modelName = "echo"

// Where a canonical request holds what the model looks at. Input and tools are in upstream's own form.
var (
	inputItems    = eventmap.Keys("input", eventmap.Each)
	offeredTools  = eventmap.Keys("tools", eventmap.Each)
	requiredNames = eventmap.Keys("parameters", "required", eventmap.Each)
	partTexts     = eventmap.Keys(eventmap.Each, "text")
)

func answer(request map[string]any) []eventmap.Event {
	text, isResult := lastInput(request)
	events := []eventmap.Event{event("started", map[string]any{"model_ref": modelName})}
	if text == "" {
		failure := map[string]any{"code": "invalid_prompt", "detail": "there is nothing to repeat"}
		return append(events, event("failed", failure))
	}

	lead := "You said: "
	if isResult {
		lead = "The tool said: "
	}
	events = append(events, inPieces("reasoning_delta", "I will repeat that.")...)
	events = append(events, inPieces("output_delta", lead+text)...)
	if function := firstFunction(request); function != nil && !isResult {
		events = append(events, call(function, text))
	}

	usage := map[string]any{"input_tokens": len(strings.Fields(text)), "output_tokens": len(events) - 1}
	return append(events, event("usage", usage), event("completed", map[string]any{"finish_reason": "stop"}))
}

func event(eventType string, payload map[string]any) eventmap.Event {
	return eventmap.Event{Type: eventType, Payload: payload}
}

// inPieces gives an event for each word.
func inPieces(eventType, text string) (events []eventmap.Event) {
	for word := range strings.SplitAfterSeq(text, " ") {
		events = append(events, event(eventType, map[string]any{"text": word}))
	}
	return events
}

// lastInput returns the latest text, and whether that is the result of a call.
func lastInput(request map[string]any) (text string, isResult bool) {
	items := inputItems.Values(request)
	if len(items) == 0 {
		return textOf(request["input"]), false
	}
	last, _ := items[len(items)-1].(map[string]any)
	if last["type"] == "function_call_output" {
		return textOf(last["output"]), true
	}
	return textOf(last["content"]), false
}

// textOf reads a string, or a list of parts.
func textOf(content any) string {
	text, _ := content.(string)
	for _, part := range partTexts.Values(content) {
		text += fmt.Sprint(part)
	}
	return text
}

// firstFunction returns nil if none is on offer.
func firstFunction(request map[string]any) map[string]any {
	for _, tool := range offeredTools.Values(request) {
		if function, _ := tool.(map[string]any); function["type"] == "function" {
			return function
		}
	}
	return nil
}

// call gives the text as each argument that a function requires.
func call(function map[string]any, text string) eventmap.Event {
	arguments := map[string]any{}
	for _, name := range requiredNames.Values(function) {
		arguments[fmt.Sprint(name)] = text
	}
	id := "call_" + rand.Text()
	return event("tool_call", map[string]any{"id": id, "name": function["name"], "arguments": arguments})
}
