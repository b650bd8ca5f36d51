package mapgen_test

import (
	"fmt"
	"strings"
	"testing"

	"evidence/internal/adapter"
	"evidence/internal/mapgen"
	kit "evidence/internal/testkit"
)

// judgeEvent judges one binding against the schema Event of a spec.
func judgeEvent(t *testing.T, spec, binding string) string {
	definition := "surfaces: {s: {stream: jsonl, event_schema: Event, events: {output_delta: " + binding + "}}}"
	return kit.Rules(kit.Judge(t, kit.Files{"spec.yaml": spec}, definition).Findings)
}

func TestADiscriminatorsMappingSelectsTheVariant(t *testing.T) {
	const (
		variants = `
    Delta: {allOf: [{$ref: '#/components/schemas/Base'}, {properties: {text: {type: string}}}]}
    End: {allOf: [{$ref: '#/components/schemas/Base'}, {properties: {reason: {type: string}}}]}
`
		tag           = "properties: {type: {enum: [delta, end]}}"
		discriminator = "discriminator: {propertyName: type, mapping: {delta: Delta, end: End}}"
		members       = "oneOf: [{$ref: '#/components/schemas/Delta'}, {$ref: '#/components/schemas/End'}]"
	)
	for _, c := range []struct{ name, schemas string }{
		{"on the union", "Base: {" + tag + "}\n    Event: {" + members + ", " + discriminator + "}"},
		{"on the parent", "Base: {" + tag + ", " + discriminator + "}\n    Event: {" + members + "}"},
		{
			"on a parent that is the union",
			"Base: {" + tag + ", " + members + ", " + discriminator + "}\n    Event: {$ref: '#/components/schemas/Base'}",
		},
		{
			"on a parent that has no union",
			"Base: {required: [type], " + tag + ", " + discriminator + "}\n    Event: {$ref: '#/components/schemas/Base'}",
		},
		{
			"on a parent whose tag is any text",
			"Base: {properties: {type: {type: string}}, " + discriminator + "}\n    Event: {$ref: '#/components/schemas/Base'}",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			spec := "openapi: 3.1.0\ncomponents:\n  schemas:\n    " + c.schemas + variants

			kit.Equal(t, judgeEvent(t, spec, "{when: {type: delta}, fields: {text: text}}"), "")
			kit.Equal(t, judgeEvent(t, spec, "{when: {type: delta}, fields: {text: reason}}"), "field-absent reason")
			kit.Equal(t, judgeEvent(t, spec, "{when: {type: delta, reason: {present: true}}}"), "event-absent reason")
		})
	}
}

func TestKeywordsBesideAReferenceFollowTheDialect(t *testing.T) {
	const schemas = `
definitions:
  Base: {type: object, properties: {id: {type: string}}}
  Event: {$ref: '#/definitions/Base', properties: {text: {type: string}}}
`
	const ignored = "field-absent text"
	for _, c := range []struct{ name, header, want string }{
		{"OpenAPI 3.0", "openapi: 3.0.3", ignored},
		{"Swagger 2", "swagger: '2.0'", ignored},
		{"draft 4", "$schema: http://json-schema.org/draft-04/schema#", ignored},
		{"draft 7", "$schema: http://json-schema.org/draft-07/schema#", ignored},
		{"OpenAPI 3.1 in draft 7", "openapi: 3.1.0\njsonSchemaDialect: http://json-schema.org/draft-07/schema#", ignored},
		{"OpenAPI 3.1", "openapi: 3.1.0", ""},
		{"draft 2019-09", "$schema: https://json-schema.org/draft/2019-09/schema", ""},
		{"no dialect", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, judgeEvent(t, c.header+schemas, "{fields: {text: text}}"), c.want)
		})
	}
}

func TestNullableCountsBesideAReferenceAndInAnotherFile(t *testing.T) {
	files := kit.Files{
		"spec.yaml": "openapi: 3.0.3\ncomponents: {schemas: {Event: {$ref: 'parts.yaml#/Frame'}}}",
		"parts.yaml": "Text: {type: string}\n" +
			"Frame: {properties: {text: {$ref: '#/Text', nullable: true, enum: [ignored]}}}",
	}
	root, err := kit.Library(files).Root("up", "Event")
	kit.Check(t, err)
	kit.Equal(t, kit.Sketch(root), "{text?: null | string}")
}

