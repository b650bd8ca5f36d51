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

func (p *parser) when(entry doc.Entry) (tests []Condition) {
	for _, test := range p.Pairs(entry) {
		if ref, ok := p.wirePath(test.Key, test.Line, frameSide); ok {
			tests = append(tests, Condition{Ref: ref, Match: p.match(test)})
		}
	}
	return tests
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

// match reads what one test of a when asks of its value. An absent value counts as null,
// so every form but the last comes down to a list that the value is in, or is not in:
//
//	text              is one of [text]
//	[text, note]      is one of [text, note]
//	{not: text}       is none of [text]
//	{present: true}   is none of [null]
//	{present: false}  is one of [null]
//	{type: string}    is of that type
func (p *parser) match(test doc.Entry) eventmap.Match {
	node := test.Value
	switch {
	case !isCollection(node):
		return eventmap.Match{Is: []any{node.Value()}}
	case isListOfConstants(node):
		return eventmap.Match{Is: node.Value().([]any)}
	case node.Is(doc.Map) && len(node.Entries) == 1:
		return p.operatorMatch(test)
	}
	p.failUnreadableTest(test)
	return eventmap.Match{}
}

func isListOfConstants(node *doc.Node) bool {
	items := node.Items()
	isNested := func(item doc.Entry) bool { return isCollection(item.Value) }
	return len(items) > 0 && !slices.ContainsFunc(items, isNested)
}

// operatorMatch reads a test that is a mapping with one key.
func (p *parser) operatorMatch(test doc.Entry) eventmap.Match {
	operator := test.Value.Entries[0]
	switch {
	case operator.Key == "not":
		inner := p.match(operator)
		if inner.Types != nil {
			p.Fail(test.Line, "list the types that it may have, as in {type: [array, object]}",
				"a test of a type cannot go inside not")
		}
		return eventmap.Match{Is: inner.Not, Not: inner.Is}

	case operator.Key == "type":
		return eventmap.Match{Types: p.jsonTypes(test)}

	case operator.Key == "present" && operator.Value.Is(doc.Bool):
		if operator.Value.True() {
			return eventmap.Match{Not: []any{nil}}
		}
		return eventmap.Match{Is: []any{nil}}

	case isMisspeltOperator(operator.Key):
		p.Object(test, operators...) // it reports the key, with the right spelling

	default:
		p.failUnreadableTest(test)
	}
	return eventmap.Match{}
}

// jsonTypes reads the name of a type, or a list of them, under a test's one key.
func (p *parser) jsonTypes(test doc.Entry) []string {
	operator := test.Value.Entries[0]
	var names []string
	for _, item := range p.Each(operator) {
		name := item.Value.Str()
		if item.Value.Is(doc.Null) {
			name = "null"
		}
		if !slices.Contains(typeNamesOfJSON, name) {
			hint := "to test a key named type, write " + test.Key + ".type; the types are " + strings.Join(typeNamesOfJSON, ", ")
			p.Fail(item.Line, hint, "%q is no type of JSON", name)
		}
		names = append(names, name)
	}
	if names == nil {
		p.failUnreadableTest(test)
	}
	return names
}

var operators = []string{"not", "present", "type"}

func isMisspeltOperator(key string) bool {
	return !slices.Contains(operators, key) && suggest.Nearest(key, operators, 1) != nil
}

func (p *parser) failUnreadableTest(test doc.Entry) {
	const hint = "write a constant, a list of them, {not: …}, {present: true} or {type: …}; " +
		"a deeper key goes in the path, as in item.type"
	p.Fail(test.Line, hint, "the test on %s cannot be read", test.Key)
}
