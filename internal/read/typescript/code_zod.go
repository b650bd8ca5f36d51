package typescript

import (
	"slices"
	"strings"

	"evidence/internal/shape"
)

// zodRange gives the bounds of a builder for numbers of a fixed size.
func zodRange(builder string) (shape.Limits, bool) {
	switch builder {
	case "int32", "uint32":
		return shape.IntegerLimits(builder)
	case "float32":
		return shape.Limits{Min: "-3.4028234663852886e38", Max: "3.4028234663852886e38"}, true
	}
	return shape.Limits{}, false
}

// zodNonJSON lists the builders for values that JSON does not have.
var zodNonJSON = []string{"date", "bigint", "int64", "uint64", "symbol", "nan", "map", "set", "file", "instanceof"}

// codeZodBuilder is [reader.zodBuilder] for the user's own schema, which is read by just what safeParse does.
func (r *reader) codeZodBuilder(builder *libraryName, c call) *term {
	at := c.at
	if target, ok := strings.CutPrefix(c.name, "coerce."); ok {
		return r.zodCoerced(target, c)
	}
	if option := c.arg(0).entry("coerce"); option != nil && slices.Contains(zodCoercible, c.name) {
		return r.zodWithCoerceOption(builder, option, c)
	}
	if slices.Contains(zodNonJSON, c.name) {
		return r.zodBeyondJSON(c)
	}
	if format := strings.TrimPrefix(c.name, "iso."); isZodFormat(format) {
		c.name = format
		return r.zodFormat(plain(shape.String, at), c)
	}
	if limits, ok := zodRange(c.name); ok {
		return limited(zodPlainTypes[c.name], limits, at)
	}

	switch c.name {
	case "any", "unknown":
		return r.zodAnything(c)
	case "undefined", "void":
		return r.absentIn(zod3|earlyZod4, never(), c)
	case "custom":
		return r.zodCustom(c)
	case "transform":
		return r.zodTransform(plain(shape.Any, at).or(undefined, at), c)
	case "codec":
		return r.zodTransform(c.schemaArg(0), c.withoutArgs())
	case "preprocess":
		return unknownType(at, "preprocess changes it with a function before it is checked")
	case "stringbool":
		return r.zodTransform(plain(shape.String, at), c.withoutArgs())
	case "templateLiteral":
		return r.guard(plain(shape.String, at), at, "templateLiteral checks it against a template")

	case "record", "partialRecord", "looseRecord":
		return r.codeZodRecord(c)
	case "tuple":
		return r.codeZodTuple(c)
	case "xor":
		return r.guard(r.zodBuilder(builder, c), at, "xor refuses it if it fits more than one member")
	case "discriminatedUnion":
		return r.zodDiscriminated(r.zodBuilder(builder, c), c)
	}
	return r.zodBuilder(builder, c)
}

// withoutArgs returns the call as one that is given nothing which the reader can look into.
func (c call) withoutArgs() call {
	c.args = nil
	return c
}

// zodAnything reads z.any(). Whether its key may be left out depends on the version.
func (r *reader) zodAnything(c call) *term {
	if r.encodes() {
		return r.absentIn(zod3, plain(shape.Any, c.at), c)
	}
	return r.absentIn(zod3|earlyZod4, plain(shape.Any, c.at), c)
}

// zodCustom reads z.custom<T>(check), which accepts anything if it has no check.
func (r *reader) zodCustom(c call) *term {
	switch {
	case r.encodes():
		return unknownType(c.at, "custom does not say what it is as JSON")
	case len(c.args) == 0:
		return r.zodAnything(c)
	}
	return r.guard(r.zodAnything(c), c.nameAt, "custom checks it with a function")
}

// zodBeyondJSON reads z.date() and its like, which refuse whatever JSON.parse gives.
func (r *reader) zodBeyondJSON(c call) *term {
	switch {
	case r.encodes() && c.name == "date":
		return dateTime(c.at).asChanged(c.at)
	case r.encodes(), c.name == "instanceof" && c.arg(0).outside.isGlobal("Object", "Array"):
		return unknownType(c.at, "%s does not say what it is as JSON", c.name)
	}
	return never()
}

