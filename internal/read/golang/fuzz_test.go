package golang_test

import (
	"testing"

	"evidence/internal/read/source"
	kit "evidence/internal/testkit"
)

// FuzzReader checks that no source makes the reader of pins panic or hang.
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

// FuzzCode does the same for the user's own types, whose constants and marshalling methods are read too.
func FuzzCode(f *testing.F) {
	const (
		marshal   = "type T struct { A int; *U }; type U T\nfunc (t T) MarshalJSON() ([]byte, error) {\n"
		unmarshal = "type T[E any] []E\nfunc (t *T[F]) UnmarshalJSON(b []byte) (err error) {\n"
	)
	for _, c := range constructs {
		f.Add(code(c.text))
	}
	f.Add(code(`type T [N]U; type U uint8; const (A U = iota + 1; B; C = U(1.0) << 2 | A; N = -(-2) * 1)`))
	f.Add(code(marshal + `type a T; const k = "k"; v := &struct{ K string; *a }{k, (*a)(&t)}; v.A++
		if t.A == 0 { return []byte("null"), nil }; return json.Marshal(v) }`))
	f.Add(code(marshal + `m := map[string]any{"a": 1}; for k := range m { m[k] = new(T) }; m["b"] = *t.U
		b, err := json.Marshal(m); return b, err }`))
	f.Add(code(unmarshal) + `var s string; if len(b) > 0 && string(b) != "null" { err = json.Unmarshal(b, &s) }
		switch b[0] { case '[': return json.Unmarshal(b, (*[]F)(t)); default: panic(err) }; return }`)
	f.Add(code(unmarshal + `v := [...]any{new(int), &struct{ A any }{A: t}}
		for { if err := json.Unmarshal(b, &v); !(err == nil) { return errBad } } }`))

	f.Fuzz(func(_ *testing.T, text string) {
		for _, use := range []source.Use{source.Decodes, source.Encodes} {
			if found, err := readCode(kit.Folder{"a.go": text}, nil, use, "a.go#T"); err == nil {
				_ = found.Shape.FirstFault() // walks the whole shape, which is lazy
			}
		}
	})
}

// FuzzModuleFiles follows an import with any text for go.mod and go.work, in a project and in a pin.
func FuzzModuleFiles(f *testing.F) {
	f.Add("module example.com/far", "")
	f.Add("module app\nreplace (\nexample.com/far v1.0.0 => ./lib // local\n)", "use (\n.\n\"./lib\"\n)")

	f.Fuzz(func(t *testing.T, goMod, goWork string) {
		files := kit.Files{
			"go.mod":     goMod,
			"go.work":    goWork,
			"api/a.go":   code("type T struct { A bool; M far.M }"),
			"lib/go.mod": "module example.com/far",
			"lib/m.go":   "package far; type M bool",
		}
		kit.Equal(t, wireType(t, kit.Folder(files), source.Decodes, "api/a.go#T").FirstFault(), nil)
		kit.Equal(t, root(t, files, "api/a.go#T").FirstFault(), nil)
	})
}
