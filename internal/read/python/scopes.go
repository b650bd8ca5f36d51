package python

import (
	"slices"

	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
)

// scope is a module, a class, a function or a comprehension.
type scope struct {
	file  *source.File
	node  *node
	outer *scope
	names map[string][]*binding
	order []string
	stars []*binding // from m import *

	foreign map[string]*scope  // names declared global or nonlocal, with the scope to look in
	uses    map[string][]*node // a module's identifiers that stand for a value
	applied int                // how many edits of a module's dicts have been worked out
}

// binding is one place where a name gets a value.
type binding struct {
	name  string
	in    *scope
	node  *node // the statement, the parameter or the clause
	value *node // nil unless it is a plain assignment or a type statement

	module, member string // what an import names

	edits []edit // nil until they are looked for
}

// spot is where a node stands.
type spot struct {
	parent     *node
	in         *scope
	start, end int // its order among the nodes, and that of the last one within it
}

func (r *reader) module(f *source.File) (*scope, error) {
	if r.modules[f] == nil {
		tree, err := syntax.Parse(f, syntax.Python)
		if err != nil {
			return nil, err
		}
		m := &scope{file: f, node: tree, names: map[string][]*binding{}, uses: map[string][]*node{}}
		r.modules[f] = m
		r.adopt(tree, nil, m)
	}
	return r.modules[f], nil
}

func (s *scope) top() *scope {
	for s.outer != nil {
		s = s.outer
	}
	return s
}

func (r *reader) parent(n *node) *node { return r.spots[n].parent }

// holds reports whether inner is outer or lies within it.
func (r *reader) holds(outer, inner *node) bool {
	o, i := r.spots[outer], r.spots[inner]
	return o.start <= i.start && i.start <= o.end
}

