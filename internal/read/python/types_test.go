//go:build cgo

package python_test

import (
	"testing"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// prelude takes one line, so a fixture's own lines count from 2.
const prelude = "from typing import *; import typing as t, enum; from dataclasses import dataclass, field, InitVar; " +
	"from pydantic import BaseModel, ConfigDict, Field, RootModel, computed_field, model_serializer, field_serializer; " +
	"from pydantic.alias_generators import to_camel, to_pascal\n"

func root(t *testing.T, files kit.Files, name string) *shape.Shape {
	t.Helper()
	s, err := kit.Library(files).Root("up", name)
	kit.Check(t, err)
	return s
}

func line(s *shape.Shape, path string) int {
	return shape.Lookup(s, eventmap.FieldPath(path)).At().Line
}

func TestAnnotations(t *testing.T) {
	const declarations = `
class Size(str, enum.Enum):
    BIG = "big"
    SMALL = "small"
    _ignore_ = "x"
class Pet(BaseModel):
    name: str
Pair = Literal["a", "b"]
Old: t.TypeAlias = "int | None"
type New = list[Pet]
Id = t.NewType("Id", int)
Loop = Union[int, List["Loop"]]
V = t.TypeVar("V")
`
	for annotation, want := range map[string]string{
		`Optional[str]`:                        `null | string`,
		`t.Union[int, float]`:                  `integer | number`,
		`list[bool] | str | None`:              `[boolean] | null | string`,
		`Annotated[str, Field(min_length=1)]`:  `string`,
		`Dict[str, Any]`:                       `{*: any}`,
		`dict`:                                 `{*: any}`,
		`Tuple[int, ...]`:                      `[integer]`,
		`tuple[int, str]`:                      `[integer | string]`,
		`Literal["a\n", -1, 0x10, True, None]`: `"a\n" | -1 | 16 | null | true`,
		`Literal[Pair, "c"]`:                   `"a" | "b" | "c"`,
		`Literal[Size.BIG]`:                    `"big"`,
		`Size`:                                 `"big" | "small"`,
		`List["Pet"]`:                          `[{name: string}]`,
		`"Optional[Pet]"`:                      `null | {name: string}`,
		`Old`:                                  `integer | null`,
		`New`:                                  `[{name: string}]`,
		`Id`:                                   `integer`,
		`Loop`:                                 `[integer | …] | integer`,
		`V`:                                    `unknown`,
		`Nowhere`:                              `unknown`,
		`"not a ( type"`:                       `unknown`,
	} {
		s := root(t, kit.Files{"m.py": prelude + declarations + "class M(BaseModel):\n    v: " + annotation + "\n"}, "m.py#M")
		kit.Equal(t, annotation+" → "+kit.Sketch(s), annotation+" → {v: "+want+"}")
	}
}

func TestDeclarations(t *testing.T) {
	const camel = "class B(BaseModel):\n model_config = ConfigDict(alias_generator=to_camel)\n"
	for _, c := range []struct{ name, code, want string }{
		{"defaults", "class M(BaseModel):\n a: int\n b: int = 1\n c: int = Field(...)\n d: int = Field(2)\n e: list = Field(default_factory=list)\n f: int = Field(gt=0)\n g: Optional[int]",
			"{a: integer, b?: integer, c: integer, d?: integer, e?: [any], f: integer, g: integer | null}"},
		{"version 1", "from pydantic.v1 import BaseModel as Old\nclass M(Old):\n a: Optional[int]\n b: Optional[int] = Field(...)", "{a?: integer | null, b: integer | null}"},
		{"not fields", "class M(BaseModel):\n a: int\n _b: int\n c: ClassVar[int] = 1\n d: 'ClassVar[str]'\n def f(self):\n  e: int = 1", "{a: integer}"},
		{"inheritance", "class A(BaseModel):\n a: int\n k: str\nclass B(A):\n pass\nclass C(A):\n k: Literal['c']\nclass M(B, C):\n a: str = ''", `{a?: string, k: "c"}`},
		{"unknown base", "from elsewhere import Base\nclass M(Base):\n a: int\n run_id: str", "{a: integer, ...}"},
		{"aliases", "class M(BaseModel):\n a: int = Field(alias='A')\n b: Annotated[int, Field(alias='B')] = 1", "{A: integer, B?: integer}"},
		{"one-way alias", "class M(BaseModel):\n a: int = Field(serialization_alias='A')\n b: int", "{b: integer, ...}"},
		{"alias of a helper", "def wire(n):\n return Field(alias=n)\nclass M(BaseModel):\n a: int = wire('A')", "{...}"},
		{"generator", camel + "class M(B):\n run_id: str\n top_p_2: int\n from_: str\n own_name: int = Field(alias='own')", "{from_: string, own: integer, runId: string, topP2: integer}"},
		{"generator of a subclass", "class A(BaseModel):\n run_id: str\nclass M(A, alias_generator=to_pascal):\n pass", "{RunId: string}"},
		{"generator in Config", "class M(BaseModel):\n run_id: str\n class Config:\n  alias_generator = to_camel", "{runId: string}"},
		{"shared settings", "S = {'alias_generator': to_camel}\nclass M(BaseModel):\n model_config = ConfigDict(**S)\n run_id: str", "{runId: string}"},
		{"unknown generator", "def to_camel(s):\n return s.upper()\n" + camel + "class M(B):\n run_id: str\n b: int = Field(alias='B')", "{B: integer, ...}"},
		{"unknown settings", "class M(BaseModel):\n model_config = settings()\n run_id: str", "{...}"},
		{"conditional field", "class M(BaseModel):\n a: int\n if NEW:\n  b: int", "{a: integer, ...}"},
		{"excluded field", "class M(BaseModel):\n a: int = Field(exclude=True)", "{...}"},
		{"computed field", camel + "class M(B):\n @computed_field\n def full_name(self) -> str: ...", "{fullName?: string}"},
		{"field serializer", "class M(BaseModel):\n a: int\n @field_serializer('a')\n def f(self, a): ...", "{a: unknown}"},
		{"root model", "class M(RootModel[List[int]]):\n pass", "[integer]"},
		{"old root model", "class M(BaseModel):\n __root__: str", "string"},
		{"recursion", "class M(BaseModel):\n next: Optional['M'] = None", "{next?: null | …}"},
		{"field named as its type", "from datetime import date\nclass M(BaseModel):\n date: date = None", "{date?: string}"},
		{"discriminator", "class A(BaseModel):\n k: Literal['a'] = 'a'\nclass B(BaseModel):\n k: Literal['b'] = 'b'\nM = Annotated[A | B, Field(discriminator='k')]", `{k: "a"} | {k: "b"}`},
		{"dataclass", "class P:\n p: int\n@dataclass(frozen=True)\nclass M(P):\n a: int\n b: str = field(default='')\n c: int = field(repr=False)\n d: InitVar[int]", "{a: integer, b?: string, c: integer}"},
		{"TypedDict", "class A(TypedDict, total=False):\n a: int\n b: Required[int]\nclass M(A):\n _c: int\n d: 'NotRequired[int]'", "{_c: integer, a?: integer, b: integer, d?: integer}"},
		{"functional TypedDict", "M = TypedDict('M', {'a-b': int, 'c': Required[str]}, total=False)", "{a-b?: integer, c: string}"},
		{"automatic strings", "class M(enum.StrEnum):\n UP = enum.auto()", `"up"`},
		{"automatic numbers", "class M(enum.Enum):\n A = enum.auto()\n B = enum.auto()", `1 | 2`},
		{"fallback import", "try:\n from typing import Literal as L\nexcept ImportError:\n from backport import L\nM = L['a']", `"a"`},
		{"redefinition", "M = int\nM = List[str]", "[string]"},
		{"an error elsewhere", "class M(BaseModel):\n a: int\n\ndef f():\n x = = 1\n", "{a: integer}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, kit.Sketch(root(t, kit.Files{"m.py": prelude + c.code + "\n"}, "m.py#M")), c.want)
		})
	}
}

