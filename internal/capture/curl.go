package capture

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"net/http/httputil"
	"regexp"
	"strconv"
	"strings"
)

// readCurl reads the output of curl -i: a status line, headers, a blank line and the body. Before
// those may come the heads of other replies, such as 100 Continue, a proxy's, or a redirect that curl followed.
func readCurl(input *bufio.Reader, emit func(*Exchange) bool) error {
	x := &Exchange{}
	line := 0
	for {
		x.Line = line + 1
		x.Header = http.Header{}
		if err := readHead(input, x, &line); err != nil {
			return err
		}
		if !startsWith(input, []byte("HTTP/")) {
			break
		}
	}

	var body io.Reader = input
	isRaw := strings.EqualFold(x.Header.Get("Transfer-Encoding"), "chunked") && startsWithChunk(input)
	if isRaw {
		body = httputil.NewChunkedReader(input)
	}
	x.Body = NewText(stored(body, x.Header), line+1)
	emit(x)
	return nil
}

var statusLine = regexp.MustCompile(`^HTTP/[\d.]+ (\d{3})\b`)

// readHead reads one status line and its headers into x, and counts the lines.
func readHead(input *bufio.Reader, x *Exchange, line *int) error {
	x.Status = 0
	for {
		raw, err := input.ReadSlice('\n')
		*line++
		if err != nil {
			return malformed(*line, "the reply stops inside its headers, so the file is cut off").Fix("record it again")
		}

		text := strings.TrimSpace(string(raw))
		status := statusLine.FindStringSubmatch(text)
		name, value, isHeader := strings.Cut(text, ":")
		switch {
		case text == "" && x.Status != 0:
			return nil
		case text == "":
		case status != nil && x.Status == 0:
			x.Status, _ = strconv.Atoi(status[1]) // it is three digits
		case isHeader && x.Status != 0:
			x.Header.Add(name, strings.TrimSpace(value))
		default:
			return malformed(*line, "this is no header of an HTTP reply").
				Fix("put a blank line between the headers and the body")
		}
	}
}

var chunkSize = regexp.MustCompile(`^[0-9a-fA-F]+\r\n`)

// startsWithChunk tells the output of curl --raw from the usual, which keeps the header and drops the chunks' sizes.
func startsWithChunk(input *bufio.Reader) bool {
	const longestSize = len("ffffffffffffffff\r\n")
	var start []byte
	for n := 1; n <= longestSize && !bytes.HasSuffix(start, []byte("\n")); n++ {
		start, _ = input.Peek(n) // a body that is shorter has no chunk
	}
	return chunkSize.Match(start)
}
