//go:build cgo

package python_test

import (
	"testing"

	"evidence/internal/finding"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

func TestIndexListsTypesAlone(t *testing.T) {
	index, err := kit.Library(module(`
		class A(BaseModel):
		    a: int
		class Plain:
		    pass
		U = A | None
		N = 3
		S = 'A'
		log = get()
		def f(): ...`)).Index("up")

	kit.Check(t, err)
	kit.Equal(t, index.Decls, []shape.Decl{
		{Root: "m.py#A", At: shape.Place{Pin: "up", File: "m.py", Line: 2}},
		{Root: "m.py#U", At: shape.Place{Pin: "up", File: "m.py", Line: 6}},
	})
}

func TestRefusals(t *testing.T) {
	tests := []struct {
		name string
		code string
		root string
		rule finding.Rule
		line int // 0 for the file as a whole
	}{
		{
			name: "undeclared name",
			code: `
				class M(BaseModel):
				    a: int`,
			root: "N",
			rule: finding.RootAbsent,
			line: 0,
		},
		{
			name: "ordinary class",
			code: `
				class M:
				    a: int`,
			root: "M",
			rule: finding.RootAbsent,
			line: 2,
		},
		{
			name: "model with a serializer",
			code: `
				class M(BaseModel):
				    a: int
				    @model_serializer
				    def f(self): ...`,
			root: "M",
			rule: finding.RootAbsent,
			line: 2,
		},
		{
			name: "base that is not pinned",
			code: `
				from .gone import B
				class M(B):
				    a: int`,
			root: "M",
			rule: finding.SourceUnpinned,
			line: 3,
		},
		{
			name: "syntax error in the class",
			code: `
				class M(BaseModel):
				    a: int
				    b: int = = 1`,
			root: "M",
			rule: finding.SourceUnreadable,
			line: 4,
		},
		{
			name: "syntax error in a base",
			code: `
				class B(BaseModel):
				    a: int = = 1
				class M(B):
				    b: int`,
			root: "M",
			rule: finding.SourceUnreadable,
			line: 3,
		},
		{
			name: "open bracket in a base",
			code: `
				class B(BaseModel):
				    a: (int
				class M(B):
				    b: int`,
			root: "M",
			rule: finding.SourceUnreadable,
			line: 4,
		},
		{
			name: "syntax error that ends the class early",
			code: `
				class M(BaseModel):
				    name: str
				  age: = (`,
			root: "M",
			rule: finding.SourceUnreadable,
			line: 4,
		},
		{
			name: "no literal has the tag",
			code: `
				def f():
				    send({'kind': 'a'})`,
			root: "events(type)",
			rule: finding.RootAbsent,
			line: 1,
		},
		{
			name: "undefined function",
			code: `
				def f():
				    send({'type': 'a'})`,
			root: "events(type, g)",
			rule: finding.RootAbsent,
			line: 0,
		},
		{
			name: "syntax error in the function",
			code: `
				def f():
				    send({'type': 'a'})
				    x = = 1`,
			root: "events(type, f)",
			rule: finding.SourceUnreadable,
			line: 4,
		},
		{
			name: "syntax error in a literal",
			code: `
				def f():
				    send({'type': 'a' 1})`,
			root: "events(type)",
			rule: finding.SourceUnreadable,
			line: 3,
		},
		{
			name: "undefined variable",
			code: `
				def f(body):
				    body['a']`,
			root: "reads(data, f)",
			rule: finding.RootAbsent,
			line: 2,
		},
		{
			name: "no handler",
			code: `
				def f(body):
				    body['a']`,
			root: "reads(body)",
			rule: finding.RootAbsent,
			line: 0,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := kit.Library(module(test.code)).Root("up", "m.py#"+test.root)

			found := finding.Of(err, "")
			if len(found) != 1 {
				t.Fatalf("got %#v, want one finding", err)
			}
			kit.Equal(t, found[0].Rule, test.rule)
			kit.Equal(t, found[0].Upstream.Line, test.line)
		})
	}
}
