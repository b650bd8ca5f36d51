package eventmap_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"evidence/eventmap"
	kit "evidence/internal/testkit"
)

func TestKeys(t *testing.T) {
	kit.Equal(t, eventmap.Keys(), nil)
	kit.Equal(t, eventmap.Keys("choices", "0"), eventmap.Path{{Key: "choices"}, {Key: "0"}})
}

func TestAnEmptyKeyIsNotTheFirstElement(t *testing.T) {
	path := eventmap.Keys("a", "")
	kit.Equal(t, path.Names(), []string{"a", ""})
	kit.Equal(t, path.String(), "a.")
	kit.Equal(t, eventmap.Keys("a").Child(""), path)
	kit.Equal(t, path.Values(parse(t, `{"a":["first"]}`)), nil)
}

func TestTwoChildrenShareNoStep(t *testing.T) {
	parent := append(make(eventmap.Path, 0, 8), eventmap.Step{Key: "a"})
	left := parent.Child("left")
	right := parent.Child("right")
	kit.Equal(t, left, eventmap.Keys("a", "left"))
	kit.Equal(t, right, eventmap.Keys("a", "right"))
	kit.Equal(t, parent, eventmap.Keys("a"))
}

func TestAStepsName(t *testing.T) {
	for _, c := range []struct {
		name string
		step eventmap.Step
		want string
	}{
		{"a key", eventmap.Step{Key: "delta"}, "delta"},
		{"a key with a dot", eventmap.Step{Key: "a.b"}, "a.b"},
		{"every element", eventmap.Step{Key: eventmap.Each}, "*"},
		{"the first element", eventmap.Step{}, "0"},
		{"a later element", eventmap.Step{Index: 12}, "12"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, c.step.Name(), c.want)
		})
	}
}

