//go:build cgo

package python_test

import (
	"slices"
	"strings"
	"testing"

	"evidence/internal/read/source"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// anyValues are given to the field x of each model.
var anyValues = []string{
	`null`, `true`, `false`, `0`, `1`, `2`, `3`, `-1`, `12`, `86400`, `1.0`, `1.5`, `2.5`, `-0.5`,
	`""`, `"a"`, `"b"`, `"abc"`, `"ba"`, `" a "`, `"0"`, `"1"`, `" 1 "`, `"1.0"`, `"1."`, `"1.5"`, `".5"`,
	`"+1"`, `"-1"`, `"01"`, `"1_0"`, `"_1"`, `"1e3"`, `"0x1"`, `"inf"`, `"NaN"`, `"true"`, `"OFF"`, `"y"`, `" yes"`,
	`"2020-01-02"`, `"2020-01-02T00:00:00Z"`, `"2020-01-02T03:04:05.5+01:00"`, `"2020-01-02 03:04"`,
	`"2020-01-02_03:04"`, `"03:04"`, `"P1D"`, `"https://example.com/a"`, `"ftp://example.com"`,
	`"00000000-0000-4000-8000-000000000000"`, `"00000000000010008000000000000000"`,
	`[]`, `[1]`, `["1"]`, `["a"]`, `[1,1]`, `[1,"a"]`, `[1,2,3]`, `[null]`, `[[1]]`, `[{"a":1}]`, `[{"a":"b"}]`,
	`{}`, `{"a":1}`, `{"a":"1"}`, `{"a":"b"}`, `{"a":null}`, `{"1":1}`, `{"a":1,"b":2}`, `{"aB":1}`, `{"a_b":1}`,
	`{"a":{"a":1}}`, `{"a":[{"a":[]}]}`, `{"a":[1]}`,
	`{"t":"a"}`, `{"t":"b"}`, `{"t":"b","a":1}`, `{"t":"c"}`, `{"t":true}`, `{"t":false,"a":1}`,
}

// anyObjects are given to each model as they are.
var anyObjects = []string{
	`{}`, `null`, `1`, `"a"`, `[1]`, `["a"]`, `{"x":1,"y":1}`, `{"x":1,"y":"a"}`, `{"x":1,"y":null}`,
	`{"y":1}`, `{"y":"a"}`, `{"t":"a"}`, `{"X":1}`, `{"X":"a"}`, `{"xY":1}`, `{"x_y":1}`, `{"x_y":"a"}`,
}

// agreement is a type on which the judge must agree with pydantic.
type agreement struct {
	name    string
	field   string // the annotation and the default of the one field x of a model M
	config  string // that model's settings
	code    string // what is declared before it; without a field, this declares M
	partial bool   // the judge cannot tell for some values
	lenient string // values that the judge lets through and pydantic does not, as the docs say
}

func (a agreement) source() string {
	if a.field == "" {
		return a.code
	}
	return a.code + "\nclass M(BaseModel):\n    model_config = ConfigDict(" + a.config + ")\n    x: " + a.field
}

const (
	inner = "class I(BaseModel):\n    a: int"
	typed = "class I(TypedDict):\n    a: int"
	data  = "@dataclass\nclass I:\n    a: int"
	enums = `
		class S(str, enum.Enum):
		    A = "a"
		    ONE = "1"
		class N(enum.IntEnum):
		    ONE = 1
		    TWO = 2
		class P(enum.Enum):
		    A = "a"
		    TWO = 2`
	tagged = `
		class A(BaseModel):
		    t: Literal["a"] = "a"
		class B(BaseModel):
		    t: Literal["b"]
		    a: int`
	generic = `
		T = TypeVar("T")
		U = TypeVar("U")
		class G(BaseModel, Generic[T]):
		    a: T`
	positive = `
		def positive(v):
		    assert v > 0
		    return v`
)

var agreements = []agreement{
	{name: "int", field: "int"},
	{name: "float", field: "float"},
	{name: "bool", field: "bool"},
	{name: "str", field: "str"},
	{name: "bytes", field: "bytes"},
	{name: "any", field: "Any"},
	{name: "none", field: "None"},
	{name: "optional with no default", field: "Optional[int]"},
	{name: "optional with a default", field: "int | None = None"},
	{name: "None as a default only", field: "str = None"},
	{name: "a required Field", field: "int = Field(...)"},
	{name: "a factory", field: "list[int] = Field(default_factory=list)"},
	{name: "a default in Annotated", field: "Annotated[int, Field(default=1)]"},
	{name: "a default of another type", field: `int = "auto"`},
	{name: "a validated default that fits", field: "int = 1", config: "validate_default=True"},
	{name: "a validated default that does not", field: "int = Field(None, validate_default=True)", partial: true},
	{name: "union", field: "Union[int, list[str]]"},
	{name: "quoted", field: `"list[I] | None"`, code: inner},

	{name: "strict by setting", field: "int | bool | list[float]", config: "strict=True", lenient: "1.0"},
	{name: "strict by Field", field: "Optional[bool] = Field(strict=True)"},
	{name: "strict by note", field: "Annotated[float, Strict()]"},
	{name: "strict by name", field: "StrictBool | StrictStr | StrictFloat"},
	{name: "strict list, lax items", field: "list[int] = Field(strict=True)"},
	{name: "lax field, strict model", field: "int = Field(strict=False)", config: "strict=True"},
	{name: "strict model round a lax one", field: "I", config: "strict=True", code: inner},
	{name: "numbers as texts", field: "str", config: "coerce_numbers_to_str=True"},
	{name: "numbers as texts, by Field", field: "str = Field(coerce_numbers_to_str=True)"},
	{name: "finite", field: "FiniteFloat"},
	{name: "finite by setting", field: "float", config: "allow_inf_nan=False"},

	{name: "bounds", field: "Optional[int] = Field(None, gt=0, le=2)", partial: true},
	{name: "strict bounds", field: "confloat(ge=1, lt=2.5, strict=True)"},
	{name: "a sign", field: "NegativeInt", partial: true},
	{name: "a multiple", field: "Annotated[StrictFloat, at.MultipleOf(2)]"},
	{name: "a bound twice", field: "Annotated[StrictFloat, Field(gt=2), Field(gt=0)]"},
	{name: "a bound in both places", field: "Annotated[StrictFloat, Field(gt=2)] = Field(gt=0)"},
	{name: "a bound that is worked out", field: "StrictFloat = Field(gt=len('ab'))", partial: true},
	{name: "lengths", field: "Annotated[str, StringConstraints(min_length=1, max_length=2)]"},
	{name: "lengths by setting", field: "list[str] | str", config: "str_min_length=2"},
	{name: "lengths after stripping", field: "constr(strip_whitespace=True, max_length=1)", partial: true},
	{name: "a pattern", field: `str = Field(pattern="a$")`},
	{name: "a limit through an alias", field: "A = Field(min_length=2)", code: "A = Optional[list[int]]"},
	{name: "a limit on a union", field: "str | list[int] = Field(max_length=1)"},

	{name: "datetime", field: "dt.datetime"},
	{name: "strict datetime", field: "dt.datetime", config: "strict=True"},
	{name: "aware datetime", field: "AwareDatetime", lenient: `"2020-01-02 03:04"`},
	{name: "naive datetime", field: "NaiveDatetime"},
	{name: "date", field: "dt.date", partial: true},
	{name: "time", field: "dt.time", partial: true},
	{name: "timedelta", field: "dt.timedelta", partial: true},
	{name: "decimal", field: "decimal.Decimal"},
	{name: "decimal places", field: "condecimal(decimal_places=0)", partial: true},
	{name: "uuid", field: "uuid.UUID"},
	{name: "uuid 4", field: "UUID4", partial: true},
	{name: "url", field: "AnyUrl", lenient: `"2020-01-02T00:00:00Z" "2020-01-02T03:04:05.5+01:00" ` +
		`"2020-01-02 03:04" "2020-01-02_03:04" "03:04"`},
	{name: "http url", field: "HttpUrl", partial: true},
	{name: "path", field: "pathlib.Path"},
	{name: "secret", field: "SecretStr"},
	{name: "base64", field: "Base64Bytes", partial: true},
	{name: "json in a text", field: "Json[int]", partial: true},
	{name: "skipped", field: "SkipValidation[Any]"},

	{name: "list", field: "List[int]"},
	{name: "bare list", field: "list"},
	{name: "conlist", field: "conlist(int, min_length=1, max_length=2)"},
	{name: "sequence", field: "Sequence[str]"},
	{name: "iterable", field: "Iterable[int]", partial: true},
	{name: "set", field: "set[int]"},
	{name: "set of some size", field: "conset(int, max_length=1)", partial: true},
	{name: "deque", field: "collections.deque[int]"},
	{name: "tuple", field: "tuple[int, str]"},
	{name: "tuple of any length", field: "Tuple[int, ...]"},
	{name: "dict", field: "dict[str, int]"},
	{name: "bare dict", field: "dict"},
	{name: "dict of some size", field: "Mapping[str, Any] = Field(max_length=1)"},
	{name: "keys that are numbers", field: "dict[int, int]"},
	{name: "keys that are numbers, strict", field: "dict[int, Any]", config: "strict=True"},
	{name: "keys that are constants", field: `dict[Literal["a"], int]`},
	{name: "named tuple", field: "I", code: "class I(NamedTuple):\n    a: int", partial: true},

	{name: "literal", field: `Literal["a", 2, None]`},
	{name: "literal one", field: "Literal[1]"},
	{name: "literal false", field: "Literal[False] = False"},
	{name: "literal in a union", field: `Literal[True] | Literal["a"]`},
	{name: "literal members", field: "Literal[S.A, N.TWO]", code: enums},
	{name: "literal member of a plain enum", field: `Literal[P.A, "b"]`, code: enums},
	{name: "enum of texts", field: "S", code: enums},
	{name: "enum of numbers", field: "N", code: enums, partial: true},
	{name: "strict enum", field: "N", config: "strict=True", code: enums},
	{name: "plain enum", field: "P", code: enums},
	{name: "enum with a fallback", field: "S", partial: true, code: `
		class S(str, enum.Enum):
		    A = "a"
		    @classmethod
		    def _missing_(cls, value): return cls.A`},

	{name: "extra keys forbidden", field: "int", config: `extra="forbid"`},
	{name: "extra keys allowed", field: "int", config: `extra="allow"`},
	{name: "extra keys of a type", field: "int\n    __pydantic_extra__: dict[str, int]", config: `extra="allow"`},
	{name: "alias", field: `int = Field(alias="X")`},
	{name: "alias for each direction", field: `int = Field(validation_alias="X", serialization_alias="y")`},
	{name: "alias or name", field: `int = Field(alias="X")`, config: "populate_by_name=True"},
	{name: "alias or name, closed", field: `int = Field(1, alias="X")`,
		config: `validate_by_name=True, extra="forbid"`},
	{name: "name only", field: `int = Field(alias="X")`, config: "validate_by_alias=False"},
	{name: "alias or name, in a union", field: "A | B | None", code: tagged + `
		class B(BaseModel, populate_by_name=True):
		    a: int = Field(alias="A")`},
	{name: "alias choices", field: `int = Field(validation_alias=AliasChoices("X", "x", "xY"))`},
	{name: "alias path", field: `int = Field(validation_alias=AliasPath("x", "a"))`, partial: true},
	{name: "alias generator", code: `
		class M(BaseModel, alias_generator=to_camel, populate_by_name=True):
		    x_y: int`},
	{name: "excluded", field: "int = Field(exclude=True)"},
	{name: "excluded at times", field: "int = Field(exclude_if=lambda v: v == 1)"},
	{name: "no fields", field: "int\n    _y: int = 1\n    y: ClassVar[int] = 1", config: `extra="forbid"`},
	{name: "computed", field: "int\n    @computed_field(alias='Y')\n    @property\n    def y(self) -> str: return 'a'"},
	{name: "serializer", field: "int\n    @field_serializer('x')\n    def f(self, x): return [x]"},
	{name: "serializer in a note", field: "Annotated[int, PlainSerializer(str)]"},

	{name: "model", field: "I", code: inner},
	{name: "typed dict", field: "I", code: typed},
	{name: "typed dict in a strict model", field: "I", config: `strict=True, extra="forbid"`, code: typed},
	{name: "typed dict with settings", field: "I", config: "strict=True",
		code: "@with_config(ConfigDict(extra='forbid'))\n" + typed},
	{name: "typed dict under a generator", field: "I", config: "alias_generator=to_camel",
		code: "class I(TypedDict):\n    a_b: int"},
	{name: "typed dict, not total", field: "I",
		code: "class I(TypedDict, total=False):\n    a: Required[Optional[int]]\n    b: str"},
	{name: "typed dict by a call", field: "I", code: `I = TypedDict("I", {"a": NotRequired[int]})`},
	{name: "dataclass", field: "I", code: data},
	{name: "dataclass in a strict model", field: "I", config: `strict=True, extra="forbid"`, code: data},
	{name: "dataclass of pydantic's", code: `
		@pydantic.dataclasses.dataclass(config=ConfigDict(extra="forbid"))
		class M:
		    x: int = Field(alias="X")
		    y: str = dataclasses.field(default="a")`},
	{name: "settings of two bases", code: `
		class A(BaseModel, extra="forbid"): pass
		class B(BaseModel, extra="ignore"): pass
		class M(A, B):
		    x: int`},
	{name: "root model", field: "R", code: "class R(RootModel[list[int]]): pass"},
	{name: "root model with a field", field: "R", code: "class R(RootModel):\n    root: str = Field(min_length=2)"},
	{name: "root model by itself", code: "M = RootModel[dict[str, int]]"},
	{name: "adapter", code: "M = TypeAdapter(dict[str, bool], config=ConfigDict(strict=True))"},
	{name: "constant of the class", field: "Final[int] = 1", config: `extra="forbid"`},
	{name: "nested class", code: "class M(BaseModel):\n    class I(BaseModel):\n        a: int\n    x: I"},
	{name: "overridden field", field: "J", code: inner + "\nclass J(I):\n    a: str = 'b'"},
	{name: "inherited typed dict", field: "J", code: typed + "\nclass J(I, total=False):\n    b: str"},
	{name: "generic typed dict", field: "I[int]", code: "class I[T](TypedDict):\n    a: T"},
	{name: "model in a typed dict", code: inner + "\nM = TypeAdapter(TypedDict('D', {'x': I}))"},
	{name: "dataclass with a validator", partial: true, field: "I",
		code: data + "\n    @field_validator('a')\n    def f(cls, a): assert a > 1"},
	{name: "dataclass with a field that is not read", field: "I",
		code: data + "\n    b: str = dataclasses.field(init=False, default='a')"},
	{name: "set of anything", field: "set"},
	{name: "set of models", field: "set[I]", code: inner, partial: true},
	{name: "texts of some length in a literal", field: `Literal["a"] | S`, config: "str_min_length=2", code: enums},
	{name: "new type", field: "Id", code: `Id = NewType("Id", int)`},
	{name: "recursive", field: "I", code: "class I(BaseModel):\n    a: list['I']"},
	{name: "recursive alias", field: "J", code: "type J = bool | list[J] | dict[str, J]"},

	{name: "union of models", field: "A | B", code: tagged},
	{name: "discriminated", field: `A | B = Field(discriminator="t")`, code: tagged},
	{name: "discriminated by itself", code: tagged + "\nM = Annotated[A | B, Field(discriminator='t')]"},
	{name: "discriminated in a root model", field: "R",
		code: tagged + "\nclass R(RootModel):\n    root: A | B = Field(discriminator='t')"},
	{name: "discriminated, with a guarded member", field: `A | C = Field(discriminator="t")`, partial: true,
		code: tagged + "\nclass C(B):\n    def model_post_init(self, _): assert self.a > 1"},
	{name: "discriminated by a note", field: `Optional[Annotated[Union[A, B], Discriminator("t")]]`, code: tagged},
	{name: "discriminated by a function", code: tagged, partial: true,
		field: `Annotated[Annotated[A, Tag("a")] | Annotated[B, Tag("b")], Discriminator(lambda v: "b")]`},

	{name: "generic", field: "G[int]", code: generic},
	{name: "generic without arguments", field: "G", code: generic},
	{name: "generic twice", field: "G[G[int]]", code: generic},
	{name: "generic base", field: "H[int]", code: generic + "\nclass H(G[list[U]], Generic[U]): pass"},
	{name: "generic alias", field: "L[int]", code: generic + "\nL = Optional[list[U]]"},
	{name: "generic and recursive", field: "H[int]",
		code: generic + "\nclass H(BaseModel, Generic[T]):\n    a: Union[T, list['H[T]']]"},
	{name: "generic in brackets", field: "H[int]", code: "class H[T](BaseModel):\n    a: T"},
	{name: "generic in brackets, unbound", field: "H", code: "class H[T](BaseModel):\n    a: T"},
	{name: "generic in brackets, with a bound", field: "H", code: "class H[T: int](BaseModel):\n    a: T"},
	{name: "generic alias in brackets", field: "L[int]", code: "type L[T] = list[T] | T"},
	{name: "type variable with a bound", field: "V", code: `V = TypeVar("V", bound=int)`},

	{name: "after validator", field: "Annotated[int, AfterValidator(positive)]", code: positive, partial: true},
	{name: "after validator that cannot raise", field: "Annotated[int, AfterValidator(lambda v: v or 1)]"},
	{name: "a bound after a validator", field: "Annotated[int, AfterValidator(lambda v: 5), at.Gt(2)]", partial: true},
	{name: "a bound in Field, and a validator", partial: true,
		field: "Annotated[int, AfterValidator(lambda v: 5)] = Field(gt=2)"},
	{name: "before validator in a note", field: "Annotated[str, BeforeValidator(str)]", partial: true},
	{name: "a note of the project's", field: "Annotated[int, Unit(), 'seconds']", code: "class Unit: pass"},
	{name: "field validator", field: "int\n    check = field_validator('x')(positive)", code: positive, partial: true},
	{name: "inherited validator", partial: true, code: `
		class A(BaseModel):
		    @field_validator("*", mode="wrap")
		    @classmethod
		    def lenient(cls, v, handler): return 1
		class M(A):
		    x: int`},
	{name: "validator whose function is replaced", partial: true, code: `
		class A(BaseModel):
		    x: int
		    @field_validator("x")
		    def check(cls, v): return v
		class M(A):
		    @classmethod
		    def check(cls, v): raise ValueError()`},
	{name: "model validator", partial: true,
		field: "int\n    @model_validator(mode='after')\n    def f(self):\n        assert self.x\n        return self"},
	{name: "before model validator", partial: true,
		field: "int\n    @model_validator(mode='before')\n    def f(cls, v): return {'x': 1}"},
	{name: "post init", field: "int\n    def model_post_init(self, _): assert self.x", partial: true},
	{name: "post init that cannot raise", field: "int\n    def model_post_init(self, _): self._seen = []"},
	{name: "own constructor", field: "int\n    def __init__(self, **_): super().__init__(x=1)", partial: true},

	{name: "version 1, text", code: "class M(v1.BaseModel):\n    x: str = None"},
	{name: "version 1, number", code: "class M(v1.BaseModel):\n    x: Optional[int]", lenient: `"1.0"`},
	{name: "version 1, pattern", code: "class M(v1.BaseModel):\n    x: v1.constr(regex='a', strict=True)"},
	{name: "version 1, validator", partial: true, code: `
		class M(v1.BaseModel):
		    x: bool = False
		    class Config:
		        extra = "forbid"
		    @v1.validator("x", always=True)
		    def check(cls, v):
		        assert v
		        return v`},
	{name: "either version", partial: true, code: `
		class M(BaseModel):
		    x: Optional[str]
		    class Config:
		        extra = "forbid"`},
}

func TestCodeAgreesWithPydantic(t *testing.T) {
	values := slices.Clone(anyObjects)
	for _, value := range anyValues {
		values = append(values, `{"x":`+value+`}`)
	}
	var trials []trial
	for _, row := range agreements {
		trials = append(trials, trial{Module: codePrelude + dedent(row.source()), Values: values})
	}
	outcomes := runPydantic(t, trials)

	for i, row := range agreements {
		t.Run(row.name, func(t *testing.T) {
			checkAccepted(t, row, values, outcomes[i])
			checkWritten(t, row, values, outcomes[i])
		})
	}
}

func checkAccepted(t *testing.T, row agreement, values []string, outcomes []outcome) {
	accepted := typeM(t, source.Decodes, row.source()).Shape
	isPartial := false
	for i, value := range values {
		departures := shape.Judge{Formats: true}.Validate(accepted, kit.ParseJSON(t, value))
		field := strings.TrimSuffix(strings.TrimPrefix(value, `{"x":`), "}")
		isExcused := strings.Contains(" "+row.lenient+" ", " "+field+" ")

		switch verdict := departures.Verdict(); {
		case verdict == shape.CannotTell:
			isPartial = true
		case verdict == shape.No && outcomes[i].Accepted:
			t.Errorf("pydantic accepts %s, and the judge says: %v", value, departures)
		case verdict == shape.Yes && !outcomes[i].Accepted && !isExcused:
			t.Errorf("pydantic refuses %s", value)
		}
	}
	if isPartial != row.partial {
		t.Errorf("partial is %t", isPartial)
	}
}

// checkWritten holds each dump to the shape, with its Nones or without. That is the caller's choice.
func checkWritten(t *testing.T, row agreement, values []string, outcomes []outcome) {
	written := typeM(t, source.Encodes, row.source()).Shape
	fits := func(dump string) bool {
		departures := shape.Judge{Formats: true}.Validate(written, kit.ParseJSON(t, dump))
		return departures.Verdict() != shape.No && departures.OfKind(shape.Undeclared) == nil
	}
	for i, outcome := range outcomes {
		if values[i] == `{"x":"inf"}` || values[i] == `{"x":"NaN"}` {
			continue // such a float is written as null, which the shape does not list
		}
		if outcome.Dumps != nil && !slices.ContainsFunc(outcome.Dumps, fits) {
			t.Errorf("pydantic writes %s, which does not fit %s", outcome.Dumps[1], kit.Sketch(written))
		}
	}
}
