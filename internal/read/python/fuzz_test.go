//go:build cgo

package python_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

func FuzzReader(f *testing.F) {
	for _, seed := range []string{
		prelude + "class A(BaseModel, extra='forbid'):\n model_config = ConfigDict(alias_generator=to_camel)\n a_b: 'list[A] | None' = Field(None, ge=1)\nU = Annotated[Union[A, 'U'], Field(discriminator='k')]\n",
		prelude + "class E(enum.Enum):\n A = enum.auto()\n B = E.A\nclass C(C):\n class Config: extra = 1\nD = TypedDict('D', {'a': Literal[E.B]})\ntype T[X] = tuple[T, ...]\nfrom .m import *\n",
		"def f(body):\n e = {'type': 'a', **g(e), 'n': [e]}\n e['n'][0]['x'] = f'{body[\"a\"]}'\n e.update({'type': 'b'})\n for m in body.get('l'): m['r']\ndef g(e):\n e.pop('n')\n return e | {}\n",
		"from fastapi import FastAPI, APIRouter\nr = APIRouter(prefix='/r')\nr.include_router(r)\n@r.post('/a')\ndef f(a: dict): ...\nT = [('GET', '/b', f)]\nfor m, p, h in T: r.router.add_route(m, p, h)\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, code string) {
		library := kit.Library(kit.Files{"m.py": code})
		index, _ := library.Index("up")
		roots := []string{"m.py#events(type)", "m.py#reads(body, f)"}
		for _, d := range index.Decls {
			roots = append(roots, d.Root)
		}
		for _, name := range roots {
			if s, err := library.Root("up", name); err == nil {
				_ = s.FirstFault()
			}
		}
	})
}