// adopt records where each node of a tree stands, and the names that it binds.
func (r *reader) adopt(n, parent *node, in *scope) {
	here := spot{parent: parent, in: in, start: len(r.spots)}
	r.spots[n] = here
	r.bind(n, in)
	inner, whole := in, is(n, "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
	if whole || n.Named && is(n, "function_definition", "class_definition", "lambda") {
		inner = &scope{file: in.file, node: n, outer: in, names: map[string][]*binding{}}
		r.scopes[n] = inner
		for _, p := range n.Get("parameters").Parts() {
			inner.add(&binding{name: parameterName(p), node: p})
		}
		for _, p := range n.Get("type_parameters").Parts() {
			inner.add(&binding{name: p.Text, node: p})
		}
	}
	if n.Is("identifier") && n.Field != "attribute" && n.Field != "name" {
		in.top().uses[n.Text] = append(in.top().uses[n.Text], n)
	}
	for _, c := range n.Children {
		if whole || c.Field == "body" {
			r.adopt(c, n, inner)
		} else {
			r.adopt(c, n, in)
		}
	}
	here.end = len(r.spots) - 1
	r.spots[n] = here
}

func parameterName(p *node) string {
	for p != nil && !p.Is("identifier") {
		p = nth(p.Parts(), 0)
	}
	return p.Str()
}

func (s *scope) add(b *binding) {
	if home := s.foreign[b.name]; home != nil {
		for s = home; s.outer != nil && s.names[b.name] == nil; {
			s = s.outer
		}
	}
	if b.in = s; s.names[b.name] == nil {
		s.order = append(s.order, b.name)
	}
	s.names[b.name] = append(s.names[b.name], b)
}

func (r *reader) bind(n *node, in *scope) {
	switch n.Kind {
	case "assignment":
		value := n.Get("right")
		for value.Is("assignment") {
			value = value.Get("right")
		}
		if left := n.Get("left"); value != nil && left.Is("identifier") {
			in.add(&binding{name: left.Text, node: n, value: value})
		} else if value != nil {
			in.unpack(left, n)
		}
	case "named_expression":
		in.add(&binding{name: n.Get("name").Str(), node: n, value: n.Get("value")})
	case "augmented_assignment":
		if n.Get("operator").Str() != "|=" { // that one is an edit of the same dict
			in.unpack(n.Get("left"), n)
		}
	case "for_statement", "for_in_clause":
		in.unpack(n.Get("left"), n.Get("left"))
	case "as_pattern_target":
		in.unpack(n, n)
	case "case_pattern":
		if name := n.Find("dotted_name"); len(name.Parts()) == 1 {
			in.add(&binding{name: name.Text, node: n})
		}
	case "function_definition", "class_definition":
		in.add(&binding{name: n.Get("name").Str(), node: n})
	case "type_alias_statement":
		name, _ := subscripted(nth(n.Parts(), 0))
		in.add(&binding{name: name.Str(), node: n, value: nth(n.Parts(), 1)})
	case "import_statement", "import_from_statement":
		in.imported(n)
	case "global_statement", "nonlocal_statement":
		if in.foreign == nil {
			in.foreign = map[string]*scope{}
		}
		for _, name := range n.Parts() {
			if in.foreign[name.Text] = in.outer; n.Is("global_statement") {
				in.foreign[name.Text] = in.top()
			}
		}
	}
}

// unpack binds the names of a pattern to values that are not known.
func (s *scope) unpack(pattern, at *node) {
	walk(pattern, func(n *node) bool {
		if n.Is("identifier") {
			s.add(&binding{name: n.Text, node: at})
		}
		return !is(n, "attribute", "subscript")
	})
}

func (s *scope) imported(n *node) {
	from := n.Get("module_name").Str()
	if n.Find("wildcard_import") != nil {
		s.stars = append(s.stars, &binding{in: s, node: n, module: from})
	}
	for _, c := range n.Children {
		if c.Field != "name" {
			continue
		}
		name, as := parameterName(c), parameterName(c)
		if c.Is("aliased_import") {
			name, as = c.Get("name").Str(), c.Get("alias").Str()
		}
		if from == "" {
			s.add(&binding{name: as, node: n, module: name})
		} else {
			s.add(&binding{name: as, node: n, module: from, member: name})
		}
	}
}

// reaching is the bindings whose value an identifier may have where it stands.
func (r *reader) reaching(use *node) []*binding {
	found, done := r.reach[use]
	if done {
		return found
	}
	here := r.spots[use].in
	for s := here; s != nil && found == nil; s = s.outer {
		all := s.names[use.Text]
		switch {
		case !s.node.Is("class_definition"):
			found = r.live(all, use)
		case s == here: // a method does not see its class's names, and a field does not see itself
			found = r.live(all, use)
			found = slices.DeleteFunc(slices.Clone(found), func(b *binding) bool { return b.value != nil && !r.before(b.node, use) })
			if len(found) == 0 {
				found = nil
			}
		}
	}
	r.reach[use] = found
	return found
}

func (r *reader) before(a, b *node) bool { return r.spots[a].end < r.spots[b].start }

// live drops the bindings that are surely overwritten, or not yet made, at a use.
func (r *reader) live(all []*binding, use *node) []*binding {
	if len(all) < 2 {
		return all
	}
	home := all[0].in
	for s := r.spots[use].in; s != home; s = s.outer {
		if is(s.node, "function_definition", "lambda") {
			return all // a closure may run at any time
		}
	}
	var last *node
	for _, b := range all {
		if r.before(b.node, use) && r.certain(b, use) {
			last = b.node
		}
	}
	var found []*binding
	for _, b := range all {
		earlier := r.before(b.node, use) && (last == nil || !r.before(b.node, last)) && !r.exclusive(b.node, use)
		if earlier || r.loopsBack(b.node, use, last) || r.spots[b.node].in.foreign[b.name] != nil {
			found = append(found, b)
		}
	}
	if found == nil {
		return all
	}
	return found
}

// certain reports whether a binding is made on every way to a later use.
func (r *reader) certain(b *binding, use *node) bool {
	switch p := r.parent(b.node); kindOf(p) {
	case "expression_statement", "decorated_definition":
		return r.holds(r.parent(p), use)
	case "for_statement":
		return r.holds(p.Get("body"), use)
	default:
		return is(p, "block", "module") && r.holds(p, use)
	}
}

// loopsBack reports whether a loop can carry a binding round to a use without passing last.
func (r *reader) loopsBack(made, use, last *node) bool {
	for p := r.parent(use); p != nil && (last == nil || !r.holds(p, last)); p = r.parent(p) {
		if is(p, "for_statement", "while_statement") && r.holds(p, made) {
			return true
		}
	}
	return false
}

// exclusive reports whether two nodes lie on different branches of one if or match.
func (r *reader) exclusive(a, b *node) bool {
	for p := r.parent(a); p != nil; a, p = p, r.parent(p) {
		if r.holds(p, b) {
			return a.Is("case_clause") || p.Is("if_statement") && a.Field == "consequence" && !r.holds(p.Get("condition"), b) ||
				p.Is("if_statement") && a.Field == "alternative" && !r.holds(p.Get("condition"), b)
		}
	}
	return false
}

// uses is the identifiers that may stand for a binding's value.
func (r *reader) uses(b *binding) []*node {
	var found []*node
	for _, use := range b.in.top().uses[b.name] {
		p := r.parent(use)
		binds := use.Field == "left" && is(p, "assignment", "for_statement", "for_in_clause") ||
			is(p, "pattern_list", "tuple_pattern", "as_pattern_target", "parameters", "typed_parameter", "nonlocal_statement", "global_statement")
		if !binds && r.holds(b.in.node, use) && slices.Contains(r.reaching(use), b) {
			found = append(found, use)
		}
	}
	return found
}

// boundAt is the binding that an assignment or a loop's target makes for a name, or nil.
func (r *reader) boundAt(at, name *node) *binding {
	for s := r.spots[at].in; s != nil && name.Is("identifier"); s = s.outer {
		for _, b := range s.names[name.Text] {
			if b.node == at {
				return b
			}
		}
	}
	return nil
}

// storedIn is the variable to which an expression is assigned, or nil.
func (r *reader) storedIn(n *node) *binding {
	switch p := r.parent(n); {
	case p.Is("assignment") && n.Field == "right":
		return r.boundAt(p, p.Get("left"))
	case p.Is("named_expression") && n.Field == "value":
		return r.boundAt(p, p.Get("name"))
	}
	return nil
}

// outermost is the largest expression that may have n's value as its own.
func (r *reader) outermost(n *node) *node {
	for {
		p := r.parent(n)
		if !is(p, "parenthesized_expression", "boolean_operator", "await") && (!p.Is("conditional_expression") || nth(p.Parts(), 1) == n) {
			return n
		}
		n = p
	}
}
