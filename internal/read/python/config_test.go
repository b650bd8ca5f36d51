//go:build cgo

package python_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestNamesOnTheWire(t *testing.T) {
	tests := []struct {
		name string
		code string
		want string
	}{
		{
			name: "aliases",
			code: `
				class M(BaseModel):
				    a: int = Field(alias='A')
				    b: Annotated[int, Field(alias='B')] = 1`,
			want: "{A: integer, B?: integer}",
		},
		{
			name: "one-way alias",
			code: `
				class M(BaseModel):
				    a: int = Field(serialization_alias='A')
				    b: int`,
			want: "{b: integer, ...}",
		},
		{
			name: "alias of a helper",
			code: `
				def wire(n):
				    return Field(alias=n)
				class M(BaseModel):
				    a: int = wire('A')`,
			want: "{...}",
		},
		{
			name: "generator",
			code: `
				class B(BaseModel):
				    model_config = ConfigDict(alias_generator=to_camel)
				class M(B):
				    run_id: str
				    top_p_2: int
				    from_: str
				    own_name: int = Field(alias='own')`,
			want: "{from_: string, own: integer, runId: string, topP2: integer}",
		},
		{
			name: "generator of a subclass",
			code: `
				class A(BaseModel):
				    run_id: str
				class M(A, alias_generator=to_pascal):
				    pass`,
			want: "{RunId: string}",
		},
		{
			name: "generator in Config",
			code: `
				class M(BaseModel):
				    run_id: str
				    class Config:
				        alias_generator = to_camel`,
			want: "{runId: string}",
		},
		{
			name: "shared settings",
			code: `
				S = {'alias_generator': to_camel}
				class M(BaseModel):
				    model_config = ConfigDict(**S)
				    run_id: str`,
			want: "{runId: string}",
		},
		{
			name: "unknown generator",
			code: `
				def to_camel(s):
				    return s.upper()
				class B(BaseModel):
				    model_config = ConfigDict(alias_generator=to_camel)
				class M(B):
				    run_id: str
				    b: int = Field(alias='B')`,
			want: "{B: integer, ...}",
		},
		{
			name: "unknown settings",
			code: `
				class M(BaseModel):
				    model_config = settings()
				    run_id: str`,
			want: "{...}",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := root(t, module(test.code), "m.py#M")
			kit.Equal(t, kit.Sketch(s), test.want)
		})
	}
}

func TestForbiddingExtrasClosesAModel(t *testing.T) {
	tests := []struct {
		name   string
		code   string
		closed bool
	}{
		{
			name: "forbid",
			code: `
				import pydantic
				class B(BaseModel):
				    model_config = ConfigDict(extra='forbid')
				class M(B):
				    a: int`,
			closed: true,
		},
		{
			name: "allow",
			code: `
				import pydantic
				class B(BaseModel):
				    model_config = {'extra': 'allow'}
				class M(B):
				    a: int`,
			closed: false,
		},
		{
			name: "forbid in Config",
			code: `
				import pydantic
				class B(BaseModel):
				    class Config:
				        extra = pydantic.Extra.forbid
				class M(B):
				    a: int`,
			closed: true,
		},
		{
			name: "settings that cannot all be read",
			code: `
				import pydantic
				class B(BaseModel):
				    model_config = ConfigDict(extra='forbid', **elsewhere())
				class M(B):
				    a: int`,
			closed: false,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := root(t, module(test.code), "m.py#M")
			kit.Equal(t, s.Alts()[0].Closed, test.closed)
		})
	}
}
