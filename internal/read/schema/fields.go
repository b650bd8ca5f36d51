package schema

import (
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// fields lists an object's properties, and then the names that only its required
// lists. Another member of an allOf often declares those.
func (r *Reader) fields(schema cursor) []shape.Field {
	properties := schema.Value.Get("properties")
	requiredList := schema.Value.Get("required").Items()
	required := map[string]bool{}
	for _, item := range requiredList {
		// A stray "-" in the list names nothing.
		if name := item.Value.Str(); name != "" {
			required[name] = true
		}
	}

	var fields []shape.Field
	for _, entry := range properties.Pairs() {
		if properties.Get(entry.Key) != entry.Value {
			continue // of two keys alike, the later counts
		}
		property := schema.enter(entry)
		marked := r.marksOf(property)
		saysRequired := schema.dialect.discovery && property.Value.Get("required").True()
		fields = append(fields, shape.Field{
			Name:       entry.Key,
			Shape:      r.shapeOf(property),
			Required:   required[entry.Key] || saysRequired,
			ReadOnly:   marked.has(readOnly),
			WriteOnly:  marked.has(writeOnly),
			LooseMark:  marked.has(besideRef),
			Deprecated: marked.has(deprecated),
			Default:    r.defaultOf(property, maxDefaultDepth),
			At:         property.at(),

			Description: descriptionOf(property.Value),
		})
	}

	for _, item := range requiredList {
		name := item.Value.Str()
		if !required[name] || properties.Get(name) != nil {
			continue
		}
		delete(required, name) // the list may have it twice
		fields = append(fields, requiredName(name, schema.file.At(item.Line)))
	}
	return fields
}

// maxDefaultDepth is through how many references and members a default is looked for. It ends a cycle.
const maxDefaultDepth = 3

// defaultOf finds the default of a schema: its own, that of what it refers to, or that of its one
// member besides null, as in {anyOf: [{type: number, default: 1}, {type: "null"}]}.
func (r *Reader) defaultOf(schema cursor, depth int) *shape.Value {
	if own := schema.Value.Entry("default"); own.Value != nil {
		return &shape.Value{V: own.Value.Value(), At: schema.file.At(own.Line)}
	}
	if depth == 0 {
		return nil
	}
	if schema.Value.Get("$ref") != nil {
		// A broken reference is reported by the property's shape.
		if target, err := r.follow(schema, "$ref"); err == nil {
			return r.defaultOf(target, depth-1)
		}
	}

	var members []doc.Entry
	for _, keyword := range []string{"allOf", "oneOf", "anyOf"} {
		for _, member := range schema.Value.Get(keyword).Items() {
			if !isNullSchema(member) {
				members = append(members, member)
			}
			if len(members) > 1 {
				return nil // at once, since each field of a large union may refer to it
			}
		}
	}
	if members == nil {
		return nil
	}
	return r.defaultOf(schema.enter(members[0]), depth-1)
}

// requiredName is a field of which only that much is said.
func requiredName(name string, at shape.Place) shape.Field {
	return shape.Field{Name: name, Shape: shape.Plain(shape.Any, at), Required: true, NameOnly: true, At: at}
}

// descriptionOf is a property's description. One that may be null often has it on its first variant.
func descriptionOf(property *doc.Node) string {
	description := property.Get("description").Str()
	for _, keyword := range unionKeywords {
		if variants := property.Get(keyword).Items(); description == "" && len(variants) > 0 {
			description = variants[0].Value.Get("description").Str()
		}
	}
	return description
}
