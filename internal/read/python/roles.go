package python

// isBeingBound reports whether an identifier is declared or given a value, rather than read.
func (r *reader) isBeingBound(identifier *node) bool {
	switch kindOf(r.parent(identifier)) {
	case "assignment", "for_statement", "for_in_clause":
		return identifier.Field == "left"
	case "pattern_list", "tuple_pattern", "as_pattern_target",
		"parameters", "typed_parameter", "nonlocal_statement", "global_statement":
		return true
	}
	return false
}

// isAssignedTo reports whether n is the left side of an assignment.
func (r *reader) isAssignedTo(n *node) bool {
	return n.Field == "left" && r.parent(n).Is("assignment")
}

// isAugmented reports whether n is the left side of an operator such as += or |=.
func (r *reader) isAugmented(n *node) bool {
	return n.Field == "left" && r.parent(n).Is("augmented_assignment")
}

// isIndexed reports whether n is the container in n[key].
func (r *reader) isIndexed(n *node) bool {
	return n.Field == "value" && r.parent(n).Is("subscript")
}

// isIterated reports whether n is what a for loop runs over.
func (r *reader) isIterated(n *node) bool {
	return n.Field == "right" && isForLoop(r.parent(n))
}

// outermost returns the largest expression that may have n's value as its own.
// For the body in "(body or {}).get(key)", that is "(body or {})".
func (r *reader) outermost(n *node) *node {
	for r.passesValueUp(n) {
		n = r.parent(n)
	}
	return n
}

// passesValueUp reports whether n's parent may evaluate to the value of n.
func (r *reader) passesValueUp(n *node) bool {
	parent := r.parent(n)
	if parent.Is("conditional_expression") {
		condition := nth(parent.Parts(), 1)
		return n != condition
	}
	return isOneOf(parent, "parenthesized_expression", "boolean_operator", "await")
}
