package doc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
)

// Compact writes a value as JSON on one line, for a message.
func Compact(v any) string {
	return string(bytes.TrimSpace(encode(v, "")))
}

// Indented writes a value as the tool's JSON files are written.
func Indented(v any) []byte { return encode(v, indentStep) }

const indentStep = "  "

func encode(v any, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(v); err != nil {
		panic(err) // only a type that JSON cannot hold, which no input can produce
	}
	return out.Bytes()
}

var (
	bareWord = regexp.MustCompile(`^[A-Za-z_][\w./*-]*$`)
	keyword  = regexp.MustCompile(`(?i)^(true|false|null)$`)
)

// Spell writes a value as it would be typed in YAML: without quotes where that is safe.
func Spell(v any) string {
	text, isText := v.(string)
	if isText && bareWord.MatchString(text) && !keyword.MatchString(text) {
		return text
	}
	return Compact(v)
}

// unprintable is what JSON may hold as it is, and YAML refuses or takes for a line end.
var unprintable = regexp.MustCompile(`[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

// EscapeForYAML writes those characters as \uXXXX. In the text they must be
// between double quotes, as [Spell] and [Compact] put them, or in a comment.
func EscapeForYAML(text string) string {
	return unprintable.ReplaceAllStringFunc(text, func(character string) string {
		return fmt.Sprintf(`\u%04x`, []rune(character)[0])
	})
}
