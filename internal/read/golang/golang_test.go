package golang_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// code is a file of the package p. In the text, ' stands for a backquote.
func code(text string) string {
	return `package p; import ("encoding/json"; "time"; "example.com/far");` + strings.ReplaceAll(text, "'", "`")
}

func root(t *testing.T, files kit.Files, name string) *shape.Shape {
	t.Helper()
	s, err := kit.Library(files).Root("up", name)
	kit.Check(t, err)
	return s
}

var constructs = []struct{ name, text, want string }{
	{"tags", `type T struct { A, B bool; C bool 'json:"c" yaml:"x"'; D bool 'json:"-"'; E bool 'json:"-,"'; F bool 'json:"a\\b"'; g bool 'json:"g"' }`,
		`{-: boolean, A: boolean, B: boolean, F: boolean, c: boolean}`},
	{"nil", `type T struct { A *int; B []string; C map[int]float64; D [2]byte; E []byte }`,
		`{A: integer | null, B: [string] | null, C: null | {*: number}, D: [integer], E: null | string}`},
	{"omitempty", `type T struct { A *int 'json:",omitempty"'; B []int 'json:",omitempty"'; C struct{} 'json:",omitempty"'; D time.Time 'json:",omitempty"'; E *[]int 'json:",omitempty"'; F [1]int 'json:",omitempty"' }`,
		`{A?: integer, B?: [integer], C: {}, D: string, E?: [integer] | null, F: [integer]}`},
	{"omitzero", `type T struct { A struct{} 'json:",omitzero"'; B map[string]any 'json:",omitzero"' }`, `{A?: {}, B?: {*: any}}`},
	{"string", `type T struct { A int 'json:",string"'; B *bool 'json:",string"'; C []int 'json:",string,omitempty"'; D json.Number 'json:",string"' }`,
		`{A: string, B: null | string, C?: [integer], D: string}`},
	{"library", `type T struct { A time.Duration; B json.RawMessage; C json.Number; D interface{}; E N; F R }; type N json.Number; type R json.RawMessage`,
		`{A: integer, B: any, C: number, D: any, E: string, F: null | string}`},
	{"unknowable", `type T struct { A far.X; B Lost; C error; D func(); E interface{ M() }; F map[bool]int 'json:",omitempty"' }`,
		`{A: unknown, B: unknown, C: unknown, D: unknown, E: unknown, F?: unknown}`},
	{"embedding", `type T struct { a; *B; C 'json:"c"'; S; s }; type a struct { X int }; type B struct { Y int }; type C struct { Z int }; type S string; type s string`,
		`{S: string, X: integer, Y?: integer, c: {Z: integer}}`},
	{"conflicts", `type T struct { A; B; Top bool }; type A struct { Top, Tie, Tag int; Deep }; type B struct { Tie int; X string 'json:"Tag"' }; type Deep struct { Tie int }`,
		`{Tag: string, Top: boolean}`},
	{"diamond", `type T struct { A; B; X int }; type A struct { C }; type B struct { C }; type C struct { Y int }`, `{X: integer}`},
	{"embeds itself", `type T struct { *T; X int }`, `{X: integer}`},
	{"unknown embedding", `type T struct { far.Base; U; X int }; type U struct { Y int }`, `{X: integer, Y?: integer, ...}`},
	{"definitions", `type T = U; type U V; type V struct { R Role; L List }; type Role string; const One Role = "one"; type List []Role`, `{L: [string] | null, R: string}`},
	{"shadowed", `type T struct { A string }; type string = int`, `{A: integer}`},
	{"recursion", `type T struct { Next *T }`, `{Next: null | …}`},
	{"generics", `type T struct { A Pair[string, int]; Box[bool] }; type Pair[K comparable, V any] struct { K K; V []V 'json:",omitempty"' }; type Box[E any] struct { E E }`,
		`{A: {K: string, V?: [integer]}, E: boolean}`},
	{"generic root", `type T[E any] struct { E E }`, `{E: unknown}`},
	{"generic recursion", `type T = L[int]; type L[E any] struct { E E; Next *L[E] }`, `{E: integer, Next: null | …}`},
	{"marshallers", `type T struct { A A; B []B 'json:",omitempty"'; C C; D D; E E[int] }
		type A struct { X int }; func (*A) MarshalJSON() ([]byte, error)
		type B byte; type b = B; func (b) MarshalText() ([]byte, error)
		type C A; type D = A; type E[X any] int; func (E[X]) MarshalJSON() ([]byte, error)`,
		`{A: unknown, B?: [unknown], C: {X: integer}, D: unknown, E: unknown}`},
	{"promoted marshallers", `type T struct { A struct { time.Time; X int }; B B; C struct { I; X int } }
		type B inner; type inner struct { *M 'json:"-"'; X int }; type M int; func (M) MarshalText() ([]byte, error); type I interface { json.Marshaler }`,
		`{A: unknown, B: unknown, C: unknown}`},
}

func TestEachConstructReadsAsItsJSON(t *testing.T) {
	for _, c := range constructs {
		t.Run(c.name, func(t *testing.T) {
			s := root(t, kit.Files{"a.go": code(c.text)}, "a.go#T")
			kit.Equal(t, kit.Sketch(s), c.want)
			kit.Equal(t, s.FirstFault() == nil, true)
		})
	}
}

