package suite

import (
	"cmp"
	"encoding/json"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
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
	made := scalars{boolean: true, number: json.Number(strconv.Itoa(leastDistinctiveNumber + len(word)))}
	if word != noWord {
		made.text = "sample " + word + " é"
	}
	return made
}

// scalar makes a value of the alternative: the preferred one if that keeps to
// its limits, and otherwise one that is worked out from them.
func scalar(alt *shape.Alt, preferred scalars) (any, bool) {
	var candidates []any
	switch alt.Type {
	case shape.Null:
		return nil, true
	case shape.Boolean:
		return preferred.boolean, true
	case shape.Integer, shape.Number:
		candidates = numberCandidates(alt, preferred.number)
	default:
		candidates = textCandidates(alt.Limits, preferred.text)
	}

	i := slices.IndexFunc(candidates, func(value any) bool { return alt.Violation(value) == "" })
	if i < 0 {
		return nil, false
	}
	return candidates[i], true
}

// numberCandidates lists numbers of the alternative's type, one of which is likely to be within its bounds.
func numberCandidates(alt *shape.Alt, preferred json.Number) []any {
	low, _ := alt.Limits.Min.Float64()
	high, _ := alt.Limits.Max.Float64()
	justAboveMin := json.Number(strconv.FormatFloat(low+1, 'f', 0, 64))
	justBelowMax := json.Number(strconv.FormatFloat(high-1, 'f', 0, 64))
	midway := json.Number(strconv.FormatFloat((low+high)/2, 'f', -1, 64))
	numbers := []json.Number{preferred, "1", alt.Limits.Min, alt.Limits.Max, justAboveMin, justBelowMax, midway}

	var candidates []any
	for _, n := range numbers {
		if n != "" && alt.Takes(shape.Type(eventmap.TypeOf(n))) {
			candidates = append(candidates, n)
		}
	}
	return candidates
}

// formatSamples has a text for each common format. The validator does not check
// formats, but the adapter under test may.
var formatSamples = map[string]string{
	"date-time": "2026-01-02T03:04:05Z",
	"date":      "2026-01-02",
	"uuid":      "00000000-0000-4000-8000-000000000000",
	"uri":       "https://example.com/",
	"email":     "sample@example.com",
	"byte":      "c2FtcGxl",
}

// maxTextLength bounds a text that is padded to a minimum length.
const maxTextLength = 1 << 16

// textCandidates lists texts, one of which is likely to keep to the limits.
func textCandidates(limits shape.Limits, preferred string) []any {
	minLength, _ := limits.MinLength.Int64()
	shortest := strings.Repeat("x", int(min(max(minLength, 1), maxTextLength)))
	candidates := []any{cmp.Or(formatSamples[limits.Format], preferred), shortest}
	if limits.Pattern == "" {
		return candidates
	}

	pattern, err := syntax.Parse(limits.Pattern, syntax.Perl)
	if err != nil {
		return candidates
	}
	return append(candidates, textMatching(pattern.Simplify()))
}

// textMatching makes a short text that a simplified pattern matches. It takes
// the first of several branches, and leaves out what is optional, so that
// ^(call|item)_[0-9]+x?$ gives "call_9".
func textMatching(pattern *syntax.Regexp) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass:
		return memberOf(pattern.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		return textMatching(pattern.Sub[0])
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range pattern.Sub {
			text.WriteString(textMatching(part))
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
