package shape

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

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

// IsContainer reports whether values of the type hold other values.
func (t Type) IsContainer() bool {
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

	// These are for the user's own types. Named is constants that the code has names for, as Go has
	// for an enum, though the type allows other values too. Unset marks the null that is written for
	// a value which was never set, such as a nil slice. Nobody has chosen to send that null.
	Named []Value
	Unset bool

	// These describe an object.
	Fields     []Field
	Patterns   []KeyPattern // they hold for every key that matches, a field's too
	Extra      *Shape       // the values of keys that are no field and match no pattern; nil when nothing is said
	Closed     bool         // such other keys are forbidden
	Literal    bool         // it spells out a constant object, which declares no keys for a [Constraint]
	Sealed     bool         // it is closed by a [Constraint], which may also allow another variant's keys
	Extensible bool         // upstream says in so many words that they are allowed
	FoldsCase  bool         // a key selects a field in any letter case, as in Go's decoder
	Open       bool         // it has more fields, which the reader could not work out

	// These describe an array.
	Items *Shape            // nil when nothing is said
	Slots map[string]*Shape // elements with a shape of their own, by index or eventmap.Each

	// Implied marks an object or an array whose type was inferred from its
	// keywords, as when a JSON Schema has "properties" and no "type". It does not
	// rule out values of other types.
	Implied bool

	Why   string           // why it is Unknown or Open
	Fault *finding.Finding // set by [Broken]: the error for any claim that meets it

	// StandsFor is set on an Unknown whose values the judge can check all the same. Only
	// the map, which must stay as it was released, still calls their type unknown.
	StandsFor *Shape

	fieldIndex map[string]int // positions in Fields, built when a large object is first searched
}

// Value is a constant, and where upstream names it.
type Value struct {
	V  any
	At Place
}

// KeyPattern gives a shape to the values of the keys that match a regular expression.
type KeyPattern struct {
	Pattern string
	Shape   *Shape
	At      Place
}

// Field is a declared key of an object. [Alt.Child] uses it for an array's
// element too.
type Field struct {
	Name     string
	Shape    *Shape
	Required bool

	// Description is what upstream says of the field in prose, if the reader keeps that. No verdict rests on it.
	Description string

	// OtherName is a second key under which upstream reads the field, as a protobuf parser
	// takes top_k for topK. It is valid in a value, and no claim may use it.
	OtherName string

	// ReadOnly marks a field that is sent in replies only, and so is never
	// required of a request.
	ReadOnly bool

	// WriteOnly marks a field that is sent in requests only. No reply has it.
	WriteOnly bool

	// LooseMark says that ReadOnly or WriteOnly stands where its schema's dialect ignores it. The
	// field is still not required in the other direction, but a claim on it does not fail.
	LooseMark bool

	// Deprecated marks a field that upstream still has, and advises against.
	Deprecated bool

	// Thrown marks a member of a union of events that is sent as an exception. See [AsEvents].
	Thrown bool

	// Default is the value that upstream takes if the field is left out. It is nil if upstream names none.
	Default *Value

	// DropsZero marks a field of the user's that is left out when it is false, 0 or empty, so
	// that such a value cannot be sent. Go's omitempty does that.
	DropsZero bool

	// NameOnly marks a field that is known only from a list of required names. In
	// an intersection, the other side's declaration of it is the one that counts.
	NameOnly bool

	// Tentative marks a field whose declaration holds for some objects only, as when it
	// depends on an if. It shows that the path exists, and says nothing sure of the value.
	Tentative bool
	Branches  []Branch // those declarations, if it is an if that they depend on

	// Mapped is set on a tag whose values the reader took from a table of variants,
	// such as a discriminator's. It holds every value in that table. See [mappedTag].
	Mapped map[string]bool

	// Inherited is what such a tag allowed before the table narrowed it. A writer that leaves
	// the tag to its caller is held to that, since it has chosen no variant.
	Inherited *Shape

	At Place
}

