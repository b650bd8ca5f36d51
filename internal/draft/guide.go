package draft

import (
	"maps"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/report"
	"evidence/internal/shape"
	"evidence/internal/shape/survey"
)

// guide is the paragraphs of comments that end a draft: all that the user can choose from.
func (d *drafter) guide() [][]string {
	var paragraphs [][]string
	if d.requests.Shape != nil {
		heading := []string{
			"Canonical request fields: " + names(d.Project.Contract.Request),
			"Upstream's" + d.showTip("the nested ones", d.plan.requestRoots, "request") + ":",
		}
		paragraphs = append(paragraphs, append(heading, fieldTable(d.requests.Shape, survey.TopLevel)...))
	}
	if d.frames.Shape != nil {
		paragraphs = append(paragraphs, d.canonicalEvents(), d.upstreamEvents())
	}
	return paragraphs
}

// showTip names the command that lists a side's fields, if one does.
func (d *drafter) showTip(what string, roots []string, argument string) string {
	root := d.plan.route.value
	if roots != nil {
		root = roots[0]
	}
	if _, err := d.resolve(root); err != nil || len(roots) > 1 {
		return ""
	}
	if _, isRoute := shape.ParseRoute(root); !isRoute && argument == "request" {
		argument = ""
	}
	command := strings.Join([]string{"evidence show", d.Pin, phrase.ShellWord(root), argument}, " ")
	return " (" + what + ": " + strings.TrimSpace(command) + ")"
}

func (d *drafter) canonicalEvents() []string {
	lines := []string{"Canonical events, with their keys:"}
	for _, event := range d.Project.Contract.Events {
		lines = append(lines, "  "+event+": "+names(d.Project.Contract.Payloads[event]))
	}
	return lines
}

func (d *drafter) upstreamEvents() []string {
	events := survey.Events(d.frames.Shape)
	var lines []string
	if len(events) == 1 {
		lines = []string{"Upstream has one kind of frame, with these fields:"}
		lines = append(lines, fieldTable(d.frames.Shape, survey.Nested)...)
	} else {
		lines = []string{"Upstream's events" + d.showTip("the fields of one", d.plan.eventRoots, "EVENT") + ":"}
		for _, event := range events {
			if test := event.Test(); test != "" {
				lines = append(lines, "  when: "+test)
			} else {
				lines = append(lines, "  "+event.Name)
			}
		}
	}
	return append(lines, d.innerTags()...)
}

// innerTags lists the tags inside events, each after the tests that lead to it.
func (d *drafter) innerTags() []string {
	const maxValues, maxLines = 40, 20
	var lines []string
	for _, inner := range d.laidOut.InnerTags() {
		var values []string
		for _, value := range inner.Values {
			values = append(values, doc.Spell(value))
		}
		line := "  " + spellPath(inner.Path) + ": " + phrase.List(values, maxValues)
		if inner.Within != nil {
			line = "  in " + spellTests(inner.Within) + line[1:]
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return nil
	}
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], "  and "+phrase.Count(len(lines)-maxLines, "deeper one"))
	}
	return append([]string{"Tags inside them, which a when can test too:"}, lines...)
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
