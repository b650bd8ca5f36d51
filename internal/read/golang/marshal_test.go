package golang_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"time"

	"evidence/internal/conform"
	kit "evidence/internal/testkit"
)

// The types of this file are both compiled and read.
type (
	Sample struct {
		left
		Right
		*Maybe
		Label
		Page[Label] `json:"page"`

		Top     bool
		Skipped int             `json:"-"`
		Count   int64           `json:"count,string"`
		When    time.Time       `json:"when,omitempty"`
		Since   time.Time       `json:"since,omitzero"`
		Wait    time.Duration   `json:"wait,omitempty"`
		Blob    []byte          `json:"blob"`
		Pair    [2]byte         `json:"pair,omitempty"`
		Raw     json.RawMessage `json:"raw,omitempty"`
		Amount  json.Number     `json:"amount"`
		ByID    map[int]*Label  `json:"by id,omitempty"`
	}
	left struct {
		Shared
		Top, Tie, Won, Own int
	}
	Right struct {
		Shared
		Tie    int
		Winner string `json:"Won"`
	}
	Shared      struct{ Twice int }
	Maybe       struct{ Perhaps float64 }
	Label       string
	Page[E any] struct{ Items []E }
)

func TestReadingsAgreeWithEncodingJSON(t *testing.T) {
	s := root(t, kit.Files{"a.go": kit.Read(t, "marshal_test.go")}, "a.go#Sample")
	var required, all []string
	for _, f := range s.Alts()[0].Fields {
		if all = append(all, f.Name); f.Required {
			required = append(required, f.Name)
		}
	}
	full := Sample{
		left: left{Own: 1}, Maybe: &Maybe{1.5}, Page: Page[Label]{[]Label{"a"}}, Since: time.Unix(1, 0), Wait: 1,
		Blob: []byte("b"), Raw: json.RawMessage("[1]"), Amount: "2.5", ByID: map[int]*Label{1: nil},
	}
	for value, keys := range map[*Sample][]string{{}: required, &full: all} {
		text, err := json.Marshal(value)
		kit.Check(t, err)
		var object map[string]any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		kit.Check(t, decoder.Decode(&object))
		kit.Equal(t, slices.Sorted(slices.Values(keys)), slices.Sorted(maps.Keys(object)))
		kit.Loose(t, new(conform.Validator).Check(s, object), "[]")
	}
}
