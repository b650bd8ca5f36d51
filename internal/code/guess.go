package code

import (
	"fmt"

	"evidence/eventmap"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

// guess is the field of upstream's that one of the user's was likely meant to be.
type guess struct {
	hint string
	at   shape.Place
}

// guessMeant looks for a field that upstream has and the user's type lacks, and that an undeclared
// one may stand for: the same but for a slip of the finger, or the same name one level off.
func (w *walker) guessMeant(o *objects, name string) (guess, bool) {
	for _, variant := range o.variants {
		if withheld, ok := variant.Field(name); ok {
			return guess{hint: "upstream lists it, but never in this direction", at: withheld.At}, true
		}
	}
	for _, unused := range unusedFields(o) {
		if isSlip(name, unused.Name) {
			return guess{hint: suggest.DidYouMean([]string{o.path.Child(unused.Name).String()}), at: unused.At}, true
		}
	}

	for above := o.parent; above != nil; above = above.parent {
		for _, unused := range unusedFields(above) {
			if unused.Name == name {
				return misplaced(above.path, unused), true
			}
		}
	}
	for _, variant := range o.variants {
		for _, holder := range variant.Fields {
			inner := shape.Lookup(holder.Shape, eventmap.Keys(name))
			isUsed := shape.Lookup(shape.Of(o.object), eventmap.Keys(holder.Name, name)).Declared()
			if inner.Declared() && len(holder.Shape.Objects()) == 1 && !isUsed {
				return misplaced(o.path.Child(holder.Name), shape.Field{Name: name, At: inner.At()}), true
			}
		}
	}
	return guess{}, false
}

// isSlip reports whether two names differ only in their case and separators, or in one letter of a long name.
func isSlip(a, b string) bool {
	const shortestForTypo = 5 // top_k is no misspelling of top_p
	distance := suggest.Distance(a, b)
	return distance == 0 || distance == 1 && min(len(a), len(b)) > shortestForTypo
}

// unusedFields lists upstream's fields for which the user's object has none.
func unusedFields(o *objects) []shape.Field {
	var unused []shape.Field
	for _, variant := range o.variants {
		for _, field := range variant.Fields {
			if _, isUsed := o.object.Field(field.Name); !isUsed {
				unused = append(unused, field)
			}
		}
	}
	return unused
}

func misplaced(holder eventmap.Path, field shape.Field) guess {
	if len(holder) == 0 {
		return guess{hint: field.Name + " belongs at the top level", at: field.At}
	}
	return guess{hint: fmt.Sprintf("%s belongs in %s", field.Name, holder), at: field.At}
}
