//go:build cgo

package typescript_test

import (
	"testing"

	"evidence/eventmap"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

type example struct{ name, code, want string }

// run reads the root T of each example.
func run(t *testing.T, prelude string, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			kit.Equal(t, kit.Sketch(root(t, kit.Files{"a.ts": prelude + e.code}, "a.ts#T")), e.want)
		})
	}
}

func root(t *testing.T, files kit.Files, name string) *shape.Shape {
	t.Helper()
	s, err := kit.Library(files).Root("up", name)
	kit.Check(t, err)
	return s
}

func TestTypes(t *testing.T) {
	const prelude = `
interface Cat { kind: "cat"; name: string; lives?: number }
interface Dog { kind: "dog"; name: string | null; tricks: string[] }
`
	run(t, prelude, []example{
		{"scalars", `type T = {a: string, b: number, c: boolean, d: null, e: any, f: unknown, g: object, h}`, `{a: string, b: number, c: boolean, d: null, e: any, f: any, g: {}, h: any}`},
		{"literals", `type T = 'a\u0041\n' | -1 | 0x10 | 1_000 | 1.50 | true`, `"aA\n" | -1 | 1.5 | 1000 | 16 | true`},
		{"templates", "type N = 'a' | 'b'; type T = `${N}.done` | `id_${string}`", `"a.done" | "b.done" | string`},
		{"keys", `const K = "k"; interface T { "a-b": 1; 2: 1; [K]: 1; readonly r: 1; get g(): 1; m(): void }`, `{2: 1, a-b: 1, g: 1, k: 1, r: 1}`},
		{"undefined", `type M = 1 | undefined; interface T { a?: 1; b: 1 | undefined; c: M; d?: never; e: undefined }`, `{a?: 1, b?: 1, c?: 1}`},
		{"index signature", `interface T { a: 1; [key: string]: number }`, `{a: 1, *: number}`},
		{"arrays", `type T = {a: 1[], b: Array<1>, c: readonly (1 | 2)[], d: ReadonlyArray<1>}`, `{a: [1], b: [1], c: [1 | 2], d: [1]}`},
		{"tuples", `type P = [x: 1, y?: 2, ...rest: 3[]]; type T = {a: P[0], b: P[1], c: P[number], d: [1, 2]}`, `{a: 1, b?: 2, c?: 1 | 2 | 3, d: [1 | 2]}`},
		{"extends", `interface Tag { tag: 1 } interface T extends Cat, Tag { lives: 9 }`, `{kind: "cat", lives: 9, name: string, tag: 1}`},
		{"merging", `interface T { name: "x" } interface T extends Cat { b: 1 }`, `{b: 1, kind: "cat", lives?: number, name: "x"}`},
		{"intersection", `type T = (Cat | Dog) & { kind: "cat"; lives: 1 | "x" }`, `{kind: "cat", lives: 1, name: string}`},
		{"brands", `type T = "a" | (string & {}) | (number & { brand: "id" })`, `"a" | number | string`},
		{"enums", `enum E { A = "a", B = A + "b" } const enum N { X, Y = 5, Z } type T = {e: E, a: E.A, n: N, k: keyof typeof N}`, `{a: "a", e: "a" | "ab", k: "X" | "Y" | "Z", n: 0 | 5 | 6}`},
		{"generics", `interface Box<A, B = A[]> { a: A; b: B } type T = Box<1> | Box<2, undefined | 3>`, `{a: 1, b: [1]} | {a: 2, b?: 3}`},
		{"parameter hides a declaration", `type Box<Cat> = { a: Cat }; type T = Box<1>`, `{a: 1}`},
		{"parameter with no argument", `interface T<Cat> { a: Cat }`, `{a: unknown}`},
		{"recursion", `interface T { next?: T }`, `{next?: …}`},
		{"recursive generic", `interface Tree<A> { v: A; kids: Tree<A>[] } type T = Tree<1>`, `{kids: […], v: 1}`},
		{"recursion through Partial", `interface T { a: 1; patch: Partial<T> }`, `{a: 1, patch: {a?: 1, patch?: …}}`},
		{"Partial", `type T = Partial<Readonly<Cat>>`, `{kind?: "cat", lives?: number, name?: string}`},
		{"Required", `type T = Required<Cat>`, `{kind: "cat", lives: number, name: string}`},
		{"Pick", `type T = Pick<Cat, "kind" | "lives">`, `{kind: "cat", lives?: number}`},
		{"Omit", `type T = Omit<Cat, keyof Dog>`, `{lives?: number}`},
		{"Omit keeps what a union shares", `type T = Omit<Cat | Dog, "name">`, `{kind: "cat" | "dog"}`},
		{"Record", `type T = Record<"a" | "b", 1> | Record<string, 2>`, `{*: 2} | {a: 1, b: 1}`},
		{"NonNullable", `type T = {a: NonNullable<Dog["name"] | Cat["lives"]>}`, `{a: number | string}`},
		{"Extract", `type T = Extract<Cat | Dog | 1, {kind: "cat"}>["kind"]`, `"cat"`},
		{"Exclude", `type T = Exclude<"a" | "b" | 1 | null, "a" | number>`, `"b" | null`},
		{"a declaration hides a utility", `type Partial<A> = { own: A }; type T = Partial<1>`, `{own: 1}`},
		{"typeof", `const V = "2", L = ["a", "b"] as const, O = {a: 1, b: {c: "c"} as const}; type T = {v: typeof V, l: (typeof L)[number], o: typeof O}`, `{l: "a" | "b", o: {a: number, b: {c: "c"}}, v: "2"}`},
		{"typeof a declared constant", `declare const O: {readonly A: "a"}; const S: string = "s"; type T = {o: typeof O.A, s: typeof S}`, `{o: "a", s: string}`},
		{"mapped", `type T = {[K in keyof Cat]: K}`, `{kind: "kind", lives?: "lives", name: "name"}`},
		{"mapped modifiers", `type T = {[K in "a"]?: 1} & {[K in keyof Cat]-?: 1}`, `{a?: 1, kind: 1, lives: 1, name: 1}`},
		{"conditional", `type Less<A, K extends string> = A extends unknown ? Omit<A, K> : never; type T = Less<Cat | Dog, "name">`, `{kind: "cat", lives?: number} | {kind: "dog", tricks: [string]}`},
		{"namespaces", `export interface T { a: T.Cat; b: X.Y.Z } export declare namespace T { interface Cat { inner: 1 } } namespace X.Y { export type Z = Dog["kind"] }`, `{a: {inner: 1}, b: "dog"}`},
		{"namespace exports", `declare namespace N { export { type Cat as Pet } } import P = N.Pet; type T = P["kind"]`, `"cat"`},
	})
}

