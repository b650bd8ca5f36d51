package adapter

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

// This file reads the keys that speak of a whole run, and not of one frame: which frames
// are its own, and which of its events depend on others.

// links reads a surface's match.
func (p *parser) links(entry doc.Entry) []Link {
	var links []Link
	for _, pair := range p.Pairs(entry) {
		p.Require(entry, pair.Key)
		frame := p.keyAsFramePath("match", pair)
		text := p.String(pair)
		if frame == nil || text == "" {
			continue
		}
		request, ok := p.wirePath(text, pair.Line, requestSide)
		if ok && OutsideBody(request.Path) {
			p.Fail(pair.Line, "name a path in the request's body", "a message on a connection has no %s", text)
		} else if ok {
			links = append(links, Link{Frame: *frame, Request: request})
		}
	}
	return links
}

// checkLinks checks that each request has the values that its frames are tied to.
func (p *parser) checkLinks(s *Surface) {
	for _, link := range s.Links {
		if !s.HasRequestRoot() {
			p.failNoRequestRoot(link.Request.At.Line)
			return
		}
		holdsLink := func(ref Ref) bool { return shape.HasPrefix(link.Request.Path, ref.Path) }
		if s.Request != nil && !slices.ContainsFunc(s.Request.fieldWires(), holdsLink) {
			p.Fail(link.Request.At.Line, "bind a field of the request to it",
				"match ties frames to %s, which no field of the request carries", link.Request)
		}
	}
}

// runID reads the path of a run's id, for a surface or for one of its bindings.
func (p *parser) runID(entry doc.Entry) *Ref {
	if entry.Value.Is(doc.List) {
		p.Fail(entry.Line, "name one here, and give a binding whose frames have another its own run_id",
			"run_id is one path")
		return nil
	}
	return p.singleFramePath(entry)
}

// runRules reads a binding's once, unless and merge.
func (p *parser) runRules(binding *Binding, node *doc.Node) {
	binding.Once = p.Bool(node.Entry("once"))

	unless := node.Entry("unless")
	binding.Unless = p.Strings(unless)
	for _, event := range binding.Unless {
		p.checkEvent(event, unless.Line)
	}

	merge := node.Entry("merge")
	binding.Merge = p.merge(binding, merge)
	switch {
	case binding.Merge == nil:
	case slices.Contains(p.contract.Terminal, binding.Type):
		p.Fail(merge.Line, "remove merge", "the frames of %s add up already, since it ends a run", binding.Type)
	case binding.Once:
		p.Fail(merge.Line, "keep one of them", "once would drop every part that merge is to add")
	}
}

// merge reads true, or the field whose value the parts of one event share.
func (p *parser) merge(binding *Binding, entry doc.Entry) *eventmap.Merge {
	if entry.Value.Is(doc.Bool) {
		if entry.Value.True() {
			return &eventmap.Merge{}
		}
		return nil
	}
	by := p.String(entry)
	if by == "" {
		return nil
	}

	var bound []string
	for _, field := range binding.Fields {
		bound = append(bound, field.Name)
	}
	if !slices.Contains(bound, by) {
		p.Fail(entry.Line, "name one of its fields, or write true for one event in a run; "+suggest.Hint(by, bound),
			"merge names %q, which the binding does not have", by)
	}
	return &eventmap.Merge{By: by}
}

// checkRunRules checks the rules of a surface's bindings against each other.
func (p *parser) checkRunRules(s *Surface) {
	mergedBy := map[string]string{}
	for _, binding := range s.Events {
		if binding.RunID != nil && s.RunID == nil {
			p.Fail(binding.RunID.At.Line, "name the most usual path as the surface's run_id",
				"a binding's run_id takes the place of the surface's, and there is none")
		}
		for _, event := range binding.Unless {
			givesIt := func(other *Binding) bool { return other.Type == event && other != binding }
			if !slices.ContainsFunc(s.Events, givesIt) {
				p.Fail(binding.At.Line, "for an event that must not repeat, write once: true",
					"unless names %s, which no other binding gives", event)
			}
		}
		if binding.Merge == nil {
			continue
		}
		if by, isMerged := mergedBy[binding.Type]; isMerged && by != binding.Merge.By {
			p.Fail(binding.At.Line, "give them the same merge", "the bindings of %s merge in two ways", binding.Type)
		}
		mergedBy[binding.Type] = binding.Merge.By
	}
}

// usualFailure is the event of an HTTP error, unless the definition names another.
const usualFailure = "failed"

// httpError reads how a surface takes the body of an error status.
func (p *parser) httpError(s *Surface, entry doc.Entry) {
	if entry.Value == nil {
		return
	}
	faultsBefore := len(p.Faults)
	node := p.Object(entry, "event", "schema", "when", "set", "fields", "unobserved")
	event := cmp.Or(p.String(node.Entry("event")), usualFailure)
	if !slices.Contains(p.contract.Terminal, event) {
		p.Fail(entry.Line, "add event: and one of "+strings.Join(p.contract.Terminal, ", "),
			"an HTTP error must end the run, and the canonical contract has no terminal event %q", event)
		return
	}

	s.ErrorSchema = p.schemas(node.Entry("schema"))
	s.HTTPError = p.bindingBody(event, entry)
	p.checkCanFire(s.HTTPError, faultsBefore)
	for _, ref := range s.HTTPError.fieldWires() {
		if slices.Contains(ref.Path, eachStep) {
			p.Fail(ref.At.Line, "use an index", "an error is one event, so its path cannot hold *")
		}
	}
}

// checkPathFields checks that each path:NAME of a request is a parameter of the surface's route.
func (p *parser) checkPathFields(s *Surface) {
	var names []string
	if s.Route != nil {
		names = eventmap.NewTemplate(s.Route.Claimed.Path).Names()
	}
	inPath := s.Request.PathParameters()
	for _, name := range slices.Sorted(maps.Keys(inPath)) {
		if !slices.Contains(names, name) {
			p.Fail(inPath[name].Line, "write {"+name+"} in the route, where the value goes",
				"the surface's route has no parameter %q", name)
		}
	}
}
