package doc

import (
	"strings"
	"testing"
)

func TestALookalikeIsNamedByItsLine(t *testing.T) {
	const text = "# it\u2019s fine here\n" +
		"name: a\n" +
		"pin:\u00a0b\n" +
		"surfaces: c\n"

	f, _, err := Open("a.yaml", []byte(text))
	if err == nil || !strings.HasPrefix(f.Faults[0].Hint, "line 3 has a curly quote or a non-breaking space") {
		t.Errorf("got %v", f.Faults)
	}
}