func TestAClaimIsHeldToEveryKeyword(t *testing.T) {
	const twoPatterns = "{type: string, allOf: [{pattern: '^a'}, {pattern: 'z$'}]}"
	for _, c := range []struct{ name, field, binding, want string }{
		{"an enum with no values", "{type: string, enum: []}", "{fields: {text: v}}", "field-absent v"},
		{"a constant that keeps both patterns", twoPatterns, "{fields: {text: t}, set: {v: az}}", ""},
		{"a constant that breaks the second", twoPatterns, "{fields: {text: t}, set: {v: abc}}", "value-absent v"},
		{"a constant that is no multiple", "{type: integer, multipleOf: 2}", "{fields: {text: t}, set: {v: 3}}", "value-absent v"},
		{"the inside of a constant", "{type: array, items: {type: integer}}", "{fields: {text: t}, set: {v: [a]}}", "value-absent v.0"},
		{
			"a constant that cannot be judged",
			"{type: string, pattern: '^(?!x)'}", "{fields: {text: t}, set: {v: x}}",
			"warning check-partial v",
		},
		{"a type that cannot be judged", "{type: text}", "{fields: {text: v}}", "warning check-partial v"},
		{"a type that is left to a constraint", "{not: {type: string}}", "{fields: {text: v}}", "warning check-partial v"},
		{"a reference that YAML reads as empty", "{$ref: }", "{fields: {text: v}}", "warning check-partial v"},
		{"a known type beside an unknown", "{type: [text, integer]}", "{fields: {text: v}}", "type-mismatch v"},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, judgeEvent(t, "$defs: {Event: {properties: {t: {}, v: "+c.field+"}}}", c.binding), c.want)
		})
	}
}

func TestAConditionalFieldBelongsToTheFramesThatMeetItsCondition(t *testing.T) {
	const spec = `
$defs:
  Event:
    type: object
    required: [kind]
    properties: {kind: {enum: [cat, dog]}}
    if: {properties: {kind: {const: cat}}}
    then: {properties: {purr: {type: string}, lives: {type: integer}}}
    else: {properties: {bark: {type: string}}}
`
	for _, c := range []struct{ name, binding, want string }{
		{"a field of the branch", "{when: {kind: cat}, fields: {text: purr}}", ""},
		{"a field of the else", "{when: {kind: dog}, fields: {text: bark}}", ""},
		{"a field of the other branch", "{when: {kind: dog}, fields: {text: purr}}", "field-absent purr"},
		{"a field of the branch with another type", "{when: {kind: cat}, fields: {text: lives}}", "type-mismatch lives"},
		{"either branch", "{fields: {text: purr}}", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, judgeEvent(t, spec, c.binding), c.want)
		})
	}
}

func TestTypesAreComparedAtEveryDepth(t *testing.T) {
	const (
		texts   = `{"type": "array", "items": {"type": "string"}}`
		objects = `{"type": "array", "items": {"type": "object"}}`
		either  = `{"type": "array", "items": {"type": ["string", "object"]}}`
		list    = `{"type": "array"}`
		named   = `{"type": "object", "properties": {"name": {"type": "string"}}}`
	)
	const mismatch = "v.* is object on the wire, and the canonical v.* is string"
	for _, c := range []struct{ name, canonical, wire, read, written string }{
		{name: "the same", canonical: texts, wire: texts},
		{name: "elements of another type", canonical: texts, wire: objects, read: mismatch, written: mismatch},
		{name: "upstream says nothing of the elements", canonical: texts, wire: list},
		{name: "the contract says nothing of them", canonical: list, wire: objects},
		{
			name: "upstream has more types", canonical: texts, wire: either,
			read: "v.* is object|string on the wire, and the canonical v.* is string",
		},
		{
			name: "elements that are left to a constraint", canonical: texts,
			wire: `{"type": "array", "unevaluatedItems": {"type": "object"}}`, read: mismatch, written: mismatch,
		},
		{name: "the contract has more types", canonical: either, wire: texts},
		{name: "limits, constants and nulls are no types", canonical: texts, wire: `{"items": {"enum": ["a", null]}}`},
		{name: "an object with other fields", canonical: named, wire: `{"properties": {"id": {"type": "integer"}}}`},
		{
			name: "a field of another type", canonical: named, wire: `{"properties": {"name": {"type": "boolean"}}}`,
			read:    "v.name is boolean on the wire, and the canonical v.name is string",
			written: "v.name is boolean on the wire, and the canonical v.name is string",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			kit.Equal(t, typeFinding(t, "client", c.canonical, c.wire), c.read)
			kit.Equal(t, typeFinding(t, "server", c.canonical, c.wire), c.written)
		})
	}
}

