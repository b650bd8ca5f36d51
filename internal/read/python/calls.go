package python

import (
	"slices"
	"strings"

	"evidence/internal/shape"
)

// results is what some built-in functions return, whatever they are given.
var results = map[string]shape.Type{
	"builtins.str": shape.String, "json.dumps": shape.String, "builtins.int": shape.Integer, "builtins.len": shape.Integer,
	"builtins.float": shape.Number, "builtins.bool": shape.Boolean,
}

// result is what a call returns, or nil if that is not known.
func (r *reader) result(call *node) []*shape.Alt {
	name := r.called(call)
	if name == "builtins.dict" && call.Get("arguments").Is("argument_list") {
		return r.dict(call, call.Get("arguments").Parts())
	}
	if t, ok := results[name]; ok {
		return r.plain(t, call)
	}
	if name == "builtins.list" || name == "builtins.sorted" {
		return shape.ArrayOf(shape.Of(r.unknown(call)...), r.at(call)).Alts()
	}
	if _, name := method(call); name == "get" && len(argumentsOf(call).plain) == 2 {
		// A scalar default is one value that the lookup may give.
		if fallback := argumentsOf(call).plain[1]; is(fallback, "string", "integer", "float", "true", "false") {
			return slices.Concat(r.unknown(call), r.value(fallback))
		}
	}
	f := r.callee(call)
	if f == nil || f.Find("async") != nil && !r.parent(call).Is("await") {
		return nil
	}
	var alts []*shape.Alt
	for _, returned := range r.returns(f) {
		if returned.Is("return_statement") {
			alts = append(alts, r.constantAt(nil, returned)...)
		} else {
			alts = append(alts, r.value(returned)...)
		}
	}
	if alts != nil && !finishes(f.Get("body")) {
		alts = append(alts, r.unknown(call)...)
	}
	return alts
}

// returns is the expressions that a function returns, and its bare returns. A generator has none.
func (r *reader) returns(f *node) []*node {
	var found []*node
	yields := false
	walk(f.Get("body"), func(n *node) bool {
		if n.Is("return_statement") {
			found = append(found, append(n.Parts(), n)[0])
		}
		yields = yields || n.Is("yield")
		return r.scopes[n] == nil
	})
	if yields {
		return nil
	}
	return found
}

// callee is the pinned function that a call runs, or nil. A decorator could put another in its place.
func (r *reader) callee(call *node) *node {
	if !call.Is("call") {
		return nil
	}
	t := r.resolve(call.Get("function"), trail{})
	if receiver, name := method(call); receiver.Str() == "self" {
		if class := r.classOf(call); class != nil {
			t = r.member(target{decl: &binding{node: class}}, name, trail{})
		}
	}
	if t.decl == nil || !t.decl.node.Is("function_definition") || t.decl.node.Broken ||
		slices.ContainsFunc(r.decorators(t.decl.node), func(d *node) bool { return d.Text != "staticmethod" }) {
		return nil
	}
	return t.decl.node
}

func (r *reader) classOf(n *node) *node {
	for n != nil && !n.Is("class_definition") {
		n = r.parent(n)
	}
	return n
}

// passedTo is the parameter of a pinned function that receives an argument, or nil.
func (r *reader) passedTo(arg *node) *binding {
	list, name := r.parent(arg), ""
	if list.Is("keyword_argument") {
		list, name = r.parent(list), list.Get("name").Str()
	}
	call := r.parent(list)
	f := r.callee(call)
	if f == nil || !list.Is("argument_list") {
		return nil
	}
	if name == "" {
		args := argumentsOf(call)
		i := slices.Index(args.plain, arg)
		if receiver, _ := method(call); receiver.Str() == "self" && r.decorators(f) == nil {
			i++
		}
		parameters := f.Get("parameters").Parts()
		if args.spread || i >= len(parameters) || slices.ContainsFunc(parameters[:i+1], func(p *node) bool { return strings.HasPrefix(p.Text, "*") || p.Text == "/" }) {
			return nil
		}
		name = parameterName(nth(parameters, i))
	}
	if found := r.scopes[f].names[name]; found != nil && r.parent(found[0].node).Is("parameters") {
		return found[0]
	}
	return nil
}
