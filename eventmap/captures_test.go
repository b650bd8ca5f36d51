package eventmap_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"evidence/eventmap"
	kit "evidence/internal/testkit"
)

// Each real capture is read twice, once through a map and once by the code below, which
// knows the three protocols and nothing of this package. The two must agree.

// summary is what a stream holds.
type summary struct {
	text                      string
	calls                     toolCalls
	inputTokens, outputTokens int
	ending                    string // "completed" or "failed", and then the reason
}

// toolCalls holds each call's name followed by its arguments.
type toolCalls []string

// add starts a call or, with no name, adds a piece to the arguments of the latest.
func (calls *toolCalls) add(name string, arguments any) {
	text, isText := arguments.(string)
	if !isText && arguments != nil {
		data, _ := json.Marshal(arguments) // it came from JSON
		text = string(data)
	}
	if name != "" {
		*calls = append(*calls, name)
	}
	(*calls)[len(*calls)-1] += text
}

type function struct {
	Name      string
	Arguments any
}

type message struct {
	Content   string
	ToolCalls []struct{ Function function } `json:"tool_calls"`
}

func (s *summary) addMessage(m message) {
	s.text += m.Content
	for _, call := range m.ToolCalls {
		s.calls.add(call.Function.Name, call.Function.Arguments)
	}
}

func (s *summary) addResponsesFrame(t *testing.T, data []byte) {
	var frame struct {
		Type, Delta string
		Item        struct {
			Type string
			function
		}
		Error    struct{ Message string }
		Response struct {
			Status string
			Usage  struct {
				Input  int `json:"input_tokens"`
				Output int `json:"output_tokens"`
			}
		}
	}
	kit.Check(t, json.Unmarshal(data, &frame))

	switch frame.Type {
	case "response.output_text.delta":
		s.text += frame.Delta
	case "response.output_item.done":
		if frame.Item.Type == "function_call" {
			s.calls.add(frame.Item.Name, frame.Item.Arguments)
		}
	case "response.completed":
		s.ending = "completed " + frame.Response.Status
		s.inputTokens = frame.Response.Usage.Input
		s.outputTokens = frame.Response.Usage.Output
	case "error":
		s.ending = "failed " + frame.Error.Message
	}
}

func (s *summary) addChatFrame(t *testing.T, data []byte) {
	var frame struct {
		Choices []struct {
			Delta        message
			FinishReason string `json:"finish_reason"`
		}
		Usage *struct {
			Input  int `json:"prompt_tokens"`
			Output int `json:"completion_tokens"`
		}
	}
	kit.Check(t, json.Unmarshal(data, &frame))

	for _, choice := range frame.Choices {
		s.addMessage(choice.Delta)
		if choice.FinishReason != "" {
			s.ending = "completed " + choice.FinishReason
		}
	}
	if frame.Usage != nil {
		s.inputTokens = frame.Usage.Input
		s.outputTokens = frame.Usage.Output
	}
}

func (s *summary) addOllamaFrame(t *testing.T, data []byte) {
	var frame struct {
		Response   string
		Message    message
		DoneReason string `json:"done_reason"`
		Input      int    `json:"prompt_eval_count"`
		Output     int    `json:"eval_count"`
	}
	kit.Check(t, json.Unmarshal(data, &frame))

	s.text += frame.Response
	s.addMessage(frame.Message)
	if frame.DoneReason != "" {
		s.ending = "completed " + frame.DoneReason
		s.inputTokens = frame.Input
		s.outputTokens = frame.Output
	}
}

// protocol is the two ways to read the captures whose names start alike.
type protocol struct {
	filePrefix string
	target     string
	addFrame   func(*summary, *testing.T, []byte)
}

var protocols = []protocol{
	{filePrefix: "responses-", target: "codex/responses", addFrame: (*summary).addResponsesFrame},
	{filePrefix: "chat-", target: "codex/chat", addFrame: (*summary).addChatFrame},
	{filePrefix: "ollama-chat-", target: "ollama/chat", addFrame: (*summary).addOllamaFrame},
	{filePrefix: "ollama-generate-", target: "ollama/generate", addFrame: (*summary).addOllamaFrame},
}

func protocolOf(t *testing.T, file string) protocol {
	for _, p := range protocols {
		if strings.HasPrefix(file, p.filePrefix) {
			return p
		}
	}
	t.Fatalf("%s is of no known protocol", file)
	return protocol{}
}

func (p protocol) readDirectly(t *testing.T, stream string) summary {
	var s summary
	for line := range strings.Lines(stream) {
		data := strings.TrimPrefix(line, "data: ")
		if strings.HasPrefix(data, "{") {
			p.addFrame(&s, t, []byte(data))
		}
	}
	return s
}

// summarize sums up canonical events. It returns apart the calls that came in pieces.
func summarize(t *testing.T, events []eventmap.Event) (s summary, streamedCalls toolCalls) {
	integer := func(v any) int {
		n, err := v.(json.Number).Int64()
		kit.Check(t, err)
		return int(n)
	}

	for _, event := range events {
		payload := event.Payload
		name, _ := payload["name"].(string)
		switch event.Type {
		case "output_delta":
			s.text += payload["text"].(string)
		case "tool_call":
			s.calls.add(name, payload["arguments"])
		case "tool_call_delta":
			streamedCalls.add(name, payload["arguments"])
		case "usage":
			s.inputTokens = integer(payload["input_tokens"])
			s.outputTokens = integer(payload["output_tokens"])
		case "completed":
			s.ending = fmt.Sprint("completed ", payload["finish_reason"])
		case "failed":
			s.ending = fmt.Sprint("failed ", payload["detail"])
		}
	}
	return s, streamedCalls
}

func TestEachRealCaptureTranslatesToWhatItHolds(t *testing.T) {
	for _, row := range kit.Table(t, kit.Shared(t, "captures/SOURCES.tsv")) {
		file := row["file"]
		t.Run(file, func(t *testing.T) {
			stream := kit.Read(t, kit.Shared(t, filepath.Join("captures", file)))
			p := protocolOf(t, file)
			want := p.readDirectly(t, stream)
			if want.ending == "" {
				t.Error("the capture has no ending")
			}

			events, err := decodeAll(codec(t, p.target), strings.NewReader(stream))
			kit.Check(t, err)
			got, streamedCalls := summarize(t, events)

			// A protocol may send a call whole, in pieces, or both ways.
			if streamedCalls != nil {
				kit.Equal(t, streamedCalls, want.calls)
			}
			if got.calls == nil {
				got.calls = streamedCalls
			}
			kit.Equal(t, got, want)
		})
	}
}
