package python

import (
	"cmp"
	"encoding/json"
	"slices"

	"evidence/internal/shape"
)

// The texts that pydantic converts.
const (
	digits   = `[0-9]+(_[0-9]+)*`
	unsigned = `(` + digits + `(\.(` + digits + `)?)?|\.` + digits + `)([eE][+-]?` + digits + `)?`

	integerText      = `^\s*[+-]?` + digits + `(\.0+)?\s*$`
	finiteNumberText = `^\s*[+-]?` + unsigned + `\s*$`
	numberText       = `^\s*[+-]?(` + unsigned + `|(?i:inf|infinity|nan))\s*$`
	booleanText      = `^(?i:0|1|f|t|n|y|no|yes|off|on|false|true)$`
)

// scalar reads a library's type that holds no other. It returns nil for any other name.
func (c *codeReader) scalar(name string, in reading) *shape.Shape {
	variant := scalarVariants[name]
	in.demands.isStrict = in.demands.isStrict || variant.isStrict
	at := c.at(in.node)

	switch cmp.Or(variant.of, name) {
	case "builtins.object", "pydantic.JsonValue", "typing.Any":
		return c.guardLimits(shape.Plain(shape.Any, at), in.demands.limits)
	case "builtins.str":
		return c.text(in)
	case "builtins.bool":
		return c.boolean(in)
	case "builtins.int":
		return c.integer(&shape.Alt{Type: shape.Integer, At: at, Limits: variant.limits}, in)
	case "builtins.float":
		texts := numberText
		if variant.isFinite || c.refusesInfinity(in) {
			texts = finiteNumberText
		}
		return c.number(&shape.Alt{Type: shape.Number, At: at, Limits: variant.limits}, texts, in)
	}
	return c.formatted(name, in)
}

func (c *codeReader) refusesInfinity(in reading) bool {
	value, _ := c.constant(cmp.Or(in.demands.allowsInfinity, in.rules.settings["allow_inf_nan"]))
	return value == false
}

// textLimits returns the demands on a text, with the lengths that the settings give to all texts.
func (c *codeReader) textLimits(in reading) demands {
	settings := in.rules.settings
	return c.withOptions(in.demands, arguments{named: map[string]*node{
		"min_length": cmp.Or(settings["str_min_length"], settings["min_anystr_length"]),
		"max_length": cmp.Or(settings["str_max_length"], settings["max_anystr_length"]),
	}})
}

func (c *codeReader) text(in reading) *shape.Shape {
	at := c.at(in.node)
	in.demands = c.textLimits(in)

	s := c.limited(&shape.Alt{Type: shape.String, At: at}, in)
	if c.option(in.demands.stripsBlanks, in, "str_strip_whitespace", "anystr_strip_whitespace") {
		s = c.guardLimits(shape.Plain(shape.String, at), in.demands.limits) // they are for the stripped text
	}
	if !c.coerces(in) {
		return s
	}

	numbers := c.guardLimits(shape.Plain(shape.Number, at), in.demands.limits)
	if c.option(in.demands.coercesNumbers, in, "coerce_numbers_to_str") {
		return shape.Union(s, numbers)
	}
	booleans := c.guardLimits(shape.Plain(shape.Boolean, at), in.demands.limits)
	return c.withVersion1(s, shape.Union(numbers, booleans), in)
}

func (c *codeReader) boolean(in reading) *shape.Shape {
	at := c.at(in.node)
	s := shape.Plain(shape.Boolean, at)
	if c.coerces(in) {
		bits := shape.Of(&shape.Alt{Type: shape.Integer, At: at, Limits: shape.Limits{Min: "0", Max: "1"}})
		s = shape.Union(s, bits, textLike(booleanText, at))
	}
	return c.guardLimits(s, in.demands.limits)
}

func (c *codeReader) integer(alt *shape.Alt, in reading) *shape.Shape {
	s := c.number(alt, integerText, in)
	if !c.coerces(in) {
		return s
	}

	// pydantic 1 cuts off a fraction.
	fractions := shape.Plain(shape.Number, alt.At)
	if alt.Limits != (shape.Limits{}) || in.demands.limits.first() != nil {
		fractions = c.guard(fractions, in.node, "its limits are for the whole part of the number")
	}
	return c.withVersion1(s, fractions, in)
}

// number reads int or float. pydantic also takes the texts that match a pattern, and true and false for 1 and 0.
func (c *codeReader) number(alt *shape.Alt, pattern string, in reading) *shape.Shape {
	s := c.limited(alt, in)
	if !c.coerces(in) {
		return s
	}

	texts := textLike(pattern, alt.At)
	if alt.Limits != (shape.Limits{}) || in.demands.limits.first() != nil {
		texts = c.guard(texts, in.node, "its limits are for the number that the text spells")
	}
	return shape.Union(s, c.booleansFor(s, in), texts)
}

// booleansFor returns true if 1 fits some numbers, and false if 0 does.
func (c *codeReader) booleansFor(numbers *shape.Shape, in reading) *shape.Shape {
	at := c.at(in.node)
	verdicts := []shape.Verdict{verdictOn(numbers, json.Number("0")), verdictOn(numbers, json.Number("1"))}

	var values []shape.Value
	for i, verdict := range verdicts {
		if verdict != shape.No {
			values = append(values, shape.Value{V: i == 1, At: at})
		}
	}

	s := shape.Enum(values...)
	if len(values) == len(verdicts) {
		s = shape.Plain(shape.Boolean, at)
	}
	if slices.Contains(verdicts, shape.CannotTell) {
		return c.guard(s, in.node, "it is checked as the number 0 or 1")
	}
	return s
}

// withVersion1 adds the values that only pydantic 1 accepts, as far as a model is written for that.
func (c *codeReader) withVersion1(s, more *shape.Shape, in reading) *shape.Shape {
	switch in.rules.version {
	case version1:
		return shape.Union(s, more)
	case eitherVersion:
		return shape.Union(s, c.guard(more, in.node, whyEitherVersion))
	}
	return s
}

// textLike is the texts that match a pattern.
func textLike(pattern string, at shape.Place) *shape.Shape {
	return shape.Of(&shape.Alt{Type: shape.String, At: at, Limits: shape.Limits{Pattern: pattern}})
}

func verdictOn(s *shape.Shape, value any) shape.Verdict {
	return shape.Judge{}.Validate(s, value).Verdict()
}
