package typescript

import "evidence/internal/shape"

// These match the texts that Number() and BigInt() make a number of. A blank text is 0.
const (
	otherBases  = `0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+`
	numberText  = `^\s*(?:[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|` + otherBases + `)?\s*$`
	integerText = `^\s*(?:[+-]?\d+|` + otherBases + `)?\s*$`

	infinityText = `^\s*[+-]?Infinity\s*$`
)

// maxTimestamp is the greatest number of milliseconds that makes a Date.
const maxTimestamp = "8640000000000000"

// zodCoercible lists the builders that take the option coerce.
var zodCoercible = []string{"string", "number", "boolean", "bigint", "date"}

// zodWithCoerceOption reads z.number({coerce: true}), which is z.coerce.number().
func (r *reader) zodWithCoerceOption(builder *libraryName, option *value, c call) *term {
	switch {
	case option.isTrue():
		return r.zodCoerced(c.name, c)
	case option.isFalse():
		return r.codeZodBuilder(builder, c.withoutArgs())
	}
	return unknownType(c.at, "its option coerce cannot be worked out")
}

// zodCoerced reads z.coerce.target(), which accepts whatever the language can convert.
// It returns nil for a target that the reader does not know.
func (r *reader) zodCoerced(target string, c call) *term {
	at := c.at
	if r.encodes() {
		c.name = target
		if t, ok := zodPlainTypes[target]; ok {
			return plain(t, at).asChanged(at)
		}
		return r.zodBeyondJSON(c)
	}

	converted := func(terms ...*term) *term { return union(at, terms...).asTolerated(at) }
	text := func(pattern string) *term { return limited(shape.String, shape.Limits{Pattern: pattern}, at) }
	unsure := func(t *term) *term { return r.guard(t, c.nameAt, "coerce converts it as JavaScript does") }

	str := plain(shape.String, at)
	number := plain(shape.Number, at)
	boolean := plain(shape.Boolean, at)
	null := plain(shape.Null, at)
	array := arrayOf(plain(shape.Any, at), at) // [] and ["1"] are numbers too
	others := union(at, null, array, recordOf(str, plain(shape.Any, at), at))

	switch target {
	case "string":
		return union(at, str, converted(r.absentIn(zod3|earlyZod4, union(at, number, boolean, others), c)))
	case "boolean":
		return union(at, boolean, converted(r.absentIn(zod3|earlyZod4, union(at, number, str, others), c)))
	case "number":
		infinity := never()
		if c.zod.mayBe(zod3) {
			infinity = unsure(text(infinityText))
		}
		return union(at, number, converted(text(numberText), infinity, boolean, null, unsure(array)))
	case "bigint":
		return converted(plain(shape.Integer, at), text(integerText), boolean, unsure(array))
	case "date":
		timestamp := limited(shape.Number, shape.Limits{Min: "-" + maxTimestamp, Max: maxTimestamp}, at)
		date := limited(shape.String, shape.Limits{Format: "date"}, at)
		return converted(dateTime(at), date, unsure(str), timestamp, boolean, null, unsure(array))
	}
	return nil
}
