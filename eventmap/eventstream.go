package eventmap

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"slices"
)

// A binary event stream is a row of messages. All numbers are big-endian:
//
//	total length (4)  length of the headers (4)  CRC-32 of those (4)  headers  payload  CRC-32 of all before (4)
//
// A header is the length of its name (1), the name, the type of its value (1), and the value.
// The headers name the message, and a frame is that name with the payload:
//
//	:message-type event      :event-type word       {"event":"word","data":{…}}
//	:message-type exception  :exception-type busy   {"event":"busy","exception":true,"data":{…}}
//	:message-type error      :error-code Down       {"event":"Down","exception":true,"data":{"message":…}}

// ExceptionKey is true in a frame of an [EventStream] that reports a failure, and absent from any other.
const ExceptionKey = "exception"

// EventStreamType is the media type of an [EventStream].
const EventStreamType = "application/vnd.amazon.eventstream"

const (
	numberSize  = 4
	preludeSize = 3 * numberSize

	messageTypeHeader   = ":message-type"
	eventTypeHeader     = ":event-type"
	exceptionTypeHeader = ":exception-type"
	errorCodeHeader     = ":error-code"
	errorMessageHeader  = ":error-message"
	contentTypeHeader   = ":content-type"

	// A value of these two types has its length (2) before it.
	bytesHeaderType  = 6
	stringHeaderType = 7
)

// headerValueSizes has the other types: true, false, four integers, a time and a UUID.
var headerValueSizes = map[byte]int{0: 0, 1: 0, 2: 1, 3: 2, 4: 4, 5: 8, 8: 8, 9: 16}

// binaryFrame is a message as a frame.
type binaryFrame struct {
	Event     string `json:"event"`
	Exception bool   `json:"exception,omitempty"`
	Data      any    `json:"data"`
}

// nextMessage returns the next message of a binary event stream. Its number stands in for a line.
func (f *FrameReader) nextMessage() (Frame, error) {
	number := f.linesEnded + 1
	headers, payload, err := f.readMessage(number)
	if err != nil {
		return Frame{}, err
	}
	f.linesEnded++

	texts, isSound := textHeaders(headers)
	if !isSound {
		return Frame{}, brokenMessage(number, "its headers cannot be read")
	}
	frame := binaryFrame{Data: payloadValue(payload)}
	switch texts[messageTypeHeader] {
	case "event":
		frame.Event = texts[eventTypeHeader]
	case "exception":
		frame.Event = texts[exceptionTypeHeader]
		frame.Exception = true
	case "error":
		frame.Event = texts[errorCodeHeader]
		frame.Exception = true
		frame.Data = map[string]string{"message": texts[errorMessageHeader]}
	default:
		return Frame{}, brokenMessage(number, "it is no event, exception or error")
	}
	data, err := marshal(frame)
	return Frame{Data: data, Line: number}, err
}

// readMessage reads one message, and checks both of its sums.
func (f *FrameReader) readMessage(number int) (headers, payload []byte, err error) {
	message := bytes.NewBuffer(f.data[:0])
	read := func(size uint32) error {
		_, err := io.CopyN(message, f.input, int64(size))
		f.data = message.Bytes()
		if errors.Is(err, io.EOF) && message.Len() > 0 {
			return frameCutShort(number, "")
		}
		return err
	}

	if err := read(preludeSize); err != nil {
		return nil, nil, err
	}
	total := binary.BigEndian.Uint32(f.data)
	headersEnd := preludeSize + uint64(binary.BigEndian.Uint32(f.data[numberSize:]))
	switch {
	case !endsInItsSum(f.data):
		return nil, nil, brokenMessage(number, "the checksum of its lengths is wrong")
	case total > MaxFrame:
		return nil, nil, frameTooLarge(number)
	case headersEnd+numberSize > uint64(total):
		return nil, nil, brokenMessage(number, "its headers are longer than it is")
	}

	if err := read(total - preludeSize); err != nil {
		return nil, nil, err
	}
	if !endsInItsSum(f.data) {
		return nil, nil, brokenMessage(number, "its checksum is wrong")
	}
	return f.data[preludeSize:headersEnd], f.data[headersEnd : total-numberSize], nil
}

func brokenMessage(number int, why string) error {
	return atLine(fail(InvalidRequest, "this is no message of a binary event stream: %s", why), number)
}

func endsInItsSum(data []byte) bool {
	end := len(data) - numberSize
	return crc32.ChecksumIEEE(data[:end]) == binary.BigEndian.Uint32(data[end:])
}

func withSum(data []byte) []byte {
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// textHeaders gives the headers that hold a text, and passes over the others.
func textHeaders(data []byte) (texts map[string]string, isSound bool) {
	isSound = true
	take := func(size int) []byte {
		if size > len(data) {
			isSound = false
			return make([]byte, size)
		}
		taken := data[:size]
		data = data[size:]
		return taken
	}

	texts = map[string]string{}
	for isSound && len(data) > 0 {
		name := take(int(take(1)[0]))
		valueType := take(1)[0]
		size, isKnown := headerValueSizes[valueType]
		if valueType == bytesHeaderType || valueType == stringHeaderType {
			size = int(binary.BigEndian.Uint16(take(2)))
		} else if !isKnown {
			return nil, false
		}
		if value := take(size); valueType == stringHeaderType {
			texts[string(name)] = string(value)
		}
	}
	return texts, isSound
}

// payloadValue is a payload's JSON. An event with no members has an empty payload. Other bytes become base64.
func payloadValue(payload []byte) any {
	switch {
	case len(payload) == 0:
		return struct{}{}
	case json.Valid(payload):
		return json.RawMessage(payload)
	}
	return payload
}

// asMessage is the reverse of nextMessage.
func asMessage(frame any) (string, error) {
	name, _ := Keys(EventKey).first(frame).(string)
	if name == "" || len(name) > math.MaxUint16 {
		return "", fail(CapabilityMismatch, "a frame of a binary event stream needs its name under %s", EventKey)
	}
	data := Keys(DataKey).first(frame)
	if data == nil {
		data = struct{}{}
	}
	payload, err := marshal(data)
	if err != nil {
		return "", err
	}

	messageType := "event"
	nameHeader := eventTypeHeader
	if isException, _ := Keys(ExceptionKey).first(frame).(bool); isException {
		messageType = "exception"
		nameHeader = exceptionTypeHeader
	}
	headers := slices.Concat(
		textHeader(nameHeader, name),
		textHeader(contentTypeHeader, "application/json"),
		textHeader(messageTypeHeader, messageType),
	)

	prelude := binary.BigEndian.AppendUint32(nil, uint32(preludeSize+len(headers)+len(payload)+numberSize))
	prelude = binary.BigEndian.AppendUint32(prelude, uint32(len(headers)))
	return string(withSum(slices.Concat(withSum(prelude), headers, payload))), nil
}

func textHeader(name, value string) []byte {
	header := append([]byte{byte(len(name))}, name...)
	header = append(header, stringHeaderType)
	header = binary.BigEndian.AppendUint16(header, uint16(len(value)))
	return append(header, value...)
}
