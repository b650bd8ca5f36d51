package shape_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
)

// generator makes random schemas and values from a few names and numbers, so that they often meet.
type generator struct {
	*rand.Rand
	draft7 bool
}

type jsonObject = map[string]any

var (
	someKeys     = []string{"a", "b", "kind", "x-1"}
	someTexts    = []string{"", "a", "b", "az", "abc", "x-1"}
	someNumbers  = []json.Number{"-1", "0", "1", "1.0", "1.5", "2", "3", "6"}
	someSizes    = []json.Number{"0", "1", "2", "3"}
	somePatterns = []string{"^a", "z$", "^x-", "b"}
	someTypes    = []string{"null", "boolean", "integer", "number", "string", "array", "object", "object"}
)

func pick[T any](g generator, from []T) T { return from[g.IntN(len(from))] }

func (g generator) value(depth int) any {
	kinds := 7
	if depth == 0 {
		kinds = 4
	}
	switch g.IntN(kinds) {
	case 0:
		return pick(g, []any{nil, true, false})
	case 1:
		return pick(g, someNumbers)
	case 2, 3:
		return pick(g, someTexts)
	case 4:
		return g.list(0, func() any { return g.value(depth - 1) })
	}
	return g.table(someKeys, func() any { return g.value(depth - 1) })
}

func (g generator) list(least int, item func() any) []any {
	items := []any{}
	for range least + g.IntN(3) {
		items = append(items, item())
	}
	return items
}

func (g generator) table(keys []string, value func() any) jsonObject {
	table := jsonObject{}
	for _, key := range keys {
		if g.IntN(5) < 2 {
			table[key] = value()
		}
	}
	return table
}

func (g generator) keyList() any {
	keys := []any{}
	for _, key := range slices.Sorted(maps.Keys(g.table(someKeys, func() any { return nil }))) {
		keys = append(keys, key)
	}
	return keys
}

// schema makes a schema with a few keywords. Below a key or an element, it may refer to the root.
func (g generator) schema(depth int, isInside bool) any {
	switch g.IntN(20) {
	case 0:
		return g.IntN(3) > 0
	case 1:
		if isInside {
			return jsonObject{"$ref": "#"}
		}
	}

	schema := jsonObject{}
	if g.IntN(3) > 0 {
		schema["type"] = pick(g, someTypes)
	}
	for range g.IntN(4) {
		g.addKeyword(schema, depth, isInside)
	}
	return schema
}

func (g generator) addKeyword(schema jsonObject, depth int, isInside bool) {
	if depth == 0 || g.IntN(3) == 0 {
		g.addAssertion(schema)
		return
	}
	here := func() any { return g.schema(depth-1, isInside) }
	below := func() any { return g.schema(depth-1, true) }

	switch g.IntN(12) {
	case 0, 1, 2:
		schema["properties"] = g.table(someKeys, below)
	case 3:
		schema["patternProperties"] = g.table(somePatterns, below)
	case 4:
		closed := pick(g, []any{false, below()})
		schema[pick(g, []string{"additionalProperties", "unevaluatedProperties", "unevaluatedItems"})] = closed
	case 5:
		schema[pick(g, []string{"items", "items", "contains", "propertyNames"})] = below()
	case 6:
		if g.draft7 {
			schema["items"] = g.list(1, below)
			schema["additionalItems"] = below()
		} else {
			schema["prefixItems"] = g.list(1, below)
		}
	case 7, 8:
		schema[pick(g, []string{"allOf", "anyOf", "oneOf"})] = g.list(1, here)
	case 9:
		schema[pick(g, []string{"anyOf", "oneOf"})] = g.list(2, func() any { return g.taggedVariant(below) })
	case 10:
		schema["if"] = here()
		schema[pick(g, []string{"then", "else"})] = here()
		schema[pick(g, []string{"then", "else"})] = here()
	case 11:
		schema[pick(g, []string{"dependencies", "dependentSchemas"})] = g.table(someKeys, here)
		if g.IntN(2) == 0 {
			schema["not"] = here()
		}
	}
}

func (g generator) taggedVariant(below func() any) any {
	properties := g.table(someKeys, below)
	properties["kind"] = jsonObject{"const": pick(g, someTexts)}
	variant := jsonObject{"properties": properties}
	if g.IntN(4) > 0 {
		variant["required"] = []any{"kind"}
	}
	if g.IntN(4) > 0 {
		variant["type"] = "object"
	}
	return variant
}

func (g generator) addAssertion(schema jsonObject) {
	switch g.IntN(10) {
	case 0:
		schema["type"] = []any{pick(g, someTypes[:3]), pick(g, someTypes[3:])}
	case 1:
		schema["enum"] = []any{pick(g, someTexts), pick(g, someNumbers), pick(g, []any{nil, true, []any{}, jsonObject{}})}
	case 2:
		schema["const"] = g.value(1)
	case 3:
		schema[pick(g, []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"})] = pick(g, someNumbers)
	case 4:
		schema["multipleOf"] = pick(g, someNumbers[2:])
	case 5:
		bound := pick(g, []string{"min", "max"})
		schema[bound+pick(g, []string{"Length", "Items", "Properties", "Contains"})] = pick(g, someSizes)
	case 6:
		schema["pattern"] = pick(g, somePatterns)
	case 7:
		schema["uniqueItems"] = true
	case 8:
		schema["required"] = g.keyList()
	case 9:
		schema["dependentRequired"] = g.table(someKeys, g.keyList)
	}
}

// edited is a copy of a schema with one keyword added, replaced or removed, as a bump would have it.
func (g generator) edited(schema any, isInside bool) any {
	original, ok := schema.(jsonObject)
	if !ok || original["$ref"] != nil {
		return g.schema(1, isInside)
	}
	edited := maps.Clone(original)
	keywords := slices.Sorted(maps.Keys(edited))
	if len(keywords) == 0 || g.IntN(4) == 0 {
		g.addKeyword(edited, 1, isInside)
		return edited
	}

	keyword := pick(g, keywords)
	properties, _ := edited[keyword].(jsonObject)
	members, _ := edited[keyword].([]any)
	switch {
	case keyword == "properties" && len(properties) > 0:
		name := pick(g, slices.Sorted(maps.Keys(properties)))
		properties = maps.Clone(properties)
		properties[name] = g.edited(properties[name], true)
		edited[keyword] = properties
	case slices.Contains([]string{"allOf", "anyOf", "oneOf"}, keyword):
		members = slices.Clone(members)
		i := g.IntN(len(members))
		members[i] = g.edited(members[i], isInside)
		edited[keyword] = members
	case slices.Contains([]string{"not", "then", "else", "contains"}, keyword):
		edited[keyword] = g.edited(edited[keyword], isInside)
	default:
		delete(edited, keyword)
	}
	return edited
}
