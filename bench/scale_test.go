//go:build linux

package bench

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	kit "evidence/internal/testkit"
)

// BenchmarkTenTimes gives the cost of each load as a multiple of that of a tenth of it.
func BenchmarkTenTimes(b *testing.B) {
	verify := commandOf(evidence, "verify")
	tenTimes(b, []load{
		{name: "schemas", size: 50_000, project: manySchemas, command: verify},
		{name: "variants", size: 20_000, project: manyVariants, command: verify},
		{
			name:    "variants-diffed",
			size:    20_000,
			project: manyUnboundVariants,
			command: commandOf(evidence, "diff", "p0"),
		},
		{name: "pins", size: 200, project: manyPins, command: verify},
		{name: "claims", size: 10_000, project: manyClaims, command: verify},
		{
			name:    "frames",
			size:    200_000,
			project: manyFrames,
			command: commandOf(evidence, "conform", "p0/s", "frames.jsonl"),
		},
	})
}

// load is a generated project whose size can be chosen, and the command to measure in it.
type load struct {
	name    string
	size    int
	project func(b *testing.B, size int) *kit.Project
	command command
}

// tenTimes prints a row for each load: its cost, and that cost as a multiple of a tenth of the load's.
func tenTimes(b *testing.B, loads []load) {
	for _, load := range loads {
		b.Run(fmt.Sprint(load.size, "-", load.name), func(b *testing.B) {
			tenth := measure(b, load.project(b, load.size/10), load.command)
			whole := measure(b, load.project(b, load.size), load.command)

			report(b, metrics{
				"cpu-ms":   whole.milliseconds,
				"MB":       whole.megabytes,
				"x-cpu":    whole.milliseconds / tenth.milliseconds,
				"x-memory": whole.megabytes / tenth.megabytes,
			})
			reportBase(b, "x-base", whole)
			reportBase(b, "x-base-at-a-tenth", tenth)
		})
	}
}

const oneBinding = "      completed: {when: {type: v1}, fields: {finish_reason: text}}\n"

func manySchemas(b *testing.B, size int) *kit.Project {
	return synthetic{schema: unionSchema(size, 5), events: oneBinding, pins: 1}.project(b)
}

func manyVariants(b *testing.B, size int) *kit.Project {
	return synthetic{schema: unionSchema(size, size), events: oneBinding, pins: 1}.project(b)
}

// manyUnboundVariants binds nothing, so a diff looks at every variant.
func manyUnboundVariants(b *testing.B, size int) *kit.Project {
	return synthetic{schema: unionSchema(size, size), pins: 1}.project(b)
}

func manyPins(b *testing.B, size int) *kit.Project {
	return synthetic{schema: unionSchema(50, 50), events: oneBinding, pins: size}.project(b)
}

func manyClaims(b *testing.B, size int) *kit.Project {
	properties := numbered(size, `"f%": {"type": "string"}`, ",\n")
	return synthetic{
		schema: `{"$defs": {"Event": {"properties": {` + properties + "}}}}",
		events: "      output_delta:\n" + numbered(size, "        - fields: {text: f%}\n", ""),
		pins:   1,
	}.project(b)
}

func manyFrames(b *testing.B, size int) *kit.Project {
	const lastFrame = `{"type": "v1"}`
	p := synthetic{schema: unionSchema(50, 50), events: oneBinding, pins: 1}.project(b)
	p.Write(kit.Files{"frames.jsonl": numbered(size, `{"type": "v2", "text": "word %"}`+"\n", "") + lastFrame})
	return p
}

// unionSchema declares the schemas V0, V1 and so on. Event is a union of the first
// few, and every one of them refers back to Event.
func unionSchema(schemas, variants int) string {
	const variant = `"V%": {"required": ["type"], "properties": ` +
		`{"type": {"const": "v%"}, "text": {"type": "string"}, "inner": {"$ref": "#/$defs/Event"}}}`

	event := `"Event": {"oneOf": [` + numbered(variants, `{"$ref": "#/$defs/V%"}`, ",\n") + "]}"
	return `{"$defs": {` + event + ",\n" + numbered(schemas, variant, ",\n") + "}}"
}

// numbered joins copies of a template, with each copy's number in place of "%":
// numbered(3, "v%", ",") is "v0,v1,v2".
func numbered(count int, template, separator string) string {
	copies := make([]string, count)
	for i := range copies {
		copies[i] = strings.ReplaceAll(template, "%", strconv.Itoa(i))
	}
	return strings.Join(copies, separator)
}

// synthetic describes a generated project. Its pins p0, p1 and so on are all of
// the same file, and each has an adapter with one surface, s.
type synthetic struct {
	schema string // that file, a JSON Schema that declares Event
	events string // the YAML below the surface's events key
	pins   int
}

func (s synthetic) project(b *testing.B) *kit.Project {
	const (
		ledgerFile = "research/evidence.json"
		surface    = "surfaces:\n  s:\n    stream: jsonl\n    event_schema: Event\n    events:\n"
	)

	upstream := kit.NewRepo(b, b.TempDir())
	upstream.Commit(kit.Files{"s.json": s.schema})
	p := kit.NewProject(b)
	p.Run(0, "pin", "p0", upstream.Dir, "s.json")

	// Copying the one entry in the ledger is much quicker than pinning again and again.
	_, entry, _ := strings.Cut(p.Read(ledgerFile), `"p0":`)
	entry = strings.TrimSuffix(entry, "  }\n}\n")
	p.Write(kit.Files{ledgerFile: `{"format": 1, "pins": {` + numbered(s.pins, `"p%":`+entry, ",") + "}}"})

	for i := range s.pins {
		p.Write(kit.Files{fmt.Sprintf("research/adapters/p%d.yaml", i): surface + s.events})
	}
	p.Run(0, "generate")
	return p
}
