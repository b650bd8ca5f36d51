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
	kit "evidence/internal/testkit"
)

const (
	runsPerSurface = 200
	maxTriesPerRun = 200
)

// awkwardPieces make up text that would break a careless encoder or frame reader.
var awkwardPieces = []string{"a", "\n", "\r", "\"", "\\", "é", "\u2028", "data: ", "😀", "}", "[DONE]", "\x00"}

// generator makes random events for one surface. They are the same on every run.
type generator struct {
	random   *rand.Rand
	contract eventmap.Contract
	surface  *eventmap.Surface
}

func oneOf[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// value makes a canonical value for a field.
func (g generator) value(f eventmap.Field, canonicalType string) any {
	if f.Enum != nil {
		v, _ := f.Decode(oneOf(g.random, f.Enum))
		return v
	}

	types := canonicalType
	wireLimitsType := f.Codec == "" && f.Type != "unknown"
	if types == "any" && wireLimitsType {
		types = f.Type
	}

	text := f.StripPrefix
	for range 1 + g.random.IntN(6) {
		text += oneOf(g.random, awkwardPieces)
	}
	large := new(big.Int).Lsh(big.NewInt(g.random.Int64()), uint(g.random.IntN(40))) // most are past 64 bits
	number := json.Number(large.String())

	switch oneOf(g.random, strings.Split(types, "|")) {
	case "integer", "number":
		return number
	case "boolean":
		return g.random.IntN(2) == 0
	case "array":
		return []any{text, nil}
	case "object", "any":
		return map[string]any{"0": text, "n": number}
	}
	return text
}

// payload fills in about four in five of a binding's fields.
func (g generator) payload(b *eventmap.Binding) map[string]any {
	payload := map[string]any{}
	for _, f := range b.Fields {
		if g.random.IntN(5) > 0 {
			payload[f.Name] = g.value(f, g.contract.Events[b.Type][f.Name])
		}
	}
	return payload
}

// encodeRun offers an encoder random events until it accepts a terminal one, and returns those that it accepted.
func (g generator) encodeRun(t *testing.T, encoder *eventmap.Encoder) []eventmap.Event {
	var accepted []eventmap.Event
	for range maxTriesPerRun {
		b := oneOf(g.random, g.surface.Events)
		event := eventmap.Event{RunID: "r", Sequence: int64(len(accepted)), Type: b.Type, Payload: g.payload(b)}
		if len(b.Fields) > 0 && len(event.Payload) == 0 {
			continue
		}

		err := encoder.Encode(event)
		if code := eventmap.CodeOf(err); code == eventmap.CapabilityMismatch || code == eventmap.InvalidRequest {
			continue
		}
		kit.Check(t, err)

		accepted = append(accepted, event)
		if slices.Contains(g.contract.Terminal, event.Type) {
			break
		}
	}
	kit.Check(t, encoder.Close())
	return accepted
}

// splitLate parts the events that may be held back from the others. A late event may travel in the
// terminal frame, and a merged one waits for its other parts, so only the order within each part is kept.
func splitLate(m *eventmap.Map, s *eventmap.Surface, events []eventmap.Event) (others, late []eventmap.Event) {
	for _, event := range events {
		mergesIt := func(b *eventmap.Binding) bool { return b.Type == event.Type && b.Merge != nil }
		if slices.Contains(m.Canonical.Late, event.Type) || slices.ContainsFunc(s.Events, mergesIt) {
			late = append(late, event)
		} else {
			others = append(others, event)
		}
	}
	slices.SortStableFunc(late, func(a, b eventmap.Event) int {
		return strings.Compare(describe([]eventmap.Event{a})[0], describe([]eventmap.Event{b})[0])
	})
	return others, late
}

// dropImplied removes the values that a frame has anyway, because its binding's when asks for them.
func dropImplied(s *eventmap.Surface, events []eventmap.Event) {
	for _, b := range s.Events {
		for _, field := range b.Fields {
			i := slices.IndexFunc(b.When, func(c eventmap.Condition) bool { return c.Is != nil && slices.Equal(c.Path, field.Path) })
			if i < 0 {
				continue
			}
			implied, _ := field.Decode(b.When[i].Is[0])
			for _, event := range events {
				if event.Type == b.Type && event.Payload[field.Name] == implied {
					delete(event.Payload, field.Name)
				}
			}
		}
	}
}

// decodesOnly reports whether a binding asks for some value, and has no field with which to give it.
func decodesOnly(b *eventmap.Binding) bool {
	namesNoValue := func(c eventmap.Condition) bool { return c.Is == nil }
	return len(b.Fields) == 0 && slices.ContainsFunc(b.When, namesNoValue)
}

func TestDecodingWhatWasEncodedGivesBackTheBoundFields(t *testing.T) {
	eachSurface(t, func(t *testing.T, m *eventmap.Map, s *eventmap.Surface, c *eventmap.Codec) {
		// What spans add has a test of its own.
		s.Spans = nil
		for _, b := range s.Events {
			b.Fills = nil
		}
		g := generator{random: rand.New(rand.NewPCG(5, 6)), contract: m.Canonical, surface: s}
		encodedTypes := map[string]bool{}

		for range runsPerSurface {
			var wire bytes.Buffer
			sent := g.encodeRun(t, c.NewEncoder(&wire))
			received, err := decodeAll(c, &wire)
			kit.Check(t, err)

			dropImplied(s, sent)
			dropImplied(s, received)
			sentOthers, sentLate := splitLate(m, s, sent)
			receivedOthers, receivedLate := splitLate(m, s, received)
			kit.Equal(t, describe(receivedOthers), describe(sentOthers))
			kit.Equal(t, describe(receivedLate), describe(sentLate))
			if t.Failed() {
				return
			}
			for _, event := range sent {
				encodedTypes[event.Type] = true
			}
		}

		for _, b := range s.Events {
			if !encodedTypes[b.Type] && !decodesOnly(b) {
				t.Errorf("no %s event could be encoded", b.Type)
			}
		}
	})
}
