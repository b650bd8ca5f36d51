package typescript

import (
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

func (r *reader) delay(n *syntax.Node, e *env) *thunk {
	return &thunk{at: e.at(n), load: func() *value { return r.evaluate(n, e) }}
}

func (e *env) local(name string) *thunk {
	for ; e != nil; e = e.outer {
		if t := e.values[name]; t != nil {
			return t
		}
	}
	return nil
}

// evaluate works out an expression that is made of constants, schemas and simple helpers.
func (r *reader) evaluate(n *syntax.Node, e *env) *value {
	at := e.at(n)
	if n == nil {
		return unknown(at, "an expression is missing")
	}
	switch n.Kind {
	case "string":
		return constant(word(n), at)
	case "template_string":
		texts, holes := splitTemplate(n, "template_substitution")
		v := constant(texts[0], at)
		for i, hole := range holes {
			v = arithmetic("+", arithmetic("+", v, r.evaluate(part(hole, 0), e), at), constant(texts[i+1], at), at)
		}
		return v
	case "number":
		if v, ok := parseNumber(n.Text); ok {
			return constant(v, at)
		}
	case "true", "false":
		return constant(n.Kind == "true", at)
	case "null":
		return constant(nil, at)
	case "undefined":
		return &value{kind: nothing, at: at}
	case "regex":
		if n.Get("flags") == nil {
			return &value{kind: aPattern, constant: n.Get("pattern").Str(), at: at}
		}
	case "unary_expression":
		if sign := n.Get("operator").Str(); sign == "-" {
			return arithmetic(sign, constant(zero, at), r.evaluate(n.Get("argument"), e), at)
		}
	case "binary_expression":
		return arithmetic(n.Get("operator").Str(), r.evaluate(n.Get("left"), e), r.evaluate(n.Get("right"), e), at)
	case "identifier", "shorthand_property_identifier":
		if t := e.local(n.Text); t != nil {
			return t.get()
		}
		return r.valueAt(r.resolve(e.scope, []string{n.Text}, aValue, n.Line, trail{}), n.Text, at)
	case "parenthesized_expression", "non_null_expression", "satisfies_expression":
		return r.evaluate(part(n, 0), e)
	case "as_expression":
		if n.Find("const") != nil {
			return r.evaluate(part(n, 0), e).asConst()
		}
		return r.evaluate(part(n, 0), e).as(r.typeAt(part(n, 1), e))
	case "member_expression":
		return r.property(r.evaluate(n.Get("object"), e), n.Get("property").Str(), at)
	case "subscript_expression":
		index := r.evaluate(n.Get("index"), e)
		if name, ok := keyOf(index.constant); ok {
			return r.property(r.evaluate(n.Get("object"), e), name, at)
		}
	case "array":
		return r.list(n, e)
	case "object":
		return r.record(n, e)
	case "arrow_function", "function_expression", "function":
		return &value{kind: aFunction, at: at, function: site{n, e}}
	case "call_expression":
		if n.Get("arguments").Is("arguments") {
			return r.call(n, e)
		}
	}
	return unknown(at, "the expression %s cannot be worked out", excerpt(n))
}

func arithmetic(operator string, a, b *value, at shape.Place) *value {
	for _, v := range []*value{a, b} {
		if v.kind != aConstant {
			return failed(v.not("a constant"), at)
		}
	}
	x, errX := a.number().Float64()
	y, errY := b.number().Float64()
	left, okLeft := keyOf(a.constant)
	right, okRight := keyOf(b.constant)
	if errX == nil && errY == nil {
		result, known := map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y}[operator]
		if n, ok := number(result); known && ok {
			return constant(n, at)
		}
	} else if operator == "+" && okLeft && okRight {
		if len(left)+len(right) > maxSize {
			return failed(tooLarge(at), at)
		}
		return constant(left+right, at)
	}
	return unknown(at, "the operator %s cannot be worked out", operator)
}

// list is an array literal, or a call's arguments.
func (r *reader) list(n *syntax.Node, e *env) *value {
	v := &value{kind: aList, at: e.at(n)}
	for _, item := range n.Parts() {
		if !item.Is("spread_element") {
			v.items = append(v.items, r.delay(item, e))
			continue
		}
		spread := r.evaluate(part(item, 0), e)
		if spread.kind != aList {
			return failed(spread.not("a list"), v.at)
		}
		if v.items = append(v.items, spread.items...); len(v.items) > maxSize {
			return failed(tooLarge(v.at), v.at)
		}
	}
	return v
}

func (r *reader) record(n *syntax.Node, e *env) *value {
	v := &value{kind: aRecord, at: e.at(n)}
	for _, p := range n.Parts() {
		key, at := p, e.at(p)
		var content *thunk
		switch {
		case p.Is("spread_element"):
			v.spread(r.evaluate(part(p, 0), e))
			continue
		case p.Is("pair"):
			key, content = p.Get("key"), r.delay(p.Get("value"), e)
		case p.Is("method_definition") && p.Find("get") != nil:
			key, content = p.Get("name"), &thunk{at: at, load: func() *value { return r.apply(site{p, e}, nil, e.depth, at) }}
		case p.Is("method_definition"):
			key, content = p.Get("name"), ready(&value{kind: aFunction, at: at, function: site{p, e}})
		default:
			content = r.delay(p, e)
		}
		if name, doubt := r.propertyName(key, e); doubt != nil {
			v.mayHaveMore(doubt)
		} else {
			v.set(entry{name, content, at})
		}
	}
	return v
}

func (v *value) spread(from *value) {
	if from.kind != aRecord && from.kind != nothing {
		v.mayHaveMore(from.not("an object literal").doubt())
	}
	for _, e := range from.entries {
		v.set(e)
	}
	v.mayHaveMore(from.doubt)
}
