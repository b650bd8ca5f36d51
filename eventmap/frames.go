package eventmap

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// MaxFrame is the limit on one frame's size, in bytes.
const MaxFrame = 16 << 20

const (
	readBufferSize = 64 << 10

	sseDataPrefix = "data: "
	sseDone       = "[DONE]" // the data with which some servers end a stream

	// maxLine leaves room for the largest frame as the data of a server-sent event.
	maxLine = MaxFrame + len(sseDataPrefix)
)

// Frame is one JSON text of a stream.
type Frame struct {
	Data []byte // valid until the next frame is read
	Line int    // where it starts, counted from 1
}

// FrameReader cuts a stream into frames. It holds one frame at a time, and does not parse it.
type FrameReader struct {
	stream  string
	input   *bufio.Reader
	started bool

	envelope  *Surface // set if its frames are in one; see SSEStyle.Envelope
	eventName []byte   // of the latest server-sent event

	linesEnded int
	lineNumber int  // of the line that readLine returned last, whether or not it had an end
	afterCR    bool // the last line ended in CR, so an LF that comes next belongs to that line

	line []byte // the buffer for the latest line
	data []byte // the buffer for a frame that is not simply one line
}

// NewFrameReader reads frames of one of the [Streams].
func NewFrameReader(stream string, r io.Reader) *FrameReader {
	f := &FrameReader{stream: stream}
	if r != nil {
		f.input = bufio.NewReaderSize(r, readBufferSize)
	}
	return f
}

// Next returns the next frame, or io.EOF. A stream that ends inside a frame is [StreamTruncated].
func (f *FrameReader) Next() (Frame, error) {
	if f.input == nil {
		return Frame{}, fail(InvalidRequest, "the stream is nil")
	}
	if !f.started {
		f.started = true
		f.skipByteOrderMark()
	}

	switch f.stream {
	case SSE:
		return f.nextEvent()
	case NDJSON, JSONL:
		return f.nextLine()
	case JSON:
		return f.nextObject()
	case EventStream:
		return f.nextMessage()
	}
	return Frame{}, fail(InvalidMap, "%q is no kind of stream", f.stream)
}

// skipByteOrderMark looks at one byte first, so that it does not wait for three on a
// live stream that has no mark. It ignores a failed read, which fails again for the frame.
func (f *FrameReader) skipByteOrderMark() {
	if first, _ := f.input.Peek(1); !bytes.Equal(first, byteOrderMark[:1]) {
		return
	}
	if start, _ := f.input.Peek(len(byteOrderMark)); bytes.Equal(start, byteOrderMark) {
		f.discard(len(byteOrderMark))
	}
}

// discard skips bytes that have been peeked at, which cannot fail.
func (f *FrameReader) discard(n int) { _, _ = f.input.Discard(n) }

func frameTooLarge(line int) error {
	return atLine(fail(InvalidRequest, "the frame is past the limit of %d MiB", MaxFrame>>20), line)
}

func frameCutShort(line int, detail string) error {
	return atLine(fail(StreamTruncated, "the stream stops inside a frame%s", detail), line)
}

// readLine returns a line without its end, which is CR, LF or CRLF. With io.EOF it
// returns what came after the last line's end.
//
// A CR ends its line at once, because waiting to see whether an LF follows would
// stall a live stream. The next call skips that LF.
func (f *FrameReader) readLine() ([]byte, error) {
	f.line = f.line[:0]
	f.lineNumber = f.linesEnded + 1
	for {
		if _, err := f.input.Peek(1); err != nil {
			return f.line, err
		}
		buffered, _ := f.input.Peek(f.input.Buffered())
		if f.afterCR && buffered[0] == '\n' {
			buffered = buffered[1:]
			f.discard(1)
		}

		length := lineLength(buffered)
		lineEnds := length < len(buffered)
		f.afterCR = lineEnds && buffered[length] == '\r'
		f.line = append(f.line, buffered[:length]...)
		if len(f.line) > maxLine {
			return nil, frameTooLarge(f.lineNumber)
		}

		if lineEnds {
			f.discard(length + 1)
			f.linesEnded++
			return f.line, nil
		}
		f.discard(length)
	}
}

// lineLength counts the bytes before the first CR or LF, or all of them if there is
// neither. Two searches for one byte are much faster than one search for either.
func lineLength(data []byte) int {
	if lf := bytes.IndexByte(data, '\n'); lf >= 0 {
		data = data[:lf]
	}
	if cr := bytes.IndexByte(data, '\r'); cr >= 0 {
		return cr
	}
	return len(data)
}

// nextLine returns the next line that is not blank.
func (f *FrameReader) nextLine() (Frame, error) {
	for {
		line, err := f.readLine()
		if len(line) > MaxFrame {
			return Frame{}, frameTooLarge(f.lineNumber)
		}

		hasText := len(bytes.TrimSpace(line)) > 0
		switch {
		case hasText && err == nil:
			return Frame{Data: line, Line: f.lineNumber}, nil
		case hasText && errors.Is(err, io.EOF):
			return lastLine(line, f.lineNumber)
		case err != nil:
			return Frame{}, err
		}
	}
}

