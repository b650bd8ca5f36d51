// Package draft writes the text of a new definition.
package draft

import (
	"bytes"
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
	"evidence/internal/shape/survey"
)

// Draft is what a new definition starts from.
type Draft struct {
	Pin      string
	Role     string
	Surface  string
	Root     string
	IsRoute  bool
	Stream   string
	Request  *shape.Shape // nil if the root has none
	Frames   *shape.Shape // nil if the root has none
	Contract *adapter.Contract
}

// YAML is a definition that verifies as it is, with upstream's fields and events as comments.
func (d Draft) YAML() []byte {
	rootKey := "event_schema"
	if d.IsRoute {
		rootKey = "route"
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "pin: %s\n", doc.Spell(d.Pin))
	fmt.Fprintf(&out, "role: %s\n", d.Role)
	fmt.Fprintf(&out, "surfaces:\n  %s:\n", d.Surface)
	fmt.Fprintf(&out, "    %s: %s\n", rootKey, spellRoot(d.Root))
	fmt.Fprintf(&out, "    stream: %s\n", d.Stream)
	if d.Request != nil {
		writeComment(&out, d.requestGuide())
	}
	writeComment(&out, slices.Concat(d.canonicalEvents(), d.upstreamEvents()))
	return []byte(doc.EscapeForYAML(out.String()))
}

// spellRoot leaves a root such as POST /v1/say bare, and quotes one that YAML would read otherwise.
func spellRoot(root string) string {
	parsed, _ := doc.Parse(".yaml", []byte("root: "+root))
	readsBack := parsed.Get("root").Is(doc.String) && parsed.Get("root").Text == root
	isVisible := report.Plain(root) == root && doc.EscapeForYAML(root) == root
	if readsBack && isVisible {
		return root
	}
	return doc.Compact(root)
}

// writeComment writes a paragraph of comments inside the surface.
func writeComment(out *bytes.Buffer, lines []string) {
	out.WriteString("\n")
	for _, line := range lines {
		// Plain keeps a line break in one of upstream's names from ending the comment.
		out.WriteString(strings.TrimRight("    # "+report.Plain(line), " ") + "\n")
	}
}

func (d Draft) showCommand() string { return "evidence show " + d.Pin + " " + phrase.ShellWord(d.Root) }

func (d Draft) requestGuide() []string {
	set := "FIELD: CONSTANT"
	flag := shape.Lookup(d.Request, eventmap.Keys("stream"))
	if flag.Declared() && flag.Shape.TypeName() == string(shape.Boolean) {
		set = fmt.Sprint("stream: ", d.Stream != eventmap.JSON)
	}
	lines := []string{
		"request:",
		"  set: {" + set + "}",
		"  fields: {CANONICAL: FIELD}",
		"",
		"Canonical: " + names(d.Contract.Request),
		"Upstream's fields (the nested ones: " + d.showCommand() + " request):",
	}
	return append(lines, fieldTable(d.Request, survey.TopLevel)...)
}

func (d Draft) canonicalEvents() []string {
	lines := []string{
		"events:",
		"  CANONICAL:",
		"    when: {FIELD: CONSTANT}",
		"    fields: {KEY: FIELD}",
		"",
		"Canonical events, with their keys:",
	}
	for _, event := range d.Contract.Events {
		lines = append(lines, "  "+event+": "+names(d.Contract.Payloads[event]))
	}
	return lines
}

func (d Draft) upstreamEvents() []string {
	if d.Frames == nil {
		return nil
	}
	events := survey.Events(d.Frames)
	if len(events) == 1 {
		lines := []string{"Upstream has one kind of frame, with these fields:"}
		return append(lines, fieldTable(d.Frames, survey.Nested)...)
	}
	lines := []string{"Upstream's events (the fields of one: " + d.showCommand() + " EVENT):"}
	for _, event := range events {
		if test := event.Test(); test != "" {
			lines = append(lines, "  when: "+test)
		} else {
			lines = append(lines, "  "+event.Name)
		}
	}
	return lines
}

func names(fields map[string]*shape.Shape) string {
	return strings.Join(slices.Sorted(maps.Keys(fields)), ", ")
}

func fieldTable(s *shape.Shape, depth int) []string {
	var rows [][]string
	for _, field := range survey.Fields(s, depth) {
		rows = append(rows, []string{field.Wire, field.Kind(), field.Remark()})
	}
	return report.Table("  ", rows)
}