func TestForbiddingExtrasClosesAModel(t *testing.T) {
	for code, want := range map[string]bool{
		"model_config = ConfigDict(extra='forbid')":                true,
		"model_config = {'extra': 'allow'}":                        false,
		"class Config:\n  extra = pydantic.Extra.forbid":           true,
		"model_config = ConfigDict(extra='forbid', **elsewhere())": false,
	} {
		s := root(t, kit.Files{"m.py": prelude + "import pydantic\nclass B(BaseModel):\n " + code + "\nclass M(B):\n a: int\n"}, "m.py#M")
		kit.Equal(t, s.Alts()[0].Closed, want)
	}
}

func TestPlacesAndLimits(t *testing.T) {
	s := root(t, kit.Files{"m.py": prelude + "class B(BaseModel):\n a: int = Field(ge=1, lt=9)\nclass M(B):\n k: Literal[\n  'x',\n  'y']\n b: 'B'\n"}, "m.py#M")
	values, _ := shape.Lookup(s, eventmap.Keys("k")).Shape.Constants()
	kit.Equal(t, []int{s.At().Line, line(s, "a"), line(s, "k"), values[1].At.Line, line(s, "b.a")}, []int{4, 3, 5, 7, 3})
	kit.Equal(t, shape.Lookup(s, eventmap.Keys("a")).Shape.Alts()[0].Limits, shape.Limits{Min: "1", Max: "9", BelowMax: true})
}

