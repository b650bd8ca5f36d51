package doc

import (
	"strings"
	"testing"
)

func TestALookalikeIsNamedByItsLine(t *testing.T) {
	f, _, err := Open("a.yaml", []byte("# it\u2019s fine here\nname: a\npin:\u00a0b\nsurfaces: c\n"))
	if err == nil || !strings.HasPrefix(f.Faults[0].Hint, "line 3 has a curly quote or a non-breaking space") {
		t.Errorf("got %v", f.Faults)
	}
}
