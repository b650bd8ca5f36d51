package adapter

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/suggest"
)

// when reads the tests that select a frame, for a binding or for a span.
func (p *parser) when(entry doc.Entry) (tests []Condition) {
	for _, test := range p.Pairs(entry) {
		if ref, ok := p.wirePath(test.Key, test.Line, frameSide); ok {
			tests = append(tests, Condition{Ref: ref, Match: p.match(test)})
		}
	}
	return tests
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
			types := strings.Join(typeNamesOfJSON, ", ")
			hint := "to test a key named type, write " + test.Key + ".type; the types are " + types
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
