package adapter

import (
	"maps"
	"slices"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/read/source"
)

var typeNamesOfJSON = []string{"array", "boolean", "integer", "null", "number", "object", "string"}

// The keywords of JSON Schema, by what they hold.
var (
	numberKeywords = []string{
		"minimum", "maximum", "multipleOf", "minLength", "maxLength",
		"minItems", "maxItems", "minProperties", "maxProperties",
	}
	schemaKeywords = []string{
		"allOf", "anyOf", "oneOf", "not", "if", "then", "else",
		"items", "prefixItems", "contains", "additionalProperties",
	}
	tableKeywords = []string{"$defs", "definitions", "properties", "patternProperties"}
)

// checkKeywords reports the slips that the schema reader would put up with, as it must in
// upstream's files. To it, {"type": "Integer"} is an unknown type, which any binding would suit.
func checkKeywords(form *doc.Form, schema *doc.Node) {
	for _, keyword := range schema.Pairs() {
		switch {
		case keyword.Key == "type":
			checkTypeNames(form, keyword)
		case slices.Contains(numberKeywords, keyword.Key) && !keyword.Value.Is(doc.Number):
			form.Fail(keyword.Line, "write it without quotes, or take it out", "%s must be a number", keyword.Key)
		case slices.Contains(schemaKeywords, keyword.Key):
			for _, part := range form.Each(keyword) {
				checkKeywords(form, part.Value)
			}
		case slices.Contains(tableKeywords, keyword.Key):
			for _, named := range keyword.Value.Pairs() {
				checkKeywords(form, named.Value)
			}
		}
	}
}

// checkOtherFiles checks the files that a contract's references have led to.
func checkOtherFiles(pin *source.Pin, contract string) (faults finding.List) {
	if !pin.IsWorkTree() {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(pin.Files)) {
		// The reader has reported a file that cannot be parsed.
		if form, top, err := doc.Open(name, pin.Files[name].Data); err == nil && name != contract {
			checkKeywords(form, top.Value)
			faults = append(faults, form.Faults...)
		}
	}
	return append(faults, pin.ReadFaults()...)
}

func checkTypeNames(form *doc.Form, keyword doc.Entry) {
	for _, name := range form.Each(keyword) {
		text := name.Value.Str()
		if name.Value.Is(doc.String) && !slices.Contains(typeNamesOfJSON, text) {
			form.Fail(name.Line, suggest.Hint(text, typeNamesOfJSON), "JSON has no type %q", text)
		}
	}
}
