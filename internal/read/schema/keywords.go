package schema

import (
	"slices"

	"evidence/internal/doc"
	"evidence/internal/shape"
)

// unionKeywords are the keywords that list a schema's variants. Both are read as
// a plain union.
var unionKeywords = []string{"oneOf", "anyOf"}

// unionMode says whether [Reader.build] takes in a schema's oneOf and anyOf.
type unionMode int

const (
	withUnions unionMode = iota
	withoutUnions
)

// shapeOf returns the shape of a schema, or nil if the cursor is at no node.
func (r *Reader) shapeOf(schema cursor) *shape.Shape {
	if schema.Value == nil {
		return nil
	}
	return r.lazyShape(schema, "")
}

// namedShape returns the shape of a schema that a root or a reference leads to.
// Its key, such as the Pet of /$defs/Pet, serves as its name in messages.
func (r *Reader) namedShape(schema cursor) *shape.Shape {
	return r.lazyShape(schema, schema.Key)
}

// lazyShape returns the one shape of a schema. It is built when it is first
// needed, which lets a schema refer to itself.
func (r *Reader) lazyShape(schema cursor, name string) *shape.Shape {
	if known, ok := r.shapes[schema.Value]; ok {
		return known
	}
	lazy := shape.Ref(name, schema.at(), func() *shape.Shape { return r.build(schema, withUnions) })
	r.shapes[schema.Value] = lazy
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
func (r *Reader) build(schema cursor, mode unionMode) *shape.Shape {
	switch {
	case schema.Value.True():
		return shape.Plain(shape.Any, schema.at())
	case allowsNothing(schema.Value):
		return shape.Of()
	case !schema.Value.Is(doc.Map):
		return shape.Unresolved(schema.at(), "it is not a schema")
	}

	parts := []*shape.Shape{r.typeShape(schema), constants(schema), excludedConstants(schema)}
	for _, keyword := range referenceKeywords {
		if schema.Value.Get(keyword).Is(doc.String) {
			parts = append(parts, r.referencedShape(schema, keyword))
		}
	}
	for _, member := range schema.Value.Get("allOf").Items() {
		parts = append(parts, r.allOfMember(schema, schema.enter(member)))
	}
	for _, keyword := range unionKeywords {
		variants := r.unionMembers(schema, keyword)
		if variants != nil && mode == withUnions {
			parts = append(parts, shape.Union(variants...))
		}
	}
	parts = append(parts, r.conditionalFields(schema))
	parts = append(parts, r.inheritedTags(schema)...)

	all := shape.Intersection(parts...)
	if all == nil {
		return shape.Plain(shape.Any, schema.at())
	}
	if isNullable(schema.Value) {
		return shape.Union(all, shape.Plain(shape.Null, schema.at()))
	}
	return all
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
// with allOf: [{$ref: …}, {nullable: true}]. This counts too.
func isNullable(schema *doc.Node) bool {
	for _, member := range schema.Get("allOf").Items() {
		if member.Value.Get("nullable").True() && !hasAny(member.Value, "type", "$ref") {
			return true
		}
	}
	return schema.Get("nullable").True()
}

// constants is the values that const or enum lists, or nil if the schema has neither.
func constants(schema cursor) *shape.Shape {
	entries := schema.Value.Get("enum").Items()
	if only := schema.Value.Entry("const"); only.Value != nil {
		entries = []doc.Entry{only}
	}
	if entries == nil {
		return nil
	}

	holdsStrings := schema.Value.Get("type").Str() == "string"
	var values []shape.Value
	for _, entry := range entries {
		value := entry.Value.Value()
		isNumberOrBool := entry.Value.Is(doc.Number) || entry.Value.Is(doc.Bool)
		if holdsStrings && isNumberOrBool {
			value = entry.Value.Text // the author left the quotes off a "2.0" or a "true"
		}
		values = append(values, shape.Value{V: value, At: schema.file.At(entry.Line)})
	}

	// type: [string, "null"] beside an enum that forgets null means the same as nullable: true.
	if slices.Contains(typeNames(schema.Value), "null") {
		values = append(values, shape.Value{V: nil, At: schema.at()})
	}
	return shape.Enum(values...)
}

// excludedConstants reads a not that only lists constants, such as
// not: {enum: [a, b]}. For any other not, or none, it returns nil.
func excludedConstants(schema cursor) *shape.Shape {
	not := schema.get("not")
	if len(not.Value.Pairs()) != 1 {
		return nil
	}
	listed := constants(not)
	if listed == nil {
		return nil
	}

	alt := &shape.Alt{Type: shape.Any, At: not.at()}
	values, _ := listed.Constants()
	for _, value := range values {
		alt.Except = append(alt.Except, value.V)
	}
	return shape.Of(alt)
}

// conditionalFields is an object with the fields that only then or else
// declares, or nil if there are none. The condition is not evaluated, so all
// that is known of such a field is that it may be there:
//
//	properties: {kind: {type: string}}
//	if:   {properties: {kind: {const: cat}}}
//	then: {required: [lives], properties: {lives: {type: integer}}}
//
// This gives an optional field lives, of unknown type.
func (r *Reader) conditionalFields(schema cursor) *shape.Shape {
	if schema.Value.Get("if") == nil {
		return nil
	}

	var fields []shape.Field
	for _, field := range r.branchFields(schema) {
		isUnconditional := schema.Value.Get("properties").Get(field.Name) != nil
		isRepeat := slices.ContainsFunc(fields, func(other shape.Field) bool { return other.Name == field.Name })
		if field.NameOnly || isUnconditional || isRepeat {
			continue
		}
		field.Required = false
		field.Shape = shape.Unresolved(field.At, "it depends on an if")
		fields = append(fields, field)
	}
	if fields == nil {
		return nil
	}
	return shape.Of(&shape.Alt{Type: shape.Object, Implied: true, Fields: fields, At: schema.at()})
}

// branchFields lists the fields of a schema's then, and after them those of its else.
func (r *Reader) branchFields(schema cursor) []shape.Field {
	var fields []shape.Field
	for _, keyword := range []string{"then", "else"} {
		branch := r.shapeOf(schema.get(keyword))
		if branch == nil {
			continue
		}
		for _, object := range branch.Objects() {
			fields = append(fields, object.Fields...)
		}
	}
	return fields
}
