//go:build cgo

package python_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestDeclarations(t *testing.T) {
	tests := []struct {
		name string
		code string
		want string
	}{
		{
			name: "defaults",
			code: `
				class M(BaseModel):
				    a: int
				    b: int = 1
				    c: int = Field(...)
				    d: int = Field(2)
				    e: list = Field(default_factory=list)
				    f: int = Field(gt=0)
				    g: Optional[int]`,
			want: "{a: integer, b?: integer, c: integer, d?: integer, e?: [any], f: integer, g: integer | null}",
		},
		{
			name: "version 1",
			code: `
				from pydantic.v1 import BaseModel as Old
				class M(Old):
				    a: Optional[int]
				    b: Optional[int] = Field(...)`,
			want: "{a?: integer | null, b: integer | null}",
		},
		{
			name: "not fields",
			code: `
				class M(BaseModel):
				    a: int
				    _b: int
				    c: ClassVar[int] = 1
				    d: 'ClassVar[str]'
				    def f(self):
				        e: int = 1`,
			want: "{a: integer}",
		},
		{
			name: "inheritance",
			code: `
				class A(BaseModel):
				    a: int
				    k: str
				class B(A):
				    pass
				class C(A):
				    k: Literal['c']
				class M(B, C):
				    a: str = ''`,
			want: `{a?: string, k: "c"}`,
		},
		{
			name: "unknown base",
			code: `
				from elsewhere import Base
				class M(Base):
				    a: int
				    run_id: str`,
			want: "{a: integer, ...}",
		},
		{
			name: "conditional field",
			code: `
				class M(BaseModel):
				    a: int
				    if NEW:
				        b: int`,
			want: "{a: integer, ...}",
		},
		{
			name: "excluded field",
			code: `
				class M(BaseModel):
				    a: int = Field(exclude=True)`,
			want: "{...}",
		},
		{
			name: "computed field",
			code: `
				class B(BaseModel):
				    model_config = ConfigDict(alias_generator=to_camel)
				class M(B):
				    @computed_field
				    def full_name(self) -> str: ...`,
			want: "{fullName?: string}",
		},
		{
			name: "field serializer",
			code: `
				class M(BaseModel):
				    a: int
				    @field_serializer('a')
				    def f(self, a): ...`,
			want: "{a: unknown}",
		},
		{
			name: "root model",
			code: `
				class M(RootModel[List[int]]):
				    pass`,
			want: "[integer]",
		},
		{
			name: "old root model",
			code: `
				class M(BaseModel):
				    __root__: str`,
			want: "string",
		},
		{
			name: "recursion",
			code: `
				class M(BaseModel):
				    next: Optional['M'] = None`,
			want: "{next?: null | …}",
		},
		{
			name: "field named as its type",
			code: `
				from datetime import date
				class M(BaseModel):
				    date: date = None`,
			want: "{date?: string}",
		},
		{
			name: "discriminator",
			code: `
				class A(BaseModel):
				    k: Literal['a'] = 'a'
				class B(BaseModel):
				    k: Literal['b'] = 'b'
				M = Annotated[A | B, Field(discriminator='k')]`,
			want: `{k: "a"} | {k: "b"}`,
		},
		{
			name: "dataclass",
			code: `
				class P:
				    p: int
				@dataclass(frozen=True)
				class M(P):
				    a: int
				    b: str = field(default='')
				    c: int = field(repr=False)
				    d: InitVar[int]`,
			want: "{a: integer, b?: string, c: integer}",
		},
		{
			name: "TypedDict",
			code: `
				class A(TypedDict, total=False):
				    a: int
				    b: Required[int]
				class M(A):
				    _c: int
				    d: 'NotRequired[int]'`,
			want: "{_c: integer, a?: integer, b: integer, d?: integer}",
		},
		{
			name: "functional TypedDict",
			code: "M = TypedDict('M', {'a-b': int, 'c': Required[str]}, total=False)",
			want: "{a-b?: integer, c: string}",
		},
		{
			name: "automatic strings",
			code: `
				class M(enum.StrEnum):
				    UP = enum.auto()`,
			want: `"up"`,
		},
		{
			name: "automatic numbers",
			code: `
				class M(enum.Enum):
				    A = enum.auto()
				    B = enum.auto()`,
			want: "1 | 2",
		},
		{
			name: "fallback import",
			code: `
				try:
				    from typing import Literal as L
				except ImportError:
				    from backport import L
				M = L['a']`,
			want: `"a"`,
		},
		{
			name: "redefinition",
			code: `
				M = int
				M = List[str]`,
			want: "[string]",
		},
		{
			name: "an error elsewhere",
			code: `
				class M(BaseModel):
				    a: int
				
				def f():
				    x = = 1`,
			want: "{a: integer}",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := root(t, module(test.code), "m.py#M")
			kit.Equal(t, kit.Sketch(s), test.want)
		})
	}
}
