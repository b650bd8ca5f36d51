package testkit

import (
	"slices"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/read"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// Library reads files as the pin "up". A path of the form "other:file" goes in that pin.
func Library(files Files) *read.Library {
	contents := map[string]map[string][]byte{}
	for name, content := range files {
		pin, path, named := strings.Cut(name, ":")
		if !named {
			pin = "up"
			path = name
		}
		if contents[pin] == nil {
			contents[pin] = map[string][]byte{}
		}
		contents[pin][path] = []byte(content)
	}
	pins := map[string]*source.Pin{}
	for name, files := range contents {
		pins[name] = source.NewPin(name, files)
	}
	return read.NewLibrary(pins)
}

// Schema reads a JSON Schema, which may refer to itself as #/$defs/Root.
func Schema(t testing.TB, schema string) *shape.Shape {
	t.Helper()
	root, err := Library(Files{"s.yaml": "$defs: {Root: " + schema + "}"}).Root("up", "Root")
	Check(t, err)
	return root
}

// ParseJSON reads a value as a frame would be read.
func ParseJSON(t testing.TB, text string) any {
	t.Helper()
	value, err := eventmap.ParseJSON([]byte(text))
	Check(t, err)
	return value
}

// Contract is the built-in canonical contract.
func Contract(t testing.TB) *adapter.Contract {
	t.Helper()
	contract, err := adapter.ParseContract(nil, "canonical.json", adapter.BuiltIn)
	Check(t, err)
	return contract
}

// Judge checks a definition of the adapter "up" against some files.
func Judge(t testing.TB, files Files, definition string) *mapgen.Result {
	t.Helper()
	return JudgeUnder(t, Contract(t), files, definition)
}

// JudgeUnder is [Judge] with another contract than the built-in one.
func JudgeUnder(t testing.TB, contract *adapter.Contract, files Files, definition string) *mapgen.Result {
	t.Helper()
	d, err := adapter.Parse("up", "up.yaml", []byte(definition), contract)
	Check(t, err)
	return mapgen.Generate(mapgen.Input{Definition: d, Contract: contract, Sources: Library(files).With(d.Imports)})
}

// Rules lists findings as "rule wire", with the severity in front unless it is error.
func Rules(found finding.List) string {
	var words []string
	for _, f := range found {
		word := strings.TrimSpace(string(f.Rule) + " " + f.Wire)
		if f.Severity != finding.Error {
			word = string(f.Severity) + " " + word
		}
		words = append(words, word)
	}
	return strings.Join(words, "; ")
}

// Sketch writes a shape much as TypeScript would, with everything sorted. A
// shape inside itself is "…", and an object that may have more fields ends in "...".
func Sketch(s *shape.Shape) string { return sketch(s, nil) }

func sketch(s *shape.Shape, within []*shape.Alt) string {
	var parts []string
	for _, a := range s.Alts() {
		inner := append(slices.Clip(within), a)
		switch {
		case slices.Contains(within, a) || len(within) > 12:
			parts = append(parts, "…")
		case a.Values != nil:
			for _, v := range a.Values {
				parts = append(parts, doc.Compact(v.V))
			}
		case a.Type == shape.Array:
			parts = append(parts, "["+sketch(a.Items, inner)+"]")
		case a.Type == shape.Object:
			parts = append(parts, sketchObject(a, inner))
		default:
			parts = append(parts, string(a.Type))
		}
	}
	slices.Sort(parts)
	return strings.Join(slices.Compact(parts), " | ")
}

func sketchObject(object *shape.Alt, within []*shape.Alt) string {
	var fields []string
	for _, field := range object.Fields {
		name := field.Name
		if !field.Required {
			name += "?"
		}
		fields = append(fields, name+": "+sketch(field.Shape, within))
	}
	slices.Sort(fields)
	for _, pattern := range object.Patterns {
		fields = append(fields, "/"+pattern.Pattern+"/: "+sketch(pattern.Shape, within))
	}
	if object.Extra != nil {
		fields = append(fields, "*: "+sketch(object.Extra, within))
	}
	if object.Open {
		fields = append(fields, "...")
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
