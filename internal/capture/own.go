package capture

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"evidence/eventmap"
)

// The tool's own form has one fact on a line, after a word that says which:
//
//	evidence-capture 1                      evidence-capture 1
//	request POST /v1/say                    connection /socket
//	header Content-Type: application/json   > {"id":1,"method":"say"}
//	> {"prompt":"Hello"}                    < {"id":1,"result":"Hello"}
//	status 200                              incomplete upstream dropped the connection
//	header Content-Type: text/event-stream
//	< data: {"text":"Hello"}
//	<
//	end
//
// It is written as the traffic passes, so a file with no last line is known to be cut off.
const (
	ownHeading = "evidence-capture"
	ownVersion = "1"

	requestWord    = "request"
	connectionWord = "connection"
	headerWord     = "header"
	statusWord     = "status"
	sentWord       = ">"
	receivedWord   = "<"
	unendedWord    = "<~" // the last line of a reply, if no line end followed it
	endWord        = "end"
	incompleteWord = "incomplete"
	commentWord    = "#"

	stdioTarget = "stdio"
)

// ownReader reads a file in the tool's own form, a line at a time.
type ownReader struct {
	lines *bufio.Scanner
	line  int

	word  string // of the current line; empty at the end of the file
	value []byte // the rest of it
}

func readOwn(input io.Reader, emit func(*Exchange) bool) error {
	r := &ownReader{lines: bufio.NewScanner(input)}
	const roomForPrefixes = 1 << 10
	r.lines.Buffer(nil, eventmap.MaxFrame+roomForPrefixes)

	for r.advance(); r.word != ""; r.advance() {
		if r.word == ownHeading {
			if err := r.checkVersion(); err != nil {
				return err
			}
			continue
		}

		x, err := r.exchange()
		if err != nil {
			return err
		}
		if !emit(x) {
			return nil
		}
		for r.word == receivedWord || r.word == unendedWord || r.word == sentWord {
			r.advance() // the caller had no use for them
		}
		if err := r.ending(x); err != nil {
			return err
		}
	}
	return r.failure()
}

func (r *ownReader) checkVersion() error {
	version := string(bytes.TrimSpace(r.value))
	if version == ownVersion {
		return nil
	}
	if _, err := strconv.Atoi(version); err != nil {
		return r.unexpected("a version, and then LF or CRLF,")
	}
	return malformed(r.line,
		"the capture is in version %s of its form, and this release reads %s", version, ownVersion).
		Fix("upgrade evidence")
}

// advance moves to the next line that is neither blank nor a comment.
func (r *ownReader) advance() {
	for r.lines.Scan() {
		r.line++
		word, value, _ := bytes.Cut(r.lines.Bytes(), []byte(" "))
		if len(bytes.TrimSpace(r.lines.Bytes())) == 0 || bytes.HasPrefix(word, []byte(commentWord)) {
			continue
		}
		r.word = cmp.Or(string(word), " ")
		r.value = value
		return
	}
	r.word = ""
}

// failure is why the lines have stopped, or nil at the file's end.
func (r *ownReader) failure() error {
	err := r.lines.Err()
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return malformed(r.line+1, "the line is past the limit of %d MiB", eventmap.MaxFrame>>20)
	case err != nil:
		return malformed(r.line+1, "it cannot be read: %v", err)
	}
	return nil
}

// unexpected is the error for the current line. It does not quote it, since it may hold anything.
func (r *ownReader) unexpected(wanted string) error {
	if r.word == "" {
		cutOff := malformed(r.line, "the file is cut off, where %s is due", wanted).Fix("record it again")
		return cmp.Or(r.failure(), error(cutOff))
	}
	return malformed(r.line, "%s is due on this line", wanted).Fix("restore the file, or record it again")
}

// exchange reads up to the reply's body, or the connection's first message.
func (r *ownReader) exchange() (*Exchange, error) {
	x := &Exchange{Line: r.line}
	switch r.word {
	case connectionWord:
		return x, r.connection(x)
	case requestWord:
		return x, r.httpExchange(x)
	}
	return nil, r.unexpected("`request` or `connection`")
}

func (r *ownReader) httpExchange(x *Exchange) error {
	method, target, _ := strings.Cut(string(bytes.TrimSpace(r.value)), " ")
	address, err := url.ParseRequestURI(target)
	if err != nil {
		return r.unexpected("a method and a path")
	}
	r.advance()
	x.Request = &Request{Method: method, URL: address, Header: r.header()}

	var sent bytes.Buffer
	x.Request.Body = NewText(&sent, r.line)
	for ; r.word == sentWord; r.advance() {
		sent.Write(r.value)
		sent.WriteByte('\n')
	}

	x.Status, err = strconv.Atoi(string(bytes.TrimSpace(r.value)))
	if r.word != statusWord || err != nil {
		return r.unexpected("`status` and a number")
	}
	r.advance()
	x.Header = r.header()
	var body io.Reader = &ownBody{reader: r, exchange: x}
	if IsBinary(x.Header) {
		body = AsMessages(body)
	}
	x.Body = NewText(body, r.line)
	return nil
}

func (r *ownReader) header() http.Header {
	header := http.Header{}
	for ; r.word == headerWord; r.advance() {
		name, value, _ := strings.Cut(string(r.value), ":")
		header.Add(name, strings.TrimSpace(value))
	}
	return header
}

func (r *ownReader) connection(x *Exchange) error {
	if target := string(bytes.TrimSpace(r.value)); target != stdioTarget {
		address, err := url.ParseRequestURI(target)
		if err != nil {
			return r.unexpected("a path or `" + stdioTarget + "`")
		}
		x.Request = &Request{Method: http.MethodGet, URL: address, Body: NewText(strings.NewReader(""), r.line)}
	}
	r.advance()

	x.Messages = func(yield func(Message, error) bool) {
		for ; r.word == sentWord || r.word == receivedWord; r.advance() {
			if !yield(Message{Sent: r.word == sentWord, Data: r.value, Line: r.line}, nil) {
				return
			}
		}
		_ = r.ending(x) // readOwn reports a fault in it
	}
	return nil
}

// ending reads an exchange's last line, and stays on it.
func (r *ownReader) ending(x *Exchange) error {
	switch r.word {
	case endWord:
		return nil
	case incompleteWord:
		x.Gap = cmp.Or(Gap(bytes.TrimSpace(r.value)), Interrupted)
		return nil
	case "":
		x.Gap = CutOff
		return r.failure()
	}
	return r.unexpected("`<`, `end` or `incomplete`")
}

// ownBody reads the lines of a reply without their prefixes.
type ownBody struct {
	reader   *ownReader
	exchange *Exchange
	pending  bytes.Buffer
}

func (b *ownBody) Read(buffer []byte) (int, error) {
	r := b.reader
	for b.pending.Len() < len(buffer) && (r.word == receivedWord || r.word == unendedWord) {
		b.pending.Write(r.value)
		if r.word == receivedWord {
			b.pending.WriteByte('\n')
		}
		r.advance()
	}
	if b.pending.Len() == 0 {
		_ = r.ending(b.exchange) // readOwn reports a fault in it
		return 0, io.EOF
	}
	return b.pending.Read(buffer)
}
