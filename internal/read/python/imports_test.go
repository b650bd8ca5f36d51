//go:build cgo

package python_test

import (
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestImports(t *testing.T) {
	// Each piece of code binds P, within the module zoo.api.m.
	tests := []struct {
		name string
		code string
		want string
	}{
		{
			name: "sibling",
			code: "from .pets import Pet as P",
			want: "{name: string}",
		},
		{
			name: "through the parent package",
			code: "from ..api.pets import Pet as P",
			want: "{name: string}",
		},
		{
			name: "module of the package",
			code: `
				from . import pets
				P = pets.Pet`,
			want: "{name: string}",
		},
		{
			name: "star",
			code: `
				from .pets import *
				P = Pet`,
			want: "{name: string}",
		},
		{
			name: "name that a package passes on",
			code: "from zoo import Pet as P",
			want: "{name: string}",
		},
		{
			name: "absolute module",
			code: `
				import zoo.api.pets
				P = zoo.api.pets.Pet`,
			want: "{name: string}",
		},
		{
			name: "another pin",
			code: "from farm.stock import Cow as P",
			want: "{milk: integer}",
		},
		{
			name: "package that is not pinned",
			code: "from wild.pets import Pet as P",
			want: "unknown",
		},
		{
			name: "from itself",
			code: "from .m import P",
			want: "unknown",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			library := kit.Library(kit.Files{
				"src/zoo/__init__.py":      "from .api.pets import Pet\n",
				"src/zoo/api/pets.py":      prelude + "class Pet(BaseModel):\n name: str\n",
				"src/zoo/api/m.py":         prelude + dedent(test.code) + "class M(BaseModel):\n v: P\n",
				"other:lib/farm/stock.pyi": prelude + "class Cow(TypedDict):\n milk: int\n",
			})

			s, err := library.With(map[string]string{"farm": "other"}).Root("up", "m.py#M")
			kit.Check(t, err)
			kit.Equal(t, kit.Sketch(s), "{v: "+test.want+"}")
		})
	}
}

func TestARelativeImportMustBePinned(t *testing.T) {
	files := kit.Files{"zoo/m.py": prelude + dedent(`
		from .gone import P
		class M(BaseModel):
		    v: P`)}

	fault := root(t, files, "m.py#M").FirstFault()
	kit.Equal(t, fault.Rule, finding.SourceUnpinned)
	kit.Contains(t, fault.Message, "zoo/gone.py")
}
