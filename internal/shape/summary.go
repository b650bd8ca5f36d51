package shape

import (
	"cmp"
	"slices"
)

const (
	// maxCrowd is the most variants that independent unions are multiplied out to.
	maxCrowd = 1024

	// maxSmallUnion is the most variants that a union with a tag may have, and still be summarized.
	maxSmallUnion = 4
)

// summarizeCrowd keeps many independent unions from multiplying. Twenty demands of the form
// "a or b is required" would give a million variants. So each such union but the largest
// becomes a single object:
//
//	{a: string} | {b: integer}   becomes   {a?: string, b?: integer}
//
// That declares the same paths. The judge still holds values to the union itself.
func summarizeCrowd(factors [][]*Alt) [][]*Alt {
	if product(factors) <= maxCrowd {
		return factors
	}
	positions := independentUnions(factors)
	var unions [][]*Alt
	for _, i := range positions {
		unions = append(unions, factors[i])
	}
	if product(unions) <= maxCrowd {
		return factors
	}

	largest := slices.MaxFunc(positions, func(a, b int) int { return cmp.Compare(len(factors[a]), len(factors[b])) })
	for _, i := range positions {
		if i != largest {
			others := slices.DeleteFunc(slices.Clone(factors[i]), func(alt *Alt) bool { return alt.Type == Object })
			factors[i] = append([]*Alt{summaryOf(gatherFacts(factors[i]).objects)}, others...)
		}
	}
	return factors
}

// independentUnions finds the unions of objects that rule out none of each other's variants:
// those that have no tag, and small ones whose tag no other has.
func independentUnions(factors [][]*Alt) []int {
	tags := make([]string, len(factors))
	uses := map[string]int{}
	for i, alts := range factors {
		if len(alts) > 1 {
			tags[i], _ = peekTag(alts)
			uses[tags[i]]++
		}
	}

	var positions []int
	for i, alts := range factors {
		hasOwnTag := uses[tags[i]] == 1 && len(alts) <= maxSmallUnion
		if len(gatherFacts(alts).objects) > 1 && (tags[i] == "" || hasOwnTag) {
			positions = append(positions, i)
		}
	}
	return positions
}

// summaryOf is one object with the fields of all the variants. It allows all that they do.
func summaryOf(variants []*Alt) *Alt {
	type declaration struct {
		Field
		variant *Alt
	}
	summary := &Alt{Type: Object, At: variants[0].At}
	var byName grouping[string, declaration]
	for _, variant := range variants {
		summary.Implied = summary.Implied || variant.Implied
		summary.Open = summary.Open || variant.Open
		summary.Why = cmp.Or(summary.Why, variant.Why)
		for _, field := range variant.Fields {
			byName.add(field.Name, declaration{Field: field, variant: variant})
		}
	}

	for _, declarations := range byName.all() {
		inAll := len(declarations) == len(variants)
		field := declarations[0].Field
		field.Required = inAll
		field.Tentative = !inAll // a variant that lacks the field lets it have any value
		field.Branches = nil

		var shapes []*Shape
		for _, declared := range declarations {
			field.Required = field.Required && declared.Required
			field.NameOnly = field.NameOnly && declared.NameOnly
			field.Tentative = field.Tentative || declared.Tentative
			shapes = append(shapes, declared.Shape)
			if !inAll {
				branch := Branch{Condition: Of(declared.variant), IfMet: true, Shape: declared.Shape}
				field.Branches = append(field.Branches, branch)
			}
		}
		field.Shape = Union(shapes...)
		summary.Fields = append(summary.Fields, field)
	}
	return summary
}
