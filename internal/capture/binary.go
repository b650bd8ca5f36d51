package capture

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"net/http"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// A binary event stream would not read in a diff, and its checksums would not survive the removal of a
// credential. So the tool's own form has its frames, one on a line, and they become messages again when it is read.

var binaryStream = &eventmap.Surface{Stream: eventmap.EventStream}

// IsBinary reports whether a reply is a binary event stream.
func IsBinary(header http.Header) bool {
	return shape.StreamOf(header.Get("Content-Type")) == eventmap.EventStream
}

// asUTF8 leaves a binary event stream as it is. The length of a first message of 64 KiB or more would pass for UTF-16.
func asUTF8(r io.Reader) io.Reader {
	const lengths, checksum = 8, 4 // the sizes of what a message starts with
	buffered := bufio.NewReader(r)
	if first, _ := buffered.Peek(1); len(first) == 0 || first[0] >= '\t' {
		return doc.Stream(buffered) // and do not wait for more of a live stream
	}
	start, err := buffered.Peek(lengths + checksum)
	if err == nil && crc32.ChecksumIEEE(start[:lengths]) == binary.BigEndian.Uint32(start[lengths:]) {
		return buffered
	}
	return doc.Stream(buffered)
}

// AsLines turns a binary event stream into the lines that a [Writer] takes for it.
func AsLines(messages io.Reader) io.Reader {
	return &converted{
		frames:  binaryStream.NewFrameReader(messages),
		convert: func(frame []byte) (string, error) { return string(frame) + "\n", nil },
	}
}

// AsMessages is the reverse of [AsLines].
func AsMessages(lines io.Reader) io.Reader {
	return &converted{
		frames: eventmap.NewFrameReader(eventmap.JSONL, lines),
		convert: func(line []byte) (string, error) {
			frame, err := eventmap.ParseJSON(line)
			if err != nil {
				return "", errors.New("a line is no frame of a binary event stream")
			}
			return binaryStream.Spell(frame)
		},
	}
}

// converted reads a stream with each frame spelled in another way.
type converted struct {
	frames  *eventmap.FrameReader
	convert func(frame []byte) (string, error)

	pending string
	err     error
}

func (c *converted) Read(buffer []byte) (int, error) {
	if c.pending == "" && c.err == nil {
		c.pending, c.err = c.next()
	}
	if c.err != nil {
		return 0, c.err
	}
	n := copy(buffer, c.pending)
	c.pending = c.pending[n:]
	return n, nil
}

func (c *converted) next() (string, error) {
	frame, err := c.frames.Next()
	if err != nil {
		return "", err
	}
	return c.convert(frame.Data)
}
