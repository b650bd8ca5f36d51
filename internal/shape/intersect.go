package shape

import (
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
	factors = joinLongRuns(summarizeCrowd(factors))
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
	fault := finding.New(finding.LimitExceeded,
		"intersected unions come to more than the limit of %d variants", MaxAlts)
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
