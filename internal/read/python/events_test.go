//go:build cgo

package python_test

import (
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

func TestEvents(t *testing.T) {
	tests := []struct {
		name string
		code string
		want string
	}{
		{
			name: "values",
			code: `send({"k": "a", "n": 1, "s": f"{x}!", "u": x, "l": [None], "o": {"b": not x}})`,
			want: `{k: "a", l: [null], n: 1, o: {b: boolean}, s: string, u: unknown}`,
		},
		{
			name: "dict call",
			code: `send(dict(k="a", n=len(x)))`,
			want: `{k: "a", n: integer}`,
		},
		{
			name: "two tags",
			code: `send({"k": "a" if x else "b"})`,
			want: `{k: "a" | "b"}`,
		},
		{
			name: "unknown merge",
			code: `send({**x, "k": "a"})`,
			want: `{k: "a", ...}`,
		},
		{
			name: "known merge",
			code: `
				base = {'id': 1}
				send({**base, 'k': 'a'})
				send({'k': 'b'} | base)`,
			want: `{id: 1, k: "a"} | {id: 1, k: "b"}`,
		},
		{
			name: "conditional merge",
			code: `send({"k": "a", **({"n": 1} if x else {})})`,
			want: `{k: "a", n?: 1}`,
		},
		{
			name: "computed key",
			code: `send({"k": "a", x: 1})`,
			want: `{k: "a", ...}`,
		},
		{
			name: "later keys",
			code: `
				e = {'k': 'a', 'n': 1, 'p': 0}
				e['m'] = 2
				e['n'] = 3
				e.setdefault('d', 4)
				e.update(u=5)
				del e['p']`,
			want: `{d?: 4, k: "a", m?: 2, n: 1 | 3, p?: 0, u?: 5}`,
		},
		{
			name: "unknown update",
			code: `
				e = {'k': 'a'}
				e.update(x)`,
			want: `{k: "a", ...}`,
		},
		{
			name: "unknown |=",
			code: `
				e = {'k': 'a'}
				e |= x`,
			want: `{k: "a", ...}`,
		},
		{
			name: "tag by update",
			code: `
				e = dict(x)
				e.update({'k': 'a'})`,
			want: `{k: "a", ...}`,
		},
		{
			name: "tags by updates",
			code: `
				e = {'id': 1}
				if x:
				    e.update({'k': 'a', 'p': 1})
				else:
				    e.update({'k': 'b'})`,
			want: `{id: 1, k: "a", p: 1} | {id: 1, k: "b"}`,
		},
		{
			name: "deep edit",
			code: `
				e = {'k': 'a', 'o': {}, 'l': [1]}
				e['o']['n'] = 1
				e['l'].append('s')`,
			want: `{k: "a", l: ["s" | 1], o: {n?: 1}}`,
		},
		{
			name: "a copied list",
			code: `
				l = list(x)
				l.append(1)
				send({'k': 'a', 'l': l})`,
			want: `{k: "a", l: [1 | unknown]}`,
		},
		{
			name: "a lookup's default",
			code: `send({"k": "a", "n": x.get("n", 0)})`,
			want: `{k: "a", n: 0 | unknown}`,
		},
		{
			name: "a name used twice",
			code: `
				e = {'k': 'a'}
				send(e)
				e = {'k': 'b'}
				e['n'] = 1`,
			want: `{k: "a"} | {k: "b", n?: 1}`,
		},
		{
			name: "branches",
			code: `
				if x:
				    e = {'k': 'a'}
				    e['n'] = 1
				else:
				    e = {'k': 'b'}
				    e['m'] = 1`,
			want: `{k: "a", n?: 1} | {k: "b", m?: 1}`,
		},
		{
			name: "a value used twice",
			code: `
				d = {'p': 1}
				send({'k': 'a', 'd': d})
				d = {'q': 1}
				send({'k': 'b', 'd': d})`,
			want: `{d: {p: 1}, k: "a"} | {d: {q: 1}, k: "b"}`,
		},
		{
			name: "a counter",
			code: `
				n = 0
				def up():
				    nonlocal n
				    n += 1
				up()
				send({'k': 'a', 'n': n})`,
			want: `{k: "a", n: unknown}`,
		},
		{
			name: "a loop",
			code: `
				v = 1
				for _ in x:
				    send({'k': 'a', 'v': v})
				    v = 2`,
			want: `{k: "a", v: 1 | 2}`,
		},
		{
			name: "a helper's result",
			code: `
				def make():
				    return {'id': 1}
				o = make()
				o['n'] = 2
				send({'k': 'a', 'o': o})`,
			want: `{k: "a", o: {id: 1, n?: 2}}`,
		},
		{
			name: "a helper's edit",
			code: `
				def emit(name, e):
				    e['seq'] = int(x)
				emit('a', {'k': 'a'})`,
			want: `{k: "a", seq?: integer}`,
		},
		{
			name: "parts are not events",
			code: `
				item = {'k': 'item'}
				all = []
				all.append({'k': 'part'})
				send({'k': 'a', 'i': item, 'all': all})
				send({'error': {'k': 'bad'}})`,
			want: `{all: [{k: "part"}], i: {k: "item"}, k: "a"}`,
		},
		{
			name: "text is not code",
			code: `
				'''{"k": "doc"}'''
				# {'k': 'comment'}
				send({'k': 'a'})`,
			want: `{k: "a"}`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := root(t, function(test.code), "s.py#events(k)")
			kit.Equal(t, kit.Sketch(s), test.want)
		})
	}
}

