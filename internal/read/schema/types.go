package schema

import (
	"encoding/json"
	"strconv"

	"evidence/internal/doc"
	"evidence/internal/shape"
)

// typeShape is what type says, together with the keywords that apply to one type
// only, such as properties and maxLength. It is nil if the schema has none of them.
func (r *Reader) typeShape(schema cursor) *shape.Shape {
	limits := limitsOf(schema.Value)
	if schema.dialect.discovery {
		limits.Min = quotedNumber(schema.Value.Get("minimum"))
		limits.Max = quotedNumber(schema.Value.Get("maximum"))
	}

	var alts []*shape.Alt
	for _, name := range typeNames(schema.Value) {
		alts = append(alts, r.alternative(schema, shape.Type(name), limits))
	}
	if alts != nil {
		return shape.Of(alts...)
	}

	var implied []*shape.Shape
	for _, jsonType := range impliedTypes(schema) {
		alt := r.alternative(schema, jsonType, limits)
		alt.Implied = true
		implied = append(implied, shape.Of(alt))
	}
	if implied == nil && limits != (shape.Limits{}) {
		return shape.Of(&shape.Alt{Type: shape.Any, Limits: limits, At: schema.at()})
	}
	return shape.Intersection(implied...)
}

// typeNames lists the names under a schema's type, which holds one or a list.
func typeNames(schema *doc.Node) []string {
	declared := schema.Get("type")
	if declared == nil || declared.Is(doc.Map) {
		return nil
	}
	if !declared.Is(doc.List) {
		return []string{typeName(declared)}
	}

	var names []string
	for _, item := range declared.Items() {
		names = append(names, typeName(item.Value))
	}
	return names
}

// typeName reads one type's name. In YAML, the name null is often left unquoted.
func typeName(node *doc.Node) string {
	if node.Is(doc.Null) {
		return "null"
	}
	return node.Text
}

// impliedTypes tells the type of a schema that names none. Authors often leave
// out type: object when they list properties. If it has the keywords of both
// objects and arrays, the first is the one that its alternatives show.
func impliedTypes(schema cursor) []shape.Type {
	var types []shape.Type
	hasFields := hasAny(schema.Value, "properties", "additionalProperties", "patternProperties")
	if hasFields || schema.Value.Get("required").Is(doc.List) || schema.keyword("unevaluatedProperties").Value != nil {
		types = append(types, shape.Object)
	}
	if schema.Value.Get("items") != nil || schema.keyword("prefixItems").Value != nil {
		types = append(types, shape.Array)
	}
	return types
}

// alternative is what a schema says of the values of one type.
func (r *Reader) alternative(schema cursor, jsonType shape.Type, limits shape.Limits) *shape.Alt {
	alt := &shape.Alt{Type: jsonType, At: schema.at(), Limits: limits}
	switch jsonType {
	case shape.Object:
		alt.Fields = r.fields(schema)
		r.addOtherKeys(alt, schema)
	case shape.Array:
		alt.Items, alt.Slots = r.elements(schema)
	case shape.Null, shape.Boolean:
		alt.Limits = shape.Limits{}
	case shape.Integer, shape.Number, shape.String:
		// The limits are all that there is to say.
	default:
		if jsonType == shape.Any && schema.dialect.discovery {
			break
		}
		alt.Type = shape.Unknown
		alt.Why = "JSON has no type " + string(jsonType)
	}
	return alt
}

// addOtherKeys reads what an object's schema says of keys beside its properties.
func (r *Reader) addOtherKeys(object *shape.Alt, schema cursor) {
	for _, entry := range schema.Value.Get("patternProperties").Pairs() {
		values := schema.enter(entry)
		object.Patterns = append(object.Patterns, shape.KeyPattern{
			Pattern: entry.Key,
			Shape:   r.shapeOf(values),
			At:      values.at(),
		})
	}

	others := schema.get("additionalProperties")
	if others.Value.Is(doc.Map) {
		object.Extra = r.shapeOf(others)
	}
	object.Closed = isFalse(others.Value)
	if object.Closed && schema.dialect.openAPI {
		// A name that is required and not among the properties is a slip. By the letter, no object would fit.
		for i := range object.Fields {
			object.Fields[i].NameOnly = false
		}
	}
	object.Extensible = others.Value.True()
	object.Sealed = others.Value == nil && isFalse(schema.keyword("unevaluatedProperties").Value)
}

// elements reads what an array's schema says of its elements. The first few may
// each have a shape of their own, which tuple gives by index, and rest is the
// shape of the others. The drafts have two spellings for that:
//
//	{prefixItems: [A, B], items: C}        2020-12
//	{items: [A, B], additionalItems: C}    earlier drafts
func (r *Reader) elements(schema cursor) (rest *shape.Shape, tuple map[string]*shape.Shape) {
	prefix := schema.keyword("prefixItems").Value
	others := schema.get("items")
	if others.Value.Is(doc.List) {
		prefix = others.Value
		others = schema.get("additionalItems")
	}

	rest = r.shapeOf(others)
	if len(prefix.Items()) == 0 {
		return rest, nil
	}
	tuple = map[string]*shape.Shape{}
	for i, item := range prefix.Items() {
		tuple[strconv.Itoa(i)] = r.shapeOf(schema.enter(item))
	}
	return rest, tuple
}

// limitsOf reads a schema's bounds.
//
// In draft 4, exclusiveMinimum is a boolean that qualifies minimum. Since then
// it is a bound of its own, and if a schema has both, the tighter one is kept.
// The same goes for exclusiveMaximum.
func limitsOf(schema *doc.Node) shape.Limits {
	limits := shape.Limits{
		Min:         numberAt(schema, "minimum"),
		Max:         numberAt(schema, "maximum"),
		AboveMin:    schema.Get("exclusiveMinimum").True(),
		BelowMax:    schema.Get("exclusiveMaximum").True(),
		MinLength:   numberAt(schema, "minLength"),
		MaxLength:   numberAt(schema, "maxLength"),
		MinItems:    numberAt(schema, "minItems"),
		MaxItems:    numberAt(schema, "maxItems"),
		MinKeys:     numberAt(schema, "minProperties"),
		MaxKeys:     numberAt(schema, "maxProperties"),
		MultipleOf:  numberAt(schema, "multipleOf"),
		UniqueItems: schema.Get("uniqueItems").True(),
		Pattern:     schema.Get("pattern").Str(),
		Format:      schema.Get("format").Str(),
	}

	above := numberAt(schema, "exclusiveMinimum")
	if above != "" && !shape.Tighter(limits.Min, above, shape.LowerBound) {
		limits.Min = above
		limits.AboveMin = true
	}
	below := numberAt(schema, "exclusiveMaximum")
	if below != "" && !shape.Tighter(limits.Max, below, shape.UpperBound) {
		limits.Max = below
		limits.BelowMax = true
	}
	return limits
}

// numberAt returns the number under a keyword, or "" if there is no number there.
func numberAt(schema *doc.Node, keyword string) json.Number {
	return numberIn(schema.Get(keyword))
}

func numberIn(node *doc.Node) json.Number {
	if node.Is(doc.Number) {
		return json.Number(node.Text)
	}
	return ""
}
