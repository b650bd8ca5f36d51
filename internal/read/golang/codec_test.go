package golang_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"evidence/internal/read/source"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// inputs are JSON values of every kind, each alone and in the places where wire_test.go has fields.
func inputs() []string {
	values := strings.Fields(`
		null true 0 1 -1 1.5 127 128 -128 -129 255 256 65535 65536 2147483647 2147483648 -2147483649
		"" "text!" "1" "-1" "+1" "01" "300" "1.5" "1e3" "true" "null" "\"a\"" "\"1\""
		"YQ==" "2026-01-02T03:04:05Z" "::1"
		[] [null] [1] [256] ["a"] [true] [true,1] [[]] [[1]]
		{} {"k":null} {"k":1} {"k":["a"]} {"1":true} {"-1":true} {"+1":true} {"":1}
		{"a":1} {"a":true,"b":"b"} {"a":1,"b":1}`)

	all := slices.Clone(values)
	for _, place := range []string{`{"a":%s}`, `{"A":%s}`, `{"b":%s}`, `{"c":%s}`, `{"skipped":%s}`} {
		for _, value := range values {
			all = append(all, fmt.Sprintf(place, value))
		}
	}
	return all
}

// compiledType is the shape of a type of wire_test.go.
func compiledType(t *testing.T, use source.Use, name string) *shape.Shape {
	t.Helper()
	return wireType(t, kit.Folder{"a.go": kit.Read(t, "wire_test.go")}, use, "a.go#"+name)
}

func TestDecodesAgreesWithUnmarshal(t *testing.T) {
	cases := []struct {
		name      string
		target    any
		isPartial bool // the judge may be unable to tell
	}{
		{name: "Scalars", target: Scalars{}},
		{name: "Signed", target: Signed{}},
		{name: "Unsigned", target: Unsigned{}},
		{name: "Pointers", target: Pointers{}},
		{name: "Lists", target: Lists{}},
		{name: "Maps", target: Maps{}},
		{name: "Standard", target: Standard{}},
		{name: "Further", target: Further{}},
		{name: "Interfaces", target: Interfaces{}},
		{name: "NoJSON", target: NoJSON{}},
		{name: "QuotedNumbers", target: QuotedNumbers{}},
		{name: "QuotedOthers", target: QuotedOthers{}},
		{name: "Omitted", target: Omitted{}},
		{name: "TwoCases", target: TwoCases{}},
		{name: "Embeds", target: Embeds{}},
		{name: "EmbedsHidden", target: EmbedsHidden{hasB: nil}},
		{name: "Stamped", target: Stamped{}},
		{name: "OwnNumber", target: OwnNumber("")},
		{name: "Tree", target: Tree{}},
		{name: "Ints", target: Ints{}},
		{name: "Aliased", target: Aliased{}},
		{name: "Tagged", target: Tagged{}},
		{name: "Either", target: Either{}},
		{name: "OptionalInt", target: OptionalInt{}},
		{name: "Twice", target: Twice{}},
		{name: "Promoted", target: Promoted{}},
		{name: "Cancelled", target: Cancelled{}},
		{name: "QuotedSmall", target: QuotedSmall{}, isPartial: true},
		{name: "Texts", target: Texts{}, isPartial: true},
		{name: "Checked", target: Checked{}, isPartial: true},
		{name: "Committed", target: Committed{}, isPartial: true},
		{name: "Sniffed", target: Sniffed{}, isPartial: true},
		{name: "Looped", target: Looped{}, isPartial: true},
		{name: "Rewritten", target: Rewritten(0), isPartial: true},
		{name: "Preset", target: Preset{}, isPartial: true},
		{name: "Tuple", target: Tuple{}, isPartial: true},
		{name: "Nested", target: Nested{}, isPartial: true},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := compiledType(t, source.Decodes, c.name)
			for _, input := range inputs() {
				err := json.Unmarshal([]byte(input), reflect.New(reflect.TypeOf(c.target)).Interface())
				verdict := shape.Judge{Formats: true}.Validate(s, kit.ParseJSON(t, input)).Verdict()

				want := shape.Yes
				if err != nil {
					want = shape.No
				}
				isExcused := c.isPartial && verdict == shape.CannotTell
				if verdict != want && !isExcused {
					t.Errorf("%s: the judge says %v, and Unmarshal says %v", input, verdict, err)
				}
			}
		})
	}
}

