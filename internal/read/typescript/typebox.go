package typescript

import (
	"slices"

	"evidence/internal/shape"
)

var typeBoxPlain = map[string]shape.Type{
	"String": shape.String, "RegExp": shape.String, "Number": shape.Number, "Integer": shape.Integer, "Boolean": shape.Boolean,
	"Null": shape.Null, "Any": shape.Any, "Unknown": shape.Any, "Undefined": undefined, "Void": undefined,
}

func (r *reader) typeBox(c call) *term {
	at := c.at
	if t, ok := typeBoxPlain[c.name]; ok {
		return withOptions(plain(t, at), c.arg(0), at)
	}
	switch c.name {
	case "Never":
		return of()
	case "Literal":
		return c.arg(0).literal()
	case "Enum":
		return c.arg(0).choices()
	case "Optional", "ReadonlyOptional":
		if c.arg(1).constant == false {
			return c.schema(0).without(at, undefined)
		}
		return c.schema(0).or(undefined, at)
	case "Readonly", "Immutable", "Refine":
		return c.schema(0)
	case "Object":
		return withOptions(c.arg(0).object((*thunk).schema), c.arg(1), c.arg(0).at)
	case "Array":
		return withOptions(arrayOf(c.schema(0), at), c.arg(1), at)
	case "Tuple":
		if c.arg(0).kind != aList {
			return c.arg(0).not("a list")
		}
		return tupleOf(c.arg(0).schemas(), nil, at)
	case "Record":
		return withOptions(recordOf(c.schema(0), c.schema(1), at), c.arg(2), at)
	case "Union":
		// Optional marks a property, and means nothing on a union's member.
		return union(at, c.arg(0).schemas()...).without(at, undefined)
	case "Intersect", "Composite":
		if t := r.meet(at, c.arg(0).schemas()...); t != nil {
			// A composite is a new object, which its parts do not close.
			t = t.objects(at, func(v *variant) { v.Closed = v.Closed && c.name == "Intersect" })
			return withOptions(t, c.arg(1), at)
		}
	case "Evaluate":
		return c.schema(0)
	case "Partial", "Required":
		return withOptions(require(c.schema(0), nil, c.name == "Required", at), c.arg(1), at)
	case "Pick":
		return withOptions(pick(c.schema(0), typeBoxKeys(c.arg(1)), at), c.arg(2), at)
	case "Omit":
		return withOptions(omit(c.schema(0), typeBoxKeys(c.arg(1)), at), c.arg(2), at)
	case "KeyOf":
		return keysOf(c.schema(0), at)
	case "Index":
		return lookup(c.schema(0), typeBoxKeys(c.arg(1)), at)
	case "Extract":
		return filter(c.schema(0), c.schema(1), yes, at)
	case "Exclude":
		return filter(c.schema(0), c.schema(1), no, at)
	case "Ref":
		if c.arg(0).kind != aConstant {
			return c.schema(0)
		}
	case "Recursive":
		self := &value{kind: aSchema, at: at}
		self.term = later(at, func() *term { return r.returned(c.arg(0), c, ready(self)) })
		return self.term
	case "Unsafe":
		return unsafe(c.arg(0), at)
	}
	return nil
}

func typeBoxKeys(v *value) *term {
	if v.kind == aList {
		return v.choices()
	}
	return v.schema()
}

// unsafe reads a schema that is given another static type, or the JSON Schema of an enum or a scalar.
func unsafe(v *value, at shape.Place) *term {
	switch {
	case v.kind != aRecord:
		return v.schema()
	case v.doubt != nil:
		return of(v.doubt)
	case v.get("enum") != nil:
		return v.get("enum").choices()
	case v.get("type") != nil:
		name, _ := v.get("type").constant.(string)
		if t := shape.Type(name); slices.Contains([]shape.Type{shape.String, shape.Number, shape.Integer, shape.Boolean}, t) {
			return withOptions(plain(t, at), v, at)
		}
	}
	return nil
}

// withOptions applies the JSON Schema keywords that a builder takes last.
func withOptions(t *term, options *value, at shape.Place) *term {
	text := func(key string) string {
		if v := options.get(key); v != nil {
			s, _ := v.constant.(string)
			return s
		}
		return ""
	}
	if values := options.get("enum"); values != nil {
		return values.choices()
	}
	t = t.limit(at, func(v *variant) {
		v.Limits.Pattern, v.Limits.Format = text("pattern"), text("format")
		for _, key := range []string{"exclusiveMinimum", "minimum", "minLength", "minItems"} {
			v.atLeast(options.get(key).number(), key == "exclusiveMinimum")
		}
		for _, key := range []string{"exclusiveMaximum", "maximum", "maxLength", "maxItems"} {
			v.atMost(options.get(key).number(), key == "exclusiveMaximum")
		}
	})
	return t.objects(at, func(v *variant) {
		for _, key := range []string{"additionalProperties", "unevaluatedProperties"} {
			switch other := options.get(key); {
			case other == nil || other.constant == true:
			case other.constant == false:
				v.Closed = v.extra == nil
			default:
				v.Closed, v.extra = false, other.schema()
			}
		}
	})
}
