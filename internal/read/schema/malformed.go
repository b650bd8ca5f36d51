package schema

import (
	"slices"

	"evidence/internal/doc"
	"evidence/internal/shape"
)

// valueKinds gives the kinds of node that each keyword may hold. One whose value is a single
// schema is not here, since anything else in its place is read as an unknown.
var valueKinds = map[string][]doc.Kind{
	"$ref":        {doc.String},
	"$dynamicRef": {doc.String},
	"pattern":     {doc.String},

	"type": {doc.String, doc.List},
	// Draft 3 has required: true on a property. That asks nothing more of a value that is there.
	"required": {doc.List, doc.Bool},

	"enum":        {doc.List},
	"allOf":       {doc.List},
	"anyOf":       {doc.List},
	"oneOf":       {doc.List},
	"prefixItems": {doc.List},

	"properties":           {doc.Map},
	"patternProperties":    {doc.Map},
	"dependencies":         {doc.Map},
	"dependentRequired":    {doc.Map},
	"dependentSchemas":     {doc.Map},
	"additionalProperties": {doc.Map, doc.Bool},

	"uniqueItems":      {doc.Bool},
	"exclusiveMinimum": {doc.Number, doc.Bool},
	"exclusiveMaximum": {doc.Number, doc.Bool},
	"minimum":          {doc.Number},
	"maximum":          {doc.Number},
	"multipleOf":       {doc.Number},
	"minLength":        {doc.Number},
	"maxLength":        {doc.Number},
	"minItems":         {doc.Number},
	"maxItems":         {doc.Number},
	"minContains":      {doc.Number},
	"maxContains":      {doc.Number},
	"minProperties":    {doc.Number},
	"maxProperties":    {doc.Number},
}

// malformedKeywords gives a shape for each keyword of a schema that cannot be read. It leaves the
// alternatives as they are, and makes the judge say that it cannot tell.
func malformedKeywords(schema cursor) []*shape.Shape {
	var doubts []*shape.Shape
	for _, entry := range schema.Value.Pairs() {
		isBound := entry.Key == "minimum" || entry.Key == "maximum"
		if schema.dialect.discovery && isBound && quotedNumber(entry.Value) != "" {
			continue
		}
		if why := whyMalformed(entry); why != "" {
			at := schema.file.At(entry.Line)
			doubts = append(doubts, shape.Outlined(shape.Plain(shape.Any, at), shape.Unresolved(at, why)))
		}
	}
	return doubts
}

// whyMalformed says what is wrong with a keyword's value, or is "" if nothing is.
func whyMalformed(keyword doc.Entry) string {
	value := keyword.Value
	kinds, isKnown := valueKinds[keyword.Key]
	needsItems := slices.Contains([]string{"type", "anyOf", "oneOf"}, keyword.Key)
	switch {
	case !isKnown:
		return ""
	case keyword.Key == "$ref" && value.Is(doc.Null):
		return "its $ref is empty, as YAML reads one that starts with # and has no quotes"
	case value.Is(doc.Null):
		return "" // a keyword with nothing after it says nothing
	case !slices.Contains(kinds, value.Kind):
		return "its " + keyword.Key + " is " + value.Kind.String() + ", which that keyword cannot be"
	case needsItems && value.Is(doc.List) && len(value.Items()) == 0:
		return "its " + keyword.Key + " is an empty list"
	case keyword.Key == "properties" && value.Get("$ref").Is(doc.String):
		return "its properties are a $ref, which only a schema can be"
	}
	return ""
}