func TestAGuardedTypeStillRefuses(t *testing.T) {
	for _, name := range []string{"QuotedSmall", "Texts", "Checked", "Committed", "Sniffed", "Looped"} {
		t.Run(name, func(t *testing.T) {
			departures := shape.Judge{}.Validate(compiledType(t, source.Decodes, name), kit.ParseJSON(t, `{"a":true}`))
			kit.Equal(t, departures.Verdict(), shape.No)
		})
	}
}

func TestEncodesAgreesWithMarshal(t *testing.T) {
	cases := []struct {
		name   string
		values []any
		want   string
	}{
		{"Scalars", []any{Scalars{}, Scalars{true, "b", 1.5}}, "{a: boolean, b: string, c: number}"},
		{"Signed", []any{Signed{-128, 1<<31 - 1, 1 << 62}}, "{A: integer, B: integer, C: integer}"},
		{
			"Pointers",
			[]any{Pointers{}, Pointers{new(1), new(new("b")), &Pointers{}}},
			"{A: integer | null, B: null | string, c?: …}",
		},
		{
			"Lists",
			[]any{Lists{}, Lists{A: []int{1}, B: []byte("b")}},
			"{A: [integer] | null, B: null | string, C: [boolean]}",
		},
		{
			"Maps",
			[]any{Maps{}, Maps{B: map[int]bool{1: true}}},
			"{A: null | {*: integer}, B: null | {*: boolean}, C: null | {*: any}}",
		},
		{"Standard", []any{Standard{}, Standard{time.Now(), "1.5", []byte("[]")}}, "{A: string, B: number, C: any}"},
		{
			"Further",
			[]any{Further{}, Further{A: http.Header{"k": nil}}},
			"{A: null | {*: [string] | null}, B: integer, C: unknown}",
		},
		{
			"QuotedNumbers",
			[]any{QuotedNumbers{}, QuotedNumbers{B: new(uint)}},
			"{a: string, b: null | string, c: string}",
		},
		{"Omitted", []any{Omitted{}, Omitted{true, []int{}, new(0)}}, "{a?: boolean, b?: [integer], c?: integer}"},
		{"Embeds", []any{Embeds{}, Embeds{HasA: &HasA{}, hasB: hasB{}}}, "{A?: integer, B: string}"},
		{"Stamped", []any{Stamped{}}, "string"},
		{"Texts", []any{Texts{B: map[Level]int{1: 1}}}, "{A: string, B: null | {*: integer}, C: string}"},
		{"Aliased", []any{Aliased{}}, "{a: boolean, b: string, c: number}"},
		{"Tagged", []any{&Tagged{}}, `{a: "text", b: integer, c: integer}`},
		{"Either", []any{Either{}, Either{list: []int{1}}}, "[integer] | null | string"},
		{"OptionalInt", []any{OptionalInt{}, OptionalInt{isSet: true}}, "integer | null"},
		{"Promoted", []any{Promoted{}}, "[integer] | null | string"},
		{"Cancelled", []any{Cancelled{}}, "{a: boolean, b: string, c: number}"},
		{
			"Unaddressed",
			[]any{&Unaddressed{B: []Tagged{{}}, C: map[string]Tagged{"k": {}}}},
			`{A: {a: "text", b: integer, c: integer}, B: [{a: "text", b: integer, c: integer}] | null, ` +
				`C: null | {*: {b: integer, c: integer}}}`,
		},
		{"Changed", []any{Changed{}, Changed{Big: true}}, `{A: "a", B: string, C?: integer}`},
		{"Escaped", []any{Escaped{}}, "{B: string}"},
		{"Mapped", []any{Mapped{}, Mapped{Note: "c"}}, `{a: "note", b: 1 | true, c?: string}`},
		{"Spelled", []any{Spelled(""), Spelled("a")}, "string | {a: 1}"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := compiledType(t, source.Encodes, c.name)
			kit.Equal(t, kit.Sketch(s), c.want)
			for _, value := range c.values {
				text, err := json.Marshal(value)
				kit.Check(t, err)

				for _, d := range (shape.Judge{Formats: true}).Validate(s, kit.ParseJSON(t, string(text))) {
					if d.Kind != shape.Unchecked || !strings.Contains(c.want, "unknown") {
						t.Errorf("Marshal writes %s, in which %v", text, d)
					}
				}
			}
		})
	}
}
