package eventmap

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// MaxFrame is the limit on one frame's size.
const MaxFrame = 16 << 20

var byteOrderMark = []byte("\xef\xbb\xbf")

// Frame is one JSON text of a stream.
type Frame struct {
	Data []byte // valid until the next frame is read
	Line int
}

// FrameReader cuts a stream into frames. It holds one frame at a time.
type FrameReader struct {
	stream  string
	input   *bufio.Reader
	started bool
	line    int  // the number of lines that have ended
	afterCR bool // a line feed that comes next ends no line
	text    []byte
	data    []byte
}

// NewFrameReader reads frames of one kind: [SSE], [NDJSON], [JSONL] or [JSON].
func NewFrameReader(stream string, r io.Reader) *FrameReader {
	f := &FrameReader{stream: stream}
	if r != nil {
		f.input = bufio.NewReaderSize(r, 64<<10)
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
		if first, _ := f.input.Peek(1); bytes.Equal(first, byteOrderMark[:1]) { // a failed read fails again below
			if start, _ := f.input.Peek(len(byteOrderMark)); bytes.Equal(start, byteOrderMark) {
				_, _ = f.input.Discard(len(start))
			}
		}
	}
	switch f.stream {
	case SSE:
		return f.nextEvent()
	case NDJSON, JSONL:
		return f.nextLine()
	case JSON:
		return f.nextValue()
	}
	return Frame{}, fail(InvalidMap, "%q is no kind of stream", f.stream)
}

func tooLarge(line int) error {
	return atLine(fail(InvalidRequest, "the frame is past the limit of %d MiB", MaxFrame>>20), line)
}

func cutShort(line int, how string) error {
	return atLine(fail(StreamTruncated, "the stream stops inside a frame%s", how), line)
}

// readLine returns a line without its end, which is CR, LF or CRLF. With
// io.EOF it returns what came after the last line end.
func (f *FrameReader) readLine() ([]byte, error) {
	for f.text = f.text[:0]; ; {
		if _, err := f.input.Peek(1); err != nil {
			return f.text, err
		}
		chunk, _ := f.input.Peek(f.input.Buffered())
		if f.afterCR && chunk[0] == '\n' {
			chunk = chunk[1:]
			_, _ = f.input.Discard(1)
		}
		end := bytes.IndexByte(chunk, '\n')
		if end < 0 {
			end = len(chunk)
		}
		if cr := bytes.IndexByte(chunk[:end], '\r'); cr >= 0 {
			end = cr
		}
		f.afterCR = end < len(chunk) && chunk[end] == '\r'
		if f.text = append(f.text, chunk[:end]...); len(f.text) > MaxFrame+len("data: ") {
			return nil, tooLarge(f.line + 1)
		}
		if _, _ = f.input.Discard(min(end+1, len(chunk))); end < len(chunk) {
			f.line++
			return f.text, nil
		}
	}
}

func (f *FrameReader) nextLine() (Frame, error) {
	for {
		text, err := f.readLine()
		switch blank := len(bytes.TrimSpace(text)) == 0; {
		case len(text) > MaxFrame:
			return Frame{}, tooLarge(f.line)
		case err == nil && !blank:
			return Frame{text, f.line}, nil
		case errors.Is(err, io.EOF) && !blank && (json.Valid(text) || text[0] != '{'):
			return Frame{text, f.line + 1}, nil
		case errors.Is(err, io.EOF) && !blank:
			return Frame{}, cutShort(f.line+1, "")
		case err != nil:
			return Frame{}, err
		}
	}
}

// nextEvent follows the HTML standard's rules for server-sent events. Only
// data matters here; [DONE] and empty data are not frames.
func (f *FrameReader) nextEvent() (Frame, error) {
	f.data = f.data[:0]
	for start := 0; ; {
		text, err := f.readLine()
		if name, value, _ := bytes.Cut(text, []byte(":")); string(name) == "data" {
			if start == 0 {
				start = f.line
			}
			if f.data = append(append(f.data, bytes.TrimPrefix(value, []byte(" "))...), '\n'); len(f.data) > MaxFrame+1 {
				return Frame{}, tooLarge(start)
			}
		}
		if len(text) > 0 && err == nil {
			continue
		}
		data := bytes.TrimSpace(f.data)
		switch isFrame := len(data) > 0 && string(data) != "[DONE]"; {
		case isFrame && err == nil:
			return Frame{data, start}, nil
		case isFrame && errors.Is(err, io.EOF):
			return Frame{}, cutShort(max(start, 1), ": no blank line ends its last event")
		case err != nil:
			return Frame{}, err
		}
		f.data, start = f.data[:0], 0
	}
}

// nextValue reads objects that follow one another, or that are the elements of an array.
func (f *FrameReader) nextValue() (Frame, error) {
	f.data = f.data[:0]
	start, depth, quoted, escaped := 0, 0, false, false
	for {
		c, err := f.input.ReadByte()
		if errors.Is(err, io.EOF) && depth > 0 {
			return Frame{}, cutShort(start, "")
		} else if err != nil {
			return Frame{}, err
		}
		if c == '\n' {
			f.line++
		}
		if depth == 0 {
			if bytes.IndexByte([]byte(" \t\r\n[],"), c) >= 0 {
				continue
			}
			if start = f.line + 1; c != '{' {
				return Frame{}, atLine(fail(InvalidRequest, "a frame must be a JSON object"), start)
			}
		}
		switch f.data = append(f.data, c); {
		case len(f.data) > MaxFrame:
			return Frame{}, tooLarge(start)
		case escaped:
			escaped = false
		case quoted:
			quoted, escaped = c != '"', c == '\\'
		case c == '"':
			quoted = true
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth == 0 {
				return Frame{f.data, start}, nil
			}
		}
	}
}