func TestWhatTypesDoNotSettleIsUnknown(t *testing.T) {
	run(t, "interface A { a: 1; b: 2 }\n", []example{
		{"base", `interface T extends Lost { own: 1 }`, `{own: 1, ...}`},
		{"intersection", `type T = A & Lost`, `{a: 1, b: 2, ...}`},
		{"key", `interface T { [LOST]: 1; own: 1 }`, `{own: 1, ...}`},
		{"omitted keys", `type T = {v: Omit<A, Lost>}`, `{v: unknown}`},
		{"record keys", `type T = Record<Lost, 1>`, `{...}`},
		{"excluded", `type T = {v: Exclude<A, Lost>}`, `{v: unknown}`},
		{"condition", `type T = {v: A extends Lost ? A : 1, w: A extends {a: infer X} ? X : 1}`, `{v: unknown, w: unknown}`},
		{"renamed keys", "type T = {v: {[K in keyof A as `x${K}`]: 1}}", `{v: unknown}`},
		{"not data", `class C { c = 1 } type T = {c: C, d: Date, f: () => void, n: bigint}`, `{c: unknown, d: unknown, f: unknown, n: unknown}`},
		{"cycles", `type X = Y; type Y = X; const p = q, q = p; type T = {x: X, p: typeof p}`, `{p: unknown, x: unknown}`},
		{"variable", `let v = "a"; type T = {v: typeof v}`, `{v: unknown}`},
		{"private to a namespace", `namespace N { type P = 1 } type T = {v: N.P}`, `{v: unknown}`},
	})
}

func TestPlacesAreThoseOfKeys(t *testing.T) {
	s := root(t, kit.Files{"a.ts": `enum Kind {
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
}`}, "Ping")
	kinds, _ := shape.Lookup(s, eventmap.Keys("kind")).Shape.Constants()
	modes, _ := shape.Lookup(s, eventmap.Keys("mode")).Shape.Constants()
	lines := []int{s.At().Line, shape.Lookup(s, eventmap.Keys("id")).At().Line, kinds[0].At.Line, modes[1].At.Line}
	kit.Loose(t, lines, "[9 6 2 13]")
	kit.Equal(t, s.Alts()[0].Name, "Ping")
}
