package proto_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/eventmap"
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

func TestPlaces(t *testing.T) {
	s := root(t, kit.Files{"a.proto": frames}, "a.proto#Frame")

	type placed struct {
		name string
		line int
	}
	var events []placed
	for _, event := range shape.Events(s) {
		events = append(events, placed{event.Name, event.At.Line})
	}
	kit.Equal(t, events, []placed{{"{word}", 5}, {"{end}", 6}, {"{}", 3}})

	field := shape.Lookup(s, eventmap.Keys("word", "text"))
	kit.Equal(t, field.At().Line, 10)

	_, valueAt := shape.Lookup(s, eventmap.Keys("end", "why")).Shape.SupportFor("CUT")
	kit.Equal(t, valueAt.Line, 16)
}

func TestAnOutputOnlyFieldIsReadOnly(t *testing.T) {
	end := root(t, kit.Files{"a.proto": frames}, "End")
	kit.Equal(t, end.Alts()[0].Fields[0].ReadOnly, true)
}

func TestANestedMessageIsNamedWithItsOuterOne(t *testing.T) {
	files := kit.Files{"a.proto": frames}
	kit.Equal(t, kit.Sketch(root(t, files, "a.proto#Frame.Word")), "{text: string}")
	kit.Equal(t, kit.Sketch(root(t, files, "a.proto#acme.Frame.Word")), "{text: string}")

	_, err := kit.Library(files).Root("up", "a.proto#Word")
	kit.Contains(t, finding.Of(err, "")[0].Hint, "a.proto#Frame.Word")
}

func TestAOneofNarrowsByPresence(t *testing.T) {
	const definition = `
surfaces:
  s:
    stream: ndjson
    event_schema: a.proto#Frame
    events:
      output_delta:
        when: {%s: {present: true}}
        fields: {text: word.text}
      completed:
        when: {end: {present: true}}
`
	findingsWhenPresent := func(member string) string {
		result := kit.Judge(t, kit.Files{"a.proto": frames}, fmt.Sprintf(definition, member))
		return kit.Rules(result.Findings)
	}
	kit.Equal(t, findingsWhenPresent("word"), "")
	kit.Contains(t, findingsWhenPresent("end"), "field-absent")
}

func TestAMalformedMemberDoesNotPassAsNoMember(t *testing.T) {
	s := root(t, kit.Files{"a.proto": frames}, "a.proto#Frame")
	cases := []struct {
		name  string
		frame map[string]any
		want  []string
	}{
		{
			name:  "no member",
			frame: map[string]any{},
		},
		{
			name:  "a member that lacks a field",
			frame: map[string]any{"word": map[string]any{}},
			want:  []string{"word.text is missing, and upstream requires it"},
		},
		{
			name:  "a member of the wrong type",
			frame: map[string]any{"end": true},
			want:  []string{"end is boolean, and upstream says object"},
		},
	}
	var judge shape.Judge
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var faults []string
			for _, fault := range judge.Validate(s, c.frame).Faults() {
				faults = append(faults, fault.String())
			}
			kit.Equal(t, faults, c.want)
		})
	}
}

func TestManyOneofsStayBounded(t *testing.T) {
	text := "message M {"
	for i := range 40 {
		text += fmt.Sprintf("oneof o%d { bool a%[1]d = 1; bool b%[1]d = 2; }", i)
	}
	s := root(t, kit.Files{"a.proto": text + "}"}, "a.proto#M")

	// Five oneofs of three choices each fit the limit. The rest are plain fields.
	kit.Equal(t, len(s.Alts()), 243)
	kit.Equal(t, shape.Lookup(s, eventmap.Keys("b39")).Declared(), true)
}

