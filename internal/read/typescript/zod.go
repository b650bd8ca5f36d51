package typescript

import (
	"encoding/json"
	"slices"
	"strings"

	"evidence/internal/shape"
)

// A zod schema is read by what it accepts, since that is what is on the wire:
// a default makes a member optional, and a transform changes nothing.

var zodPlain = map[string]shape.Type{
	"string": shape.String, "number": shape.Number, "float32": shape.Number, "float64": shape.Number,
	"int": shape.Integer, "int32": shape.Integer, "uint32": shape.Integer,
	"boolean": shape.Boolean, "null": shape.Null, "undefined": undefined, "void": undefined, "json": shape.Any,
}

// zodFormats maps the checks of a string to JSON Schema's formats, where it has one.
var zodFormats = map[string]string{
	"email": "email", "url": "uri", "httpUrl": "uri", "uuid": "uuid", "uuidv4": "uuid", "uuidv7": "uuid", "guid": "uuid",
	"datetime": "date-time", "date": "date", "time": "time", "duration": "duration", "ipv4": "ipv4", "ipv6": "ipv6",
	"base64": "", "base64url": "", "cuid": "", "cuid2": "", "ulid": "", "nanoid": "", "jwt": "", "emoji": "", "ip": "", "hostname": "",
}

// zodNeutral lists the methods that change neither a schema's types nor its keys.
var zodNeutral = strings.Fields(`describe meta register brand readonly refine superRefine refinement check overwrite
	transform pipe trim toLowerCase toUpperCase normalize lowercase uppercase startsWith endsWith includes
	finite safe multipleOf step openapi`)

// zodWrappers lists the methods that are also functions, with the schema as their first argument.
var zodWrappers = strings.Fields(`optional exactOptional nullable nullish nonoptional readonly array keyof
	extend pick omit partial required catchall pipe catch _default prefault`)

func (r *reader) zod(l *library, c call) *term {
	name := strings.TrimPrefix(c.name, "coerce.")
	if t, ok := zodPlain[name]; ok {
		return plain(t, c.at)
	}
	if format, ok := zodFormats[strings.TrimPrefix(name, "iso.")]; ok && name != "date" {
		return plain(shape.String, c.at).limit(c.at, func(v *variant) { v.Limits.Format = format })
	}
	switch name {
	case "any", "unknown":
		// Before version 4 their keys may be left out, and a bare import does not say which it is.
		if l.module == "zod" || l.module == "zod/v3" {
			return plain(shape.Any, c.at).or(undefined, c.at)
		}
		return plain(shape.Any, c.at)
	case "never":
		return of()
	case "literal", "enum", "nativeEnum":
		return c.arg(0).choices()
	case "object", "strictObject", "looseObject":
		fields := of(newVariant(shape.Object, c.at))
		if len(c.args) > 0 {
			fields = c.arg(0).object((*thunk).schema)
		}
		return fields.objects(c.arg(0).at, func(v *variant) { v.otherKeys(strings.TrimSuffix(name, "Object"), c) })
	case "union", "xor":
		return union(c.at, c.arg(0).schemas()...)
	case "discriminatedUnion":
		return union(c.at, c.arg(1).schemas()...)
	case "intersection":
		return r.meet(c.at, c.schema(0), c.schema(1))
	case "tuple":
		if c.arg(0).kind != aList {
			return c.arg(0).not("a list")
		}
		if rest := c.arg(1); rest.kind == aSchema || rest.kind == unknowable {
			return tupleOf(c.arg(0).schemas(), rest.term, c.at)
		}
		return tupleOf(c.arg(0).schemas(), nil, c.at)
	case "record", "partialRecord", "looseRecord":
		if second := c.arg(1).kind; second != aSchema && second != unknowable {
			return recordOf(plain(shape.String, c.at), c.schema(0), c.at)
		}
		if name == "record" && l.module != "zod" && l.module != "zod/v3" {
			return recordOf(c.schema(0), c.schema(1), c.at)
		}
		return recordOf(c.schema(0), c.schema(1).or(undefined, c.at), c.at)
	case "lazy":
		return r.returned(c.arg(0), c)
	case "preprocess":
		return later(c.at, func() *term {
			t := unsure(c.at, "a function changes it before it is checked")
			if c.schema(1).optional() {
				return t.or(undefined, c.at)
			}
			return t
		})
	}
	if slices.Contains(zodWrappers, name) && len(c.args) > 0 {
		return r.zodChain(c.schema(0), call{strings.TrimPrefix(name, "_"), c.args[1:], c.at, c.depth})
	}
	return nil
}

// otherKeys sets what an object does with the keys that it does not declare.
func (v *variant) otherKeys(policy string, c call) {
	v.Closed, v.extra = policy == "strict", nil
	switch policy {
	case "loose", "passthrough":
		v.extra = plain(shape.Any, c.at)
	case "catchall":
		v.extra = c.schema(0)
	}
}

