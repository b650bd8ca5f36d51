//go:build cgo

package python_test

import (
	"testing"

	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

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
	tests := []struct {
		name       string
		annotation string
		want       string
	}{
		{name: "Optional", annotation: "Optional[str]", want: "null | string"},
		{name: "Union", annotation: "t.Union[int, float]", want: "integer | number"},
		{name: "union by operator", annotation: "list[bool] | str | None", want: "[boolean] | null | string"},
		{name: "Annotated", annotation: "Annotated[str, Field(min_length=1)]", want: "string"},
		{name: "Dict", annotation: "Dict[str, Any]", want: "{*: any}"},
		{name: "bare dict", annotation: "dict", want: "{*: any}"},
		{name: "tuple of any length", annotation: "Tuple[int, ...]", want: "[integer]"},
		{name: "tuple of two", annotation: "tuple[int, str]", want: "[integer | string]"},
		{
			name:       "Literal of each type",
			annotation: `Literal["a\n", -1, 0x10, True, None]`,
			want:       `"a\n" | -1 | 16 | null | true`,
		},
		{name: "Literal within Literal", annotation: `Literal[Pair, "c"]`, want: `"a" | "b" | "c"`},
		{name: "Literal of an enum member", annotation: "Literal[Size.BIG]", want: `"big"`},
		{name: "enum", annotation: "Size", want: `"big" | "small"`},
		{name: "quoted argument", annotation: `List["Pet"]`, want: "[{name: string}]"},
		{name: "quoted annotation", annotation: `"Optional[Pet]"`, want: "null | {name: string}"},
		{name: "TypeAlias", annotation: "Old", want: "integer | null"},
		{name: "type statement", annotation: "New", want: "[{name: string}]"},
		{name: "NewType", annotation: "Id", want: "integer"},
		{name: "recursive alias", annotation: "Loop", want: "[integer | …] | integer"},
		{name: "type variable", annotation: "V", want: "unknown"},
		{name: "undefined name", annotation: "Nowhere", want: "unknown"},
		{name: "string that is no expression", annotation: `"not a ( type"`, want: "unknown"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := module(declarations + "class M(BaseModel):\n    v: " + test.annotation)
			kit.Equal(t, kit.Sketch(root(t, files, "m.py#M")), "{v: "+test.want+"}")
		})
	}
}

func TestPlacesAndLimits(t *testing.T) {
	s := root(t, module(`
		class B(BaseModel):
		    a: int = Field(ge=1, lt=9)
		class M(B):
		    k: Literal[
		        'x',
		        'y']
		    b: 'B'`), "m.py#M")

	kit.Equal(t, s.At().Line, 4)
	kit.Equal(t, lineOf(s, "a"), 3)
	kit.Equal(t, lineOf(s, "k"), 5)
	kit.Equal(t, lineOf(s, "b.a"), 3)

	values, _ := fieldOf(s, "k").Constants()
	kit.Equal(t, values[1].At.Line, 7)

	kit.Equal(t, fieldOf(s, "a").Alts()[0].Limits, shape.Limits{Min: "1", Max: "9", BelowMax: true})
}

func TestLimitsApplyByType(t *testing.T) {
	tests := []struct {
		name  string
		field string
		want  shape.Limits
	}{
		{
			name:  "an exclusive bound wins",
			field: "int = Field(gt=1, ge=0, lt=9, le=10)",
			want:  shape.Limits{Min: "1", AboveMin: true, Max: "9", BelowMax: true},
		},
		{
			name:  "a string's length and pattern",
			field: "str = Field(min_length=1, max_length=3, pattern='a+')",
			want:  shape.Limits{MinLength: "1", MaxLength: "3", Pattern: "a+"},
		},
		{
			name:  "a list's length",
			field: "List[int] = Field(min_items=1, max_length=4)",
			want:  shape.Limits{MinItems: "1", MaxItems: "4"},
		},
		{
			name:  "those for another type",
			field: "int = Field(min_length=1, pattern='a+')",
			want:  shape.Limits{},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := root(t, module("class M(BaseModel):\n    v: "+test.field), "m.py#M")
			kit.Equal(t, fieldOf(s, "v").Alts()[0].Limits, test.want)
		})
	}
}