// codeZodRecord reads z.record(values) and z.record(keys, values), which holds each key to a schema too.
func (r *reader) codeZodRecord(c call) *term {
	at := c.at
	if !c.arg(1).mayBeSchema() {
		return recordOf(plain(shape.String, at), c.schemaArg(0), at)
	}

	keys := c.schemaArg(0).without(at, undefined)
	values := c.schemaArg(1)
	if _, unlisted := keyNames(keys, at); unlisted == nil {
		record := recordOf(keys, r.listedValues(values, c), at)
		record = record.mapObjects(at, func(object *variant) { object.Closed = c.name != "looseRecord" })
		if keys.has(func(key *variant) bool { return key.demands != nil }) {
			return r.guard(record, at, "record checks its keys with a function")
		}
		return record
	}

	record := recordOf(plain(shape.String, at), values, at)
	switch {
	case r.encodes(), keys.has(takesEveryKey):
		return record
	case c.name == "looseRecord":
		return r.guard(plain(shape.Object, at), at, "looseRecord checks only the keys that fit its schema")
	case keys.has(func(key *variant) bool { return key.Type != shape.String }):
		return r.guard(record, at, "record holds its keys to a schema that is not of strings")
	}
	names := shape.Constraint{Keyword: shape.PropertyNames, Subject: keys.toShape(), At: at}
	return record.mapObjects(at, func(object *variant) { object.demand(names.Shape()) })
}

// takesEveryKey reports whether a variant of a record's keys allows any string.
func takesEveryKey(key *variant) bool {
	takesStrings := key.Type == shape.String || key.Type == shape.Any
	isNarrowed := key.isConstant() || key.demands != nil || key.Limits != shape.Limits{}
	return takesStrings && !isNarrowed
}

// listedValues returns the term for each key of a record whose keys are an enum. Only zod 4 requires them all.
func (r *reader) listedValues(values *term, c call) *term {
	return lazyTerm(c.at, func() *term {
		if c.name == "partialRecord" || values.has(isAny) {
			return values.or(undefined, c.at)
		}
		return r.absentIn(zod3, values, c)
	})
}

// codeZodTuple reads z.tuple([...]). Only zod 4 lets optional elements at its end be left out.
func (r *reader) codeZodTuple(c call) *term {
	isTuple := func(v *variant) bool { return v.Type == shape.Array }
	isDoubtful := func(v *variant) bool { return isAbsence(v) && (v.tolerated || c.zod.mayBe(zod3)) }

	return zodTuple(c).changeVariants(c.at, isTuple, func(tuple *variant) {
		tuple.slots = slices.Clone(tuple.slots)
		for i, slot := range tuple.slots {
			if c.zod.are(zod3) {
				tuple.slots[i] = slot.without(c.at, undefined)
			} else {
				tuple.slots[i] = r.guardSome(slot, isDoubtful, c.at, "versions of zod differ on a short tuple")
			}
		}
	})
}

// zodDiscriminated narrows the options of z.discriminatedUnion. It picks an option by the
// constants of its tag, before that option's .catch or .default has had a say.
func (r *reader) zodDiscriminated(options *term, c call) *term {
	tag := c.arg(0).text()
	isNoObject := func(v *variant) bool { return v.Type != shape.Object && v.Type != shape.Unknown }
	isCaught := func(v *variant) bool { return v.tolerated && !isAbsence(v) }
	isFilledIn := func(v *variant) bool { return isAbsence(v) && v.changed }
	hasLenientTag := func(option *variant) bool {
		m, ok := option.member(tag)
		return ok && m.term.has(isChanged)
	}

	return options.dropVariants(c.at, isNoObject).changeVariants(c.at, hasLenientTag, func(option *variant) {
		m, _ := option.member(tag)
		m.term = m.term.dropVariants(c.at, isCaught)
		m.term = r.guardSome(m.term, isFilledIn, m.at, "versions of zod differ on a tag that is left out")
		option.setMember(m)
	})
}