func TestEventsWithinFunctions(t *testing.T) {
	files := kit.Files{"s.py": dedent(`
		DONE = "run.done"
		def one():
		    yield {"k": "ping"}
		class S:
		    def two(self):
		        def inner():
		            send({
		                "k": DONE,
		                "n": 1,
		            })`)}

	tests := []struct {
		name string
		root string
		want string
	}{
		{name: "whole file", root: "events(k)", want: `{k: "ping"} | {k: "run.done", n: 1}`},
		{name: "two functions", root: "events(k, one, S.two)", want: `{k: "ping"} | {k: "run.done", n: 1}`},
		{name: "one function", root: "events(k, one)", want: `{k: "ping"}`},
		{name: "inner function", root: "events(k, S.two.inner)", want: `{k: "run.done", n: 1}`},
		{name: "pattern", root: "events(k=run.*)", want: `{k: "run.done", n: 1}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			kit.Equal(t, kit.Sketch(root(t, files, "s.py#"+test.root)), test.want)
		})
	}

	t.Run("lines", func(t *testing.T) {
		s := root(t, files, "s.py#events(k, S)")
		kit.Equal(t, s.At().Line, 7)
		kit.Equal(t, lineOf(s, "k"), 8)
		kit.Equal(t, lineOf(s, "n"), 9)
	})
}

// Without the reader's limits, these would take far too much time or memory.
func TestTangledCodeIsAnsweredOrRefusedInTime(t *testing.T) {
	tests := []struct {
		name string
		code string
	}{
		{
			name: "a name that is bound many times",
			code: strings.Repeat("e = {'k': 'a'}\ne['n'] = 1\n", 500),
		},
		{
			name: "branches that double a dict",
			code: "e = {'k': 'a'}\n" + strings.Repeat("if x: e = e if x else {**e, 'z': e}\ne['n'] = e\n", 20),
		},
		{
			name: "a loop that puts a dict in itself",
			code: "e = {'k': 'a', 'n': {}}\nfor _ in x:\n" +
				strings.Repeat(" if x: e = e or e\n e['n']['m'] = e\n", 20),
		},
		{
			name: "a string that is doubled",
			code: "s = 'ab'\n" + strings.Repeat("s = s + s\n", 80) + "send({'k': 'a', 's': s})",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := function(test.code + "\nsend({'k': 'b', 'e': e})")

			s, err := kit.Library(files).Root("up", "s.py#events(k)")
			if finding.Is(err, finding.LimitExceeded) {
				return
			}
			kit.Check(t, err)
			_ = s.FirstFault() // works out the lazy parts of the shape
		})
	}
}
