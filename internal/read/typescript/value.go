package typescript

import (
	"cmp"
	"encoding/json"
	"slices"

	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// kind is what an expression comes to.
type kind uint8

const (
	unknowable kind = iota // its term says why
	nothing                // undefined
	aConstant
	aPattern
	aList
	aRecord
	aSchema
	aFunction
	aModule // a file, a namespace, or a part of a schema library
)

const (
	zero json.Number = "0"
	one  json.Number = "1"
)

// value is as much of an expression's value as can be known without running it.
type value struct {
	kind     kind
	at       shape.Place
	constant any
	items    []*thunk
	entries  []entry
	doubt    *variant // why a record may have more entries
	term     *term
	library  *library // that built the schema
	function site
	module   target

	frozen   bool  // it is `as const`
	declared *term // its type, where the code states one
	types    map[bool]*term
}

type entry struct {
	name  string
	value *thunk
	at    shape.Place
}

// thunk is a value that is worked out when it is first needed, so that a schema may hold itself.
type thunk struct {
	at    shape.Place
	load  func() *value
	value *value
}

func ready(v *value) *thunk { return &thunk{at: v.at, value: v} }

func (t *thunk) get() *value {
	if load := t.load; load != nil {
		t.load, t.value = nil, unknown(t.at, "it is defined in terms of itself")
		t.value = load()
	}
	return t.value
}

func (t *thunk) schema() *term { return later(t.at, func() *term { return t.get().schema() }) }

func constant(v any, at shape.Place) *value { return &value{kind: aConstant, constant: v, at: at} }

func failed(t *term, at shape.Place) *value { return &value{kind: unknowable, term: t, at: at} }

func unknown(at shape.Place, format string, args ...any) *value {
	return failed(unsure(at, format, args...), at)
}

// not is the term for a value that is not what the code needs it to be.
func (v *value) not(what string) *term {
	if v.kind == unknowable {
		return v.term
	}
	return unsure(v.at, "it is not %s", what)
}

func (v *value) schema() *term {
	if v.kind == aSchema {
		return v.term
	}
	return v.not("a zod or TypeBox schema")
}

// isSchema leaves out what only has a method of the same name as one of zod's, such as Math.max.
func (v *value) isSchema() bool { return v.kind == aSchema && (v.library != nil || !v.term.vague()) }

func (v *value) asConst() *value {
	c := *v
	c.frozen, c.types = true, nil
	return &c
}

func (v *value) as(t *term) *value {
	c := *v
	c.declared = t
	return &c
}

func (v *value) set(e entry) {
	if i := slices.IndexFunc(v.entries, func(x entry) bool { return x.name == e.name }); i >= 0 {
		v.entries[i] = e
	} else {
		v.entries = append(v.entries, e)
	}
}

// get is a record's entry, or nil.
func (v *value) get(name string) *value {
	if i := slices.IndexFunc(v.entries, func(x entry) bool { return x.name == name }); i >= 0 {
		return v.entries[i].value.get()
	}
	return nil
}

// mayHaveMore records that some of a record's entries cannot be known.
func (v *value) mayHaveMore(cause *variant) {
	if v.doubt == nil || v.doubt.Fault == nil && cause != nil && cause.Fault != nil {
		v.doubt = cause
	}
}

// object is the object whose members are what f makes of a record's entries.
func (v *value) object(f func(*thunk) *term) *term {
	object := newVariant(shape.Object, v.at)
	if v.kind != aRecord {
		object.open(v.not("an object literal").doubt())
	}
	for _, e := range v.entries {
		object.members = append(object.members, member{name: e.name, term: f(e.value), at: e.at})
	}
	if v.doubt != nil {
		object.open(v.doubt)
	}
	return object.done()
}

// schemas is the terms of a list of schemas. What is not a list is one unknown.
func (v *value) schemas() []*term {
	if v.kind != aList {
		return []*term{v.not("a list")}
	}
	terms := make([]*term, len(v.items))
	for i, item := range v.items {
		terms[i] = item.schema()
	}
	return terms
}

// choices is the union of the constants in a value: itself, a list's items or a record's values.
func (v *value) choices() *term {
	if v.kind != aList && v.kind != aRecord {
		return v.literal()
	}
	var terms []*term
	for _, item := range v.items {
		terms = append(terms, item.get().literal())
	}
	for _, e := range v.entries {
		terms = append(terms, e.value.get().literal())
	}
	if v.doubt != nil {
		terms = append(terms, of(v.doubt))
	}
	return union(v.at, terms...)
}

func (v *value) literal() *term {
	switch {
	case v.kind == aConstant:
		return literal(v.constant, v.at)
	case v.kind == aSchema && v.constant != nil:
		return v.term
	case v.kind == nothing:
		return plain(undefined, v.at)
	}
	return v.not("a constant")
}

func (v *value) number() json.Number {
	if v == nil {
		return ""
	}
	n, _ := v.constant.(json.Number)
	return n
}

// valueOf is the value of a declaration.
func (r *reader) valueOf(sym *symbol) *value {
	if sym.value == nil {
		sym.value = &thunk{at: sym.at, load: func() *value { return r.define(sym) }}
	}
	return sym.value.get()
}

func (r *reader) define(sym *symbol) *value {
	n, e := sym.variable, sym.scope.env
	switch {
	case sym.fault != nil:
		return failed(broken(sym.fault), sym.at)
	case n == nil:
		return &value{kind: aModule, at: sym.at, module: target{symbol: sym}}
	case n.Is("enum_declaration"):
		return r.enum(sym)
	case n.Is("function_declaration"):
		return &value{kind: aFunction, at: sym.at, function: site{n, e}}
	case !n.Is("variable_declarator") || sym.mutable:
		return unknown(sym.at, "%s is not a constant", sym.name)
	}
	v := unknown(sym.at, "%s is declared without its value", sym.name)
	if n.Get("value") != nil {
		v = r.evaluate(n.Get("value"), e)
	} else if annotated := part(n.Get("type"), 0); annotated.Is("literal_type") {
		v = r.evaluate(part(annotated, 0), e)
	}
	if v.kind == aSchema {
		c, t := *v, v.term
		c.term = later(sym.at, func() *term {
			// An object that a helper builds is declared here, and not in the helper.
			if object := t.only(shape.Object); object != nil && object.Name == "" && n.Get("value").Is("call_expression") {
				object.At = sym.at
			}
			return t.named(sym.name)
		})
		v = &c
	}
	if annotation := n.Get("type"); annotation != nil {
		v = v.as(r.typeAt(annotation, e))
	}
	return v
}

func (r *reader) valueAt(t target, name string, at shape.Place) *value {
	switch {
	case t.failure != nil:
		return failed(t.failure, at)
	case t.member != "":
		return r.property(r.valueOf(t.symbol), t.member, at)
	case t.symbol != nil:
		return r.valueOf(t.symbol)
	case t.found():
		return &value{kind: aModule, at: at, module: t}
	}
	return unknown(at, "the pinned files declare no constant %s", original(name))
}

// property is v.name.
func (r *reader) property(v *value, name string, at shape.Place) *value {
	var found *value
	switch v.kind {
	case unknowable:
		found = failed(v.term, at)
	case aModule:
		return r.valueAt(r.descend(v.module, []string{name}, aValue, trail{}), name, at)
	case aRecord:
		if found = v.get(name); found != nil && v.frozen {
			found = found.asConst()
		} else if found == nil && v.doubt != nil {
			found = failed(unsure(at, "%s", v.doubt.Why), at)
		}
	case aList:
		if i, err := json.Number(name).Int64(); err == nil && i >= 0 && i < int64(len(v.items)) {
			found = v.items[i].get()
		}
	case aSchema:
		found = v.inside(name, at)
	}
	if found == nil {
		found = unknown(at, "its property %s cannot be worked out", name)
	}
	if v.declared != nil {
		found = found.as(lookup(v.declared, literal(name, at), at))
	}
	return found
}

// propertyName is the key of a member or an entry, or else why it cannot be known.
func (r *reader) propertyName(n *syntax.Node, e *env) (string, *variant) {
	if n.Is("computed_property_name") {
		n = part(n, 0)
	} else if !n.Is("number") {
		return word(n), nil
	}
	v := r.evaluate(n, e)
	if name, ok := keyOf(v.constant); ok && v.kind == aConstant {
		return name, nil
	}
	return "", cmp.Or(v.not("a constant key").doubt(), unsure(v.at, "it is not a constant key").doubt())
}
