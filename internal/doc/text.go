package doc

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// The byte order marks.
const (
	utf8Mark         = "\xef\xbb\xbf"
	littleEndianMark = "\xff\xfe"
	bigEndianMark    = "\xfe\xff"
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

	data = bytes.TrimPrefix(data, []byte(utf8Mark))
	if !utf8.Valid(data) {
		line := LineAt(data, firstInvalidByte(data))
		return nil, &Error{Line: line, Message: "the text is not UTF-8; save the file as UTF-8"}
	}
	return data, nil
}

// utf16Order reports whether data is UTF-16, and in which byte order. With no
// mark it goes by the first character: in UTF-16, an ASCII one has a zero byte.
func utf16Order(data []byte) (unicode.Endianness, bool) {
	if len(data) < 2 {
		return unicode.LittleEndian, false
	}
	switch start := string(data[:2]); {
	case start == littleEndianMark, start[0] != 0 && start[1] == 0:
		return unicode.LittleEndian, true
	case start == bigEndianMark, start[0] == 0 && start[1] != 0:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}

// firstInvalidByte is the offset at which data stops being UTF-8.
func firstInvalidByte(data []byte) int {
	offset := 0
	for {
		r, size := utf8.DecodeRune(data[offset:])
		if r == utf8.RuneError && size <= 1 {
			return offset
		}
		offset += size
	}
}

// Stream is Text for input of any length.
func Stream(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	start, _ := buffered.Peek(len(littleEndianMark))
	if order, ok := utf16Order(start); ok {
		return unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(buffered)
	}
	return buffered
}

// WithLF gives text whose lines end in LF, whether they ended in that, in CRLF or in CR.
func WithLF(text []byte) []byte {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

// LineAt is the number of the line that holds a byte offset.
func LineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}
