package shape

import (
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/finding"
)

// Type is the type of one alternative.
type Type string

// The types of JSON, and two for a value whose type is not declared.
const (
	Null    Type = "null"
	Boolean Type = "boolean"
	Integer Type = "integer"
	Number  Type = "number"
	String  Type = "string"
	Array   Type = "array"
	Object  Type = "object"
	Any     Type = "any"     // upstream allows every value
	Unknown Type = "unknown" // the reader could not work it out
)

// isContainer reports whether values of the type hold other values.
func (t Type) isContainer() bool {
	return t == Array || t == Object
}

// Alt is one alternative of a shape: values of a single type. An alternative
// that is an object is also called a variant.
//
// Shapes share their alternatives, so one must not be changed once a shape
// holds it. Use [Alt.Copy] or [Alt.With].
type Alt struct {
	Type Type
	At   Place
	Name string // upstream's name for it, for people only

	Values []Value // every value that is allowed; nil when any value of the type is
	Except []any   // values that are ruled out
	Limits Limits

	// These describe an object.
	Fields []Field
	Extra  *Shape // the values of other keys; nil when nothing is said
	Closed bool   // other keys are forbidden
	Open   bool   // it has more fields, which the reader could not work out

	// These describe an array.
	Items *Shape            // nil when nothing is said
	Slots map[string]*Shape // elements with a shape of their own, by index or eventmap.Each

	// Implied marks an object or an array whose type was inferred from its
	// keywords, as when a JSON Schema has "properties" and no "type". In an
	// intersection it does not rule out other types.
	Implied bool

	Why   string           // why it is Unknown or Open
	Fault *finding.Finding // set by [Broken]: the error for any claim that meets it

	fieldIndex map[string]int // positions in Fields, built when a large object is first searched
}

// Value is a constant, and where upstream names it.
type Value struct {
	V  any
	At Place
}

// Field is a declared key of an object. [Alt.Child] uses it for an array's
// element too.
type Field struct {
	Name     string
	Shape    *Shape
	Required bool

	// ReadOnly marks a field that is sent in replies only, and so is never
	// required of a request.
	ReadOnly bool

	// WriteOnly marks a field that is sent in requests only. No reply has it.
	WriteOnly bool

	// Deprecated marks a field that upstream still has, and advises against.
	Deprecated bool

	// NameOnly marks a field that is known only from a list of required names. In
	// an intersection, the other side's declaration of it is the one that counts.
	NameOnly bool

	// Fallback marks a tag whose value the reader inferred, as from a
	// discriminator. In an intersection it yields to constants that the variant
	// declares itself.
	Fallback bool

	At Place
}

// maxScannedFields is the size up to which scanning an object's fields is
// cheaper than building an index of them.
const maxScannedFields = 16

// Field finds a declared key.
func (a *Alt) Field(name string) (Field, bool) {
	if len(a.Fields) > maxScannedFields {
		return a.indexedField(name)
	}
	for _, field := range a.Fields {
		if field.Name == name {
			return field, true
		}
	}
	return Field{}, false
}

func (a *Alt) indexedField(name string) (Field, bool) {
	if a.fieldIndex == nil {
		a.fieldIndex = make(map[string]int, len(a.Fields))
		for i, field := range a.Fields {
			a.fieldIndex[field.Name] = i
		}
	}
	i, ok := a.fieldIndex[name]
	if !ok {
		return Field{}, false
	}
	return a.Fields[i], true
}

// Child is what one step of a path leads to: an object's field, or an array's
// element. An element counts as required.
func (a *Alt) Child(name string) (Field, bool) {
	switch {
	case a.Type == Object:
		// In a path, * always stands for an array's elements, and never for a key.
		field, ok := a.Field(name)
		return field, ok && name != eventmap.Each
	case a.Type == Array && IsElement(name):
		return a.element(name), true
	}
	return Field{}, false
}

// element describes an array's element as if it were a field.
func (a *Alt) element(name string) Field {
	s := a.Slots[name]
	if s == nil {
		s = a.Items
	}
	if s == nil {
		s = Plain(Any, a.At)
	}
	return Field{Name: name, Shape: s, Required: true, At: a.At}
}

// Children is every step that leads out of the alternative.
func (a *Alt) Children() []Field {
	if a.Type != Array {
		return a.Fields
	}
	var children []Field
	for _, name := range slices.Sorted(maps.Keys(a.Slots)) {
		slot, _ := a.Child(name)
		children = append(children, slot)
	}
	if a.Items != nil && a.Slots[eventmap.Each] == nil {
		children = append(children, a.element(eventmap.Each))
	}
	return children
}

// Copy is a copy that may be changed. It has a list of fields of its own, and
// shares its other lists and maps with the original.
func (a *Alt) Copy() *Alt {
	clone := *a
	clone.Fields = slices.Clone(a.Fields)
	clone.fieldIndex = nil
	return &clone
}

// With is a copy in which a field replaces the one of its name, or is added.
func (a *Alt) With(field Field) *Alt {
	clone := a.Copy()
	for i, old := range clone.Fields {
		if old.Name == field.Name {
			clone.Fields[i] = field
			return clone
		}
	}
	clone.Fields = append(clone.Fields, field)
	return clone
}

// withChild is [Alt.With] for an object or an array. In an array the child
// becomes a slot, so that the other elements keep their shape.
func (a *Alt) withChild(child Field) *Alt {
	if a.Type == Object {
		return a.With(child)
	}
	clone := a.Copy()
	clone.Slots = make(map[string]*Shape, len(a.Slots)+1)
	maps.Copy(clone.Slots, a.Slots)
	clone.Slots[child.Name] = child.Shape
	return clone
}

// Untyped reports whether the alternative says nothing of a value's type.
func (a *Alt) Untyped() bool {
	return a.Type == Any || a.Type == Unknown
}

// FindValue finds v among the alternative's constants.
func (a *Alt) FindValue(v any) (Value, bool) {
	for _, listed := range a.Values {
		if eventmap.Equal(listed.V, v) {
			return listed, true
		}
	}
	return Value{}, false
}

// Takes reports whether values of type t are of the alternative's type. Every
// integer is a number too.
func (a *Alt) Takes(t Type) bool {
	if a.Type == Number && t == Integer {
		return true
	}
	return a.Untyped() || a.Type == t
}