func TestImports(t *testing.T) {
	files := kit.Files{
		"api/acme/v1/a.proto": header + `
			import "acme/v1/b.proto";
			import "acme/v1/other.proto";
			import "acme/v1/lost_thing.proto";
			import "ext/x.proto";
			message Near { B b = 1; C c = 2; }
			message Lost { LostThing l = 1; }
			message Far { ext.X x = 1; }
			message Hidden { D d = 1; }`,
		"api/acme/v1/b.proto": header + `
			import public "c.proto";
			import "acme/v1/d.proto";
			message B { bool b = 1; }`,
		"third/party/c.proto":    `package acme; import public "acme/v1/b.proto"; enum C { C0 = 0; }`,
		"api/acme/v1/d.proto":    header + `message D { bool d = 1; }`,
		"lib:protos/ext/x.proto": `package ext; import "ext/y.proto"; message X { Y y = 1; }`,
		"lib:protos/ext/y.proto": `package ext; message Y { bool y = 1; }`,
	}

	t.Run("a public import is passed on", func(t *testing.T) {
		kit.Equal(t, kit.Sketch(root(t, files, "a.proto#Near")), `{b?: {b?: boolean}, c?: "C0"}`)
	})
	t.Run("a plain import is not", func(t *testing.T) {
		kit.Equal(t, kit.Sketch(root(t, files, "a.proto#Hidden")), `{d?: unknown}`)
	})
	t.Run("the file that resembles a missing type is asked for", func(t *testing.T) {
		fault := root(t, files, "a.proto#Lost").FirstFault()
		kit.Equal(t, fault.Rule, finding.SourceUnpinned)
		kit.Contains(t, fault.Message, "api/acme/v1/lost_thing.proto")
	})
	t.Run("another pin is not searched", func(t *testing.T) {
		fault := root(t, files, "a.proto#Far").FirstFault()
		kit.Equal(t, fault.Rule, finding.SourceUnpinned)
		kit.Contains(t, fault.Message, "ext/x.proto")
	})
	t.Run("unless the definition names it", func(t *testing.T) {
		s, err := kit.Library(files).With(map[string]string{"ext": "lib"}).Root("up", "a.proto#Far")
		kit.Check(t, err)
		kit.Equal(t, kit.Sketch(s), `{x?: {y?: {y?: boolean}}}`)
	})
}

func TestASyntaxErrorCostsOnlyItsDeclaration(t *testing.T) {
	// Line 3 is the case's own. The brace in the comment must not count.
	const text = header + `
message Uses { Bad b = 1; }
%s
message Good { // }
 bool a = 1; }
`
	cases := []struct{ name, bad string }{
		{"a field with no name", "message Bad { string = 1; }"},
		{"a missing semicolon", "message Bad { bool a = 1 }"},
		{"an unclosed brace", "message Bad { bool a = 1; ? "},
		{"an unclosed string", `message Bad { bool a = 1 [x = "]; }`},
		{"a misspelt keyword", "mesage Bad { }"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			files := kit.Files{"a.proto": fmt.Sprintf(text, c.bad)}

			good := root(t, files, "a.proto#Good")
			kit.Equal(t, shape.Lookup(good, eventmap.Keys("a")).At().Line, 5)

			fault := root(t, files, "a.proto#Uses").FirstFault()
			kit.Equal(t, fault.Rule, finding.SourceUnreadable)
			kit.Equal(t, fault.Upstream.Line, 3)

			_, err := kit.Library(files).Root("up", "a.proto#Bad")
			kit.Equal(t, finding.Is(err, finding.SourceUnreadable), true)

			// The error hides no route, so it does not fail the index.
			_, err = kit.Library(files).Index("up")
			kit.Check(t, err)
		})
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	const depth = 20 * doc.MaxDepth
	text := strings.Repeat("message M {", depth) + strings.Repeat("}", depth)
	_, err := kit.Library(kit.Files{"a.proto": text}).Root("up", "a.proto#M")
	kit.Equal(t, finding.Is(err, finding.LimitExceeded), true)
}

func FuzzReader(f *testing.F) {
	f.Add(frames)
	f.Add(service)
	f.Add(header + `import "a.proto"; message M { map<string, M> m = 1; group G = 2 { X.Y y = 3; } } message {`)
	f.Fuzz(func(_ *testing.T, text string) {
		library := kit.Library(kit.Files{"a.proto": text})
		index, _ := library.Index("up")
		for _, decl := range index.Decls {
			if s, err := library.Root("up", decl.Root); err == nil {
				_ = s.FirstFault()
			}
		}
		for _, route := range index.Routes {
			_ = route.Request.FirstFault()
			_ = route.Replies["application/json"].FirstFault()
		}
	})
}
