package python

import (
	"slices"

	"evidence/eventmap"
)

// editKind is what an edit does.
type editKind int

const (
	editSet    editKind = iota // d[k] = v, d[k] += v or d.setdefault(k, v)
	editPop                    // del d[k] or d.pop(k)
	editUpdate                 // d.update(…), or an operator such as |= or += on the variable itself
	editClear                  // d.clear() or d.popitem(), after which any key may be gone
	editAppend                 // l.append(v), l.extend(…) or l.insert(…)
)

// edit is a statement that changes a dict or a list after it was made.
type edit struct {
	kind  editKind
	at    *node
	path  []string // the keys from the variable down to the dict or list that is changed
	key   *node    // the key that is set or removed
	value *node    // what is put in; nil where that is not known

	isUnsure bool // a key on the way to it is not a constant, so it may be meant for another value
}

// goesThrough reports whether the edit's path starts with a step.
func (e edit) goesThrough(step string) bool {
	return len(e.path) > 0 && e.path[0] == step
}

// editsOf finds all that is done to the value of a variable. It follows the
// value into other variables, and into the pinned functions that it is passed to:
//
//	event = {"usage": {}}
//	event["id"] = 1            # sets id, with an empty path
//	usage = event["usage"]
//	usage["total"] = 2         # sets total, with the path usage
//	stamp(event)               # and whatever stamp does to its parameter
//
// path leads from the variable with which the search began to this one. A nil binding has no edits.
func (r *reader) editsOf(b *binding, path []string, seen bindingSet) []edit {
	if b == nil || seen[b] {
		return nil
	}
	seen[b] = true

	var found []edit
	for _, use := range r.activeUses(b) {
		found = append(found, r.editsAt(use, path, seen)...)
	}
	return found
}

// editsAt finds the edits that are made through one expression that has the value.
func (r *reader) editsAt(use *node, path []string, seen bindingSet) []edit {
	use = r.outermost(use)
	parent := r.parent(use)

	switch {
	case r.isIndexed(use):
		return r.editsBySubscript(parent, path, seen)
	case r.isAugmented(use):
		return []edit{{kind: editUpdate, at: parent, path: path, value: parent.Get("right")}}
	case parent.Is("attribute") && parent.Field == "function" && r.parent(parent).Is("call"):
		return r.editsByMethod(parent, path, seen)
	}

	throughVariable := r.editsOf(r.storedIn(use), path, seen)
	throughParameter := r.editsOf(r.passedTo(use), path, seen)
	return append(throughVariable, throughParameter...)
}

// editsBySubscript finds the edits at d[key]. If that is only read, the search goes on one level down.
func (r *reader) editsBySubscript(subscript *node, path []string, seen bindingSet) []edit {
	parent := r.parent(subscript)
	e := edit{at: subscript, path: path, key: subscript.Get("subscript")}

	switch {
	case r.isAssignedTo(subscript):
		e.kind = editSet
		e.value = parent.Get("right")
	case r.isAugmented(subscript), isOneOf(parent, "pattern_list", "tuple_pattern"):
		e.kind = editSet
	case r.isDeleted(subscript):
		e.kind = editPop
	default:
		return r.editsAt(subscript, r.extendPath(path, e.key), seen)
	}
	return []edit{e}
}

// isDeleted reports whether n is what a del statement removes, or one of several.
func (r *reader) isDeleted(n *node) bool {
	parent := r.parent(n)
	if parent.Is("expression_list") {
		parent = r.parent(parent)
	}
	return parent.Is("delete_statement")
}

// editsByMethod finds the edits that a call such as d.pop(key) makes. method is the d.pop of that call.
func (r *reader) editsByMethod(method *node, path []string, seen bindingSet) []edit {
	call := r.parent(method)
	args := argumentsOf(call).positional
	e := edit{at: method, path: path, key: nth(args, 0)}

	switch method.Get("attribute").Str() {
	case "update":
		e.kind = editUpdate
		e.value = call.Get("arguments")
	case "setdefault":
		e.kind = editSet
		e.value = nth(args, 1)
		// It also returns the key's value, as in d.setdefault("items", []).append(item).
		below := r.editsAt(call, r.extendPath(path, e.key), seen)
		return append([]edit{e}, below...)
	case "pop":
		e.kind = editPop
	case "clear", "popitem":
		e.kind = editClear
	case "append":
		e.kind = editAppend
		e.value = nth(args, 0)
	case "extend", "insert":
		e.kind = editAppend
	default:
		return nil
	}
	return []edit{e}
}

// extendPath returns a path with one more step. A subscript that is not a constant string stands for any element.
func (r *reader) extendPath(path []string, key *node) []string {
	step, isConstant := r.constantString(key)
	if !isConstant {
		step = eventmap.Each
	}
	return append(slices.Clip(path), step)
}
