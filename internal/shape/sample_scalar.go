package shape

import (
	"cmp"
	"encoding/json"
	"math/big"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"evidence/eventmap"
)

// scalars is the value to try first for each type.
type scalars struct {
	boolean bool
	number  json.Number
	text    string
}

var blandScalars = scalars{boolean: false, number: "0", text: ""}

// leastDistinctiveNumber keeps a sample clear of the small numbers that an adapter might write by chance.
const leastDistinctiveNumber = 16

// scalarsFrom makes distinctive values from a word. The text has a letter
// outside ASCII, which catches an adapter that reads the wrong encoding.
func scalarsFrom(word string) scalars {
	if word == "" {
		return blandScalars
	}
	return scalars{boolean: true, number: numberOf(leastDistinctiveNumber + len(word)), text: "sample " + word + " é"}
}

// scalarsOf lists values of an alternative: the preferred one if that keeps to
// its limits, and then others that are worked out from them.
func scalarsOf(alt *Alt, preferred scalars) []any {
	var candidates []any
	switch alt.Type {
	case Null:
		candidates = []any{nil}
	case Boolean:
		candidates = []any{preferred.boolean, !preferred.boolean}
	case Integer, Number:
		candidates = append([]any{preferred.number, json.Number("1")}, numbersNear(alt.Limits, alt.Limits)...)
	default:
		candidates = textsLike(alt.Limits, preferred.text)
	}

	var values []any
	for _, value := range candidates {
		if alt.Takes(typeOf(value)) && alt.Violation(value) == "" && !eventmap.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// numbersNear lists numbers on and on both sides of some bounds, and between them. It includes the
// nearest multiples of the step that the second limits have.
func numbersNear(bounds, stepped Limits) []any {
	steps := []*big.Rat{big.NewRat(1, 1), big.NewRat(1, 2)}
	if step, ok := rational(stepped.MultipleOf); ok && step.Sign() > 0 {
		// An integer that is a multiple of 1.5 is one of 3, its numerator.
		steps = []*big.Rat{step, new(big.Rat).SetInt(step.Num())}
	}

	var anchors []*big.Rat
	for _, bound := range []json.Number{bounds.Min, bounds.Max} {
		if exact, ok := rational(bound); ok {
			anchors = append(anchors, exact)
		}
	}
	numbers := slices.Clone(anchors)
	if len(anchors) == 2 {
		sum := new(big.Rat).Add(anchors[0], anchors[1])
		anchors = append(anchors, sum.Quo(sum, big.NewRat(2, 1)))
	}
	for _, step := range steps {
		for _, anchor := range append(slices.Clip(anchors), new(big.Rat)) {
			above := nextMultiple(anchor, step, true)
			below := nextMultiple(anchor, new(big.Rat).Neg(step), true)
			numbers = append(numbers, above, below)
		}
	}
	numbers = append(numbers, anchors...)

	values := make([]any, len(numbers))
	for i, number := range numbers {
		digits, _ := number.FloatPrec() // all are made from decimals, so there is an exact one
		values[i] = json.Number(number.FloatString(digits))
	}
	return values
}

// maxTextLength bounds a text that is padded to a minimum length.
const maxTextLength = 1 << 16

// textsLike lists texts, some of which are likely to keep to the limits.
func textsLike(limits Limits, preferred string) []any {
	least := min(countOf(limits.MinLength, 0), maxTextLength)
	texts := []any{cmp.Or(formats[limits.Format].sample, preferred), padded("x", least)}
	if limits.Pattern != "" {
		matching := textMatching(limits.Pattern)
		texts = append(texts, matching, padded(matching, least), padded("", least-len(matching))+matching, matching+"!")
	}
	return append(texts, padded("", least), padded("A", least), padded("0", least), padded("! ", least))
}

// padded repeats the last character of a text, or else an x, until it has the given length.
func padded(text string, length int) string {
	last, _ := utf8.DecodeLastRuneInString("x" + text)
	return text + strings.Repeat(string(last), max(length-utf8.RuneCountInString(text), 0))
}

// textMatching makes a short text that a pattern matches. It is empty if the pattern cannot be read.
func textMatching(pattern string) string {
	parsed, err := syntax.Parse(inGoSyntax(pattern), syntax.Perl)
	if err != nil {
		return ""
	}
	return shortestMatch(parsed.Simplify())
}

// shortestMatch makes a short text that a simplified pattern matches. It takes
// the first of several branches, and leaves out what is optional, so that
// ^(call|item)_[0-9]+x?$ gives "call_9".
func shortestMatch(pattern *syntax.Regexp) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass:
		return memberOf(pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		return shortestMatch(pattern.Sub[0])
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range pattern.Sub {
			text.WriteString(shortestMatch(part))
		}
		return text.String()
	default:
		return ""
	}
}

// memberOf picks a character from a class, which is given as pairs of a first
// and a last one. It is "a" if the class has that, and otherwise the character
// of the last range that is nearest to it.
func memberOf(ranges []rune) string {
	var nearest string
	for pair := range slices.Chunk(ranges, 2) {
		first := pair[0]
		last := pair[1]
		nearest = string(max(first, min('a', last)))
		if nearest == "a" {
			break
		}
	}
	return nearest
}
