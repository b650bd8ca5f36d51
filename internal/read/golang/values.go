package golang

import (
	"encoding/json"
	"go/constant"
	"strconv"

	"evidence/internal/shape"
)

// value is what is known of a Go value. Mostly that is its type. Inside a marshalling method it can be more:
//
//	&struct{ Type string; Note *string; *alias }{Type: "text", alias: (*alias)(&t)}
//
// This pointer is set. Of the struct inside it, Type is a constant, Note is zero and alias is set.
type value struct {
	typ *goType // nil if not even that is known
	at  shape.Place

	constant   constant.Value
	isUntyped  bool // it is a constant that takes the type of wherever it is put
	isComputed bool // it is a constant that comes of shifts or products, as flags and units do

	isZero    bool // it is the zero value of its type
	isSet     bool // it is not nil, or is a constant other than zero
	isChanged bool // the method may assign to it

	inner  *value           // what a pointer points to, or an interface holds
	fields map[string]value // of a struct's literal; a field that is not listed is zero
	object *mapLiteral
}

// mapLiteral is a map that a method spells out key by key.
type mapLiteral struct {
	entries      []entry
	hasOtherKeys bool // it is also given keys that are not constants
}

// entry is a constant key of a map, and a value that it is given.
type entry struct {
	key     string
	value   value
	isThere bool // it is in the literal, and not assigned later
	at      shape.Place
}

// isOnlyTyped reports whether nothing is known of the value that its type does not say.
func (v value) isOnlyTyped() bool {
	hasParts := v.inner != nil || v.fields != nil || v.object != nil
	isKnownAsAWhole := v.constant != nil || v.isZero || v.isSet
	return !isKnownAsAWhole && !hasParts
}

// kindOf is the kind of a value's underlying type.
func (r *reader) kindOf(v value) kind {
	if v.typ == nil {
		return kindUnknown
	}
	return r.underlying(v.typ).kind
}

// pointee is what a pointer to elem points to.
func (v value) pointee(elem *goType) value {
	if v.inner == nil {
		return value{typ: elem, isChanged: v.isChanged}
	}
	return *v.inner
}

// field is a field of a struct, or of the struct that a pointer points to.
func (v value) field(f structField) value {
	if v.inner != nil {
		v = *v.inner
	}
	if given, ok := v.fields[f.name]; ok {
		return given
	}
	isLeftOut := v.fields != nil || v.isZero && v.typ.kind != kindPointer
	return value{typ: f.typ, at: f.at, isZero: isLeftOut, isChanged: v.isChanged}
}

// zeroes has the JSON of the zero value of each basic type.
var zeroes = map[shape.Type]any{
	shape.Boolean: false,
	shape.Integer: json.Number("0"),
	shape.Number:  json.Number("0"),
	shape.String:  "",
}

// asJSON is what is written for a value of a basic type, if the value is known.
func (v value) asJSON(basic *goType) (any, bool) {
	if v.isZero {
		return zeroes[basic.jsonType()], true
	}
	if v.constant == nil {
		return nil, false
	}

	kind := v.constant.Kind()
	switch basic.jsonType() {
	case shape.Boolean:
		return constant.Val(v.constant), kind == constant.Bool
	case shape.String:
		return constant.Val(v.constant), kind == constant.String
	case shape.Integer:
		integer := constant.ToInt(v.constant)
		return json.Number(integer.ExactString()), integer.Kind() == constant.Int
	}
	if !isNumeric(v.constant) {
		return nil, false
	}
	number, _ := constant.Float64Val(v.constant)
	text := strconv.FormatFloat(number, 'g', -1, 64)
	return json.Number(text), json.Valid([]byte(text))
}
