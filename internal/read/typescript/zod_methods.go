package typescript

import (
	"regexp"
	"slices"

	"evidence/internal/shape"
)

// zodNeutralMethods lists the methods that change neither a schema's types nor its keys.
var zodNeutralMethods = []string{
	// These are for people and for the compiler.
	"describe", "brand", "readonly",

	// These change the value that zod hands on, which is not the one on the wire.
	"transform", "pipe", "overwrite", "trim", "toLowerCase", "toUpperCase", "normalize",

	// These check something for which a shape has no limit.
	"refine", "superRefine", "refinement",
	"lowercase", "uppercase",
	"finite", "safe",
}

// callZodMethod evaluates a method of a schema. The receiver may be unknown and
// the method still say something: Lost.optional() may certainly be left out.
func (r *reader) callZodMethod(receiver *value, c call) *value {
	c.zod = receiver.library.zodVersions()
	if t := r.zodMethod(receiver.term, c); t != nil {
		return &value{kind: schemaKind, at: c.at, term: r.asChecked(t, c.at), library: receiver.library}
	}
	if receiver.outside != nil {
		return callOutside(r.property(receiver, c.name, c.at), c)
	}
	if receiver.kind == unknownKind {
		return unknownBecause(receiver.term, c.at)
	}
	return unknownValue(c.at, "the method %s cannot be worked out", c.name)
}

// zodMethod returns what a schema accepts after a call of one of its methods, or
// nil if the reader does not know the method.
func (r *reader) zodMethod(t *term, c call) *term {
	if r.readsCode() {
		if exact := r.codeZodMethod(t, c); exact != nil {
			return exact
		}
	}
	if slices.Contains(zodNeutralMethods, c.name) {
		return t
	}

	at := c.at
	switch c.name {
	case "meta", "openapi", "register":
		return t.withMarks(at, func() marks { return marksInOptions(c.lastArg()) })
	case "optional", "exactOptional", "default", "prefault", "catch":
		return t.or(undefined, at)
	case "nullable":
		return t.or(shape.Null, at)
	case "nullish":
		return t.or(shape.Null, at).or(undefined, at)
	case "nonoptional", "removeDefault":
		return t.without(at, undefined)
	case "check":
		return zodChecks(t, c)
	case "array":
		return arrayOf(t, at)
	case "or":
		return union(at, t, c.schemaArg(0))
	case "and":
		return r.intersect(at, t, c.schemaArg(0))
	}

	if change := zodLimit(c); change != nil {
		return t.mapLimits(at, change)
	}
	return zodObjectMethod(t, c)
}

// zodObjectMethod is zodMethod for the methods of objects.
func zodObjectMethod(t *term, c call) *term {
	at := c.at
	switch c.name {
	case "keyof":
		declaredOnly := t.mapObjects(at, func(object *variant) { object.extra = nil })
		return keyOf(declaredOnly, at)

	case "strip":
		return t.withKeyPolicy(stripOtherKeys, c, at)
	case "strict":
		return t.withKeyPolicy(refuseOtherKeys, c, at)
	case "loose", "passthrough":
		return t.withKeyPolicy(allowOtherKeys, c, at)
	case "catchall":
		return t.withKeyPolicy(checkOtherKeys, c, at)

	case "extend", "safeExtend":
		return lazyTerm(at, func() *term { return zodCombine(t, c.objectArg(0), t, at) })
	case "merge":
		other := c.schemaArg(0)
		return lazyTerm(at, func() *term { return zodCombine(t, other, other, at) })

	case "pick":
		return pick(t, zodMask(c), at)
	case "omit":
		return omit(t, zodMask(c), at)
	case "partial":
		return zodPresence(optional, t, c)
	case "required":
		return zodPresence(required, t, c)
	}
	return nil
}

// zodCombine returns an object with the members of base, and those of added over
// them. It treats other keys as policyFrom does: a.extend(b) keeps the policy of
// a, but a.merge(b) takes that of b.
func zodCombine(base, added, policyFrom *term, at shape.Place) *term {
	object := newVariant(shape.Object, at)
	object.inherit(base, at)
	object.inherit(added, at)

	if policy := policyFrom.only(shape.Object); policy != nil {
		object.Closed = policy.Closed
		object.extra = policy.extra
	}
	return object.finish()
}

