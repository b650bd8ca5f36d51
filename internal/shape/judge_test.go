package shape_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"evidence/internal/doc"
	"evidence/internal/shape"
	kit "evidence/internal/testkit"
)

// anySchema reads a schema as a field, since a root must have a type. It may refer to itself as self.
func anySchema(t *testing.T, schema string) *shape.Shape {
	schema = strings.ReplaceAll(schema, "self", "{$ref: '#/$defs/Root/properties/v'}")
	return kit.Schema(t, "{properties: {v: "+schema+"}}").Objects()[0].Fields[0].Shape
}

// answer words a fit as the tests compare it: "yes", "no: EXAMPLE: why" or "cannot tell: why".
func answer(fit shape.Fit) string {
	switch fit.Verdict {
	case shape.No:
		return fmt.Sprintf("no: %s: %s", doc.Compact(fit.Example), fit.Departure)
	case shape.CannotTell:
		return "cannot tell: " + fit.Departure.String()
	}
	return "yes"
}

func TestFits(t *testing.T) {
	const (
		cat  = "{type: object, required: [kind], properties: {kind: {const: cat}}}"
		dog  = "{type: object, required: [kind], properties: {kind: {const: dog}}}"
		tree = "{type: object, properties: {n: {type: %s}, next: self}}"
	)
	for _, c := range []struct {
		name, a, b string
		described  bool
		want       string
	}{
		{name: "an integer is a number", a: "{type: integer}", b: "{type: number}", want: "yes"},
		{
			name: "a number may have a fraction",
			a:    "{type: number}", b: "{type: integer}",
			want: "no: 0.5: it is number, and upstream says integer",
		},
		{
			name: "bounds that leave the same integers",
			a:    "{type: integer, exclusiveMaximum: 10}", b: "{type: integer, maximum: 9}",
			want: "yes",
		},
		{
			name: "an example just past a limit",
			a:    "{type: string}", b: "{type: string, maxLength: 2}",
			want: `no: "xxx": it has more than 2 characters`,
		},
		{
			name: "a multiple of a multiple",
			a:    "{type: number, multipleOf: 0.3}", b: "{type: number, multipleOf: 0.1}",
			want: "yes",
		},
		{
			name: "the example is deep inside a value that has all it requires",
			a:    "{type: object, required: [id], properties: {id: {enum: [7]}, tags: {type: array, items: {enum: [a, b]}}}}",
			b:    "{properties: {tags: {items: {const: a}}}}",
			want: `no: {"id":7,"tags":["b"]}: tags.0 is b, and upstream allows only a`,
		},
		{
			name: "each case of a tag fits a variant of its own",
			a:    "{type: object, required: [kind], properties: {kind: {enum: [cat, dog]}}}",
			b:    "{oneOf: [" + cat + ", " + dog + "]}",
			want: "yes",
		},
		{
			name: "branches that overlap",
			a:    cat, b: "{oneOf: [" + cat + ", {type: object}]}",
			want: `no: {"kind":"cat"}: it fits 2 branches of a oneOf, which allows only one`,
		},
		{
			name: "an object that is closed",
			a:    cat, b: "{properties: {kind: {}}, additionalProperties: false}",
			want: `no: {"kind":"cat","other":null}: other is there, and upstream allows no other keys`,
		},
		{
			name: "as described, an object has only its own fields",
			a:    cat, b: "{properties: {kind: {}}, additionalProperties: false}", described: true,
			want: "yes",
		},
		{
			name: "a type that is only implied",
			a:    "{required: [id]}", b: "{type: object}",
			want: "no: null: it is null, and upstream says object",
		},
		{name: "as described, that type is meant", a: "{required: [id]}", b: "{type: object}", described: true, want: "yes"},
		{
			name: "two implied objects that contradict each other still let null through",
			a:    "{type: 'null', allOf: [{allOf: [{required: [k], properties: {k: {const: 1}}}, {properties: {k: {const: 2}}}]}]}",
			b:    "{type: string}",
			want: "no: null: it is null, and upstream says string",
		},
		{name: "recursive shapes", a: fmt.Sprintf(tree, "integer"), b: fmt.Sprintf(tree, "number"), want: "yes"},
		{
			name: "a condition that is never met",
			a:    dog, b: "{if: " + cat + ", then: {required: [lives]}}",
			want: "yes",
		},
		{
			name: "a condition that is met",
			a:    "{type: object, properties: {kind: {enum: [cat, dog]}}}", b: "{if: " + cat + ", then: {required: [lives]}}",
			want: `no: {"kind":"cat"}: lives is missing, and upstream requires it`,
		},
		{
			name: "two patterns that no example tells apart",
			a:    "{type: object, properties: {id: {type: string, pattern: '^ab'}}}", b: "{properties: {id: {pattern: '^a'}}}",
			want: "cannot tell: id cannot be compared: it must match the pattern ^a",
		},
		{
			name: "a part that could not be read",
			a:    "{type: string}", b: "{type: text}",
			want: "cannot tell: it cannot be compared: JSON has no type text",
		},
		{
			name: "an unknown field has a placeholder",
			a:    "{type: object, required: [x, n], properties: {x: {type: text}, n: {type: string}}}",
			b:    "{properties: {n: {type: integer}}}", described: true,
			want: `no: {"n":"","x":"…"}: n is string, and upstream says integer`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			fit := shape.Judge{Described: c.described}.Fits(anySchema(t, c.a), anySchema(t, c.b))
			kit.Equal(t, answer(fit), c.want)
		})
	}
}

