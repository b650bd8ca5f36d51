package typescript

import (
	"slices"

	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// env is the environment in which code is read: its scope, and what the
// parameters around it stand for. To read Box<string>, the reader reads the body
// of Box<T> in an env that binds T to string. A function's body is read likewise.
type env struct {
	scope  *scope
	outer  *env              // nil at the top of a scope
	types  map[string]*term  // type parameters
	values map[string]*thunk // a function's parameters and constants, or an enum's members
	depth  int               // how many generics or calls the code lies within
}

// closure is a piece of code, a type or a function, with the env to read it in.
type closure struct {
	node *syntax.Node
	env  *env
}

// at returns the place of a node, or that of the whole file if the node is missing.
func (e *env) at(n *syntax.Node) shape.Place {
	if n == nil {
		return e.scope.file.At(0)
	}
	return e.scope.file.At(n.Line)
}

// inner returns a new env within e, in which more names can be bound.
func (e *env) inner(depth int) *env {
	return &env{
		scope:  e.scope,
		outer:  e,
		types:  map[string]*term{},
		values: map[string]*thunk{},
		depth:  depth,
	}
}

// withVariant returns a new env within e, in which a type parameter stands for one variant.
func (e *env) withVariant(parameter string, v *variant) *env {
	inner := e.inner(e.depth)
	inner.types[parameter] = &term{loaded: []*variant{v}, depth: e.depth}
	return inner
}

// typeArgument returns what a type parameter stands for, or nil if the name is not one.
func (e *env) typeArgument(name string) *term {
	for ; e != nil; e = e.outer {
		if t := e.types[name]; t != nil {
			return t
		}
	}
	return nil
}

// localValue returns the value that is bound to a name, or nil if none is.
func (e *env) localValue(name string) *thunk {
	for ; e != nil; e = e.outer {
		if v := e.values[name]; v != nil {
			return v
		}
	}
	return nil
}

// isUsedBy reports whether a type mentions any type parameter that is bound here.
func (e *env) isUsedBy(n *syntax.Node) bool {
	if n == nil {
		return false
	}
	if len(n.Children) == 0 {
		return e.typeArgument(n.Text) != nil
	}
	return slices.ContainsFunc(n.Children, e.isUsedBy)
}

// The limits on expanding generics and functions.
const (
	uncountedDepth = 2    // up to this depth, an expansion is always allowed
	maxDepth       = 12   // beyond this depth, it never is
	maxExpansions  = 2000 // for one declaration, between those depths
)

// mayExpand counts one more expansion of a generic or a function, and reports whether it is allowed.
//
// A declaration may lead to itself with ever new arguments, so depth is limited:
//
//	type G<T> = {a: G<T[]>, b: G<[T]>, c: G<{t: T}>}
//
// This one also branches, to half a million instances within that depth, so the
// count is limited too. Shallow uses are not counted. That way, what ordinary
// code comes to never depends on what was read before it.
func (r *reader) mayExpand(declaration *syntax.Node, depth int) bool {
	if depth <= uncountedDepth {
		return true
	}
	r.expansions[declaration]++
	return depth <= maxDepth && r.expansions[declaration] <= maxExpansions
}
