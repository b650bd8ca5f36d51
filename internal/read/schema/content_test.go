package schema_test

import (
	"cmp"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

const streamComponents = `
components:
  mediaTypes: {Words: {itemSchema: {$ref: "#/components/schemas/Word"}}}
  schemas:
    Word: &word {required: [text], properties: {text: {type: string}}}
    End: &end {required: [why], properties: {why: {type: string}}}
    Event: &event {required: [data], properties: {event: {type: string}, data: {type: string}}}
    WordData: &wordData {type: string, contentSchema: {$ref: "#/components/schemas/Word"}}
    WordEvent: &wordEvent {properties: {event: {const: word}, data: {$ref: "#/components/schemas/WordData"}}}
    Loop: {allOf: [*wordEvent], oneOf: [{$ref: "#/components/schemas/Loop"}, *event]}
`

// framesOf is the frames of a reply with one media type.
func framesOf(t *testing.T, version, mediaType, media string) *shape.Shape {
	t.Helper()
	paths := "paths: {/a: {get: {responses: {200: {content: {" + mediaType + ": " + media + "}}}}}}"
	return routeIn(t, "openapi: "+version+streamComponents+paths, "GET /a").Replies[mediaType]
}

func TestTheFramesOfAStream(t *testing.T) {
	const (
		sse   = "text/event-stream"
		lines = "application/jsonl"
		word  = "{text: string}"
		both  = "{text: string} | {why: string}"
	)
	cases := []struct{ name, version, mediaType, media, want string }{
		{name: "an event's contentSchema", mediaType: sse, media: "{itemSchema: *wordEvent}", want: word},
		{
			name:      "variants beside a generic event",
			mediaType: sse,
			media: `{itemSchema: {$ref: "#/components/schemas/Event", oneOf: [*wordEvent, ` +
				`{properties: {data: {contentSchema: *end}}}, {properties: {data: {const: "[DONE]"}}}]}}`,
			want: both,
		},
		{
			name:      "variants of the data",
			mediaType: sse,
			media:     "{itemSchema: {properties: {data: {anyOf: [*wordData, {contentSchema: *end}]}}}}",
			want:      both,
		},
		{
			name:      "variants that differ only in the event's name",
			mediaType: sse,
			media:     "{itemSchema: {allOf: [*wordEvent], oneOf: [{required: [event]}, {required: [id]}]}}",
			want:      word,
		},
		{
			name:      "a variant that says nothing of its data",
			mediaType: sse,
			media:     "{itemSchema: {oneOf: [*wordEvent, *event]}}",
			want:      "unknown | " + word,
		},
		{
			name:      "data that is an object",
			mediaType: sse,
			media:     "{itemSchema: {properties: {data: *word}}}",
			want:      word,
		},
		{name: "data that is only text", mediaType: sse, media: "{itemSchema: *event}", want: "{...}"},
		{name: "the data in place of the event", mediaType: sse, media: "{itemSchema: *word}", want: word},
		{
			name:      "an event that holds itself",
			mediaType: sse,
			media:     `{itemSchema: {$ref: "#/components/schemas/Loop"}}`,
			want:      word,
		},
		{name: "an array of events", mediaType: sse, media: "{schema: {type: array, items: *wordEvent}}", want: word},
		{
			name:      "a contentSchema before 3.2",
			version:   "3.1.0",
			mediaType: sse,
			media:     "{schema: *wordEvent}",
			want:      word,
		},
		{
			name:      "a frame with a field named data",
			version:   "3.1.0",
			mediaType: sse,
			media:     "{schema: {properties: {data: *word}}}",
			want:      "{data?: {text: string}}",
		},
		{
			name:      "a frame with JSON in a field named data",
			version:   "3.1.0",
			mediaType: sse,
			media:     "{schema: {properties: {kind: {type: string}, data: *wordData}}}",
			want:      "{data?: string, kind?: string}",
		},

		{
			name:      "a line",
			mediaType: lines,
			media:     "{itemSchema: {properties: {data: *wordData}}}",
			want:      "{data?: string}",
		},
		{name: "an array of lines", mediaType: lines, media: "{schema: {type: array, items: *word}}", want: word},
		{name: "a first line", mediaType: lines, media: "{schema: {prefixItems: [*end], items: *word}}", want: both},
		{name: "one line as the schema", mediaType: lines, media: "{schema: *word}", want: word},
		{
			name:      "an array before 3.2",
			version:   "3.1.0",
			mediaType: lines,
			media:     "{schema: {items: *word}}",
			want:      "[" + word + "]",
		},
		{
			name:      "an array as plain JSON",
			mediaType: "application/json",
			media:     "{schema: {items: *word}}",
			want:      "[" + word + "]",
		},
		{name: "a reference", mediaType: lines, media: `{$ref: "#/components/mediaTypes/Words"}`, want: word},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, kit.Sketch(framesOf(t, cmp.Or(c.version, "3.2.0"), c.mediaType, c.media)), c.want)
		})
	}
}

func TestABrokenReferenceInAStreamIsAFault(t *testing.T) {
	for name, media := range map[string]string{
		"the media type": "{$ref: more.yaml}",
		"the item":       "{itemSchema: {$ref: more.yaml}}",
		"the data":       "{itemSchema: {properties: {data: {$ref: more.yaml}}}}",
		"the content":    "{itemSchema: {properties: {data: {contentSchema: {$ref: more.yaml}}}}}",
	} {
		t.Run(name, func(t *testing.T) {
			kit.Equal(t, framesOf(t, "3.2.0", "text/event-stream", media).Fault().Rule, finding.SourceUnpinned)
		})
	}
}

func TestARouteMayHaveAnyMethod(t *testing.T) {
	const spec = "openapi: 3.2.0\npaths: {/a: {query: {}, additionalOperations: {COPY: {}, M-SEARCH: {}}}}"
	for _, text := range []string{"QUERY /a", "COPY /a", "M-SEARCH /a"} {
		kit.Equal(t, routeIn(t, spec, text).String(), text)
	}
}

func TestADocumentIsFoundByItsOwnAddress(t *testing.T) {
	s, err := kit.Library(kit.Files{
		"a.yaml": "$self: https://example.com/api/main\ncomponents: {schemas: {A: {$ref: 'b#/components/schemas/B'}}}",
		"b.yaml": "$self: https://example.com/api/b\ncomponents: {schemas: {B: {type: integer}}}",
	}).Root("up", "A")
	kit.Check(t, err)
	kit.Equal(t, kit.Sketch(s), "integer")
}
