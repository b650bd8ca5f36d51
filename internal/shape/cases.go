package shape

// This file takes a shape apart, for the proofs and the samples.

// parts lists the shape, and every part of its expression that all its values fit.
func (s *Shape) parts() []*Shape {
	var parts []*Shape
	visited := map[*Shape]bool{}
	pending := []*Shape{s}
	for ; len(pending) > 0; pending = pending[1:] {
		part := pending[0].target()
		if part == nil || visited[part] {
			continue
		}
		visited[part] = true
		parts = append(parts, part)

		switch part.kind {
		case kindIntersection:
			pending = append(pending, part.conjuncts()...)
		case kindOutlined:
			pending = append(pending, part.members[0])
		case kindConstraint:
			if !part.constraint.isInternal() && part.constraint.includesSubject() {
				pending = append(pending, part.constraint.Subject)
			}
		}
	}
	return parts
}

// casesOf is a shape's alternatives, with one for each type in place of Any. Unless only
// the described values are wanted, it adds those that an implied type lets through.
func casesOf(s *Shape, described bool) []*Alt {
	admitted := s.admits()
	var cases []*Alt
	addEach := func(types typeSet, untyped *Alt) {
		for _, t := range jsonTypes {
			if types.has(t) {
				cases = append(cases, &Alt{Type: t, At: untyped.At, Limits: untyped.Limits, Except: untyped.Except})
			}
		}
	}

	for _, alt := range s.KnownAlts() {
		if alt.Type == Any {
			addEach(admitted.possible, alt)
		} else {
			cases = append(cases, alt)
		}
	}
	if !described {
		addEach(admitted.unlisted(), &Alt{At: s.At()})
	}
	return cases
}

// maxRange is the most integers that are tried one by one.
const maxRange = 64

// everyValue lists the values that the alternative may have, if they are few.
func (a *Alt) everyValue() (values []any, isFinite bool) {
	switch {
	case a.Values != nil:
		for _, value := range a.Values {
			values = append(values, value.V)
		}
		return values, true
	case a.Type == Null:
		return []any{nil}, true
	case a.Type == Boolean:
		return []any{false, true}, true
	case a.Type != Integer:
		return nil, false
	}

	least, lowErr := a.Limits.Min.Int64()
	most, highErr := a.Limits.Max.Int64()
	if lowErr != nil || highErr != nil {
		return nil, false
	}
	isSmall := max(least, most) < maxCount && min(least, most) > -maxCount
	if !isSmall || most-least >= maxRange {
		return nil, false
	}
	for n := least; n <= most; n++ {
		values = append(values, numberOf(int(n)))
	}
	return values, true
}
