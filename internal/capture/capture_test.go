package capture_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

const stream = "data: {\"text\":\"é\"}\n\ndata: {}\n\n"

// spelt is all that a file holds: for each exchange its route, its request, its status, and its body or its messages.
func spelt(file io.Reader) string {
	var parts []string
	for x, err := range capture.Read(file) {
		if err != nil {
			return strings.Join(append(parts, err.Error()), "|")
		}
		if x.Request != nil {
			sent, _ := x.Request.ReadBody()
			parts = append(parts, x.Route(), strings.TrimSpace(string(sent)))
		}
		if x.Messages == nil {
			body, err := io.ReadAll(x.Body)
			parts = append(parts, fmt.Sprint(x.Status), string(body))
			if err != nil {
				parts = append(parts, err.Error())
			}
		} else {
			for message, err := range x.Messages {
				if err != nil {
					return err.Error()
				}
				parts = append(parts, fmt.Sprint(message.Sent, string(message.Data)))
			}
		}
		if x.Gap != capture.Whole {
			parts = append(parts, string(x.Gap))
		}
	}
	return strings.Join(parts, "|")
}

func compressed(encoding, text string) string {
	var out bytes.Buffer
	var w io.WriteCloser
	switch encoding {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "deflate":
		w = zlib.NewWriter(&out)
	case "raw deflate":
		w, _ = flate.NewWriter(&out, flate.BestSpeed)
	case "br":
		w = brotli.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	}
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func base64Of(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }

func har(entry string) string {
	return `{"log": {"version": "1.2", "entries": [{"request": {"method": "POST", "url": "https://h/say?a=b", ` +
		`"postData": {"text": "{}"}}, ` + entry + `}]}}`
}

// forms is one exchange in each form. It seeds the fuzzer too.
var forms = func() []struct{ name, file, want string } {
	quoted := doc.Compact(stream)
	const whole = "POST h/say|{}|200|" + stream
	const request = "- request: {method: post, uri: 'https://h/say', body: '{}'}\n"
	return []struct{ name, file, want string }{
		{"a bare body", stream, "0|" + stream},
		{"a bare body, compressed", compressed("gzip", stream), "0|" + stream},
		{"a bare frame with a key named log", `{"log": {"level": 1}}`, `0|{"log": {"level": 1}}`},
		{"curl", "HTTP/2 200 \r\ncontent-type: text/event-stream\r\n\r\n" + stream, "200|" + stream},
		{"curl, after other heads", "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 307 Moved\r\nLocation: /\r\n\r\nHTTP/1.1 404 No\r\n\r\n{}", "404|{}"},
		{"curl --compressed", "HTTP/1.1 200 OK\nContent-Encoding: br\n\n" + stream, "200|" + stream},
		{"curl, still compressed", "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + compressed("gzip", stream), "200|" + stream},
		{"curl --raw", "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n", "200|{}"},
		{"HAR", har(`"response": {"status": 200, "content": {"text": ` + quoted + `}}`), whole},
		{"HAR with a byte order mark", "\ufeff" + har(`"response": {"status": 200, "content": {"text": `+quoted+`}}`), whole},
		{"HAR in base64", har(`"response": {"status": 200, "content": {"encoding": "base64", "text": "` + base64Of(stream) + `"}}`), whole},
		{"HAR with no body", har(`"response": {"status": 200, "content": {}}`), "POST h/say|{}|200||" + string(capture.NoBody)},
		{
			"HAR with events", har(`"response": {"status": 200}, "_eventSourceMessages": [{"eventName": "a", "data": "1\n2"}]`),
			"POST h/say|{}|200|event: a\ndata: 1\ndata: 2\n\n",
		},
		{
			"HAR with a WebSocket",
			har(`"response": {"status": 101}, "_webSocketMessages": [{"type": "send", "data": "a"}, {"type": "receive", "opcode": 2, "data": "Yg=="}]`),
			"POST h/say|{}|truea|falseb",
		},
		{"vcrpy", "interactions:\n" + request + "  response: {status: {code: 200}, body: {string: " + quoted + "}}\n", whole},
		{"vcrpy, for httpx", "interactions:\n" + request + "  response: {status_code: 200, content: " + quoted + "}\n", whole},
		{
			"vcrpy, as JSON", `{"version": 1, "interactions": [{"request": {"method": "POST", "uri": "https://h/say", "body": "{}"}, ` +
				`"response": {"status": {"code": 200}, "body": {"string": ` + quoted + `}}}]}`, whole,
		},
		{"vcrpy, with a parsed body", "interactions:\n" + request + "  response: {status: {code: 400}, parsed_body: {a: 1}}\n", `POST h/say|{}|400|{"a":1}`},
		{"VCR", "---\nhttp_interactions:\n" + request + "  response: {status: {code: 200}, body: {string: !binary " + base64Of(stream) + "}}\n", whole},
		{"VCR, with exact bytes", "http_interactions:\n" + request + "  response: {status: {code: 200}, body: {base64_string: " + base64Of(stream) + "}}\n", whole},
		{
			"go-vcr", "---\nversion: 2\ninteractions:\n- request: {method: POST, url: 'https://h/say', body: '{}'}\n" +
				"  response: {status: 200 OK, code: 200, body: " + quoted + "}\n", whole,
		},
		{
			"our own, twice", strings.Repeat("evidence-capture 1\r\nrequest POST /say\r\n> {}\r\nstatus 200\r\n< a\r\n<\r\nend\r\n", 2),
			"POST /say|{}|200|a\n\n|POST /say|{}|200|a\n\n",
		},
	}
}()

func TestEveryFormGivesItsExchanges(t *testing.T) {
	for _, c := range forms {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, spelt(strings.NewReader(c.file)), c.want)
			kit.Equal(t, spelt(iotest.OneByteReader(strings.NewReader(c.file))), c.want)
		})
	}
}

