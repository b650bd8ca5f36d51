package impact_test

import (
	"fmt"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// tightening is a change to one keyword, after which a schema allows less.
type tightening struct {
	name         string
	loose, tight string // the keywords of the schema before and after
	refuses      string // part of the message: the example that a writer is given

	// unsettles is set if the opposite change breaks a reader, because a part may be missing or of another type.
	unsettles bool
}

const (
	anInteger = "type: integer, "
	aNumber   = "type: number, "
	aString   = "type: string, "
	aList     = "type: array, items: {type: integer}, "
	aPair     = "type: object, properties: {a: {type: string}, b: {type: string}}, "
	ifA       = aPair + "if: {required: [a]}, "
)

var tightenings = []tightening{
	{name: "type", loose: "type: number", tight: "type: integer", refuses: "is now integer", unsettles: true},
	{name: "enum", loose: aString, tight: aString + "enum: [a, b]", refuses: `refuses ""`},
	{name: "const", loose: aString, tight: aString + "const: a", refuses: `refuses ""`},
	{name: "minimum", loose: anInteger, tight: anInteger + "minimum: 1", refuses: "refuses 0"},
	{name: "maximum", loose: anInteger + "maximum: 6", tight: anInteger + "maximum: 5", refuses: "refuses 6"},
	{
		name:    "exclusiveMinimum",
		loose:   aNumber + "minimum: 1",
		tight:   aNumber + "exclusiveMinimum: 1",
		refuses: "refuses 1",
	},
	{
		name:    "exclusiveMaximum",
		loose:   aNumber + "maximum: 1",
		tight:   aNumber + "exclusiveMaximum: 1",
		refuses: "refuses 1",
	},
	{name: "multipleOf", loose: anInteger + "multipleOf: 2", tight: anInteger + "multipleOf: 4", refuses: "refuses"},
	{name: "minLength", loose: aString, tight: aString + "minLength: 1", refuses: `refuses ""`},
	{name: "maxLength", loose: aString + "maxLength: 3", tight: aString + "maxLength: 2", refuses: `refuses "`},
	{
		name:    "maxLength, too long for an example",
		loose:   aString + "maxLength: 20000000",
		tight:   aString + "maxLength: 10000000",
		refuses: "maximum length 10000000 (was 20000000)",
	},
	{name: "pattern", loose: aString, tight: aString + "pattern: ^a", refuses: `refuses ""`},
	{name: "minItems", loose: aList, tight: aList + "minItems: 1", refuses: "refuses []"},
	{name: "maxItems", loose: aList, tight: aList + "maxItems: 1", refuses: "refuses ["},
	{name: "uniqueItems", loose: aList, tight: aList + "uniqueItems: true", refuses: "refuses ["},
	{name: "items", loose: "type: array", tight: aList, refuses: "is now integer", unsettles: true},
	{
		name:      "prefixItems",
		loose:     "type: array",
		tight:     "type: array, prefixItems: [{type: string}]",
		refuses:   "0 was any, and is now string",
		unsettles: true,
	},
	{name: "contains", loose: aList, tight: aList + "contains: {const: 1}", refuses: "refuses []"},
	{
		name:    "minContains",
		loose:   aList + "contains: {const: 1}",
		tight:   aList + "contains: {const: 1}, minContains: 2",
		refuses: "refuses [1]",
	},
	{
		name:    "maxContains",
		loose:   aList + "contains: {const: 1}",
		tight:   aList + "contains: {const: 1}, maxContains: 1",
		refuses: "refuses [1,1]",
	},
	{
		name:    "unevaluatedItems",
		loose:   "type: array, prefixItems: [{}]",
		tight:   "type: array, prefixItems: [{}], unevaluatedItems: false",
		refuses: "refuses [",
	},
	{name: "required", loose: aPair, tight: aPair + "required: [a]", refuses: "a is now required", unsettles: true},
	{name: "minProperties", loose: aPair, tight: aPair + "minProperties: 1", refuses: "refuses {}"},
	{name: "maxProperties", loose: aPair, tight: aPair + "maxProperties: 1", refuses: "refuses {"},
	{
		name:    "additionalProperties, false",
		loose:   aPair,
		tight:   aPair + "additionalProperties: false",
		refuses: `"other"`,
	},
	{
		name:      "additionalProperties, a schema",
		loose:     aPair,
		tight:     aPair + "additionalProperties: {type: string}",
		refuses:   `"other"`,
		unsettles: true,
	},
	{
		name:      "patternProperties",
		loose:     aPair,
		tight:     aPair + "patternProperties: {^x-: {type: string}}",
		refuses:   `"x-"`,
		unsettles: true,
	},
	{name: "propertyNames", loose: aPair, tight: aPair + "propertyNames: {maxLength: 1}", refuses: "refuses {"},
	{name: "unevaluatedProperties", loose: aPair, tight: aPair + "unevaluatedProperties: false", refuses: `"other"`},
	{
		name:      "dependentRequired",
		loose:     aPair,
		tight:     aPair + "dependentRequired: {a: [b]}",
		refuses:   "b is missing",
		unsettles: true,
	},
	{
		name:    "dependentSchemas",
		loose:   aPair,
		tight:   aPair + "dependentSchemas: {a: {properties: {b: {minLength: 1}}}}",
		refuses: `"b":""`,
	},
	{
		name:      "if",
		loose:     aPair + "if: {required: [a], properties: {a: {const: x}}}, then: {required: [b]}",
		tight:     ifA + "then: {required: [b]}",
		refuses:   "b is missing",
		unsettles: true,
	},
	{name: "then", loose: ifA, tight: ifA + "then: {required: [b]}", refuses: "b is missing", unsettles: true},
	{name: "else", loose: ifA, tight: ifA + "else: {required: [b]}", refuses: "refuses {}", unsettles: true},
	{name: "not", loose: aPair, tight: aPair + "not: {required: [a, b]}", refuses: `refuses {"a":"","b":""}`},
	{name: "not, with constants", loose: aString, tight: aString + "not: {enum: [a]}", refuses: `refuses "a"`},
	{name: "allOf", loose: aString, tight: aString + "allOf: [{minLength: 1}]", refuses: `refuses ""`},
	{
		name:    "allOf, with a second pattern",
		loose:   aString + "pattern: ^a",
		tight:   aString + "pattern: ^a, allOf: [{pattern: z$}]",
		refuses: `refuses "a`,
	},
	{
		name:    "anyOf",
		loose:   anInteger,
		tight:   anInteger + "anyOf: [{maximum: 1}, {minimum: 3}]",
		refuses: "refuses 2",
	},
	{
		name:    "oneOf",
		loose:   aPair + "anyOf: [{required: [a]}, {required: [b]}]",
		tight:   aPair + "oneOf: [{required: [a]}, {required: [b]}]",
		refuses: "fits 2 branches",
	},
}

// use is one way for an adapter to depend on a schema.
type use struct {
	name           string
	around         string // the root, with a verb for the schema's keywords
	writer, reader string // the keys of a surface that writes it, and of one that reads it
}

const (
	inField  = "required: [v], properties: {v: {%s}}"
	inNested = "required: [v], properties: {v: {type: array, items: {required: [w], properties: {w: {%s}}}}}"

	writesV = "request_schema: R, request: {fields: {input: v}}"
	readsV  = "event_schema: R, events: {tool_result: {fields: {output: v}}}"
)

var uses = []use{
	{name: "unbound, at the top", around: "%s", writer: "request_schema: R", reader: "event_schema: R"},
	{name: "unbound, nested", around: inNested, writer: "request_schema: R", reader: "event_schema: R"},
	{name: "bound", around: inField, writer: writesV, reader: readsV},
	{name: "bound, nested", around: inNested, writer: writesV, reader: readsV},
}

// changeOf compares two lists of keywords for the root R, on a surface with the given keys.
func changeOf(t *testing.T, surface, around, before, after string) finding.List {
	t.Helper()
	specWith := func(keywords string) string { return "$defs: {R: {" + fmt.Sprintf(around, keywords) + "}}" }
	return compare(t, "surfaces: {s: {"+surface+"}}", specWith(before), specWith(after))
}

// gravest is the first of the findings, as "severity rule".
func gravest(found finding.List) string {
	if len(found) == 0 {
		return "nothing"
	}
	return fmt.Sprint(found[0].Severity, " ", found[0].Rule)
}

const (
	breaking = "error change-breaking"
	notable  = "note change-notable"
	partial  = "warning check-partial"
)

func TestNoKeywordChangesInSilence(t *testing.T) {
	for _, c := range tightenings {
		for _, u := range uses {
			t.Run(c.name+"/"+u.name, func(t *testing.T) {
				expect := func(surface, before, after, want string) finding.List {
					t.Helper()
					found := changeOf(t, surface, u.around, before, after)
					if gravest(found) != want {
						t.Fatalf("%s, from {%s} to {%s}: want %s, got %v", surface, before, after, want, found)
					}
					return found
				}

				found := expect(u.writer, c.loose, c.tight, breaking)
				kit.Contains(t, found[0].Message, c.refuses)
				kit.Equal(t, found.Count(finding.Error), 1)
				expect(u.writer, c.tight, c.loose, notable)
				expect(u.writer, c.tight, c.tight, "nothing")

				loosening := notable
				if c.unsettles {
					loosening = breaking
				}
				expect(u.reader, c.tight, c.loose, loosening)
				expect(u.reader, c.loose, c.tight, notable)
			})
		}
	}
}

func TestAnotherChangeHidesNoKeyword(t *testing.T) {
	const (
		before = "properties: {mode: {enum: [x, y]}}, allOf: [{%s}]"
		after  = "properties: {mode: {enum: [x, z, w]}, more: {}}, allOf: [{%s}]"
	)
	tight := aPair + "dependentRequired: {a: [b]}"

	written := changeOf(t, "request_schema: R", "%s", fmt.Sprintf(before, aPair), fmt.Sprintf(after, tight))
	kit.Contains(t, fmt.Sprint(written), "has a new conditional rule, so it refuses", "b is missing")

	read := changeOf(t, "event_schema: R", "%s", fmt.Sprintf(before, tight), fmt.Sprintf(after, aPair))
	kit.Contains(t, fmt.Sprint(read), `has lost a conditional rule, so it may now be {"a":""}`)
}

func TestTheLastOfManyChangedRules(t *testing.T) {
	const surface = "request_schema: R, request: {fields: {model_ref: a}}"
	var rules string
	for i := range 40 {
		rules += fmt.Sprintf("k%d: [b], ", i)
	}
	around := "type: object, properties: {a: {type: string}, b: {}, k0: {}}, dependentRequired: {%s}"

	kit.Equal(t, gravest(changeOf(t, surface, around, "", rules)), notable)
	kit.Equal(t, gravest(changeOf(t, surface, around, "", rules+"a: [b]")), breaking)
}

func TestWhatTheJudgeCannotTell(t *testing.T) {
	const (
		lookahead      = aString + "pattern: '^(?=a)'"
		otherLookahead = aString + "pattern: '^(?=b)'"
		twoFields      = "properties: {v: {type: string}, other: {%s}}"
	)
	for _, u := range uses {
		found := changeOf(t, u.writer, u.around, lookahead, otherLookahead)
		kit.Equal(t, gravest(found), partial)
		kit.Equal(t, len(found), 1)
		kit.Contains(t, found[0].Message, "cannot be compared", "^(?=b)")
		kit.Equal(t, found[0].Upstream.File, "s.yaml")
		kit.Equal(t, found.Strictly().Exit(), finding.ExitIncomplete)
	}

	t.Run("a union moves out of a list", func(t *testing.T) {
		mixed := "type: array, items: {type: [string, integer]}"
		either := "anyOf: [{type: array, items: {type: string}}, {type: array, items: {type: integer}}]"
		kit.Equal(t, kit.Rules(changeOf(t, writesV, inField, mixed, either)), "warning check-partial v")
	})
	t.Run("a type can no longer be worked out", func(t *testing.T) {
		found := changeOf(t, "request_schema: R", inField, anInteger, "type: int64")
		kit.Equal(t, kit.Rules(found), "warning check-partial v")
		kit.Contains(t, found[0].Message, "JSON has no type int64")
		kit.Equal(t, kit.Rules(changeOf(t, "event_schema: R", inField, anInteger, "type: int64")), "change-breaking v")
	})
	t.Run("in a field that is not bound", func(t *testing.T) {
		kit.Equal(t, gravest(changeOf(t, writesV, twoFields, lookahead, otherLookahead)), notable)
	})
	t.Run("beside a change, and unchanged itself", func(t *testing.T) {
		const a = "a: {" + lookahead + "}"
		around := "properties: {" + a + ", b: {type: odd}, %s}, not: {properties: {" + a + "}}"
		kit.Equal(t, kit.Rules(changeOf(t, "request_schema: R", around, "", "c: {}")), "note change-notable c")
	})
}

func TestARuleOnTheObjectThatHoldsTheBoundFields(t *testing.T) {
	const (
		around   = "type: object, properties: {a: {type: string}, b: {type: string}, c: {type: string}}, %s"
		writesAB = "request_schema: R, request: {fields: {model_ref: a}, set: {b: x}}"
		readsB   = "event_schema: R, events: {output_delta: {fields: {text: b}}}"
	)
	for _, c := range []struct {
		name, surface string
		before, after string
		want          string
	}{
		{name: "it is closed", surface: writesAB, after: "additionalProperties: false", want: notable},
		{
			name:    "two written keys exclude each other",
			surface: writesAB,
			after:   "not: {required: [a, b]}",
			want:    breaking,
		},
		{name: "a written key excludes another", surface: writesAB, after: "not: {required: [a, c]}", want: notable},
		{name: "a written key needs another", surface: writesAB, after: "dependentRequired: {a: [c]}", want: breaking},
		{
			name:    "a written key needs a constant",
			surface: writesAB,
			after:   "dependentRequired: {a: [b]}",
			want:    notable,
		},
		{name: "another key needs one", surface: writesAB, after: "dependentRequired: {c: [a]}", want: notable},
		{name: "it takes too few keys", surface: writesAB, after: "maxProperties: 1", want: breaking},
		{name: "it takes enough keys", surface: writesAB, after: "maxProperties: 2", want: notable},
		{
			name:    "the constant calls for another key",
			surface: writesAB,
			after:   "if: {properties: {b: {const: x}}}, then: {required: [c]}",
			want:    breaking,
		},
		{
			name:    "another constant does",
			surface: writesAB,
			after:   "if: {properties: {b: {const: y}}}, then: {required: [c]}",
			want:    notable,
		},
		{
			name:    "it is wrapped in branches that overlap",
			surface: writesAB,
			after:   "oneOf: [{properties: {a: {}}}, {properties: {b: {}}}]",
			want:    breaking,
		},
		{
			name:    "a key that is read is less sure",
			surface: readsB,
			before:  "dependentRequired: {a: [b]}",
			want:    breaking,
		},
		{name: "another key is", surface: readsB, before: "dependentRequired: {a: [c]}", want: notable},
	} {
		t.Run(c.name, func(t *testing.T) {
			found := changeOf(t, c.surface, around, c.before, c.after)
			if gravest(found) != c.want {
				t.Errorf("got %s, want %s\n%v", gravest(found), c.want, found)
			}
		})
	}
}

func TestChangesThatBreakNoWriter(t *testing.T) {
	const overlapping = "oneOf: [{properties: {a: {type: string}}}, {properties: {b: {type: string}}}"
	for _, c := range []struct{ name, before, after, want string }{
		{
			name:   "a pattern matches anything",
			before: aString + "pattern: ^a",
			after:  aString + "pattern: '.*'",
			want:   notable,
		},
		{name: "a free-form object gets a field", before: "type: object", after: aPair, want: notable},
		{name: "a name is no longer required", before: aPair + "required: [c]", after: aPair, want: notable},
		{name: "a new format", before: aString, after: aString + "format: uuid", want: notable},
		{
			name:   "a condition declares a field of its own",
			before: aPair,
			after:  ifA + "then: {properties: {c: {type: string}}}",
			want:   notable,
		},
		{
			name:   "branches that overlapped already get another",
			before: overlapping + "]",
			after:  overlapping + ", {properties: {c: {type: string}}}]",
			want:   notable,
		},
		{
			name:   "a oneOf names some of the texts that it takes",
			before: "properties: {f: {type: string}}",
			after:  "properties: {f: {oneOf: [{type: string}, {enum: [fast]}]}}",
			want:   notable,
		},
		{
			name:   "a oneOf has a branch for any object",
			before: "properties: {f: {" + aPair + "}}",
			after:  "properties: {f: {oneOf: [{" + aPair + "}, {type: object}]}}",
			want:   notable,
		},
		{
			name:   "a list cannot be as long as its new maximum anyway",
			before: "type: array, uniqueItems: true, items: {enum: [a, b]}",
			after:  "type: array, uniqueItems: true, items: {enum: [a, b]}, maxItems: 2",
			want:   "nothing",
		},
		{
			name:   "branches that exclude each other become a oneOf",
			before: "anyOf: [{type: string}, {type: integer}]",
			after:  "oneOf: [{type: integer}, {type: string}]",
			want:   "nothing",
		},
		{
			name:   "two ranges are joined",
			before: anInteger + "anyOf: [{maximum: 5}, {maximum: 9}]",
			after:  anInteger + "maximum: 9",
			want:   "nothing",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			found := changeOf(t, "request_schema: R", "%s", c.before, c.after)
			if gravest(found) != c.want {
				t.Errorf("got %s, want %s\n%v", gravest(found), c.want, found)
			}
		})
	}
}

func TestTheExampleOfABreakIsARequestThatWasAllowed(t *testing.T) {
	const texts = "type: array, items: {enum: [a]}"
	for _, c := range []struct{ name, before, after, want string }{
		{"a list keeps its elements", texts, texts + ", maxItems: 1", `so it refuses ["a","a"]`},
		{"a whole request is wrapped beside any object", aPair, "oneOf: [{" + aPair + "}, {type: object}]", "refuses {}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			found := changeOf(t, "request_schema: R", "%s", c.before, c.after)
			kit.Equal(t, found[0].Rule, finding.ChangeBreaking)
			kit.Contains(t, found[0].Message, c.want)
		})
	}
}
