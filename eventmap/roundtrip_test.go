package eventmap_test

import (
	"bytes"
	"encoding/json"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

func randomValue(r *rand.Rand, f eventmap.Field, canonical string) any {
	types := canonical
	if types == "any" && f.Codec == "" && f.Type != "unknown" {
		types = f.Type
	}
	if f.Enum != nil {
		v, _ := f.Decode(f.Enum[r.IntN(len(f.Enum))])
		return v
	}
	text := f.StripPrefix
	for range 1 + r.IntN(6) {
		text += []string{"a", "\n", "\r", "\"", "\\", "é", "\u2028", "data: ", "😀", "}", "[DONE]", "\x00"}[r.IntN(12)]
	}
	number := json.Number(new(big.Int).Lsh(big.NewInt(r.Int64()), uint(r.IntN(40))).String())
	names := strings.Split(types, "|")
	switch names[r.IntN(len(names))] {
	case "integer", "number":
		return number
	case "boolean":
		return r.IntN(2) == 0
	case "array":
		return []any{text, nil}
	case "object", "any":
		return map[string]any{"0": text, "n": number}
	}
	return text
}

func TestDecodingWhatWasEncodedGivesBackTheBoundFields(t *testing.T) {
	eachSurface(t, func(t *testing.T, m *eventmap.Map, s *eventmap.Surface, c *eventmap.Codec) {
		r, encoded := rand.New(rand.NewPCG(5, 6)), map[string]bool{}
		for range 200 {
			var wire bytes.Buffer
			var sent []eventmap.Event
			encoder := c.NewEncoder(&wire)
			for tries := 0; tries < 200 && (sent == nil || !c.Terminal(sent[len(sent)-1].Type)); tries++ {
				b := s.Events[r.IntN(len(s.Events))]
				e := eventmap.Event{RunID: "r", Sequence: int64(len(sent)), Type: b.Type, Payload: map[string]any{}}
				for _, f := range b.Fields {
					if r.IntN(5) > 0 {
						e.Payload[f.Name] = randomValue(r, f, m.Canonical.Events[b.Type][f.Name])
					}
				}
				if len(b.Fields) > 0 && len(e.Payload) == 0 {
					continue
				}
				if err := encoder.Encode(e); err == nil {
					sent, encoded[e.Type] = append(sent, e), true
				} else if code := eventmap.CodeOf(err); code != eventmap.CapabilityMismatch && code != eventmap.InvalidRequest {
					t.Fatal(err)
				}
			}
			kit.Check(t, encoder.Close())
			got, err := decodeAll(c, &wire)
			kit.Check(t, err)
			// A late event may travel in the terminal frame, so only the order within each kind is kept.
			tell := func(events []eventmap.Event) (middle, late []string) {
				for _, e := range events {
					if text := e.Type + doc.Compact(e.Payload); slices.Contains(m.Canonical.Late, e.Type) {
						late = append(late, text)
					} else {
						middle = append(middle, text)
					}
				}
				return middle, late
			}
			gotMiddle, gotLate := tell(got)
			wantMiddle, wantLate := tell(sent)
			if kit.Equal(t, [][]string{gotMiddle, gotLate}, [][]string{wantMiddle, wantLate}); t.Failed() {
				return
			}
		}
		for _, b := range s.Events {
			// A binding that asks for a value and has no field to give it can only decode.
			decodesOnly := len(b.Fields) == 0 && slices.ContainsFunc(b.When, func(c eventmap.Condition) bool { return c.Is == nil })
			kit.Loose(t, []any{b.Type, encoded[b.Type] || decodesOnly}, []any{b.Type, true})
		}
	})
}
