//go:build cgo

package python_test

import (
	"testing"

	"evidence/internal/read/source"
	kit "evidence/internal/testkit"
)

// The seeds of FuzzReader, one for each part of the reader.
const (
	modelSeed = `
		class A(BaseModel, extra='forbid'):
		    model_config = ConfigDict(alias_generator=to_camel)
		    a_b: 'list[A] | None' = Field(None, ge=1)
		U = Annotated[Union[A, 'U'], Field(discriminator='k')]`

	selfReferenceSeed = `
		class E(enum.Enum):
		    A = enum.auto()
		    B = E.A
		class C(C):
		    class Config: extra = 1
		D = TypedDict('D', {'a': Literal[E.B]})
		type T[X] = tuple[T, ...]
		from .m import *`

	handlerSeed = `
		def f(body):
		    e = {'type': 'a', **g(e), 'n': [e]}
		    e['n'][0]['x'] = f'{body["a"]}'
		    e.update({'type': 'b'})
		    for m in body.get('l'): m['r']
		def g(e):
		    e.pop('n')
		    return e | {}`

	routeSeed = `
		from fastapi import FastAPI, APIRouter
		r = APIRouter(prefix='/r')
		r.include_router(r)
		@r.post('/a')
		def f(a: dict): ...
		T = [('GET', '/b', f)]
		for m, p, h in T: r.router.add_route(m, p, h)`
)

// FuzzReader checks that no source makes the reader panic or hang.
func FuzzReader(f *testing.F) {
	f.Add(prelude + dedent(modelSeed))
	f.Add(prelude + dedent(selfReferenceSeed))
	f.Add(dedent(handlerSeed))
	f.Add(dedent(routeSeed))

	f.Fuzz(func(t *testing.T, code string) {
		library := kit.Library(kit.Files{"m.py": code})
		index, _ := library.Index("up")

		roots := []string{"m.py#events(type)", "m.py#reads(body, f)"}
		for _, decl := range index.Decls {
			roots = append(roots, decl.Root)
		}
		for _, name := range roots {
			if s, err := library.Root("up", name); err == nil {
				_ = s.FirstFault() // works out the lazy parts of the shape
			}
		}
	})
}

// FuzzCode does the same for the user's own types.
func FuzzCode(f *testing.F) {
	for _, row := range agreements {
		f.Add(dedent(row.source()))
	}
	f.Add(dedent(selfReferenceSeed) + "M = E | C | D | T | Annotated['M', Field(gt=0)]")

	f.Fuzz(func(t *testing.T, code string) {
		for _, use := range []source.Use{source.Decodes, source.Encodes} {
			if found, err := wireType(kit.Folder{"m.py": codePrelude + code}, use, "m.py", "M"); err == nil {
				_ = found.Shape.FirstFault()
			}
		}
	})
}
