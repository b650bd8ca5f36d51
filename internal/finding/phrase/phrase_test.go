package phrase_test

import (
	"testing"

	"evidence/internal/finding/phrase"
	kit "evidence/internal/testkit"
)

func TestCount(t *testing.T) {
	kit.Equal(t, phrase.Count(0, "pin"), "0 pins")
	kit.Equal(t, phrase.Count(1, "pin"), "1 pin")
	kit.Equal(t, phrase.Count(2, "pin"), "2 pins")
}

func TestList(t *testing.T) {
	const limit = 2
	tests := []struct {
		name  string
		names []string
		want  string
	}{
		{name: "none", want: ""},
		{name: "at the limit", names: []string{"a", "b"}, want: "a, b"},
		{name: "one past the limit", names: []string{"a", "b", "c"}, want: "a, b, c"},
		{name: "two past the limit", names: []string{"a", "b", "c", "d"}, want: "a, b and 2 more"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			kit.Equal(t, phrase.List(test.names, limit), test.want)
		})
	}
}

func TestShorten(t *testing.T) {
	const limit = 3
	tests := []struct{ name, text, want string }{
		{name: "at the limit", text: "abc", want: "abc"},
		{name: "past the limit", text: "abcd", want: "abc…"},
		{name: "characters count, and not bytes", text: "éééé", want: "ééé…"},
		{name: "a second line", text: "a\nb", want: "a…"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			kit.Equal(t, phrase.Shorten(test.text, limit), test.want)
		})
	}
}

func TestShellWord(t *testing.T) {
	tests := []struct{ name, word, want string }{
		{name: "a plain path", word: "docs/api-v1.yaml", want: "docs/api-v1.yaml"},
		{name: "empty", word: "", want: "''"},
		{name: "a space in the middle", word: "a b", want: "'a b'"},
		{name: "a variable", word: "$HOME", want: "'$HOME'"},
		{name: "a quote", word: "it's", want: `'it'\''s'`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			kit.Equal(t, phrase.ShellWord(test.word), test.want)
		})
	}
}