func TestImports(t *testing.T) {
	const pet = prelude + "class Pet(BaseModel):\n name: str\n"
	for statement, want := range map[string]string{
		"from .pets import Pet as P":                "{name: string}",
		"from ..api.pets import Pet as P":           "{name: string}",
		"from . import pets\nP = pets.Pet":          "{name: string}",
		"from .pets import *\nP = Pet":              "{name: string}",
		"from zoo import Pet as P":                  "{name: string}",
		"import zoo.api.pets\nP = zoo.api.pets.Pet": "{name: string}",
		"from farm.stock import Cow as P":           "{milk: integer}",
		"from wild.pets import Pet as P":            "unknown",
		"from .m import P":                          "unknown",
	} {
		s, err := kit.Library(kit.Files{
			"src/zoo/__init__.py":      "from .api.pets import Pet\n",
			"src/zoo/api/pets.py":      pet,
			"src/zoo/api/m.py":         prelude + statement + "\nclass M(BaseModel):\n v: P\n",
			"other:lib/farm/stock.pyi": prelude + "class Cow(TypedDict):\n milk: int\n",
		}).With(map[string]string{"farm": "other"}).Root("up", "m.py#M")
		kit.Check(t, err)
		kit.Equal(t, statement+" → "+kit.Sketch(s), statement+" → {v: "+want+"}")
	}
	s := root(t, kit.Files{"zoo/m.py": prelude + "from .gone import P\nclass M(BaseModel):\n v: P\n"}, "m.py#M")
	kit.Equal(t, s.FirstFault().Rule, finding.SourceUnpinned)
	kit.Contains(t, s.FirstFault().Message, "zoo/gone.py")
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		code, root string
		rule       finding.Rule
		line       int
	}{
		{"class M(BaseModel):\n a: int", "N", finding.RootAbsent, 0},
		{"class M:\n a: int", "M", finding.RootAbsent, 2},
		{"class M(BaseModel):\n a: int\n @model_serializer\n def f(self): ...", "M", finding.RootAbsent, 2},
		{"from .gone import B\nclass M(B):\n a: int", "M", finding.SourceUnpinned, 3},
		{"class M(BaseModel):\n a: int\n b: int = = 1", "M", finding.SourceUnreadable, 4},
		{"class B(BaseModel):\n a: int = = 1\nclass M(B):\n b: int", "M", finding.SourceUnreadable, 3},
		{"class B(BaseModel):\n a: (int\nclass M(B):\n b: int", "M", finding.SourceUnreadable, 4},
		{"def f():\n send({'kind': 'a'})", "events(type)", finding.RootAbsent, 1},
		{"def f():\n send({'type': 'a'})", "events(type, g)", finding.RootAbsent, 0},
		{"def f():\n send({'type': 'a'})\n x = = 1", "events(type, f)", finding.SourceUnreadable, 4},
		{"def f():\n send({'type': 'a' 1})", "events(type)", finding.SourceUnreadable, 3},
		{"def f(body):\n body['a']", "reads(data, f)", finding.RootAbsent, 2},
		{"def f(body):\n body['a']", "reads(body)", finding.RootAbsent, 0},
	} {
		_, err := kit.Library(kit.Files{"m.py": prelude + c.code + "\n"}).Root("up", "m.py#"+c.root)
		if found := finding.Of(err, ""); len(found) != 1 || found[0].Rule != c.rule || found[0].Upstream.Line != c.line {
			t.Errorf("%s of\n%s\ngave %#v, want %s at line %d", c.root, c.code, err, c.rule, c.line)
		}
	}
}

func TestIndexListsTypesAlone(t *testing.T) {
	index, err := kit.Library(kit.Files{"m.py": prelude + "class A(BaseModel):\n a: int\nclass Plain:\n pass\nU = A | None\nN = 3\nS = 'A'\nlog = get()\ndef f(): ...\n"}).Index("up")
	kit.Check(t, err)
	kit.Equal(t, index.Decls, []shape.Decl{
		{Root: "m.py#A", At: shape.Place{Pin: "up", File: "m.py", Line: 2}},
		{Root: "m.py#U", At: shape.Place{Pin: "up", File: "m.py", Line: 6}},
	})
}
