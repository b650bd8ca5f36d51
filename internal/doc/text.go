package doc

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// Text gives data as UTF-8 with no byte order mark. It reads UTF-16 too, which
// is what Windows PowerShell writes.
func Text(data []byte) ([]byte, *Error) {
	if order, ok := utf16Order(data); ok {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data)
		if err != nil {
			return nil, &Error{Line: 1, Message: "the file is broken UTF-16: " + err.Error()}
		}
		data = text
	}
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if utf8.Valid(data) {
		return data, nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size <= 1 {
			return nil, &Error{Line: LineAt(data, at), Message: "the text is not UTF-8; save the file as UTF-8"}
		}
		at += size
	}
}

func utf16Order(data []byte) (unicode.Endianness, bool) {
	switch {
	case len(data) < 2:
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		return unicode.LittleEndian, true
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}

// LineAt is the number of the line that holds a byte offset.
func LineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}

// Compact writes a value as JSON on one line, for a message.
func Compact(v any) string {
	return string(bytes.TrimSpace(encode(v, "")))
}

// Indented writes a value as the tool's JSON files are written.
func Indented(v any) []byte { return encode(v, "  ") }

func encode(v any, indent string) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	if err := enc.Encode(v); err != nil {
		panic(err) // only a type that JSON cannot hold, which no input can produce
	}
	return b.Bytes()
}

var (
	plainScalar = regexp.MustCompile(`^[A-Za-z_][\w./*-]*$`)
	keyword     = regexp.MustCompile(`(?i)^(true|false|null)$`)
)

// Spell writes a value as it would be typed in YAML: bare where that is safe.
func Spell(v any) string {
	if s, ok := v.(string); ok && plainScalar.MatchString(s) && !keyword.MatchString(s) {
		return s
	}
	return Compact(v)
}

// Stream is Text for input of any length. It needs a byte order mark to tell UTF-16.
func Stream(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	if start, _ := buffered.Peek(2); string(start) == "\xff\xfe" || string(start) == "\xfe\xff" {
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Reader(buffered)
	}
	return buffered
}
