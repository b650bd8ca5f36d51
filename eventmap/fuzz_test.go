package eventmap_test

import (
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

// smallMap has most keys of the format, in few enough bytes for a fuzzer to reach each.
const smallMap = `{"format":2,
"canonical":{"request":{"m":"string","o":"object"},"terminal":["end","failed"],"late":["n"],
 "events":{"say":{"text":"string"},"n":{"n":"integer"},"end":{},"failed":{"detail":"string"}},
 "limits":{"request":[{"path":["m"],"required":true,"any_of":[{"type":"string","pattern":"."}]}]}},
"surfaces":{"s":{"stream":"sse","route":{"path":"/{m}"},"routes":{"cancel":{"path":"/{id}"}},
 "run_id":{"wire":["id"]},"sequence":{"wire":["seq"]},"match":[{"frame":["id"],"request":["id"]}],
 "request":{"set":[{"wire":["id"],"value":"r"}],"fields":[{"name":"m","wire":["path:m"],"type":"string"}],
  "ignore":[["x"]],"rest":"o"},
 "events":[
  {"type":"say","when":[{"wire":["t"],"is":["say"]}],"fields":[{"name":"text","wire":["text"],"type":"string"}],
   "carries_run_id":true,"carries_sequence":true,"fills":[{"wire":["i"]}]},
  {"type":"n","when":[{"wire":["t"],"is":["end"]}],"fields":[{"name":"n","wire":["n"],"type":"integer"}],
   "total":["sum"],"merge":{}},
  {"type":"end","when":[{"wire":["t"],"is":["end"]}],"set":[{"wire":["n"],"value":0}],"run_id":["run"],
   "fills":[{"wire":["all"]}]}],
 "http_error":{"type":"failed","fields":[{"name":"detail","wire":["why"],"type":"string"}]},
 "spans":[
  {"name":"a","open":{"when":[{"wire":["t"],"is":["go"]}]},"close":[{"when":[{"wire":["t"],"is":["end"]}]}]},
  {"name":"b","in":"a","key":["i"],"numbered":true,"id":[["b"]],"keep":[[["k"]]],"text":[["text"]],
   "open":{"when":[{"wire":["t"],"is":["open"]}],"fills":[{"wire":["i"]},{"wire":["b"]}]},
   "inside":[{"when":[{"wire":["t"],"is":["say"]}]}],
   "close":[{"when":[{"wire":["t"],"is":["shut"]}],"fills":[{"wire":["i"]},{"wire":["text"]}]}],
   "repeat":{"from":["text"],"to":["all"]}}]}}}`

// useInEveryWay returns the error of each thing that a codec can do with inputs that suit smallMap.
func useInEveryWay(t testing.TB, c *eventmap.Codec) []error {
	request, encodeErr := c.EncodeRequest(map[string]any{"m": "a", "o": map[string]any{"k": 1}})
	frames, eventsErr := c.EncodeEvents(run(t, `say {"text":"a"}`, `n {"n":1}`, `end {}`))
	faultsOf(c, frames)
	return []error{
		encodeErr,
		eventsErr,
		errorOf(c.DecodeRequest(request)),
		errorOf(c.Follow(request)),
		errorOf(c.DecodeFrames(frames)),
		errorOf(c.EncodeError(run(t, `failed {"detail":"d"}`)[0])),
		errorOf(c.DecodeError(http.StatusNotFound, []byte(`{"why":"d"}`))),
		c.CheckCancel("r", map[string]any{"id": "r"}),
	}
}

func requireCodes(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil && !errors.Is(err, io.EOF) && eventmap.CodeOf(err) == "" {
			t.Errorf("the error has no code: %v", err)
		}
	}
}

// FuzzMap requires that a map which loads can be run, however it was edited.
func FuzzMap(f *testing.F) {
	sound, err := eventmap.Load(strings.NewReader(smallMap))
	kit.Check(f, err)
	c, err := sound.Codec("s")
	kit.Check(f, err)
	kit.Check(f, errors.Join(useInEveryWay(f, c)...))

	f.Add(smallMap)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := eventmap.Load(strings.NewReader(text))
		requireCodes(t, err)
		if c, err := m.Codec("s"); err == nil {
			requireCodes(t, useInEveryWay(t, c)...)
		}
	})
}

// FuzzRequests gives a server any body, and a template any route and any path.
func FuzzRequests(f *testing.F) {
	f.Add(`{"model":"m","input":[{"role":"user"}],"text":{"format":{}}}`,
		"/v1/{name=models/*}:go", "/v1/models/a%20b:go")
	f.Add(`{"stream":true,"options":{"top_p":1e0}}`, "/<path:a>/:b/{+c}?d", "/x/y/z/w?e")
	codecs := []*eventmap.Codec{responsesServer(f), codec(f, "ollama/chat")}

	f.Fuzz(func(t *testing.T, text, route, path string) {
		template := eventmap.NewTemplate(route)
		if values, _ := template.Match(path); len(values) > len(template.Names()) {
			t.Errorf("%q gives more values than %q has parameters", path, route)
		}
		value, _ := eventmap.ParseJSON([]byte(text))
		for _, c := range codecs {
			_, decodeErr := c.DecodeRequest(&eventmap.Request{Path: path, Body: value})
			requireCodes(t, decodeErr, errorOf(c.EncodeRequest(value)))
		}
	})
}

// FuzzEvents requires that whatever an encoder accepts keeps its spans, and can be decoded.
func FuzzEvents(f *testing.F) {
	f.Add(doc.Compact(run(f, started, `output_delta {"text":"a"}`,
		`usage {"input_tokens":1,"output_tokens":2}`, completed)))
	f.Add(doc.Compact(run(f, started, `tool_call_delta {"index":0,"id":"a","name":"f"}`,
		`failed {"code":"c","detail":"d"}`)))
	server := responsesServer(f)

	f.Fuzz(func(t *testing.T, text string) {
		events, _ := eventmap.ParseJSON([]byte(text))
		frames, err := server.EncodeEvents(events)
		requireCodes(t, err)
		if err == nil {
			kit.Check(t, errorOf(server.DecodeFrames(frames)))
			kit.Equal(t, faultsOf(server, frames), nil)
		}
	})
}

// FuzzResponses reaches what FuzzStreams does not: the body of an error, and frames in an envelope.
func FuzzResponses(f *testing.F) {
	f.Add(http.StatusOK, `{"error":{"code":"c","message":"m"}}`)
	f.Add(http.StatusBadGateway, "<h1>\xff</h1>")
	f.Add(http.StatusOK, "event: a\ndata: {\"type\":\"a\"}\n\ndata: [DONE]\n\nevent: b\ndata:\ndata: c\n\n")
	codecs := []*eventmap.Codec{codec(f, "codex/responses"), codec(f, "mistral/chat")}

	f.Fuzz(func(t *testing.T, status int, body string) {
		for _, c := range codecs {
			decoder := c.DecodeResponse(&http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader(body))})
			var err error
			for err == nil {
				_, err = decoder.Next()
			}
			requireCodes(t, err)
		}
	})
}

func TestNoEmptyPathInAMapMakesACodecPanic(t *testing.T) {
	for _, text := range []string{smallMap, strings.Replace(smallMap, `"key":["i"],`, "", 1)} {
		for _, path := range regexp.MustCompile(`\["[^"]*"\]`).FindAllStringIndex(text, -1) {
			m, _ := eventmap.Load(strings.NewReader(text[:path[0]] + "[]" + text[path[1]:]))
			if c, err := m.Codec("s"); err == nil {
				requireCodes(t, useInEveryWay(t, c)...)
			}
		}
	}
}
