//go:build cgo

package typescript_test

import (
	"strings"
	"testing"
	"time"

	"evidence/internal/read/source"
	"evidence/internal/read/typescript"
)

// The seeds are mostly code that would expand without end.
func FuzzReader(f *testing.F) {
	for _, seed := range []string{
		`type G<T> = {a: G<T[]>, b: G<[T]>, c: G<{t: T}>, d: G<T | 1>}; type T = G<1>`,
		`type M<T> = {[K in keyof T]?: M<T>}; type R<X> = {[K in "a" | "b"]: R<K>}; type T = M<{a: 1, b: 2}> | R<1>`,
		`type C<T> = T extends 1 ? {a: C<T>} : C<[T]>; type T = C<1 | 2>`,
		`type A = {n: A & B, m?: Partial<A> & B}; interface B extends Omit<A, "x"> {n: B}; interface S extends S {}`,
		`import {X} from "./a.js"; export * from "./a"; export {X}; import Y = Y.Z; type T = X | Y | import("./a").T[]`,
		"enum E {A, B = A + 1} declare namespace N.M { export {E as F}; type T = `${E}x` | keyof typeof E | [a?: 1, ...E[]][0] }",
		zod + `const f = (x) => z.object({a: f(x), b: f(f(x)), ...g(x)}), g = (x) => ({...g(x), ...g(x)}); const T = f(A).extend(T.shape).omit({a: true})`,
		zod + `const L = [...L], U = z.union(U.options), T = z.lazy(() => z.object({get t() { return T.partial().and(A) }, e: z.enum(L)}))`,
		typeBox + `const T = Type.Recursive((S) => Type.Intersect([S, Type.Pick(A, ["a"].map((k) => k))], {...A})); type U = Static<typeof T>`,
		"interface A { a: %% }\nexport type B = {",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		defer time.AfterFunc(10*time.Second, func() { panic("the reader hangs on " + code) }).Stop()
		file := source.NewPin("up", map[string][]byte{"a.ts": []byte(code)}).Files["a.ts"]
		reader := typescript.New(nil)
		index, _ := reader.Index(file)
		for _, d := range index.Decls {
			s, err := reader.Root(file, strings.TrimPrefix(d.Root, "a.ts#"))
			if err != nil {
				t.Fatalf("%s is listed, and is not a root: %v", d.Root, err)
			}
			_ = s.FirstFault()
		}
	})
}
