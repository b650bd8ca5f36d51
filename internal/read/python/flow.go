package python

import (
	"slices"
	"sort"
)

// reachingBindings returns the bindings whose value an identifier may have where
// it stands. It returns nil if no scope binds the name. Compilers call these the
// reaching definitions.
//
//	e = 1        # overwritten by the next line
//	e = 2        # reaches
//	if x:
//	    e = 3    # reaches, but does not rule out 2
//	send(e)
//	e = 4        # comes too late
//
// It goes by the nesting and the order of statements, and builds no graph of the
// control flow. So it may keep a binding that cannot really reach.
func (r *reader) reachingBindings(use *node) []*binding {
	if found, done := r.reaching[use]; done {
		return found
	}

	var found []*binding
	for s := r.scopeOf(use); s != nil && found == nil; s = s.outer {
		found = r.reachingFrom(s, use)
	}
	r.reaching[use] = found
	return found
}

// reachingFrom returns the bindings of one scope that reach a use, or nil if the search must go on outwards.
func (r *reader) reachingFrom(s *scope, use *node) []*binding {
	if !s.node.Is("class_definition") {
		return r.liveBindings(s.names[use.Text], use)
	}
	if s != r.scopeOf(use) {
		return nil // a method does not see the names of its class
	}

	// A field does not see itself: in "date: date = None", the type is the imported one.
	var found []*binding
	for _, b := range r.liveBindings(s.names[use.Text], use) {
		if b.value == nil || r.precedes(b.node, use) {
			found = append(found, b)
		}
	}
	return found
}

// liveBindings takes all the bindings of one variable, and drops those that are
// surely overwritten at a use, or not yet made.
func (r *reader) liveBindings(all []*binding, use *node) []*binding {
	if len(all) < 2 || r.isInClosure(use, all[0].scope) {
		return all
	}

	// Nothing that comes before the last certain binding can get past it.
	first := 0
	var lastCertain *node
	for i, b := range slices.Backward(all[:r.countBefore(all, r.locations[use].start)]) {
		if r.precedes(b.node, use) && r.isCertainAt(b, use) {
			first = i
			lastCertain = b.node
			break
		}
	}
	end := r.countBefore(all, r.locations[r.outermostLoop(use, lastCertain)].end+1)

	// Of the bindings outside that stretch, only those that other functions make can reach.
	candidates := all[first:max(first, end)]
	if remote := all[0].scope.remote[use.Text]; remote != nil {
		candidates = slices.Concat(candidates, remote)
		slices.SortStableFunc(candidates, func(a, b *binding) int {
			return r.locations[a.node].start - r.locations[b.node].start
		})
		candidates = slices.Compact(candidates)
	}

	var live []*binding
	for _, b := range candidates {
		if r.mayReach(b, use, lastCertain) {
			live = append(live, b)
		}
	}
	if live == nil {
		return all
	}
	return live
}

// isInClosure reports whether a use lies in a function within its variable's
// scope. Such a function may run at any time, so the order of lines says nothing.
func (r *reader) isInClosure(use *node, home *scope) bool {
	for s := r.scopeOf(use); s != home; s = s.outer {
		if isOneOf(s.node, "function_definition", "lambda") {
			return true
		}
	}
	return false
}

// isCertainAt reports whether a binding is made on every path to a later use.
// It is if the use lies in the block that makes the binding.
func (r *reader) isCertainAt(b *binding, use *node) bool {
	parent := r.parent(b.node)
	switch kindOf(parent) {
	case "expression_statement", "decorated_definition":
		return r.contains(r.parent(parent), use)
	case "for_statement":
		return r.contains(parent.Get("body"), use)
	case "block", "module":
		return r.contains(parent, use)
	}
	return false
}

// mayReach reports whether a binding's value can get to a use. lastCertain is nil if no binding is certain.
func (r *reader) mayReach(b *binding, use, lastCertain *node) bool {
	if r.precedes(b.node, use) {
		isOverwritten := lastCertain != nil && r.precedes(b.node, lastCertain)
		if !isOverwritten && !r.onExclusiveBranches(b.node, use) {
			return true
		}
	}

	// A function that declares the name global or nonlocal may be called at any time.
	isMadeElsewhere := r.scopeOf(b.node).nonlocals[b.name] != nil
	return isMadeElsewhere || r.loopsBack(b.node, use, lastCertain)
}

// loopsBack reports whether a loop can carry a binding round to a use without passing lastCertain.
func (r *reader) loopsBack(made, use, lastCertain *node) bool {
	loop := r.outermostLoop(use, lastCertain)
	return loop != use && r.contains(loop, made)
}

// outermostLoop returns the largest loop that holds a use and not lastCertain. Without one, it returns the use.
func (r *reader) outermostLoop(use, lastCertain *node) *node {
	loop := use
	for outer := r.parent(use); outer != nil; outer = r.parent(outer) {
		if lastCertain != nil && r.contains(outer, lastCertain) {
			break
		}
		if isOneOf(outer, "for_statement", "while_statement") {
			loop = outer
		}
	}
	return loop
}

// countBefore counts the bindings of a variable that start before the node with a number.
func (r *reader) countBefore(all []*binding, position int) int {
	return sort.Search(len(all), func(i int) bool { return r.locations[all[i].node].start >= position })
}

// onExclusiveBranches reports whether two nodes lie on different branches of one if or match.
func (r *reader) onExclusiveBranches(a, b *node) bool {
	// Climb from a to the child of the first node that holds both.
	branch := a
	common := r.parent(a)
	for common != nil && !r.contains(common, b) {
		branch = common
		common = r.parent(common)
	}

	switch {
	case common == nil:
		return false
	case branch.Is("case_clause"):
		return true
	case common.Is("if_statement"):
		// The condition runs whichever branch is taken.
		isBranch := branch.Field == "consequence" || branch.Field == "alternative"
		return isBranch && !r.contains(common.Get("condition"), b)
	}
	return false
}

// bindingMadeAt returns the binding that an assignment or a loop's target makes for an identifier, or nil.
func (r *reader) bindingMadeAt(at, identifier *node) *binding {
	if !identifier.Is("identifier") {
		return nil
	}
	for s := r.scopeOf(at); s != nil; s = s.outer {
		all := s.names[identifier.Text]
		i := r.countBefore(all, r.locations[at].start)
		if i < len(all) && all[i].node == at {
			return all[i]
		}
	}
	return nil
}

// loopVariable returns the binding of one name in a loop's target, or nil. In "for i, x in …", x is at position 1.
func (r *reader) loopVariable(loop *node, position int) *binding {
	pattern := loop.Get("left")
	return r.bindingMadeAt(pattern, nth(pattern.Parts(), position))
}

// storedIn returns the variable to which an expression is assigned, or nil.
func (r *reader) storedIn(n *node) *binding {
	parent := r.parent(n)
	switch {
	case parent.Is("assignment") && n.Field == "right":
		return r.bindingMadeAt(parent, parent.Get("left"))
	case parent.Is("named_expression") && n.Field == "value":
		return r.bindingMadeAt(parent, parent.Get("name"))
	}
	return nil
}
