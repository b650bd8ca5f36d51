package typescript

import (
	"slices"

	"evidence/internal/shape"
)

// typeBoxPlainTypes gives the type for each builder that takes nothing but options.
var typeBoxPlainTypes = map[string]shape.Type{
	"String":    shape.String,
	"Number":    shape.Number,
	"Integer":   shape.Integer,
	"Boolean":   shape.Boolean,
	"Null":      shape.Null,
	"Any":       shape.Any,
	"Unknown":   shape.Any,
	"Undefined": undefined,
	"Void":      undefined,
}

// typeBoxOperands gives the number of arguments that come before a builder's options.
// For a builder that is not listed, the options come first.
var typeBoxOperands = map[string]int{
	"Array": 1, "Composite": 1, "Enum": 1, "Evaluate": 1, "Immutable": 1, "Intersect": 1, "KeyOf": 1, "Literal": 1,
	"Object": 1, "Optional": 1, "Partial": 1, "Readonly": 1, "ReadonlyOptional": 1, "Recursive": 1, "Ref": 1,
	"RegExp": 1, "Required": 1, "Tuple": 1, "Union": 1,

	"Exclude": 2, "Extract": 2, "Index": 2, "Omit": 2, "Pick": 2, "Record": 2, "Refine": 2,
}

// typeBoxBuilder returns what Type.Name(...) accepts, or nil if that cannot be worked out.
func (r *reader) typeBoxBuilder(c call) *term {
	t := r.typeBoxType(c)
	if t == nil {
		return nil
	}
	return t.withMarks(c.at, func() marks { return marksInOptions(c.arg(typeBoxOperands[c.name])) })
}

// typeBoxType is typeBoxBuilder without the marks.
func (r *reader) typeBoxType(c call) *term {
	at := c.at
	if t, ok := typeBoxPlainTypes[c.name]; ok {
		return withOptions(plain(t, at), c.arg(0), at)
	}

	switch c.name {
	case "Never":
		return never()
	case "RegExp":
		return withOptions(typeBoxRegExp(c), c.arg(1), at)
	case "Literal":
		return c.arg(0).toLiteral()
	case "Enum":
		return c.arg(0).toLiterals()

	case "Object":
		// It is placed where its members are written, which is not where the call is if a function passes them on.
		return withOptions(c.objectArg(0), c.arg(1), c.arg(0).at)
	case "Record":
		return withOptions(recordOf(c.schemaArg(0), c.schemaArg(1), at), c.arg(2), at)
	case "Array":
		return withOptions(arrayOf(c.schemaArg(0), at), c.arg(1), at)
	case "Tuple":
		slots := c.arg(0)
		if slots.kind != listKind {
			return slots.expected("a list")
		}
		return tupleOf(slots.toSchemas(), at)

	case "Union":
		// Optional marks a property, and means nothing on a member of a union.
		return union(at, c.arg(0).toSchemas()...).without(at, undefined)
	case "Intersect", "Composite":
		return r.typeBoxIntersection(c)

	case "Ref":
		if c.arg(0).kind == constantKind {
			return nil // it names a schema by its $id, which is only looked up at run time
		}
		return c.schemaArg(0)
	case "Recursive":
		return r.typeBoxRecursive(c)
	case "Unsafe":
		return typeBoxUnsafe(c.arg(0), at)
	}
	return typeBoxDerived(c)
}

// typeBoxDerived is typeBoxBuilder for the builders that make a schema from the one in their first argument.
func typeBoxDerived(c call) *term {
	at := c.at
	t := c.schemaArg(0)

	// These make a new object, and versions differ on which of the old one's options it keeps.
	if slices.Contains([]string{"Partial", "Required", "Pick", "Omit"}, c.name) {
		t = t.mapObjects(at, (*variant).dropLimits)
	}

	switch c.name {
	case "Readonly", "Immutable", "Refine", "Evaluate":
		return t
	case "Optional", "ReadonlyOptional":
		if c.arg(1).isFalse() { // Type.Optional(schema, false) takes the mark away
			return t.without(at, undefined)
		}
		return t.or(undefined, at)
	case "Partial":
		return withOptions(makeAll(optional, t, at), c.arg(1), at)
	case "Required":
		return withOptions(makeAll(required, t, at), c.arg(1), at)
	case "Pick":
		return withOptions(pick(t, typeBoxKeys(c.arg(1)), at), c.arg(2), at)
	case "Omit":
		return withOptions(omit(t, typeBoxKeys(c.arg(1)), at), c.arg(2), at)
	case "KeyOf":
		return keyOf(t, at)
	case "Index":
		return indexedAccess(t, typeBoxKeys(c.arg(1)), at)
	case "Extract":
		return extract(t, c.schemaArg(1), at)
	case "Exclude":
		return exclude(t, c.schemaArg(1), at)
	}
	return nil
}

