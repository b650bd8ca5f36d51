//go:build linux

package bench

import (
	"testing"

	kit "evidence/internal/testkit"
)

// BenchmarkTenTimesARecursiveUnion measures each command that splits a union into events.
func BenchmarkTenTimesARecursiveUnion(b *testing.B) {
	const size = 3000

	// A draft never replaces a definition, so the last run's has to go.
	var drafted *kit.Project
	forDraft := func(b *testing.B, size int) *kit.Project {
		drafted = untaggedVariants(b, size)
		return drafted
	}
	draft := commandOf(evidence, "draft", "new", "--pin", "p0", "Event")
	draft.prepare = func() { drafted.Remove("research/adapters/new.yaml") }

	row := func(name string, args ...string) load {
		command := commandOf(evidence, args...)
		return load{name: "untagged-" + name, size: size, project: untaggedVariants, command: command}
	}
	tenTimes(b, []load{
		row("pin", "pin", "p0"),
		row("show", "show", "p0", "Event"),
		row("show-event", "show", "p0", "Event", "{op1}"),
		{name: "untagged-draft", size: size, project: forDraft, command: draft},
		row("generate", "generate"),
		row("verify", "verify"),
	})
}

// untaggedVariants is a union with no tag. Each variant requires a key of its own,
// which holds the union again.
func untaggedVariants(b *testing.B, size int) *kit.Project {
	const variant = `{"required": ["op%"], ` +
		`"properties": {"op%": {"$ref": "#/$defs/Event"}, "text": {"type": "string"}}}`
	return synthetic{
		schema: `{"$defs": {"Event": {"oneOf": [` + numbered(size, variant, ",\n") + "]}}}",
		events: "      output_delta: {fields: {text: text}}\n",
		pins:   1,
	}.project(b)
}
