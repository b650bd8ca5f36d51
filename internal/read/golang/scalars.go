package golang

import (
	"cmp"
	"strings"

	"evidence/internal/shape"
)

// The texts that Unmarshal finds a value in, where it looks for one inside a string.
const (
	numberText   = `-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?`
	floatText    = `(-?[0-9]+\.?[0-9]*|-\.[0-9]+)([eE][+-]?[0-9]+)?`
	signedText   = `-?[0-9]+`
	unsignedText = `[0-9]+`
	booleanText  = `true|false`
	stringText   = `"([^"\\\x00-\x1f]|\\["'\\/bfnrt]|\\u[0-9a-fA-F]{4})*"`
)

// scalar is the alternative of t, whose underlying type is basic.
func (c *codeReader) scalar(t, underlying *goType) *shape.Alt {
	alt := underlying.shape.Alts()[0].Copy()
	alt.At = t.at
	if limits, isSmall := shape.IntegerLimits(alt.Limits.Format); isSmall {
		alt.Limits = limits
	}
	alt.Named = c.namedValues(t)
	return alt
}

// textMatching is the strings that match one of some patterns as a whole.
func textMatching(at shape.Place, patterns ...string) *shape.Shape {
	limits := shape.Limits{Pattern: "^(" + strings.Join(patterns, "|") + ")$"}
	return shape.Of(&shape.Alt{Type: shape.String, At: at, Limits: limits})
}

// quotedPattern matches a value of a basic type as the option string has it, inside a string.
func quotedPattern(basic *goType) string {
	if basic.isUnsigned() {
		return unsignedText
	}
	patterns := map[shape.Type]string{shape.Boolean: booleanText, shape.Integer: signedText, shape.Number: floatText}
	return cmp.Or(patterns[basic.jsonType()], stringText)
}

// withinBounds guards a text that holds a small integer, since a pattern does not say how large it may be.
func withinBounds(text *shape.Shape, basic *goType, at shape.Place) *shape.Shape {
	if _, isSmall := shape.IntegerLimits(sizedName(basic.name)); !isSmall {
		return text
	}
	return shape.Guarded(text, at, "the number in the text must fit in "+basic.name)
}
