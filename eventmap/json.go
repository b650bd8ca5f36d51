package eventmap

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
)

// parser decodes one JSON text after another with the same buffers.
type parser struct {
	input   bytes.Reader
	decoder *json.Decoder
}

func (p *parser) parse(data []byte, into any) error {
	data = bytes.Trim(data, " \t\r\n")
	if p.input.Reset(data); p.decoder == nil {
		p.decoder = json.NewDecoder(&p.input)
		p.decoder.UseNumber()
	}
	start := p.decoder.InputOffset()
	err := p.decoder.Decode(into)
	if err == nil && p.decoder.InputOffset()-start != int64(len(data)) {
		err = errors.New("there is more after the value")
	}
	if err != nil || data[0] != '{' { // after an error or a bare value, a decoder remembers the end of its input
		p.decoder = nil
	}
	return err
}

// ParseJSON decodes one JSON value into the form that this package works with.
func ParseJSON(data []byte) (any, error) {
	var v any
	if err := new(parser).parse(data, &v); err != nil {
		return nil, fail(InvalidRequest, "it is not JSON: %v", err)
	}
	return v, nil
}

func marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return nil, fail(InvalidRequest, "it cannot be written as JSON: %v", err)
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("\n")), nil
}

// normal is a deep copy of any Go value, as JSON would carry it.
func normal(v any) (any, error) {
	data, err := marshal(v)
	if err != nil {
		return nil, err
	}
	return ParseJSON(data)
}

func as[T any](v any, what, kind string) (T, error) {
	v, err := normal(v)
	typed, ok := v.(T)
	if err == nil && !ok {
		err = fail(InvalidRequest, "%s must be %s, not %s", what, kind, TypeOf(v))
	}
	return typed, err
}

// hasType reports whether v is of a type as a map writes it.
func hasType(v any, types string) bool {
	t := TypeOf(v)
	if types == t || types == "any" || types == "unknown" {
		return true
	}
	names := strings.Split(types, "|")
	return slices.Contains(names, t) || t == "integer" && slices.Contains(names, "number")
}

func empty(v any) bool { return v == nil || v == "" }

// brief is a value for a message.
func brief(v any) string {
	data, _ := marshal(v) // it came from JSON
	if len(data) > 60 {
		return strings.ToValidUTF8(string(data[:60]), "") + "…"
	}
	return string(data)
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
