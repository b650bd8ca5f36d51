package capture

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"

	"evidence/internal/doc"
)

// Writer writes one exchange in the tool's own form. It writes what it is given, so
// the caller takes credentials out first. Flush and Close report any error.
type Writer struct {
	out *bufio.Writer
}

// NewWriter starts a capture.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{out: bufio.NewWriter(out)}
	w.line(ownHeading, []byte(ownVersion))
	return w
}

func (w *Writer) line(word string, value []byte) {
	// A bufio.Writer keeps its first error for Flush.
	_, _ = w.out.WriteString(word)
	if len(value) > 0 {
		_ = w.out.WriteByte(' ')
		_, _ = w.out.Write(value)
	}
	_ = w.out.WriteByte('\n')
}

// Request writes an HTTP request. Its target is a path, with any query.
func (w *Writer) Request(method, target string, header http.Header, body []byte) {
	w.line(requestWord, []byte(method+" "+target))
	w.header(header)
	for line := range bytes.Lines(doc.WithLF(body)) {
		w.line(sentWord, asText(bytes.TrimSuffix(line, []byte("\n"))))
	}
}

// Status writes the head of the reply.
func (w *Writer) Status(status int, header http.Header) {
	w.line(statusWord, []byte(strconv.Itoa(status)))
	w.header(header)
}

func (w *Writer) header(header http.Header) {
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			w.line(headerWord, asText([]byte(name+": "+value)))
		}
	}
}

// Reply writes one line of the reply's body, which holds no line end. Only the last may have had none.
func (w *Writer) Reply(line []byte, ended bool) {
	if ended {
		w.line(receivedWord, asText(line))
	} else {
		w.line(unendedWord, asText(line))
	}
}

// Connection starts the messages of a WebSocket at a path or, with none, of a program's standard input and output.
func (w *Writer) Connection(target string) {
	w.line(connectionWord, []byte(cmp.Or(target, stdioTarget)))
}

// Message writes one message on one line. Of one that is neither JSON nor text, it writes only the size.
func (w *Writer) Message(sent bool, data []byte) {
	word := receivedWord
	if sent {
		word = sentWord
	}
	isBinary := !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0
	size := len(data)
	data = asText(data)
	switch {
	case isBinary && !json.Valid(data):
		w.line(word, []byte(strconv.Quote(strconv.Itoa(size)+" bytes that are not text")))
	case !bytes.ContainsAny(data, "\r\n"):
		w.line(word, data)
	case json.Valid(data):
		var compact bytes.Buffer
		_ = json.Compact(&compact, data) // it is valid
		w.line(word, compact.Bytes())
	default:
		w.line(word, []byte(doc.Compact(string(data))))
	}
}

// asText keeps the file text, whatever a body holds. A JSON decoder reads a broken character in the same way.
func asText(line []byte) []byte {
	if utf8.Valid(line) {
		return line
	}
	return bytes.ToValidUTF8(line, []byte("\uFFFD"))
}

// Flush hands what has been written so far to the file.
func (w *Writer) Flush() error { return w.out.Flush() }

// Close writes the last line. It does not close the file.
func (w *Writer) Close(gap Gap) error {
	if gap == Whole {
		w.line(endWord, nil)
	} else {
		w.line(incompleteWord, []byte(gap))
	}
	return w.Flush()
}
