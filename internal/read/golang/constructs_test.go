package golang_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

// constructs each declare a type T. In their text, ' stands for a backquote.
var constructs = []struct{ name, text, want string }{
	{
		name: "tags",
		text: `type T struct {
			A, B bool
			C    bool 'json:"c" yaml:"x"'
			D    bool 'json:"-"'
			E    bool 'json:"-,"'
			F    bool 'json:"a\\b"'
			g    bool 'json:"g"'
		}`,
		want: `{-: boolean, A: boolean, B: boolean, F: boolean, c: boolean}`,
	},
	{
		name: "nil",
		text: `type T struct { A *int; B []string; C map[int]float64; D [2]byte; E []byte }`,
		want: `{A: integer | null, B: [string] | null, C: null | {*: number}, D: [integer], E: null | string}`,
	},
	{
		name: "omitempty",
		text: `type T struct {
			A *int      'json:",omitempty"'
			B []int     'json:",omitempty"'
			C struct{}  'json:",omitempty"'
			D time.Time 'json:",omitempty"'
			E *[]int    'json:",omitempty"'
			F [1]int    'json:",omitempty"'
		}`,
		want: `{A?: integer, B?: [integer], C: {}, D: string, E?: [integer] | null, F: [integer]}`,
	},
	{
		name: "omitzero",
		text: `type T struct {
			A struct{}       'json:",omitzero"'
			B map[string]any 'json:",omitzero"'
		}`,
		want: `{A?: {}, B?: {*: any}}`,
	},
	{
		name: "string",
		text: `type T struct {
			A int         'json:",string"'
			B *bool       'json:",string"'
			C []int       'json:",string,omitempty"'
			D json.Number 'json:",string"'
		}`,
		want: `{A: string, B: null | string, C?: [integer], D: string}`,
	},
	{
		name: "library",
		text: `
			type T struct { A time.Duration; B json.RawMessage; C json.Number; D interface{}; E N; F R }
			type N json.Number
			type R json.RawMessage`,
		want: `{A: integer, B: any, C: number, D: any, E: string, F: null | string}`,
	},
	{
		name: "unknowable",
		text: `type T struct {
			A far.X
			B Lost
			C error
			D func()
			E interface{ M() }
			F map[bool]int 'json:",omitempty"'
		}`,
		want: `{A: unknown, B: unknown, C: unknown, D: unknown, E: unknown, F?: unknown}`,
	},
	{
		name: "embedding",
		text: `
			type T struct { a; *B; C 'json:"c"'; S; s }
			type a struct { X int }
			type B struct { Y int }
			type C struct { Z int }
			type S string
			type s string`,
		want: `{S: string, X: integer, Y?: integer, c: {Z: integer}}`,
	},
	{
		name: "conflicts",
		text: `
			type T struct { A; B; Top bool }
			type A struct { Top, Tie, Tag int; Deep }
			type B struct { Tie int; X string 'json:"Tag"' }
			type Deep struct { Tie int }`,
		want: `{Tag: string, Top: boolean}`,
	},
	{
		name: "diamond",
		text: `
			type T struct { A; B; X int }
			type A struct { C }
			type B struct { C }
			type C struct { Y int }`,
		want: `{X: integer}`,
	},
	{
		name: "embeds itself",
		text: `type T struct { *T; X int }`,
		want: `{X: integer}`,
	},
	{
		name: "unknown embedding",
		text: `
			type T struct { far.Base; U; X int }
			type U struct { Y int }`,
		want: `{X: integer, Y?: integer, ...}`,
	},
	{
		name: "definitions",
		text: `
			type T = U
			type U V
			type V struct { R Role; L List }
			type Role string
			const One Role = "one"
			type List []Role`,
		want: `{L: [string] | null, R: string}`,
	},
	{
		name: "shadowed",
		text: `
			type T struct { A string }
			type string = int`,
		want: `{A: integer}`,
	},
	{
		name: "recursion",
		text: `type T struct { Next *T }`,
		want: `{Next: null | …}`,
	},
	{
		name: "generics",
		text: `
			type T struct { A Pair[string, int]; Box[bool] }
			type Pair[K comparable, V any] struct { K K; V []V 'json:",omitempty"' }
			type Box[E any] struct { E E }`,
		want: `{A: {K: string, V?: [integer]}, E: boolean}`,
	},
	{
		name: "generic root",
		text: `type T[E any] struct { E E }`,
		want: `{E: unknown}`,
	},
	{
		name: "generic recursion",
		text: `
			type T = L[int]
			type L[E any] struct { E E; Next *L[E] }`,
		want: `{E: integer, Next: null | …}`,
	},
	{
		name: "marshallers",
		text: `
			type T struct { A A; B []B 'json:",omitempty"'; C C; D D; E E[int] }

			type A struct { X int }
			func (*A) MarshalJSON() ([]byte, error)

			type B byte
			type b = B
			func (b) MarshalText() ([]byte, error)

			type C A
			type D = A

			type E[X any] int
			func (E[X]) MarshalJSON() ([]byte, error)`,
		want: `{A: unknown, B?: [unknown], C: {X: integer}, D: unknown, E: unknown}`,
	},
	{
		name: "promoted marshallers",
		text: `
			type T struct {
				A struct { time.Time; X int }
				B B
				C struct { I; X int }
			}

			type B inner
			type inner struct { *M 'json:"-"'; X int }
			type M int
			func (M) MarshalText() ([]byte, error)

			type I interface { json.Marshaler }`,
		want: `{A: unknown, B: unknown, C: unknown}`,
	},
}

func TestEachConstructReadsAsItsJSON(t *testing.T) {
	for _, c := range constructs {
		t.Run(c.name, func(t *testing.T) {
			s := root(t, kit.Files{"a.go": code(c.text)}, "a.go#T")
			kit.Equal(t, kit.Sketch(s), c.want)
			kit.Equal(t, s.FirstFault(), nil)
		})
	}
}
