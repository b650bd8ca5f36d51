package draft

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/draft/guess"
	"evidence/internal/report"
)

var preface = []string{
	"# A draft. Upstream has what each line names, but what it means is a guess: read each line that is",
	"# marked " + proposedMark + ", and take the mark away. A line that is marked " + unsureMark +
		" is only a candidate.",
}

// page writes the plan, and then some paragraphs of comments.
func (p *plan) page(guide [][]string) *page {
	surface := slices.Concat(
		settingLines(&p.route),
		[]*line{group("routes", settingLines(&p.eventsRoute)...)},
		[]*line{rootsLine("request_schema", p.requestRoots), rootsLine("event_schema", p.eventRoots)},
		settingLines(p.otherRoots...),
		settingLines(&p.stream),
		[]*line{group("sse", settingLines(p.sse...)...)},
		settingLines(p.markers...),
		[]*line{
			p.capturesLine(),
			group("code", settingLines(p.code...)...),
			messageLine("request", p.request, nil),
			p.eventsLine(),
			messageLine("http_error", p.httpError, p.errorSchemaLine()),
			p.exceptionsLine(),
		},
	)

	out := &page{lines: slices.Clone(preface), doubts: map[int]*string{}}
	for _, top := range []*line{
		{text: "pin: " + doc.Spell(p.pin), isGiven: true},
		{text: "role: " + p.role, isGiven: true},
		group("imports", settingLines(p.imports...)...),
		group("surfaces", group(doc.Spell(p.surface), surface...)),
	} {
		out.add(top, "", false, nil)
	}
	for _, paragraph := range guide {
		out.addText("")
		for _, text := range paragraph {
			out.addText("    # " + report.Plain(text))
		}
	}
	return out
}

func settingLines(settings ...*setting) []*line {
	var lines []*line
	for _, s := range settings {
		if s.key == "" {
			continue
		}
		value := s.value
		if !s.isYAML {
			value = spellText(value)
		}
		text := doc.Spell(s.key) + ": " + value
		lines = append(lines, &line{text: text, basis: s.basis, isGiven: s.isGiven, doubt: &s.doubt})
	}
	return lines
}

func rootsLine(key string, roots []string) *line {
	if len(roots) == 1 {
		return &line{text: key + ": " + spellRoot(roots[0]), isGiven: true}
	}
	var items []*line
	for _, root := range roots {
		items = append(items, &line{text: "- " + spellRoot(root), isGiven: true})
	}
	return group(key, items...)
}

func (p *plan) capturesLine() *line {
	var items []*line
	for _, pattern := range p.captures {
		items = append(items, &line{text: "- " + spellText(pattern), isGiven: true})
	}
	return group("captures", items...)
}

func (p *plan) errorSchemaLine() *line {
	if p.errorSchema == "" {
		return nil
	}
	return &line{text: "schema: " + spellText(p.errorSchema)}
}

// messageLine writes a request, or the body of an error.
func messageLine(key string, binding *guess.Binding, first *line) *line {
	if binding == nil {
		return nil
	}
	holder := group(key, append([]*line{first}, bindingLines(binding)...)...)
	holder.doubt = &binding.Doubt
	return holder
}

func (p *plan) eventsLine() *line {
	var events []*line
	for i, binding := range p.events {
		if i == 0 || binding.Event != p.events[i-1].Event {
			events = append(events, &line{text: doc.Spell(binding.Event) + ":", isGiven: true})
		}
		event := events[len(events)-1]
		event.children = append(event.children, listItem(&binding.Doubt, bindingLines(binding)))
	}
	return group("events", events...)
}

// listItem makes some keys one item of a list. The first key and the dash share a line.
func listItem(doubt *string, keys []*line) *line {
	item := *keys[0]
	item.text = "- " + item.text
	item.doubt = doubt
	item.children = nil
	for _, child := range keys[0].children {
		deeper := *child
		deeper.text = "  " + deeper.text
		item.children = append(item.children, &deeper)
	}
	item.children = append(item.children, keys[1:]...)
	return &item
}

func bindingLines(binding *guess.Binding) []*line {
	var when, set, fields, options []*line
	if binding.When != nil {
		when = []*line{{text: "when: " + spellTests(binding.When)}}
	}
	for _, constant := range binding.Set {
		text := spellPath(constant.Path) + ": " + spellValue(constant.Value)
		set = append(set, &line{text: text, basis: constant.Basis, doubt: &constant.Doubt})
	}
	for _, field := range binding.Fields {
		l := &line{text: spellPath(eventmap.FieldPath(field.Name)) + ": " + spellField(field)}
		if !field.IsVital {
			l.doubt = &field.Doubt
		}
		fields = append(fields, l)
	}
	if binding.Once {
		options = append(options, &line{text: "once: true", basis: "every frame may have it"})
	}
	if binding.Merge {
		options = append(options, &line{text: "merge: true", basis: "it may come more than once"})
	}
	lines := slices.Concat(when, []*line{group("set", set...), group("fields", fields...)}, options)
	return slices.DeleteFunc(lines, func(l *line) bool { return l == nil })
}

func (p *plan) exceptionsLine() *line {
	var items []*line
	for _, e := range p.exceptions {
		if e.fault == "" {
			items = append(items, listItem(&e.fault, e.lines()))
		}
	}
	return group("exceptions", items...)
}
