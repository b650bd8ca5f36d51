package schema_test

import (
	"maps"
	"slices"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestATagIsNeverASchemasName(t *testing.T) {
	library := kit.Library(kit.Files{"s.yaml": `
definitions:
  Pet:
    required: [kind]
    properties: {kind: {type: string}, age: {type: integer}}
    discriminator: {propertyName: kind, mapping: {birdie: "#/definitions/Bird", kitten: Cat}}
    oneOf:
      - $ref: "#/definitions/Cat"
      - $ref: "#/definitions/Dog"
      - $ref: "#/definitions/Bird"
      - $ref: "#/definitions/Fish"
  Cat: {allOf: [{$ref: "#/definitions/Pet"}, {properties: {kind: {const: cat}}}]}
  Dog: {properties: {kind: {enum: [dog]}}}
  Bird: {properties: {wings: {type: integer}}}
  Fish: {properties: {fins: {type: integer}}}
`})
	pet, err := library.Root("up", "Pet")
	kit.Check(t, err)
	var names []string
	for _, event := range shape.Events(pet) {
		names = append(names, event.Name)
	}
	// Cat's own constant beats the mapping, and Fish has no tag at all.
	kit.Equal(t, names, []string{"cat", "dog", "birdie", "{kind}"})

	cat, err := library.Root("up", "Cat")
	kit.Check(t, err)
	kit.Equal(t, kit.Sketch(cat), `{age?: integer, kind: "cat"}`)
}

var referringFiles = kit.Files{
	"api/a.json": `{"$defs": {
		"Self": {"$ref": "#/$defs/Other"},
		"Other": {"allOf": [{"$ref": "#/$defs/Self"}], "description": "x"},
		"Knot": {"type": "object", "allOf": [{"$ref": "#/$defs/Knot"}]},
		"Unpinned": {"oneOf": [{"type": "string"}, {"$ref": "parts/it's.json"}]},
		"Remote": {"$ref": "http://127.0.0.1:1/x.json"},
		"Above": {"$ref": "../../x.json"},
		"Dangling": {"$ref": "#/$defs/Gone"},
		"Empty": {"description": "x"},
		"A": {"properties": {
			"b": {"$ref": "..\/common/b%20c.yaml#/definitions/a~1b"},
			"c": {"$ref": "https://example.com/c#/$defs/C"}
		}}
	}}`,
	"common/b c.yaml": "definitions: {a/b: {properties: {back: {$ref: '../api/a.json#/$defs/A'}}}}",
	"c.json":          `{"$id": "https://example.com/c", "$defs": {"C": {"type": "boolean"}}}`,
}

func TestReferencesCrossFilesByPathAndByID(t *testing.T) {
	s, err := kit.Library(referringFiles).Root("up", "api/a.json#/$defs/A")
	kit.Check(t, err)
	kit.Equal(t, kit.Sketch(s), "{b?: {back?: …}, c?: boolean}")
}

func TestARootThatCannotBeResolvedSaysWhy(t *testing.T) {
	cases := []struct {
		name, root string
		rule       finding.Rule
		says       string
	}{
		{"a loop of references", "Self", finding.SourceUnreadable, "Self → Other → Self"},
		{"a file to pin", "Unpinned", finding.SourceUnpinned, `evidence pin up 'api/parts/it'\''s.json'`},
		{"the line that needs that file", "Unpinned", finding.SourceUnpinned, "a.json:5"},
		{"an allOf that holds itself", "Knot", finding.SourceUnreadable, "leads only to itself"},
		{"a URL", "Remote", finding.SourceUnpinned, "nothing is fetched"},
		{"a path above the pin", "Above", finding.SourceUnpinned, "leads out of the pin"},
		{"a pointer to nothing", "Dangling", finding.SourceUnreadable, "#/$defs/Gone"},
		{"a schema that says nothing", "Empty", finding.RootAbsent, "yields nothing"},
		{"a misspelt name", "a.json#/$defs/Slef", finding.RootAbsent, "did you mean Self?"},
		{"a root in a file that is not pinned", "d.json#/$defs/A", finding.SourceUnpinned, "evidence pin up d.json"},
	}
	library := kit.Library(referringFiles)
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			_, err := library.Root("up", c.root)
			fault := finding.Of(err, "")[0]
			kit.Equal(t, fault.Rule, c.rule)
			kit.Contains(t, kit.Words(fault)+"\n"+fault.Upstream.String(), c.says)
		})
	}
}

