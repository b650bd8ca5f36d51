package review

import (
	"cmp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
)

// compareBindings pairs each binding with its earlier self.
//
// An event may have several, and they have no names. So those that are unchanged are paired first, then
// those with the same when, and then the rest in order. A binding that is put before two others is thus
// one change, and not three.
func (c *comparison) compareBindings(was, now *surface) {
	earlier := was.eventParts()
	later := now.eventParts()
	partner := make([]int, len(later)) // its index in earlier
	for i := range partner {
		partner[i] = -1
	}

	isPaired := make([]bool, len(earlier))
	for _, likeness := range []func(*part) string{wholeOf, testsOf, labelOf} {
		free := map[string][]int{}
		for i, p := range earlier {
			if !isPaired[i] {
				free[likeness(p)] = append(free[likeness(p)], i)
			}
		}
		for i, p := range later {
			if alike := free[likeness(p)]; partner[i] < 0 && len(alike) > 0 {
				partner[i] = alike[0]
				isPaired[alike[0]] = true
				free[likeness(p)] = alike[1:]
			}
		}
	}

	for i, p := range later {
		if partner[i] < 0 {
			c.compareParts(nil, p)
		} else {
			c.compareParts(earlier[partner[i]], p)
		}
	}
	for i, p := range earlier {
		if !isPaired[i] {
			c.compareParts(p, nil)
		}
	}
	if !slices.IsSorted(slices.DeleteFunc(partner, func(i int) bool { return i < 0 })) {
		c.add(finding.New(finding.BindingChanged,
			"%s has its bindings in another order, which is the order in which they are tried", c.name()))
	}
}

func labelOf(p *part) string { return p.label }

func wholeOf(p *part) string { return p.label + p.sorted().String() }

func testsOf(p *part) string {
	isNoTest := func(s statement) bool { return !strings.HasPrefix(s.key, "when.") }
	return wholeOf(&part{label: p.label, statements: slices.DeleteFunc(slices.Clone(p.statements), isNoTest)})
}

func (s *surface) eventParts() []*part {
	var parts []*part
	for _, binding := range s.Events {
		parts = append(parts, s.bindingPart(binding.Type, binding, nil))
	}
	return parts
}

func (s *surface) errorPart() *part {
	if s.HTTPError == nil {
		return nil
	}
	return s.bindingPart("http_error", s.HTTPError, nil)
}

func (s *surface) requestPart() *part {
	if s.Request == nil {
		return nil
	}
	p := &part{label: "request", at: s.Request.At}
	s.addMessage(p, s.Request, claimKey{})
	return p
}

// bindingPart is for a binding of an event or, if the span is not nil, for a frame of that.
func (s *surface) bindingPart(label string, binding *adapter.Binding, span *adapter.Span) *part {
	p := &part{label: label, at: binding.At}
	owner := claimKey{binding: binding, span: span}
	for _, test := range binding.When {
		said := statement{kind: alteration, key: "when." + test.String(), value: s.spellTest(test.Match)}
		p.add(s.claiming(said, claimKey{binding: binding, span: span, isTest: true}, test.Ref))
	}
	s.addMessage(p, &binding.Message, owner)

	p.add(statement{kind: alteration, key: "once", value: ifSet(binding.Once)})
	p.add(statement{kind: alteration, key: "unless", value: set(binding.Unless)})
	if binding.Merge != nil {
		p.add(statement{kind: alteration, key: "merge", value: cmp.Or(binding.Merge.By, "true")})
	}
	p.add(s.pathStatement(alteration, "run_id", owner, binding.RunID))
	p.add(s.pathStatement(addition, "total", owner, binding.Total))
	p.add(s.pathStatement(alteration, "payload", owner, binding.Payload))
	if binding.Unobserved != "" {
		p.add(statement{kind: exemption, key: "unobserved", value: doc.Compact(binding.Unobserved)})
	}
	return p
}

func (s *surface) spellTest(test eventmap.Match) string {
	switch {
	case len(test.Is) > 1 && s.isServer:
		// A server writes the first.
		values := spellEach(test.Is)
		slices.Sort(values[1:])
		return list(values)
	case test.Is != nil:
		return set(spellEach(test.Is))
	case test.Types != nil:
		return "{type: " + set(test.Types) + "}"
	case len(test.Not) == 1 && test.Not[0] == nil:
		return "{present: true}"
	}
	return "{not: " + set(spellEach(test.Not)) + "}"
}

func spellEach(values []any) []string {
	var words []string
	for _, v := range values {
		words = append(words, doc.Spell(v))
	}
	return words
}

func (s *surface) addMessage(p *part, message *adapter.Message, owner claimKey) {
	for _, constant := range message.Set {
		said := statement{kind: alteration, key: "set." + constant.String(), value: doc.Spell(constant.Value)}
		p.add(s.claiming(said, owner, constant.Ref))
	}
	for _, field := range message.Fields {
		said := statement{kind: addition, key: "fields." + field.Name, value: spellField(field)}
		p.add(s.claiming(said, owner, field.Wires...))
	}
	for _, ignored := range message.Ignore {
		said := statement{kind: alteration, key: "ignore: " + ignored.String(), at: ignored.At}
		p.statements = append(p.statements, said)
	}
	if message.Rest != nil {
		p.add(statement{kind: alteration, key: "rest", value: message.Rest.Name})
	}
}

func spellField(field adapter.Field) string {
	var conversions []string
	add := func(key, value string) {
		if value != "" {
			conversions = append(conversions, key+": "+value)
		}
	}
	add("codec", field.Codec)
	add("strip_prefix", field.StripPrefix)
	for _, pair := range field.Values {
		add(doc.Spell(pair.Wire), doc.Spell(pair.Canonical))
	}
	add("omit", set(spellEach(field.Omit)))

	if conversions == nil {
		return spellRefs(field.Wires)
	}
	return spellRefs(field.Wires) + " (" + strings.Join(conversions, ", ") + ")"
}

func spellRefs(refs []adapter.Ref) string {
	var paths []string
	for _, ref := range refs {
		paths = append(paths, ref.String())
	}
	return list(paths)
}
