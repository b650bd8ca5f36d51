package typescript

import (
	"encoding/json"

	"evidence/internal/shape"
)

// binaryOperation works out arithmetic on two numbers, and + on strings.
func binaryOperation(operator string, left, right *value, at shape.Place) *value {
	for _, operand := range []*value{left, right} {
		if operand.kind != constantKind {
			return unknownBecause(operand.expected("a constant"), at)
		}
	}

	x, leftErr := left.number().Float64()
	y, rightErr := right.number().Float64()
	leftText, leftIsText := asKey(left.constant)
	rightText, rightIsText := asKey(right.constant)

	switch {
	case leftErr == nil && rightErr == nil:
		if result, ok := arithmetic(operator, x, y); ok {
			return constantValue(result, at)
		}
	case operator == "+" && leftIsText && rightIsText:
		if len(leftText)+len(rightText) > maxSize {
			return unknownBecause(tooLarge(at), at)
		}
		return constantValue(leftText+rightText, at)
	}
	return unknownValue(at, "the operator %s cannot be worked out", operator)
}

// arithmetic fails for an operator that it does not know, and for a result that JSON cannot hold.
func arithmetic(operator string, x, y float64) (json.Number, bool) {
	switch operator {
	case "+":
		return jsonNumber(x + y)
	case "-":
		return jsonNumber(x - y)
	case "*":
		return jsonNumber(x * y)
	case "/":
		return jsonNumber(x / y)
	}
	return "", false
}
