package conform_test

import (
	"regexp"
	"strings"
	"testing"

	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// readEvent reads the schema Event of an OpenAPI spec, in which @Name is a reference to a schema.
func readEvent(t *testing.T, schemas string) *shape.Shape {
	schemas = regexp.MustCompile(`@(\w+)`).ReplaceAllString(schemas, "{$$ref: '#/components/schemas/$1'}")
	spec := "openapi: 3.1.0\ncomponents:\n  schemas:" + strings.ReplaceAll(schemas, "\n", "\n    ")
	root, err := kit.Library(kit.Files{"s.yaml": spec}).Root("up", "Event")
	kit.Check(t, err)
	return root
}

func TestADiscriminatorSelectsTheVariantOfAFrame(t *testing.T) {
	const (
		kind = "type: object, required: [kind], properties: {kind: {type: string}}"
		cat  = "\nCat: {allOf: [@Pet, {properties: {lives: {type: integer}}}]}"
		dog  = "\nDog: {allOf: [@Pet, {properties: {bark: {type: string}}}]}"
		lion = "\nLion: {allOf: [@Cat, {properties: {mane: {type: string}}}]}"
		root = "\nEvent: @Pet"
	)
	pet := func(keywords, mapping string) string {
		return "\nPet: {" + keywords + ", discriminator: {propertyName: kind, mapping: {" + mapping + "}}}"
	}
	for _, c := range []struct{ name, schemas, valid, invalid string }{
		{
			name:    "through a wrapper",
			schemas: pet(kind, "cat: Cat") + cat + "\nEvent: {allOf: [@Pet], description: a pet}",
			valid:   `{"kind": "cat", "lives": 9}`, invalid: `{"kind": "cat", "lives": "x"}`,
		},
		{
			name:    "a grandchild",
			schemas: pet(kind, "cat: Cat, lion: Lion") + cat + lion + root,
			valid:   `{"kind": "lion", "lives": 9, "mane": "a"}`, invalid: `{"kind": "lion", "lives": "x"}`,
		},
		{
			name:    "a grandchild in a oneOf",
			schemas: pet(kind+", oneOf: [@Cat, @Lion]", "cat: Cat, lion: Lion") + cat + lion + root,
			valid:   `{"kind": "lion", "mane": "a"}`, invalid: `{"kind": "lion", "mane": 1}`,
		},
		{
			name:    "a variant that extends its parent through another schema",
			schemas: pet(kind+", oneOf: [@Lion, @Dog]", "lion: Lion, dog: Dog") + cat + dog + lion + root,
			valid:   `{"kind": "lion", "lives": 9}`, invalid: `{"kind": "lion", "lives": "x"}`,
		},
		{
			name:    "a variant that does not extend its parent",
			schemas: pet(kind, "cat: Cat, fish: Fish") + cat + "\nFish: {properties: {fins: {type: integer}}}" + root,
			valid:   `{"kind": "fish", "fins": 2}`, invalid: `{"kind": "fish", "fins": "x"}`,
		},
		{
			name: "a variant with its fields beside a reference",
			schemas: pet(kind, "dog: Dog") + root +
				"\nDog: {$ref: '#/components/schemas/Pet', properties: {bark: {type: string}}}",
			valid: `{"kind": "dog", "bark": "a"}`, invalid: `{"kind": "dog", "bark": 1}`,
		},
		{
			name:    "a mapping that leaves out a variant",
			schemas: pet(kind+", oneOf: [@Cat, @Dog]", "cat: Cat") + cat + dog + root,
			valid:   `{"kind": "cat", "lives": 9}`, invalid: `{"kind": "cat", "lives": "x"}`,
		},
		{
			name:    "a schema's name",
			schemas: pet(kind+", oneOf: [@Cat, @Dog]", "") + cat + dog + root,
			valid:   `{"kind": "Cat", "lives": 9}`, invalid: `{"kind": "Cat", "lives": "x"}`,
		},
		{
			name:    "a oneOf that leaves out a variant",
			schemas: pet(kind+", oneOf: [@Cat]", "cat: Cat, dog: Dog") + cat + dog + root,
			valid:   `{"kind": "dog", "bark": "a"}`, invalid: `{"kind": "dog", "bark": 1}`,
		},
		{
			name:    "an inherited enum that leaves out a variant",
			schemas: pet("properties: {kind: {enum: [cat, fox]}}, oneOf: [@Cat, @Dog]", "cat: Cat, dog: Dog") + cat + dog + root,
			valid:   `{"kind": "cat", "lives": 9}`, invalid: `{"kind": "cat", "lives": "x"}`,
		},
		{
			name:    "a tag that is a number",
			schemas: pet("properties: {kind: {type: integer}}, oneOf: [@Cat, @Dog]", "'1': Cat, '2': Dog") + cat + dog + root,
			valid:   `{"kind": 1, "lives": 9}`, invalid: `{"kind": 1, "lives": "x"}`,
		},
		{
			name:    "a required name that a closed object does not declare",
			schemas: "\nEvent: {required: [id], properties: {n: {}}, additionalProperties: false}",
			valid:   `{"id": 1}`, invalid: `{"id": 1, "other": 1}`,
		},
		{
			name: "a condition asks whether a write-only field is there",
			schemas: "\nEvent: {type: object, if: {required: [key], properties: {key: {writeOnly: true}}}, " +
				"then: {required: [id]}}",
			valid: `{}`, invalid: `{"key": 1}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := readEvent(t, c.schemas)
			kit.Equal(t, shape.Judge{}.Validate(root, kit.ParseJSON(t, c.valid)).Verdict(), shape.Yes)
			kit.Equal(t, len(shape.Judge{}.Validate(root, kit.ParseJSON(t, c.invalid)).Faults()), 1)
		})
	}

	t.Run("a variant that is not pinned", func(t *testing.T) {
		root := readEvent(t, pet(kind, "cat: Cat, fox: 'fox.yaml'")+cat+root)
		kit.Equal(t, shape.Judge{}.Validate(root, kit.ParseJSON(t, `{"kind": "fox"}`)).Verdict(), shape.CannotTell)
	})
}

func TestSchemasThatExtendThemselvesAreRead(t *testing.T) {
	const mapping = "discriminator: {propertyName: kind, mapping: {a: A, b: B}}"
	for _, c := range []struct{ name, schemas string }{
		{"one", "\nA: {allOf: [@A], oneOf: [@A]}"},
		{"two", "\nA: {allOf: [@B], " + mapping + "}\nB: {allOf: [@A], " + mapping + "}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := readEvent(t, c.schemas+"\nEvent: {properties: {v: @A}}")
			verdict := shape.Judge{}.Validate(root, kit.ParseJSON(t, `{"v": {"kind": "a"}}`)).Verdict()
			kit.Equal(t, verdict, shape.CannotTell)
		})
	}
}

func TestAMalformedKeywordIsNeverAPass(t *testing.T) {
	for _, keyword := range []string{
		"$ref: ", "minimum: '5'", "additionalProperties: 'false'", "uniqueItems: 'true'", "required: a",
		"enum: a", "pattern: [a-z]", "properties: [a]", "oneOf: {a: {}}", "oneOf: []", "type: []", "type: @Other",
		"properties: @Other",
	} {
		t.Run(keyword, func(t *testing.T) {
			root := readEvent(t, "\nOther: {}\nEvent: {properties: {v: {"+keyword+"}}}")
			kit.Equal(t, shape.Judge{}.Validate(root, kit.ParseJSON(t, `{"v": {}}`)).Verdict(), shape.CannotTell)
		})
	}
}

func TestAFileIsReadInTheDialectOfEachThatRefersToIt(t *testing.T) {
	files := kit.Files{
		"root.yaml": "properties: {old: {$ref: old.yaml}, new: {$ref: new.yaml}}",
		"old.yaml":  "{$schema: 'http://json-schema.org/draft-07/schema#', $ref: 'part.yaml#/Short'}",
		"new.yaml":  "{$schema: 'https://json-schema.org/draft/2020-12/schema', $ref: 'part.yaml#/Short'}",
		"part.yaml": "{Text: {type: string}, Short: {$ref: '#/Text', maxLength: 1}}",
	}
	root, err := kit.Library(files).Root("up", "root.yaml#")
	kit.Check(t, err)

	faults := shape.Judge{}.Validate(root, kit.ParseJSON(t, `{"old": "abc", "new": "abc"}`)).Faults()
	kit.Equal(t, len(faults), 1)
	kit.Equal(t, faults[0].Path.String(), "new")
}
