package typescript

import (
	"regexp"
	"slices"
	"strings"

	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// env is where code is read: a scope, and the parameters that are bound on the way to it.
type env struct {
	scope  *scope
	outer  *env
	types  map[string]*term
	values map[string]*thunk
	depth  int // how many generics or calls it lies within
}

func (e *env) at(n *syntax.Node) shape.Place {
	if n == nil {
		return e.scope.file.At(0)
	}
	return e.scope.file.At(n.Line)
}

func (e *env) inner(depth int) *env {
	return &env{scope: e.scope, outer: e, types: map[string]*term{}, values: map[string]*thunk{}, depth: depth}
}

// with binds a parameter to one variant.
func (e *env) with(name string, v *variant) *env {
	inner := e.inner(e.depth)
	inner.types[name] = &term{list: []*variant{v}, depth: e.depth}
	return inner
}

func (e *env) parameter(name string) *term {
	for ; e != nil; e = e.outer {
		if t := e.types[name]; t != nil {
			return t
		}
	}
	return nil
}

// mentions reports whether a type uses any parameter that is bound here.
func (e *env) mentions(n *syntax.Node) bool {
	return n != nil && (len(n.Children) == 0 && e.parameter(n.Text) != nil || slices.ContainsFunc(n.Children, e.mentions))
}

// site is a piece of code under one binding of its parameters.
type site struct {
	node *syntax.Node
	env  *env
}

// typeAt is the term of a type. A parameter is its argument, and a type that
// uses no parameter is one term everywhere, so that a recursive generic comes
// back to an instantiation that is known.
func (r *reader) typeAt(n *syntax.Node, e *env) *term {
	if n.Is("type_annotation") || n.Is("default_type") {
		n = part(n, 0)
	}
	if t := e.parameter(n.Str()); t != nil {
		return t
	}
	if e.outer != nil && !e.mentions(n) {
		e = e.scope.env
	}
	if n == nil {
		return unsure(e.at(n), "a type is missing")
	}
	key := site{n, e}
	if r.types[key] == nil {
		r.types[key] = later(e.at(n), func() *term { return r.readType(n, e) })
		if r.types[key].depth = e.depth; n.Is("type_query") {
			r.types[key].subject = r.delay(part(n, 0), e)
		}
	}
	return r.types[key]
}

func (r *reader) typesAt(nodes []*syntax.Node, e *env) []*term {
	terms := make([]*term, len(nodes))
	for i, n := range nodes {
		terms[i] = r.typeAt(n, e)
	}
	return terms
}

// operands flattens A | B | C, which the grammar nests.
func operands(n *syntax.Node, kind string, into []*syntax.Node) []*syntax.Node {
	if !n.Is(kind) {
		return append(into, n)
	}
	for _, p := range n.Parts() {
		into = operands(p, kind, into)
	}
	return into
}

var predefined = map[string]shape.Type{
	"string": shape.String, "number": shape.Number, "boolean": shape.Boolean, "object": shape.Object,
	"any": shape.Any, "unknown": shape.Any, "null": shape.Null, "undefined": undefined, "void": undefined,
}

func (r *reader) readType(n *syntax.Node, e *env) *term {
	at := e.at(n)
	operand := func(i int) *term { return r.typeAt(part(n, i), e) }
	switch n.Kind {
	case "predefined_type":
		if t, ok := predefined[n.Text]; ok {
			return plain(t, at)
		}
		if n.Text == "never" {
			return of()
		}
	case "literal_type":
		return r.typeOf(r.evaluate(part(n, 0), e), true)
	case "template_literal_type":
		return r.template(n, e)
	case "parenthesized_type", "readonly_type":
		return operand(0)
	case "union_type":
		return union(at, r.typesAt(operands(n, n.Kind, nil), e)...)
	case "intersection_type":
		if t := r.meet(at, r.typesAt(operands(n, n.Kind, nil), e)...); t != nil {
			return t
		}
	case "array_type":
		return arrayOf(operand(0), at)
	case "tuple_type":
		return r.tuple(n, e)
	case "object_type":
		if clause := part(n, 0).Find("mapped_type_clause"); clause != nil {
			return r.mapped(part(n, 0), clause, e)
		}
		object := newVariant(shape.Object, at)
		r.addMembers(object, n, e)
		return object.done()
	case "index_type_query":
		return keysOf(operand(0), at)
	case "lookup_type":
		return lookup(operand(0), operand(1), at)
	case "type_query":
		v := r.evaluate(part(n, 0), e)
		return r.typeOf(v, v.kind == aConstant)
	case "type_identifier", "nested_type_identifier", "member_expression":
		return r.reference(n, nil, e)
	case "generic_type":
		return r.reference(n.Get("name"), n.Get("type_arguments").Parts(), e)
	case "conditional_type":
		return r.conditional(n, e)
	case "function_type", "constructor_type":
		return unsure(at, "it is a function")
	}
	return unsure(at, "the type %s cannot be worked out", excerpt(n))
}

func (r *reader) tuple(n *syntax.Node, e *env) *term {
	at := e.at(n)
	var slots, rest []*term
	for _, element := range n.Parts() {
		spread := element.Is("rest_type") || element.Get("name").Is("rest_pattern")
		optional := element.Is("optional_type") || element.Is("optional_parameter")
		if labelled := element.Get("type"); labelled.Is("type_annotation") {
			element = labelled
		} else if spread || optional {
			element = part(element, 0)
		}
		t := r.typeAt(element, e)
		if optional {
			t = t.or(undefined, at)
		}
		switch {
		case spread:
			rest = append(rest, lookup(t, plain(shape.Number, at), at))
		case rest != nil:
			rest = append(rest, t)
		default:
			slots = append(slots, t)
		}
	}
	if rest == nil {
		return tupleOf(slots, nil, at)
	}
	return tupleOf(slots, union(at, rest...), at)
}

// template is the strings that a template spells, or a pattern if they are not few.
func (r *reader) template(n *syntax.Node, e *env) *term {
	at := e.at(n)
	texts, holes := splitTemplate(n, "template_type")
	spelled := []string{texts[0]}
	for i, hole := range holes {
		t := r.typeAt(part(hole, 0), e)
		if v := t.doubt(); v != nil {
			return of(v)
		}
		names, doubt := keysIn(t, at)
		if doubt != nil || len(names)*len(spelled) > maxSize {
			for i, text := range texts {
				texts[i] = regexp.QuoteMeta(text)
			}
			v := newVariant(shape.String, at)
			v.Limits.Pattern = "^" + strings.Join(texts, `[\s\S]*`) + "$"
			return of(v)
		}
		var next []string
		for _, start := range spelled {
			for _, name := range names {
				if next = append(next, start+name+texts[i+1]); len(start)+len(name) > maxSize {
					return tooLarge(at)
				}
			}
		}
		spelled = next
	}
	terms := make([]*term, len(spelled))
	for i, text := range spelled {
		terms[i] = literal(text, at)
	}
	return union(at, terms...)
}

// splitTemplate gives a template's holes, and the texts around them.
func splitTemplate(n *syntax.Node, hole string) (texts []string, holes []*syntax.Node) {
	texts = []string{""}
	for _, p := range n.Parts() {
		if p.Is(hole) {
			texts, holes = append(texts, ""), append(holes, p)
		} else {
			texts[len(texts)-1] += p.Text
		}
	}
	for i, text := range texts {
		texts[i] = unescape(text)
	}
	return texts, holes
}

// addMembers gives an object the members of an interface's body or of an object type.
func (r *reader) addMembers(object *variant, body *syntax.Node, e *env) {
	for _, n := range body.Parts() {
		annotation := n.Get("type")
		switch {
		case n.Is("index_signature"):
			if n.Get("index_type").Str() != "symbol" {
				object.extra = r.typeAt(annotation, e)
			}
			continue
		case n.Is("method_signature") && n.Find("get") != nil:
			annotation = n.Get("return_type")
		case !n.Is("property_signature"):
			object.methods = true
			continue
		}
		name, doubt := r.propertyName(n.Get("name"), e)
		if doubt != nil {
			object.open(doubt)
			continue
		}
		m := member{name: name, at: e.at(n.Get("name"))}
		if m.term = plain(shape.Any, m.at); annotation != nil {
			m.term = r.typeAt(annotation, e)
		}
		if n.Find("?") != nil {
			m.term = m.term.or(undefined, m.at)
		}
		object.set(m)
	}
}
