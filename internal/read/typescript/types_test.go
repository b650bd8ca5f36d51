//go:build cgo

package typescript_test

import (
	"testing"

	"evidence/eventmap"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestTypes(t *testing.T) {
	const prelude = `
interface Cat { kind: "cat"; name: string; lives?: number }
interface Dog { kind: "dog"; name: string | null; tricks: string[] }
`
	checkExamples(t, prelude, []example{
		{
			name: "scalars",
			code: `type T = {a: string, b: number, c: boolean, d: null, e: any, f: unknown, g: object, h}`,
			want: `{a: string, b: number, c: boolean, d: null, e: any, f: any, g: {}, h: any}`,
		},
		{
			name: "literals",
			code: `type T = 'a\u0041\n' | -1 | 0x10 | 1_000 | 1.50 | true`,
			want: `"aA\n" | -1 | 1.5 | 1000 | 16 | true`,
		},
		{
			name: "templates",
			code: "type N = 'a' | 'b'; type T = `${N}.done` | `id_${string}`",
			want: `"a.done" | "b.done" | string`,
		},
		{
			name: "keys",
			code: `
				const K = "k";
				interface T { "a-b": 1; 2: 1; [K]: 1; readonly r: 1; get g(): 1; m(): void }`,
			want: `{2: 1, a-b: 1, g: 1, k: 1, r: 1}`,
		},
		{
			name: "undefined",
			code: `
				type M = 1 | undefined;
				interface T { a?: 1; b: 1 | undefined; c: M; d?: never; e: undefined }`,
			want: `{a?: 1, b?: 1, c?: 1}`,
		},
		{
			name: "index signature",
			code: `interface T { a: 1; [key: string]: number }`,
			want: `{a: 1, *: number}`,
		},
		{
			name: "arrays",
			code: `type T = {a: 1[], b: Array<1>, c: readonly (1 | 2)[], d: ReadonlyArray<1>}`,
			want: `{a: [1], b: [1], c: [1 | 2], d: [1]}`,
		},
		{
			name: "tuples",
			code: `
				type P = [x: 1, y?: 2, ...rest: 3[]];
				type T = {a: P[0], b: P[1], c: P[number], d: [1, 2]}`,
			want: `{a: 1, b?: 2, c?: 1 | 2 | 3, d: [1 | 2]}`,
		},
		{
			name: "extends",
			code: `
				interface Tag { tag: 1 }
				interface T extends Cat, Tag { lives: 9 }`,
			want: `{kind: "cat", lives: 9, name: string, tag: 1}`,
		},
		{
			name: "merging",
			code: `interface T { name: "x" } interface T extends Cat { b: 1 }`,
			want: `{b: 1, kind: "cat", lives?: number, name: "x"}`,
		},
		{
			name: "intersection",
			code: `type T = (Cat | Dog) & { kind: "cat"; lives: 1 | "x" }`,
			want: `{kind: "cat", lives: 1, name: string}`,
		},
		{
			name: "brands",
			code: `type T = "a" | (string & {}) | (number & { brand: "id" })`,
			want: `"a" | number | string`,
		},
		{
			name: "enums",
			code: `
				enum E { A = "a", B = A + "b" }
				const enum N { X, Y = 5, Z }
				type T = {e: E, a: E.A, n: N, k: keyof typeof N}`,
			want: `{a: "a", e: "a" | "ab", k: "X" | "Y" | "Z", n: 0 | 5 | 6}`,
		},
		{
			name: "generics",
			code: `
				interface Box<A, B = A[]> { a: A; b: B }
				type T = Box<1> | Box<2, undefined | 3>`,
			want: `{a: 1, b: [1]} | {a: 2, b?: 3}`,
		},
		{
			name: "parameter hides a declaration",
			code: `type Box<Cat> = { a: Cat }; type T = Box<1>`,
			want: `{a: 1}`,
		},
		{
			name: "parameter with no argument",
			code: `interface T<Cat> { a: Cat }`,
			want: `{a: unknown}`,
		},
		{
			name: "recursion",
			code: `interface T { next?: T }`,
			want: `{next?: …}`,
		},
		{
			name: "recursive generic",
			code: `interface Tree<A> { v: A; kids: Tree<A>[] } type T = Tree<1>`,
			want: `{kids: […], v: 1}`,
		},
		{
			name: "recursion through Partial",
			code: `interface T { a: 1; patch: Partial<T> }`,
			want: `{a: 1, patch: {a?: 1, patch?: …}}`,
		},
		{
			name: "Partial",
			code: `type T = Partial<Readonly<Cat>>`,
			want: `{kind?: "cat", lives?: number, name?: string}`,
		},
		{
			name: "Required",
			code: `type T = Required<Cat>`,
			want: `{kind: "cat", lives: number, name: string}`,
		},
		{
			name: "Pick",
			code: `type T = Pick<Cat, "kind" | "lives">`,
			want: `{kind: "cat", lives?: number}`,
		},
		{
			name: "Omit",
			code: `type T = Omit<Cat, keyof Dog>`,
			want: `{lives?: number}`,
		},
		{
			name: "Omit keeps what a union shares",
			code: `type T = Omit<Cat | Dog, "name">`,
			want: `{kind: "cat" | "dog"}`,
		},
		{
			name: "Record",
			code: `type T = Record<"a" | "b", 1> | Record<string, 2>`,
			want: `{*: 2} | {a: 1, b: 1}`,
		},
		{
			name: "NonNullable",
			code: `type T = {a: NonNullable<Dog["name"] | Cat["lives"]>}`,
			want: `{a: number | string}`,
		},
		{
			name: "Extract",
			code: `type T = Extract<Cat | Dog | 1, {kind: "cat"}>["kind"]`,
			want: `"cat"`,
		},
		{
			name: "Exclude",
			code: `type T = Exclude<"a" | "b" | 1 | null, "a" | number>`,
			want: `"b" | null`,
		},
		{
			name: "a declaration hides a utility",
			code: `type Partial<A> = { own: A }; type T = Partial<1>`,
			want: `{own: 1}`,
		},
		{
			name: "typeof",
			code: `
				const V = "2", L = ["a", "b"] as const, O = {a: 1, b: {c: "c"} as const};
				type T = {v: typeof V, l: (typeof L)[number], o: typeof O}`,
			want: `{l: "a" | "b", o: {a: number, b: {c: "c"}}, v: "2"}`,
		},
		{
			name: "typeof a declared constant",
			code: `
				declare const O: {readonly A: "a"};
				const S: string = "s";
				type T = {o: typeof O.A, s: typeof S}`,
			want: `{o: "a", s: string}`,
		},
		{
			name: "mapped",
			code: `type T = {[K in keyof Cat]: K}`,
			want: `{kind: "kind", lives?: "lives", name: "name"}`,
		},
		{
			name: "mapped modifiers",
			code: `type T = {[K in "a"]?: 1} & {[K in keyof Cat]-?: 1}`,
			want: `{a?: 1, kind: 1, lives: 1, name: 1}`,
		},
		{
			name: "conditional",
			code: `
				type Less<A, K extends string> = A extends unknown ? Omit<A, K> : never;
				type T = Less<Cat | Dog, "name">`,
			want: `{kind: "cat", lives?: number} | {kind: "dog", tricks: [string]}`,
		},
		{
			name: "namespaces",
			code: `
				export interface T { a: T.Cat; b: X.Y.Z }
				export declare namespace T { interface Cat { inner: 1 } }
				namespace X.Y { export type Z = Dog["kind"] }`,
			want: `{a: {inner: 1}, b: "dog"}`,
		},
		{
			name: "namespace exports",
			code: `
				declare namespace N { export { type Cat as Pet } }
				import P = N.Pet;
				type T = P["kind"]`,
			want: `"cat"`,
		},
	})
}

func TestWhatTypesDoNotSettleIsUnknown(t *testing.T) {
	checkExamples(t, "interface A { a: 1; b: 2 }\n", []example{
		{
			name: "base",
			code: `interface T extends Lost { own: 1 }`,
			want: `{own: 1, ...}`,
		},
		{
			name: "intersection",
			code: `type T = A & Lost`,
			want: `{a: 1, b: 2, ...}`,
		},
		{
			name: "key",
			code: `interface T { [LOST]: 1; own: 1 }`,
			want: `{own: 1, ...}`,
		},
		{
			name: "omitted keys",
			code: `type T = {v: Omit<A, Lost>}`,
			want: `{v: unknown}`,
		},
		{
			name: "record keys",
			code: `type T = Record<Lost, 1>`,
			want: `{...}`,
		},
		{
			name: "excluded",
			code: `type T = {v: Exclude<A, Lost>}`,
			want: `{v: unknown}`,
		},
		{
			name: "condition",
			code: `type T = {v: A extends Lost ? A : 1, w: A extends {a: infer X} ? X : 1}`,
			want: `{v: unknown, w: unknown}`,
		},
		{
			name: "renamed keys",
			code: "type T = {v: {[K in keyof A as `x${K}`]: 1}}",
			want: `{v: unknown}`,
		},
		{
			name: "not data",
			code: `
				class C { c = 1; send() {} }
				type T = {c: C, d: Date, f: () => void, n: bigint}`,
			want: `{c: unknown, d: unknown, f: unknown, n: unknown}`,
		},
		{
			name: "cycles",
			code: `
				type X = Y;
				type Y = X;
				const p = q, q = p;
				type T = {x: X, p: typeof p}`,
			want: `{p: unknown, x: unknown}`,
		},
		{
			name: "variable",
			code: `let v = "a"; type T = {v: typeof v}`,
			want: `{v: unknown}`,
		},
		{
			name: "private to a namespace",
			code: `namespace N { type P = 1 } type T = {v: N.P}`,
			want: `{v: unknown}`,
		},
	})
}

func TestPlacesAreThoseOfKeys(t *testing.T) {
	const code = `enum Kind {
  Ping = "ping",
}
interface Base {
  /** An inherited member keeps its line. */
  id:
    string;
}
export interface Ping extends Base {
  kind: Kind.Ping;
  mode:
    | "fast"
    | "slow";
}`
	ping := root(t, kit.Files{"a.ts": code}, "Ping")
	kit.Equal(t, ping.Alts()[0].Name, "Ping")
	kit.Equal(t, ping.At().Line, 9)

	id := shape.Lookup(ping, eventmap.Keys("id"))
	kit.Equal(t, id.At().Line, 6)

	kinds, _ := shape.Lookup(ping, eventmap.Keys("kind")).Shape.Constants()
	kit.Equal(t, kinds[0].At.Line, 2)

	modes, _ := shape.Lookup(ping, eventmap.Keys("mode")).Shape.Constants()
	kit.Equal(t, modes[1].At.Line, 13)
}

// Each example is a question of the form `A extends B`. Where the compiler's
// rules are finer than the reader's, the answer is unknown and not a guess.
func TestAssignability(t *testing.T) {
	const prelude = `type Is<A, B> = {is: [A][0] extends B ? "yes" : "no"};` + "\n"
	const (
		yes     = `{is: "yes"}`
		no      = `{is: "no"}`
		unknown = `{is: unknown}`
	)
	checkExamples(t, prelude, []example{
		{name: "constants to their type", code: `type T = Is<"a" | "b", string>`, want: yes},
		{name: "a type to one of its constants", code: `type T = Is<string, "a">`, want: no},
		{name: "half of a union", code: `type T = Is<"a" | 1, string>`, want: no},
		{name: "boolean to both of its constants", code: `type T = Is<boolean, true | false>`, want: unknown},
		{name: "arrays by their items", code: `type T = Is<1[], string[]>`, want: no},
		{name: "an extra member", code: `type T = Is<{a: 1, b: 2}, {a: number}>`, want: yes},
		{name: "a missing member", code: `type T = Is<{a: 1}, {b: 2}>`, want: no},
		{name: "a missing optional member", code: `type T = Is<{a: 1}, {b?: 2}>`, want: unknown},
		{name: "a member that may be among unknown ones", code: `type T = Is<{a: 1} & Lost, {b: 2}>`, want: unknown},
		{name: "a method", code: `type T = Is<{a: 1}, {m(): void}>`, want: unknown},
		{name: "a string to an object", code: `type T = Is<string, {a: 1}>`, want: no},
		{name: "a string to an object with a length", code: `type T = Is<string, {length: number}>`, want: unknown},
	})
}
