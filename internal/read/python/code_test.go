//go:build cgo

package python_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/read/python"
	"evidence/internal/read/source"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestCodeIsEnforcedByPydanticOnly(t *testing.T) {
	const classes = `
		class Model(BaseModel):
		    a: int
		class Keys(TypedDict):
		    a: Model
		@dataclass
		class Data:
		    a: int
		class Kind(enum.Enum):
		    A = "a"
		`
	for _, row := range []struct {
		name, code string
		want       bool
	}{
		{"model", "M = Model", true},
		{"subclass", "class M(Model): pass", true},
		{"root model", "M = RootModel[list[Keys]]", true},
		{"dataclass of pydantic's", "@pydantic.dataclasses.dataclass\nclass M(Data): pass", true},
		{"adapter", "M: TypeAdapter[Keys] = TypeAdapter[Keys](Keys)", true},
		{"union of models", `M = Annotated[Union[Model, "Model", Kind, None], Field(), Data]`, true},
		{"typed dict", "M = Keys", false},
		{"typed dict by a call", `M = TypedDict("M", {"a": Model})`, false},
		{"dataclass", "M = Data", false},
		{"mixed union", "M = Model | Keys", false},
		{"no class", "M = list[int]", false},
		{"unknown base", "import sdk\nclass M(sdk.Model):\n    a: int", false},
	} {
		t.Run(row.name, func(t *testing.T) {
			kit.Equal(t, typeM(t, source.Decodes, classes+row.code).Enforced, row.want)
		})
	}
}

func TestCodeShapes(t *testing.T) {
	for _, row := range []struct {
		name string
		use  source.Use
		code string
		want string
	}{
		{"a typed dict by itself converts nothing", source.Decodes, `
			class M(TypedDict):
			    a: Annotated[int, Field(alias="")]
			    b: NotRequired[Optional[int]]
			    c: dt.date`,
			`{b?: integer | null, c: unknown, ...}`},
		{"a model inside of one does", source.Decodes, `
			class I(BaseModel):
			    a: int
			@dataclass
			class M:
			    a: int
			    b: I
			    c: int = dataclasses.field(init=False)`,
			`{a: integer, b: {a: boolean | integer | string}}`},
		{"other names are no fields", source.Decodes, `
			class M(BaseModel, populate_by_name=True):
			    a: str = Field(validation_alias=AliasChoices("b", "c"))`,
			`{b: string, /^c$/: string, /^a$/: string}`},
		{"a constant can be a tag", source.Decodes, "class M(BaseModel):\n    done: Literal[True]", `{done: true}`},
		{"defaults", source.Encodes, `
			class M(BaseModel):
			    type: Literal["a"] = "a"
			    unset: Optional[int] = None
			    aliased: Maybe = Field(default=None, ge=0)
			    given: Optional[int]
			    other: Optional[bool] = True
			    made: list[int | None] = Field(default_factory=list)
			    wrong: int = "auto"
			Maybe = Union[int, None]`,
			`{aliased?: integer, given: integer | null, made: [integer | null], other: boolean | null, ` +
				`type: "a", unset?: integer, wrong: "auto" | integer}`},
		{"what is written", source.Encodes, `
			class M(BaseModel):
			    a: dt.datetime = Field(alias="x", serialization_alias="A")
			    b: int = Field(exclude=True)
			    c: int
			    @field_serializer("c")
			    def write(self, c): ...
			    @field_validator("a", mode="before")
			    def read(cls, a): ...
			    @computed_field
			    def d(self) -> decimal.Decimal: ...`,
			`{A: string, c: unknown, d: string}`},
		{"a typed dict is written as it is", source.Encodes,
			"class M(TypedDict, total=False):\n    a: int | None\n    b: Required[str]",
			`{a?: integer | null, b: string}`},
		{"a model's own way counts only at the top", source.Encodes, `
			class I(BaseModel):
			    a: int
			    def model_dump(self): ...
			class O(BaseModel):
			    i: I
			M = I | O`,
			`unknown | {i: {a: integer}}`},
		{"encoders of dates", source.Encodes, `
			class M(BaseModel, json_encoders={dt.datetime: int}):
			    a: dt.datetime
			    b: int`,
			`{a: unknown, b: integer}`},
		{"arguments that grow without end", source.Encodes,
			"class G[T](BaseModel):\n    a: 'G[list[T]]'\nM = G[int]",
			strings.Repeat("{a: ", 9) + "unknown" + strings.Repeat("}", 9)},
	} {
		t.Run(row.name, func(t *testing.T) {
			kit.Equal(t, kit.Sketch(typeM(t, row.use, row.code).Shape), row.want)
		})
	}
}

