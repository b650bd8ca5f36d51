package typescript

import (
	"slices"

	"evidence/internal/read/syntax"
)

// changes is what a file does to its variables after it has declared them. It goes
// by names alone, so a change to a local variable counts for all others of that name.
type changes struct {
	assignments map[string]int  // as in a = 1
	alterations map[string]bool // as in a.b = 1, or a.push(1)
}

// listMutators are the methods that change a list where it is.
var listMutators = []string{"push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill"}

// changes searches the scope's file, once.
func (s *scope) changes() *changes {
	if s.parent != nil {
		return s.parent.changes()
	}
	if s.foundChanges == nil {
		s.foundChanges = &changes{assignments: map[string]int{}, alterations: map[string]bool{}}
		s.foundChanges.search(s.tree)
	}
	return s.foundChanges
}

func (c *changes) search(n *syntax.Node) {
	switch n.Kind {
	case "assignment_expression", "augmented_assignment_expression":
		c.noteTarget(n.Get("left"))
	case "update_expression":
		c.noteTarget(n.Get("argument"))
	case "unary_expression":
		if hasToken(n, "delete") {
			c.noteTarget(n.Get("argument"))
		}
	case "call_expression":
		callee := n.Get("function")
		if slices.Contains(listMutators, callee.Get("property").Str()) {
			c.noteTarget(callee)
		}
		if callee.Str() == "Object.assign" {
			c.alterations[variableOf(part(n.Get("arguments"), 0))] = true
		}
	}
	for _, child := range n.Children {
		c.search(child)
	}
}

// noteTarget records the left side of an assignment.
func (c *changes) noteTarget(n *syntax.Node) {
	switch {
	case n.Is("identifier"), n.Is("shorthand_property_identifier_pattern"):
		c.assignments[n.Text]++
	case n.Get("object") != nil:
		c.alterations[variableOf(n)] = true
	default: // a pattern such as [a, b]
		for _, inner := range n.Parts() {
			c.noteTarget(inner)
		}
	}
}

// variableOf returns a for a.b[c], and for (a as T).b.
func variableOf(n *syntax.Node) string {
	if n == nil || n.Is("identifier") {
		return n.Str()
	}
	if n.Is("call_expression") || n.Is("object") || n.Is("array") {
		return ""
	}
	return variableOf(part(n, 0))
}

// variableValue evaluates a `const`, a `let` or a `var`, if the file leaves it as it was declared.
func (r *reader) variableValue(sym *symbol) *value {
	changes := sym.scope.changes()
	if sym.mutable && changes.assignments[sym.name] > 0 {
		return unknownValue(sym.at, "%s is assigned to after it is declared", sym.name)
	}

	v := r.declaredConstant(sym)
	isContainer := v.kind == listKind || v.kind == recordKind
	if isContainer && changes.alterations[sym.name] {
		return unknownValue(sym.at, "%s is changed after it is declared", sym.name).withStatedType(v.statedType)
	}
	return v
}

// codeExpression evaluates the forms that are read only in the user's source. It returns nil for any other.
func (r *reader) codeExpression(n *syntax.Node, e *env) *value {
	if a, ok := requiredAlias(n); ok {
		return r.valueOfTarget(r.follow(e.scope, a, valueMeaning, visited{}), excerpt(n), e.at(n))
	}

	switch {
	case isExportsObject(n) && e.scope.parent == nil:
		return &value{kind: moduleKind, at: e.at(n), module: target{module: e.scope}}
	case n.Is("sequence_expression") && part(n, 0).Is("number"): // (0, f)(x) is how compilers write f(x)
		return r.evaluate(part(n, 1), e)
	case fillsCache(n, e):
		return r.evaluate(n.Get("right"), e)
	}
	return nil
}

// fillsCache reports whether an expression is `cache ??= x`, and nothing else gives that variable a value.
func fillsCache(n *syntax.Node, e *env) bool {
	operator := n.Get("operator").Str()
	if operator != "??=" && operator != "||=" {
		return false
	}

	name := n.Get("left").Str()
	cache := e.scope.symbols[name]
	if cache == nil || !cache.mutable {
		return false
	}
	startsEmpty := slices.Contains([]string{"", "undefined", "null"}, cache.valueDecl.Get("value").Str())
	return startsEmpty && e.scope.changes().assignments[name] == 1 && !e.hasParameters()
}

// hasParameters reports whether the code lies in a function whose result may differ from call to call.
func (e *env) hasParameters() bool {
	return e != nil && (len(e.values) > 0 || e.outer.hasParameters())
}
