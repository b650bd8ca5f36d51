package shape

import (
	"cmp"
	"slices"

	"evidence/internal/finding"
)

// MaxAlts bounds the product of intersected unions, which grows exponentially
// with their number.
const MaxAlts = 200_000

// intersect works out the alternatives of an intersection. It pairs every
// alternative of one member with every alternative of the next, and keeps the
// pairs that some value can satisfy. For example,
//
//	({type: "a", x: string} | {type: "b"} | null) & {type: "a" | "c", id: integer}
//
// has three pairs. In the second the required field type can have no value, and
// in the third null is not an object. That leaves
//
//	{type: "a", x: string, id: integer}
func intersect(members []*Shape) []*Alt {
	factors := make([][]*Alt, len(members))
	for i, member := range members {
		factors[i] = member.Alts()
	}
	factors = joinLongRuns(summarizeUntagged(factors))
	if crowded := pastLimit(factors); crowded != nil {
		return tooManyVariants(crowded)
	}

	alts := factors[0]
	for _, others := range factors[1:] {
		if len(alts)*len(others) > MaxAlts {
			return tooManyVariants(others)
		}
		alts = intersectPairs(alts, others)
	}
	return simplify(alts)
}

func tooManyVariants(last []*Alt) []*Alt {
	fault := finding.New(finding.LimitExceeded, "intersected unions come to more than the limit of %d variants", MaxAlts)
	return Broken(fault.From(last[0].At)).alts
}

// pastLimit finds the union at which the product is bound to pass [MaxAlts], before
// any of it is built. Unions with the same tag rule out most of each other's
// variants, so only the largest of them counts.
func pastLimit(factors [][]*Alt) []*Alt {
	unions := slices.DeleteFunc(slices.Clone(factors), func(alts []*Alt) bool { return len(alts) < 2 })
	if product(unions) <= MaxAlts {
		return nil
	}

	largest := map[string]int{}
	size := 1
	for _, union := range unions {
		tag, ok := peekTag(union)
		if !ok || len(union) <= largest[tag] {
			continue
		}
		size = size / max(largest[tag], 1) * len(union)
		largest[tag] = len(union)
		if size > MaxAlts {
			return union
		}
	}
	return nil
}

// product multiplies the sizes of some unions. It stops once it is past [MaxAlts].
func product(unions [][]*Alt) int {
	size := 1
	for _, union := range unions {
		size = min(size*len(union), MaxAlts+1)
	}
	return size
}

// peekTag finds a key that a variant fixes to one constant. Unlike [TagOf], it is
// safe while a shape is being worked out.
func peekTag(variants []*Alt) (string, bool) {
	for _, variant := range variants {
		for _, field := range variant.Fields {
			if alts := field.Shape.peekAlts(); isEnum(alts) && len(alts[0].Values) == 1 {
				return field.Name, true
			}
		}
	}
	return "", false
}

// maxUntaggedProduct is the most variants that unions with no tag are multiplied out to.
const maxUntaggedProduct = 1024

// summarizeUntagged keeps unions of objects that have no tag from multiplying. Twenty
// demands of the form "a or b is required" would give a million variants, which no
// when could tell apart. So each such union but the largest becomes a single object:
//
//	{a: string} | {b: integer}   becomes   {a?: string, b?: integer}
//
// That declares the same paths. The judge still holds values to the union itself.
func summarizeUntagged(factors [][]*Alt) [][]*Alt {
	var positions []int
	var unions [][]*Alt
	for i, alts := range factors {
		if len(alts) > 1 && !slices.ContainsFunc(alts, func(alt *Alt) bool { return alt.Type != Object }) {
			positions = append(positions, i)
			unions = append(unions, alts)
		}
	}
	if len(unions) < 2 || product(unions) <= maxUntaggedProduct {
		return factors
	}

	positions = slices.DeleteFunc(positions, func(i int) bool {
		_, tagged := peekTag(factors[i])
		return tagged
	})
	unions = nil
	for _, i := range positions {
		unions = append(unions, factors[i])
	}
	if product(unions) <= maxUntaggedProduct {
		return factors
	}

	largest := slices.MaxFunc(positions, func(a, b int) int { return cmp.Compare(len(factors[a]), len(factors[b])) })
	for _, i := range positions {
		if i != largest {
			factors[i] = []*Alt{summaryOf(factors[i])}
		}
	}
	return factors
}

// summaryOf is one object with the fields of all the variants. It allows all that they do.
func summaryOf(variants []*Alt) *Alt {
	summary := &Alt{Type: Object, At: variants[0].At}
	var byName grouping[string, Field]
	for _, variant := range variants {
		summary.Implied = summary.Implied || variant.Implied
		summary.Open = summary.Open || variant.Open
		summary.Why = cmp.Or(summary.Why, variant.Why)
		for _, field := range variant.Fields {
			byName.add(field.Name, field)
		}
	}

	for _, fields := range byName.all() {
		field := fields[0]
		field.Required = len(fields) == len(variants)
		var shapes []*Shape
		for _, declared := range fields {
			field.Required = field.Required && declared.Required
			field.NameOnly = field.NameOnly && declared.NameOnly
			shapes = append(shapes, declared.Shape)
		}
		field.Shape = Union(shapes...)
		field.Branches = nil
		field.Tentative = true // a variant that lacks the field lets it have any value
		summary.Fields = append(summary.Fields, field)
	}
	return summary
}

// longRun is the number of factors from which it pays to join them by halves.
const longRun = 16

// joinLongRuns replaces each long run of factors that have one alternative by their
// intersection. Joining them one by one would copy the growing list of fields each
// time, and so cost the square of their number.
func joinLongRuns(factors [][]*Alt) [][]*Alt {
	var joined [][]*Alt
	for len(factors) > 0 {
		end := slices.IndexFunc(factors, func(alts []*Alt) bool { return len(alts) != 1 })
		if end < 0 {
			end = len(factors)
		}
		end = max(end, 1)

		if end >= longRun {
			joined = append(joined, joinByHalves(factors[:end]))
		} else {
			joined = append(joined, factors[:end]...)
		}
		factors = factors[end:]
	}
	return joined
}

func joinByHalves(factors [][]*Alt) []*Alt {
	if len(factors) == 1 {
		return factors[0]
	}
	middle := len(factors) / 2
	return intersectPairs(joinByHalves(factors[:middle]), joinByHalves(factors[middle:]))
}

func intersectPairs(left, right []*Alt) []*Alt {
	var alts []*Alt
	for _, a := range left {
		for _, b := range right {
			if both, ok := intersectAlts(a, b); ok {
				alts = append(alts, both)
			}
		}
	}
	return alts
}
