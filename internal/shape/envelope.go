package shape

import (
	"slices"

	"evidence/eventmap"
)

// IsEnvelope reports whether a root declares the whole events of a stream, with their data as one field.
func IsEnvelope(root *Shape, stream string) bool {
	keys := []string{eventmap.EventKey, eventmap.DataKey, "id", "retry"}
	if stream == eventmap.EventStream {
		keys = append(keys, eventmap.ExceptionKey)
	}
	isNoEnvelope := func(object *Alt) bool {
		_, hasData := object.Field(eventmap.DataKey)
		isOther := func(field Field) bool { return !slices.Contains(keys, field.Name) }
		return !hasData || slices.ContainsFunc(object.Fields, isOther)
	}
	objects := root.Objects()
	return len(objects) > 0 && !slices.ContainsFunc(objects, isNoEnvelope)
}

// AsEvents gives the frames in which a binary event stream carries a union whose variants are told by their one key:
//
//	{word: Word} | {busy: Busy}    gives    {event: "word", data: Word} | {event: "busy", exception: true, data: Busy}
//
// Here busy is [Field.Thrown]. It returns nil for any other shape.
func AsEvents(union *Shape) *Shape {
	var frames []*Alt
	for _, variant := range union.Alts() {
		isRuledOut := func(f Field) bool { return f.Shape != nil && f.Shape.Empty() }
		members := slices.DeleteFunc(slices.Clone(variant.Fields), isRuledOut)
		if len(members) != 1 || !members[0].Required {
			return nil
		}
		frames = append(frames, eventOf(members[0]))
	}
	if frames == nil {
		return nil
	}
	return Of(frames...)
}

func eventOf(member Field) *Alt {
	constant := func(name string, value any) Field {
		return Field{Name: name, Shape: Enum(Value{V: value, At: member.At}), Required: true, At: member.At}
	}
	frame := &Alt{Type: Object, At: member.At, Closed: true, Fields: []Field{constant(eventmap.EventKey, member.Name)}}
	if member.Thrown {
		frame.Fields = append(frame.Fields, constant(eventmap.ExceptionKey, true))
	}
	member.Name = eventmap.DataKey
	frame.Fields = append(frame.Fields, member)
	return frame
}
