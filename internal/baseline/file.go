package baseline

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
)

// Format is the version of the file that this release reads and writes.
const Format = 1

// File is a baseline. The zero value accepts nothing.
type File struct {
	Schema  string // for an editor
	Entries []Entry
}

// Parse reads a baseline. A file with any fault accepts nothing.
func Parse(name string, data []byte) (File, error) {
	form, top, err := doc.Open(name, data)
	if err != nil {
		return File{}, err
	}

	// A newer format may have keys that are unknown here, so it is the only fault worth reporting.
	format := top.Value.Entry("format")
	version, _ := strconv.Atoi(format.Value.Str())
	if version > Format {
		form.Fail(format.Line, "install a newer evidence",
			"the baseline is in format %d, and this release reads format %d", version, Format)
		return File{}, form.Err()
	}

	fields := form.Object(top, "$schema", "format", "accepted")
	if form.Err() == nil {
		form.Require(top, "format", "accepted")
	}
	isCurrent := version == Format && format.Value.Is(doc.Number)
	if format.Value != nil && !isCurrent {
		form.Fail(format.Line, "", "format must be the number %d", Format)
	}

	file := File{Schema: form.String(fields.Entry("$schema"))}
	lineOf := map[Key]int{}
	for _, item := range form.List(fields.Entry("accepted")) {
		entry, ok := parseEntry(form, item)
		if !ok {
			continue
		}
		if line, isRepeat := lineOf[entry.Key]; isRepeat {
			form.Fail(item.Line, "keep one of them", "this entry is already on line %d", line)
		}
		lineOf[entry.Key] = item.Line
		file.Entries = append(file.Entries, entry)
	}
	if err := form.Err(); err != nil {
		return File{}, err
	}
	return file, nil
}

func parseEntry(form *doc.Form, item doc.Entry) (entry Entry, ok bool) {
	faultsBefore := len(form.Faults)
	isSound := func() bool { return len(form.Faults) == faultsBefore }

	item.Key = "the entry"
	fields := form.Object(item, "adapter", "surface", "check", "file", "rule", "severity", "subject", "count")
	entry.At = form.At(item.Line)
	entry.Adapter = form.String(fields.Entry("adapter"))
	entry.Surface = form.String(fields.Entry("surface"))
	entry.File = form.String(fields.Entry("file"))
	entry.Rule = finding.Rule(form.String(fields.Entry("rule")))
	entry.Subject = form.String(fields.Entry("subject"))
	entry.Severity = finding.Severity(form.Choice(fields.Entry("severity"), "error", "warning", "note"))
	entry.Count = parseCount(form, fields.Entry("count"))

	allKinds := slices.Sorted(maps.Keys(kinds))
	if entry.Rule != "" && !slices.ContainsFunc(allKinds, func(k Kind) bool { return k.accepts(entry.Rule) }) {
		form.Fail(item.Line, "remove the entry, and mend the finding itself",
			"a baseline cannot accept %q: it takes only faults in code, captures and test cases", entry.Rule)
	}
	entry.Kind = Kind(form.Choice(fields.Entry("check"), words(allKinds)...))

	// One fault is enough, so that a misspelt key is not also reported as a missing one.
	if isSound() {
		form.Require(item, "adapter", "surface", "check", "rule", "severity", "subject")
	}
	if isSound() {
		checkKind(form, entry)
	}
	return entry, isSound()
}

func parseCount(form *doc.Form, count doc.Entry) int {
	if count.Value == nil {
		return 1
	}
	n, err := strconv.Atoi(count.Value.Str())
	if err != nil || n < 1 || !count.Value.Is(doc.Number) {
		form.Fail(count.Line, "", "count must be a whole number from 1")
	}
	return n
}

// checkKind holds an entry to what its kind of check can find.
func checkKind(form *doc.Form, entry Entry) {
	kind := kinds[entry.Kind]
	line := entry.At.Line
	switch {
	case !entry.Kind.accepts(entry.Rule):
		form.Fail(line, "remove the entry; that check has "+strings.Join(words(kind.rules), ", "),
			"the check %q cannot accept %q", entry.Kind, entry.Rule)
	case kind.perFile && entry.File == "":
		form.Fail(line, "add it", "the entry has no %q", "file")
	case !kind.perFile && entry.File != "":
		form.Fail(line, "remove it", "an entry of the check %q has no file", entry.Kind)
	}
}

func words[Word ~string](list []Word) []string {
	texts := make([]string, len(list))
	for i, word := range list {
		texts[i] = string(word)
	}
	return texts
}

// Bytes writes the file with its entries sorted and one a line, so that a diff or a merge never splits one.
func (f File) Bytes() []byte {
	var lines []string
	for _, entry := range sorted(f.Entries) {
		lines = append(lines, "    "+entry.line())
	}

	var out bytes.Buffer
	out.WriteString("{\n")
	if f.Schema != "" {
		fmt.Fprintf(&out, "  \"$schema\": %s,\n", doc.Compact(f.Schema))
	}
	fmt.Fprintf(&out, "  \"format\": %d,\n", Format)
	fmt.Fprintf(&out, "  \"accepted\": [\n%s\n  ]\n}\n", strings.Join(lines, ",\n"))
	return out.Bytes()
}

func (e Entry) line() string {
	var pairs []string
	add := func(key string, value any) { pairs = append(pairs, doc.Compact(key)+": "+doc.Compact(value)) }
	add("adapter", e.Adapter)
	add("surface", e.Surface)
	add("check", e.Kind)
	if e.File != "" {
		add("file", e.File)
	}
	add("rule", e.Rule)
	add("severity", e.Severity)
	add("subject", e.Subject)
	if e.Count > 1 {
		add("count", e.Count)
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}
