package eventmap

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
)

// decimal is a number's exact value, in a form that is the same however the number is
// written. The value is 0.digits times ten to the power of point:
//
//	120, 120.0 and 1.2e2   digits "12", point 3
//	0.012                  digits "12", point -1
//	0 and -0.0e9           no digits, point 0
//
// Nothing is multiplied out, so 1e999999999 costs no more than 1e9.
type decimal struct {
	sign   int    // -1, 0 or +1
	digits string // with no 0 at either end
	point  int64
}

// exponentBits bounds an exponent, so that a count of digits can be added to it. One
// beyond the bound counts as being at it.
const exponentBits = 62

// parseDecimal reads a number in JSON's syntax.
func parseDecimal(n json.Number) decimal {
	mantissa, isNegative := strings.CutPrefix(string(n), "-")
	var exponent int64
	if e := strings.IndexAny(mantissa, "eE"); e >= 0 {
		exponent, _ = strconv.ParseInt(mantissa[e+1:], 10, exponentBits) // out of range, it gives the bound
		mantissa = mantissa[:e]
	}

	whole, fraction, _ := strings.Cut(mantissa, ".")
	significant := strings.TrimLeft(whole+fraction, "0")
	if significant == "" {
		return decimal{}
	}

	d := decimal{
		sign:   1,
		digits: strings.TrimRight(significant, "0"),
		point:  exponent + int64(len(significant)-len(fraction)),
	}
	if isNegative {
		d.sign = -1
	}
	return d
}

// isInteger reports whether the number has no fraction. That is JSON Schema's rule, so 1.0 and 1e2 are integers.
func (d decimal) isInteger() bool { return int64(len(d.digits)) <= d.point }

// maxInt64Digits is the length of the largest int64.
const maxInt64Digits = 19

// asInt64 returns the value of an integer that fits in 64 bits.
func asInt64(v any) (n int64, ok bool) {
	number, ok := v.(json.Number)
	if !ok {
		return 0, false
	}
	if n, err := number.Int64(); err == nil {
		return n, true
	}

	// It may still be an integer, written as 100.0 or 1e2.
	d := parseDecimal(number)
	if !d.isInteger() || d.point > maxInt64Digits {
		return 0, false
	}
	text := "0" + d.digits + strings.Repeat("0", int(d.point)-len(d.digits))
	if d.sign < 0 {
		text = "-" + text
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

// CompareNumbers orders two numbers by value, without rounding them.
// It returns -1 if a is less than b, 0 if they are equal, and +1 otherwise.
func CompareNumbers(a, b json.Number) int {
	x := parseDecimal(a)
	y := parseDecimal(b)
	if x.sign != y.sign {
		return cmp.Compare(x.sign, y.sign)
	}
	byMagnitude := cmp.Or(cmp.Compare(x.point, y.point), strings.Compare(x.digits, y.digits))
	return x.sign * byMagnitude
}
