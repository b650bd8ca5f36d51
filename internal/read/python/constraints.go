package python

import (
	"cmp"
	"encoding/json"
	"slices"

	"evidence/internal/shape"
)

// whySerialized is why a value with a serializer of its own has an unknown shape.
const whySerialized = "a function decides how it is written"

// annotatedTypes gives the keywords for the positional arguments of the limits
// that pydantic takes from the package annotated_types, as in Annotated[int, Gt(0)].
var annotatedTypes = map[string][]string{
	"annotated_types.Ge":         {"ge"},
	"annotated_types.Gt":         {"gt"},
	"annotated_types.Interval":   {},
	"annotated_types.Le":         {"le"},
	"annotated_types.Len":        {"min_length", "max_length"},
	"annotated_types.Lt":         {"lt"},
	"annotated_types.MaxLen":     {"max_length"},
	"annotated_types.MinLen":     {"min_length"},
	"annotated_types.MultipleOf": {"multiple_of"},
}

// applyMetadata applies what a field's default, or an argument of Annotated, says of a type's values.
func (r *reader) applyMetadata(s *shape.Shape, metadata *node) *shape.Shape {
	name := shortName(r.calledName(metadata))
	if keywords, ok := annotatedTypes[name]; ok {
		return r.constrain(s, argumentsOf(metadata).byKeyword(keywords))
	}

	switch name {
	case "pydantic.Field", "pydantic.StringConstraints":
		return r.constrain(s, argumentsOf(metadata))
	case "pydantic.PlainSerializer", "pydantic.WrapSerializer":
		return shape.Unresolved(r.at(metadata), whySerialized)
	}
	return s
}

// constrain applies the arguments of a call such as Field(ge=1) to each alternative of a shape.
// The result is lazy, because s may lead back to the model that is being read.
func (r *reader) constrain(s *shape.Shape, args arguments) *shape.Shape {
	return shape.Ref("", shape.Place{}, func() *shape.Shape {
		discriminator, isDiscriminated := r.constantString(args.named["discriminator"])

		alts := slices.Clone(s.Alts())
		for i, a := range alts {
			// pydantic picks a union's member by its tag before any default
			// applies, so the tag is required even where it has a default.
			tag, hasTag := a.Field(discriminator)
			if isDiscriminated && hasTag && !tag.Required {
				tag.Required = true
				alts[i] = a.With(tag)
				continue
			}

			if limits := r.limitsOf(a, args); limits != a.Limits {
				alts[i] = a.Copy()
				alts[i].Limits = limits
			}
		}
		return shape.Of(alts...)
	})
}

// limitsOf returns an alternative's limits, with those of the arguments that apply to its type.
func (r *reader) limitsOf(a *shape.Alt, args arguments) shape.Limits {
	limits := a.Limits

	// set replaces a limit by the first of some arguments that is a number.
	set := func(limit *json.Number, keywords ...string) {
		for _, keyword := range keywords {
			if number, ok := r.constantNumber(args.named[keyword]); ok {
				*limit = number
				return
			}
		}
	}

	switch a.Type {
	case shape.Integer, shape.Number:
		var gt, ge, lt, le json.Number
		set(&gt, "gt")
		set(&ge, "ge")
		set(&lt, "lt")
		set(&le, "le")
		limits.Min, limits.AboveMin = bound{limits.Min, limits.AboveMin}.with(gt, ge, shape.LowerBound)
		limits.Max, limits.BelowMax = bound{limits.Max, limits.BelowMax}.with(lt, le, shape.UpperBound)
		set(&limits.MultipleOf, "multiple_of")
		if !shape.Tighter(limits.MultipleOf, "0", shape.LowerBound) {
			limits.MultipleOf = ""
		}
	case shape.String:
		set(&limits.MinLength, "min_length")
		set(&limits.MaxLength, "max_length")
		if pattern, ok := r.constantString(args.named["pattern"]); ok {
			limits.Pattern = pattern
		} else if regex, ok := r.constantString(args.named["regex"]); ok {
			limits.Pattern = "^(?:" + regex + ")" // pydantic 1 matches from the start
		}
	case shape.Array:
		// min_items and max_items are the keywords of pydantic 1.
		set(&limits.MinItems, "min_length", "min_items")
		set(&limits.MaxItems, "max_length", "max_items")
		limits.UniqueItems = limits.UniqueItems || args.named["unique_items"].Is("true")
	case shape.Object:
		if a.Extra != nil { // it is a dict, and not a model
			set(&limits.MinKeys, "min_length")
			set(&limits.MaxKeys, "max_length")
		}
	}
	return limits
}

// bound is one end of a range of numbers.
type bound struct {
	number      json.Number
	isExclusive bool
}

// with returns the bound after a call that may give an exclusive and an inclusive
// one. Each replaces an earlier one of its kind. Both kinds apply, so the tighter stands.
func (b bound) with(exclusive, inclusive json.Number, direction int) (number json.Number, isExclusive bool) {
	if b.isExclusive {
		exclusive = cmp.Or(exclusive, b.number)
	} else {
		inclusive = cmp.Or(inclusive, b.number)
	}

	if exclusive == "" || shape.Tighter(inclusive, exclusive, direction) {
		return inclusive, false
	}
	return exclusive, true
}