// zodMethod is a method of a schema. The schema may be unknown, and the method still say something of the result.
func (r *reader) zodMethod(receiver *value, c call) *value {
	t := r.zodChain(receiver.term, c)
	switch {
	case t == nil && receiver.kind == unknowable:
		return failed(receiver.term, c.at)
	case t == nil:
		return unknown(c.at, "the method %s cannot be worked out", c.name)
	}
	return &value{kind: aSchema, at: c.at, term: t, library: receiver.library}
}

func (r *reader) zodChain(t *term, c call) *term {
	at := c.at
	if slices.Contains(zodNeutral, c.name) {
		return t
	}
	switch c.name {
	case "optional", "exactOptional", "default", "prefault", "catch":
		return t.or(undefined, at)
	case "nullable":
		return t.or(shape.Null, at)
	case "nullish":
		return t.or(shape.Null, at).or(undefined, at)
	case "nonoptional", "removeDefault":
		return t.without(at, undefined)
	case "array":
		return arrayOf(t, at)
	case "or":
		return union(at, t, c.schema(0))
	case "and":
		return r.meet(at, t, c.schema(0))
	case "keyof":
		return keysOf(t.objects(at, func(v *variant) { v.extra = nil }), at)
	case "strict", "strip", "loose", "passthrough", "catchall":
		return t.objects(at, func(v *variant) { v.otherKeys(c.name, c) })
	case "extend", "safeExtend", "merge":
		return later(at, func() *term { return extend(t, c) })
	case "pick":
		return pick(t, mask(c), at)
	case "omit":
		return omit(t, mask(c), at)
	case "partial", "required":
		if len(c.args) == 0 {
			return require(t, nil, c.name == "required", at)
		}
		return require(t, mask(c), c.name == "required", at)
	case "rest":
		return t.limit(at, func(v *variant) { v.items, v.Limits.MaxItems = c.schema(0), "" })
	}
	if check := zodCheck(c); check != nil {
		return t.limit(at, check)
	}
	return nil
}

func extend(t *term, c call) *term {
	object, more := newVariant(shape.Object, c.at), c.schema(0)
	if c.name != "merge" {
		more = c.arg(0).object((*thunk).schema)
	}
	object.inherit(t, c.at)
	object.inherit(more, c.at)
	// What other keys may be is for the receiver of extend to say, and for the argument of merge.
	if c.name == "merge" {
		t = more
	}
	if policy := t.only(shape.Object); policy != nil {
		object.Closed, object.extra = policy.Closed, policy.extra
	}
	return object.done()
}

// mask is the keys that an argument such as {a: true} selects.
func mask(c call) *term {
	return later(c.at, func() *term {
		v := c.arg(0)
		if v.kind != aRecord {
			return v.not("an object literal")
		}
		var keys []*term
		for _, e := range v.entries {
			if flag := e.value.get(); flag.constant == true {
				keys = append(keys, literal(e.name, e.at))
			} else if flag.constant != false {
				keys = append(keys, flag.not("true or false"))
			}
		}
		if v.doubt != nil {
			keys = append(keys, of(v.doubt))
		}
		return union(c.at, keys...)
	})
}

// zodCheck is what a method that bounds a value does to it, or nil for any other method.
func zodCheck(c call) func(*variant) {
	if format, ok := zodFormats[c.name]; ok {
		return func(v *variant) { v.Limits.Format = format }
	}
	switch c.name {
	case "int":
		return func(v *variant) { v.Type = shape.Integer }
	case "regex":
		return func(v *variant) { v.Limits.Pattern, _ = c.arg(0).constant.(string) }
	case "min", "gte", "gt":
		return func(v *variant) { v.atLeast(c.arg(0).number(), c.name == "gt") }
	case "max", "lte", "lt":
		return func(v *variant) { v.atMost(c.arg(0).number(), c.name == "lt") }
	case "length":
		return func(v *variant) {
			v.atLeast(c.arg(0).number(), false)
			v.atMost(c.arg(0).number(), false)
		}
	case "nonempty":
		return func(v *variant) { v.atLeast(one, false) }
	case "positive", "nonnegative":
		return func(v *variant) { v.atLeast(zero, c.name == "positive") }
	case "negative", "nonpositive":
		return func(v *variant) { v.atMost(zero, c.name == "negative") }
	}
	return nil
}

func (v *variant) atLeast(n json.Number, excluded bool) {
	switch l := &v.Limits; {
	case v.Type == shape.String && shape.Tighter(n, l.MinLength, 1):
		l.MinLength = n
	case v.Type == shape.Array && shape.Tighter(n, l.MinItems, 1):
		l.MinItems = n
	case v.Type != shape.String && v.Type != shape.Array && shape.Tighter(n, l.Min, 1):
		l.Min, l.AboveMin = n, excluded
	}
}

func (v *variant) atMost(n json.Number, excluded bool) {
	switch l := &v.Limits; {
	case v.Type == shape.String && shape.Tighter(n, l.MaxLength, -1):
		l.MaxLength = n
	case v.Type == shape.Array && shape.Tighter(n, l.MaxItems, -1):
		l.MaxItems = n
	case v.Type != shape.String && v.Type != shape.Array && shape.Tighter(n, l.Max, -1):
		l.Max, l.BelowMax = n, excluded
	}
}
