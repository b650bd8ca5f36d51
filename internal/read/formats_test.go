package read_test

import (
	"testing"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/read"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

const smithyModel = `{"smithy": "2.0", "shapes": {
"p#Parrot": {"type": "service", "errors": [{"target": "p#Busy"}]},
"p#Say": {"type": "operation", "input": {"target": "p#SayInput"}, "output": {"target": "p#SayOutput"},
  "traits": {"smithy.api#http": {"method": "POST", "uri": "/birds/{bird}/say"}}},
"p#Base": {"type": "structure", "traits": {"smithy.api#mixin": {}}, "members": {"id": {"target": "smithy.api#String"}}},
"p#SayInput$id": {"type": "apply", "traits": {"smithy.api#required": {}}},
"p#SayInput": {"type": "structure", "mixins": [{"target": "p#Base"}], "members": {
  "bird": {"target": "p#Name", "traits": {"smithy.api#httpLabel": {}, "smithy.api#required": {}}},
  "since": {"target": "smithy.api#Timestamp", "traits": {"smithy.api#httpQuery": "from"}},
  "key": {"target": "smithy.api#String", "traits": {"smithy.api#httpHeader": "x-api-key"}},
  "Prompt": {"target": "p#Name", "traits": {"smithy.api#jsonName": "prompt", "smithy.api#length": {"max": 2}}},
  "volume": {"target": "p#Volume", "traits": {"smithy.api#required": {}, "smithy.api#default": "quiet"}},
  "notes": {"target": "p#Notes"}}},
"p#SayOutput": {"type": "structure", "members": {"s": {"target": "p#Speech", "traits": {"smithy.api#httpPayload": {}}}}},
"p#Speech": {"type": "union", "traits": {"smithy.api#streaming": {}},
  "members": {"word": {"target": "p#Word"}, "busy": {"target": "p#Busy"}}},
"p#Word": {"type": "structure", "members": {"text": {"target": "smithy.api#String", "traits": {"smithy.api#required": {}}}}},
"p#Busy": {"type": "structure", "traits": {"smithy.api#error": "server"}, "members": {"at": {"target": "smithy.api#Timestamp"}}},
"p#Name": {"type": "string", "traits": {"smithy.api#pattern": "^[a-z]+$"}},
"p#Notes": {"type": "list", "member": {"target": "smithy.api#Long"}, "traits": {"smithy.api#sparse": {}}},
"p#Volume": {"type": "enum", "members": {"QUIET": {"traits": {"smithy.api#enumValue": "quiet"}}, "LOUD": {}}},
"p#Far": {"type": "structure", "members": {"x": {"target": "q#Other"}}}
}}`

const swaggerSpec = `swagger: "2.0"
basePath: /v1/
produces: [application/json]
securityDefinitions: {k: {type: apiKey, in: header, name: X-Bird}}
paths:
  /say:
    parameters: [{$ref: "#/parameters/Pace"}]
    post:
      produces: [text/event-stream]
      parameters:
        - {in: header, name: X-Bird, type: string}
        - {in: body, name: key, required: true, schema: {$ref: "#/definitions/Word"}}
      responses: {200: {schema: {$ref: "#/definitions/Word"}}}
  /feed:
    post:
      parameters: [{in: formData, name: seeds, type: integer, required: true}]
      responses: {200: {schema: {type: string}}}
parameters:
  Pace: {in: query, name: pace, type: string, enum: [slow], required: true}
definitions:
  Word: {type: object, required: [text], properties: {text: {type: string}}}
`

const discoveryDocument = `{"kind": "discovery#restDescription", "servicePath": "parrot/",
"parameters": {"key": {"type": "string", "location": "query", "description": "API key. It names your project."},
  "pretty": {"type": "boolean", "location": "query"}},
"resources": {"birds": {"resources": {"talks": {"methods": {"say": {
  "httpMethod": "POST", "path": "v1/{+name}:say", "flatPath": "v1/birds/{birdsId}:say",
  "parameters": {"name": {"type": "string", "location": "path", "required": true}},
  "request": {"$ref": "Word"}, "response": {"$ref": "Reply"}}}}}}},
"schemas": {
  "Word": {"id": "Word", "type": "object", "properties": {"text": {"type": "string", "required": true}}},
  "Reply": {"id": "Reply", "type": "object", "properties": {"word": {"$ref": "Word"}, "extra": {"type": "any"},
    "count": {"type": "integer", "minimum": "1"}}}}}`

const asyncAPI2 = `asyncapi: 2.6.0
channels:
  talk/now:
    publish: {message: {payload: {type: string}}}
    subscribe: {message: {oneOf: [{$ref: "#/components/messages/Word"}, {payload: {type: boolean}}]}}
  avro:
    subscribe: {message: {schemaFormat: application/vnd.apache.avro, payload: {type: string}}}
components:
  messages: {Word: {payload: {type: array, items: {$ref: "#/components/schemas/Word"}}}}
  schemas: {Word: {type: integer}}
`

const asyncAPI3 = `asyncapi: 3.0.0
channels:
  talk:
    messages:
      ask: {payload: {type: string}}
      word: {payload: {schemaFormat: application/schema+json;version=draft-07, schema: {type: integer}}}
  news: {messages: {a: {payload: {type: boolean}}, b: {payload: {type: string}}}}
operations:
  ask:
    action: receive
    channel: {$ref: "#/channels/talk"}
    messages: [{$ref: "#/channels/talk/messages/ask"}]
    reply: {messages: [{$ref: "#/channels/talk/messages/word"}]}
  tell: {action: send, channel: {$ref: "#/channels/news"}}
`

func formatsLibrary() *read.Library {
	return kit.Library(kit.Files{
		"model.json": smithyModel, "swagger.yaml": swaggerSpec, "discovery.json": discoveryDocument,
		"two:a.yaml": asyncAPI2, "three:a.yaml": asyncAPI3,
	})
}

func routeIn(t *testing.T, library *read.Library, text string) shape.Route {
	want, _ := shape.ParseRoute(text)
	route, err := library.Route("up", want)
	kit.Check(t, err)
	return route
}

func TestRoutesOfOtherFormats(t *testing.T) {
	for _, c := range []struct{ name, route, request, stream, reply string }{
		{
			"Smithy", "POST /birds/{b}/say",
			`{id: string, notes?: [integer | null], prompt?: string, query:from?: string, volume?: "LOUD" | "quiet"}`,
			eventmap.EventStream, `{data: {at?: number}, event: "busy", exception: true} | {data: {text: string}, event: "word"}`,
		},
		{"Swagger", "POST /v1/say", `{query:pace: "slow", text: string}`, eventmap.SSE, `{text: string}`},
		{"a form in Swagger", "POST /v1/feed", `{seeds: integer}`, eventmap.JSON, `string`},
		{
			"Discovery", "POST /parrot/v1/birds/{b}:say", `{query:pretty?: boolean, text: string}`,
			eventmap.JSON, `{count?: integer, extra?: any, word?: {text: string}}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			route := routeIn(t, formatsLibrary(), c.route)
			kit.Equal(t, kit.Sketch(route.Request), c.request)
			kit.Equal(t, route.Streams(), []string{c.stream})
			reply, _ := route.Reply(c.stream)
			kit.Equal(t, kit.Sketch(reply), c.reply)
		})
	}
}

func TestACredentialOfSmithysIsTheCallers(t *testing.T) {
	var names []string
	for _, field := range routeIn(t, formatsLibrary(), "POST /birds/{b}/say").CallerParts().Credentials {
		names = append(names, field.Name)
	}
	kit.Equal(t, names, []string{"header:X-Api-Key"})
}

func TestValuesOfOtherFormatsAreJudged(t *testing.T) {
	library := formatsLibrary()
	for _, c := range []struct {
		root, value string
		want        shape.Verdict
	}{
		{"SayInput.prompt", `"ab"`, shape.Yes},
		{"SayInput.prompt", `"abc"`, shape.No},
		{"SayInput.prompt", `"A"`, shape.No},
		{"Speech", `{"word":{"text":""}}`, shape.Yes},
		{"Speech", `{"word":{"text":""},"busy":{}}`, shape.No},
		{"Speech", `{}`, shape.No},
		{"Reply", `{"count":1,"extra":null}`, shape.Yes},
		{"Reply", `{"count":0}`, shape.No},
	} {
		root, err := library.Root("up", c.root)
		kit.Check(t, err)
		if got := (shape.Judge{}).Validate(root, kit.ParseJSON(t, c.value)).Verdict(); got != c.want {
			t.Errorf("%s as %s: got %v, want %v", c.value, c.root, got, c.want)
		}
	}
}

func TestRootsOfOtherFormats(t *testing.T) {
	for _, c := range []struct{ pin, root, want string }{
		{"up", "model.json#p#Word", `{text: string}`},
		{"up", "model.json#SayInput.notes.*", `integer | null`},
		{"up", "discovery.json#Reply.word", `{text: string}`},
		{"up", "swagger.yaml#/definitions/Word.text", `string`},
		{"two", "a.yaml#/channels/talk~1now/publish", `string`},
		{"two", "a.yaml#/channels/talk~1now/subscribe", `[integer] | boolean`},
		{"two", "a.yaml#/components/messages/Word", `[integer]`},
		{"two", "Word", `integer`},
		{"three", "a.yaml#/operations/ask", `string`},
		{"three", "a.yaml#/operations/ask/reply", `integer`},
		{"three", "a.yaml#/channels/news", `boolean | string`},
		{"three", "tell", `boolean | string`},
	} {
		root, err := formatsLibrary().Root(c.pin, c.root)
		kit.Check(t, err)
		kit.Equal(t, kit.Sketch(root), c.want)
	}
}

func TestRootsThatAreRefused(t *testing.T) {
	for _, c := range []struct {
		pin, root string
		rule      finding.Rule
		says      string
	}{
		{"up", "model.json#Say", finding.RootAbsent, "declares no Say"},
		{"up", "model.json#Word.txt", finding.RootAbsent, "did you mean text?"},
		{"up", "model.json#Far.x", finding.SourceUnpinned, `"q#Other"`},
		{"up", "Reply.extra", finding.RootAbsent, "yields nothing"},
		{"two", "a.yaml#/channels/talk~1now", finding.RootAbsent, "talk~1now/subscribe"},
		{"two", "a.yaml#/channels/avro", finding.RootAbsent, "avro, which is not read"},
		{"three", "a.yaml#/channels/talk", finding.RootAbsent, "/operations/ask/reply"},
	} {
		_, err := formatsLibrary().Root(c.pin, c.root)
		kit.Equal(t, finding.Is(err, c.rule), true)
		kit.Contains(t, kit.Words(finding.Of(err, c.rule)[0]), c.says)
	}
}

func TestANameInTwoNamespacesOfAModelNeedsItsNamespace(t *testing.T) {
	const model = `{"smithy": "2.0", "shapes": {"p#Word": {"type": "string"}, "q#Word": {"type": "boolean"}}}`
	library := kit.Library(kit.Files{"model.json": model})

	_, err := library.Root("up", "model.json#Word")
	kit.Contains(t, kit.Words(finding.Of(err, finding.RootAbsent)[0]), "model.json#p#Word")

	root, err := library.Root("up", "model.json#q#Word")
	kit.Check(t, err)
	kit.Equal(t, kit.Sketch(root), "boolean")
}

func TestAStreamOfAnyKindMayBeNamedForDiscovery(t *testing.T) {
	const definition = "surfaces: {s: {route: 'POST /parrot/v1/birds/{b}:say', stream: sse, " +
		"events: {output_delta: {fields: {text: word.text}}}}}"
	kit.Equal(t, kit.Rules(kit.Judge(t, kit.Files{"d.json": discoveryDocument}, definition).Findings), "")
}

func TestAUnionThatIsNamedForABinaryStreamIsItsEvents(t *testing.T) {
	judge := func(binding string) string {
		definition := "surfaces: {s: {event_schema: Speech, stream: eventstream, events: {output_delta: " + binding + "}}}"
		return kit.Rules(kit.Judge(t, kit.Files{"model.json": smithyModel}, definition).Findings)
	}
	kit.Equal(t, judge("{when: {event: word}, fields: {text: data.text}}"), "")
	kit.Equal(t, judge("{fields: {text: data.word.text}}"), "field-absent data.word.text")
}

func FuzzOtherFormats(f *testing.F) {
	for _, seed := range []string{smithyModel, discoveryDocument, swaggerSpec, asyncAPI2, asyncAPI3} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		library := kit.Library(kit.Files{"a.json": text, "a.yaml": text})
		for _, s := range library.Shapes("up") {
			_ = s.FirstFault()
		}
		index, _ := library.Index("up")
		for _, route := range index.Routes {
			route.CallerParts()
			if route.LoadErrors != nil {
				_ = route.LoadErrors().FirstFault()
			}
		}
	})
}

// FuzzRoot checks that nothing which a definition may write as a root makes a reader panic, or answer with nothing.
func FuzzRoot(f *testing.F) {
	files := kit.Files{
		"model.json": smithyModel, "swagger.yaml": swaggerSpec, "discovery.json": discoveryDocument,
		"two.yaml": asyncAPI2, "three.yaml": asyncAPI3,
		"a.proto": `package p; message Outer { message Inner { repeated Outer all = 1; } }`,
		"m.py":    "class A(Base):\n  b: list['A']\ndef f(body):\n  send({'type': 'a', 'n': body['n']})\nclass (",
	}
	seeds := []string{
		"model.json#SayInput.notes.*", "Reply.word", "swagger.yaml#/definitions/Word.text",
		"two.yaml#/channels/talk~1now/publish", "three.yaml#/operations/ask/reply", "a.proto#.p.Outer.Inner.all.0",
		"m.py#A.b", "m.py#events(type=a*, f)", "m.py#reads(body, f)",
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, root string) {
		found, err := kit.Library(files).Root("up", root)
		if (found == nil) == (err == nil) {
			t.Fatalf("%q gives the shape %v and the error %v", root, found, err)
		}
		_ = found.FirstFault()
	})
}
