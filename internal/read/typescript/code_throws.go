package typescript

import (
	"slices"

	"evidence/internal/read/syntax"
)

// throwingCalls are the functions that are there to throw on a bad value, by the last step of their names.
var throwingCalls = []string{"parse", "parseAsync", "assert", "BigInt", "URL", "atob", "decodeURIComponent"}

// mayRefuse reports whether the function of a transform may refuse a value. It can
// do so through its second parameter, or by throwing. One that cannot be seen may do either.
func (r *reader) mayRefuse(transform *value) bool {
	if transform.kind != functionKind {
		return !transform.outside.isGlobal("String", "Number", "Boolean", "parseInt", "parseFloat")
	}

	parameters := parametersOf(transform.function.node)
	takesRest := len(parameters) > 0 && parameters[0].Get("pattern").Is("rest_pattern")
	if len(parameters) > 1 || takesRest {
		return true
	}
	return r.mayThrow(transform.function.node, transform.function.env, map[*syntax.Node]bool{})
}

// mayThrow reports whether some code throws, or calls a function of the project that does.
func (r *reader) mayThrow(n *syntax.Node, e *env, entered map[*syntax.Node]bool) bool {
	switch {
	case n.Is("throw_statement"):
		return true
	case n.Is("call_expression") && r.callMayThrow(n.Get("function"), e, entered):
		return true
	case n.Is("new_expression") && slices.Contains(throwingCalls, n.Get("constructor").Str()):
		return true
	}

	return slices.ContainsFunc(n.Children, func(child *syntax.Node) bool {
		isCaught := n.Is("try_statement") && n.Get("handler") != nil && child.Field == "body"
		return !isCaught && r.mayThrow(child, e, entered)
	})
}

func (r *reader) callMayThrow(callee *syntax.Node, e *env, entered map[*syntax.Node]bool) bool {
	name := callee.Str()
	if callee.Is("member_expression") {
		name = callee.Get("property").Str()
	}
	if slices.Contains(throwingCalls, name) && callee.Str() != "Date.parse" {
		return true
	}
	if dottedName(callee) == nil {
		return false
	}

	called := r.evaluate(callee, e)
	if called.kind != functionKind || entered[called.function.node] {
		return false
	}
	entered[called.function.node] = true
	return r.mayThrow(called.function.node, called.function.env, entered)
}
