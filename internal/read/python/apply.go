package python

import (
	"slices"

	"evidence/eventmap"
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
		if slices.ContainsFunc(r.activeUses(variable), r.isAugmented) {
			return r.unknownValue(variable.value)
		}
		return alts
	}

	if !variable.editsFound {
		variable.edits = r.editsOf(variable, nil, bindingSet{})
		variable.editsFound = true
	}
	return r.applyEdits(alts, slices.DeleteFunc(slices.Clone(variable.edits), skip))
}

func isContainer(a *shape.Alt) bool { return a.Type.IsContainer() }

// applyEdits applies some edits, in their order, to each dict and list among the alternatives. It works on copies.
func (r *reader) applyEdits(alts []*shape.Alt, edits []edit) []*shape.Alt {
	if len(edits) == 0 {
		return alts
	}
	fault := r.countEdits(edits, len(alts))
	if fault != nil {
		return shape.Broken(*fault).Alts()
	}

	edited := slices.Clone(alts)
	for i, a := range alts {
		if isContainer(a) {
			edited[i] = r.applyToContainer(a, edits)
		}
	}
	return edited
}

// countEdits counts the work of applying edits to a number of values. It returns a fault if that passes the limit.
func (r *reader) countEdits(edits []edit, values int) *finding.Finding {
	for _, e := range edits {
		module := r.scopeOf(e.at).module()
		module.editsApplied += values
		if module.editsApplied > maxEdits {
			const message = "%s changes its dicts in more ways than the limit of %d"
			fault := finding.New(finding.LimitExceeded, message, module.file.Path, maxEdits).
				From(r.at(e.at)).
				Fix("name the functions that build the events")
			return &fault
		}
	}
	return nil
}

// applyToContainer returns an edited copy of a dict or a list.
func (r *reader) applyToContainer(container *shape.Alt, edits []edit) *shape.Alt {
	edited := &builder{Alt: container.Copy()}
	for len(edits) > 0 {
		count := 1
		switch e := edits[0]; {
		case len(e.path) > 0:
			// Edits that go the same way go together, or each would copy what lies there.
			for count < len(edits) && edits[count].goesThrough(e.path[0]) {
				count++
			}
			r.applyBelow(edited, edits[:count])
		case edited.Type == shape.Object:
			r.applyToDict(edited, e)
		default:
			r.applyToList(edited.Alt, e)
		}
		edits = edits[count:]
	}
	return edited.Alt
}

// applyBelow hands edits down the step with which their paths all start: to a list's items, or to one field of a dict.
func (r *reader) applyBelow(container *builder, edits []edit) {
	step := edits[0].path[0]
	below := slices.Clone(edits)
	for i := range below {
		below[i].path = below[i].path[1:]
	}

	if container.Items != nil {
		container.Items = r.applyLazily(container.Items, below)
	}
	if field := container.find(step); field != nil {
		field.Shape = r.applyLazily(field.Shape, below)
	}

	// In d[k]["x"] = 1, any field of d may be the one that changes.
	if step == eventmap.Each {
		unsure := slices.Clone(below)
		for i := range unsure {
			unsure[i].isUnsure = true
		}
		for i, field := range container.Fields {
			container.Fields[i].Shape = r.applyLazily(field.Shape, unsure)
		}
	}
}

// applyLazily returns a shape to which edits are applied once it is looked at.
func (r *reader) applyLazily(s *shape.Shape, edits []edit) *shape.Shape {
	return shape.Ref("", r.at(edits[len(edits)-1].at), func() *shape.Shape {
		return shape.Of(r.applyEdits(s.Alts(), edits)...)
	})
}

func (r *reader) applyToDict(dict *builder, e edit) {
	key, keyIsKnown := r.constantString(e.key)

	switch {
	case e.isUnsure:
		// It declares no key of this dict, and only stops the reader from ruling one out.
		if e.kind == editSet || e.kind == editUpdate {
			dict.markOpen(excerpt(e.at) + " may give it another key")
		}
	case e.kind == editUpdate:
		merge(dict, r.updateArgument(e), e.value, mayHappen)
	case e.kind == editSet && keyIsKnown:
		dict.widenField(shape.Field{Name: key, Shape: r.storedValue(e), At: r.at(e.at)})
	case e.kind == editSet:
		dict.markOpen("it is given the key " + excerpt(e.key) + ", which is not a constant")
	case e.kind == editPop && keyIsKnown:
		if field := dict.find(key); field != nil {
			field.Required = false
		}
	case e.kind == editPop, e.kind == editClear:
		for i := range dict.Fields {
			dict.Fields[i].Required = false
		}
	}
}

func (r *reader) applyToList(list *shape.Alt, e edit) {
	if e.kind == editPop || e.kind == editClear {
		return // the items that are left have the same shape
	}
	if e.isUnsure {
		return // it may be meant for another list, and so declares no item of this one
	}

	if list.Items == nil {
		list.Items = r.storedValue(e)
	} else {
		list.Items = shape.Union(list.Items, r.storedValue(e))
	}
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
