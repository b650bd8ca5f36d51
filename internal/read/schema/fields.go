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
		fields = append(fields, shape.Field{
			Name:     entry.Key,
			Shape:    r.shapeOf(property),
			Required: required[entry.Key],
			// This only excuses a request from a required field, so other fields do not need it.
			ReadOnly: required[entry.Key] && r.isReadOnly(property),
			At:       property.at(),
		})
	}

	for _, item := range requiredList {
		name := item.Value.Str()
		if !required[name] || properties.Get(name) != nil {
			continue
		}
		delete(required, name) // the list may have it twice
		at := schema.file.At(item.Line)
		fields = append(fields, shape.Field{
			Name:     name,
			Shape:    shape.Plain(shape.Any, at),
			Required: true,
			NameOnly: true,
			At:       at,
		})
	}
	return fields
}

// isReadOnly reports whether a property, or the schema that it refers to, is
// marked as sent in replies only.
func (r *Reader) isReadOnly(property cursor) bool {
	if property.Value.Get("readOnly").True() {
		return true
	}
	target, err := r.dereference(property)
	return err == nil && target.Value.Get("readOnly").True()
}
