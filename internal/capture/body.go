package capture

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}
)

// Decoded undoes a body's Content-Encoding, for traffic that is as it was sent.
// It reads nothing until it is read from.
func Decoded(body io.Reader, header http.Header) io.Reader {
	for _, encoding := range slices.Backward(encodingsOf(header)) {
		body = decodedOnce(body, encoding)
	}
	return body
}

func encodingsOf(header http.Header) []string {
	listed := strings.ToLower(strings.Join(header.Values("Content-Encoding"), ","))
	encodings := strings.FieldsFunc(listed, func(r rune) bool { return r == ',' || r == ' ' })
	return slices.DeleteFunc(encodings, func(encoding string) bool { return encoding == "identity" })
}

func decodedOnce(body io.Reader, encoding string) io.Reader {
	return &lazyReader{open: func() (io.Reader, error) {
		switch encoding {
		case "gzip", "x-gzip":
			return gzip.NewReader(body)
		case "deflate":
			return inflated(bufio.NewReader(body))
		case "br":
			return brotli.NewReader(body), nil
		case "zstd":
			// With one worker it starts no goroutine, and so needs no Close.
			return zstd.NewReader(body, zstd.WithDecoderConcurrency(1))
		}
		return nil, fmt.Errorf("the body has the unknown encoding %q", encoding)
	}}
}

// inflated reads what HTTP calls deflate. That should have zlib's header, and some servers leave it out.
func inflated(body *bufio.Reader) (io.Reader, error) {
	const zlibMethod, zlibCheck = 8, 31
	head, _ := body.Peek(2) // a body that is shorter fails below
	if len(head) == 2 && head[0]&0x0f == zlibMethod && (int(head[0])<<8|int(head[1]))%zlibCheck == 0 {
		return zlib.NewReader(body)
	}
	return flate.NewReader(body), nil
}

// stored is [Decoded] for a body from another tool's file. Such a tool may keep the header
// and store the body as text, or drop the header and store it compressed. So the bytes decide.
func stored(body io.Reader, header http.Header) io.Reader {
	return &lazyReader{open: func() (io.Reader, error) {
		buffered := bufio.NewReader(body)
		if len(encodingsOf(header)) > 0 && !startsAsText(buffered) {
			return Decoded(buffered, header), nil
		}
		return unpacked(buffered), nil
	}}
}

// unpacked decompresses what starts as gzip or zstd does, and passes anything else on.
func unpacked(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	switch {
	case startsWith(buffered, gzipMagic):
		return decodedOnce(buffered, "gzip")
	case startsWith(buffered, zstdMagic):
		return decodedOnce(buffered, "zstd")
	}
	return buffered
}

// startsWith waits for no byte that it does not need.
func startsWith(r *bufio.Reader, prefix []byte) bool {
	for n := range len(prefix) {
		if start, _ := r.Peek(n + 1); !bytes.Equal(start, prefix[:n+1]) {
			return false
		}
	}
	return true
}

// startsAsText reports whether what has come of a body so far is UTF-8 with no control character.
func startsAsText(r *bufio.Reader) bool {
	const enough = 64
	_, _ = r.Peek(1) // an empty body is text
	start, _ := r.Peek(min(r.Buffered(), enough))
	for len(start) > 0 && utf8.FullRune(start) {
		c, size := utf8.DecodeRune(start)
		if c == utf8.RuneError || unicode.IsControl(c) && !unicode.IsSpace(c) {
			return false
		}
		start = start[size:]
	}
	return true
}

// lazyReader puts off what may fail or wait until the first read. So a broken
// body matters only in an exchange that is used.
type lazyReader struct {
	open   func() (io.Reader, error)
	reader io.Reader
	err    error
}

func (l *lazyReader) Read(buffer []byte) (int, error) {
	if l.open != nil {
		l.reader, l.err = l.open()
		l.open = nil
	}
	if l.err != nil {
		return 0, l.err
	}
	return l.reader.Read(buffer)
}
