package schema

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// unionKeywords are the keywords that list a schema's variants.
var unionKeywords = []string{"oneOf", "anyOf"}

// shapeOf returns the shape of a schema, or nil if the cursor is at no node.
func (r *Reader) shapeOf(schema cursor) *shape.Shape {
	if schema.Value == nil {
		return nil
	}
	return r.lazyShape(schema, "", schema.Value)
}

// namedShape returns the shape of a schema that a root or a reference leads to.
// Its key, such as the Pet of /$defs/Pet, serves as its name in messages.
func (r *Reader) namedShape(schema cursor) *shape.Shape {
	return r.lazyShape(schema, schema.Key, schema.Value)
}

// reading is a schema, with all else that its shape depends on.
type reading struct {
	node    *doc.Node
	heir    *doc.Node
	scope   *scope
	dialect dialect
}

// lazyShape returns the one shape of a schema. It is built when it is first
// needed, which lets a schema refer to itself.
func (r *Reader) lazyShape(schema cursor, name string, heir *doc.Node) *shape.Shape {
	schema = r.entering(schema)
	key := reading{node: schema.Value, heir: heir, scope: schema.scope, dialect: schema.dialect}
	if known, ok := r.shapes[key]; ok {
		return known
	}
	lazy := shape.Ref(name, schema.at(), func() *shape.Shape { return r.build(schema, heir) })
	r.shapes[key] = lazy
	return lazy
}

// build works out a schema's shape. A value must satisfy every keyword, so each
// group of keywords gives one shape, and the result is their intersection:
//
//	type: string                       any string
//	enum: [a, b, 1]                    and "a", "b" or "1"
//	oneOf: [{const: a}, {const: z}]    and "a" or "z"
//
// That leaves "a". A group that the schema does not use gives nil, which
// [shape.Intersection] leaves out. Only nullable widens the result.
//
// The heir is the schema itself, unless it is built as the base of another. See inheritance.go.
func (r *Reader) build(schema cursor, heir *doc.Node) *shape.Shape {
	switch {
	case schema.Value.True():
		return shape.Plain(shape.Any, schema.at())
	case schema.isBareRef():
		return orNull(schema, r.referencedShape(schema, "$ref"))
	case allowsNothing(schema.Value):
		return shape.Of()
	case !schema.Value.Is(doc.Map):
		return shape.Unresolved(schema.at(), "it is not a schema")
	}

	parts := []*shape.Shape{r.typeShape(schema), constants(schema)}
	for _, keyword := range referenceKeywords {
		if keyword == "$ref" && extendsByRef(schema) {
			parts = append(parts, r.baseShape(referenceOf(schema), schema.Value, heir))
		} else if schema.keyword(keyword).Value.Is(doc.String) {
			parts = append(parts, r.referencedShape(schema, keyword))
		}
	}
	for _, member := range schema.Value.Get("allOf").Items() {
		parts = append(parts, r.baseShape(schema.enter(member), schema.Value, heir))
	}
	hasVariants := heir == schema.Value || !r.replacesVariants(heir, schema)
	if hasVariants {
		parts = append(parts, r.unions(schema)...)
	}
	parts = append(parts, r.constraints(schema)...)
	parts = append(parts, r.inheritedTags(schema, heir)...)
	parts = append(parts, malformedKeywords(schema)...)

	all := r.withUnevaluated(schema, shape.Intersection(parts...))
	if all == nil {
		return shape.Plain(shape.Any, schema.at())
	}
	if hasVariants {
		all = r.withHeirs(schema, all)
	}
	return orNull(schema, all)
}

// unions reads oneOf and anyOf.
func (r *Reader) unions(schema cursor) []*shape.Shape {
	var unions []*shape.Shape
	if members := r.unionMembers(schema, "oneOf"); members != nil {
		unions = append(unions, shape.OneOf(schema.get("oneOf").at(), members...))
	}
	if members := r.unionMembers(schema, "anyOf"); members != nil {
		unions = append(unions, shape.Union(members...))
	}
	return unions
}

// orNull adds null to a schema's shape, if it is nullable.
func orNull(schema cursor, s *shape.Shape) *shape.Shape {
	if isNullable(schema.Value) {
		return shape.Union(s, shape.Plain(shape.Null, schema.at()))
	}
	return s
}

// allowsNothing reports whether a schema is false, or has the older spelling of
// that, not: {}.
func allowsNothing(schema *doc.Node) bool {
	not := schema.Get("not")
	negatesEverything := not.Is(doc.Map) && len(not.Pairs()) == 0
	return isFalse(schema) || negatesEverything
}

// isNullable reports whether a schema allows null by OpenAPI 3.0's keyword.
//
// That version ignores keys beside a $ref, so specs make a reference nullable
// with allOf: [{$ref: …}, {nullable: true}]. This counts too, and so does the keyword
// beside a $ref or in a later version. Real services send null there.
func isNullable(schema *doc.Node) bool {
	for _, member := range schema.Get("allOf").Items() {
		if member.Value.Get("nullable").True() && !hasAny(member.Value, "type", "$ref") {
			return true
		}
	}
	return schema.Get("nullable").True()
}

// constants is the values that const and enum list, or nil if the schema has neither.
func constants(schema cursor) *shape.Shape {
	var listed, only *shape.Shape
	if enum := schema.Value.Get("enum"); enum.Is(doc.List) {
		listed = listedValues(schema, enum.Items())
	}
	if entry := schema.Value.Entry("const"); entry.Value != nil {
		only = listedValues(schema, []doc.Entry{entry})
	}
	return shape.Intersection(only, listed)
}

// listedValues is the shape of some constants of a schema.
//
// It mends two slips that are common in OpenAPI. In plain JSON Schema it only shows the
// mended values as alternatives, and values are held to what is written.
func listedValues(schema cursor, entries []doc.Entry) *shape.Shape {
	holdsStrings := schema.Value.Get("type").Str() == "string"
	var written, meant []shape.Value
	for _, entry := range entries {
		value := shape.Value{V: entry.Value.Value(), At: schema.file.At(entry.Line)}
		written = append(written, value)

		isNumberOrBool := entry.Value.Is(doc.Number) || entry.Value.Is(doc.Bool)
		if holdsStrings && isNumberOrBool {
			value.V = entry.Value.Text // the author left the quotes off a "2.0" or a "true"
		}
		meant = append(meant, value)
	}

	// type: [string, "null"] beside an enum that forgets null means the same as nullable: true.
	listsNull := slices.ContainsFunc(written, func(value shape.Value) bool { return value.V == nil })
	if slices.Contains(typeNames(schema.Value), "null") && !listsNull {
		meant = append(meant, shape.Value{V: nil, At: schema.at()})
	}

	isSame := func(a, b shape.Value) bool { return eventmap.Equal(a.V, b.V) }
	if schema.dialect.openAPI || slices.EqualFunc(written, meant, isSame) {
		return shape.Enum(meant...)
	}
	return shape.Outlined(shape.Enum(meant...), shape.Enum(written...))
}