// TestCodeSaysWhatItCannotTell gives {"a": "x"} to each type, and wants the line and the reason.
func TestCodeSaysWhatItCannotTell(t *testing.T) {
	const model = "class M(BaseModel):\n    a: str\n"
	for _, row := range []struct {
		name string
		use  source.Use
		code string
		want string
	}{
		{"after validator", source.Decodes, model + "    @field_validator('a')\n    def check_a(cls, a): raise E",
			"4: the validator check_a checks it"},
		{"before validator", source.Decodes, model + "    @validator('a', pre=True)\n    def fix(cls, a): ...",
			"4: the validator fix decides what it accepts"},
		{"validator of another field", source.Decodes, model + "    @field_validator('b')\n    def f(cls, b): raise E",
			""},
		{"validator of any field", source.Decodes, model + "    @field_validator(*ALL)\n    def f(cls, b): raise E",
			"4: the validator f checks it"},
		{"validator of a shim", source.Decodes, model + "    @compat.validator('a')\n    def f(cls, a): ...",
			"4: the decorator compat.validator('a') is not one of pydantic's"},
		{"validator when writing", source.Encodes, model + "    @field_validator('a')\n    def f(cls, a): raise E", ""},
		{"post init", source.Decodes, "@dataclass\nclass M:\n    a: str\n    def __post_init__(self): check(self)",
			"5: __post_init__ checks it"},
		{"model serializer", source.Encodes, model + "    @model_serializer(mode='wrap')\n    def f(self, h): ...",
			"4: the serializer f decides how it is written"},
		{"own conversion", source.Encodes, "@dataclass\nclass M:\n    a: str\n    def to_dict(self): ...",
			"5: the method to_dict decides what it is on the wire"},
		{"type of a library", source.Decodes, "import httpx\nclass M(BaseModel):\n    a: httpx.URL",
			"4: httpx.URL is not declared in the project"},
		{"missing file", source.Decodes, "from .gone import A\nclass M(BaseModel):\n    a: A",
			"4: gone.A is not declared in the project"},
		{"base of a library", source.Decodes, "from .gone import Base\nclass M(Base):\n    a: str",
			"3: not all its fields are known, since its base Base is not a class of the project"},
		{"note of a library", source.Decodes, "import lib\nclass M(BaseModel):\n    a: Annotated[str, lib.Odd()]",
			"4: the note lib.Odd() may change how it is read and written"},
		{"field of a library", source.Decodes, "import lib\nclass M(BaseModel):\n    a: str = lib.Field()",
			"3: not all its fields are known, since lib.Field() may give a another name"},
		{"setting that is worked out", source.Decodes, "class M(BaseModel, strict=f()):\n    a: str",
			"2: not all its fields are known, since its setting strict is not a constant"},
	} {
		t.Run(row.name, func(t *testing.T) {
			var got []string
			departures := shape.Judge{}.Validate(typeM(t, row.use, row.code).Shape, map[string]any{"a": "x"})
			for _, d := range departures {
				why := strings.TrimPrefix(d.Says, "cannot be checked: ")
				got = append(got, fmt.Sprintf("%d: %s", d.Upstream.Line, why))
			}
			kit.Equal(t, strings.Join(got, "; "), row.want)
		})
	}
}

// TestCodeCanBeCompared makes sure that the judge can also decide whether a whole schema is accepted.
func TestCodeCanBeCompared(t *testing.T) {
	const aliased = "class M(BaseModel, populate_by_name=True):\n    a: int = Field(alias='b')"
	field := func(annotation string) string { return "class M(BaseModel):\n    a: " + annotation }
	with := func(key, schema string) string {
		return fmt.Sprintf("{type: object, required: [%s], properties: {%s: %s}}", key, key, schema)
	}

	for _, row := range []struct {
		name, code, upstream string
		want                 shape.Verdict
	}{
		{"alias", aliased, with("b", "{type: integer}"), shape.Yes},
		{"name", aliased, with("a", "{type: integer}"), shape.Yes},
		{"neither", aliased, "{type: object, properties: {b: {type: integer}}}", shape.No},
		{"alias of another type", aliased, with("b", "{type: string}"), shape.No},
		{"fraction", field("int"), with("a", "{type: number}"), shape.No},
		{"text for a float", field("float"), with("a", "{type: string}"), shape.No},
		{"bound", field("NonNegativeInt"), with("a", "{type: integer, minimum: 0}"), shape.Yes},
		{"past a bound", field("NonNegativeInt"), with("a", "{type: integer}"), shape.No},
		{"time", field("dt.datetime"), with("a", "{type: string, format: date-time}"), shape.Yes},
		{"timestamp", field("dt.datetime"), with("a", "{type: integer}"), shape.Yes},
		{"any text for a time", field("dt.datetime"), with("a", "{type: string}"), shape.No},
		{"constant", field("Literal[True]"), with("a", "{const: true}"), shape.Yes},
		{"null under a guard", field("HttpUrl"), with("a", "{type: [string, 'null'], format: uri}"), shape.No},
		{"dict", field("dict[str, Any]"), with("a", "{type: object}"), shape.Yes},
	} {
		t.Run(row.name, func(t *testing.T) {
			judge := shape.Judge{Described: true, Formats: true}
			fit := judge.Fits(kit.Schema(t, row.upstream), typeM(t, source.Decodes, row.code).Shape)
			kit.Equal(t, fit.Verdict, row.want)
		})
	}
}

