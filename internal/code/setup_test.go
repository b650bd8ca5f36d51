package code_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/internal/code"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// check holds the user's files to upstream's. The surface is the YAML of one, and top any keys beside surfaces.
func check(t *testing.T, upstream, own kit.Files, surface, top string) *code.Result {
	t.Helper()
	judged := kit.Judge(t, upstream, top+"\nsurfaces: {s: "+surface+"}")
	kit.Check(t, judged.Findings.Err())
	library := kit.Library(upstream)
	return code.Check(judged, library.Code(kit.Folder(own)), library)[0]
}

// scene is one schema of upstream's, and one type T of the user's.
type scene struct {
	name   string
	schema string
	source string
	want   string // as lines gives it
	extra  string // more keys of the surface
	top    string // keys beside surfaces
}

const prose = "A reply also has `cost`, and a `ping` event with a `nonce`. In `usage` there are `tokens`."

// run checks the scene's type, which is in the given file. The side is request or events.
func (s scene) run(t *testing.T, file, side string) *code.Result {
	t.Helper()
	preambles := map[string]string{"t.go": "package p; ", "t.ts": `import {z} from "zod/v4"; `}
	root := map[string]string{"request": "request_schema", "events": "event_schema"}[side]
	upstream := kit.Files{"s.yaml": "$defs: {Root: " + s.schema + "}", "guide.md": prose}
	surface := fmt.Sprintf("{%s: Root, code: {%s: '%s#T'}, %s}", root, side, file, s.extra)
	return check(t, upstream, kit.Files{file: preambles[file] + s.source}, surface, s.top)
}

func runScenes(t *testing.T, file, side string, scenes []scene) {
	t.Helper()
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) {
			kit.Equal(t, lines(s.run(t, file, side).Findings()), s.want)
		})
	}
}

// lines lists findings by their subjects, with the severity in front unless it is error.
func lines(findings finding.List) string {
	var all []string
	for _, f := range findings {
		_, subject, _ := strings.Cut(f.Subject, ": ")
		subject, _, _ = strings.Cut(subject, " by its limits")
		line := strings.TrimSpace(string(f.Rule) + " " + subject)
		if f.Severity != finding.Error {
			line = string(f.Severity) + " " + line
		}
		all = append(all, line)
	}
	return strings.Join(all, "; ")
}

// object is a JSON Schema. A name that ends in ? is not required.
func object(fields ...string) string {
	var properties, required []string
	for _, field := range fields {
		name, schema, _ := strings.Cut(field, ": ")
		name, isOptional := strings.CutSuffix(name, "?")
		if !strings.HasPrefix(schema, "{") {
			schema = "{type: " + schema + "}"
		}
		properties = append(properties, name+": "+schema)
		if !isOptional {
			required = append(required, name)
		}
	}
	return fmt.Sprintf("{type: object, required: [%s], properties: {%s}}",
		strings.Join(required, ", "), strings.Join(properties, ", "))
}

// with adds keywords to a schema.
func with(schema, keywords string) string { return "{" + keywords + ", " + schema[1:] }

func closed(schema string) string { return with(schema, "additionalProperties: false") }

func oneOf(variants ...string) string { return "{oneOf: [" + strings.Join(variants, ", ") + "]}" }

func variant(tag string, fields ...string) string {
	return object(append([]string{"type: {const: " + tag + "}"}, fields...)...)
}

// tagged turns each 'name' into a Go tag, which cannot be written inside a raw string.
func tagged(source string) string {
	parts := strings.Split(source, "'")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "`json:\"" + parts[i] + "\"`"
	}
	return strings.Join(parts, "")
}

var wordOrDone = oneOf(variant("word", "text: string"), variant("done", "reason?: [string, 'null']"))
