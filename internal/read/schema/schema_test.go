package schema_test

import (
	"maps"
	"slices"
	"testing"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestEachSpellingReadsAsMeant(t *testing.T) {
	const defs = "\n$defs: {AB: {enum: [a, b]}, Base: {properties: {x: {type: string}}}}"
	for want, spellings := range map[string][]string{
		`"a" | "b" | null`: {
			"{type: string, enum: [a, b], nullable: true}",
			`{$ref: "#/$defs/AB", nullable: true}`,
			`{type: [string, "null"], enum: [a, b]}`,
			`{type: [string, null], enum: [a, b, null]}`,
			`{anyOf: [{$ref: "#/$defs/AB"}, {type: "null"}]}`,
			`{allOf: [{$ref: "#/$defs/AB"}, {nullable: true}]}`,
			`{oneOf: [{const: a}, {const: b}, {const: null}]}`,
		},
		`{x: string, y?: integer}`: {
			"{type: object, required: [x], properties: {x: {type: string}, y: {type: integer}}}",
			"{required: [x], properties: {x: {type: string}, y: {type: integer}}}",
			`{allOf: [{$ref: "#/$defs/Base"}, {required: [x], properties: {y: {type: integer}}}]}`,
			`{allOf: [{required: [x]}, {properties: {y: {type: integer}}}, {$ref: "#/$defs/Base"}]}`,
			`{$ref: "#/$defs/Base", required: [x], properties: {y: {type: number, allOf: [{type: integer}]}}}`,
			"{<<: {required: [x]}, properties: {x: {type: string}, y: {type: integer}}}",
		},
		`"a"`:                                   {`{const: a, allOf: [{$ref: "#/$defs/AB"}]}`},
		`{items?: [string], type?: integer}`:    {"{properties: {type: {type: integer}, items: {items: {type: string}}}}"},
		`integer`:                               {"{type: integer, minimum: -9223372036854776000, maximum: 18446744073709551616}"},
		`"2025-06-18" | "n" | "on" | "y"`:       {"{enum: [y, n, on, 2025-06-18]}"},
		`"2.0"`:                                 {"{type: string, enum: [2.0]}"},
		`{*: integer}`:                          {"{additionalProperties: {type: integer}}", `{patternProperties: {"^.*$": {type: integer}}, additionalProperties: false}`},
		`{next?: …}`:                            {`{properties: {next: {$ref: "#/properties/v"}}}`, `{$recursiveAnchor: true, properties: {next: {$recursiveRef: "#"}}}`, `{$anchor: me, properties: {next: {$ref: "#me"}}}`, `{$dynamicAnchor: me, properties: {next: {$dynamicRef: "#me"}}}`, `{id: "#me", properties: {next: {$ref: "#me"}}}`},
		`{a?: string, b?: unknown}`:             {"{properties: {a: {type: string}}, if: {required: [a]}, then: {required: [b], properties: {b: {type: string}}}}"},
		`number | string`:                       {`{anyOf: [{type: string}, {anyOf: [{type: number}, {$ref: "#/properties/v"}]}]}`},
		`{k: "a", p?: any} | {k: "a", q?: any}`: {"{oneOf: [{required: [k], properties: {k: {const: a}, p: {}}}, {required: [k], properties: {k: {enum: [a]}, q: true}}]}"},
	} {
		for _, spelling := range spellings {
			s, err := kit.Library(kit.Files{"s.yaml": "properties: {v: " + spelling + "}" + defs}).Root("up", "s.yaml#")
			kit.Check(t, err)
			kit.Equal(t, spelling+" → "+kit.Sketch(shape.Lookup(s, eventmap.Keys("v")).Shape), spelling+" → "+want)
		}
	}
}

func TestATagIsNeverASchemasName(t *testing.T) {
	library := kit.Library(kit.Files{"s.yaml": `
definitions:
  Pet:
    required: [kind]
    properties: {kind: {type: string}, age: {type: integer}}
    discriminator: {propertyName: kind, mapping: {birdie: "#/definitions/Bird", kitten: Cat}}
    oneOf: [{$ref: "#/definitions/Cat"}, {$ref: "#/definitions/Dog"}, {$ref: "#/definitions/Bird"}, {$ref: "#/definitions/Fish"}]
  Cat: {allOf: [{$ref: "#/definitions/Pet"}, {properties: {kind: {const: cat}}}]}
  Dog: {properties: {kind: {enum: [dog]}}}
  Bird: {properties: {wings: {type: integer}}}
  Fish: {properties: {fins: {type: integer}}}
`})
	pet, err := library.Root("up", "Pet")
	kit.Check(t, err)
	var names []string
	for _, e := range shape.Events(pet) {
		names = append(names, e.Name)
	}
	kit.Loose(t, names, "[cat dog birdie {kind}]")
	cat, err := library.Root("up", "Cat")
	kit.Check(t, err)
	kit.Equal(t, kit.Sketch(cat), `{age?: integer, kind: "cat"}`)
}

func TestReferences(t *testing.T) {
	library := kit.Library(kit.Files{
		"api/a.json": `{"$defs": {
			"A": {"properties": {"b": {"$ref": "..\/common/b%20c.yaml#/definitions/a~1b"}, "c": {"$ref": "https://example.com/c#/$defs/C"}}},
			"Self": {"$ref": "#/$defs/Other"}, "Other": {"allOf": [{"$ref": "#/$defs/Self"}], "description": "x"},
			"Knot": {"type": "object", "allOf": [{"$ref": "#/$defs/Knot"}]},
			"Unpinned": {"oneOf": [{"type": "string"}, {"$ref": "parts/it's.json"}]},
			"Remote": {"$ref": "http://127.0.0.1:1/x.json"}, "Above": {"$ref": "../../x.json"},
			"Dangling": {"$ref": "#/$defs/Gone"}, "Empty": {"description": "x"}}}`,
		"common/b c.yaml": "definitions: {a/b: {properties: {back: {$ref: '../api/a.json#/$defs/A'}}}}",
		"c.json":          `{"$id": "https://example.com/c", "$defs": {"C": {"type": "boolean"}}}`,
	})
	s, err := library.Root("up", "api/a.json#/$defs/A")
	kit.Check(t, err)
	kit.Equal(t, kit.Sketch(s), "{b?: {back?: …}, c?: boolean}")
	for root, want := range map[string][]any{
		"Self":               {finding.SourceUnreadable, "Self → Other → Self"},
		"Unpinned":           {finding.SourceUnpinned, `evidence pin up 'api/parts/it'\''s.json'`, "a.json:5"},
		"Knot":               {finding.SourceUnreadable, "leads only to itself"},
		"Remote":             {finding.SourceUnpinned, "nothing is fetched"},
		"Above":              {finding.SourceUnpinned, "leads out of the pin"},
		"Dangling":           {finding.SourceUnreadable, "#/$defs/Gone"},
		"Empty":              {finding.RootAbsent, "yields nothing"},
		"a.json#/$defs/Slef": {finding.RootAbsent, "did you mean Self?"},
		"d.json#/$defs/A":    {finding.SourceUnpinned, "evidence pin up d.json"},
	} {
		_, err := library.Root("up", root)
		f := finding.Of(err, "")[0]
		kit.Contains(t, string(f.Rule)+kit.Words(f)+f.Upstream.String(), want...)
	}
}

func TestRoutes(t *testing.T) {
	library := kit.Library(kit.Files{"o.yaml": `
openapi: 3.0.3
servers: [{url: "https://{host}/{version}/", variables: {host: {default: example.com}, version: {default: v2}}}]
paths:
  /runs/{run_id}:
    parameters: [{$ref: "#/components/parameters/Key"}, {name: Authorization, in: header, required: true}]
    post:
      parameters: [{name: tenant, in: query, schema: {type: integer}}]
      requestBody: {$ref: "#/components/requestBodies/Run"}
      responses:
        200: {content: {application/json: {schema: {type: string}}, "text/event-stream; charset=utf-8": {schema: {type: integer}}}}
        404: {content: {application/x-ndjson: {schema: {type: boolean}}}}
  /runs?beta=true:
    get: {servers: [{url: /other}]}
  /runs/{id}:stop: {post: {}}
  /elsewhere: {$ref: more.yaml}
components:
  parameters: {Key: {name: idempotency-key, in: header, required: true}}
  requestBodies: {Run: {content: {application/json: {schema: {properties: {a: {type: string}}}}}}}
`})
	find := func(text string) (shape.Route, error) {
		want, _ := shape.ParseRoute(text)
		return library.Route("up", want)
	}
	route, err := find("post /v2/runs/:id")
	kit.Check(t, err)
	frames, _ := route.Reply("sse")
	kit.Loose(t, []any{route.At.Line, route.Streams(), kit.Sketch(frames), kit.Sketch(route.Request)},
		"[7 [sse json] integer {a?: string, header:Idempotency-Key: string, query:tenant?: integer}]")
	_, err = find("GET /other/runs?beta=true")
	kit.Check(t, err)
	for text, rule := range map[string]finding.Rule{"POST /v2/runs/{id}:invented": finding.RouteAbsent, "GET /other/runs": finding.RouteAbsent, "POST /runs/{id}": finding.RouteAbsent, "GET /v2/runs/{id}": finding.RouteAbsent, "GET /v2/elsewhere": finding.SourceUnpinned} {
		if _, err := find(text); !finding.Is(err, rule) {
			t.Errorf("%s: got %v, want %s", text, err, rule)
		}
	}
}

func FuzzReader(f *testing.F) {
	f.Add(`{"$defs": {"A": {"oneOf": [{"$ref": "#/$defs/B"}], "discriminator": {"propertyName": "k", "mapping": {"b": "B"}}}, "B": {"allOf": [{"$ref": "#/$defs/A"}], "properties": {"k": {"enum": [1, {"a": []}]}}}}}`)
	f.Add("openapi: 3.1.0\npaths: {/a: {post: {requestBody: &b {content: {a/json: {schema: {items: [{$ref: '#x'}], $anchor: x, if: {}, then: {properties: {a: true}}}}}}, responses: {200: *b}}}}")
	f.Fuzz(func(_ *testing.T, text string) {
		library := kit.Library(kit.Files{"s.yaml": text})
		index, _ := library.Index("up")
		var roots []*shape.Shape
		for _, d := range index.Decls {
			s, _ := library.Root("up", d.Root)
			roots = append(roots, s)
		}
		for _, r := range index.Routes {
			roots = append(slices.AppendSeq(roots, maps.Values(r.Replies)), r.Request)
		}
		for _, s := range roots {
			_ = s.FirstFault()
			shape.Events(s)
		}
	})
}
