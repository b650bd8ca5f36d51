package golang

import (
	"encoding/json"
	"slices"
	"strconv"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// writtenValue is [codeReader.written], with one shape for all values of a type where
// no more is known that matters. That is what ends a type that holds itself.
func (c *codeReader) writtenValue(v value, addressable bool) *shape.Shape {
	_, hasMethod := c.calledMethod(v.typ, marshalMethods, addressable)
	isAnyStruct := c.kindOf(v) == kindStruct && v.fields == nil
	if v.isOnlyTyped() || hasMethod || isAnyStruct {
		return c.wireShape(v.typ, addressable)
	}
	return c.written(v, addressable)
}

// written is the JSON that Marshal writes for a value.
func (c *codeReader) written(v value, addressable bool) *shape.Shape {
	t := v.typ
	underlying := c.underlying(t)
	if fault := c.faultOf(t); fault != nil {
		return shape.Broken(*fault)
	}
	if found, ok := c.calledMethod(t, marshalMethods, addressable); ok && underlying.kind != kindInterface {
		return c.writtenByMethod(t, found)
	}

	switch underlying.kind {
	case kindBasic:
		return c.writtenScalar(v, underlying)
	case kindStruct:
		return c.writtenStruct(v, underlying, addressable)
	case kindArray:
		return c.writtenArray(underlying, addressable)
	case kindInterface:
		return c.writtenInterface(v)
	case kindUnknown:
		return underlying.shape
	}

	switch {
	case v.isZero:
		return unsetNull(t.at)
	case v.isSet:
		return c.writtenBesidesNil(v, underlying)
	}
	return shape.Union(c.writtenBesidesNil(v, underlying), unsetNull(t.at))
}

// unsetNull is the null that is written for a nil.
func unsetNull(at shape.Place) *shape.Shape {
	return shape.Of(&shape.Alt{Type: shape.Null, Unset: true, At: at})
}

// writtenBesidesNil is what is written for a pointer, a slice or a map that is not nil.
func (c *codeReader) writtenBesidesNil(v value, underlying *goType) *shape.Shape {
	switch underlying.kind {
	case kindPointer:
		return c.writtenValue(v.pointee(underlying.elem), true)
	case kindSlice:
		_, hasMethod := c.calledMethod(underlying.elem, marshalMethods, true)
		if c.underlying(underlying.elem).isByte() && !hasMethod {
			return formattedString("byte", v.typ.at)
		}
		return shape.ArrayOf(c.wireShape(underlying.elem, true), v.typ.at)
	}

	if v.object != nil {
		return c.writtenMapLiteral(v)
	}
	if !c.mayBeKey(underlying.key) {
		return shape.Unresolved(underlying.at, whyKeys)
	}
	return shape.Of(&shape.Alt{Type: shape.Object, Extra: c.wireShape(underlying.elem, false), At: v.typ.at})
}

func (c *codeReader) writtenMapLiteral(v value) *shape.Shape {
	object := &shape.Alt{Type: shape.Object, At: v.at}
	if v.object.hasOtherKeys {
		object.Open = true
		object.Why = "its MarshalJSON adds keys that are not constants"
	}
	for _, e := range v.object.entries {
		field := shape.Field{Name: e.key, Shape: c.writtenValue(e.value, false), Required: e.isThere, At: e.at}
		if earlier, ok := object.Field(e.key); ok {
			earlier.Shape = shape.Union(earlier.Shape, field.Shape)
			field = earlier
		}
		object = object.With(field)
	}
	return shape.Of(object)
}

func (c *codeReader) writtenScalar(v value, underlying *goType) *shape.Shape {
	if v.typ.isJSONNumber() {
		return shape.Plain(shape.Number, v.typ.at)
	}
	if known, ok := v.asJSON(underlying); ok {
		return shape.Enum(shape.Value{V: known, At: v.at})
	}
	return shape.Of(c.scalar(v.typ, underlying))
}

func (c *codeReader) writtenArray(array *goType, addressable bool) *shape.Shape {
	list := &shape.Alt{Type: shape.Array, Items: c.wireShape(array.elem, addressable), At: array.at}
	if length, ok := c.lengthOf(array); ok {
		list.Limits.MinItems = json.Number(strconv.Itoa(length))
		list.Limits.MaxItems = list.Limits.MinItems
	}
	return shape.Of(list)
}

func (c *codeReader) writtenInterface(v value) *shape.Shape {
	switch {
	case v.isZero:
		return unsetNull(v.typ.at)
	case v.inner != nil:
		return c.writtenValue(*v.inner, false)
	case c.takesAnyValue(v.typ):
		return shape.Plain(shape.Any, v.typ.at)
	}
	return shape.Unresolved(v.typ.at, whyInterface)
}

func (c *codeReader) writtenStruct(v value, underlying *goType, addressable bool) *shape.Shape {
	object, winners, broken := c.flatten(v.typ, underlying)
	if broken != nil {
		return broken.shape
	}
	for _, winner := range winners {
		if field, ok := c.writtenField(v, winner, addressable); ok {
			// An embedded type that is unknown may have a field that takes the key from a promoted one.
			mayBeCancelled := object.Open && winner.owner.optional
			field.Required = field.Required && !mayBeCancelled
			object.Fields = append(object.Fields, field)
		}
	}
	return shape.Of(object)
}

// writtenField is the key that one of a struct's fields is written as. It reports false if it is always left out.
func (c *codeReader) writtenField(owner value, f candidate, addressable bool) (shape.Field, bool) {
	field := shape.Field{Name: f.key(), Required: true, Deprecated: f.deprecated, At: f.at}
	for _, step := range f.owner.way {
		owner = owner.field(step)
		if step.typ.kind != kindPointer {
			continue
		}
		if owner.isZero {
			return shape.Field{}, false
		}
		field.Required = field.Required && owner.isSet
		addressable = true
	}

	held := owner.field(f.structField)
	omits := c.omissionOf(f.structField)
	switch {
	case omits == omitsNothing:
	case omits == omitsByMethod:
		field.Required = false
	case held.isZero:
		return shape.Field{}, false
	case !c.isNeverEmpty(held):
		field.Required = false
		field.DropsZero = c.dropsZero(f.structField, omits, addressable)
		held.isSet = true // a nil is left out too
	}

	dropsZero := field.DropsZero
	field.Shape = shape.Ref("", f.at, func() *shape.Shape {
		if c.isQuotedWhenWritten(f.structField, addressable) {
			return c.writtenQuoted(f.structField, held)
		}
		if dropsZero {
			return withoutNamedZero(c.writtenValue(held, addressable))
		}
		return c.writtenValue(held, addressable)
	})
	return field, true
}

// omission is which values of a field its tag leaves out.
type omission uint8

const (
	omitsNothing  omission = iota
	omitsEmpty             // false, 0, "", nil, and a slice or a map of length 0
	omitsZero              // the zero value, so not an empty slice
	omitsByMethod          // it is up to the type, as when it has an IsZero
)

func (c *codeReader) omissionOf(f structField) omission {
	underlying := c.underlying(f.typ)
	_, hasIsZero := c.findMarshaler(f.typ.withoutPointer(), []string{"IsZero"})
	if f.tag.has("omitzero") && hasIsZero && underlying.kind != kindPointer {
		return omitsByMethod
	}

	canBeEmpty := underlying.kind != kindStruct
	if underlying.kind == kindArray {
		length, _ := c.lengthOf(underlying)
		canBeEmpty = length == 0
	}

	switch {
	case f.tag.has("omitempty") && canBeEmpty:
		return omitsEmpty
	case f.tag.has("omitzero"):
		return omitsZero
	}
	return omitsNothing
}

// isNeverEmpty reports whether a value is known to be one that no tag leaves out.
func (c *codeReader) isNeverEmpty(v value) bool {
	kind := c.kindOf(v)
	isEmptyOnlyIfZero := kind == kindBasic || kind == kindPointer || kind == kindInterface
	return v.isSet && isEmptyOnlyIfZero
}

// dropsZero reports whether a field that omits some values cannot send false, 0, "" or an empty list.
func (c *codeReader) dropsZero(f structField, omits omission, addressable bool) bool {
	_, hasMethod := c.calledMethod(f.typ, marshalMethods, addressable)
	if hasMethod || f.typ.isJSONNumber() || c.isQuotedWhenWritten(f, addressable) {
		return false // what is left out is not what would be written as a zero
	}
	switch c.underlying(f.typ).kind {
	case kindBasic:
		return true
	case kindSlice, kindMap:
		return omits == omitsEmpty
	}
	return false
}

// withoutNamedZero takes the name off a zero that is never sent, such as const RoleNone Role = "".
func withoutNamedZero(s *shape.Shape) *shape.Shape {
	alts := s.Alts()
	if len(alts) != 1 || alts[0].Named == nil {
		return s
	}
	isZero := func(named shape.Value) bool { return eventmap.Equal(named.V, zeroes[alts[0].Type]) }
	alt := alts[0].Copy()
	alt.Named = slices.DeleteFunc(slices.Clone(alt.Named), isZero)
	return shape.Of(alt)
}

// isQuotedWhenWritten reports whether the option string puts a field's value inside a string.
func (c *codeReader) isQuotedWhenWritten(f structField, addressable bool) bool {
	t := f.typ.withoutPointer()
	if !f.tag.has("string") || c.underlying(t).kind != kindBasic {
		return false
	}
	_, hasMethod := c.calledMethod(t, marshalMethods, addressable || f.typ.kind == kindPointer)
	return !hasMethod
}

func (c *codeReader) writtenQuoted(f structField, held value) *shape.Shape {
	text := shape.Plain(shape.String, f.at)
	if f.typ.kind == kindPointer && !held.isSet {
		return shape.Union(text, unsetNull(f.at))
	}
	return text
}
