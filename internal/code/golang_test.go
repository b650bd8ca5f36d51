package code_test

import (
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestAGoTypeThatReads(t *testing.T) {
	runScenes(t, "t.go", "events", []scene{
		{
			name:   "null, a missing key and another letter case are accepted",
			schema: object("text?: [string, 'null']", "size?: integer"),
			source: `type T struct { Text string }`,
		},
		{
			name:   "a key in another case is still held to its type",
			schema: object("size: string"),
			source: `type T struct { Size int }`,
			want:   "code-too-strict size refuses the type string",
		},
		{
			name:   "each type that is refused is found",
			schema: object("a: number", "b: [string, array]", "c: integer"),
			source: tagged(`type T struct { A int 'a'; B string 'b'; C uint 'c' }`),
			want: "code-too-strict a refuses the type number; code-too-strict b refuses the type array; " +
				"code-too-strict c refuses some values of the type integer",
		},
		{
			name:   "a small integer takes one of that format",
			schema: object("a: {type: integer, format: int32}", "b: {type: integer, format: uint8}"),
			source: tagged(`type T struct { A int32 'a'; B uint16 'b' }`),
		},
		{
			name:   "a format that upstream does not promise is a warning",
			schema: object("a: string", "b: {type: string, format: date-time}"),
			source: tagged(`import "time"; type T struct { A time.Time 'a'; B time.Time 'b' }`),
			want:   "warning code-too-strict a needs a format string",
		},
		{
			name:   "one struct may stand for every variant",
			schema: wordOrDone,
			source: tagged(`type T struct { Type string 'type'; Text string 'text'; Reason string 'reason'; Cost int 'cost' }`),
			want:   "field-absent cost is not declared",
		},
		{
			name:   "a constant of the tag is an event",
			schema: wordOrDone,
			source: tagged(`type T struct { Type Kind 'type' }; type Kind string; const (A Kind = "word"; B Kind = "thought")`),
			want:   `event-absent type has no variant "thought"`,
		},
		{
			name:   "a reader may know more values of an enum",
			schema: object("reason: {enum: [stop]}"),
			source: tagged(`type T struct { Reason R 'reason' }; type R string; const Length R = "length"`),
		},
		{
			name:   "nothing inside a free-form value is reported",
			schema: object("meta: object", "any: {}"),
			source: tagged(`type T struct { Meta M 'meta'; Any M 'any' }; type M struct { X int 'x' }`),
		},
		{
			name:   "the fields of a struct are held to the values of upstream's map",
			schema: object("meta: {type: object, additionalProperties: {type: string}}"),
			source: tagged(`type T struct { Meta struct { X int 'x'; Y string 'y' } 'meta' }`),
			want:   "code-too-strict meta.x refuses the type string",
		},
		{
			name:   "a field with no tag that matches nothing is a warning",
			schema: object("done_reason: string"),
			source: `type T struct { Status int; DoneReason string }`,
			want:   "field-absent DoneReason is not declared; warning field-absent Status is not declared",
		},
		{
			name:   "a type that serves two places may have the fields of both",
			schema: object("a: "+object("x: string"), "b: "+object("y: string")),
			source: tagged(`type T struct { A S 'a'; B S 'b' }; type S struct { X string 'x'; Y string 'y'; Z string 'z' }`),
			want:   "field-absent a.z is not declared; field-absent b.z is not declared",
		},
		{
			name:   "a type that holds itself",
			schema: object("next?: {$ref: '#/$defs/Root'}", "size: number"),
			source: tagged(`type T struct { Next *T 'next'; Size int 'size' }`),
			want:   "code-too-strict size refuses the type number",
		},
		{
			name:   "a method that cannot be read leaves the rest to be checked",
			schema: object("a: string", "b: string"),
			source: tagged(`type T struct { A S 'a'; B int 'b' }; type S int
				func (s *S) UnmarshalJSON(data []byte) error { return parse(s, data) }`),
			want: "code-too-strict b refuses the type string; warning check-partial a cannot be checked",
		},
	})
}

func TestAGoTypeThatWrites(t *testing.T) {
	options := with(object("top_p?: number", "seed_value?: integer"), "additionalProperties: true")
	runScenes(t, "t.go", "request", []scene{
		{
			name:   "a wider type is no fault",
			schema: object("mode: {enum: [a]}", "size: {type: integer, minimum: 1}", "list: array"),
			source: tagged(`type T struct { Mode string 'mode'; Size float64 'size'; List []any 'list' }`),
		},
		{
			name:   "another type is one",
			schema: object("size: integer", "stop: {type: array, items: {type: string}}"),
			source: tagged(`type T struct { Size string 'size'; Stop []int 'stop' }`),
			want:   "type-mismatch size is written as string; type-mismatch stop.* is written as integer",
		},
		{
			name:   "a key must have upstream's letter case",
			schema: object("model: string"),
			source: `type T struct { Model string }`,
			want:   "required-unsent model lacks; field-absent Model is not declared",
		},
		{
			name:   "the null of an optional field that is not set",
			schema: object("stop?: array", "seed?: [integer, 'null']"),
			source: tagged(`type T struct { Stop []any 'stop'; Seed *int 'seed' }`),
			want:   "warning type-mismatch stop is written as null",
		},
		{
			name:   "a constant that upstream lacks",
			schema: object("role: {enum: [user]}"),
			source: tagged(`type T struct { Role R 'role' }; type R string; const (A R = "user"; B R = "bot")`),
			want:   `value-absent role may not be "bot"`,
		},
		{
			name:   "an enum may serve two fields",
			schema: object("from: {enum: [user]}", "to: {enum: [bot]}"),
			source: tagged(`type T struct { From R 'from'; To R 'to' }; type R string; const (A R = "user"; B R = "bot")`),
		},
		{
			name:   "a constant that upstream has under that key elsewhere is a warning",
			schema: object("role: {enum: [user]}") + ", Other: " + object("role: {enum: [bot]}"),
			source: tagged(`type T struct { Role R 'role' }; type R string; const B R = "bot"`),
			want:   `warning value-absent role may not be "bot"`,
		},
		{
			name: "omitempty hides a zero that differs from the default",
			schema: object("stream?: {type: boolean, default: true}", "raw?: {type: boolean, default: false}",
				"heat?: {anyOf: [{type: number, default: 1}, {type: 'null'}]}", "n?: {type: integer, minimum: 1, default: 1}",
				"keep?: {type: boolean, default: true}"),
			source: tagged(`type T struct { Stream bool 'stream,omitempty'; Raw bool 'raw,omitempty'
				Heat float32 'heat,omitempty'; N int 'n,omitempty'; Keep *bool 'keep,omitempty' }`),
			want: "warning code-lossy stream cannot be sent as false; warning code-lossy heat cannot be sent as 0",
		},
		{
			name:   "omitempty on a required field",
			schema: object("model: string"),
			source: tagged(`type T struct { Model string 'model,omitempty' }`),
			want:   "warning code-lossy model can be left out",
		},
		{
			name:   "a read-only field is neither required nor allowed",
			schema: object("id: {type: string, readOnly: true}", "at: {type: string, readOnly: true}"),
			source: tagged(`type T struct { At string 'at' }`),
			want:   "field-absent at is not declared",
		},
		{
			name:   "one struct need suit only one variant",
			schema: oneOf(variant("text", "text: string"), variant("image", "url: string")),
			source: tagged(`type T struct { Type string 'type'; Text string 'text' }`),
		},
		{
			name:   "but not one that has no room for it",
			schema: oneOf(variant("text", "text: string", "index: integer"), variant("ping")),
			source: tagged(`type T struct { Type string 'type'; Text string 'text' }`),
			want:   "required-unsent index lacks",
		},
		{
			name:   "where more keys are allowed, only a misplaced or misspelt one is an error",
			schema: object("think?: boolean", "options: "+options),
			source: tagged(`type T struct { Options struct { Think bool 'think'
				TopK int 'top_k'
				Seed int 'seed_valeu'
				TopP int 'topP' } 'options' }`),
			want: "field-absent options.think is not declared; field-absent options.topP is not declared; " +
				"warning field-absent options.top_k is not declared; warning field-absent options.seed_valeu is not declared",
		},
		{
			name:   "the usual marshaller is read",
			schema: oneOf(variant("text", "text: string"), variant("image", "url: string")),
			source: tagged(`import "encoding/json"; type T struct { Text string 'text' }
				func (t T) MarshalJSON() ([]byte, error) {
					type alias T
					return json.Marshal(struct { Type string 'type'; alias }{Type: "txt", alias: alias(t)})
				}`),
			want: `value-absent type may not be "txt"`,
		},
	})
}

func TestTheIntegersOfGoAndProtobufHaveTheirSizes(t *testing.T) {
	upstream := kit.Files{
		"s.go":    tagged(`package p; type Root struct { A int32 'a'; B byte 'b'; C int32 'c' }`),
		"s.proto": `syntax = "proto3"; message Root { int32 a = 1; sint32 c = 2; }`,
	}
	own := kit.Files{"t.go": tagged(`package p; type T struct { A int32 'a'; C int16 'c' }`)}
	for _, root := range []string{"s.go#Root", "s.proto#Root"} {
		checked := check(t, upstream, own, "{event_schema: '"+root+"', code: {events: t.go#T}}", "")
		kit.Equal(t, lines(checked.Findings()), "code-too-strict c refuses some values of the type integer")
	}
}

func TestWhatIsRefusedInALoopCountsOnce(t *testing.T) {
	next := "{$ref: '#/$defs/Root'}"
	s := scene{
		schema: object("a?: "+object("root?: "+next, "size: number"), "b?: "+object("root?: "+next, "size: number")),
		source: tagged(`type T struct { A *S 'a'; B *S 'b' }; type S struct { Root *T 'root'; Size int 'size' }`),
	}
	kit.Equal(t, s.run(t, "t.go", "events").Findings()[0].Count, 2)
}

func TestAServerReadsRequestsAndWritesEvents(t *testing.T) {
	server := scene{schema: object("size: number", "id: string"), source: tagged(`type T struct { Size int 'size' }`)}
	server.top = "role: server"
	kit.Equal(t, lines(server.run(t, "t.go", "request").Findings()), "code-too-strict size refuses the type number")
	kit.Equal(t, lines(server.run(t, "t.go", "events").Findings()), "required-unsent id lacks")
}

func TestATypeThatRequiresNothingDoesNotExcuseItsNeighbour(t *testing.T) {
	upstream := kit.Files{"s.yaml": "$defs: {Root: " + oneOf(object("text: string"), object("error: string")) + "}"}
	own := kit.Files{"t.go": tagged(`package p; type Chunk struct { Text int 'text' }; type Failure struct { E string 'error' }`)}
	checked := check(t, upstream, own, "{event_schema: Root, code: {events: [t.go#Chunk, t.go#Failure]}}", "")
	kit.Equal(t, lines(checked.Findings()), "code-too-strict text refuses the type string")
}

func TestATypeThatServesBothSides(t *testing.T) {
	upstream := kit.Files{"s.yaml": "$defs: {In: " + object("id?: string") + ", Out: " + object("text: string") + "}"}
	own := kit.Files{"t.go": tagged(`package p; type T struct { ID string 'id,omitempty'; Text string 'text' }`)}
	checked := check(t, upstream, own, "{request_schema: In, event_schema: Out, code: {request: t.go#T, events: t.go#T}}", "")

	// The text is in every request, and the id need not be in any reply.
	kit.Equal(t, lines(checked.Findings()), "field-absent text is not declared; warning field-absent id is not declared")
}

func TestExtensionsAndExceptionsApply(t *testing.T) {
	exception := func(subject, quote string) string {
		return "exceptions: [{" + subject + ", why: w, witness: {file: guide.md, quote: '" + quote + "'}}]"
	}
	withCost := tagged(`type T struct { Cost int 'cost' }`)
	runScenes(t, "t.go", "events", []scene{
		{name: "an extension", schema: wordOrDone, source: withCost, top: "extensions: [cost]"},
		{name: "an exception", schema: wordOrDone, source: withCost, extra: exception("wire: cost", "has `cost`")},
		{
			name: "its witness is checked", schema: wordOrDone, source: withCost,
			extra: exception("wire: cost", "has a `cost`"), want: "witness-absent",
		},
		{
			name: "one that nothing needs is stale", schema: wordOrDone, source: `type T struct { Text string }`,
			extra: exception("wire: cost", "has `cost`"), want: "exception-stale",
		},
		{
			name:   "one for a path below vouches for that path alone",
			schema: wordOrDone,
			source: tagged(`type T struct { Usage struct { Tokens int 'tokens'; Cents int 'cents' } 'usage' }`),
			extra:  exception("wire: usage.tokens", "there are `tokens`"),
			want:   "field-absent usage.cents is not declared",
		},
		{
			name:   "one for an event",
			schema: wordOrDone,
			source: tagged(`type T struct { Type K 'type' }; type K string; const Ping K = "ping"`),
			extra:  exception("wire: type, value: ping", "a `ping` event"),
		},
		{
			name: "one for a type", schema: object("cost: string"), source: withCost,
			extra: exception("wire: cost", "has `cost`"),
		},
		{
			name:   "one at the second place where a type is used",
			schema: object("a: {$ref: '#/$defs/S'}", "b: {$ref: '#/$defs/S'}") + ", S: " + object("x: string"),
			source: tagged(`type T struct { A S 'a'; B S 'b' }; type S struct { Cost int 'cost' }`),
			extra:  exception("wire: b.cost", "has `cost`"),
		},
	})
}

func TestSourceThatCannotBeRead(t *testing.T) {
	own := kit.Files{
		"api/types.go": "package api\n\ntype Reply struct { Text string; Part Part }\n\ntype Anything any\n",
		"api/part.go":  "package api\n\ntype Part struct { Text string ; ) }\n",
	}
	upstream := kit.Files{"s.yaml": "$defs: {Root: " + object("text: string", "part: "+object("text: string")) + "}"}
	for _, row := range []struct{ name, root, at, hint string }{
		{"a missing file", "api/type.go#Reply", "up.yaml:2", "did you mean api/types.go?"},
		{"a missing folder", "app/types.go#Reply", "up.yaml:2", "a path starts at"},
		{"another ending", "api/types.ts#Reply", "up.yaml:2", "did you mean api/types.go?"},
		{"a folder", "api#Reply", "up.yaml:2", "name the file that declares Reply"},
		{"an unknown name", "api/types.go#Replay", "up.yaml:2", "did you mean Reply?"},
		{"a name like none", "api/types.go#Zebra", "up.yaml:2", "Anything"},
		{"a name in the next file", "api/types.go#Part", "up.yaml:2", "api/part.go#Part"},
		{"a syntax error", "api/types.go#Reply", "api/part.go:3", "mend the file"},
		{"another language", "api/types.rs#Reply", "up.yaml:2", "name a file of Go"},
		{"a type that says nothing", "api/types.go#Anything", "up.yaml:2", "name the type of a whole message"},
	} {
		t.Run(row.name, func(t *testing.T) {
			checked := check(t, upstream, own, "{event_schema: Root, code: {events: '"+row.root+"'}}", "")
			findings := checked.Findings()
			kit.Equal(t, lines(findings), string(finding.InputInvalid))
			kit.Equal(t, checked.Complete, false)
			kit.Equal(t, findings[0].At.String(), row.at)
			kit.Contains(t, findings[0].Hint, row.hint)
		})
	}
}
