//go:build cgo

package code_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// model is a type that can be spelled as a JSON Schema, and in each language.
type model struct {
	kind     string // string, integer, number, boolean, enum, array, map, object or union
	nullable bool
	values   []string // of an enum
	inner    *model   // of an array or a map
	fields   []member // of an object
	variants []*model // of a union; each is an object whose first field is its tag
	strict   bool     // an object that takes no other keys
}

type member struct {
	name     string
	optional bool
	*model
}

var scalarKinds = []string{"string", "integer", "number", "boolean"}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func oneIn(random *rand.Rand, n int) bool { return random.IntN(n) == 0 }

func randomModel(random *rand.Rand, depth int) *model {
	kinds := append(slices.Clone(scalarKinds), "enum")
	if depth > 0 {
		kinds = append(kinds, "array", "map", "object", "union")
	}
	m := &model{kind: pick(random, kinds), nullable: oneIn(random, 3)}
	switch m.kind {
	case "enum":
		m.values = []string{"red", "green", "blue"}
	case "array", "map":
		m.inner = randomModel(random, depth-1)
	case "object":
		m.fields = randomFields(random, depth-1)
	case "union":
		m.variants = randomUnion(random, depth-1).variants
	}
	return m
}

func randomFields(random *rand.Rand, depth int) []member {
	var fields []member
	for _, name := range []string{"a", "b", "c"}[:1+random.IntN(3)] {
		fields = append(fields, member{name: name, optional: oneIn(random, 3), model: randomModel(random, depth)})
	}
	return fields
}

func randomUnion(random *rand.Rand, depth int) *model {
	union := &model{kind: "union"}
	for _, name := range []string{"one", "two", "three"} {
		tag := member{name: "type", model: &model{kind: "enum", values: []string{name}}}
		fields := append([]member{tag}, randomFields(random, depth)...)
		union.variants = append(union.variants, &model{kind: "object", fields: fields})
	}
	return union
}

// retold is the model as a user might have written it down, with a slip here and there.
func (m *model) retold(random *rand.Rand) *model {
	slips := func() bool { return oneIn(random, 25) }
	copied := *m
	copied.nullable = m.nullable != slips()
	copied.strict = m.kind == "object" && slips()
	if slices.Contains(scalarKinds, m.kind) && slips() {
		copied.kind = pick(random, scalarKinds)
	}
	if len(m.values) > 1 && slips() {
		copied.values = m.values[1:]
	}
	if m.inner != nil {
		copied.inner = m.inner.retold(random)
	}

	copied.fields = nil
	for _, field := range m.fields {
		if field.name == "type" {
			copied.fields = append(copied.fields, field)
		} else if !slips() {
			copied.fields = append(copied.fields, member{field.name, field.optional != slips(), field.retold(random)})
		}
	}
	copied.variants = nil
	for i, variant := range m.variants {
		if i < 2 || !slips() {
			retold := variant.retold(random)
			retold.nullable = false
			copied.variants = append(copied.variants, retold)
		}
	}
	return &copied
}

// value makes a value of the model, with none of the code under test.
func (m *model) value(random *rand.Rand) any {
	if m.nullable && oneIn(random, 3) {
		return nil
	}
	switch m.kind {
	case "string":
		return pick(random, []string{"", "some text", "7"})
	case "integer":
		return json.Number(pick(random, []string{"0", "-3", "42"}))
	case "number":
		return json.Number(pick(random, []string{"0", "-2.5", "42"}))
	case "boolean":
		return oneIn(random, 2)
	case "enum":
		return pick(random, m.values)
	case "array":
		return []any{m.inner.value(random), m.inner.value(random)}[:random.IntN(3)]
	case "map":
		return map[string]any{"key": m.inner.value(random)}
	case "union":
		return pick(random, m.variants).value(random)
	}
	object := map[string]any{}
	for _, field := range m.fields {
		if !field.optional || oneIn(random, 2) {
			object[field.name] = field.value(random)
		}
	}
	return object
}

