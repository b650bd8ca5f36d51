package survey

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/report"
	"evidence/internal/shape"
)

// Draft is what a new definition starts from.
type Draft struct {
	Pin, Role, Surface string
	Root               string
	IsRoute            bool
	Stream             string
	Request, Frames    *shape.Shape // either may be nil
	Contract           *adapter.Contract
}

// Write gives a definition that verifies as it is, with upstream's fields and events as comments.
func (d Draft) Write() []byte {
	var b strings.Builder
	// Plain keeps a line break in one of upstream's names from ending the comment.
	comment := func(lines ...string) {
		for _, line := range lines {
			b.WriteString(strings.TrimRight("    # "+report.Plain(line), " ") + "\n")
		}
	}
	key := "event_schema"
	if d.IsRoute {
		key = "route"
	}
	root := d.Root
	if strings.Contains(root, " #") || strings.Contains(root, ": ") || strings.HasSuffix(root, ":") || report.Plain(root) != root || doc.Spell(root[:1]) != root[:1] {
		root = doc.Compact(root)
	}
	fmt.Fprintf(&b, "pin: %s\nrole: %s\nsurfaces:\n  %s:\n    %s: %s\n    stream: %s\n", doc.Spell(d.Pin), d.Role, d.Surface, key, root, d.Stream)
	show := "evidence show " + d.Pin + " " + phrase.ShellWord(d.Root)
	if d.Request != nil {
		b.WriteString("\n")
		set := "FIELD: CONSTANT"
		if flag := shape.Lookup(d.Request, eventmap.Keys("stream")); flag.Declared() && flag.Shape.TypeName() == string(shape.Boolean) {
			set = fmt.Sprint("stream: ", d.Stream != eventmap.JSON)
		}
		comment("request:", "  set: {"+set+"}", "  fields: {CANONICAL: FIELD}", "",
			"Canonical: "+strings.Join(slices.Sorted(maps.Keys(d.Contract.Request)), ", "),
			"Upstream's fields (the nested ones: "+show+" request):")
		comment(report.Table("  ", rows(Fields(d.Request, 1)))...)
	}
	b.WriteString("\n")
	comment("events:", "  CANONICAL:", "    when: {FIELD: CONSTANT}", "    fields: {KEY: FIELD}", "", "Canonical events, with their keys:")
	for _, name := range d.Contract.Events {
		comment("  " + name + ": " + strings.Join(slices.Sorted(maps.Keys(d.Contract.Payloads[name])), ", "))
	}
	if d.Frames == nil {
		return []byte(b.String())
	}
	events := Events(d.Frames)
	if len(events) == 1 {
		comment("Upstream has one kind of frame, with these fields:")
		comment(report.Table("  ", rows(Fields(d.Frames, 8)))...)
		return []byte(b.String())
	}
	comment("Upstream's events (the fields of one: " + show + " EVENT):")
	for _, e := range events {
		if e.Test() == "" {
			comment("  " + e.Name)
		} else {
			comment("  when: " + e.Test())
		}
	}
	return []byte(b.String())
}

func rows(fields []Field) [][]string {
	var table [][]string
	for _, f := range fields {
		table = append(table, []string{f.Wire, f.Kind(), f.Remark()})
	}
	return table
}
