package typescript

import (
	"slices"
	"strings"

	"evidence/internal/shape"
)

// A zod schema is read by what it accepts, since that is what is on the wire:
// a default makes a member optional, and a transform changes nothing.

// zodPlainTypes gives the type for each builder that allows every value of one.
var zodPlainTypes = map[string]shape.Type{
	"string":    shape.String,
	"number":    shape.Number,
	"float32":   shape.Number,
	"float64":   shape.Number,
	"int":       shape.Integer,
	"int32":     shape.Integer,
	"uint32":    shape.Integer,
	"boolean":   shape.Boolean,
	"null":      shape.Null,
	"undefined": undefined,
	"void":      undefined,
	"json":      shape.Any,
}

// noFormat is the format of a kind of string for which JSON Schema has no name.
const noFormat = ""

// zodFormats gives JSON Schema's format for each kind of string. The names are
// both builders and methods, as in z.email() and z.string().email().
var zodFormats = map[string]string{
	"email":     "email",
	"url":       "uri",
	"httpUrl":   "uri",
	"uuid":      "uuid",
	"uuidv4":    "uuid",
	"uuidv7":    "uuid",
	"guid":      "uuid",
	"datetime":  "date-time",
	"date":      "date",
	"time":      "time",
	"duration":  "duration",
	"ipv4":      "ipv4",
	"ipv6":      "ipv6",
	"base64":    noFormat,
	"base64url": noFormat,
	"cuid":      noFormat,
	"cuid2":     noFormat,
	"ulid":      noFormat,
	"nanoid":    noFormat,
	"jwt":       noFormat,
	"emoji":     noFormat,
	"ip":        noFormat,
	"hostname":  noFormat,
}

// zodWrappers lists the builders that do what a method does, to their first
// argument: z.optional(schema) is schema.optional().
var zodWrappers = []string{
	"optional", "exactOptional", "nullable", "nullish", "nonoptional", "_default", "prefault", "catch",
	"readonly", "pipe", "array",
	"keyof", "extend", "pick", "omit", "partial", "required", "catchall",
}

// zodBuilder returns what z.name(...) accepts, or nil if the reader does not know the builder.
func (r *reader) zodBuilder(builder *libraryName, c call) *term {
	c.name = strings.TrimPrefix(c.name, "coerce.")
	if t := zodScalar(builder, c); t != nil {
		return t
	}

	switch c.name {
	case "literal", "enum", "nativeEnum":
		return c.arg(0).toLiterals()
	case "object":
		return zodObject(c, stripOtherKeys)
	case "strictObject":
		return zodObject(c, refuseOtherKeys)
	case "looseObject":
		return zodObject(c, allowOtherKeys)
	case "record", "partialRecord", "looseRecord":
		return zodRecord(builder, c)
	case "tuple":
		return zodTuple(c)
	case "union", "xor":
		return union(c.at, c.arg(0).toSchemas()...)
	case "discriminatedUnion":
		return union(c.at, c.arg(1).toSchemas()...)
	case "intersection":
		return r.intersect(c.at, c.schemaArg(0), c.schemaArg(1))
	case "lazy":
		return r.callbackSchema(c)
	case "preprocess":
		return zodPreprocess(c)
	}

	if slices.Contains(zodWrappers, c.name) && len(c.args) > 0 {
		method := c.withArgs(c.args[1:]...)
		method.name = strings.TrimPrefix(c.name, "_") // default is a reserved word, so its builder is _default
		return r.zodMethod(c.schemaArg(0), method)
	}
	return nil
}

// zodScalar returns what a builder accepts if its arguments do not matter, and nil for any other builder.
func zodScalar(builder *libraryName, c call) *term {
	if t, ok := zodPlainTypes[c.name]; ok {
		return plain(t, c.at)
	}

	// z.iso.date() is a string, but z.date() is a Date, which JSON does not have.
	format, isString := zodFormats[strings.TrimPrefix(c.name, "iso.")]
	if isString && c.name != "date" {
		return limited(shape.String, shape.Limits{Format: format}, c.at)
	}

	switch c.name {
	case "any", "unknown":
		if builder.mayBeZod3() { // there, a member of these types may be left out
			return plain(shape.Any, c.at).or(undefined, c.at)
		}
		return plain(shape.Any, c.at)
	case "never":
		return never()
	}
	return nil
}

// keyPolicy is what a zod object does with the keys that it does not declare.
type keyPolicy uint8

const (
	stripOtherKeys  keyPolicy = iota // it accepts them, and says nothing of them
	refuseOtherKeys                  // it fails on them
	allowOtherKeys                   // it passes them on, with any value
	checkOtherKeys                   // it holds them to the schema in catchall(schema)
)

// withKeyPolicy returns a term whose objects, placed at at, have the policy that a call sets.
func (t *term) withKeyPolicy(policy keyPolicy, c call, at shape.Place) *term {
	return t.mapObjects(at, func(object *variant) {
		object.Closed = policy == refuseOtherKeys

		switch policy {
		case allowOtherKeys:
			object.extra = plain(shape.Any, c.at)
		case checkOtherKeys:
			object.extra = c.schemaArg(0)
		default:
			object.extra = nil
		}
	})
}

// zodObject reads z.object({...}) and its like. The object is placed where its
// members are written, which is not where the call is if a function passes them on.
func zodObject(c call, policy keyPolicy) *term {
	if len(c.args) == 0 {
		return plain(shape.Object, c.at).withKeyPolicy(policy, c, c.at)
	}
	return c.objectArg(0).withKeyPolicy(policy, c, c.arg(0).at)
}

// zodRecord reads z.record(values) and z.record(keys, values).
func zodRecord(builder *libraryName, c call) *term {
	hasKeySchema := c.arg(1).mayBeSchema()
	if !hasKeySchema {
		return recordOf(plain(shape.String, c.at), c.schemaArg(0), c.at)
	}

	// Where the keys are an enum, only z.record of version 4 requires every one of them.
	values := c.schemaArg(1)
	requiresEveryKey := c.name == "record" && !builder.mayBeZod3()
	if !requiresEveryKey {
		values = values.or(undefined, c.at)
	}
	return recordOf(c.schemaArg(0), values, c.at)
}

// zodTuple reads z.tuple([...]) and z.tuple([...], rest).
func zodTuple(c call) *term {
	slots := c.arg(0)
	if slots.kind != listKind {
		return slots.expected("a list")
	}

	if rest := c.arg(1); rest.mayBeSchema() {
		return tupleWithRest(slots.toSchemas(), rest.term, c.at)
	}
	return tupleOf(slots.toSchemas(), c.at)
}

// zodPreprocess reads z.preprocess(function, schema). The schema checks what the
// function returns, so all that is taken from it is whether the value may be left out.
func zodPreprocess(c call) *term {
	t := unknownType(c.at, "a function changes it before it is checked")
	if c.schemaArg(1).isOptional() {
		return t.or(undefined, c.at)
	}
	return t
}
