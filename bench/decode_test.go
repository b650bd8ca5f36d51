//go:build linux

package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"evidence/eventmap"
	kit "evidence/internal/testkit"
)

// BenchmarkDecode100MB decodes a long stream in this process, beside json.Unmarshal
// on the same frames. It also gives the memory that translate takes for it.
func BenchmarkDecode100MB(b *testing.B) {
	stream, deltas := textStream(100e6)
	mapText := kit.Read(b, kit.Repository("generated", "codex.map.json"))
	p := kit.NewProject(b)
	p.Write(kit.Files{"generated/codex.map.json": mapText, "stream.sse": string(stream)})

	eventMap, err := eventmap.Load(strings.NewReader(mapText))
	kit.Check(b, err)
	codec, err := eventMap.Codec("responses")
	kit.Check(b, err)

	var ratios []float64
	for range runs {
		unmarshalling := timeUnmarshal(b, deltas)
		decoding := timeDecode(b, codec, stream, len(deltas)+1)
		ratios = append(ratios, float64(decoding)/float64(unmarshalling))
	}
	translate := measure(b, p, commandOf(evidence, "translate", "codex/responses", "stream.sse"))

	report(b, metrics{"x-json.Unmarshal": median(ratios), "MB-of-translate": translate.megabytes})
	reportBase(b, "x-base", translate)
}

const deltaFormat = `{"type":"response.output_text.delta","sequence_number":%d,"item_id":"msg_0123456789abcdef",` +
	`"output_index":0,"content_index":0,"delta":" word","logprobs":[]}`

// textStream makes server-sent events of about a size in bytes: deltas of text,
// and then one event that ends the run. It also returns the JSON of each delta.
func textStream(size int) (stream []byte, deltas [][]byte) {
	for len(stream) < size {
		delta := fmt.Appendf(nil, deltaFormat, len(deltas))
		deltas = append(deltas, delta)
		stream = fmt.Appendf(stream, "event: response.output_text.delta\ndata: %s\n\n", delta)
	}
	stream = append(stream, `data: {"type":"response.completed"}`+"\n\n"...)
	return stream, deltas
}

func timeUnmarshal(b *testing.B, frames [][]byte) time.Duration {
	start := time.Now()
	for _, frame := range frames {
		kit.Check(b, json.Unmarshal(frame, new(any)))
	}
	return time.Since(start)
}

func timeDecode(b *testing.B, codec *eventmap.Codec, stream []byte, wantEvents int) time.Duration {
	start := time.Now()
	decoder := codec.NewDecoder(bufio.NewReader(bytes.NewReader(stream)))
	events := 0
	for {
		_, err := decoder.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			b.Fatalf("after %d events: %v", events, err)
		}
		events++
	}
	elapsed := time.Since(start)

	kit.Equal(b, events, wantEvents)
	return elapsed
}
