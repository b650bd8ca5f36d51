package eventmap_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// gist is what a stream holds.
type gist struct {
	Text, Ending string
	Calls        []string
	Usage        [2]int
}

type function struct {
	Name      string
	Arguments any
}

// wireFrame has the fields of all three protocols, as their own documentation names them.
type wireFrame struct {
	Type, Delta string
	Item        struct {
		Type string
		function
	}
	Error    struct{ Message string }
	Response json.RawMessage // an object in one protocol, and text in another
	Choices  []struct {
		Delta struct {
			Content   string
			ToolCalls []struct{ Function function } `json:"tool_calls"`
		}
		FinishReason string `json:"finish_reason"`
	}
	Usage *struct {
		In  int `json:"prompt_tokens"`
		Out int `json:"completion_tokens"`
	}
	Message struct {
		Content   string
		ToolCalls []struct{ Function function } `json:"tool_calls"`
	}
	DoneReason string `json:"done_reason"`
	In         int    `json:"prompt_eval_count"`
	Out        int    `json:"eval_count"`
}

func (g *gist) call(name string, arguments any) {
	text, isText := arguments.(string)
	if data, _ := json.Marshal(arguments); !isText && arguments != nil {
		text = string(data)
	}
	if name != "" {
		g.Calls = append(g.Calls, name)
	}
	g.Calls[len(g.Calls)-1] += text
}

// readDirectly uses neither a map nor this package.
func readDirectly(t *testing.T, stream string) (g gist) {
	for line := range strings.Lines(stream) {
		var f wireFrame
		if line = strings.TrimPrefix(line, "data: "); !strings.HasPrefix(line, "{") {
			continue
		}
		kit.Check(t, json.Unmarshal([]byte(line), &f))
		var generated string
		var response struct {
			Status string
			Usage  struct {
				In  int `json:"input_tokens"`
				Out int `json:"output_tokens"`
			}
		}
		_, _ = json.Unmarshal(f.Response, &generated), json.Unmarshal(f.Response, &response)
		g.Text += generated + f.Message.Content
		for _, c := range f.Message.ToolCalls {
			g.call(c.Function.Name, c.Function.Arguments)
		}
		for _, choice := range f.Choices {
			for _, c := range choice.Delta.ToolCalls {
				g.call(c.Function.Name, c.Function.Arguments)
			}
			if g.Text += choice.Delta.Content; choice.FinishReason != "" {
				g.Ending = "completed " + choice.FinishReason
			}
		}
		switch {
		case f.Usage != nil:
			g.Usage = [2]int{f.Usage.In, f.Usage.Out}
		case f.DoneReason != "":
			g.Ending, g.Usage = "completed "+f.DoneReason, [2]int{f.In, f.Out}
		case f.Type == "response.output_text.delta":
			g.Text += f.Delta
		case f.Type == "response.output_item.done" && f.Item.Type == "function_call":
			g.call(f.Item.Name, f.Item.Arguments)
		case f.Type == "response.completed":
			g.Ending, g.Usage = "completed "+response.Status, [2]int{response.Usage.In, response.Usage.Out}
		case f.Type == "error":
			g.Ending = "failed " + f.Error.Message
		}
	}
	return g
}

func TestEachRealCaptureTranslatesToWhatItHolds(t *testing.T) {
	targets := map[string]string{"responses-": "codex/responses", "chat-": "codex/chat", "ollama-chat-": "ollama/chat", "ollama-generate-": "ollama/generate"}
	for _, row := range kit.Table(t, kit.Shared(t, "captures/SOURCES.tsv")) {
		stream, target := kit.Read(t, kit.Shared(t, filepath.Join("captures", row["file"]))), ""
		for prefix, candidate := range targets {
			if strings.HasPrefix(row["file"], prefix) {
				target = candidate
			}
		}
		events, err := decodeAll(codec(t, target), strings.NewReader(stream))
		kit.Check(t, err)
		var got, pieces gist
		for _, e := range events {
			name, _ := e.Payload["name"].(string)
			switch p := e.Payload; e.Type {
			case "output_delta":
				got.Text += p["text"].(string)
			case "tool_call":
				got.call(name, p["arguments"])
			case "tool_call_delta":
				pieces.call(name, p["arguments"])
			case "usage":
				_, err = fmt.Sscan(fmt.Sprint(p["input_tokens"], " ", p["output_tokens"]), &got.Usage[0], &got.Usage[1])
				kit.Check(t, err)
			case "completed":
				got.Ending = fmt.Sprint("completed ", p["finish_reason"])
			case "failed":
				got.Ending = fmt.Sprint("failed ", p["detail"])
			}
		}
		want := readDirectly(t, stream)
		if pieces.Calls != nil {
			kit.Equal(t, pieces.Calls, want.Calls)
		}
		if got.Calls == nil {
			got.Calls = pieces.Calls
		}
		if kit.Equal(t, got, want); want.Ending == "" {
			t.Errorf("%s has no ending", row["file"])
		}
	}
}