func TestUnknownPartsAreWrittenAlikeButNotKnownToFit(t *testing.T) {
	holder := func() *shape.Shape { return object(required("x", shape.Unresolved(nowhere, "it is computed"))) }

	kit.Equal(t, new(shape.Likeness).Same(holder(), holder()), true)
	kit.Equal(t, new(shape.Likeness).Same(holder(), object(required("x", text))), false)
	kit.Equal(t, shape.Judge{}.Fits(holder(), holder()).Verdict, shape.CannotTell)
}

func says(departures shape.Departures) string {
	var texts []string
	for _, d := range departures {
		texts = append(texts, d.String())
	}
	return strings.Join(texts, "; ")
}

func TestAnUnknownMemberExcusesOnlyWhatItMayBe(t *testing.T) {
	known := []*shape.Shape{
		object(tag("type", "word"), required("text", text), optional("role", enum("assistant"))),
		object(tag("type", "system"), tag("step", "start")),
		object(tag("type", "system"), tag("step", "stop")),
	}
	withUnknownBase := shape.Of(&shape.Alt{Type: shape.Object, Open: true, Why: "it is computed"})

	for _, c := range []struct {
		name, value string
		want        shape.Verdict
	}{
		{"a known event that is right", `{"type": "word", "text": "a"}`, shape.Yes},
		{"a known event that is wrong", `{"type": "word", "text": 1}`, shape.No},
		{"a known event with another wrong constant", `{"type": "word", "text": "a", "role": "user"}`, shape.No},
		{"a tag that no known member has", `{"type": "other"}`, shape.CannotTell},
		{"a second tag that no known member has", `{"type": "system", "step": "other"}`, shape.CannotTell},
	} {
		for _, member := range []*shape.Shape{unknown, withUnknownBase, object(required("type", unknown))} {
			t.Run(c.name, func(t *testing.T) {
				flat := shape.Union(append(slices.Clip(known), member)...)
				nested := shape.Union(shape.Union(known[0], member), shape.OneOf(nowhere, known[1:]...))
				for _, union := range []*shape.Shape{flat, nested, shape.Of(flat.Alts()...)} {
					kit.Equal(t, shape.Judge{}.Validate(union, kit.ParseJSON(t, c.value)).Verdict(), c.want)
				}
			})
		}
	}
}

