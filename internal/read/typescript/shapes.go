package typescript

import (
	"encoding/json"
	"slices"
	"strconv"

	"evidence/internal/shape"
)

// toShape returns the term as a shape, which is as lazy as the term. It is the
// same shape every time, so a walk over a recursive type comes back to where it
// was. A nil term, of which nothing is said, gives a nil shape.
func (t *term) toShape() *shape.Shape {
	if t == nil {
		return nil
	}
	if t.shape == nil {
		t.shape = shape.Ref("", t.at, t.loadShape)
	}
	return t.shape
}

// loadShape returns the union of those variants that can be on the wire.
func (t *term) loadShape() *shape.Shape {
	var alternatives []*shape.Shape
	for _, v := range t.wireVariants() {
		if v.Type == undefined || v.isImpossible() {
			continue
		}
		alternatives = append(alternatives, v.toShape())
	}

	if len(alternatives) == 0 {
		return shape.Of()
	}
	return shape.Union(alternatives...)
}

// wireVariants is the term's variants as they are on the wire.
func (t *term) wireVariants() []*variant {
	variants := make([]*variant, len(t.variants()))
	for i, v := range t.variants() {
		variants[i] = v
		if v.onWire != nil {
			variants[i] = v.onWire
		}
	}
	return variants
}

// toShape returns the variant as a shape, the same one every time.
func (v *variant) toShape() *shape.Shape {
	if v.shape == nil {
		declared := []*shape.Shape{shape.Of(v.toAlt())}
		v.shape = shape.Intersection(slices.Concat(declared, v.demands, v.guardsOfParts())...)
	}
	return v.shape
}

// toAlt returns the variant as an alternative of a shape.
func (v *variant) toAlt() *shape.Alt {
	alt := v.Copy()
	if alt.Open {
		alt.Closed = false // any key may be one of the members that are not known
	}
	alt.Extra = v.extra.toShape()
	alt.Items = v.items.toShape()

	for _, m := range v.members {
		if !m.canBePresent() && !v.checked { // a decoder refuses such a key, so there it counts
			continue
		}
		alt.Fields = append(alt.Fields, shape.Field{
			Name:       m.name,
			Shape:      m.term.toShape(),
			Required:   !v.mayLack(m.term),
			WriteOnly:  m.allMarks().has(writeOnlyMark),
			Deprecated: m.allMarks().has(deprecatedMark),
			At:         m.at,

			Description: m.doc,
		})
	}

	if len(v.slots) > 0 {
		alt.Slots = map[string]*shape.Shape{}
		for i, slot := range v.slots {
			alt.Slots[strconv.Itoa(i)] = slot.toShape()
		}
		if least := v.requiredSlots(); shape.Tighter(least, alt.Limits.MinItems, shape.LowerBound) {
			alt.Limits.MinItems = least
		}
	}
	return alt
}

// requiredSlots is the length of a tuple without the optional elements at its end. It is absent if that is zero.
func (v *variant) requiredSlots() json.Number {
	for i, slot := range slices.Backward(v.slots) {
		if !v.mayLack(slot) {
			return wholeNumber(i + 1)
		}
	}
	return ""
}

// mayLack reports whether an object or a tuple may be without the part that has a term.
func (v *variant) mayLack(t *term) bool {
	return slices.ContainsFunc(t.wireVariants(), isAbsence) || v.checked && t.absenceGuard() != nil
}

// canBePresent is false for `key?: never`, which is how a type says that a key is not there.
func (m member) canBePresent() bool {
	return slices.ContainsFunc(m.term.wireVariants(), func(v *variant) bool { return v.Type != undefined })
}