func TestCodeFollowsImports(t *testing.T) {
	const part = "from pydantic import BaseModel\nclass Part(BaseModel):\n    text: str\n"
	for _, row := range []struct {
		name, path, imports string
		files               kit.Folder
	}{
		{"relative", "app/api/m.py", "from ..parts import Part", kit.Folder{"app/parts.py": part}},
		{"package root", "svc/app/m.py", "from app.parts import Part",
			kit.Folder{"svc/app/__init__.py": "", "svc/app/parts.py": part}},
		{"src", "tests/m.py", "from app.parts import Part", kit.Folder{"src/app/parts.py": part}},
		{"package at the top", "app/m.py", "from parts import Part", kit.Folder{"__init__.py": "", "parts.py": part}},
		{"export", "m.py", "from app import Part",
			kit.Folder{"app/__init__.py": "from .parts import *", "app/parts.py": part}},
		{"namespace package", "m.py", "import app.parts\nPart = app.parts.Part", kit.Folder{"app/parts.py": part}},
		{"sibling", "app/m.py", "from . import parts\nPart = parts.Part", kit.Folder{"app/parts.py": part}},
		{"type checking", "m.py", "if TYPE_CHECKING:\n    from parts import Part", kit.Folder{"parts.py": part}},
	} {
		t.Run(row.name, func(t *testing.T) {
			row.files[row.path] = codePrelude + row.imports + "\nM = list['Part']\n"
			found, err := wireType(row.files, source.Decodes, row.path, "M")
			kit.Check(t, err)
			kit.Equal(t, kit.Sketch(found.Shape), "[{text: string}]")
			kit.Equal(t, found.Enforced, true)

			at := shape.Lookup(found.Shape, eventmap.FieldPath("*.text")).At()
			kit.Equal(t, at.Line, 3)
			kit.Contains(t, at.File, "parts.py")
		})
	}

	t.Run("a pin, and no installed package", func(t *testing.T) {
		tree := source.NewWorkTree(kit.Folder{
			"m.py": "import sdk, lib\nM = sdk.Part | lib.Part",
			".venv/lib/python3.12/site-packages/lib.py": part,
		})
		imports := source.Imports{"sdk": source.NewPin("sdk", map[string][]byte{"src/sdk/__init__.py": []byte(part)})}
		found, err := python.NewCode(imports, source.Decodes).WireType(tree.Lookup("m.py"), "M")
		kit.Check(t, err)
		kit.Equal(t, kit.Sketch(found.Shape), "unknown | {text: string}")
		kit.Equal(t, len(tree.Files), 1)
	})
}

func TestCodeErrors(t *testing.T) {
	files := kit.Folder{
		"m.py":   codePrelude + "from bad import Bad\nclass Reply(BaseModel):\n    bad: Bad\n",
		"bad.py": codePrelude + "class Bad(BaseModel):\n    a: = (\n",
	}
	faultOf := func(path, name string) finding.Finding {
		_, err := wireType(files, source.Decodes, path, name)
		return finding.Of(err, finding.InputInvalid)[0]
	}

	absent := faultOf("m.py", "Replly")
	kit.Equal(t, absent.Rule, finding.RootAbsent)
	kit.Contains(t, absent.Hint, "Reply")

	broken := faultOf("bad.py", "Bad")
	kit.Contains(t, broken.Message, "bad.py, line ", "not valid Python")
	kit.Lacks(t, broken.Hint, "pin")

	reply, err := wireType(files, source.Decodes, "m.py", "Reply")
	kit.Check(t, err)
	kit.Equal(t, fieldOf(reply.Shape, "bad").Alts()[0].Fault.Message, broken.Message)
}
