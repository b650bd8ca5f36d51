package adapter_test

import (
	"testing"

	"evidence/internal/adapter"
	kit "evidence/internal/testkit"
)

func TestASlipInAContractsKeywords(t *testing.T) {
	for _, c := range []struct {
		name     string
		old, new string // an edit of the small contract
		line     int
		says     string
	}{
		{"a type in another letter case", "{type: integer}", "{type: Integer}", 10, "did you mean integer?"},
		{"a type of another language, in a list", "{type: string}", "{type: [str, null]}", 5, `no type "str"`},
		{"a bound in quotes", "{type: number}", "{type: number, maximum: '2'}", 6, "maximum must be a number"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := adapter.ParseContract(nil, "c.yaml", []byte(kit.Replace(t, smallContract, c.old, c.new)))
			checkOneFault(t, err, c.line, c.says)
		})
	}
}

func TestDataInAContractIsNoKeyword(t *testing.T) {
	const field = "minimum: {type: object, default: {type: Any}}"
	_, err := adapter.ParseContract(nil, "c.yaml", []byte(kit.Replace(t, smallContract, "prompt: {type: string}", field)))
	kit.Check(t, err)
}
