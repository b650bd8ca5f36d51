package adapter_test

import (
	"testing"

	"evidence/internal/adapter"
)

func TestAFaultInAContractsRoles(t *testing.T) {
	for _, c := range []struct{ name, firstLine, says string }{
		{"an unknown opening event", "x-opening: [usag]", "did you mean usage?"},
		{"an unknown stream field", "x-stream-field: tuning.hat", "did you mean tuning.heat?"},
		{"a stream field that is no boolean", "x-stream-field: prompt", "is string and not boolean"},
		{"a list of stream fields", "x-stream-field: [prompt]", "x-stream-field"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := adapter.ParseContract(nil, "c.yaml", []byte(c.firstLine+"\n"+smallContract))
			checkOneFault(t, err, 1, c.says)
		})
	}
}
