package proto

import (
	"strings"

	"github.com/bufbuild/protocompile/ast"
)

// applyOption reads an option of a field, if it is one that bears on the JSON.
// Options are known by name, so the files that declare them need not be pinned.
func (f *field) applyOption(option *ast.OptionNode) {
	switch optionName(option) {
	case "json_name":
		f.jsonName = textOf(option.Val)
	case "deprecated":
		f.deprecated = textOf(option.Val) == "true"
	case "features.field_presence":
		if textOf(option.Val) == "LEGACY_REQUIRED" {
			f.required = true
		}
	case "google.api.field_behavior":
		for _, behavior := range elementsOf(option.Val) {
			f.applyBehavior(textOf(behavior))
		}
	}
}

func (f *field) applyBehavior(behavior string) {
	switch behavior {
	case "REQUIRED":
		f.required = true
	case "OUTPUT_ONLY":
		f.outputOnly = true
	case "INPUT_ONLY":
		f.inputOnly = true
	}
}

// applyOption reads an option of a oneof. Protobuf has no way to demand that a
// member is set, but two validation libraries do.
func (o *oneof) applyOption(option *ast.OptionNode) {
	switch optionName(option) {
	case "validate.required", "buf.validate.oneof.required":
		o.required = textOf(option.Val) == "true"
	}
}

// optionName is an option's name without its parentheses, so that
// (google.api.http).get is google.api.http.get.
func optionName(option *ast.OptionNode) string {
	var parts []string
	for _, part := range option.Name.Parts {
		parts = append(parts, strings.TrimPrefix(string(part.Name.AsIdentifier()), "."))
	}
	return strings.Join(parts, ".")
}

// textOf returns the text of a string or an identifier, and "" for any other value.
func textOf(value ast.ValueNode) string {
	switch value := value.(type) {
	case ast.StringValueNode:
		return value.AsString()
	case ast.IdentValueNode:
		return string(value.AsIdentifier())
	}
	return ""
}

// elementsOf returns the members of a list. A single value stands for a list of one.
func elementsOf(value ast.ValueNode) []ast.ValueNode {
	if list, ok := value.(*ast.ArrayLiteralNode); ok {
		return list.Elements
	}
	return []ast.ValueNode{value}
}
