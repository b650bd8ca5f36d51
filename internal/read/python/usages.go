package python

import (
	"slices"
	"strings"
)

// usage is what handlers do with one value of a request: the body, one of its keys, or the items of a list.
type usage struct {
	isBody bool
	name   string // its key, if it has one
	at     *node  // where it is first met

	keys       []*usage // in the order in which they are first met
	keysByName map[string]*usage
	items      *usage // nil unless it is iterated or indexed by a number

	alwaysIndexed bool   // it is read as x["name"] on every path through the handler
	mayBeAbsent   bool   // the handler provides for its absence, as x.get("name") does
	setByHandler  bool   // the handler puts it there before it reads it, so it is not the client's
	typeIsTested  bool   // it is given to isinstance, so it may have several types
	whyOpen       string // if more of it may be read than can be seen, the reason to give
}

// key returns the usage of a key that has been met already, or nil.
func (u *usage) key(name string) *usage {
	return u.keysByName[name]
}

func (u *usage) addKey(key *usage) {
	if u.keysByName == nil {
		u.keysByName = map[string]*usage{}
	}
	u.keysByName[key.name] = key
	u.keys = append(u.keys, key)
}

// element returns the usage that all the items of a list share.
func (u *usage) element(at *node) *usage {
	if u.items == nil {
		u.items = &usage{at: at}
	}
	return u.items
}

// traceVariable records each use of a variable that holds a value. A nil binding has no uses.
func (r *reader) traceVariable(variable *binding, value *usage, seen bindingSet) {
	if variable == nil || seen[variable] {
		return
	}
	seen[variable] = true

	for _, use := range r.uses(variable) {
		if r.mayHoldAnotherValue(use, variable) {
			// The keys that are read here may be those of another dict, so they prove nothing.
			value.whyOpen = use.Text + " may hold another value"
			continue
		}
		r.traceUse(use, value, seen)
	}
}

// mayHoldAnotherValue reports whether a second binding reaches a use. An empty
// fallback such as "body = {}" does not count, nor does the same expression again.
func (r *reader) mayHoldAnotherValue(use *node, variable *binding) bool {
	return slices.ContainsFunc(r.reachingBindings(use), func(other *binding) bool {
		isSameExpression := variable.value != nil && other.value.Str() == variable.value.Text
		return other != variable && !isEmptyLiteral(other.value) && !isSameExpression
	})
}

// isEmptyLiteral reports whether n is None, {} or [].
func isEmptyLiteral(n *node) bool {
	if isOneOf(n, "dictionary", "list") {
		return len(n.Parts()) == 0
	}
	return n.Is("none")
}

// traceUse records what is done with one expression that has a value of the request.
func (r *reader) traceUse(use *node, value *usage, seen bindingSet) {
	use = r.outermost(use)
	parent := r.parent(use)

	switch {
	case r.isIndexed(use):
		r.traceSubscript(use, value, seen)
	case r.isLookup(parent):
		r.traceLookup(r.parent(parent), value, seen)
	case parent.Is("comparison_operator"):
		r.traceComparison(use, value)
	case !value.isBody && r.isIterated(use):
		// The body itself is a dict, so a loop over it gives keys and not items.
		item := parent.Get("left")
		r.traceVariable(r.bindingMadeAt(item, item), value.element(parent), seen)
	case !value.isBody && r.isEnumerated(use):
		if loop := r.grandparent(parent); isForLoop(loop) {
			r.traceVariable(r.loopVariable(loop, 1), value.element(parent), seen)
		}
	case r.isArgumentOf(use, "builtins.isinstance"):
		value.typeIsTested = true
	default:
		r.traceWhole(use, value, seen)
	}
}

// isLookup reports whether n is the method of a call such as x.get(key), which allows for a missing key.
func (r *reader) isLookup(n *node) bool {
	if !n.Is("attribute") || !r.parent(n).Is("call") {
		return false
	}
	method := n.Get("attribute").Str()
	return method == "get" || method == "pop" || method == "setdefault"
}

// isEnumerated reports whether n is given to an enumerate(…) that is on the right side of a loop or an operator.
func (r *reader) isEnumerated(n *node) bool {
	return r.isArgumentOf(n, "builtins.enumerate") && r.grandparent(n).Field == "right"
}

