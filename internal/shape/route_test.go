package shape_test

import (
	"testing"

	"evidence/eventmap"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestARoutesKeyIgnoresHowItIsSpelt(t *testing.T) {
	for _, c := range []struct{ name, text string }{
		{"braces", "GET /runs/{id}/log"},
		{"a colon", "GET /runs/:run/log"},
		{"lower case and spaces", " get  /runs/{x}/log "},
	} {
		t.Run(c.name, func(t *testing.T) {
			route, ok := shape.ParseRoute(c.text)
			kit.Equal(t, ok, true)
			kit.Equal(t, route.Key(), "GET /runs/{}/log")
		})
	}
}

func TestStreamOf(t *testing.T) {
	for _, c := range []struct{ name, media, want string }{
		{"events, with a parameter", "Text/Event-Stream; charset=utf-8", eventmap.SSE},
		{"lines", "application/x-ndjson", eventmap.NDJSON},
		{"lines whose name ends like JSON", "application/stream+json", eventmap.NDJSON},
		{"a kind of JSON", "application/problem+json", eventmap.JSON},
		{"any type", "*/*", eventmap.JSON},
		{"no JSON", "audio/mpeg", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, shape.StreamOf(c.media), c.want)
		})
	}
}

func TestARoutesReplies(t *testing.T) {
	route := shape.Route{Replies: map[string]*shape.Shape{
		"*/*":                  null,
		"application/json":     text,
		"application/x-ndjson": integer,
	}}
	kit.Equal(t, route.Streams(), []string{eventmap.NDJSON, eventmap.JSON})

	for _, c := range []struct {
		name   string
		stream string
		want   *shape.Shape
	}{
		{"plain JSON is preferred", eventmap.JSON, text},
		{"JSONL is NDJSON", eventmap.JSONL, integer},
		{"a stream that it lacks", eventmap.SSE, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			reply, ok := route.Reply(c.stream)
			kit.Equal(t, ok, c.want != nil)
			kit.Equal(t, reply == c.want, true)
		})
	}
}
