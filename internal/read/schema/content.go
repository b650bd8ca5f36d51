package schema

import (
	"regexp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// content gives the shapes of a request body or a response, by media type. For a
// stream that is the shape of one frame. It is nil for a media type with no schema.
func (r *Reader) content(op operation, owner cursor) map[string]*shape.Shape {
	if isSwagger(op.top) {
		return r.swaggerContent(op, owner)
	}
	content := map[string]*shape.Shape{}
	for _, entry := range owner.Value.Get("content").Pairs() {
		media, err := r.dereference(owner.enter(entry))
		if err != nil {
			content[entry.Key] = shape.Broken(faultOf(err))
			continue
		}
		content[entry.Key] = r.frameShape(op, media, shape.StreamOf(entry.Key))
	}
	return content
}

// mediaSchema is the shape of the whole content of a media type, or nil if it has no schema.
func (r *Reader) mediaSchema(media cursor) *shape.Shape {
	media, err := r.dereference(media)
	if err != nil {
		return shape.Broken(faultOf(err))
	}
	return r.shapeOf(media.get("schema"))
}

// beforeStreams matches the versions of OpenAPI that have no rule for the schema of a stream.
var beforeStreams = regexp.MustCompile(`^3(\.[01](\.|$)|$)`)

// frameShape is the shape of one frame of a media type, or nil if it has no schema.
//
// Since OpenAPI 3.2, itemSchema describes one item of a stream, and schema describes all
// of them as an array. Earlier specs, and later ones out of habit, put one frame in schema.
func (r *Reader) frameShape(op operation, media cursor, stream string) *shape.Shape {
	item := media.get("itemSchema")
	schema := media.get("schema")
	isStream := stream == eventmap.SSE || stream == eventmap.NDJSON
	switch {
	case item.Value != nil:
		return shape.Ref("", item.at(), func() *shape.Shape { return r.itemFrame(item, stream) })
	case schema.Value == nil || !isStream:
		return r.shapeOf(schema)
	}

	hasRule := !isSwagger(op.top) && !beforeStreams.MatchString(op.top.Value.Get("openapi").Text)
	return shape.Ref("", schema.at(), func() *shape.Shape {
		whole := r.shapeOf(schema)
		listsItems := hasRule && whole.TypeName() == string(shape.Array)
		switch {
		case listsItems:
			return r.elementFrames(schema, stream)
		case stream == eventmap.SSE && hasOnlyEventFields(whole) && r.embedsContent(schema):
			return r.eventData(schema)
		}
		return whole
	})
}

// elementFrames is the frames of a stream that is described as an array.
func (r *Reader) elementFrames(array cursor, stream string) *shape.Shape {
	frames := r.extract(array, func(part cursor) *shape.Shape {
		var members []*shape.Shape
		for _, entry := range part.Value.Get("prefixItems").Items() {
			members = append(members, r.itemFrame(part.enter(entry), stream))
		}
		if items := part.get("items"); isSchema(items.Value) {
			members = append(members, r.itemFrame(items, stream))
		}
		if members == nil {
			return nil
		}
		return shape.Union(members...)
	})
	return orUndescribed(frames, array)
}

// itemFrame is the frame in one item of a stream. A line of JSON is the frame itself,
// while a server-sent event has the frame as its data.
func (r *Reader) itemFrame(item cursor, stream string) *shape.Shape {
	if stream == eventmap.SSE && (hasOnlyEventFields(r.shapeOf(item)) || r.embedsContent(item)) {
		return r.eventData(item)
	}
	return r.shapeOf(item)
}

// eventFields are all the fields that a server-sent event can have.
var eventFields = []string{"event", "data", "id", "retry"}

// hasOnlyEventFields reports whether a shape can be that of a server-sent event. If it has
// other fields, its author has described the event's data in its place.
func hasOnlyEventFields(s *shape.Shape) bool {
	for _, variant := range s.Objects() {
		for _, field := range variant.Fields {
			if !slices.Contains(eventFields, field.Name) {
				return false
			}
		}
	}
	return len(s.Objects()) > 0
}

// embedsContent reports whether an event's data has a contentSchema in some variant.
func (r *Reader) embedsContent(event cursor) bool {
	found := false
	r.extract(event, func(part cursor) *shape.Shape {
		return r.extract(part.get("properties").get("data"), func(data cursor) *shape.Shape {
			found = found || data.Value.Get("contentSchema") != nil
			return nil
		})
	})
	return found
}

// eventData is the JSON in the data of a server-sent event. For
//
//	oneOf:
//	  - properties: {event: {const: word}, data: {type: string, contentSchema: Word}}
//	  - properties: {event: {const: end}, data: End}
//	  - properties: {data: {const: "[DONE]"}}
//
// that is Word | End. The first is the standard's way, and the second is common among
// generators. A fixed text, as in the third, is no frame.
func (r *Reader) eventData(event cursor) *shape.Shape {
	frames := r.extract(event, func(part cursor) *shape.Shape {
		data := part.get("properties").get("data")
		declared := r.shapeOf(data)
		if len(declared.Objects()) > 0 || declared.TypeName() == string(shape.Array) {
			return declared
		}
		return r.extract(data, r.embeddedJSON)
	})
	return orUndescribed(frames, event)
}

// embeddedJSON is what a string's own keywords say of the JSON in it, or nil if they say nothing.
func (r *Reader) embeddedJSON(text cursor) *shape.Shape {
	if hasAny(text.Value, "const", "enum") {
		return shape.Of()
	}
	return r.shapeOf(text.get("contentSchema"))
}

const whyUndescribed = "the stream's schema does not describe the JSON in a frame"

// orUndescribed stands an object with no known fields in for frames that a schema is silent on.
func orUndescribed(frames *shape.Shape, schema cursor) *shape.Shape {
	if frames != nil && !frames.Empty() {
		return frames
	}
	return shape.Of(&shape.Alt{Type: shape.Object, At: schema.at(), Open: true, Why: whyUndescribed})
}
