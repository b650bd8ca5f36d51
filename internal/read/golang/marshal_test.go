package golang_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"time"

	"evidence/internal/shape"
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
	for _, field := range s.Alts()[0].Fields {
		all = append(all, field.Name)
		if field.Required {
			required = append(required, field.Name)
		}
	}

	full := &Sample{
		left:   left{Own: 1},
		Maybe:  &Maybe{Perhaps: 1.5},
		Page:   Page[Label]{Items: []Label{"a"}},
		Since:  time.Unix(1, 0),
		Wait:   1,
		Blob:   []byte("b"),
		Raw:    json.RawMessage("[1]"),
		Amount: "2.5",
		ByID:   map[int]*Label{1: nil},
	}
	cases := []struct {
		name  string
		value *Sample
		keys  []string
	}{
		{name: "the zero value has the required keys", value: &Sample{}, keys: required},
		{name: "a full value has every key", value: full, keys: all},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			written := marshalled(t, c.value)
			kit.Equal(t, slices.Sorted(slices.Values(c.keys)), slices.Sorted(maps.Keys(written)))
			if departures := (shape.Judge{}).Validate(s, written); len(departures) > 0 {
				t.Errorf("what encoding/json wrote does not fit the shape: %v", departures)
			}
		})
	}
}

// marshalled is the object that encoding/json writes for a value.
func marshalled(t *testing.T, value *Sample) map[string]any {
	t.Helper()
	text, err := json.Marshal(value)
	kit.Check(t, err)

	var object map[string]any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	kit.Check(t, decoder.Decode(&object))
	return object
}
