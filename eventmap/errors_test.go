package eventmap_test

import (
	"strings"
	"testing"
	"testing/iotest"

	"evidence/eventmap"
	kit "evidence/internal/testkit"
)

func TestTheLineOfAFaultInAStream(t *testing.T) {
	truncatedAt := func(line int) fault { return fault{code: eventmap.StreamTruncated, line: line} }
	for _, c := range []struct {
		name, kind, stream string
		want               fault
	}{
		{"SSE cut in its first line", eventmap.SSE, `data: {"a`, truncatedAt(1)},
		{"SSE cut in a later line", eventmap.SSE, "data: {}\n\ndata: {", truncatedAt(3)},
		{"SSE cut after an event line", eventmap.SSE, "data: {}\r\n\r\nevent: e\r\ndata: {", truncatedAt(4)},
		{"SSE cut in a second data line", eventmap.SSE, "data: {}\n\ndata: {\ndata: ", truncatedAt(3)},
		{"a cut line", eventmap.NDJSON, "{}\n{", truncatedAt(2)},
		{"a cut line after a space", eventmap.NDJSON, "{}\n {", truncatedAt(2)},
		{"a cut line after a tab", eventmap.JSONL, "{}\n\t{", truncatedAt(2)},
		{"JSON with LF", eventmap.JSON, "{\n}\n{", truncatedAt(3)},
		{"JSON with CRLF", eventmap.JSON, "{\r\n}\r\n{", truncatedAt(3)},
		{"JSON with CR", eventmap.JSON, "{\r}\r{", truncatedAt(3)},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, faultOf(t, firstError(c.kind, c.stream)), c.want)
		})
	}
}

func firstError(kind, stream string) error {
	frames := eventmap.NewFrameReader(kind, iotest.OneByteReader(strings.NewReader(stream)))
	for {
		if _, err := frames.Next(); err != nil {
			return err
		}
	}
}

func TestALastLineThatIsTooLargeHasItsNumber(t *testing.T) {
	line := strings.Repeat("x", eventmap.MaxFrame+1)
	_, err := eventmap.NewFrameReader(eventmap.NDJSON, strings.NewReader(line)).Next()
	kit.Equal(t, faultOf(t, err), fault{code: eventmap.InvalidRequest, line: 1})
}

func TestANullSurfaceIsAnInvalidMap(t *testing.T) {
	_, err := eventmap.Load(strings.NewReader(`{"format":1,"surfaces":{"say":null}}`))
	kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidMap)
	kit.Contains(t, err.Error(), "say")
}

const mapWithHeaders = `{
	"format": 1,
	"canonical": {"request": {"a": "string", "b": "string", "c": "string"}},
	"surfaces": {"say": {"stream": "sse", "request": {"fields": [
		{"name": "a", "wire": ["header:X-A"], "type": "string"},
		{"name": "b", "wire": ["header:X-B"], "type": "string"},
		{"name": "c", "wire": ["header:X-C"], "type": "string"}
	]}}}
}`

func TestOneInputAlwaysGivesTheSameResult(t *testing.T) {
	m, err := eventmap.Load(strings.NewReader(mapWithHeaders))
	kit.Check(t, err)
	say, err := m.Codec("say")
	kit.Check(t, err)

	// Go walks a map in another order each time.
	repeat := func(name string, test func(t *testing.T)) {
		t.Run(name, func(t *testing.T) {
			for i := 0; i < 100 && !t.Failed(); i++ {
				test(t)
			}
		})
	}
	repeat("several surfaces that cannot be run", func(t *testing.T) {
		_, err := eventmap.Load(strings.NewReader(`{"format":1,"surfaces":{"c":{},"a":{},"b":{}}}`))
		kit.Contains(t, err.Error(), "a has the unknown stream")
	})
	repeat("several headers that cannot be sent", func(t *testing.T) {
		_, err := say.EncodeRequest(map[string]any{"a": "\n", "b": "\n", "c": "\n"})
		kit.Contains(t, err.Error(), "the header X-A ")
	})
	repeat("one header in several spellings", func(t *testing.T) {
		headers := map[string]string{"x-a": "lower", "X-A": "upper", "X-a": "mixed"}
		canonical, err := say.DecodeRequest(&eventmap.Request{Headers: headers, Body: map[string]any{}})
		kit.Check(t, err)
		kit.Equal(t, canonical, map[string]any{"a": "upper"})
	})
	repeat("several values that cannot be put", func(t *testing.T) {
		root := parse(t, `{"a":1,"b":1}`)
		_, err := eventmap.Path{}.Put(root, parse(t, `{"a":2,"b":2,"c":2}`))
		kit.Equal(t, eventmap.CodeOf(err), eventmap.CapabilityMismatch)
		kit.Equal(t, root, parse(t, `{"a":1,"b":1}`))
	})
}
