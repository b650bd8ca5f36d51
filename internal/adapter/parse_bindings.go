package adapter

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/suggest"
)

// bindings reads the binding of one canonical event, or a list of them.
func (p *parser) bindings(event doc.Entry) []*Binding {
	if !p.checkEvent(event.Key, event.Line) {
		return nil
	}

	items := p.Each(event)
	if len(items) == 0 {
		items = []doc.Entry{event} // an event with nothing under it is a fault, which reading it reports
	}
	var bindings []*Binding
	for _, item := range items {
		bindings = append(bindings, p.binding(event.Key, item))
	}
	return bindings
}

// checkEvent reports whether the canonical contract has an event, and records a fault if not.
func (p *parser) checkEvent(name string, line int) bool {
	_, known := p.contract.Payloads[name]
	if !known {
		p.Fail(line, suggest.Hint(name, p.contract.Events), "the canonical contract has no event %q", name)
	}
	return known
}

// binding reads one binding of an event.
func (p *parser) binding(event string, entry doc.Entry) *Binding {
	faultsBefore := len(p.Faults)
	node := p.Object(entry, "when", "set", "fields", "once", "unless", "merge", "run_id", "total", "unobserved")
	binding := p.bindingBody(event, entry)
	p.checkCanFire(binding, faultsBefore)
	p.runRules(binding, node)
	binding.RunID = p.runID(node.Entry("run_id"))
	binding.Total = p.total(node.Entry("total"), binding)
	return binding
}

// checkCanFire reports a binding that selects nothing, unless it has had another fault since the given count.
func (p *parser) checkCanFire(binding *Binding, faultsBefore int) {
	selectsNothing := binding.When == nil && binding.Fields == nil
	if selectsNothing && len(p.Faults) == faultsBefore {
		p.Fail(binding.At.Line, "give it a when or fields", "the binding of %s could never fire", binding.Type)
	}
}

// bindingBody reads what the binding of a frame has in common with that of an HTTP error.
func (p *parser) bindingBody(event string, entry doc.Entry) *Binding {
	node := entry.Value
	binding := &Binding{
		Type:       event,
		Message:    p.message(entry, event, frameSide),
		When:       p.when(node.Entry("when")),
		Unobserved: strings.TrimSpace(p.String(node.Entry("unobserved"))),
	}
	p.checkOneArray(binding)
	return binding
}

// checkOneArray checks that the fields of a binding range over one array, or over arrays
// inside each other. A binding fires once for each element. That is well defined for
// calls.*.name with calls.*.args.*.text, but not for calls.*.name with parts.*.text.
func (p *parser) checkOneArray(binding *Binding) {
	var deepest eventmap.Path
	for _, field := range binding.Fields {
		for _, wire := range field.Wires {
			array := throughLastEach(wire.Path)
			common := min(len(array), len(deepest))
			if !slices.Equal(array[:common], deepest[:common]) {
				p.Fail(wire.At.Line, "write one binding for each array",
					"%s ranges over another array than %s", wire, deepest)
			} else if len(array) > len(deepest) {
				deepest = array
			}
		}
	}
}

// throughLastEach is a path up to and with its last *. It is empty if the path has none.
func throughLastEach(path eventmap.Path) eventmap.Path {
	for i, step := range slices.Backward(path) {
		if step == eachStep {
			return path[:i+1]
		}
	}
	return nil
}