// zodPresence reads partial and required, which apply to every member unless they are given a mask.
func zodPresence(p presence, t *term, c call) *term {
	if len(c.args) == 0 {
		return makeAll(p, t, c.at)
	}
	return makeSome(p, t, zodMask(c), c.at)
}

// zodMask returns the keys that a call's argument selects: {a: true, b: true, c: false} gives "a" | "b".
func zodMask(c call) *term {
	return lazyTerm(c.at, func() *term {
		mask := c.arg(0)
		if mask.kind != recordKind {
			return mask.expected("an object literal")
		}

		var keys []*term
		for _, e := range mask.entries {
			flag := e.value.get()
			switch {
			case flag.isTrue():
				keys = append(keys, literal(e.name, e.at))
			case !flag.isFalse():
				keys = append(keys, flag.expected("true or false"))
			}
		}
		if mask.moreEntries != nil {
			keys = append(keys, termOf(mask.moreEntries))
		}
		return union(c.at, keys...)
	})
}

// zodLimit returns the change that a method makes to a string, a number or an
// array. It returns nil for any other method.
func zodLimit(c call) func(*variant) {
	if format, ok := zodFormats[c.name]; ok {
		return func(v *variant) { v.Limits.Format = format }
	}

	argument := func(v *variant) *value { return v.readLimit(c.name, c.arg(0)) }
	switch c.name {
	case "int":
		return func(v *variant) { v.Type = shape.Integer }
	case "regex":
		return func(v *variant) { v.restrict(shape.Limits{Pattern: argument(v).text()}) }
	case "startsWith":
		return zodSubstring(c, "^", "")
	case "endsWith":
		return zodSubstring(c, "", "$")
	case "includes":
		return zodSubstring(c, "", "")
	case "rest":
		return func(v *variant) {
			v.items = c.schemaArg(0)
			v.Limits.MaxItems = ""
		}

	case "multipleOf", "step":
		return func(v *variant) { v.multipleOf(argument(v).number()) }
	case "min", "gte", "minimum", "minLength":
		return func(v *variant) { v.atLeast(argument(v).number(), inclusive) }
	case "gt":
		return func(v *variant) { v.atLeast(argument(v).number(), exclusive) }
	case "max", "lte", "maximum", "maxLength":
		return func(v *variant) { v.atMost(argument(v).number(), inclusive) }
	case "lt":
		return func(v *variant) { v.atMost(argument(v).number(), exclusive) }
	case "length":
		return func(v *variant) {
			v.atLeast(argument(v).number(), inclusive)
			v.atMost(argument(v).number(), inclusive)
		}

	case "nonempty":
		return func(v *variant) { v.atLeast(one, inclusive) }
	case "positive":
		return func(v *variant) { v.atLeast(zero, exclusive) }
	case "nonnegative":
		return func(v *variant) { v.atLeast(zero, inclusive) }
	case "negative":
		return func(v *variant) { v.atMost(zero, exclusive) }
	case "nonpositive":
		return func(v *variant) { v.atMost(zero, inclusive) }
	}
	return nil
}

// zodSubstring returns the change that asks a string to hold a call's text, with some anchors around it.
func zodSubstring(c call, before, after string) func(*variant) {
	return func(v *variant) {
		if text := v.readLimit(c.name, c.arg(0)).text(); text != "" {
			v.restrict(shape.Limits{Pattern: before + regexp.QuoteMeta(text) + after})
		}
	}
}

// zodChecks reads schema.check(z.minLength(1), ...), which is how zod/mini gives limits. Refinements are passed over.
func zodChecks(t *term, c call) *term {
	return t.mapLimits(c.at, func(v *variant) {
		for _, check := range c.args {
			builder := check.get().madeBy
			if builder == nil {
				continue
			}
			if change := zodLimit(*builder); change != nil {
				change(v)
			}
		}
	})
}
