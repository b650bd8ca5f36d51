//go:build linux

package bench

import (
	"testing"

	kit "evidence/internal/testkit"
)

// BenchmarkTenTimesAnIntersection measures schemas whose allOf has many members. Each
// project has a capture, so that verify also holds a frame to the schema.
func BenchmarkTenTimesAnIntersection(b *testing.B) {
	const (
		eitherOr    = `{"anyOf": [{"required": ["a%"]}, {"required": ["b%"]}]}`
		field       = `{"properties": {"a%": {"type": "string"}}}`
		conditional = `{"if": {"required": ["kind"], "properties": {"kind": {"const": "k%"}}}, ` +
			`"then": {"properties": {"a%": {"type": "string"}, "shared": {"type": "string"}}}}`
	)
	verify := commandOf(evidence, "verify")
	tenTimes(b, []load{
		{name: "either-or", size: 170, project: allOf(eitherOr), command: verify},
		{name: "allOf-members", size: 3000, project: allOf(field), command: verify},
		{name: "if-then-pairs", size: 3000, project: allOf(conditional), command: verify},
	})
}

// BenchmarkAnIntersectionPastTheLimit measures the refusal of three unions of 64 tagged variants, which come to 262,144 variants.
func BenchmarkAnIntersectionPastTheLimit(b *testing.B) {
	union := func(tag string) string {
		return `{"oneOf": [` + numbered(64, `{"properties": {"`+tag+`": {"const": "v%"}}}`, ",\n") + "]}"
	}
	large := `{"allOf": [` + union("a") + "," + union("b") + "," + union("c") + "]}"
	schema := `{"$defs": {"Event": {"type": "object"}, "Large": ` + large + "}}"

	show := commandOf(evidence, "show", "p0", "Large")
	show.exit = 2
	refusal := measure(b, synthetic{schema: schema, pins: 1}.project(b), show)
	report(b, metrics{"cpu-ms": refusal.milliseconds, "MB": refusal.megabytes})
}

// allOf makes projects whose event has a text, and copies of a member in its allOf.
func allOf(member string) func(b *testing.B, size int) *kit.Project {
	return func(b *testing.B, size int) *kit.Project {
		const own = `"type": "object", "properties": {"kind": {"type": "string"}, "text": {"type": "string"}}`
		p := synthetic{
			schema: `{"$defs": {"Event": {` + own + `, "allOf": [` + numbered(size, member, ",\n") + "]}}}",
			events: "      output_delta: {fields: {text: text}}\n",
			pins:   1,
		}.project(b)

		frame := `{"kind": "k1", "text": "a", ` + numbered(size, `"a%": "x"`, ", ") + "}\n"
		p.Write(kit.Files{"research/captures/p0/s/one.jsonl": frame})
		return p
	}
}
