package draft

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/draft/guess"
	"evidence/internal/report"
)

// plan is a definition with one surface. A part that has a doubt is written as a comment.
type plan struct {
	pin, role, surface string
	imports            []*setting

	route, eventsRoute       setting
	requestRoots, eventRoots []string // each as the user would type it
	otherRoots               []*setting
	stream                   setting
	sse                      []*setting
	markers                  []*setting
	captures                 []string

	request     *guess.Binding
	events      []*guess.Binding
	httpError   *guess.Binding
	errorSchema string
	code        []*setting
	exceptions  []*exception
}

// setting is a key with its value. One with no key is left out.
type setting struct {
	key     string
	value   string
	isYAML  bool   // the value is spelled already
	isGiven bool   // the user has asked for it
	basis   string // what suggests it, where that is not plain
	doubt   string
}

// summary says what the plan proposes.
func (p *plan) summary() report.Proposal {
	summary := report.Proposal{
		Surface: p.surface,
		Stream:  cmp.Or(p.stream.value, eventmap.JSON),
		Request: []string{},
		Events:  []string{},
		Types:   []string{},
		Unsure:  p.page(nil).unsure,
	}
	if p.request != nil && p.request.IsLive() {
		for _, field := range p.request.Fields {
			if field.Doubt == "" {
				summary.Request = append(summary.Request, field.Name)
			}
		}
	}
	for _, binding := range p.events {
		if binding.IsLive() && !slices.Contains(summary.Events, binding.Event) {
			summary.Events = append(summary.Events, binding.Event)
		}
	}
	for _, s := range p.code {
		if s.doubt == "" {
			summary.Types = append(summary.Types, s.value)
		}
	}
	return summary
}