func TestParsePathReadsWhatStringWrites(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"one key", "a", []string{"a"}},
		{"digits stay a key", "choices.0.delta", []string{"choices", "0", "delta"}},
		{"every element", "calls.*.name", []string{"calls", eventmap.Each, "name"}},
		{"an escaped dot", `a\.b.c`, []string{"a.b", "c"}},
		{"an escaped backslash before a dot", `a\\.b`, []string{`a\`, "b"}},
		{"a query parameter", "query:n", []string{"query:n"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			path, err := eventmap.ParsePath(c.text)
			kit.Check(t, err)
			kit.Equal(t, path, eventmap.Keys(c.want...))
			kit.Equal(t, path.String(), c.text)
			kit.Equal(t, eventmap.JoinPath(c.want), c.text)
		})
	}
}

func TestAHeaderIsOneStepInItsUsualLetterCase(t *testing.T) {
	path, err := eventmap.ParsePath("header: x-api.version ")
	kit.Check(t, err)
	kit.Equal(t, path, eventmap.Keys("header:X-Api.version"))
}

func TestParsePathRefuses(t *testing.T) {
	const (
		emptyStep     = "one of its steps is empty"
		loneBackslash = "a backslash goes only before a dot or a backslash"
	)
	for _, c := range []struct{ name, text, want string }{
		{"nothing", "", emptyStep},
		{"a dot first", ".a", emptyStep},
		{"a dot last", "a.", emptyStep},
		{"two dots", "a..b", emptyStep},
		{"a backslash before a letter", `a\b`, loneBackslash},
		{"a backslash last", `a\`, loneBackslash},
		{"a backslash alone", `\`, loneBackslash},
		{"a backslash before a line feed", "a\\\nb", loneBackslash},
		{"the first of two faults", `a..b\c`, emptyStep},
		{"a header with no name", "header: ", `"" is not the name of a header`},
		{"a header with a space", "header:a b", `"a b" is not the name of a header`},
		{"a header with a colon", "header:a:b", `"a:b" is not the name of a header`},
		{"a header outside ASCII", "header:é", `"é" is not the name of a header`},
	} {
		t.Run(c.name, func(t *testing.T) {
			path, err := eventmap.ParsePath(c.text)
			kit.Equal(t, fmt.Sprint(err), c.want)
			kit.Equal(t, path, nil)
		})
	}
}

func TestFieldPathAcceptsAnyText(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"a field in a group", "generation.top_p", []string{"generation", "top_p"}},
		{"nothing", "", nil},
		{"empty steps are left out", ".a..b.", []string{"a", "b"}},
		{"a header is not special", "header:a.b", []string{"header:a", "b"}},
		{"a backslash before a letter stays", `a\b`, []string{`a\b`}},
		{"a backslash last is dropped", `a\`, []string{"a"}},
		{"a backslash before a line feed ends the key", "a\\\nb", []string{"a", "\nb"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, eventmap.FieldPath(c.text), eventmap.Keys(c.want...))
		})
	}
}

// FuzzFieldPath holds the scanner to a regular expression that says what a key is.
func FuzzFieldPath(f *testing.F) {
	for _, seed := range []string{`a\.b.c`, `a\\\.\`, "\\\n\\\n.", "\\\xff.\\é"} {
		f.Add(seed)
	}
	escapedKey := regexp.MustCompile(`(?:[^.\\]|\\.)+`)
	unescape := strings.NewReplacer(`\.`, ".", `\\`, `\`)

	f.Fuzz(func(t *testing.T, text string) {
		var want eventmap.Path
		for _, key := range escapedKey.FindAllString(text, -1) {
			want = want.Child(unescape.Replace(key))
		}
		kit.Equal(t, eventmap.FieldPath(text), want)
	})
}

func TestAPathInJSON(t *testing.T) {
	const text = `["choices",0,"0","*",9999]`
	var path eventmap.Path
	kit.Check(t, json.Unmarshal([]byte(text), &path))
	kit.Equal(t, path, eventmap.Path{{Key: "choices"}, {Index: 0}, {Key: "0"}, {Key: eventmap.Each}, {Index: 9999}})

	written, err := json.Marshal(path)
	kit.Check(t, err)
	kit.Equal(t, string(written), text)

	for name, step := range map[string]string{
		"an empty key":            `""`,
		"a negative index":        "-1",
		"an index past the limit": "10000",
		"a fraction":              "1.5",
	} {
		t.Run(name, func(t *testing.T) {
			err := json.Unmarshal([]byte(step), new(eventmap.Step))
			kit.Contains(t, fmt.Sprint(err), "neither a key nor an index from 0 to 9999")
		})
	}
}

func TestPut(t *testing.T) {
	for _, c := range []struct {
		name, root  string
		path        eventmap.Path
		value, want string
	}{
		{"it makes objects", "null", eventmap.Keys("a", "b"), "1", `{"a":{"b":1}}`},
		{"it pads an array", "null", eventmap.Path{{Index: 2}}, "1", "[null,null,1]"},
		{"each is the first element", "[null,2]", eventmap.Keys(eventmap.Each), "1", "[1,2]"},
		{"it merges objects", `{"a":{"b":1}}`, eventmap.Keys("a"), `{"c":2}`, `{"a":{"b":1,"c":2}}`},
		{"the same value twice", `{"a":1}`, eventmap.Keys("a"), "1", `{"a":1}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := c.path.Put(parse(t, c.root), parse(t, c.value))
			kit.Check(t, err)
			kit.Equal(t, got, parse(t, c.want))
		})
	}
}

func TestPutRefuses(t *testing.T) {
	for _, c := range []struct {
		name, root string
		path       eventmap.Path
		value      string
	}{
		{"another value", `{"a":1}`, eventmap.Keys("a"), "2"},
		{"another value inside a merge", `{"a":{"b":1}}`, eventmap.Keys("a"), `{"b":2}`},
		{"a key of an array", "[]", eventmap.Keys("a"), "1"},
		{"an element of an object", "{}", eventmap.Path{{Index: 0}}, "1"},
		{"an index past the limit", "[]", eventmap.Path{{Index: eventmap.MaxIndex + 1}}, "1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := c.path.Put(parse(t, c.root), parse(t, c.value))
			kit.Equal(t, eventmap.CodeOf(err), eventmap.CapabilityMismatch)
		})
	}
}
