//go:build cgo

package python_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestReads(t *testing.T) {
	tests := []struct {
		name string
		code string
		want string
	}{
		{
			name: "three ways",
			code: `
				a = body['a']
				b = body.get('b')
				if 'c' in body: pass`,
			want: "{a: unknown, b?: unknown, c?: unknown}",
		},
		{
			name: "under a condition",
			code: `
				if x:
				    body['a']
				y = x and body['b']
				try:
				    body['c']
				except KeyError: pass`,
			want: "{a?: unknown, b?: unknown, c?: unknown}",
		},
		{
			name: "after a return",
			code: `
				if x:
				    return
				body['a']`,
			want: "{a?: unknown}",
		},
		{
			name: "with a default",
			code: `
				body.setdefault('a', 1)
				body['a']`,
			want: "{a?: unknown}",
		},
		{
			name: "nesting",
			code: `
				o = body.get('o') or {}
				o.get('p')
				body.get('q', {}).get('r')`,
			want: "{o?: {p?: unknown}, q?: {r?: unknown}}",
		},
		{
			name: "elements",
			code: `
				for i, m in enumerate(body['l']):
				    m['role']`,
			want: "{l: [{role?: unknown}]}",
		},
		{
			name: "several types",
			code: `
				v = body.get('v')
				if isinstance(v, dict):
				    v['a']`,
			want: "{v?: unknown | {a?: unknown}}",
		},
		{
			name: "a search of text",
			code: "if 'word' in body['s']: pass",
			want: "{s: unknown}",
		},
		{
			name: "a write",
			code: `
				body['w'] = 1
				body['w']
				body.get('a')`,
			want: "{a?: unknown}",
		},
		{
			name: "rebound",
			code: `
				body.get('a')
				body = fetch()
				body['b']`,
			want: "{a?: unknown}",
		},
		{
			name: "shadowed",
			code: `
				body.get('a')
				def g(body):
				    body['b']
				[body['c'] for body in x]`,
			want: "{a?: unknown}",
		},
		{
			name: "a helper",
			code: `
				def g(n, data):
				    return data['a']
				if x:
				    g(1, body)`,
			want: "{a?: unknown}",
		},
		{
			name: "passed on",
			code: `
				body.get('a')
				elsewhere(body)`,
			want: "{a?: unknown, ...}",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := root(t, function(test.code), "s.py#reads(body, f)")
			kit.Equal(t, kit.Sketch(s), test.want)
		})
	}
}

func TestReadsOfAnAttribute(t *testing.T) {
	files := function(`
		pass
		request.json.get('a')`)

	s := root(t, files, "s.py#reads(request.json, f)")
	kit.Equal(t, lineOf(s, "a"), 3)
}

func TestSeveralHandlersRequireNoKey(t *testing.T) {
	files := module(`
		def f(body):
		    body['a']
		def g(body):
		    body['b']`)

	s := root(t, files, "m.py#reads(body, f, g)")
	kit.Equal(t, kit.Sketch(s), "{a?: unknown, b?: unknown}")
}
