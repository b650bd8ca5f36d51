package doc

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
)

// Form reads a file that the user wrote. It collects every fault with its
// line, and each getter returns a zero value after one, so that reading goes on.
//
// The getters take an entry rather than a node, because a message needs its key
// and its line. They treat an absent or null value as no fault: see Require.
type Form struct {
	File   string
	Faults finding.List
}

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7})( |$)`)

// Open parses a user's file, and returns its top node as an entry.
func Open(file string, data []byte) (*Form, Entry, error) {
	f := &Form{File: file}
	text, err := Text(data)
	if err != nil {
		f.Fail(err.Line, "", "%s", err.Message)
		return f, Entry{}, f.Err()
	}
	text = WithLF(text) // so that lines are counted as an editor shows them

	if marker := conflictMarker.FindIndex(text); marker != nil {
		line := LineAt(text, marker[0])
		f.Fail(line, "resolve the merge, keeping one side", "the file has merge conflict markers")
		return f, Entry{}, f.Err()
	}

	root, err := Parse(file, text)
	if err != nil {
		f.Fail(err.Line, syntaxHint(text, err), "%s", err.Message)
		return f, Entry{}, f.Err()
	}
	return f, Entry{Key: "the file", Line: root.Line, Value: root}, nil
}

// slips are causes of a syntax error that are hard to see, or that a parser's message does not name.
var slips = []struct {
	pattern *regexp.Regexp
	hint    string
}{
	{regexp.MustCompile("[\u00a0\u201c\u201d\u2018\u2019]"), "has a curly quote or a non-breaking space; retype it"},
	{regexp.MustCompile("^```"), "is a Markdown fence; take it out"},
	{regexp.MustCompile(`^\s*(//|/\*)`), "is a comment of a kind that this format lacks; take it out"},
}

var tabIndent = regexp.MustCompile(`^ *\t`)

// syntaxHint points out a slip near a syntax error. The line before the
// error counts too, because a parser often notices only on the next one.
func syntaxHint(text []byte, err *Error) string {
	isYAML := strings.HasPrefix(err.Message, "not valid YAML")
	for i, line := range bytes.Split(text, []byte("\n")) {
		number := i + 1
		if number != err.Line && number != err.Line-1 {
			continue
		}
		if isYAML && tabIndent.Match(line) {
			return fmt.Sprintf("line %d is indented with a tab; use spaces", number)
		}
		for _, slip := range slips {
			if slip.pattern.Match(line) {
				return fmt.Sprintf("line %d %s", number, slip.hint)
			}
		}
	}
	return ""
}

// At is a place in the file.
func (f *Form) At(line int) finding.Place { return finding.Place{File: f.File, Line: line} }

// Fail records a fault. The hint may be empty.
func (f *Form) Fail(line int, hint, format string, args ...any) {
	fault := finding.New(finding.InputInvalid, format, args...).In(f.At(line)).Fix("%s", hint)
	f.Faults = append(f.Faults, fault)
}

// Err is all the faults so far, or nil.
func (f *Form) Err() error { return f.Faults.Err() }

// expect reports whether the entry has a value of the kind, and records a fault
// if it has one of another kind.
func (f *Form) expect(e Entry, kind Kind, hint string) bool {
	if !e.Value.isSet() {
		return false
	}
	if e.Value.Kind != kind {
		f.Fail(e.Line, hint, "%s must be %s, not %s", e.Key, kind, e.Value.Kind)
		return false
	}
	return true
}

// Pairs reads a mapping whose keys the user chooses. A repeated key is a fault.
func (f *Form) Pairs(e Entry) []Entry {
	if !f.expect(e, Map, "") {
		return nil
	}

	lineOfKey := map[string]int{}
	for _, pair := range e.Value.Entries {
		if line, isRepeated := lineOfKey[pair.Key]; isRepeated {
			f.Fail(pair.Line, "keep one of them", "%q is already given on line %d", pair.Key, line)
		}
		lineOfKey[pair.Key] = pair.Line
	}
	return e.Value.Entries
}

// Object reads a mapping that may have only the given keys.
func (f *Form) Object(e Entry, keys ...string) *Node {
	for _, pair := range f.Pairs(e) {
		if !slices.Contains(keys, pair.Key) {
			f.Fail(pair.Line, suggest.Hint(pair.Key, keys), "unknown key %q", pair.Key)
		}
	}
	return e.Value
}

// Require records a fault for each key that the mapping lacks, or leaves null or empty.
func (f *Form) Require(e Entry, keys ...string) {
	for _, key := range keys {
		value := e.Value.Get(key)
		isEmptyText := value.Is(String) && value.Text == ""
		if !value.isSet() || isEmptyText {
			f.Fail(e.Line, "add it", "%s has no %q", e.Key, key)
		}
	}
}

// List reads a list. Its items carry the list's key, for messages.
func (f *Form) List(e Entry) []Entry {
	if !f.expect(e, List, "write it as [a, b]") {
		return nil
	}
	items := slices.Clone(e.Value.Entries)
	for i := range items {
		items[i].Key = "an item of " + e.Key
	}
	return items
}

// Each reads a list, or one value that stands for a list of one.
func (f *Form) Each(e Entry) []Entry {
	switch {
	case !e.Value.isSet():
		return nil
	case e.Value.Kind == List:
		return f.List(e)
	}
	return []Entry{e}
}

// String reads text.
func (f *Form) String(e Entry) string {
	if !f.expect(e, String, "put it in quotes") {
		return ""
	}
	return e.Value.Text
}

// Strings reads a list of text, or one text. It leaves out empty ones.
func (f *Form) Strings(e Entry) []string {
	var texts []string
	for _, item := range f.Each(e) {
		text := f.String(item)
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Choice reads one of a few words.
func (f *Form) Choice(e Entry, choices ...string) string {
	word := f.String(e)
	if word != "" && !slices.Contains(choices, word) {
		f.Fail(e.Line, suggest.Hint(word, choices), "%s cannot be %q", e.Key, word)
		return ""
	}
	return word
}

// Bool reads true or false.
func (f *Form) Bool(e Entry) bool { return f.expect(e, Bool, "") && e.Value.True() }
