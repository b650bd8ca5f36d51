package typescript

import (
	"encoding/json"

	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// numberConstants are those of the language's own that schemas use as bounds.
var numberConstants = map[string]json.Number{
	"Number.MAX_SAFE_INTEGER": "9007199254740991",
	"Number.MIN_SAFE_INTEGER": "-9007199254740991",
}

// evaluateLater returns a thunk that evaluates an expression when it is first needed.
func (r *reader) evaluateLater(n *syntax.Node, e *env) *thunk {
	return lazyValue(e.at(n), func() *value { return r.evaluate(n, e) })
}

// evaluate works out an expression that is made of constants, schemas and simple
// functions. Any other expression gives an unknown.
func (r *reader) evaluate(n *syntax.Node, e *env) *value {
	at := e.at(n)
	if n == nil {
		return unknownValue(at, "an expression is missing")
	}
	if r.readsCode() {
		if v := r.codeExpression(n, e); v != nil {
			return v
		}
	}

	switch n.Kind {
	case "string", "number", "true", "false", "null", "undefined", "regex":
		return scalarValue(n, at)
	case "template_string":
		return r.templateString(n, e)
	case "array":
		return r.listValue(n, e)
	case "object":
		return r.recordValue(n, e)
	case "arrow_function", "function_expression", "function":
		return functionValue(n, e, at)
	case "identifier", "shorthand_property_identifier":
		return r.identifier(n, e)

	case "unary_expression":
		if n.Get("operator").Str() == "-" {
			return binaryOperation("-", constantValue(zero, at), r.evaluate(n.Get("argument"), e), at)
		}
	case "binary_expression":
		left := r.evaluate(n.Get("left"), e)
		right := r.evaluate(n.Get("right"), e)
		return binaryOperation(n.Get("operator").Str(), left, right, at)

	case "parenthesized_expression", "non_null_expression", "satisfies_expression":
		return r.evaluate(part(n, 0), e)
	case "as_expression":
		v := r.evaluate(part(n, 0), e)
		if hasToken(n, "const") {
			return v.asConst()
		}
		return v.withStatedType(r.typeAt(part(n, 1), e))

	case "member_expression":
		if number, ok := numberConstants[n.Text]; ok {
			return constantValue(number, at)
		}
		return r.property(r.evaluate(n.Get("object"), e), n.Get("property").Str(), at)
	case "subscript_expression":
		index := r.evaluate(n.Get("index"), e)
		if name, ok := asKey(index.constant); ok {
			return r.property(r.evaluate(n.Get("object"), e), name, at)
		}
	case "call_expression":
		if n.Get("arguments").Is("arguments") { // and not a tagged template
			return r.callValue(n, e)
		}
	}
	return unknownExpression(n, at)
}

func unknownExpression(n *syntax.Node, at shape.Place) *value {
	return unknownValue(at, "the expression %s cannot be worked out", excerpt(n))
}

// scalarValue reads a literal that has no expression inside it.
func scalarValue(n *syntax.Node, at shape.Place) *value {
	switch n.Kind {
	case "string":
		return constantValue(unquoted(n), at)
	case "number":
		if number, ok := parseNumber(n.Text); ok {
			return constantValue(number, at)
		}
	case "true", "false":
		return constantValue(n.Kind == "true", at)
	case "null":
		return constantValue(nil, at)
	case "undefined":
		return &value{kind: undefinedKind, at: at}
	case "regex":
		return &value{kind: regexpKind, constant: patternOf(n.Get("pattern").Str(), n.Get("flags").Str()), at: at}
	}
	return unknownExpression(n, at)
}

// listValue evaluates an array literal, or the arguments of a call. One spread
// that is unknown makes the whole list so, since no later index is certain.
func (r *reader) listValue(n *syntax.Node, e *env) *value {
	at := e.at(n)

	var items []*thunk
	for _, item := range n.Parts() {
		if !item.Is("spread_element") {
			items = append(items, r.evaluateLater(item, e))
			continue
		}

		spread := r.evaluate(part(item, 0), e)
		if spread.kind != listKind {
			return unknownBecause(spread.expected("a list"), at)
		}
		items = append(items, spread.items...)
		if len(items) > maxSize {
			return unknownBecause(tooLarge(at), at)
		}
	}
	return &value{kind: listKind, at: at, items: items}
}

// recordValue evaluates an object literal. A spread or a key that is unknown
// leaves the record incomplete, and its other entries still count.
func (r *reader) recordValue(n *syntax.Node, e *env) *value {
	record := &value{kind: recordKind, at: e.at(n)}
	for _, property := range n.Parts() {
		if property.Is("spread_element") {
			record.spread(r.evaluate(part(property, 0), e))
			continue
		}

		key, content := r.splitProperty(property, e)
		name, unknown := r.propertyName(key, e)
		if unknown != nil {
			record.markIncomplete(unknown)
			continue
		}
		record.setEntry(entry{name: name, value: content, at: e.at(property), marks: marksInDoc(property)})
	}
	return record
}

// splitProperty returns the key and the value of a property in an object literal.
func (r *reader) splitProperty(property *syntax.Node, e *env) (key *syntax.Node, content *thunk) {
	at := e.at(property)
	switch {
	case property.Is("pair"): // a: 1
		return property.Get("key"), r.evaluateLater(property.Get("value"), e)
	case property.Is("method_definition") && hasToken(property, "get"): // get a() {...}
		return property.Get("name"), lazyValue(at, func() *value {
			return r.apply(closure{node: property, env: e}, call{at: at, depth: e.depth})
		})
	case property.Is("method_definition"): // a() {...}
		return property.Get("name"), readyValue(functionValue(property, e, at))
	default: // a, which is short for a: a
		return property, r.evaluateLater(property, e)
	}
}

// spread adds the entries of another value to a record, as {...from} does.
func (v *value) spread(from *value) {
	if from.kind != recordKind && from.kind != undefinedKind {
		v.markIncomplete(from.expected("an object literal").firstUnknown())
	}
	for _, e := range from.entries {
		v.setEntry(e)
	}
	if from.moreEntries != nil {
		v.markIncomplete(from.moreEntries)
	}
}

// propertyName returns the name that the key of a member or an entry stands for.
// If that cannot be known, it returns a variant that says why instead.
func (r *reader) propertyName(key *syntax.Node, e *env) (name string, unknown *variant) {
	var v *value
	switch {
	case key.Is("computed_property_name"):
		v = r.evaluate(part(key, 0), e)
	case key.Is("number"): // 0x10 names the property "16"
		v = r.evaluate(key, e)
	default:
		return unquoted(key), nil
	}

	if name, ok := asKey(v.constant); ok && v.kind == constantKind {
		return name, nil
	}
	return "", v.expected("a constant key").firstUnknown()
}
