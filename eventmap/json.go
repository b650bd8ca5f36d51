package eventmap

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

const jsonWhitespace = " \t\r\n"

var byteOrderMark = []byte("\xef\xbb\xbf")

// parser decodes one JSON text after another. Only a json.Decoder can keep numbers
// as they are written, and making one for each frame is slow, so it is used again.
type parser struct {
	input   bytes.Reader
	decoder *json.Decoder
}

// parse decodes a text that must hold exactly one JSON value.
func (p *parser) parse(data []byte, into any) error {
	data = bytes.Trim(data, jsonWhitespace)
	p.input.Reset(data)
	if p.decoder == nil {
		p.decoder = json.NewDecoder(&p.input)
		p.decoder.UseNumber()
	}

	start := p.decoder.InputOffset()
	err := p.decoder.Decode(into)
	consumed := p.decoder.InputOffset() - start
	if err == nil && consumed != int64(len(data)) {
		err = errors.New("there is more after the value")
	}

	// A decoder remembers an error. It also remembers the end of its input, which it
	// reaches when it looks for the end of a bare value such as 12.
	reusable := err == nil && data[0] == '{'
	if !reusable {
		p.decoder = nil
	}
	return err
}

// ParseJSON decodes one JSON value into the form that this package works with,
// in which numbers are [json.Number].
func ParseJSON(data []byte) (any, error) {
	var v any
	if err := new(parser).parse(data, &v); err != nil {
		return nil, fail(InvalidRequest, "it is not JSON: %v", err)
	}
	return v, nil
}

// marshal is like [json.Marshal], but leaves <, > and & as they are.
func marshal(v any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return nil, fail(InvalidRequest, "it cannot be written as JSON: %v", err)
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), nil
}

// jsonText spells a value that came from JSON, and so can always be written as that.
func jsonText(v any) string {
	data, _ := marshal(v)
	return string(data)
}

// normalize returns a deep copy of any Go value, in the form that [ParseJSON] gives.
// Callers may therefore pass structs and plain ints, and their values are never changed.
func normalize(v any) (any, error) {
	data, err := marshal(v)
	if err != nil {
		return nil, err
	}
	return ParseJSON(data)
}

// asObject normalizes a value that must be an object. The subject names it in the error.
func asObject(v any, subject string) (map[string]any, error) {
	return normalizeTo[map[string]any](v, subject, "an object")
}

// asList normalizes a value that must be an array. The subject names it in the error.
func asList(v any, subject string) ([]any, error) {
	return normalizeTo[[]any](v, subject, "a list")
}

func normalizeTo[T any](v any, subject, typeName string) (T, error) {
	normalized, err := normalize(v)
	typed, ok := normalized.(T)
	if err == nil && !ok {
		err = fail(InvalidRequest, "%s must be %s, not %s", subject, typeName, TypeOf(normalized))
	}
	return typed, err
}

// maxShownBytes is how much of a value a message shows.
const maxShownBytes = 60

// shortJSON writes a value as JSON for a message, and cuts a long one short.
// The rest of the project shares helpers for shortening text. This package keeps its
// own, because it imports nothing but the standard library.
func shortJSON(v any) string {
	text := jsonText(v)
	if len(text) > maxShownBytes {
		return strings.ToValidUTF8(text[:maxShownBytes], "") + "…"
	}
	return text
}

func sortedKeys[V any](m map[string]V) []string {
	sorted := keysOf(m)
	slices.Sort(sorted)
	return sorted
}
