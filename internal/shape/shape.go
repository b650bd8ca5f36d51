// Package shape is the one model of wire data. Readers build shapes, and
// nothing after them knows a file format.
//
// A Shape is a lazy expression of unions, intersections and references. Alts
// works it out one level deep, so a large or recursive schema costs only what
// is looked at. Shapes are not safe for concurrent use.
package shape

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"

	"evidence/eventmap"
	"evidence/internal/finding"
)

// Place is where upstream declares something.
type Place = finding.Place

// Type is the type of one alternative.
type Type string

// The types.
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

// Alt is one alternative of a shape. It is not changed once a shape holds it.
type Alt struct {
	Type Type
	At   Place
	Name string // upstream's name for it, for people only

	Values []Value // every value allowed; nil when any of the type is
	Except []any   // values that are ruled out
	Limits Limits

	Fields []Field
	Extra  *Shape // the values of other keys; nil when nothing is said
	Closed bool   // other keys are forbidden
	Open   bool   // it has more fields, which the reader could not work out

	Items *Shape            // nil when nothing is said
	Slots map[string]*Shape // elements with a shape of their own, by index or eventmap.Each

	// Implied marks an object or array that was told by its keywords alone. In
	// an intersection it does not rule out other types.
	Implied bool

	Why   string           // why it is Unknown or Open
	Fault *finding.Finding // an Unknown that is an error for any claim that meets it

	index map[string]int
}

// Value is a constant.
type Value struct {
	V  any
	At Place
}

// Limits are bounds on a value. An empty one is absent.
type Limits struct {
	Min, Max             json.Number
	AboveMin, BelowMax   bool // the bound itself is excluded
	MinLength, MaxLength json.Number
	MinItems, MaxItems   json.Number
	Pattern, Format      string
}

// Field is a declared key of an object.
type Field struct {
	Name     string
	Shape    *Shape
	Required bool
	ReadOnly bool // sent in replies only, so never required of a request
	Listed   bool // known only from a list of required names
	Fallback bool // a tag that yields to constants which the variant declares itself
	At       Place
}

// Shape is a set of JSON values.
type Shape struct {
	id      uint64
	op      op
	members []*Shape
	name    string
	at      Place
	load    func() *Shape
	meets   map[string]*Shape // the intersections that this shape leads, by their members

	alts  []*Alt
	done  bool
	same  *Shape // the shape whose alternatives it shares
	known *facts
	busy  bool // it is being worked out
}

type op uint8

const (
	opAlts op = iota
	opUnion
	opAll
	opRef
)

var ids atomic.Uint64

// Of is the shape with the given alternatives. With none, no value fits it.
func Of(alts ...*Alt) *Shape { return &Shape{id: ids.Add(1), alts: alts, done: true} }

// Plain is every value of a type.
func Plain(t Type, at Place) *Shape { return Of(&Alt{Type: t, At: at}) }

// ArrayOf is an array of items.
func ArrayOf(items *Shape, at Place) *Shape { return Of(&Alt{Type: Array, Items: items, At: at}) }

// Enum is the shape of the given constants.
func Enum(values ...Value) *Shape {
	alts := make([]*Alt, len(values))
	for i, v := range values {
		alts[i] = &Alt{Type: Type(eventmap.TypeOf(v.V)), At: v.At}
		if object, ok := v.V.(map[string]any); ok {
			for _, key := range slices.Sorted(maps.Keys(object)) {
				alts[i].Fields = append(alts[i].Fields, Field{Name: key, Shape: Enum(Value{object[key], v.At}), Required: true, At: v.At})
			}
			alts[i].Closed = true
		} else if v.V != nil {
			alts[i].Values = []Value{v}
		}
	}
	return Of(tidy(alts)...)
}

// Unsure is what a reader gives for something that it cannot work out.
func Unsure(at Place, why string) *Shape { return Of(&Alt{Type: Unknown, At: at, Why: why}) }

// Broken is an unknown that fails every claim that needs it.
func Broken(f finding.Finding) *Shape {
	return Of(&Alt{Type: Unknown, At: f.Upstream, Why: f.Message, Fault: &f})
}

// Ref is a shape that is loaded when it is first needed. A name, if given, is
// that of a declaration.
func Ref(name string, at Place, load func() *Shape) *Shape {
	return &Shape{id: ids.Add(1), op: opRef, name: name, at: at, load: load}
}

// Union is the values that fit any member.
func Union(members ...*Shape) *Shape {
	if len(members) == 1 {
		return members[0]
	}
	return &Shape{id: ids.Add(1), op: opUnion, members: members}
}

// All is the values that fit every member; nil members are left out. The same
// members give the same shape, so that a walk over recursive shapes ends.
func All(members ...*Shape) *Shape {
	var flat []*Shape
	for _, m := range members {
		parts := []*Shape{m}
		if m != nil && m.op == opAll {
			parts = m.members
		}
		for _, p := range parts {
			if p != nil && !slices.Contains(flat, p) {
				flat = append(flat, p)
			}
		}
	}
	switch len(flat) {
	case 0:
		return nil
	case 1:
		return flat[0]
	}
	var key []byte
	for _, m := range flat {
		key = append(strconv.AppendUint(key, m.id, 36), ' ')
	}
	lead := slices.MaxFunc(flat, func(a, b *Shape) int { return cmp.Compare(a.id, b.id) })
	if lead.meets == nil {
		lead.meets = map[string]*Shape{}
	}
	if lead.meets[string(key)] == nil {
		lead.meets[string(key)] = &Shape{id: ids.Add(1), op: opAll, members: flat}
	}
	return lead.meets[string(key)]
}

// Field finds a declared key.
func (a *Alt) Field(name string) (Field, bool) {
	if len(a.Fields) > 16 {
		if a.index == nil {
			a.index = make(map[string]int, len(a.Fields))
			for i, f := range a.Fields {
				a.index[f.Name] = i
			}
		}
		if i, ok := a.index[name]; ok {
			return a.Fields[i], true
		}
		return Field{}, false
	}
	for _, f := range a.Fields {
		if f.Name == name {
			return f, true
		}
	}
	return Field{}, false
}

// Copy is a copy that may be changed.
func (a *Alt) Copy() *Alt {
	c := *a
	c.Fields, c.index = slices.Clone(a.Fields), nil
	return &c
}

// With is a copy in which f replaces the field of its name, or is added.
func (a *Alt) With(f Field) *Alt {
	c := a.Copy()
	if i := slices.IndexFunc(c.Fields, func(x Field) bool { return x.Name == f.Name }); i >= 0 {
		c.Fields[i] = f
	} else {
		c.Fields = append(c.Fields, f)
	}
	return c
}

// Vague reports whether the alternative says nothing of a value's type.
func (a *Alt) Vague() bool { return a.Type == Any || a.Type == Unknown }

// Lists finds v among the alternative's constants.
func (a *Alt) Lists(v any) (Value, bool) {
	for _, x := range a.Values {
		if eventmap.Equal(x.V, v) {
			return x, true
		}
	}
	return Value{}, false
}

// Takes reports whether values of type t are of the alternative's type.
func (a *Alt) Takes(t Type) bool {
	return a.Vague() || a.Type == t || a.Type == Number && t == Integer
}
