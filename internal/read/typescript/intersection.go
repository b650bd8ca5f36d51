package typescript

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// An intersection of recursive types leads to more intersections, one for each
// member that they share. These limits end that.
const (
	maxIntersections = 200_000
	maxOperands      = 120
)

// intersect returns A & B & .... Nil terms say nothing and are left out, and
// if no other is given the result is nil too.
//
// The same operands give the same term, which keeps recursive types finite. With
//
//	type A = {next: A}
//	type B = {next: B}
//
// the member next of A & B is another intersection. Its own next has the same two
// operands, and so is that very term. For the same reason, (X & Y) & Y is taken as X & Y.
func (r *reader) intersect(at shape.Place, terms ...*term) *term {
	operands := distinctOperands(terms)
	switch len(operands) {
	case 0:
		return nil
	case 1:
		return operands[0]
	}

	key := r.cacheKey(operands)
	if known := r.intersections[key]; known != nil {
		return known
	}
	if len(r.intersections) > maxIntersections || len(operands) > maxOperands {
		return unknownType(at, "its intersections grow without end")
	}

	t := lazyTerm(at, func() *term { return r.multiplyOut(at, operands) })
	t.operands = operands
	r.intersections[key] = t
	return t
}

// distinctOperands replaces each term that is an intersection by its operands, and drops repeats and nils.
func distinctOperands(terms []*term) []*term {
	var distinct []*term
	for _, t := range terms {
		if t == nil {
			continue
		}

		operands := t.operands
		if operands == nil {
			operands = []*term{t}
		}
		for _, operand := range operands {
			if !slices.Contains(distinct, operand) {
				distinct = append(distinct, operand)
			}
		}
	}
	return distinct
}

// multiplyOut turns an intersection of unions into a union of intersections:
//
//	(A | B) & (C | D)    is    A & C | A & D | B & C | B & D
//
// Pairs that have no value in common, such as string & number, drop out.
func (r *reader) multiplyOut(at shape.Place, operands []*term) *term {
	product := operands[0].variants()
	for _, operand := range operands[1:] {
		factor := operand.variants()
		if len(product)*len(factor) > maxSize {
			return tooLarge(at)
		}

		var next []*variant
		seen := map[*variant]bool{}
		for _, a := range product {
			for _, b := range factor {
				both := r.intersectPair(a, b)
				if both != nil && !seen[both] {
					seen[both] = true
					next = append(next, both)
				}
			}
		}
		product = next
	}

	result := termOf(product...)
	for _, operand := range operands {
		result.marks |= operand.marks
	}
	return result
}

func (r *reader) intersectPair(a, b *variant) *variant {
	if a.checked || b.checked {
		return r.intersectSchemas(a, b)
	}
	return r.intersectVariants(a, b)
}

// intersectVariants returns a & b, or nil if they have no value in common.
func (r *reader) intersectVariants(a, b *variant) *variant {
	if a == b {
		return a
	}
	if a.Type == shape.Object && b.Type == shape.Object {
		return r.intersectObjects(a, b)
	}

	// With the one that says more in a, each pair of kinds needs only one case.
	if breadthOf(b) < breadthOf(a) {
		a, b = b, a
	}

	switch {
	case a.Fault != nil:
		return a
	case a.Type == undefined && b.Type != undefined:
		return nil // a member is required if either side requires it
	case a.Type == shape.Object && b.Type == shape.Unknown:
		object := a.clone()
		object.markOpen(b)
		return object
	case b.Untyped():
		return a
	case b.Type == shape.Object && a.Type != shape.Null:
		return a // string & {}, or a brand such as string & {brand: "id"}
	case areDisjoint(a, b):
		return nil
	case a.Type == shape.Array:
		return r.intersectArrays(a, b)
	case !a.isConstant() && b.Type == shape.Integer:
		return b.withLimitsOf(a) // number & integer
	}
	return a.withLimitsOf(b)
}

// withLimitsOf returns a variant with another's limits as well as its own.
func (v *variant) withLimitsOf(other *variant) *variant {
	if other.Limits == (shape.Limits{}) && other.demands == nil {
		return v
	}
	both := v.clone()
	both.addLimitsOf(other)
	return both
}

func (v *variant) addLimitsOf(other *variant) {
	if !v.isConstant() { // areDisjoint has held a constant to them
		v.restrict(other.Limits)
	}
	v.demands = slices.Concat(v.demands, other.demands)
}

// intersectArrays returns an array whose every element fits what both say of its position.
func (r *reader) intersectArrays(a, b *variant) *variant {
	both := a.clone()
	both.addLimitsOf(b)
	both.items = r.intersect(a.At, a.items, b.items)

	both.slots = nil
	for i := range max(len(a.slots), len(b.slots)) {
		both.slots = append(both.slots, r.intersect(a.At, a.element(i), b.element(i)))
	}
	return both
}

// element returns the type that an array has at an index.
func (v *variant) element(i int) *term {
	if i < len(v.slots) {
		return v.slots[i]
	}
	return v.items
}

// areDisjoint reports whether two variants share no value. If only one is a constant, it must be a.
func areDisjoint(a, b *variant) bool {
	if !a.Takes(b.Type) && !b.Takes(a.Type) {
		return true
	}
	if !a.isConstant() {
		return false
	}
	if b.isConstant() && !eventmap.Equal(a.constant(), b.constant()) {
		return true
	}
	if b.Violation(a.constant()) != "" {
		return true
	}
	return b.Type == shape.Integer && a.Type != shape.Integer // 1.5 & integer
}

// breadth orders variants, from the one that prevails in an intersection to the one that says least.
type breadth uint8

const (
	brokenBreadth breadth = iota
	constantBreadth
	plainBreadth
	objectBreadth
	unknownBreadth
	anyBreadth
)

func breadthOf(v *variant) breadth {
	switch {
	case v.Fault != nil:
		return brokenBreadth
	case v.isConstant(), v.Type == undefined:
		return constantBreadth
	case v.Type == shape.Object:
		return objectBreadth
	case v.Type == shape.Unknown:
		return unknownBreadth
	case v.Type == shape.Any:
		return anyBreadth
	}
	return plainBreadth
}

// intersectObjects returns an object with the members of both. A member that
// both declare gets the intersection of its two types, and the place that b gives it.
func (r *reader) intersectObjects(a, b *variant) *variant {
	both := a.clone()
	both.addLimitsOf(b)
	both.Closed = a.Closed || b.Closed
	both.Open = a.Open || b.Open
	both.Why = cmp.Or(a.Why, b.Why)
	both.extra = r.intersect(a.At, a.extra, b.extra)
	both.hasMethods = a.hasMethods || b.hasMethods

	for _, m := range b.members {
		if inA, ok := a.member(m.name); ok {
			m.term = r.intersect(m.at, inA.term, m.term)
			m.marks |= inA.marks
			m.intersected = true
		}
		both.setMember(m)
	}
	return both
}
