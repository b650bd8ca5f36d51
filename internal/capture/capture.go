// Package capture reads and writes recorded traffic. It checks nothing against upstream.
//
// [Read] tells a file's form (sniff.go), and gives its exchanges. The forms are a bare body, the
// output of curl -i (curl.go), HAR (har.go), the cassettes of the VCR family (cassette.go), and
// the tool's own (own.go), which writer.go writes. body.go undoes compression for them all, and binary.go
// keeps a binary stream as text.
//
// A [Selector] (selector.go) picks the exchanges that are a surface's. It tells those whose request asked for no
// stream (unstreamed.go), and gives their messages as JSON (values.go). request.go puts a request in the form that
// a codec takes, and [Runs] follows the runs on one connection.
package capture

import (
	"bufio"
	"io"
	"iter"
	"net/http"
	"net/url"

	"evidence/internal/finding"
)

// Exchange is one HTTP request with its reply, or one connection with its messages.
// What it holds may be read as it arrives, so it is valid only until the next exchange is asked for.
type Exchange struct {
	Line    int
	Bare    bool     // the file is nothing but this reply's body
	Foreign bool     // it is an entry of a cassette that is no HTTP exchange, and has nothing else
	Request *Request // nil if the form holds none

	Status int // eventmap.UnknownStatus if the form holds none
	Header http.Header
	Body   Text

	// Messages is set for a connection, in place of a reply.
	Messages iter.Seq2[Message, error]

	// Gap says why the exchange is not whole. It is known once all of it has been read.
	Gap Gap
}

// Request is an HTTP request, or the one that opened a connection.
type Request struct {
	Method string
	URL    *url.URL
	Header http.Header
	Body   Text
}

// Route words where an exchange went, without its query.
func (x *Exchange) Route() string {
	switch {
	case x.Foreign:
		return "something other than HTTP"
	case x.Request == nil:
		return "a request" + RedirectRemark(x.Status)
	}
	return x.Request.Method + " " + x.Request.URL.Host + x.Request.URL.EscapedPath() + RedirectRemark(x.Status)
}

// Message is one message on a connection.
type Message struct {
	Sent bool // by the client
	Data []byte
	Line int
}

// Text is a body, and where its lines are in the file.
type Text struct {
	*bufio.Reader

	// FileLine gives the file's line for a line of the body. Both count from 1.
	FileLine func(line int) int
}

// NewText is a body whose lines stand one below the other, from the given line of the file.
func NewText(r io.Reader, firstLine int) Text {
	return Text{Reader: bufio.NewReader(r), FileLine: func(line int) int { return firstLine + max(line, 1) - 1 }}
}

// textAt is a body that is all on one line of the file, or of which no more is known.
func textAt(r io.Reader, line int) Text {
	return Text{Reader: bufio.NewReader(r), FileLine: func(int) int { return line }}
}

// Gap is the reason why a recording is not whole. The tool's own form has it as written here.
type Gap string

// The gaps.
const (
	Whole          Gap = ""
	Interrupted    Gap = "the recording was interrupted"
	UpstreamClosed Gap = "upstream dropped the connection"
	ClientClosed   Gap = "the client closed the connection"
	Unrecordable   Gap = "the rest could not be recorded"
	CutOff         Gap = "the file is cut off"
	NoBody         Gap = "the file has no body for this reply"
)

// Read yields the exchanges of a file, in any form. After an error, which is a [finding.Finding]
// with a line and no file, there are no more.
func Read(r io.Reader) iter.Seq2[*Exchange, error] {
	return func(yield func(*Exchange, error) bool) {
		input := bufio.NewReaderSize(asUTF8(unpacked(r)), sniffLimit)
		var err error
		emit := func(x *Exchange) bool { return yield(x, nil) }
		switch sniff(input) {
		case ownForm:
			err = readOwn(input, emit)
		case curlForm:
			err = readCurl(input, emit)
		case documentForm:
			err = readDocument(input, emit)
		default:
			emit(&Exchange{Line: 1, Bare: true, Body: NewText(input, 1)})
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// Forms words what a capture can be, for a hint.
const Forms = "a reply's bare body, the output of `curl -i`, HAR, a cassette of vcrpy, VCR or go-vcr, " +
	"or what `evidence record` writes"

func malformed(line int, format string, args ...any) finding.Finding {
	return finding.New(finding.InputInvalid, format, args...).In(finding.Place{Line: line})
}