func (m *model) jsonSchema() map[string]any {
	schema := map[string]any{"type": m.kind}
	switch m.kind {
	case "enum":
		schema = map[string]any{"type": "string", "enum": m.values}
	case "array":
		schema["items"] = m.inner.jsonSchema()
	case "map":
		schema = map[string]any{"type": "object", "additionalProperties": m.inner.jsonSchema()}
	case "union":
		var variants []any
		for _, variant := range m.variants {
			variants = append(variants, variant.jsonSchema())
		}
		schema = map[string]any{"oneOf": variants}
	case "object":
		properties := map[string]any{}
		required := []string{}
		for _, field := range m.fields {
			properties[field.name] = field.jsonSchema()
			if !field.optional {
				required = append(required, field.name)
			}
		}
		schema["properties"] = properties
		schema["required"] = required
	}
	if m.nullable {
		return map[string]any{"anyOf": []any{schema, map[string]any{"type": "null"}}}
	}
	return schema
}

func quoted(texts []string) string { return `"` + strings.Join(texts, `", "`) + `"` }

func (m *model) zod() string {
	text := "z." + m.kind + "()"
	var parts []string
	switch m.kind {
	case "integer":
		text = "z.number().int()"
	case "enum":
		text = "z.enum([" + quoted(m.values) + "])"
	case "array":
		text = "z.array(" + m.inner.zod() + ")"
	case "map":
		text = "z.record(z.string(), " + m.inner.zod() + ")"
	case "union":
		for _, variant := range m.variants {
			parts = append(parts, variant.zod())
		}
		text = `z.discriminatedUnion("type", [` + strings.Join(parts, ",\n") + "])"
	case "object":
		for _, field := range m.fields {
			parts = append(parts, field.name+": "+field.zod()+map[bool]string{true: ".optional()"}[field.optional])
		}
		text = "z.object({\n" + strings.Join(parts, ",\n") + "})" + map[bool]string{true: ".strict()"}[m.strict]
	}
	return text + map[bool]string{true: ".nullable()"}[m.nullable]
}

// golang spells a union as Go programs do: one struct, with the first of the fields that share a name.
func (m *model) golang() string {
	switch m.kind {
	case "array":
		return "[]" + m.inner.golang()
	case "map":
		return "map[string]" + m.inner.golang()
	case "object", "union":
	default:
		return map[string]string{"integer": "int", "number": "float64", "boolean": "bool", "enum": "string", "string": "string"}[m.kind]
	}

	fields := m.fields
	for _, variant := range m.variants {
		fields = slices.Concat(fields, variant.fields)
	}
	text := "struct {\n"
	seen := map[string]bool{}
	for _, field := range fields {
		if !seen[field.name] {
			seen[field.name] = true
			text += strings.ToUpper(field.name) + " " + field.golang() + "\n"
		}
	}
	return text + "}"
}

// pydantic gives an annotation, and adds the classes that it needs to a module.
func (m *model) pydantic(module *strings.Builder) string {
	text := map[string]string{"string": "str", "integer": "int", "number": "float", "boolean": "bool"}[m.kind]
	var parts []string
	switch m.kind {
	case "enum":
		text = "Literal[" + quoted(m.values) + "]"
	case "array":
		text = "list[" + m.inner.pydantic(module) + "]"
	case "map":
		text = "dict[str, " + m.inner.pydantic(module) + "]"
	case "union":
		for _, variant := range m.variants {
			parts = append(parts, variant.pydantic(module))
		}
		text = "Union[" + strings.Join(parts, ", ") + "]"
	case "object":
		parts = []string{"pass"}
		if m.strict {
			parts = []string{`model_config = ConfigDict(extra="forbid")`}
		}
		for _, field := range m.fields {
			parts = append(parts, field.name+": "+field.pydantic(module)+map[bool]string{true: " = None"}[field.optional])
		}
		text = fmt.Sprint("M", module.Len())
		fmt.Fprintf(module, "class %s(BaseModel):\n    %s\n", text, strings.Join(parts, "\n    "))
	}
	if m.nullable {
		return "Optional[" + text + "]"
	}
	return text
}
