package survey

import (
	"slices"

	"evidence/internal/shape"
)

// step is one way out of a shape, over all its variants.
type step struct {
	name     string
	element  bool           // it leads to an array's element
	required bool           // every variant requires it
	at       shape.Place    // where the first variant that has it declares it
	values   []*shape.Shape // what it leads to, each declaration once
	marks    Marks          // those that every variant which has it gives it

	requiredBy int // how many variants require it
}

// steps lists the steps that lead from any variant to some value, in upstream's order.
// It says what [shape.Lookup] would of each, in one pass over the variants.
func steps(s *shape.Shape) []*step {
	type value struct {
		step  string
		shape shape.Identity
	}
	var all []*step
	byName := map[string]*step{}
	seen := map[value]bool{}
	variants := 0

	for _, alt := range s.Alts() {
		if alt.Type != shape.Null {
			variants++
		}
		for _, child := range alt.Children() {
			if byName[child.Name] == nil {
				byName[child.Name] = &step{name: child.Name}
				all = append(all, byName[child.Name])
			}
			if _, reachable := alt.Child(child.Name); !reachable || child.Shape.Empty() {
				continue
			}
			key := value{step: child.Name, shape: child.Shape.Identity()}
			byName[child.Name].add(alt, child, !seen[key])
			seen[key] = true
		}
	}

	for _, found := range all {
		found.required = found.requiredBy == variants
	}
	return slices.DeleteFunc(all, func(found *step) bool { return found.values == nil })
}

// add records one variant's declaration of the step.
func (s *step) add(parent *shape.Alt, child shape.Field, isNewValue bool) {
	if s.values == nil {
		s.at = child.At
		s.element = parent.Type == shape.Array
		s.marks = Marks{ReadOnly: true, WriteOnly: true, Deprecated: true}
	}
	s.marks.ReadOnly = s.marks.ReadOnly && child.ReadOnly
	s.marks.WriteOnly = s.marks.WriteOnly && child.WriteOnly
	s.marks.Deprecated = s.marks.Deprecated && child.Deprecated
	if isNewValue {
		s.values = append(s.values, child.Shape)
	}
	if child.Required {
		s.requiredBy++
	}
}