func TestWhatTheJudgeSaysOfEachKeyword(t *testing.T) {
	for _, c := range []struct{ name, schema, value, want string }{
		{"both of two patterns", "{allOf: [{pattern: '^a'}, {pattern: 'z$'}]}", `"abc"`, "it does not match the pattern z$"},
		{"a key that matches no pattern", "{patternProperties: {'^x-': {type: string}}}", `{"n": 1}`, ""},
		{
			"the same in a closed object",
			"{patternProperties: {'^x-': {type: string}}, additionalProperties: false}", `{"n": 1}`,
			"n is there, and upstream allows no other keys",
		},
		{
			"a pattern that Go cannot compile",
			"{pattern: '^(?!x)'}", `"x"`,
			"it cannot be checked: the pattern ^(?!x) cannot be evaluated",
		},
		{
			"such a pattern under a not",
			"{not: {pattern: '^(?!x)'}}", `"x"`,
			"it cannot be checked: the pattern ^(?!x) cannot be evaluated",
		},
		{"JavaScript's escapes", `{pattern: '^\u00e9\s[\S]\cJ$'}`, `"é\u00a0x\n"`, ""},
		{"JavaScript's dot", `{pattern: '^.$'}`, `"\r"`, "it does not match the pattern ^.$"},
		{"JavaScript's class of all characters", `{pattern: '^[^]*\S$'}`, `"a\nb"`, ""},
		{"that class, with a count", `{pattern: '^[^]{2}\S$'}`, `"  "`, `it does not match the pattern ^[^]{2}\S$`},
		{"the class that Python spells much like it", `{pattern: '^[^]]*$'}`, `"ab"`, ""},
		{"decimal multiples", "{multipleOf: 0.1}", `0.3`, ""},
		{
			"a number that is too long to divide",
			"{multipleOf: 7}", `1e99999`,
			"it cannot be checked: it cannot be divided exactly by 7",
		},
		{"equal numbers are the same item", "{uniqueItems: true}", `[{"n": 1}, {"n": 1.0}]`, "it has the same item twice"},
		{
			"a tag is matched by its value",
			"{oneOf: [{type: object, properties: {v: {const: 1}}}, {type: object, properties: {v: {const: 2}}}]}",
			`{"v": 1.0}`, "",
		},
		{"a dependency", "{dependentRequired: {a: [b]}}", `{"a": 1}`, "b is missing, and upstream requires it"},
		{
			"a key's name",
			"{propertyNames: {maxLength: 1}}", `{"ab": 1}`,
			"ab is a key that upstream does not allow: it has more than 1 characters",
		},
		{"contains", "{contains: {const: 1}}", `[2]`, "it has 0 of the items that it must contain, and needs 1"},
		{
			"a type that is only implied",
			"{properties: {a: {}}}", `1`,
			"it is integer, where upstream describes only object, and does not rule out other types",
		},
		{
			"each member of an allOf declares some keys",
			"{allOf: [{properties: {a: {properties: {x: {}}}}}, {properties: {b: {}, a: {properties: {y: {}}}}}]}",
			`{"a": {"x": 1, "y": 1, "z": 1}, "b": 1}`, "a.z is not declared",
		},
		{"a reply need not have a write-only field", "{required: [key], properties: {key: {writeOnly: true}}}", `{}`, ""},
		{
			"a branch that leads back to its union",
			"{anyOf: [{type: string}, self]}", `1`,
			"it is integer, and upstream says string",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := anySchema(t, c.schema)
			kit.Equal(t, says(shape.Judge{}.Validate(root, kit.ParseJSON(t, c.value))), c.want)
		})
	}
}

func TestAPayloadKeepsItsEnvelopesConstraints(t *testing.T) {
	envelope := kit.Schema(t, "{type: object, dependentRequired: {id: [to]},\n"+
		"  properties: {data: {properties: {n: {type: integer}}}, id: {}, to: {}}}")
	frames := shape.Mount(envelope, path("data"), object(required("text", text)))
	check := func(frame string) string { return says(shape.Judge{}.Validate(frames, kit.ParseJSON(t, frame))) }

	kit.Equal(t, check(`{"data": {"text": "a"}}`), "")
	kit.Equal(t, check(`{"data": {"text": "a", "n": "x"}}`), "data.n is string, and upstream says integer")
	kit.Equal(t, check(`{"data": {"text": "a", "n": 1}}`), "")
	kit.Equal(t, check(`{"data": {}}`), "data.text is missing, and upstream requires it")
	kit.Equal(t, check(`{"data": {"text": "a"}, "id": 1}`), "to is missing, and upstream requires it")
}

