package typescript

import (
	"evidence/internal/read/syntax"
	"evidence/internal/shape"
)

// Some types are not JSON, and JSON.stringify makes something else of them. Among types they stay
// unknown, so that `string extends Date` is not taken to hold. Only their shapes are what is written.

// writtenAs returns an unknown type that is another one on the wire.
func writtenAs(wire *term, at shape.Place, why string) *term {
	v := unknownVariant(at, "%s", why)
	v.onWire = wire.variants()[0]
	return termOf(v)
}

// functionType returns the type of a function. In the user's source, a member that holds one is left out.
func (r *reader) functionType(at shape.Place) *term {
	const why = "it is a function"
	if !r.readsCode() {
		return unknownType(at, why)
	}
	return writtenAs(plain(undefined, at), at, why)
}

func dateTime(at shape.Place) *term {
	return limited(shape.String, shape.Limits{Format: "date-time"}, at)
}

// runtimeType returns one of the language's own types that JSON does not have, or nil for any other name.
func (r *reader) runtimeType(name string, at shape.Place) *term {
	why := "it is a " + name + ", which JSON does not have"
	switch {
	case !r.readsCode():
		return nil
	case name == "Function":
		return r.functionType(at)
	case name == "Date" && r.encodes():
		return writtenAs(dateTime(at), at, why)
	}

	switch name {
	case "Date", "Map", "Set", "RegExp", "Uint8Array", "Buffer", "Blob", "File":
		return unknownType(at, "%s", why)
	}
	return nil
}

// elementType returns the type that an array's elements have on the wire. JSON.stringify writes null for undefined.
func (r *reader) elementType(t *term, at shape.Place) *term {
	if !r.encodes() {
		return t
	}
	return t.mapVariants(at, func(v *variant) *term {
		if v.Type == undefined {
			return plain(shape.Null, v.At)
		}
		return termOf(v)
	})
}

// unlessSerialized returns an object's term, or an unknown if its body gives it a toJSON that decides what is written.
func (r *reader) unlessSerialized(t *term, body *syntax.Node, e *env) *term {
	if !r.encodes() {
		return t
	}
	for _, n := range body.Parts() {
		if unquoted(n.Get("name")) == "toJSON" && !hasToken(n, "static") {
			v := unknownVariant(e.at(n), "its toJSON decides what is written")
			v.hasToJSON = true
			return termOf(v)
		}
	}
	return t
}

// hasToJSON reports whether a type is unknown because of its toJSON, which all that extend it have too.
func (t *term) hasToJSON() bool {
	v := t.only(shape.Unknown)
	return v != nil && v.hasToJSON
}

// returnedValue returns what f returns if a type is ReturnType<typeof f>, and nil for any other type.
func (r *reader) returnedValue(n *syntax.Node, e *env) *thunk {
	query := part(n.Get("type_arguments"), 0)
	if n.Get("name").Str() != "ReturnType" || !query.Is("type_query") {
		return nil
	}
	return lazyValue(e.at(n), func() *value { return r.schemaBehind(r.evaluate(part(query, 0), e)) })
}