// typeFinding binds a canonical field to a field of the frames, and returns the message of the finding if there is one.
func typeFinding(t *testing.T, role, canonical, wire string) string {
	contract, err := adapter.ParseContract(nil, "canonical.json", []byte(`{"x-terminal": ["end"], "$defs": {
  "Request": {"type": "object"},
  "Event": {"oneOf": [{"properties": {"type": {"const": "end"}, "payload": {"properties": {"v": `+canonical+`}}}}]}}}`))
	kit.Check(t, err)
	text := "role: " + role + "\nsurfaces: {s: {stream: jsonl, event_schema: Event, events: {end: {fields: {v: v}}}}}"
	definition, err := adapter.Parse("up", "up.yaml", []byte(text), contract)
	kit.Check(t, err)

	sources := kit.Library(kit.Files{"spec.yaml": "$defs: {Event: {properties: {v: " + wire + "}}}"})
	found := mapgen.Generate(mapgen.Input{Definition: definition, Contract: contract, Sources: sources}).Findings
	if len(found) == 0 {
		return ""
	}
	kit.Equal(t, kit.Rules(found), "type-mismatch v")
	return found[0].Message
}

func TestWhatIsWrittenMustMeetTheConstraints(t *testing.T) {
	const fields = "type: object, properties: {stream: {type: boolean}, options: {}, model: {type: string}}"
	var eitherOr []string
	for i := range 20 {
		eitherOr = append(eitherOr, fmt.Sprintf("{anyOf: [{required: [model]}, {required: [b%d]}]}", i))
	}
	for _, c := range []struct{ name, constraint, want string }{
		{"a dependency", "dependentRequired: {stream: [options]}", "required-unsent options"},
		{"a dependency that is met", "dependentRequired: {stream: [model]}", ""},
		{"a condition", "if: {properties: {stream: {const: true}}}, then: {required: [options]}", "required-unsent options"},
		{"a condition that is not met", "if: {properties: {stream: {const: false}}}, then: {required: [options]}", ""},
		{"a condition on the caller's value", "if: {properties: {model: {const: a}}}, then: {required: [options]}", ""},
		{"a constant that is ruled out", "not: {required: [stream]}", "value-absent"},
		{"a field that the caller may leave out", "not: {required: [stream, model]}", ""},
		{
			"the last of many either-or demands",
			"allOf: [" + strings.Join(eitherOr, ", ") + ", {anyOf: [{required: [x]}, {required: [y]}]}]",
			"required-unsent x",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			spec := kit.Files{"spec.yaml": "$defs: {Request: {" + fields + ", " + c.constraint + "}}"}
			definition := "surfaces: {s: {request_schema: Request, request: {set: {stream: true}, fields: {model_ref: model}}}}"
			kit.Equal(t, kit.Rules(kit.Judge(t, spec, definition).Findings), c.want)
		})
	}
}

func TestATagThatTheCallerGivesKeepsAllItsValues(t *testing.T) {
	for _, c := range []struct {
		name, tag string
		want      []any
	}{
		{"any text", "{type: string}", nil},
		{"an enum", "{enum: [a, b]}", []any{"a", "b"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			spec := kit.Files{"spec.yaml": `
$defs:
  Request: {properties: {kind: ` + c.tag + `}, discriminator: {propertyName: kind, mapping: {a: A, b: B}}}
  A: {allOf: [{$ref: '#/$defs/Request'}, {properties: {x: {}}}]}
  B: {allOf: [{$ref: '#/$defs/Request'}, {properties: {y: {}}}]}`}
			result := kit.Judge(t, spec, "surfaces: {s: {request_schema: Request, request: {fields: {model_ref: kind}}}}")

			kit.Equal(t, kit.Rules(result.Findings), "")
			written := result.Map.Surfaces["s"].Request.Fields[0]
			kit.Equal(t, written.Enum, c.want)
			kit.Equal(t, written.Required, false)
		})
	}
}

func TestAWhenSelectsAmongManySmallUnions(t *testing.T) {
	var unions []string
	for i := range 30 {
		const union = "{oneOf: [{properties: {t%[1]d: {const: a}, x%[1]d: {}}}, {properties: {t%[1]d: {const: b}}}]}"
		unions = append(unions, fmt.Sprintf(union, i))
	}
	spec := "$defs: {Event: {allOf: [" + strings.Join(unions, ", ") + "]}}"

	kit.Equal(t, judgeEvent(t, spec, "{when: {t7: a}, fields: {text: x7}}"), "")
	kit.Equal(t, judgeEvent(t, spec, "{when: {t7: b}, fields: {text: x7}}"), "field-absent x7")
}

func TestAMarkBesideAReferenceFailsNoClaimWhereTheDialectIgnoresIt(t *testing.T) {
	const schemas = `
definitions:
  Text: {type: string}
  Event: {properties: {text: {$ref: '#/definitions/Text', writeOnly: true}}}
`
	kit.Equal(t, judgeEvent(t, "openapi: 3.0.3"+schemas, "{fields: {text: text}}"), "")
	kit.Equal(t, judgeEvent(t, "openapi: 3.1.0"+schemas, "{fields: {text: text}}"), "field-absent text")
}
