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

func TestPlaces(t *testing.T) {
	files := kit.Files{
		"a.go": `package p
//line x.go:90
type T struct {
	A,
	B int
	U
}`,
		"b.go": `package p
type U struct {
	C int
}`,
	}
	s := root(t, files, "T")
	kit.Equal(t, s.At().Line, 3)

	var places []string
	for _, field := range s.Alts()[0].Fields {
		places = append(places, fmt.Sprintf("%s %s:%d", field.Name, field.At.File, field.At.Line))
	}
	kit.Equal(t, places, []string{"A a.go:4", "B a.go:5", "C b.go:3"})
}

func TestPackages(t *testing.T) {
	files := kit.Files{
		"api/a.go": `package api
			import (
				"example.com/m/types/go-model"
				u "example.com/m/url"
				"net/url"
				other "example.com/o/api"
				. "example.com/m/dot"
				"example.com/lib/v2"
			)
			type T struct {
				A Near       // in another file of the package
				B model.M    // in a package that is not named after its folder
				C u.URL      // imported under another name
				D url.URL    // a standard package, though the pin has a folder url
				E other.Near // another package whose path ends in this folder
				F Dot        // imported with a dot
				G lib.L      // in another pin
				H Own        // its marshaller is in another file
				I Tested     // declared only in a test
				J Either     // declared in two files
			}
			type Own int`,
		"api/b.go": `package api
			type Near bool
			type Either int
			func (Own) MarshalJSON() ([]byte, error)`,
		"api/c.go":            "package api; type Either string",
		"api/gen.go":          "package main; type Near string",
		"api/a_test.go":       "package api; type Tested int",
		"types/go-model/m.go": "package model; type M int",
		"url/u.go":            "package url; type URL string",
		"dot/d.go":            "package dot; type Dot float64",
		"lib:l.go":            "package lib; type L string",
	}
	const want = "{A: boolean, B: integer, C: string, D: unknown, E: unknown, " +
		"F: number, G: %s, H: unknown, I: unknown, J: unknown}"

	cases := []struct {
		name    string
		imports map[string]string
		wantG   string
	}{
		{name: "one pin", wantG: "unknown"},
		{name: "with imports", imports: map[string]string{"example.com/lib/v2": "lib"}, wantG: "string"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s, err := kit.Library(files).With(c.imports).Root("up", "a.go#T")
			kit.Check(t, err)
			kit.Equal(t, kit.Sketch(s), fmt.Sprintf(want, c.wantG))
		})
	}
}

func TestAPinnedModuleFileDecidesImports(t *testing.T) {
	files := kit.Files{
		"go.mod": "module example.com/m\n",
		"api/a.go": `package api
			import ("example.com/m"; "example.com/o/b")
			type T struct { A m.Top; B b.B }`,
		"top.go": "package m; type Top int",
		"b/b.go": "package b; type B int",
	}
	kit.Equal(t, kit.Sketch(root(t, files, "a.go#T")), "{A: integer, B: unknown}")
}

func TestASyntaxErrorCostsOnlyItsDeclaration(t *testing.T) {
	// Line 3 is the case's own. Both functions have syntax errors too.
	const text = `package p
type Uses struct { B *Bad }
%s
func f() { if {
	type Local int
type Good struct { A int; M M }
type M int
func (m M) MarshalJSON() { ) }
`
	cases := []struct{ name, bad string }{
		{"a stray sign", "type Bad struct { A int = }"},
		{"an unclosed brace", "type Bad struct { A int"},
		{"in a group", "type ( Bad struct { ? } )"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			files := kit.Files{"a.go": fmt.Sprintf(text, c.bad)}

			good := root(t, files, "a.go#Good")
			kit.Equal(t, kit.Sketch(good), "{A: integer, M: unknown}")
			kit.Equal(t, good.At().Line, 6)

			fault := root(t, files, "a.go#Uses").FirstFault()
			kit.Equal(t, fault.Rule, finding.SourceUnreadable)
			kit.Equal(t, fault.Upstream.Line, 3)

			for _, name := range []string{"Bad", "Local"} {
				_, err := kit.Library(files).Root("up", "a.go#"+name)
				if !finding.Is(err, finding.SourceUnreadable) {
					t.Errorf("%s: got %v, want %s", name, err, finding.SourceUnreadable)
				}
			}
		})
	}
}

func TestEndlessTypesAreRefused(t *testing.T) {
	cases := []struct {
		name string
		text string
		want finding.Rule
	}{
		{
			name: "deep slices",
			text: "type T struct { A " + strings.Repeat("[]", 2*doc.MaxDepth) + "int }",
			want: finding.LimitExceeded,
		},
		{
			name: "pointers too deep for the parser",
			text: "type T struct { A " + strings.Repeat("*", 400*doc.MaxDepth) + "int }",
			want: finding.LimitExceeded,
		},
		{
			name: "deep structs",
			text: "type T " + strings.Repeat("struct { A ", 600) + "int" + strings.Repeat("}", 600),
			want: finding.LimitExceeded,
		},
		{
			name: "a generic type that grows",
			text: "type T[E any] struct { A *T[[]E]; B *T[*E] }",
			want: finding.LimitExceeded,
		},
		{
			name: "a generic type that grows by embedding",
			text: "type T[E any] struct { *T[[]E] }",
			want: finding.LimitExceeded,
		},
		{
			name: "a loop of definitions",
			text: "type T U; type U T",
			want: finding.SourceUnreadable,
		},
		{
			name: "a loop of aliases",
			text: "type T = U; type U = T",
			want: finding.SourceUnreadable,
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s, err := kit.Library(kit.Files{"a.go": code(c.text)}).Root("up", "a.go#T")
			if err == nil && s.FirstFault() != nil {
				err = *s.FirstFault()
			}
			if !finding.Is(err, c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
		})
	}
}
