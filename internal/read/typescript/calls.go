package typescript

import (
	"encoding/json"
	"slices"
	"strings"

	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// call is a call of a library's builder, of a schema's method or of a helper.
type call struct {
	name  string
	args  []*thunk
	at    shape.Place
	depth int
}

// arg is an argument, or undefined.
func (c call) arg(i int) *value {
	if i < len(c.args) {
		return c.args[i].get()
	}
	return &value{kind: nothing, at: c.at}
}

// schema is an argument as a schema, which is not looked at until it is needed.
func (c call) schema(i int) *term { return later(c.at, func() *term { return c.arg(i).schema() }) }

func (r *reader) call(n *syntax.Node, e *env) *value {
	args := r.list(n.Get("arguments"), e)
	if args.kind != aList {
		return args
	}
	callee := n.Get("function")
	c := call{name: callee.Get("property").Str(), args: args.items, at: e.at(n), depth: e.depth + 1}
	var f *value
	if object := callee.Get("object"); !callee.Is("member_expression") {
		f = r.evaluate(callee, e)
	} else if object.Str() == "Object" && e.local("Object") == nil && !r.resolve(e.scope, dotted(object), aValue, n.Line, trail{}).found() {
		return objectFunction(c)
	} else {
		switch receiver := r.evaluate(object, e); {
		case receiver.kind == aList && c.name == "map" && c.arg(0).kind == aFunction:
			return r.mapList(receiver, c)
		case receiver.kind == aSchema, receiver.kind == unknowable:
			return r.zodMethod(receiver, c)
		default:
			f = r.property(receiver, c.name, c.at)
		}
	}
	switch {
	case f.kind == aFunction:
		return r.apply(f.function, c.args, c.depth, c.at)
	case f.module.library != nil:
		return r.build(f.module.library, c)
	}
	return failed(f.not("a function that can be followed"), c.at)
}

func (r *reader) mapList(list *value, c call) *value {
	mapped := &value{kind: aList, at: c.at}
	for i, item := range list.items {
		index, _ := number(float64(i))
		args := []*thunk{item, ready(constant(index, c.at)), ready(list)}
		mapped.items = append(mapped.items, &thunk{at: c.at, load: func() *value { return r.apply(c.arg(0).function, args, c.depth, c.at) }})
	}
	return mapped
}

// objectFunction is Object.freeze, Object.keys, Object.values, or a note on a schema.
func objectFunction(c call) *value {
	v := c.arg(0)
	switch {
	case c.name == "freeze", isNote(c):
		return v
	case c.name != "keys" && c.name != "values":
		return unknown(c.at, "Object.%s cannot be worked out", c.name)
	case v.kind != aRecord:
		return failed(v.not("an object literal"), c.at)
	case v.doubt != nil:
		return unknown(c.at, "%s", v.doubt.Why)
	}
	list := &value{kind: aList, at: c.at}
	for _, e := range v.entries {
		if _, numeric := e.value.get().constant.(json.Number); numeric && v.frozen {
			return unknown(c.at, "it may be a numeric enum, which also holds its names")
		}
		if c.name == "keys" {
			e.value = ready(constant(e.name, e.at))
		}
		list.items = append(list.items, e.value)
	}
	return list
}

// apply follows a helper that is one expression, after any number of constants and notes.
func (r *reader) apply(f site, args []*thunk, depth int, at shape.Place) *value {
	refuse := func(why string) *value {
		return unknown(at, "it comes from the function at %s, which %s", f.env.at(f.node), why)
	}
	if !r.mayExpand(f.node, depth) {
		return refuse("calls itself without end")
	}
	if f.node.Find("async") != nil || f.node.Find("*") != nil {
		return refuse("does not return its result")
	}
	e := f.env.inner(depth)
	parameters := f.node.Get("parameters").Parts()
	if only := f.node.Get("parameter"); only != nil {
		parameters = []*syntax.Node{only}
	}
	for i, p := range parameters {
		pattern := p
		if !p.Is("identifier") {
			pattern = p.Get("pattern")
		}
		switch {
		case pattern.Is("identifier"):
			e.values[pattern.Text] = &thunk{at: at, load: func() *value {
				v := call{args: args, at: at}.arg(i)
				if v.kind == nothing && p.Get("value") != nil {
					return r.evaluate(p.Get("value"), e)
				}
				return v
			}}
		case pattern.Is("rest_pattern") && part(pattern, 0).Is("identifier"):
			e.values[part(pattern, 0).Text] = ready(&value{kind: aList, at: at, items: args[min(i, len(args)):]})
		default:
			return refuse("takes its parameters apart")
		}
	}
	body := f.node.Get("body")
	if !body.Is("statement_block") {
		return r.evaluate(body, e)
	}
	for _, n := range body.Parts() {
		if n.Is("return_statement") {
			return r.evaluate(part(n, 0), e)
		}
		if r.annotates(n, e) {
			continue
		}
		declarator := part(n, 0)
		if !n.Is("lexical_declaration") || n.Find("const") == nil || part(n, 1) != nil || !declarator.Get("name").Is("identifier") {
			break
		}
		e.values[declarator.Get("name").Text] = r.delay(declarator.Get("value"), e)
	}
	return refuse("is more than one expression")
}

// annotates reports whether a statement only adds a note to a schema.
func (r *reader) annotates(n *syntax.Node, e *env) bool {
	callee := part(n, 0).Get("function")
	if !n.Is("expression_statement") || callee.Get("object").Str() != "Object" {
		return false
	}
	return isNote(call{name: callee.Get("property").Str(), args: r.list(part(n, 0).Get("arguments"), e).items})
}

// isNote reports whether Object.assign or Object.defineProperty gives a schema
// nothing but keys that say nothing of its values.
func isNote(c call) bool {
	inert := func(key string) bool {
		return key == "title" || key == "description" || strings.HasPrefix(key, "x-") || strings.IndexAny(key, "~_") == 0
	}
	switch added := c.arg(1); {
	case c.arg(0).kind != aSchema:
		return false
	case c.name == "defineProperty":
		key, _ := added.constant.(string)
		return inert(key)
	case c.name == "assign" && len(c.args) == 2 && added.kind == aRecord && added.doubt == nil:
		return !slices.ContainsFunc(added.entries, func(e entry) bool { return !inert(e.name) })
	}
	return false
}
