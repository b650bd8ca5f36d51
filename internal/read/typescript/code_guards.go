package typescript

import (
	"evidence/internal/shape"
)

// schemaTraits is what a variant says of the user's own schema, beside the values that it allows.
type schemaTraits struct {
	checked   bool // a decoder holds values to it
	changed   bool // the decoder hands on another value than the one that it was given
	tolerated bool // the schema does not declare it, but lets it through, as .catch does
}

// asChecked returns the term of a schema, which says that it is one if the reader decodes.
func (r *reader) asChecked(t *term, at shape.Place) *term {
	if !r.decodes() {
		return t
	}
	return t.changeVariants(at, func(v *variant) bool { return !v.checked }, func(v *variant) { v.checked = true })
}

// asChanged returns the term of a schema that hands on other values than it is given.
func (t *term) asChanged(at shape.Place) *term {
	return t.changeVariants(at, everyVariant, func(v *variant) { v.changed = true })
}

// asTolerated returns the term of values that a schema does not declare, but turns into ones that it does.
func (t *term) asTolerated(at shape.Place) *term {
	return t.changeVariants(at, everyVariant, func(v *variant) {
		v.changed = true
		v.tolerated = true
	})
}

// guard returns a term whose values must also pass a check that cannot be worked out.
func (r *reader) guard(t *term, at shape.Place, why string) *term {
	return r.guardSome(t, everyVariant, at, why)
}

// guardSome is guard for the variants that picks selects. Each has the guard for itself, so a
// union keeps it on that member alone. A check says nothing of what is sent, so Encodes has none.
func (r *reader) guardSome(t *term, picks func(*variant) bool, at shape.Place, why string) *term {
	if !r.decodes() {
		return t
	}
	guard := shape.Guarded(nil, at, why)
	return t.changeVariants(at, picks, func(v *variant) { v.demand(guard) })
}

// guardAbsence returns a term that may be left out only if a check passes that cannot be worked out.
func (r *reader) guardAbsence(t *term, at shape.Place, why string) *term {
	return r.guardSome(t, isAbsence, at, why)
}

// absenceGuard returns the check that decides whether a schema's value may be left out. It returns nil if
// that is certain. Both z.string().optional().refine(f) and a schema that is unknown have such a check.
func (t *term) absenceGuard() *shape.Shape {
	var guard *shape.Shape
	for _, v := range t.variants() {
		switch {
		case v.Type == undefined && v.demands == nil:
			return nil
		case v.Type == undefined:
			guard = shape.Intersection(v.demands...)
		case v.Type == shape.Unknown && guard == nil:
			guard = shape.Guarded(nil, v.At, v.Why)
		}
	}
	return guard
}

// guardsOfParts lists the checks on a schema's object or tuple that come from what may be missing in it.
func (v *variant) guardsOfParts() []*shape.Shape {
	if !v.checked {
		return nil
	}

	var guards []*shape.Shape
	if v.Open { // the members that are not known may be required
		guards = append(guards, shape.Guarded(nil, v.At, v.Why))
	}
	for _, m := range v.members {
		if guard := m.term.absenceGuard(); guard != nil {
			withKey := &shape.Alt{Type: shape.Object, At: m.at}
			withKey.Fields = []shape.Field{{Name: m.name, Required: true, NameOnly: true, At: m.at}}
			guards = append(guards, unless(withKey, guard))
		}
	}
	for i, slot := range v.slots {
		if guard := slot.absenceGuard(); guard != nil {
			withSlot := &shape.Alt{Type: shape.Array, At: v.At}
			withSlot.Limits.MinItems = wholeNumber(i + 1)
			guards = append(guards, unless(withSlot, guard))
		}
	}
	return guards
}

// unless holds a value to a guard, unless it fits an alternative.
func unless(exempt *shape.Alt, guard *shape.Shape) *shape.Shape {
	return shape.Constraint{Keyword: shape.If, Subject: shape.Of(exempt), Else: guard, At: exempt.At}.Shape()
}
