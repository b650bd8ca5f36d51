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

	var alts []*shape.Alt
	for _, name := range typeNames(schema.Value) {
		alts = append(alts, r.alternative(schema, shape.Type(name), limits))
	}
	if alts != nil {
		return shape.Of(alts...)
	}

	if implied, ok := impliedType(schema.Value); ok {
		alt := r.alternative(schema, implied, limits)
		alt.Implied = true
		return shape.Of(alt)
	}
	if limits != (shape.Limits{}) {
		return shape.Of(&shape.Alt{Type: shape.Any, Limits: limits, At: schema.at()})
	}
	return nil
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

// impliedType tells the type of a schema that names none. Authors often leave
// out type: object when they list properties.
func impliedType(schema *doc.Node) (shape.Type, bool) {
	switch {
	case hasAny(schema, "properties", "additionalProperties", "patternProperties", "unevaluatedProperties"),
		schema.Get("required").Is(doc.List):
		return shape.Object, true
	case hasAny(schema, "items", "prefixItems"):
		return shape.Array, true
	}
	return "", false
}

// alternative is what a schema says of the values of one type.
func (r *Reader) alternative(schema cursor, jsonType shape.Type, limits shape.Limits) *shape.Alt {
	alt := &shape.Alt{Type: jsonType, At: schema.at(), Limits: limits}
	switch jsonType {
	case shape.Object:
		alt.Fields = r.fields(schema)
		alt.Extra, alt.Closed = r.otherKeys(schema)
	case shape.Array:
		alt.Items, alt.Slots = r.elements(schema)
	case shape.Null, shape.Boolean:
		alt.Limits = shape.Limits{}
	case shape.Integer, shape.Number, shape.String:
		// The limits are all that there is to say.
	default:
		alt.Type = shape.Unknown
		alt.Why = "JSON has no type " + string(jsonType)
	}
	return alt
}

// otherKeys reads what an object's schema says of keys that are not among its
// properties: the shape of their values, if it gives one, and whether they are
// forbidden. A pattern is taken to match any key.
func (r *Reader) otherKeys(schema cursor) (values *shape.Shape, forbidden bool) {
	var allowed []*shape.Shape
	for _, entry := range schema.Value.Get("patternProperties").Pairs() {
		allowed = append(allowed, r.shapeOf(schema.enter(entry)))
	}
	for _, keyword := range []string{"additionalProperties", "unevaluatedProperties"} {
		others := schema.get(keyword)
		switch {
		case others.Value.Is(doc.Map):
			allowed = append(allowed, r.shapeOf(others))
		case isFalse(others.Value):
			forbidden = allowed == nil
		}
	}

	if allowed == nil {
		return nil, forbidden
	}
	return shape.Union(allowed...), forbidden
}

// elements reads what an array's schema says of its elements. The first few may
// each have a shape of their own, which tuple gives by index, and rest is the
// shape of the others. The drafts have two spellings for that:
//
//	{prefixItems: [A, B], items: C}        2020-12
//	{items: [A, B], additionalItems: C}    earlier drafts
func (r *Reader) elements(schema cursor) (rest *shape.Shape, tuple map[string]*shape.Shape) {
	prefix := schema.Value.Get("prefixItems")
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

// These tell [shape.Tighter] which kind of bound it compares.
const (
	lowerBound = 1
	upperBound = -1
)

// limitsOf reads a schema's bounds.
//
// In draft 4, exclusiveMinimum is a boolean that qualifies minimum. Since then
// it is a bound of its own, and if a schema has both, the tighter one is kept.
// The same goes for exclusiveMaximum.
func limitsOf(schema *doc.Node) shape.Limits {
	limits := shape.Limits{
		Min:       numberAt(schema, "minimum"),
		Max:       numberAt(schema, "maximum"),
		AboveMin:  schema.Get("exclusiveMinimum").True(),
		BelowMax:  schema.Get("exclusiveMaximum").True(),
		MinLength: numberAt(schema, "minLength"),
		MaxLength: numberAt(schema, "maxLength"),
		MinItems:  numberAt(schema, "minItems"),
		MaxItems:  numberAt(schema, "maxItems"),
		Pattern:   schema.Get("pattern").Str(),
		Format:    schema.Get("format").Str(),
	}

	above := numberAt(schema, "exclusiveMinimum")
	if above != "" && !shape.Tighter(limits.Min, above, lowerBound) {
		limits.Min = above
		limits.AboveMin = true
	}
	below := numberAt(schema, "exclusiveMaximum")
	if below != "" && !shape.Tighter(limits.Max, below, upperBound) {
		limits.Max = below
		limits.BelowMax = true
	}
	return limits
}

// numberAt returns the number under a keyword, or "" if there is no number there.
func numberAt(schema *doc.Node, keyword string) json.Number {
	if value := schema.Get(keyword); value.Is(doc.Number) {
		return json.Number(value.Text)
	}
	return ""
}
