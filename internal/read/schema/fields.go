package schema

import "evidence/internal/shape"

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
		fields = append(fields, shape.Field{
			Name:       entry.Key,
			Shape:      r.shapeOf(property),
			Required:   required[entry.Key],
			ReadOnly:   marked.has(readOnly),
			WriteOnly:  marked.has(writeOnly),
			LooseMark:  marked.has(besideRef),
			Deprecated: marked.has(deprecated),
			At:         property.at(),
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

// requiredName is a field of which only that much is said.
func requiredName(name string, at shape.Place) shape.Field {
	return shape.Field{Name: name, Shape: shape.Plain(shape.Any, at), Required: true, NameOnly: true, At: at}
}
