package python

import (
	"slices"
	"sort"
)

// usesKey names some of the uses of one variable.
type usesKey struct {
	home       *scope
	name       string
	activeOnly bool
}

// uses returns the identifiers that may stand for a binding's value. It is the reverse of reachingBindings.
func (r *reader) uses(b *binding) []*node {
	return slices.Clip(r.usesByBinding(usesKey{home: b.scope, name: b.name})[b])
}

// activeUses is uses without those that only hand the value off. Many bindings
// may reach each of many such uses, and none of those pairs need be looked at.
func (r *reader) activeUses(b *binding) []*node {
	return slices.Clip(r.usesByBinding(usesKey{home: b.scope, name: b.name, activeOnly: true})[b])
}

// usesByBinding finds the uses of every binding of a variable in one pass.
func (r *reader) usesByBinding(key usesKey) map[*binding][]*node {
	if known := r.variableUses[key]; known != nil {
		return known
	}

	identifiers := key.home.module().identifiers[key.name]
	first := sort.Search(len(identifiers), func(i int) bool { return !r.precedes(identifiers[i], key.home.node) })

	found := map[*binding][]*node{}
	for _, identifier := range identifiers[first:] {
		if !r.contains(key.home.node, identifier) {
			break
		}
		if r.isBeingBound(identifier) || key.activeOnly && r.isHandedOff(identifier) {
			continue
		}
		for _, b := range r.reachingBindings(identifier) {
			found[b] = append(found[b], identifier)
		}
	}
	r.variableUses[key] = found
	return found
}

// isHandedOff reports whether a use passes a value on, as send(e) and "yield e" do,
// to code in which the reader could not see it changed or put inside another value.
func (r *reader) isHandedOff(use *node) bool {
	use = r.outermost(use)
	parent := r.parent(use)
	if !parent.Is("argument_list") {
		return isOneOf(parent, "yield", "return_statement")
	}

	call := r.parent(parent)
	_, method := splitMethodCall(call)
	if method == "append" || r.calledName(call) == "builtins.list" {
		return false
	}
	parameter := r.passedTo(use)
	return parameter == nil || r.onlyHandsOff(parameter)
}

// onlyHandsOff reports whether every use of a parameter hands its value off.
func (r *reader) onlyHandsOff(parameter *binding) bool {
	if answer, done := r.handsOff[parameter]; done {
		return answer
	}

	r.handsOff[parameter] = false // a function that calls itself finds this
	isActive := func(use *node) bool { return !r.isHandedOff(use) }
	r.handsOff[parameter] = !slices.ContainsFunc(r.uses(parameter), isActive)
	return r.handsOff[parameter]
}
