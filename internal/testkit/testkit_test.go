package testkit_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

// recorder records a failure, in place of failing the test.
type recorder struct {
	testing.TB
	failed bool
}

func (w *recorder) Errorf(string, ...any) { w.failed = true }

func TestEqual(t *testing.T) {
	type hidden struct{ n int }
	cases := []struct {
		name      string
		got, want any
		equal     bool
	}{
		{name: "the same list", got: []any{1, "a"}, want: []any{1, "a"}, equal: true},
		{name: "a number and its text", got: 1, want: "1"},
		{name: "lists that print alike", got: []string{"a b"}, want: []string{"a", "b"}},
		{name: "nil and empty", got: []string(nil), want: []string{}},
		{name: "an unexported field", got: hidden{1}, want: hidden{2}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			w := &recorder{TB: t}
			kit.Equal(w, c.got, c.want)
			if w.failed == c.equal {
				t.Errorf("Equal(%#v, %#v) failed: %v", c.got, c.want, w.failed)
			}
		})
	}
}
