//go:build cgo

package typescript_test

import (
	"strings"
	"testing"
	"time"

	"evidence/internal/read/source"
	"evidence/internal/read/typescript"
	kit "evidence/internal/testkit"
)

// FuzzReader checks that the reader ends on any code, and that whatever it lists
// can be read as a root. The seeds are mostly code that would expand without end.
func FuzzReader(f *testing.F) {
	// Generics that lead to themselves.
	f.Add(`type G<T> = {a: G<T[]>, b: G<[T]>, c: G<{t: T}>, d: G<T | 1>}; type T = G<1>`)
	f.Add(`type M<T> = {[K in keyof T]?: M<T>}; type R<X> = {[K in "a" | "b"]: R<K>}; type T = M<{a: 1, b: 2}> | R<1>`)
	f.Add(`type C<T> = T extends 1 ? {a: C<T>} : C<[T]>; type T = C<1 | 2>`)

	// Intersections and bases that do.
	f.Add(`type A = {n: A & B, m?: Partial<A> & B}; interface B extends Omit<A, "x"> {n: B}; interface S extends S {}`)

	// A file that imports itself.
	f.Add(`import {X} from "./a.js"; export * from "./a"; export {X}; ` +
		`import Y = Y.Z; type T = X | Y | import("./a").T[]`)

	// Enums, namespaces, templates and tuples.
	f.Add("enum E {A, B = A + 1} " +
		"declare namespace N.M { export {E as F}; type T = `${E}x` | keyof typeof E | [a?: 1, ...E[]][0] }")

	// Functions and schemas that lead to themselves.
	f.Add(zodPrelude + `const f = (x) => z.object({a: f(x), b: f(f(x)), ...g(x)}), g = (x) => ({...g(x), ...g(x)}); ` +
		`const T = f(A).extend(T.shape).omit({a: true})`)
	f.Add(zodPrelude + `const L = [...L], U = z.union(U.options), ` +
		`T = z.lazy(() => z.object({get t() { return T.partial().and(A) }, e: z.enum(L)}))`)
	f.Add(typeBoxPrelude +
		`const T = Type.Recursive((S) => Type.Intersect([S, Type.Pick(A, ["a"].map((k) => k))], {...A})); ` +
		`type U = Static<typeof T>`)

	// What only the user's own source may have.
	f.Add(zodPrelude + `let c; const f = () => (c ??= z.lazy(() => z.record(z.string(), f()).and(T))), ` +
		`T = z.object({a: z.lazy(f), b: z.tuple([T]).catch(1)}).pipe(T).transform(x => g(x)), g = x => g(x)`)
	f.Add(`class T extends T {a = new T(); constructor(public b: T) {}}; ` +
		`const {U} = require("./a"); module.exports = U; exports.U = exports.U`)

	// Syntax errors.
	f.Add("interface A { a: %% }\nexport type B = {")

	f.Fuzz(func(t *testing.T, code string) {
		watchdog := time.AfterFunc(10*time.Second, func() { panic("the reader hangs on " + code) })
		defer watchdog.Stop()

		file := source.NewPin("up", map[string][]byte{"a.ts": []byte(code)}).Files["a.ts"]
		reader := typescript.New(nil)
		index, _ := reader.Index(file)

		for _, decl := range index.Decls {
			s, err := reader.Root(file, strings.TrimPrefix(decl.Root, "a.ts#"))
			if err != nil {
				t.Fatalf("%s is listed, and is not a root: %v", decl.Root, err)
			}
			_ = s.FirstFault() // walks the whole shape, which is lazy
		}

		for _, use := range []source.Use{source.Decodes, source.Encodes} {
			found, err := readCode(kit.Files{"a.ts": code}, nil, "a.ts#T", use)
			if err == nil {
				_ = found.Shape.FirstFault()
			}
		}
	})
}

// FuzzSettings follows imports with any text for tsconfig.json and package.json, in a project and in a pin.
func FuzzSettings(f *testing.F) {
	f.Add(`{"extends": ["./tsconfig"], /* a */ "compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["*"],}}}`)
	f.Add(`{"imports": {"#*": {"types": "./*.js"}}, "dependencies": {"zod": "^3.25 || ~4.1.8"}}`)
	f.Add(`{"name": "kit", "main": "u", "exports": {".": ["./u.js"], "./*": {"import": "./*.mjs"}}}`)

	const code = `import {z} from "zod"; const S = z.object({a: z.any()})
		type T = {a: import("@/u").U, b: import("#u").U, c: import("kit").U, d: import("kit/u").U,
			e: z.infer<typeof S>}`
	f.Fuzz(func(t *testing.T, settings string) {
		const module = "export type U = null"
		pin := source.NewPin("kit", map[string][]byte{"package.json": []byte(settings), "u.ts": []byte(module)})
		files := kit.Files{"a.ts": code, "u.ts": module, "tsconfig.json": settings, "package.json": settings}

		found, err := readCode(files, source.Imports{"kit": pin}, "a.ts#T", source.Decodes)
		kit.Check(t, err)
		kit.Equal(t, len(found.Shape.Alts()[0].Fields), 5)
		_ = found.Shape.FirstFault()
	})
}
