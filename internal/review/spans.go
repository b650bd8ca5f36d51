package review

import (
	"slices"

	"evidence/internal/adapter"
	"evidence/internal/finding"
)

func (c *comparison) compareSpans(was, now *surface) {
	for _, span := range now.Spans {
		c.compareParts(was.spanPart(span.Name), now.spanPart(span.Name))
	}
	for _, span := range was.Spans {
		if now.spanPart(span.Name) == nil {
			c.compareParts(was.spanPart(span.Name), nil)
		}
	}

	// A frame that several spans name belongs to the first that can take it.
	earlier := was.spanNames()
	later := now.spanNames()
	kept := without(earlier, without(earlier, later))
	if !slices.Equal(kept, without(later, without(later, earlier))) {
		c.add(finding.New(finding.BindingChanged,
			"%s has its spans in another order, which is the order in which they are tried", c.name()))
	}
}

func (s *surface) spanNames() []string {
	var names []string
	for _, span := range s.Spans {
		names = append(names, span.Name)
	}
	return names
}

// spanPart is nil if the surface has no span of that name.
func (s *surface) spanPart(name string) *part {
	i := slices.IndexFunc(s.Spans, func(span *adapter.Span) bool { return span.Name == name })
	if i < 0 {
		return nil
	}
	span := s.Spans[i]
	owner := claimKey{span: span}
	p := &part{label: "span " + name, at: span.At}

	p.add(statement{kind: alteration, key: "in", value: span.In})
	p.add(statement{kind: alteration, key: "optional", value: ifSet(span.Optional)})
	p.add(s.framesStatement("open", span, span.Open))
	p.add(s.framesStatement("inside", span, span.Inside...))
	p.add(s.framesStatement("close", span, span.Close...))
	p.add(s.framesStatement("abort", span, span.Abort...))

	addPaths := func(key string, refs ...adapter.Ref) {
		p.add(s.claiming(statement{kind: alteration, key: key, value: spellRefs(refs)}, owner, refs...))
	}
	p.add(s.pathStatement(alteration, "key", owner, span.Key))
	addPaths("id", span.ID...)
	addPaths("text", span.Text...)
	for _, kept := range span.Keep {
		addPaths("keep", kept...)
	}
	if span.Repeat != nil {
		addPaths("repeat", span.Repeat.From, span.Repeat.To)
	}

	witness := statement{kind: alteration, key: "witness", value: spellWitness(span.Witness)}
	p.add(s.withClaims(witness, claimKey{span: span, at: span.At, wire: name}))
	return p
}

// framesStatement is for all the frames that a span names under one key.
func (s *surface) framesStatement(key string, span *adapter.Span, frames ...*adapter.Binding) statement {
	said := statement{kind: alteration, key: key}
	var spelt []string
	for _, frame := range frames {
		p := s.bindingPart(key, frame, span)
		spelt = append(spelt, p.sorted().String())
		for _, own := range p.statements {
			said.claims = append(said.claims, own.claims...)
		}
		if len(spelt) == 1 {
			said.at = p.at
			said.upstream = p.upstream()
		}
	}
	said.value = list(spelt)
	return said
}
