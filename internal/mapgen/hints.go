package mapgen

import (
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

const (
	// The search for a name at another path goes no deeper than this, and stays out
	// of a field with more variants than this. Among many variants some will have any
	// common name, which would point nowhere useful.
	maxNamesakeDepth    = 5
	maxNamesakeVariants = 3

	maxSpellings    = 3 // how many similar names are tried in place of an undeclared one
	maxTypoDistance = 1 // a name this close is taken for a slip of the finger
	maxListedFields = 10
	maxListedValues = 12

	pairOrderHint  = "each pair of values is WIRE: CANONICAL"
	deprecatedHint = "the claim still holds; upstream's line may say what replaces it"
	exceptionHint  = "if upstream has it all the same, add an exception with a witness"
)

// undeclaredHint says what to do about a path that s does not declare, and gives the
// line to look at. It makes the likeliest guess that it can:
//
//  1. A typo, as in item.nme for item.name.
//  2. The right name at the wrong depth, as in name for item.name.
//  3. A name that is only similar.
//
// Failing those, it says what is known of the place where the path stops.
func undeclaredHint(s *shape.Shape, found shape.LookupResult) (string, shape.Place) {
	missing := found.Path[len(found.Steps)].Name()
	for _, variant := range found.Shape.Objects() {
		if field, ok := variant.Field(missing); ok && field.Shape.Empty() {
			return "upstream lists it, and allows it no value; " + exceptionHint, field.At
		}
	}
	declared := childNames(found.Shape)
	similar := suggest.Nearest(missing, declared, maxSpellings)

	if len(similar) > 0 && suggest.Distance(similar[0], missing) <= maxTypoDistance {
		if respelt := respell(s, found, similar[0]); respelt.Declared() {
			return didYouMean(respelt.Path), respelt.At()
		}
	}
	if other, at := findNamesake(s, found.Path); other != nil {
		return didYouMean(other), at
	}
	for _, name := range similar {
		if respelt := respell(s, found, name); respelt.Declared() {
			return didYouMean(respelt.Path) + " Or, " + exceptionHint, respelt.At()
		}
	}
	return describeFields(found.Shape, declared) + "; " + exceptionHint, found.At()
}

// childNames lists the steps that lead from s to some value, sorted.
func childNames(s *shape.Shape) []string {
	var names []string
	for _, alt := range s.Alts() {
		for _, child := range alt.Children() {
			if !child.Shape.Empty() {
				names = append(names, child.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// respell looks a path up again, with another name for its first undeclared step.
func respell(s *shape.Shape, found shape.LookupResult, name string) shape.LookupResult {
	depth := len(found.Steps)
	path := append(found.Path[:depth].Child(name), found.Path[depth+1:]...)
	return shape.Lookup(s, path)
}

func didYouMean(path eventmap.Path) string {
	return suggest.DidYouMean([]string{path.String()})
}

// describeFields says what is known of the fields of s, whose names are given.
func describeFields(s *shape.Shape, names []string) string {
	for _, alt := range s.Alts() {
		if alt.Why != "" {
			return "this part is not fully known (" + alt.Why + ")"
		}
	}
	if len(names) == 0 {
		return "upstream declares no fields there"
	}
	return "declared there: " + phrase.List(names, maxListedFields)
}

// findNamesake returns the shallowest other path of s that ends in the same key as the
// given one, and where it is declared. The path is nil if there is none.
func findNamesake(s *shape.Shape, path eventmap.Path) (other eventmap.Path, at shape.Place) {
	name := lastName(path)
	shape.Walk(s, func(candidate eventmap.Path, field shape.Field) bool {
		if other != nil {
			return false
		}
		if field.Name == name && !shape.IsElement(name) && !shape.SamePath(candidate, path) {
			other = candidate
			at = field.At
			return false
		}
		return len(candidate) < maxNamesakeDepth && len(field.Shape.Objects()) <= maxNamesakeVariants
	})
	return other, at
}

// narrowingHint is for a path that only some variants of s declare. It proposes the
// tests that would leave only those, as in "item.kind: call" for the path item.name.
func narrowingHint(s *shape.Shape, found shape.LookupResult) string {
	prefix := found.Path[:found.LackingDepth]
	rest := found.Path[found.LackingDepth:]

	var tests []string
	for _, event := range shape.Events(shape.Lookup(s, prefix).Shape) {
		if len(event.Tags) > 0 && shape.Lookup(event.Shape, rest).Declared() {
			innermost := event.Tags[len(event.Tags)-1]
			path := slices.Concat(prefix, innermost.Path)
			tests = append(tests, fmt.Sprintf("%s: %s", path, doc.Spell(innermost.Value)))
		}
	}
	if len(tests) == 0 {
		return fmt.Sprintf("add to when: %s: {present: true}", found.Path)
	}
	return "add one of these to when: " + phrase.List(tests, maxListedValues)
}

// ValueHint says what may stand in place of a constant that s does not allow. It gives
// a line to look at if one is more telling than the field's own.
func ValueHint(s *shape.Shape, v any) (string, shape.Place) {
	values, _ := s.Constants()
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = doc.Spell(value.V)
	}
	isListed := slices.Contains(names, doc.Spell(v))
	refusals := s.Refusals(v)
	isPastLimit := (isListed || len(names) == 0) && s.Takes(shape.Type(eventmap.TypeOf(v)))
	if isPastLimit && len(refusals) > 0 {
		return refusals[0].String(), refusals[0].Upstream
	}
	if similar := suggest.Nearest(doc.Spell(v), names, 1); similar != nil {
		return suggest.DidYouMean(similar), values[slices.Index(names, similar[0])].At
	}
	if len(names) > 0 {
		return "upstream has " + phrase.List(names, maxListedValues), shape.Place{}
	}

	return fmt.Sprintf("the field is %s, and this is %s", s.TypeName(), eventmap.TypeOf(v)), shape.Place{}
}
