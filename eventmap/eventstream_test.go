package eventmap_test

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"strings"
	"testing"

	"evidence/eventmap"
	kit "evidence/internal/testkit"
)

// The encoder of AWS's own SDK made these from our values. The first has a header of every type.
var sdkMessages = []string{
	"AAAAjAAAAG/MOf4zAXQAAWYBAWICAQFoAwACAWkEAAAAAwFsBQAAAAAAAAAEAXgGAAIBAgFkCAAAAAAAAAAAAXUJ" +
		"AAAAAAAAAAAAAAAAAAAAAA06bWVzc2FnZS10eXBlBwAFZXZlbnQLOmV2ZW50LXR5cGUHAAR3b3JkeyJ0ZXh0Ijoi" +
		"w6kifcLgGb8=",
	"AAAAOAAAACjBxoTUDTptZXNzYWdlLXR5cGUHAAVldmVudAs6ZXZlbnQtdHlwZQcAA2VuZPfalXI=",
	"AAAAVAAAADH5b7ZYDTptZXNzYWdlLXR5cGUHAAlleGNlcHRpb24POmV4Y2VwdGlvbi10eXBlBwAEYnVzeXsibWVz" +
		"c2FnZSI6ImxhdGVyIn2keEGU",
	"AAAAUgAAAEK/I2N+DTptZXNzYWdlLXR5cGUHAAVlcnJvcgs6ZXJyb3ItY29kZQcABERvd24OOmVycm9yLW1lc3Nh" +
		"Z2UHAAdpdCBmZWxsvOSXMQ==",
}

var sdkFrames = []string{
	`{"event":"word","data":{"text":"é"}}`,
	`{"event":"end","data":{}}`,
	`{"event":"busy","exception":true,"data":{"message":"later"}}`,
	`{"event":"Down","exception":true,"data":{"message":"it fell"}}`,
}

func sdkMessage(t testing.TB, i int) string {
	message, err := base64.StdEncoding.DecodeString(sdkMessages[i])
	kit.Check(t, err)
	return string(message)
}

func readMessages(stream string) (frames []string, err error) {
	reader := eventmap.NewFrameReader(eventmap.EventStream, strings.NewReader(stream))
	for {
		frame, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return frames, nil
		}
		if err != nil {
			return frames, err
		}
		frames = append(frames, string(frame.Data))
	}
}

func TestBinaryMessagesAreReadAndWritten(t *testing.T) {
	var theirs, ours string
	for i, frame := range sdkFrames {
		theirs += sdkMessage(t, i)
		message, err := (&eventmap.Surface{Stream: eventmap.EventStream}).Spell(kit.ParseJSON(t, frame))
		kit.Check(t, err)
		ours += message
	}
	for _, stream := range []string{theirs, ours} {
		frames, err := readMessages(stream)
		kit.Check(t, err)
		kit.Equal(t, frames, sdkFrames)
	}
}

func TestNoChangedOrCutMessageIsRead(t *testing.T) {
	message := sdkMessage(t, 0)
	for i := range len(message) {
		changed := []byte(message)
		changed[i] ^= 1
		_, err := readMessages(string(changed))
		kit.Equal(t, eventmap.CodeOf(err), eventmap.InvalidRequest)

		frames, err := readMessages(message + message[:max(i, 1)])
		kit.Equal(t, len(frames), 1)
		kit.Equal(t, eventmap.CodeOf(err), eventmap.StreamTruncated)
	}
}

func FuzzBinaryMessages(f *testing.F) {
	for i := range sdkMessages {
		f.Add([]byte(sdkMessage(f, i))[12:], uint16(40))
	}
	// The sums are put right, or hardly any input would get past them.
	f.Fuzz(func(t *testing.T, inside []byte, headersSize uint16) {
		message := binary.BigEndian.AppendUint32(nil, uint32(len(inside)+16))
		message = binary.BigEndian.AppendUint32(message, uint32(headersSize))
		message = append(binary.BigEndian.AppendUint32(message, crc32.ChecksumIEEE(message)), inside...)
		frames, err := readMessages(string(binary.BigEndian.AppendUint32(message, crc32.ChecksumIEEE(message))))
		if err == nil && !json.Valid([]byte(frames[0])) {
			t.Errorf("the frame %q is not JSON", frames[0])
		}
	})
}
