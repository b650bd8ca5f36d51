package proto_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/conform"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

const header = `syntax = "proto3"; package acme.v1; import "google/protobuf/any.proto"; `

func root(t *testing.T, files kit.Files, name string) *shape.Shape {
	t.Helper()
	s, err := kit.Library(files).Root("up", name)
	kit.Check(t, err)
	return s
}

func TestEachConstructReadsAsItsJSON(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"names", `message M { string run_id = 1; string a_1b = 2; string _x = 3; string Up_down = 4; string k = 5 [json_name = "k_" "k"]; }`,
			`{UpDown?: string, X?: string, a1b?: string, k_k?: string, runId?: string}`},
		{"scalars", `message M { sint32 a = 1; fixed32 b = 2; int64 c = 3; fixed64 d = 4; double e = 5; bool f = 6; bytes g = 7; optional float h = 8; }`,
			`{a?: integer, b?: integer, c?: string, d?: string, e?: number, f?: boolean, g?: string, h?: number}`},
		{"enum", `message M { E e = 1; } enum E { option allow_alias = true; OFF = 0; ON = 1; YES = 1; LOW = -1; }`, `{e?: "LOW" | "OFF" | "ON"}`},
		{"collections", `message M { repeated string a = 1; map<int32, N> b = 2; } message N { bool x = 1; }`, `{a?: [string], b?: {*: {x?: boolean}}}`},
		{"recursion", `message M { repeated M more = 1; }`, `{more?: […]}`},
		{"oneof", `message M { bool z = 3; oneof o { string a = 1; int32 b = 2; } }`, `{a: string, z?: boolean} | {a?: , b?: , z?: boolean} | {b: integer, z?: boolean}`},
		{"required oneof", `message M { oneof o { option (buf.validate.oneof).required = true; string a = 1; int32 b = 2; } }`, `{a: string} | {b: integer}`},
		{"two oneofs", `message M { oneof o { bool a = 1; } oneof p { bool b = 2; } }`, `{a: boolean, b: boolean} | {a: boolean, b?: } | {a?: , b: boolean} | {a?: , b?: }`},
		{"behaviour", `message M { bool a = 1 [(google.api.field_behavior) = IMMUTABLE, (google.api.field_behavior) = REQUIRED]; bool b = 2 [(other) = REQUIRED]; }`, `{a: boolean, b?: boolean}`},
		{"required", `message M { required bool a = 1; bool b = 2 [features.field_presence = LEGACY_REQUIRED]; }`, `{a: boolean, b: boolean}`},
		{"group", `message M { repeated group MyRow = 1 { required bool x = 2; } }`, `{myrow?: [{x: boolean}]}`},
		{"extensions", `message M { extensions 10 to 20; extend M { optional bool x = 10; } }`, `{...}`},
		{"scopes", `message N { bool outer = 1; } message M { message N { bool inner = 1; } N a = 1; .acme.v1.N b = 2; v1.N c = 3; M.N d = 4; }`,
			`{a?: {inner?: boolean}, b?: {outer?: boolean}, c?: {outer?: boolean}, d?: {inner?: boolean}}`},
		{"first part decides", `message A { message B {} } message M { message A {} A.B b = 1; }`, `{b?: unknown}`},
		{"well-known", `message M { google.protobuf.Timestamp a = 1; google.protobuf.Struct b = 2; google.protobuf.Value c = 3; google.protobuf.ListValue d = 4;
			google.protobuf.NullValue e = 5; google.protobuf.Empty f = 6; google.protobuf.Any g = 7; google.protobuf.Duration h = 8; google.protobuf.FieldMask i = 9; }`,
			`{a?: string, b?: {*: any}, c?: any, d?: [any], e?: null, f?: {}, g?: {@type?: string, ...}, h?: string, i?: string}`},
		{"wrappers", `message M { google.protobuf.UInt32Value a = 1; google.protobuf.Int64Value b = 2; google.protobuf.BoolValue c = 3; google.protobuf.EnumValue d = 4; }`,
			`{a?: integer, b?: string, c?: boolean, d?: unknown}`},
		{"other google types", `import "google/rpc/status.proto"; import "mine.proto"; message M { google.rpc.Status s = 1; }`, `{s?: unknown}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := root(t, kit.Files{"a.proto": header + c.text}, "a.proto#M")
			kit.Equal(t, kit.Sketch(s), c.want)
			kit.Equal(t, s.FirstFault() == nil, true)
		})
	}
}

const frames = `syntax = "proto3";
package acme;
message Frame {
  oneof kind {
    Word word = 1;
    End end = 2;
  }
  message Word {
    string
      text = 1 [(google.api.field_behavior) = REQUIRED];
  }
}
message End { Why why = 1 [(google.api.field_behavior) = OUTPUT_ONLY]; }
enum Why {
  DONE = 0;
  CUT = 1;
}`

func TestPlacesAndRoots(t *testing.T) {
	files := kit.Files{"a.proto": frames}
	s := root(t, files, "a.proto#Frame")
	var events []string
	for _, e := range shape.Events(s) {
		events = append(events, fmt.Sprint(e.Name, e.At.Line))
	}
	kit.Loose(t, events, "[{word}5 {end}6 {}3]")
	kit.Equal(t, shape.Lookup(s, eventmap.Keys("word", "text")).At().Line, 10)
	_, at := shape.Lookup(s, eventmap.Keys("end", "why")).Shape.Judge("CUT")
	kit.Equal(t, at.Line, 16)
	kit.Equal(t, root(t, files, "End").Alts()[0].Fields[0].ReadOnly, true)
	kit.Equal(t, kit.Sketch(root(t, files, "a.proto#Frame.Word")), "{text: string}")
	kit.Equal(t, kit.Sketch(root(t, files, "a.proto#acme.Frame.Word")), "{text: string}")
	_, err := kit.Library(files).Root("up", "a.proto#Word")
	kit.Contains(t, finding.Of(err, "")[0].Hint, "a.proto#Frame.Word")
}

func TestAOneofNarrowsByPresence(t *testing.T) {
	const definition = "surfaces: {s: {stream: ndjson, event_schema: 'a.proto#Frame', events: {output_delta: {when: {%s: {present: true}}, fields: {text: word.text}}, completed: {when: {end: {present: true}}}}}}"
	kit.Equal(t, kit.Rules(kit.Judge(t, kit.Files{"a.proto": frames}, fmt.Sprintf(definition, "word")).Findings), "")
	kit.Contains(t, kit.Rules(kit.Judge(t, kit.Files{"a.proto": frames}, fmt.Sprintf(definition, "end")).Findings), "field-absent")
}

func TestAMalformedMemberDoesNotPassAsNoMember(t *testing.T) {
	s := root(t, kit.Files{"a.proto": frames}, "a.proto#Frame")
	var v conform.Validator
	kit.Loose(t, v.Faults(s, map[string]any{}), "[]")
	kit.Loose(t, v.Faults(s, map[string]any{"word": map[string]any{}}), "[word.text is missing, and upstream requires it]")
	kit.Loose(t, v.Faults(s, map[string]any{"end": true}), "[end is boolean, and upstream says object]")
}

func TestManyOneofsStayBounded(t *testing.T) {
	text := "message M {"
	for i := range 40 {
		text += fmt.Sprintf("oneof o%d { bool a%[1]d = 1; bool b%[1]d = 2; }", i)
	}
	s := root(t, kit.Files{"a.proto": text + "}"}, "a.proto#M")
	kit.Equal(t, len(s.Alts()), 243)
	kit.Equal(t, shape.Lookup(s, eventmap.Keys("b39")).Declared(), true)
}

func TestImports(t *testing.T) {
	files := kit.Files{
		"api/acme/v1/a.proto": header + `import "acme/v1/b.proto"; import "acme/v1/other.proto"; import "acme/v1/lost_thing.proto"; import "ext/x.proto";
			message Near { B b = 1; C c = 2; } message Lost { LostThing l = 1; } message Far { ext.X x = 1; } message Hidden { D d = 1; }`,
		"api/acme/v1/b.proto":    header + `import public "c.proto"; import "acme/v1/d.proto"; message B { bool b = 1; }`,
		"third/party/c.proto":    `package acme; import public "acme/v1/b.proto"; enum C { C0 = 0; }`,
		"api/acme/v1/d.proto":    header + `message D { bool d = 1; }`,
		"lib:protos/ext/x.proto": `package ext; import "ext/y.proto"; message X { Y y = 1; }`,
		"lib:protos/ext/y.proto": `package ext; message Y { bool y = 1; }`,
	}
	kit.Equal(t, kit.Sketch(root(t, files, "a.proto#Near")), `{b?: {b?: boolean}, c?: "C0"}`)
	kit.Equal(t, kit.Sketch(root(t, files, "a.proto#Hidden")), `{d?: unknown}`)
	for name, path := range map[string]string{"Lost": "api/acme/v1/lost_thing.proto", "Far": "ext/x.proto"} {
		fault := root(t, files, "a.proto#"+name).FirstFault()
		kit.Equal(t, fault.Rule, finding.SourceUnpinned)
		kit.Contains(t, fault.Message, path)
	}
	s, err := kit.Library(files).With(map[string]string{"ext": "lib"}).Root("up", "a.proto#Far")
	kit.Check(t, err)
	kit.Equal(t, kit.Sketch(s), `{x?: {y?: {y?: boolean}}}`)
}

func TestASyntaxErrorCostsOnlyItsDeclaration(t *testing.T) {
	for _, bad := range []string{"message Bad { string = 1; }", "message Bad { bool a = 1 }", "message Bad { bool a = 1; ? ", `message Bad { bool a = 1 [x = "]; }`, "mesage Bad { }"} {
		files := kit.Files{"a.proto": header + "\nmessage Uses { Bad b = 1; }\n" + bad + "\nmessage Good { // }\n bool a = 1; }\n"}
		kit.Equal(t, shape.Lookup(root(t, files, "a.proto#Good"), eventmap.Keys("a")).At().Line, 5)
		fault := root(t, files, "a.proto#Uses").FirstFault()
		kit.Equal(t, fmt.Sprint(fault.Rule, " ", fault.Upstream.Line), "source-unreadable 3")
		_, err := kit.Library(files).Root("up", "a.proto#Bad")
		kit.Equal(t, finding.Is(err, finding.SourceUnreadable), true)
		_, err = kit.Library(files).Index("up")
		kit.Check(t, err)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	text := strings.Repeat("message M {", 20*doc.MaxDepth) + strings.Repeat("}", 20*doc.MaxDepth)
	_, err := kit.Library(kit.Files{"a.proto": text}).Root("up", "a.proto#M")
	kit.Equal(t, finding.Is(err, finding.LimitExceeded), true)
}

func FuzzReader(f *testing.F) {
	for _, seed := range []string{frames, service, header + `import "a.proto"; message M { map<string, M> m = 1; group G = 2 { X.Y y = 3; } } message {`} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		library := kit.Library(kit.Files{"a.proto": text})
		index, _ := library.Index("up")
		for _, d := range index.Decls {
			if s, err := library.Root("up", d.Root); err == nil {
				_ = s.FirstFault()
			}
		}
		for _, r := range index.Routes {
			_, _ = r.Request.FirstFault(), r.Replies["application/json"].FirstFault()
		}
	})
}
