package typescript

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

const (
	zero json.Number = "0"
	one  json.Number = "1"
)

// escapeSequence matches one escape in a string. A run of \uXXXX is one match,
// because two of them may be the halves of a surrogate pair.
var escapeSequence = regexp.MustCompile(
	`(?s)(?:\\u[0-9a-fA-F]{4})+|\\(?:x[0-9a-fA-F]{2}|u\{[0-9a-fA-F]{1,6}\}|\r\n|.)`)

// simpleEscapes gives the meaning of what follows a backslash.
var simpleEscapes = map[string]string{
	"n": "\n",
	"r": "\r",
	"t": "\t",
	"b": "\b",
	"f": "\f",
	"v": "\v",
	"0": "\x00",

	// A backslash at the end of a line continues the string on the next one.
	"\n":   "",
	"\r\n": "",
}

// unescape returns the string that the inside of a literal stands for.
func unescape(text string) string {
	return escapeSequence.ReplaceAllStringFunc(restoreImports(text), decodeEscape)
}

// decodeEscape decodes one match of escapeSequence.
func decodeEscape(escape string) string {
	body := escape[1:]
	if decoded, ok := simpleEscapes[body]; ok {
		return decoded
	}

	hasHexPrefix := body[0] == 'u' || body[0] == 'x'
	if hasHexPrefix && len(body) > 1 {
		return decodeHexEscapes(escape)
	}
	return body // any other character stands for itself, as in \"
}

// decodeHexEscapes decodes \x41, \u{1F600} or a run such as \ud83d\ude00.
func decodeHexEscapes(escapes string) string {
	isPunctuation := func(c rune) bool { return strings.ContainsRune(`\ux{}`, c) }

	var units []uint16
	for _, digits := range strings.FieldsFunc(escapes, isPunctuation) {
		code, _ := strconv.ParseInt(digits, 16, 32)
		if code > math.MaxUint16 {
			return string(rune(code)) // only \u{...} can be this large, and it is never part of a run
		}
		units = append(units, uint16(code))
	}
	return string(utf16.Decode(units))
}

// parseNumber reads a numeric literal, such as 0x10 or 1_000.5. Like
// JavaScript, it rounds even an integer to a float.
func parseNumber(text string) (json.Number, bool) {
	if integer, err := strconv.ParseInt(text, 0, 64); err == nil {
		return jsonNumber(float64(integer))
	}

	f, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil {
		return "", false
	}
	return jsonNumber(f)
}

// jsonNumber spells a float as JSON does. It fails for infinity and NaN, which JSON cannot hold.
func jsonNumber(f float64) (json.Number, bool) {
	if f == 0 {
		return zero, true // also for -0
	}
	text, err := json.Marshal(f)
	return json.Number(text), err == nil
}

// wholeNumber spells a length or an index as JSON does.
func wholeNumber(n int) json.Number { return json.Number(strconv.Itoa(n)) }

// asKey returns the property that a constant names. Only strings and numbers name one.
func asKey(constant any) (string, bool) {
	switch c := constant.(type) {
	case string:
		return c, true
	case json.Number:
		return string(c), true
	}
	return "", false
}
