package python

import (
	"slices"

	"evidence/internal/finding"
	"evidence/internal/shape"
)

// maxEdits bounds the work on one file, since each edit applies to every dict that a variable may hold.
const maxEdits = 20_000

// editFilter picks the edits to leave out.
type editFilter func(edit) bool

func skipNoEdit(edit) bool { return false }

// withEdits returns a value with all that is later done to the variable that
// holds it. Whether an edit runs is not known, so each only widens the value:
//
//	e = {"a": 1, "b": 1}
//	e["a"] = 2     # a is 1 or 2
//	del e["b"]     # b is optional
//	e["c"] = 3     # c is new, and optional
func (r *reader) withEdits(alts []*shape.Alt, variable *binding, skip editFilter) []*shape.Alt {
	if !slices.ContainsFunc(alts, isContainer) {
		// A scalar cannot be edited, but a counter does not keep its first value.
		if slices.ContainsFunc(r.uses(variable), r.isAugmented) {
			return r.unknownValue(variable.value)
		}
		return alts
	}

	if !variable.editsFound {
		variable.edits = r.editsOf(variable, nil, bindingSet{})
		variable.editsFound = true
	}
	for _, e := range variable.edits {
		if !skip(e) {
			alts = r.applyEdit(alts, e)
		}
	}
	return alts
}

func isContainer(a *shape.Alt) bool {
	return a.Type == shape.Object || a.Type == shape.Array
}

// applyEdit applies one edit to each dict and list among the alternatives. It works on copies.
func (r *reader) applyEdit(alts []*shape.Alt, e edit) []*shape.Alt {
	module := r.scopeOf(e.at).module()
	module.editsApplied += len(alts)
	if module.editsApplied > maxEdits {
		const message = "%s changes its dicts in more ways than the limit of %d"
		fault := finding.New(finding.LimitExceeded, message, module.file.Path, maxEdits).
			From(r.at(e.at)).
			Fix("name the functions that build the events")
		return shape.Broken(fault).Alts()
	}

	edited := slices.Clone(alts)
	for i, a := range alts {
		if !isContainer(a) {
			continue
		}
		switch {
		case len(e.path) > 0:
			edited[i] = r.applyBelow(a, e)
		case a.Type == shape.Object:
			edited[i] = r.applyToDict(a, e)
		default:
			edited[i] = r.applyToList(a, e)
		}
	}
	return edited
}

// applyBelow hands an edit one step down its path: to a list's items, or to one field of a dict.
func (r *reader) applyBelow(container *shape.Alt, e edit) *shape.Alt {
	step := e.path[0]
	e.path = e.path[1:]

	edited := container.Copy()
	if edited.Items != nil {
		edited.Items = r.applyLazily(edited.Items, e)
	}
	for i, field := range edited.Fields {
		if field.Name == step {
			edited.Fields[i].Shape = r.applyLazily(field.Shape, e)
		}
	}
	return edited
}

// applyLazily returns a shape to which an edit is applied once it is looked at.
func (r *reader) applyLazily(s *shape.Shape, e edit) *shape.Shape {
	return shape.Ref("", r.at(e.at), func() *shape.Shape {
		return shape.Of(r.applyEdit(s.Alts(), e)...)
	})
}

func (r *reader) applyToDict(dict *shape.Alt, e edit) *shape.Alt {
	edited := dict.Copy()
	key, keyIsKnown := r.constantString(e.key)

	switch e.kind {
	case editUpdate:
		merge(edited, r.updateArgument(e), e.value, mayHappen)
	case editSet:
		if keyIsKnown {
			widenField(edited, shape.Field{Name: key, Shape: r.storedValue(e), At: r.at(e.at)})
		} else {
			markOpen(edited, "it is given the key "+excerpt(e.key)+", which is not a constant")
		}
	case editPop, editClear:
		mayRemoveAnyKey := e.kind == editClear || !keyIsKnown
		for i, field := range edited.Fields {
			if mayRemoveAnyKey || field.Name == key {
				edited.Fields[i].Required = false
			}
		}
	}
	return edited
}

func (r *reader) applyToList(list *shape.Alt, e edit) *shape.Alt {
	if e.kind == editPop || e.kind == editClear {
		return list // the items that are left have the same shape
	}

	edited := list.Copy()
	edited.Items = r.storedValue(e)
	if list.Items != nil {
		edited.Items = shape.Union(list.Items, edited.Items)
	}
	return edited
}

// storedValue returns the shape of the one value or item that an edit puts in.
func (r *reader) storedValue(e edit) *shape.Shape {
	if e.value == nil || e.kind == editUpdate {
		return shape.Of(r.unknownValue(e.at)...)
	}
	return r.lazyValue(e.value)
}

// updateArgument returns the dict that update(…) or |= is given.
func (r *reader) updateArgument(e edit) []*shape.Alt {
	if e.value.Is("argument_list") {
		return r.evaluateDict(e.value, e.value.Parts())
	}
	return r.valueOf(e.value)
}
