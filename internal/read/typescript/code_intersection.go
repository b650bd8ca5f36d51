package typescript

import (
	"slices"

	"evidence/internal/shape"
)

// intersectSchemas is [reader.intersectVariants] where a decoder runs one side or both.
// It must lose no check, whereas an intersection of types takes what it knows and leaves the rest.
func (r *reader) intersectSchemas(a, b *variant) *variant {
	if a == b {
		return a
	}
	if a.Type == shape.Unknown {
		a, b = b, a
	}
	isUnread := b.Type == shape.Unknown && b.Fault == nil
	takesGuard := !a.Untyped() && a.Type != shape.Object // an object is left open instead
	if isUnread && takesGuard {
		return a.guarded(b.At, b.Why)
	}

	bothRun := a.checked && b.checked
	oneIsObject := (a.Type == shape.Object) != (b.Type == shape.Object)
	bothAreTyped := !a.Untyped() && !b.Untyped()
	if bothRun && bothAreTyped && oneIsObject {
		return nil // only among types is string & {} a string
	}

	both := r.intersectVariants(a, b)
	if both == nil || both.Type == shape.Unknown {
		return both
	}
	both = both.namedClone()
	both.demands = slices.Concat(both.demands, a.demands, b.demands)
	both.checked = true
	both.changed = a.changed || b.changed
	if !bothRun {
		return both
	}

	if a.Type == shape.Object && b.Type == shape.Object {
		both = r.holdToOtherKeys(both, a, b)
	}
	if both.changed && both.Type != undefined {
		return both.guarded(both.At, "one side of an intersection changes it, and both must give the same value")
	}
	return both
}

// guarded returns a copy of a variant that must also pass a check.
func (v *variant) guarded(at shape.Place, why string) *variant {
	c := v.namedClone()
	c.demand(shape.Guarded(nil, at, why))
	return c
}

// holdToOtherKeys finishes the intersection of two objects. To each side, the members that only
// the other one declares are other keys. So with
//
//	z.intersection(z.record(z.string(), z.number()), z.object({id: z.number().nullish()}))
//
// id cannot be null, since the record refuses that.
func (r *reader) holdToOtherKeys(both, a, b *variant) *variant {
	both.Patterns = slices.Concat(a.Patterns, b.Patterns)
	for i, m := range both.members {
		for _, side := range []*variant{a, b} {
			if side.extra != nil && !side.hasMember(m.name) {
				both.members[i].term = r.intersect(m.at, m.term, side.extra.orAbsent())
			}
		}
	}

	if both.Closed {
		both.Closed = a.Closed && b.Closed
		return both.guarded(both.At, "a side of an intersection refuses other keys, and versions differ on which")
	}
	return both
}

// orAbsent returns the term with undefined. It is the same every time, which keeps recursive intersections finite.
func (t *term) orAbsent() *term {
	if t.withAbsence == nil {
		t.withAbsence = t.or(undefined, t.at)
	}
	return t.withAbsence
}

// zodPipe reads from.pipe(to). Where the second schema is given the very value that was on the
// wire, that must fit both. Where it is given another, it is a check that cannot be worked out.
//
//	z.string().pipe(z.enum(["a", "b"]))                 "a" | "b"
//	z.string().transform(f).pipe(z.enum(["a", "b"]))    a string, with a guard
func (r *reader) zodPipe(from, to *term, c call) *term {
	return from.mapVariants(c.at, func(v *variant) *term {
		piped := r.pipeVariant(v, to, c)
		switch {
		case r.encodes() && (to.has(isChanged) || to.firstUnknown() != nil):
			return eitherSide(termOf(v), c)
		case to.has(isChanged):
			return piped.asChanged(c.at)
		}
		return piped
	}).keepingMarksOf(from)
}

func (r *reader) pipeVariant(v *variant, to *term, c call) *term {
	takesAll := func(w *variant) bool { return isAny(w) && w.demands == nil }
	switch {
	case to.has(takesAll):
		return termOf(v)
	case !v.handsOn(to, 0), v.Type == undefined && to.has(isAny):
		return r.guard(termOf(v), c.nameAt, c.name+" checks it after it has been changed")
	}

	// That the second schema changes the value is no conflict here, as it is in z.intersection.
	unchanged := to.changeVariants(c.at, isChanged, func(w *variant) { w.changed = false })
	return r.intersect(c.at, termOf(v), unchanged)
}

// handsOn reports whether all that a second schema looks at comes through the variant as it was on the wire.
func (v *variant) handsOn(to *term, depth int) bool {
	if v.changed || v.Type == shape.Unknown || depth > uncountedDepth+1 {
		return false
	}
	partHandsOn := func(from, to *term) bool {
		return from == nil || !from.has(func(part *variant) bool { return !part.handsOn(to, depth+1) })
	}

	return !to.has(func(w *variant) bool {
		switch {
		case w.Type != v.Type:
			return false
		case v.Type == shape.Array:
			return v.slots != nil || w.slots != nil || !partHandsOn(v.items, w.items)
		case v.Type == shape.Object:
			return !v.objectHandsOn(w, partHandsOn)
		}
		return false
	})
}

// objectHandsOn is handsOn for two objects. Most objects strip the keys that they do not declare.
func (v *variant) objectHandsOn(to *variant, partHandsOn func(from, to *term) bool) bool {
	if to.Closed || to.extra != nil || v.Open {
		return false
	}
	return !slices.ContainsFunc(to.members, func(wanted member) bool {
		given := v.extra
		if m, ok := v.member(wanted.name); ok {
			given = m.term
		}
		return given == nil || !partHandsOn(given, wanted.term)
	})
}