func TestParametersAreNoPartOfTheBody(t *testing.T) {
	request := func(size *shape.Shape) *shape.Shape {
		parameters := &shape.Alt{Type: shape.Object, Implied: true, Fields: []shape.Field{required("query:n", integer)}}
		return shape.WithParameters(closedObject(optional("size", size)), parameters)
	}
	judge := shape.Judge{Request: true, Described: true}
	check := func(value string) string { return says(judge.Validate(request(number), kit.ParseJSON(t, value))) }

	kit.Equal(t, check(`{"query:n": 1}`), "")
	kit.Equal(t, check(`{"x": 1}`), "x is there, and upstream allows no other keys; query:n is missing, and upstream requires it")
	kit.Equal(t, answer(judge.Fits(request(integer), request(number))), "yes")
	kit.Equal(t, answer(judge.Fits(request(number), request(integer))),
		`no: {"query:n":0,"size":0.5}: size is number, and upstream says integer`)
}

func TestSamplesCoverEveryVariantAndConstant(t *testing.T) {
	root := kit.Schema(t, `{oneOf: [
  {type: object, required: [type], properties: {type: {const: ping}, next: {$ref: "#/$defs/Root"}}},
  {type: object, required: [type], properties: {type: {const: end}, why: {enum: [stop, cut, null]}},
   if: {required: [why], properties: {why: {const: cut}}}, then: {required: [at], properties: {at: {const: 7}}}}]}`)

	var samples []string
	for sample := range (shape.Sampler{}).Samples(root) {
		samples = append(samples, doc.Compact(sample))
	}
	for _, want := range []string{
		`{"type":"ping"}`,
		`{"next":{"type":"ping"},"type":"ping"}`,
		`{"type":"end"}`,
		`{"type":"end","why":"stop"}`,
		`{"at":7,"type":"end","why":"cut"}`,
		`{"type":"end","why":null}`,
	} {
		if !slices.Contains(samples, want) {
			t.Errorf("%s is not among %v", want, samples)
		}
	}
}

// Multiplied out, these forty demands would be a trillion variants.
func TestManyEitherOrDemandsAreJudgedExactly(t *testing.T) {
	var demands []string
	full := map[string]any{}
	for i := range 40 {
		demands = append(demands, fmt.Sprintf("{anyOf: [{required: [a%d]}, {required: [b%d]}]}", i, i))
		full[fmt.Sprint("b", i)] = true
	}
	root := kit.Schema(t, "{type: object, allOf: ["+strings.Join(demands, ", ")+"]}")

	kit.Equal(t, root.Fault(), nil)
	kit.Equal(t, shape.Lookup(root, path("b39")).Declared(), true)
	kit.Equal(t, says(shape.Judge{}.Validate(root, full)), "")
	delete(full, "b39")
	kit.Equal(t, says(shape.Judge{}.Validate(root, full)), "a39 is missing, and upstream requires it")
	kit.Equal(t, shape.Judge{}.Validate(root, shape.Sampler{}.Complete(root, nil)).Verdict(), shape.Yes)
}

// Both the field and the pattern lead to the shape again, so there are 2⁶⁰ ways down this value.
func TestAKeyThatIsAFieldAndMatchesAPatternIsCheckedOnce(t *testing.T) {
	const depth = 60
	root := anySchema(t, "{type: object, properties: {next: self}, patternProperties: {'^n': self}}")
	value := kit.ParseJSON(t, strings.Repeat(`{"next": `, depth)+"1"+strings.Repeat("}", depth))

	kit.Equal(t, len(shape.Judge{}.Validate(root, value)), 1)
}
