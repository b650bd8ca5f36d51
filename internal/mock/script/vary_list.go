package script

import (
	"maps"

	"evidence/internal/shape"
)

// maxKindsForAList is how many kinds of frame get elements in one list. Many events may repeat one large object.
const maxKindsForAList = 2

// listKey tells one list of upstream's from another. Its place alone would not, in a file of one line.
type listKey struct {
	at    shape.Place
	items shape.Identity
	path  string
}

// varyList empties a list, changes its first element, and adds one of each variant.
func (v *varier) varyList(at place, list *shape.Alt) {
	elements, _ := shape.ValueAt(at.frame, at.path).([]any)
	field := shape.Field{Shape: list.Items, At: list.At}
	if len(elements) > 0 {
		if !v.holdsTie(at) && !at.isAdded {
			v.add(at, field, with(at.frame, at.path, []any{}), "=empty", "empty")
		}
		v.below(at.firstElement(), list.Items)
	}

	mayGrow := len(elements) == 0 || len(list.Items.Objects()) > 1
	if list.Items == nil || !mayGrow || v.scene.isFailure() {
		return
	}
	if !v.inList {
		key := listKey{at: list.At, items: list.Items.Identity(), path: at.label}
		v.play.lists[key]++
		if v.play.lists[key] > maxKindsForAList {
			return
		}
		outer := v.entered
		v.entered = maps.Clone(outer)
		v.inList = true
		defer func() {
			v.entered = outer
			v.inList = false
		}()
	}
	for _, alt := range list.Items.KnownAlts() {
		v.addElements(at, field, alt)
	}
}

func (v *varier) addElements(at place, field shape.Field, alt *shape.Alt) {
	if v.entered[alt] {
		return
	}
	for _, value := range v.valuesOf(field.Shape, alt, at.path.Child("0"), false) {
		suffix, says := describe(field.Shape, alt, value)
		c := v.change(at, field, withElement(at.frame, at.path, value), "+"+suffix[1:], "with an element "+says)
		if c == nil {
			continue
		}
		c.addsToList = c.addsToList || len(at.path) == len(c.anchor)
		v.play.add(c)
		v.below(at.madeBy(c, suffix).firstElement(), shape.Of(alt))
	}
}