// isAlwaysSent reports whether every object has the field, in both directions.
func (f Field) isAlwaysSent() bool { return f.Required && !f.ReadOnly && !f.WriteOnly }

// maxScannedFields is the size up to which scanning an object's fields is
// cheaper than building an index of them.
const maxScannedFields = 16

// Field finds a declared key.
func (a *Alt) Field(name string) (Field, bool) {
	if field, ok := a.exactField(name); ok || !a.FoldsCase {
		return field, ok
	}
	for _, field := range a.Fields {
		if strings.EqualFold(field.Name, name) {
			return field, true
		}
	}
	return Field{}, false
}

func (a *Alt) exactField(name string) (Field, bool) {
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

// AnswersTo reports whether a field also takes its value from a key other than its name. That may be the name
// in another letter case. Or it is an alias, which a reader gives as a pattern in the field's own place.
func (a *Alt) AnswersTo(name, key string) bool {
	if selected, ok := a.Field(key); ok {
		return selected.Name == name
	}
	field, _ := a.Field(name)
	return slices.ContainsFunc(a.Patterns, func(alias KeyPattern) bool {
		return alias.At == field.At && matchPattern(alias.Pattern, key) == Yes
	})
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

// elementAt is the shape of the element with an index, or nil if nothing is said.
func (a *Alt) elementAt(index int) *Shape {
	if a.Slots == nil {
		return a.Items
	}
	return cmp.Or(a.Slots[strconv.Itoa(index)], a.Slots[eventmap.Each], a.Items)
}

// EndsBefore reports whether an array's maximum length leaves no room for the element with an index.
func (a *Alt) EndsBefore(index int) bool {
	return Tighter(a.Limits.MaxItems, numberOf(index+1), UpperBound)
}

// tupleLength is the index from which all elements have the same shape.
func (a *Alt) tupleLength() int {
	length := 0
	for name := range a.Slots {
		if index, ok := parseIndex(name); ok {
			length = max(length, index+1)
		}
	}
	return length
}

// ValueOf is what an object allows under a key, by its field, by its patterns, or
// as one of its other keys. It is nil if nothing is said.
func (a *Alt) ValueOf(key string) *Shape {
	var shapes []*Shape
	if field, ok := a.Field(key); ok && field.Tentative {
		shapes = append(shapes, nil)
	} else if ok && !field.NameOnly {
		shapes = append(shapes, field.Shape)
	}
	for _, pattern := range a.Patterns {
		switch matchPattern(pattern.Pattern, key) {
		case Yes:
			shapes = append(shapes, pattern.Shape)
		case CannotTell:
			shapes = append(shapes, Unresolved(pattern.At, unreadablePattern(pattern.Pattern)))
		}
	}
	if shapes == nil {
		return a.otherValues()
	}
	return Intersection(shapes...)
}

func (a *Alt) hasFields() bool { return len(a.Fields) > 0 }

// IsClosed reports whether an object itself allows no keys besides those of its fields and its patterns.
func (a *Alt) IsClosed() bool { return a.Closed && a.Extra == nil }

// InvitesOtherKeys reports whether upstream says that an object may have keys beside its fields and its patterns.
func (a *Alt) InvitesOtherKeys() bool { return a.Extensible || a.Extra != nil }

// otherValues is what an object allows under a key that it does not name.
func (a *Alt) otherValues() *Shape {
	switch {
	case a.Open:
		return Unresolved(a.At, a.Why)
	case a.IsClosed():
		return Of()
	}
	return a.Extra
}

// describesKey reports whether a key is one of the object's own fields, or may match one of its patterns.
func (a *Alt) describesKey(key string) bool {
	if field, ok := a.Field(key); ok && !field.NameOnly {
		return true
	}
	return slices.ContainsFunc(a.Patterns, func(p KeyPattern) bool { return matchPattern(p.Pattern, key) != No })
}

// Forbids reports whether the alternative is an object that is closed to a key.
func (a *Alt) Forbids(key string) bool {
	takesNoOthers := a.Sealed || a.IsClosed()
	return takesNoOthers && !a.Open && !a.describesKey(key)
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
