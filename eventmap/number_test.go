package eventmap_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"evidence/eventmap"
	kit "evidence/internal/testkit"
)

func TestAnIntegerIsANumberWithNoFractionAsInJSONSchema(t *testing.T) {
	for _, c := range []struct{ name, number, want string }{
		{"plain", "100", "integer"},
		{"a fraction of zeros", "1.0", "integer"},
		{"an exponent", "1e2", "integer"},
		{"a fraction that the exponent takes up", "1.25E+2", "integer"},
		{"zeros that the exponent takes up", "1200e-2", "integer"},
		{"an exponent with leading zeros", "1e+00002", "integer"},
		{"a large exponent", "1e+1000", "integer"},
		{"an exponent past 64 bits", "1e99999999999999999999", "integer"},
		{"zero with a small exponent", "-0.0e-99999", "integer"},
		{"a fraction", "1.5", "number"},
		{"a fraction that the exponent makes", "1e-2", "number"},
		{"a fraction that a float loses", "9007199254740993.5", "number"},
		{"a fraction past 64 bits", "1.5e-99999999999999999999", "number"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, eventmap.TypeOf(json.Number(c.number)), c.want)

			// A canonical integer takes the same numbers.
			frame := parse(t, `{"done":true,"eval_count":`+c.number+`}`)
			_, err := codec(t, "ollama/chat").DecodeFrames([]any{frame})
			kit.Equal(t, err == nil, c.want == "integer")
		})
	}
}

func TestNumbersThatNoFloatHoldsAreComparedExactly(t *testing.T) {
	for _, c := range []struct {
		name string
		a, b json.Number
		want int
	}{
		{"two huge ones", "1e99999", "2e99999", -1},
		{"two huge negative ones", "-1e99999", "-2e99999", 1},
		{"one huge one, spelt twice", "10e99999", "1e100000", 0},
		{"a tiny one and zero", "1e-99999", "0", 1},
		{"a large integer with a long exponent", "9007199254740993e00000", "9007199254740992", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, eventmap.CompareNumbers(c.a, c.b), c.want)
			kit.Equal(t, eventmap.Equal(c.a, c.b), c.want == 0)
		})
	}
}

func TestNumbersAgreeWithExactArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	number := func() (json.Number, *big.Rat) {
		text := pick("", "-") +
			pick("0", "1", "10", "12", "120", "9223372036854775807", "9223372036854775808") +
			pick("", "", ".0", ".5", ".012", ".20") +
			pick("", "", "e0", "e1", "E+2", "e-1", "e-02", "e18", "e19")
		exact, _ := new(big.Rat).SetString(text)
		return json.Number(text), exact
	}

	for range 5000 {
		a, exactA := number()
		b, exactB := number()
		if got := eventmap.CompareNumbers(a, b); got != exactA.Cmp(exactB) {
			t.Fatalf("%s against %s gives %d", a, b, got)
		}
		if got := eventmap.TypeOf(a); (got == "integer") != exactA.IsInt() {
			t.Fatalf("%s is %s", a, got)
		}

		text := fmt.Sprintf(`{"run_id":"r","sequence":%s,"type":"t","payload":{}}`, a)
		event, err := eventmap.ParseEvent(parse(t, text))
		fits := exactA.IsInt() && exactA.Num().IsInt64()
		if fits != (err == nil) || fits && event.Sequence != exactA.Num().Int64() {
			t.Fatalf("the sequence %s gives %d and %v", a, event.Sequence, err)
		}
	}
}
