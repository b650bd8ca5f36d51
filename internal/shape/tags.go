package shape

import (
	"cmp"
	"maps"
	"slices"
)

// TagOf picks the key whose constants best tell the variants apart, leaving out
// the keys that are already used. It returns "" if no variant fixes any other key
// to one constant. For example, in
//
//	{version: 1, type: "text"}
//	{version: 1, type: "system", step: "start"}
//	{version: 1, type: "system", step: "retry"}
//	{version: 1, type: "system", step: "stop"}
//
// the tag is type. Every variant has version too, but it tells none apart. The key
// step has more values, but not every variant has it, so it is an inner tag. It is
// the answer once type is used.
func TagOf(alts []*Alt, used ...string) string {
	constants := constantsByKey(alts, used)
	if len(constants) == 0 {
		return ""
	}

	variants := map[string]int{}
	for _, alt := range alts {
		for _, field := range alt.Fields {
			if len(alt.TagValues(field.Name)) > 0 {
				variants[field.Name]++
			}
		}
	}

	// Of several that rank the same, the first in the alphabet wins.
	candidates := make([]tagCandidate, 0, len(constants))
	for _, key := range slices.Sorted(maps.Keys(constants)) {
		candidates = append(candidates, tagCandidate{key: key, values: len(constants[key]), variants: variants[key]})
	}
	return slices.MaxFunc(candidates, compareTags).key
}

// constantsByKey gathers, for each unused key, the set of constants that some
// variant fixes it to.
func constantsByKey(alts []*Alt, used []string) map[string]map[any]bool {
	constants := map[string]map[any]bool{}
	for _, alt := range alts {
		for _, field := range alt.Fields {
			values := alt.TagValues(field.Name)
			if len(values) != 1 || slices.Contains(used, field.Name) {
				continue
			}
			if constants[field.Name] == nil {
				constants[field.Name] = map[any]bool{}
			}
			constants[field.Name][values[0].V] = true
		}
	}
	return constants
}

// tagCandidate is a key that could be the tag.
type tagCandidate struct {
	key      string
	values   int // how many different constants the variants fix it to
	variants int // how many variants allow only constants for it
}

// usualTags is the keys that protocols tend to use as a tag, the most usual last.
var usualTags = []string{"object", "kind", "event", "type"}

// compareTags ranks two candidates, with the better tag as the greater.
func compareTags(a, b tagCandidate) int {
	// Two values are enough to tell variants apart. More count only in a tie.
	const enough = 2
	return cmp.Or(
		cmp.Compare(min(a.values, enough), min(b.values, enough)),
		cmp.Compare(a.variants, b.variants),
		cmp.Compare(a.values, b.values),
		cmp.Compare(slices.Index(usualTags, a.key), slices.Index(usualTags, b.key)),
	)
}

// TagValues is the constants of a field that allows nothing else, not even null.
// It is nil for any other field.
func (a *Alt) TagValues(name string) []Value {
	field, ok := a.Field(name)
	if !ok {
		return nil
	}
	alts := field.Shape.Alts()
	if len(alts) != 1 || alts[0].Type.IsContainer() {
		return nil
	}
	return alts[0].Values
}

// Tagged is the alternative with its tag fixed to one of its values. It makes
// {type: "a"} of {type: "a" | "b"}.
func (a *Alt) Tagged(tag string, value Value) *Alt {
	if len(a.TagValues(tag)) == 1 {
		return a
	}
	field, _ := a.Field(tag)
	field.Shape = Enum(value)
	return a.With(field)
}
