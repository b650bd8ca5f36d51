package python

import (
	"encoding/json"
	"slices"

	"evidence/internal/shape"
)

// whySerialized is why a value with a serializer of its own has an unknown shape.
const whySerialized = "a function decides how it is written"

// applyMetadata applies what a field's default, or an argument of Annotated, says of a type's values.
func (r *reader) applyMetadata(s *shape.Shape, metadata *node) *shape.Shape {
	switch shortName(r.calledName(metadata)) {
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
	for keyword, value := range args.named {
		if keyword == "pattern" || keyword == "regex" {
			if pattern, ok := r.constantString(value); ok && a.Type == shape.String {
				limits.Pattern = pattern
			}
			continue
		}

		bound, ok := r.constantNumber(value)
		if !ok {
			continue
		}
		switch a.Type {
		case shape.Integer, shape.Number:
			setRange(&limits, keyword, bound, args)
		case shape.String:
			setLength(&limits, keyword, bound)
		case shape.Array:
			setItemCount(&limits, keyword, bound)
		}
	}
	return limits
}

// setRange sets a bound on a number. Where a call has both gt and ge, or both lt and le, the exclusive one is kept.
func setRange(limits *shape.Limits, keyword string, bound json.Number, args arguments) {
	switch {
	case keyword == "gt", keyword == "ge" && args.named["gt"] == nil:
		limits.Min = bound
		limits.AboveMin = keyword == "gt"
	case keyword == "lt", keyword == "le" && args.named["lt"] == nil:
		limits.Max = bound
		limits.BelowMax = keyword == "lt"
	}
}

func setLength(limits *shape.Limits, keyword string, bound json.Number) {
	switch keyword {
	case "min_length":
		limits.MinLength = bound
	case "max_length":
		limits.MaxLength = bound
	}
}

// setItemCount sets a bound on an array. min_items and max_items are the keywords of pydantic 1.
func setItemCount(limits *shape.Limits, keyword string, bound json.Number) {
	switch keyword {
	case "min_length", "min_items":
		limits.MinItems = bound
	case "max_length", "max_items":
		limits.MaxItems = bound
	}
}
