//go:build live

package live

import (
	"io"
	"strings"

	"evidence/internal/doc"
)

// The scripted model's reply, in each protocol that a program may ask in.

const inputTokens, outputTokens = 12, 5

func speakChat(w *eventWriter, says reply) {
	chunk := func(delta object, finish any) object {
		choice := object{"index": 0, "delta": delta, "finish_reason": finish}
		return object{"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": []any{choice}}
	}
	w.send(chunk(object{"role": "assistant"}, nil))
	w.pieces(says.thinking, func(piece string) object { return chunk(object{"reasoning_content": piece}, nil) })
	w.pieces(says.text, func(piece string) object { return chunk(object{"content": piece}, nil) })

	finish := "stop"
	if c := says.call; c != nil {
		finish = "tool_calls"
		opening := object{"index": 0, "id": "call_1", "type": "function", "function": object{"name": c.name, "arguments": ""}}
		w.send(chunk(object{"tool_calls": []any{opening}}, nil))
		w.pieces([]string{doc.Compact(c.arguments)}, func(piece string) object {
			return chunk(object{"tool_calls": []any{object{"index": 0, "function": object{"arguments": piece}}}}, nil)
		})
	}
	last := chunk(object{}, finish)
	last["usage"] = object{"prompt_tokens": inputTokens, "completion_tokens": outputTokens, "total_tokens": inputTokens + outputTokens}
	w.send(last)
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}

func speakResponses(w *eventWriter, says reply) {
	item := func(state string, item object) { w.send(object{"type": "response.output_item." + state, "item": item}) }
	w.send(object{"type": "response.created", "response": object{"id": "resp_1"}})
	if says.thinking != nil {
		summary := object{"type": "summary_text", "text": strings.Join(says.thinking, "")}
		item("done", object{"type": "reasoning", "id": "rs_1", "summary": []any{summary}})
	}
	if says.text != nil {
		message := object{"type": "message", "id": "msg_1", "role": "assistant", "content": []any{}}
		item("added", message)
		w.pieces(says.text, func(piece string) object { return object{"type": "response.output_text.delta", "delta": piece} })
		message["content"] = []any{object{"type": "output_text", "text": strings.Join(says.text, "")}}
		item("done", message)
	}
	if c := says.call; c != nil {
		function := object{"type": "function_call", "call_id": "call_1", "name": c.name, "arguments": doc.Compact(c.arguments)}
		if c.namespace != "" {
			function["namespace"] = c.namespace
		}
		item("done", function)
	}
	usage := object{"input_tokens": inputTokens, "output_tokens": outputTokens, "total_tokens": inputTokens + outputTokens}
	w.send(object{"type": "response.completed", "response": object{"id": "resp_1", "usage": usage}})
}

func speakGemini(w *eventWriter, says reply) {
	candidate := func(part object) object { return object{"content": object{"role": "model", "parts": []any{part}}} }
	chunk := func(part object) object { return object{"candidates": []any{candidate(part)}} }
	w.pieces(says.thinking, func(piece string) object { return chunk(object{"text": piece, "thought": true}) })
	w.pieces(says.text, func(piece string) object { return chunk(object{"text": piece}) })

	last := candidate(object{"text": ""})
	if c := says.call; c != nil {
		last = candidate(object{"functionCall": object{"name": c.name, "args": c.arguments}})
	}
	last["finishReason"] = "STOP"
	w.send(object{"candidates": []any{last}, "usageMetadata": object{
		"promptTokenCount": inputTokens, "candidatesTokenCount": outputTokens, "totalTokenCount": inputTokens + outputTokens,
	}})
}

// speakMessages writes every key that the SDK's types require, since the CLI passes these events on as they are.
func speakMessages(w *eventWriter, says reply) {
	usage := nulls("cache_creation", "inference_geo", "iterations", "server_tool_use", "speed", "fallback_credit",
		"output_tokens_details", "service_tier", "cache_creation_input_tokens", "cache_read_input_tokens")
	usage["input_tokens"] = inputTokens
	usage["output_tokens"] = outputTokens
	message := nulls("container", "context_management", "stop_reason", "stop_sequence", "stop_details", "diagnostics")
	for key, value := range (object{"id": "msg_1", "type": "message", "role": "assistant", "model": "scripted", "content": []any{}}) {
		message[key] = value
	}
	message["usage"] = usage
	w.send(object{"type": "message_start", "message": message})

	index := 0
	block := func(start object, pieces []string, deltaType, key string) {
		if pieces == nil {
			return
		}
		w.send(object{"type": "content_block_start", "index": index, "content_block": start})
		w.pieces(pieces, func(piece string) object {
			delta := object{"type": deltaType, key: piece}
			if key == "thinking" {
				delta["estimated_tokens"] = nil
			}
			return object{"type": "content_block_delta", "index": index, "delta": delta}
		})
		w.send(object{"type": "content_block_stop", "index": index})
		index++
	}
	block(object{"type": "thinking", "thinking": "", "signature": "none"}, says.thinking, "thinking_delta", "thinking")
	block(object{"type": "text", "text": "", "citations": nil}, says.text, "text_delta", "text")

	end := nulls("container", "stop_sequence", "stop_details")
	end["stop_reason"] = "end_turn"
	if c := says.call; c != nil {
		end["stop_reason"] = "tool_use"
		use := object{"type": "tool_use", "id": "toolu_1", "name": c.name, "input": object{}}
		block(use, []string{doc.Compact(c.arguments)}, "input_json_delta", "partial_json")
	}
	w.send(object{"type": "message_delta", "delta": end, "usage": usage, "context_management": nil})
	w.send(object{"type": "message_stop"})
}

func nulls(keys ...string) object {
	o := object{}
	for _, key := range keys {
		o[key] = nil
	}
	return o
}
