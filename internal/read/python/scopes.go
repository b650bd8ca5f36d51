package python

import (
	"evidence/internal/read/source"
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// scope is a namespace: a module, a class, a function or a comprehension.
type scope struct {
	file  *source.File
	node  *node  // the node that opens it
	outer *scope // nil for a module

	names       map[string][]*binding // every binding of each name, in source order
	order       []string              // the names, in the order of their first bindings
	starImports []*binding            // each "from m import *"
	starIndex   *starIndex            // kept by starsThatMayHave

	// nonlocals has the names that are declared global or nonlocal here, each
	// with the scope in which the search for its variable starts.
	nonlocals map[string]*scope
	// remote has those of its bindings that are made under such a declaration.
	remote map[string][]*binding

	// Only a module has these.
	identifiers  map[string][]*node // each identifier that may stand for a variable, by its name
	editsApplied int                // counts up to maxEdits
}

// module returns the outermost scope round s.
func (s *scope) module() *scope {
	for s.outer != nil {
		s = s.outer
	}
	return s
}

// location is where a node stands in its tree.
//
// Nodes are numbered in source order, each before its children. In "f(x)", if
// the call is 7, then f is 8, the argument list is 9, and "(", x and ")" are 10
// to 12. The call spans 7 to 12, so two comparisons tell whether it holds a node.
type location struct {
	parent *node
	scope  *scope
	start  int // its own number
	end    int // the number of the last node within it
}

// module parses a file, once, and returns its scope.
func (r *reader) module(f *source.File) (*scope, error) {
	if module := r.modules[f]; module != nil {
		return module, nil
	}

	tree, err := syntax.Parse(f, syntax.Python)
	if err != nil {
		return nil, err
	}

	module := &scope{
		file:        f,
		node:        tree,
		names:       map[string][]*binding{},
		identifiers: map[string][]*node{},
	}
	r.modules[f] = module
	r.scan(tree, nil, module)
	return module, nil
}

// scan records the location of each node of a tree, the scopes that it opens and the names that it binds.
func (r *reader) scan(n, parent *node, current *scope) {
	here := location{parent: parent, scope: current, start: len(r.locations)}
	r.locations[n] = here
	current.bindNamesOf(n)

	// The b of a.b, or of f(b=1), is not a variable.
	if n.Is("identifier") && n.Field != "attribute" && n.Field != "name" {
		module := current.module()
		module.identifiers[n.Text] = append(module.identifiers[n.Text], n)
	}

	inner := current
	isComprehension := isOneOf(n,
		"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
	// The keyword lambda has the same kind as the expression, but it is not named.
	isDefinition := n.Named && isOneOf(n, "function_definition", "class_definition", "lambda")
	if isComprehension || isDefinition {
		inner = r.openScope(n, current)
	}

	for _, child := range n.Children {
		// A definition's bases, annotations and defaults belong to the scope round it.
		if isComprehension || child.Field == "body" {
			r.scan(child, n, inner)
		} else {
			r.scan(child, n, current)
		}
	}

	here.end = len(r.locations) - 1
	r.locations[n] = here
}

// openScope makes the scope of a definition or a comprehension, with its parameters bound.
func (r *reader) openScope(n *node, outer *scope) *scope {
	s := &scope{file: outer.file, node: n, outer: outer, names: map[string][]*binding{}}
	r.scopes[n] = s

	for _, parameter := range n.Get("parameters").Parts() {
		s.add(&binding{name: firstIdentifier(parameter), node: parameter})
	}
	for _, parameter := range n.Get("type_parameters").Parts() {
		s.add(&binding{name: parameter.Text, node: parameter})
	}
	return s
}

func (r *reader) opensScope(n *node) bool     { return r.scopes[n] != nil }
func (r *reader) scopeOf(n *node) *scope      { return r.locations[n].scope }
func (r *reader) fileOf(n *node) *source.File { return r.scopeOf(n).file }
func (r *reader) at(n *node) shape.Place      { return r.fileOf(n).At(n.Line) }
func (r *reader) parent(n *node) *node        { return r.locations[n].parent }
func (r *reader) grandparent(n *node) *node   { return r.parent(r.parent(n)) }

// contains reports whether inner is outer or lies within it.
func (r *reader) contains(outer, inner *node) bool {
	span := r.locations[outer]
	position := r.locations[inner].start
	return span.start <= position && position <= span.end
}

// precedes reports whether a ends before b starts.
func (r *reader) precedes(a, b *node) bool {
	return r.locations[a].end < r.locations[b].start
}

// enclosing returns the nearest node of a kind that is n or holds it, or nil.
func (r *reader) enclosing(n *node, kind string) *node {
	for n != nil && !n.Is(kind) {
		n = r.parent(n)
	}
	return n
}

// wholeStatement returns the statement that a definition or an assignment
// forms. The grammar wraps an assignment, and a definition that has decorators.
func (r *reader) wholeStatement(n *node) *node {
	if parent := r.parent(n); isOneOf(parent, "expression_statement", "decorated_definition") {
		return parent
	}
	return n
}

// isUnconditional reports whether a definition or an assignment stands in a
// scope's own block, and not under an if, a try or a loop.
func (r *reader) isUnconditional(n *node, s *scope) bool {
	block := r.parent(r.wholeStatement(n))
	if block == s.node {
		return true
	}
	return block != nil && block == s.node.Get("body")
}
