package shape

import (
	"slices"

	"evidence/eventmap"
)

// Disjoint reports whether it is sure that no value fits both shapes. That is to ask
// whether a fits "not b", with no need for an example.
func (j Judge) Disjoint(a, b *Shape) bool {
	return newProver(j).shapesAreDisjoint(a, b, maxDisjointDepth)
}

func (p *prover) shapesAreDisjoint(a, b *Shape, depth int) bool {
	return !slices.ContainsFunc(casesOf(a, p.Described), func(alt *Alt) bool { return !p.isDisjoint(alt, b, depth) })
}

// maxDisjointDepth is how far into two objects a field that tells them apart is looked for.
const maxDisjointDepth = 5

// isDisjoint reports whether it is sure that no value of an alternative fits a shape.
func (p *prover) isDisjoint(a *Alt, b *Shape, depth int) bool {
	p.stepsLeft--
	if values, isFinite := a.everyValue(); isFinite {
		return !slices.ContainsFunc(values, func(value any) bool {
			return a.Violation(value) == "" && p.Validate(b, value).Verdict() != No
		})
	}
	return !slices.ContainsFunc(casesOf(b, false), func(other *Alt) bool { return !p.areDisjoint(a, other, depth) })
}

func (p *prover) areDisjoint(a, b *Alt, depth int) bool {
	if a.Type == Unknown || b.Type == Unknown {
		return false
	}
	if typesTakenBy(a)&typesTakenBy(b) == 0 || a.Limits.intersect(b.Limits).leaveNothingOf(a.Type) {
		return true
	}
	if values, isFinite := b.everyValue(); isFinite {
		return !slices.ContainsFunc(values, func(value any) bool { return !p.rulesOut(source{Alt: a}, value) })
	}
	if !a.Type.IsContainer() || depth == 0 || p.stepsLeft < 0 {
		return false
	}
	if a.Type == Array {
		hasFirst := countOf(a.Limits.intersect(b.Limits).MinItems, 0) > 0
		return hasFirst && p.shapesAreDisjoint(a.elementAt(0), b.elementAt(0), depth-1)
	}

	// A key that either requires tells them apart, if they allow no value in common for it.
	return slices.ContainsFunc(slices.Concat(a.Fields, b.Fields), func(field Field) bool {
		return p.Requires(field) && p.shapesAreDisjoint(p.valueOf(a, field.Name), b.ValueOf(field.Name), depth-1)
	})
}

// leaveNothingOf reports whether the limits contradict each other, for values of a type.
func (l Limits) leaveNothingOf(t Type) bool {
	switch t {
	case Integer, Number:
		if l.Min == "" || l.Max == "" {
			return false
		}
		order := eventmap.CompareNumbers(l.Min, l.Max)
		excludesBound := l.AboveMin || l.BelowMax
		return order > 0 || order == 0 && excludesBound
	case String:
		return countOf(l.MinLength, 0) > countOf(l.MaxLength, maxCount)
	case Array:
		return countOf(l.MinItems, 0) > countOf(l.MaxItems, maxCount)
	}
	return false
}