// lastLine judges a line that the stream stops in. Files often lack their last line
// feed, so the line counts as cut short only if it is a broken JSON object.
func lastLine(line []byte, number int) (Frame, error) {
	startsObject := bytes.HasPrefix(bytes.TrimLeft(line, jsonWhitespace), []byte("{"))
	if startsObject && !json.Valid(line) {
		return Frame{}, frameCutShort(number, "")
	}
	return Frame{Data: line, Line: number}, nil
}

// nextEvent returns the data of the next server-sent event, by the rules of the HTML
// standard. Empty data and [DONE] are not frames. This is one frame, {"a":\n1}, on line 3:
//
//	: a comment
//	event: ignored
//	data: {"a":
//	data: 1}
//	(a blank line)
func (f *FrameReader) nextEvent() (Frame, error) {
	for {
		startLine, err := f.readEventData()
		data := bytes.TrimSpace(f.data)

		isFrame := len(data) > 0 && string(data) != sseDone
		if f.envelope != nil && len(f.data) > 0 {
			data = f.envelope.inEnvelope(f.eventName, bytes.TrimSuffix(f.data, []byte("\n")))
			isFrame = data != nil
		}
		switch {
		case isFrame && err == nil:
			return Frame{Data: data, Line: startLine}, nil
		case isFrame && errors.Is(err, io.EOF):
			return Frame{}, frameCutShort(startLine, ": no blank line ends its last event")
		case err != nil:
			return Frame{}, err
		}
	}
}

// readEventData reads up to a blank line, and gathers the data lines in f.data with
// a line feed after each. It returns the number of the first of them.
func (f *FrameReader) readEventData() (startLine int, err error) {
	f.data = f.data[:0]
	f.eventName = f.eventName[:0]
	for {
		line, err := f.readLine()
		field, value, _ := bytes.Cut(line, []byte(":"))
		if string(field) == "event" {
			f.eventName = append(f.eventName[:0], bytes.TrimPrefix(value, []byte(" "))...)
		}
		if string(field) == "data" {
			if len(f.data) == 0 {
				startLine = f.lineNumber
			}
			f.data = append(f.data, bytes.TrimPrefix(value, []byte(" "))...)
			f.data = append(f.data, '\n')
			if len(f.data) > MaxFrame+len("\n") {
				return startLine, frameTooLarge(startLine)
			}
		}
		if err != nil || len(line) == 0 {
			return startLine, err
		}
	}
}

// nextObject returns the next of the objects that follow one another, or that are
// the elements of an array. Both {"a":1} {"b":2} and [{"a":1}, {"b":2}] are two frames.
func (f *FrameReader) nextObject() (Frame, error) {
	if err := f.skipToObject(); err != nil {
		return Frame{}, err
	}
	startLine := f.linesEnded + 1
	f.data = append(f.data[:0], '{')

	braces := braceCounter{open: 1}
	for braces.open > 0 {
		c, err := f.readByte()
		if errors.Is(err, io.EOF) {
			return Frame{}, frameCutShort(startLine, "")
		}
		if err != nil {
			return Frame{}, err
		}

		f.data = append(f.data, c)
		if len(f.data) > MaxFrame {
			return Frame{}, frameTooLarge(startLine)
		}
		braces.count(c)
	}
	return Frame{Data: f.data, Line: startLine}, nil
}

// skipToObject reads past what stands between two objects, and past the brace that opens the next.
func (f *FrameReader) skipToObject() error {
	for {
		c, err := f.readByte()
		if err != nil {
			return err
		}
		switch c {
		case '{':
			return nil
		case ' ', '\t', '\r', '\n', '[', ']', ',':
			continue
		default:
			return atLine(fail(InvalidRequest, "a frame must be a JSON object"), f.linesEnded+1)
		}
	}
}

// readByte reads one byte, and counts the ends of lines as readLine does.
func (f *FrameReader) readByte() (byte, error) {
	c, err := f.input.ReadByte()
	if err != nil {
		return 0, err
	}
	isLoneLF := c == '\n' && !f.afterCR
	f.afterCR = c == '\r'
	if f.afterCR || isLoneLF {
		f.linesEnded++
	}
	return c, nil
}

// braceCounter finds the end of a JSON object without parsing it. Braces inside a string do not count.
type braceCounter struct {
	open           int
	inString       bool
	afterBackslash bool
}

func (b *braceCounter) count(c byte) {
	switch {
	case b.afterBackslash:
		b.afterBackslash = false
	case b.inString:
		b.inString = c != '"'
		b.afterBackslash = c == '\\'
	case c == '"':
		b.inString = true
	case c == '{':
		b.open++
	case c == '}':
		b.open--
	}
}
