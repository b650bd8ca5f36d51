package doc

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
)

// Form reads a file that the user wrote. It collects every fault with its
// line, and each getter returns a zero value after one, so that reading goes on.
type Form struct {
	File   string
	Faults finding.List
}

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|>{7})( |\r?$)`)

// Open parses a user's file, and returns its top node as an entry.
func Open(file string, data []byte) (*Form, Entry, error) {
	f := &Form{File: file}
	text, err := Text(data)
	if at := conflictMarker.FindIndex(text); at != nil {
		f.Fail(LineAt(text, at[0]), "resolve the merge, keeping one side", "the file has merge conflict markers")
		return f, Entry{}, f.Err()
	}
	var root *Node
	if err == nil {
		root, err = Parse(file, text)
	}
	if err != nil {
		f.Fail(err.Line, syntaxHint(text, err), "%s", err.Message)
		return f, Entry{}, f.Err()
	}
	return f, Entry{Key: "the file", Line: root.Line, Value: root}, nil
}

var lookalikes = regexp.MustCompile("[\u00a0\u201c\u201d\u2018\u2019]")

// syntaxHint names a lookalike on the faulty line or the one before, where the parser had not noticed yet.
func syntaxHint(text []byte, err *Error) string {
	for i, line := range bytes.Split(text, []byte("\n")) {
		if n := i + 1; (n == err.Line || n == err.Line-1) && lookalikes.Match(line) {
			return fmt.Sprintf("line %d has a curly quote or a non-breaking space; retype it", n)
		}
	}
	return ""
}

// At is a place in the file.
func (f *Form) At(line int) finding.Place { return finding.Place{File: f.File, Line: line} }

// Fail records a fault.
func (f *Form) Fail(line int, hint, format string, args ...any) {
	f.Faults = append(f.Faults, finding.New(finding.InputInvalid, format, args...).In(f.At(line)).Fix("%s", hint))
}

// Err is all the faults so far, or nil.
func (f *Form) Err() error { return f.Faults.Err() }

// is reports whether the entry has a value of the kind. An absent or null
// value is no fault.
func (f *Form) is(e Entry, kind Kind, hint string) bool {
	if e.Value == nil || e.Value.Kind == Null {
		return false
	}
	if e.Value.Kind != kind {
		f.Fail(e.Line, hint, "%s must be %s, not %s", e.Key, kind, e.Value.Kind)
	}
	return e.Value.Kind == kind
}

// Pairs reads a mapping whose keys the user chooses.
func (f *Form) Pairs(e Entry) []Entry {
	if !f.is(e, Map, "") {
		return nil
	}
	first := map[string]int{}
	for _, pair := range e.Value.Entries {
		if line, twice := first[pair.Key]; twice {
			f.Fail(pair.Line, "keep one of them", "%q is already given on line %d", pair.Key, line)
		}
		first[pair.Key] = pair.Line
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

// Require records a fault for each key that the mapping lacks.
func (f *Form) Require(e Entry, keys ...string) {
	for _, key := range keys {
		if v := e.Value.Get(key); v == nil || v.Kind == Null || v.Kind == String && v.Text == "" {
			f.Fail(e.Line, "add it", "%s has no %q", e.Key, key)
		}
	}
}

// List reads a list. Its items carry the list's key, for messages.
func (f *Form) List(e Entry) []Entry {
	if !f.is(e, List, "write it as [a, b]") {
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
	case e.Value == nil || e.Value.Kind == Null:
		return nil
	case e.Value.Kind == List:
		return f.List(e)
	}
	return []Entry{e}
}

// String reads text.
func (f *Form) String(e Entry) string {
	if !f.is(e, String, "put it in quotes") {
		return ""
	}
	return e.Value.Text
}

// Strings reads a list of text, or one text.
func (f *Form) Strings(e Entry) []string {
	var out []string
	for _, item := range f.Each(e) {
		if s := f.String(item); s != "" {
			out = append(out, s)
		}
	}
	return out
}

// Choice reads one of a few words.
func (f *Form) Choice(e Entry, choices ...string) string {
	s := f.String(e)
	if s != "" && !slices.Contains(choices, s) {
		f.Fail(e.Line, suggest.Hint(s, choices), "%s cannot be %q", e.Key, s)
		return ""
	}
	return s
}

// Bool reads true or false.
func (f *Form) Bool(e Entry) bool { return f.is(e, Bool, "") && e.Value.True() }
