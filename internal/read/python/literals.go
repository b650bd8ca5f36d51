package python

import (
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
)

// stringPrefix is the letters before a string's opening quote, in lower case.
type stringPrefix string

func prefixOfString(n *node) stringPrefix {
	letters := strings.Trim(n.Find("string_start").Str(), `"'`)
	return stringPrefix(strings.ToLower(letters))
}

func (p stringPrefix) isBytes() bool     { return strings.Contains(string(p), "b") }
func (p stringPrefix) isFormatted() bool { return strings.Contains(string(p), "f") }
func (p stringPrefix) isRaw() bool       { return strings.Contains(string(p), "r") }

// doubledBraces undoes the way in which an f-string writes a plain brace.
var doubledBraces = strings.NewReplacer("{{", "{", "}}", "}")

// stringContent returns the text that a run of characters in a string literal stands for.
func stringContent(piece *node, prefix stringPrefix) (string, bool) {
	text := piece.Text
	if prefix.isFormatted() {
		text = doubledBraces.Replace(text)
	}
	if prefix.isRaw() {
		return text, true
	}
	return unescape(text)
}

// unescape decodes the backslash escapes that Python shares with Go. It gives
// up at any other, such as \N{DASH}.
func unescape(text string) (string, bool) {
	var out strings.Builder
	for {
		before, after, hasEscape := strings.Cut(text, `\`)
		out.WriteString(before)
		if !hasEscape {
			return out.String(), true
		}

		// Python lets either quote be escaped, and Go only the one that encloses the string.
		quote := byte('"')
		if strings.HasPrefix(after, "'") {
			quote = '\''
		}
		char, _, rest, err := strconv.UnquoteChar(`\`+after, quote)
		if err != nil {
			return "", false
		}
		out.WriteRune(char)
		text = rest
	}
}

// numberLiteral returns a numeric literal as JSON spells it: 0x10 is 16, and 1_000 is 1000.
func numberLiteral(n *node) (json.Number, bool) {
	digits := strings.ReplaceAll(n.Text, "_", "")
	if n.Is("integer") {
		const baseFromPrefix = 0
		integer, ok := new(big.Int).SetString(digits, baseFromPrefix)
		return json.Number(integer.String()), ok
	}

	float, err := strconv.ParseFloat(digits, 64)
	return json.Number(strconv.FormatFloat(float, 'g', -1, 64)), err == nil
}
