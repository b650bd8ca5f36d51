//go:build linux

package bench

import (
	"strings"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// BenchmarkTenTimesTheBump is [BenchmarkTenTimes] for bumps that change a great deal.
func BenchmarkTenTimesTheBump(b *testing.B) {
	breaking := command{program: evidence, args: []string{"diff", "p", "--ref", "v2"}, exit: finding.ExitFails}
	tenTimes(b, []load{
		{name: "routes-gone", size: 700, project: manyRoutesGone, command: breaking},
		{name: "routes-gone", size: 7_000, project: manyRoutesGone, command: breaking},
		{name: "fields-renamed", size: 5_000, project: manyFieldsRenamed, command: breaking},
		{name: "variants-respelled", size: 5_000, project: manyVariantsRespelled, command: breaking},
		{name: "rules-changed", size: 1_000, project: manyRulesChanged, command: breaking},
		{name: "variants-narrowed", size: 5_000, project: manyVariantsNarrowed, command: breaking},
	})
}

// manyRoutesGone has a surface for each route, and upstream gives them all other paths.
func manyRoutesGone(b *testing.B, size int) *kit.Project {
	spec := func(path string) string {
		route := `"` + path + `": {"get": {"responses": {"200": {"description": "ok"}}}}`
		return `{"openapi": "3.1.0", "paths": {` + numbered(size, route, ",\n") + "}}"
	}
	surfaces := numbered(size, "  s%: {route: GET /v1/things/kind%/list}\n", "")
	return bumped(b, spec("/v1/things/kind%/list"), spec("/v2/things/kind%/all"), surfaces)
}

// manyFieldsRenamed has one large object, and upstream renames all its fields.
func manyFieldsRenamed(b *testing.B, size int) *kit.Project {
	spec := func(name string) string {
		return `{"$defs": {"Event": {"properties": {` + numbered(size, `"`+name+`": {"type": "string"}`, ",\n") + "}}}}"
	}
	return bumped(b, spec("old_text_%"), spec("new_text_%"), "  s: {event_schema: Event}\n")
}

// manyVariantsRespelled has a recursive union as its request. Upstream writes a field of each variant
// in another way, which leaves all of them to the judge, and requires the field in one.
func manyVariantsRespelled(b *testing.B, size int) *kit.Project {
	before := unionSchema(size, size)
	after := strings.ReplaceAll(before, `{"type": "string"}`, `{"allOf": [{"type": "string"}, {"minLength": 0}]}`)
	after = strings.Replace(after, `["type"]`, `["type", "text"]`, 1)
	return bumped(b, before, after, "  s: {request_schema: Event}\n")
}

// manyRulesChanged has a request with a conditional rule for each of its fields, and upstream changes them all.
func manyRulesChanged(b *testing.B, size int) *kit.Project {
	spec := func(needed string) string {
		rules := numbered(size, `"f%": ["`+needed+`"]`, ",\n")
		fields := numbered(size, `"f%": {"type": "string"}`, ",\n")
		return `{"$defs": {"Event": {"properties": {` + fields + `}, "dependentRequired": {` + rules + "}}}}"
	}
	return bumped(b, spec("f0"), spec("f1"), "  s: {request_schema: Event}\n")
}

// manyVariantsNarrowed has a recursive union as its request, and upstream limits a field of each variant.
func manyVariantsNarrowed(b *testing.B, size int) *kit.Project {
	before := unionSchema(size, size)
	after := strings.ReplaceAll(before, `"type": "string"`, `"type": "string", "maxLength": 9`)
	return bumped(b, before, after, "  s: {request_schema: Event}\n")
}

// bumped is a project with one pin, p, whose file has one text at the tag v1 and another at v2.
func bumped(b *testing.B, before, after, surfaces string) *kit.Project {
	upstream := kit.NewRepo(b, b.TempDir())
	upstream.Commit(kit.Files{"s.json": before})
	upstream.Git("tag", "v1")
	upstream.Commit(kit.Files{"s.json": after})
	upstream.Git("tag", "v2")

	p := kit.NewProject(b)
	p.Run(0, "pin", "p", upstream.Dir, "s.json", "--ref", "v1")
	p.Write(kit.Files{"research/adapters/p.yaml": "surfaces:\n" + surfaces})
	return p
}