// typeBoxRegExp reads the first argument of Type.RegExp, which is a regular expression or its text.
func typeBoxRegExp(c call) *term {
	v := newVariant(shape.String, c.at)
	v.Limits.Pattern = v.readLimit("pattern", c.arg(0)).text()
	return termOf(v)
}

// typeBoxKeys reads keys that are given either as a list of names or as a schema.
func typeBoxKeys(keys *value) *term {
	if keys.kind == listKind {
		return keys.toLiterals()
	}
	return keys.toSchema()
}

// typeBoxIntersection reads Type.Intersect([...]) and Type.Composite([...]). It returns nil for an empty list.
func (r *reader) typeBoxIntersection(c call) *term {
	t := r.intersect(c.at, c.arg(0).toSchemas()...)
	if t == nil {
		return nil
	}

	t = t.mapObjects(c.at, func(object *variant) {
		if c.name == "Composite" {
			// A composite is a new object, which its parts neither close nor limit.
			object.Closed = false
			object.dropLimits()
		}
	})
	return withOptions(t, c.arg(1), c.at)
}

// typeBoxRecursive reads Type.Recursive((Self) => ...), whose callback is given the very schema that it returns.
func (r *reader) typeBoxRecursive(c call) *term {
	self := &value{kind: schemaKind, at: c.at}
	self.term = lazyTerm(c.at, func() *term { return r.callbackSchema(c, readyValue(self)) })
	return self.term
}

// typeBoxUnsafe reads the argument of Type.Unsafe. That is either a schema, which
// only gets another static type, or raw JSON Schema. Of raw JSON Schema the reader
// knows enums and scalars, and for anything else it returns nil.
func typeBoxUnsafe(argument *value, at shape.Place) *term {
	if argument.kind != recordKind {
		return argument.toSchema()
	}
	if argument.moreEntries != nil {
		return termOf(argument.moreEntries)
	}
	if values := argument.entry("enum"); values != nil {
		return values.toLiterals()
	}

	t := shape.Type(argument.entry("type").text())
	switch t {
	case shape.String, shape.Number, shape.Integer, shape.Boolean:
		return withOptions(plain(t, at), argument, at)
	}
	return nil
}

// withOptions applies the JSON Schema keywords that a builder takes as its last
// argument, as in Type.String({minLength: 1}).
func withOptions(t *term, options *value, at shape.Place) *term {
	if values := options.entry("enum"); values != nil {
		return values.toLiterals()
	}

	t = t.mapLimits(at, func(v *variant) { applyLimitOptions(v, options) })
	return t.mapObjects(at, func(object *variant) { applyObjectOptions(object, options) })
}

// applyLimitOptions applies the keywords that limit a string, a number or an array. Each is for one type only.
func applyLimitOptions(v *variant, options *value) {
	option := func(keyword string) *value { return v.readLimit(keyword, options.entry(keyword)) }

	switch v.Type {
	case shape.String:
		v.restrict(shape.Limits{Pattern: option("pattern").text(), Format: options.entry("format").text()})
		v.atLeast(option("minLength").number(), inclusive)
		v.atMost(option("maxLength").number(), inclusive)
	case shape.Array:
		v.restrict(shape.Limits{UniqueItems: option("uniqueItems").isTrue()})
		v.atLeast(option("minItems").number(), inclusive)
		v.atMost(option("maxItems").number(), inclusive)
	default:
		v.restrict(shape.Limits{Format: options.entry("format").text()})
		v.atLeast(option("exclusiveMinimum").number(), exclusive)
		v.atLeast(option("minimum").number(), inclusive)
		v.atMost(option("exclusiveMaximum").number(), exclusive)
		v.atMost(option("maximum").number(), inclusive)
		v.multipleOf(option("multipleOf").number())
	}
	doubtUnreadOptions(v, options)
}

// unreadKeywords are those of JSON Schema that limit a value, and are not read from a builder's options.
var unreadKeywords = []string{
	"allOf", "anyOf", "const", "contains", "dependencies", "dependentRequired", "dependentSchemas",
	"if", "not", "oneOf", "patternProperties", "propertyNames",
}

func doubtUnreadOptions(v *variant, options *value) {
	for _, e := range options.entries {
		if slices.Contains(unreadKeywords, e.name) {
			v.doubt(e.name, e.at)
		}
	}
}

// applyObjectOptions applies the keywords that say how many keys an object may have, and what its other keys may be.
func applyObjectOptions(object *variant, options *value) {
	object.restrict(shape.Limits{
		MinKeys: object.readLimit("minProperties", options.entry("minProperties")).number(),
		MaxKeys: object.readLimit("maxProperties", options.entry("maxProperties")).number(),
	})
	doubtUnreadOptions(object, options)

	for _, keyword := range []string{"additionalProperties", "unevaluatedProperties"} {
		others := options.entry(keyword)
		if others == nil || others.isTrue() {
			continue
		}

		if others.isFalse() {
			object.Closed = object.extra == nil // a record still has the keys that it describes
		} else {
			object.Closed = false
			object.extra = others.toSchema()
		}
	}
}