func TestPlaces(t *testing.T) {
	s := root(t, kit.Files{"a.go": "package p\n//line x.go:90\ntype T struct {\n\tA,\n\tB int\n\tU\n}", "b.go": "package p\ntype U struct {\n\tC int\n}"}, "T")
	var got []string
	for _, f := range s.Alts()[0].Fields {
		got = append(got, fmt.Sprint(f.Name, " ", f.At.File, ":", f.At.Line))
	}
	kit.Loose(t, got, "[A a.go:4 B a.go:5 C b.go:3]")
	kit.Equal(t, s.At().Line, 3)
}

func TestPackages(t *testing.T) {
	files := kit.Files{
		"api/a.go": `package api
			import ("example.com/m/types/go-model"; u "example.com/m/url"; "net/url"; other "example.com/o/api"; . "example.com/m/dot"; "example.com/lib/v2")
			type T struct { A Near; B model.M; C u.URL; D url.URL; E other.Near; F Dot; G lib.L; H Own; I Tested; J Either }
			type Own int`,
		"api/b.go":            "package api; type Near bool; type Either int; func (Own) MarshalJSON() ([]byte, error)",
		"api/c.go":            "package api; type Either string",
		"api/gen.go":          "package main; type Near string",
		"api/a_test.go":       "package api; type Tested int",
		"types/go-model/m.go": "package model; type M int",
		"url/u.go":            "package url; type URL string",
		"dot/d.go":            "package dot; type Dot float64",
		"lib:l.go":            "package lib; type L string",
	}
	const want = "{A: boolean, B: integer, C: string, D: unknown, E: unknown, F: number, G: %s, H: unknown, I: unknown, J: unknown}"
	kit.Equal(t, kit.Sketch(root(t, files, "a.go#T")), fmt.Sprintf(want, "unknown"))
	s, err := kit.Library(files).With(map[string]string{"example.com/lib/v2": "lib"}).Root("up", "a.go#T")
	kit.Check(t, err)
	kit.Equal(t, kit.Sketch(s), fmt.Sprintf(want, "string"))
}

func TestAPinnedModuleFileDecidesImports(t *testing.T) {
	kit.Equal(t, kit.Sketch(root(t, kit.Files{
		"go.mod":   "module example.com/m\n",
		"api/a.go": `package api; import ("example.com/m"; "example.com/o/b"); type T struct { A m.Top; B b.B }`,
		"top.go":   "package m; type Top int",
		"b/b.go":   "package b; type B int",
	}, "a.go#T")), "{A: integer, B: unknown}")
}

func TestASyntaxErrorCostsOnlyItsDeclaration(t *testing.T) {
	for _, bad := range []string{"type Bad struct { A int = }", "type Bad struct { A int", "type ( Bad struct { ? } )"} {
		files := kit.Files{"a.go": "package p\ntype Uses struct { B *Bad }\n" + bad + "\nfunc f() { if {\n\ttype Local int\n" +
			"type Good struct { A int; M M }\ntype M int\nfunc (m M) MarshalJSON() { ) }\n"}
		good := root(t, files, "a.go#Good")
		kit.Equal(t, fmt.Sprint(kit.Sketch(good), good.At().Line), "{A: integer, M: unknown}6")
		fault := root(t, files, "a.go#Uses").FirstFault()
		kit.Equal(t, fmt.Sprint(fault.Rule, " ", fault.Upstream.Line), "source-unreadable 3")
		for _, name := range []string{"Bad", "Local"} {
			_, err := kit.Library(files).Root("up", "a.go#"+name)
			kit.Equal(t, finding.Is(err, finding.SourceUnreadable), true)
		}
	}
}

func TestEndlessTypesAreRefused(t *testing.T) {
	for text, rule := range map[string]finding.Rule{
		"type T struct { A " + strings.Repeat("[]", 2*doc.MaxDepth) + "int }":             finding.LimitExceeded,
		"type T struct { A " + strings.Repeat("*", 400*doc.MaxDepth) + "int }":            finding.LimitExceeded,
		"type T " + strings.Repeat("struct { A ", 600) + "int" + strings.Repeat("}", 600): finding.LimitExceeded,
		"type T[E any] struct { A *T[[]E]; B *T[*E] }":                                    finding.LimitExceeded,
		"type T[E any] struct { *T[[]E] }":                                                finding.LimitExceeded,
		"type T U; type U T":                                                              finding.SourceUnreadable,
		"type T = U; type U = T":                                                          finding.SourceUnreadable,
	} {
		s, err := kit.Library(kit.Files{"a.go": code(text)}).Root("up", "a.go#T")
		if err == nil && s.FirstFault() != nil {
			err = *s.FirstFault()
		}
		if !finding.Is(err, rule) {
			t.Errorf("%.50s: got %v, want %s", text, err, rule)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, c := range constructs {
		f.Add(code(c.text))
	}
	f.Add("package p\ntype A struct {\nfunc (A) MarshalJSON(\ntype B []A\n")
	f.Fuzz(func(_ *testing.T, text string) {
		library := kit.Library(kit.Files{"a.go": text})
		index, _ := library.Index("up")
		for _, d := range index.Decls {
			if s, err := library.Root("up", d.Root); err == nil {
				_ = s.FirstFault()
			}
		}
	})
}
