package golang_test

import (
	"testing"

	kit "evidence/internal/testkit"
)

func TestOnlyMarshalTextMakesAStructAKey(t *testing.T) {
	const (
		toJSON = "func (K) MarshalJSON() ([]byte, error)\n"
		toText = "func (K) MarshalText() ([]byte, error)\n"
	)
	examples := []struct {
		name, code string
		isObject   bool
	}{
		{"MarshalJSON", "type K struct{}\n" + toJSON, false},
		{"both", "type K struct{}\n" + toText + toJSON, true},
		{"an embedded time", "type K struct{ time.Time }\n" + toJSON, true},
	}
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			files := kit.Files{"a.go": "package a\nimport \"time\"\ntype T map[K]int\n" + e.code}
			s, err := kit.Library(files).Root("up", "a.go#T")
			kit.Check(t, err)
			kit.Equal(t, len(s.Objects()) > 0, e.isObject)
		})
	}
}