// isArgumentOf reports whether n is a positional argument of a library's function.
func (r *reader) isArgumentOf(n *node, function string) bool {
	return r.parent(n).Is("argument_list") && r.calledName(r.grandparent(n)) == function
}

// traceSubscript records container[…], which takes a slice, an item or a key.
func (r *reader) traceSubscript(container *node, value *usage, seen bindingSet) {
	subscript := r.parent(container)
	index := subscript.Get("subscript")

	if index.Is("slice") {
		r.traceUse(subscript, value, seen)
		return
	}
	if _, isNumber := r.constantNumber(index); isNumber {
		r.traceUse(subscript, value.element(subscript), seen)
		return
	}
	if r.isAssignedTo(subscript) {
		r.recordWrite(value, index)
		return
	}

	key := r.recordRead(value, index)
	if key == nil {
		return
	}
	if !key.alwaysIndexed && container.Is("identifier") {
		key.alwaysIndexed = r.isUnavoidable(subscript, container)
	}
	r.traceUse(subscript, key, seen)
}

// traceLookup records a call such as x.get(key), and what is done with its result.
func (r *reader) traceLookup(call *node, value *usage, seen bindingSet) {
	key := r.recordRead(value, nth(argumentsOf(call).positional, 0))
	if key == nil {
		return
	}
	key.mayBeAbsent = true
	r.traceUse(call, key, seen)
}

// traceComparison records the test "key in x". Any other comparison reads no key.
func (r *reader) traceComparison(use *node, value *usage) {
	comparison := r.parent(use)
	operands := comparison.Parts()
	if !isOneOf(comparison.Get("operators"), "in", "not in") || nth(operands, 1) != use {
		return
	}

	// Below the body itself, "in" could be a search of a string or of a list.
	// There it counts only for a key that is known already.
	name, _ := r.constantString(operands[0])
	if !value.isBody && value.key(name) == nil {
		return
	}
	if key := r.recordRead(value, operands[0]); key != nil {
		key.mayBeAbsent = true
	}
}

// traceWhole follows a value that is used as a whole into a variable or a
// pinned function. Where it goes anywhere else, any key of it may be read.
func (r *reader) traceWhole(use *node, value *usage, seen bindingSet) {
	if variable := r.storedIn(use); variable != nil {
		r.traceVariable(variable, value, seen)
		return
	}
	if parameter := r.passedTo(use); parameter != nil {
		r.traceVariable(parameter, value, seen)
		return
	}

	isOnlyTestedOrDropped := isOneOf(r.parent(use),
		"not_operator", "if_statement", "elif_clause", "conditional_expression", "expression_statement")
	if !isOnlyTestedOrDropped {
		value.whyOpen = excerpt(use) + " is also used whole"
	}
}

// recordRead notes that a key of a value is read, and returns the key's usage. It returns nil if the key is not known.
func (r *reader) recordRead(value *usage, key *node) *usage {
	name, ok := r.keyName(value, key)
	if !ok {
		return nil
	}
	if known := value.key(name); known != nil {
		return known
	}

	added := &usage{name: name, at: key}
	value.addKey(added)
	return added
}

// recordWrite notes an assignment to a key of a value. It matters only if the key has not been read before.
func (r *reader) recordWrite(value *usage, key *node) {
	name, ok := r.keyName(value, key)
	if !ok || value.key(name) != nil {
		return
	}

	// In x["k"] = f(x["k"]) the read comes first, though it stands second in the source.
	assignment := r.grandparent(key)
	readsItFirst := strings.Contains(assignment.Get("right").Str(), key.Text)
	value.addKey(&usage{name: name, at: key, setByHandler: !readsItFirst})
}

// keyName returns the name of a key of a value. If that is not a constant, it marks the value as open.
func (r *reader) keyName(value *usage, key *node) (string, bool) {
	name, isConstant := r.constantString(key)
	if !isConstant || name == "" {
		value.whyOpen = "the key " + excerpt(key) + " is not a constant"
		return "", false
	}
	return name, true
}