func TestACassettesBodyMayBeCompressed(t *testing.T) {
	for _, encoding := range []string{"gzip", "deflate", "raw deflate", "br", "zstd"} {
		file := fmt.Sprintf("interactions:\n- request: {method: GET, uri: /}\n  response:\n    status: {code: 200}\n"+
			"    headers: {content-encoding: [%s]}\n    body: {string: !!binary %s}\n",
			strings.TrimPrefix(encoding, "raw "), base64Of(compressed(encoding, stream)))
		kit.Equal(t, spelt(strings.NewReader(file)), "GET /||200|"+stream)
	}
}

func TestALineOfABodyIsFoundInTheFile(t *testing.T) {
	const head = "interactions:\n- request: {method: GET, uri: /}\n  response:\n    code: 200\n"
	cases := map[string]int{
		head + "    body: |\n      a\n\n      b\n":                     8,
		head + "    body: 'a\n      folded\n\n\n      b'\n":            9,
		head + "    body: \"a\\n\\nb\"\n":                              5,
		"HTTP/1.1 200 OK\nA: b\n\na\n\nb\n":                            6,
		"evidence-capture 1\nrequest GET /\nstatus 200\n< a\n<\n< b\n": 6,
	}
	for file, want := range cases {
		got := 0
		for x, err := range capture.Read(strings.NewReader(file)) {
			kit.Check(t, err)
			got = x.Body.FileLine(3)
		}
		kit.Equal(t, got, want)
	}
}

func TestALiveStreamIsNotWaitedFor(t *testing.T) {
	for _, first := range []string{"data: {}\n", ": hello\n", "{\"a\":1}", "{\n  \"a\": 1,\n"} {
		waits := iotest.ErrReader(fmt.Errorf("it has asked for more than %q", first))
		asked := false
		more := readerFunc(func(buffer []byte) (int, error) {
			asked = true
			return waits.Read(buffer)
		})
		for x, err := range capture.Read(io.MultiReader(strings.NewReader(first), more)) {
			kit.Check(t, err)
			kit.Equal(t, x.Bare, true)
		}
		kit.Equal(t, asked, false)
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	var file strings.Builder
	w := capture.NewWriter(&file)
	w.Request("POST", "/say", http.Header{"A": {"b"}}, []byte("{\r\n}"))
	w.Status(200, nil)
	w.Reply([]byte("end"), true)
	w.Reply([]byte(" cut"), false)
	kit.Check(t, w.Close(capture.UpstreamClosed))

	w = capture.NewWriter(&file)
	w.Connection("")
	w.Message(true, []byte("{\n \"a\": 1\n}"))
	w.Message(false, []byte("two\nend"))
	w.Message(false, []byte{0xff})
	w.Message(false, []byte("{\"a\":\"caf\xe9\"}"))
	kit.Check(t, w.Close(capture.Whole))

	want := "POST /say|{\n}|200|end\n cut|" + string(capture.UpstreamClosed) + `|true{"a":1}|false"two\nend"` +
		`|false"1 bytes that are not text"|false{"a":"caf�"}`
	kit.Equal(t, spelt(strings.NewReader(file.String())), want)
}

// FuzzRead wants no panic and no hang, and a line for every line of a body.
func FuzzRead(f *testing.F) {
	for _, c := range forms {
		f.Add(c.file)
	}
	f.Fuzz(func(t *testing.T, file string) {
		spelt(strings.NewReader(file))
		for x, err := range capture.Read(strings.NewReader(file)) {
			if err == nil && x.Messages == nil && x.Body.FileLine(2) < 1 {
				t.Error("a body has no line")
			}
		}
	})
}

func TestALargeBinaryMessageIsNotTakenForUTF16(t *testing.T) {
	frame := map[string]any{"event": "word", "data": map[string]any{"text": strings.Repeat("a", 70_000)}}
	message, err := (&eventmap.Surface{Stream: eventmap.EventStream}).Spell(frame)
	kit.Check(t, err)

	var bodies []string
	for x, err := range capture.Read(strings.NewReader(message)) {
		kit.Check(t, err)
		body, err := io.ReadAll(x.Body)
		kit.Check(t, err)
		bodies = append(bodies, string(body))
	}
	kit.Equal(t, len(bodies) == 1 && bodies[0] == message, true)
}
