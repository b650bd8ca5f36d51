package remote

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// packet is one line of git's protocol, in either version. It starts with its length in hex, which
// counts those digits too. The lengths that no text could have are marks:
//
//	0009done\n   the text "done"
//	0001         a delimiter, which ends a part of a message
//	0000         a flush, which ends a message
type packet struct {
	text    string
	isFlush bool
}

const (
	lengthDigits  = 4
	flushLine     = "0000"
	delimiterLine = "0001"
)

func encodePacket(text string) []byte {
	return fmt.Appendf(nil, "%04x%s\n", lengthDigits+len(text)+1, text)
}

// readPacket reads one line, or gives [io.EOF] if none is left. A host's own error comes back as a refusal.
func readPacket(r io.Reader) (packet, error) {
	digits := make([]byte, lengthDigits)
	if _, err := io.ReadFull(r, digits); err != nil {
		return packet{}, err
	}
	length, err := strconv.ParseUint(string(digits), 16, 16)
	if err != nil {
		return packet{}, errors.New("it does not speak git's protocol")
	}
	if length < lengthDigits {
		return packet{isFlush: length == 0}, nil
	}

	data := make([]byte, length-lengthDigits)
	if _, err := io.ReadFull(r, data); err != nil {
		return packet{}, cutOff(err)
	}
	if reason, isError := strings.CutPrefix(string(data), "ERR "); isError {
		return packet{}, refusal(strings.TrimSpace(reason))
	}
	return packet{text: strings.TrimRight(string(data), " \r\n")}, nil
}

// readSection reads the lines up to a flush.
func readSection(r io.Reader) ([]string, error) {
	var lines []string
	for {
		line, err := readPacket(r)
		if err != nil || line.isFlush {
			return lines, cutOff(err)
		}
		lines = append(lines, line.text)
	}
}

// cutOff turns the end of the input into an error, where more must follow.
func cutOff(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