const runsSpec = `
openapi: 3.0.3
servers: [{url: "https://{host}/{version}/", variables: {host: {default: example.com}, version: {default: v2}}}]
paths:
  /runs/{run_id}:
    parameters: [{$ref: "#/components/parameters/Key"}, {name: Authorization, in: header, required: true}]
    post:
      parameters: [{name: tenant, in: query, schema: {type: integer}}]
      requestBody: {$ref: "#/components/requestBodies/Run"}
      responses:
        200:
          content:
            application/json: {schema: {type: string}}
            "text/event-stream; charset=utf-8": {schema: {type: integer}}
        404: {content: {application/x-ndjson: {schema: {type: boolean}}}}
  /runs?beta=true:
    get: {servers: [{url: /other}]}
  /runs/{id}:stop: {post: {}}
  /elsewhere: {$ref: more.yaml}
components:
  parameters: {Key: {name: idempotency-key, in: header, required: true}}
  requestBodies: {Run: {content: {application/json: {schema: {properties: {a: {type: string}}}}}}}
`

// findRoute looks up a route such as "GET /runs" in runsSpec.
func findRoute(text string) (shape.Route, error) {
	want, _ := shape.ParseRoute(text)
	return kit.Library(kit.Files{"o.yaml": runsSpec}).Route("up", want)
}

func TestAnOperationIsARoute(t *testing.T) {
	route, err := findRoute("post /v2/runs/:id")
	kit.Check(t, err)
	kit.Equal(t, route.At.Line, 7)
	kit.Equal(t, kit.Sketch(route.Request), "{a?: string, header:Idempotency-Key: string, query:tenant?: integer}")

	kit.Equal(t, route.Streams(), []string{"sse", "json"})
	frames, _ := route.Reply("sse")
	kit.Equal(t, kit.Sketch(frames), "integer")
}

func TestAnOperationMayHaveItsOwnServer(t *testing.T) {
	_, err := findRoute("GET /other/runs?beta=true")
	kit.Check(t, err)
}

func TestARouteThatIsNotFoundSaysWhy(t *testing.T) {
	cases := []struct {
		name, route string
		want        finding.Rule
	}{
		{"another verb after the colon", "POST /v2/runs/{id}:invented", finding.RouteAbsent},
		{"without its query", "GET /other/runs", finding.RouteAbsent},
		{"without the base path", "POST /runs/{id}", finding.RouteAbsent},
		{"another method", "GET /v2/runs/{id}", finding.RouteAbsent},
		{"in a file that is not pinned", "GET /v2/elsewhere", finding.SourceUnpinned},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if _, err := findRoute(c.route); !finding.Is(err, c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
		})
	}
}

func FuzzReader(f *testing.F) {
	f.Add(`{"$defs": {
		"A": {"oneOf": [{"$ref": "#/$defs/B"}], "discriminator": {"propertyName": "k", "mapping": {"b": "B"}}},
		"B": {"allOf": [{"$ref": "#/$defs/A"}], "properties": {"k": {"enum": [1, {"a": []}]}}}
	}}`)
	f.Add(`openapi: 3.1.0
paths:
  /a:
    post:
      requestBody: &b
        content: {a/json: {schema: {items: [{$ref: '#x'}], $anchor: x, if: {}, then: {properties: {a: true}}}}}
      responses: {200: *b}
`)
	f.Fuzz(func(_ *testing.T, text string) {
		library := kit.Library(kit.Files{"s.yaml": text})
		index, _ := library.Index("up")

		var roots []*shape.Shape
		for _, decl := range index.Decls {
			s, _ := library.Root("up", decl.Root)
			roots = append(roots, s)
		}
		for _, route := range index.Routes {
			roots = slices.AppendSeq(roots, maps.Values(route.Replies))
			roots = append(roots, route.Request)
		}

		for _, s := range roots {
			_ = s.FirstFault()
			shape.Events(s)
		}
	})
}
