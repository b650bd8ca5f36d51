package capture

import (
	"bytes"
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"evidence/internal/doc"
)

// maxDocument is the limit on a file that has to be read whole, in bytes.
const maxDocument = 256 << 20

const cutOffHint = "if the file is cut off, record it again"

// document is a HAR file or a cassette.
type document struct {
	text  []byte
	lines [][]byte // split when they are first needed
}

func readDocument(input io.Reader, emit func(*Exchange) bool) error {
	text, err := io.ReadAll(io.LimitReader(input, maxDocument+1))
	if err != nil {
		return malformed(0, "it cannot be read: %v", err)
	}
	if len(text) > maxDocument {
		return malformed(0, "it is past the limit of %d MiB for a cassette or a HAR file", maxDocument>>20).
			Fix("split it")
	}

	name := ".yaml"
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		name = ".json"
	}
	top, fault := doc.Parse(name, text)
	if fault != nil {
		return malformed(fault.Line, "%s", fault.Message).Fix(cutOffHint)
	}

	d := &document{text: text}
	entries := firstOf(top, "interactions", "http_interactions")
	read := d.interaction
	if log := top.Get("log"); log != nil {
		entries = log.Get("entries")
		read = d.harEntry
	}
	for _, entry := range entries.Items() {
		x, err := read(entry)
		if err != nil {
			return err
		}
		if !emit(x) {
			break
		}
	}
	return nil
}

// firstOf is the value of the first of some keys that a mapping has.
func firstOf(node *doc.Node, keys ...string) *doc.Node {
	for _, key := range keys {
		if value := node.Get(key); value != nil {
			return value
		}
	}
	return nil
}

// newRequest reads the method and the address of a request.
func newRequest(entry doc.Entry, header http.Header) (*Request, error) {
	node := entry.Value.Get("request")
	method := strings.ToUpper(strings.TrimPrefix(node.Get("method").Str(), ":")) // Ruby may write a symbol
	address := firstOf(node, "url", "uri").Str()
	if method == "" || address == "" {
		return nil, malformed(entry.Line, "this exchange has no request with a method and an address").Fix(cutOffHint)
	}

	// A placeholder for a secret, such as <HOST>, may spoil the address. Its path is all that must be right.
	parsed, err := url.Parse(address)
	if err != nil {
		parsed, err = url.Parse(origin.ReplaceAllString(address, ""))
	}
	if err != nil {
		parsed = &url.URL{}
	}
	return &Request{Method: method, URL: parsed, Header: header}, nil
}

var origin = regexp.MustCompile(`^[^/]*//[^/]*`)

// statusOf reads a status. It reports false for anything but a whole number.
func statusOf(node *doc.Node) (int, bool) {
	status, err := strconv.Atoi(node.Str())
	return status, err == nil
}

// body is a scalar as the body of a request or a reply. It is empty for an absent one, which is said to be at a line.
func (d *document) body(node *doc.Node, isBase64 bool, header http.Header, line int) Text {
	if node == nil {
		return textAt(strings.NewReader(""), line)
	}
	if isBase64 || node.Binary {
		return textAt(stored(fromBase64(node.Text), header), node.Line)
	}
	text := textAt(strings.NewReader(node.Text), node.Line)
	text.FileLine = d.lineFinder(node.Line)
	return text
}

func fromBase64(text string) io.Reader {
	return &lazyReader{open: func() (io.Reader, error) {
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
		return bytes.NewReader(data), err
	}}
}

var (
	literalScalar = regexp.MustCompile(`:\s+\|[-+\d]*\s*$`)
	quotedScalar  = regexp.MustCompile(`^[\s-]*\w+:\s+'`)
)

// lineFinder follows the lines of a YAML scalar that starts at a line of the file. After | each is a
// line of the file. Between single quotes, a blank line of the file stands for the end of one.
// In any other spelling, they are all put at its start.
func (d *document) lineFinder(start int) func(int) int {
	// Lines are asked for in order, so the search goes on from the last answer.
	bodyLine, fileLine := 1, start
	return func(line int) int {
		if d.lines == nil {
			d.lines = bytes.Split(doc.WithLF(d.text), []byte("\n"))
		}
		switch first := d.lines[min(start, len(d.lines))-1]; {
		case literalScalar.Match(first):
			return start + max(line, 1)
		case !quotedScalar.Match(first):
			return start
		}

		if line < bodyLine {
			bodyLine, fileLine = 1, start
		}
		for bodyLine < line && fileLine < len(d.lines) {
			fileLine++
			if len(bytes.TrimSpace(d.lines[fileLine-1])) == 0 {
				bodyLine++
			}
		}
		if line > 1 {
			return fileLine + 1
		}
		return fileLine
	}
}
