package typescript

import (
	"slices"

	"evidence/internal/shape"
)

// zodRewriters lists the methods that change a value without ever refusing it, and keep its type.
var zodRewriters = []string{"trim", "toLowerCase", "toUpperCase", "normalize", "slugify", "overwrite"}

// codeZodMethod is [reader.zodMethod] for the user's own schema. It returns nil
// for a method that means the same there as in upstream's, or that is not known.
func (r *reader) codeZodMethod(t *term, c call) *term {
	at := c.at
	switch {
	case slices.Contains(zodRewriters, c.name) && r.encodes():
		return t
	case slices.Contains(zodRewriters, c.name):
		return t.asChanged(at)
	case isZodFormat(c.name):
		return r.zodFormat(t, c)
	}

	switch c.name {
	case "refine", "superRefine", "refinement":
		return r.guard(t, c.nameAt, c.name+" checks it with a function")
	case "check", "with":
		return r.codeZodChecks(t, c)
	case "transform":
		return r.zodTransform(t, c)
	case "pipe":
		return r.zodPipe(t, c.schemaArg(0), c)
	case "catch":
		return r.zodCatch(t, c)
	case "default", "prefault":
		return r.zodDefault(t, c)
	case "nonoptional":
		return r.zodRequired(t, c)
	case "safe":
		return r.guard(t, c.nameAt, "versions of zod differ on what safe allows")
	case "extract":
		return lazyTerm(at, func() *term { return extract(t, c.arg(0).toLiterals(), at) })
	case "exclude":
		return lazyTerm(at, func() *term { return exclude(t, c.arg(0).toLiterals(), at) })
	case "Decode", "Encode": // these are TypeBox's, and what is on the wire stays the same
		return t
	}

	if change := zodLimit(c); change != nil {
		return r.codeZodLimit(t, c, change)
	}
	return r.codeZodObjectMethod(t, c)
}

// codeZodLimit applies a limit such as .min(1).
func (r *reader) codeZodLimit(t *term, c call, change func(*variant)) *term {
	return lazyTerm(c.at, func() *term {
		if c.name == "includes" && c.arg(1).entry("position") != nil {
			return r.guard(t, c.nameAt, "includes has options that are not worked out")
		}
		return r.limitUnchanged(t, c, change)
	})
}

// limitUnchanged applies a limit to the variants whose values come to it as they were on
// the wire. For the others, as in z.string().trim().min(1), it is a guard.
func (r *reader) limitUnchanged(t *term, c call, change func(*variant)) *term {
	isLimited := func(v *variant) bool { return v.canHaveLimits() && !v.changed }
	isUnsure := func(v *variant) bool { return !isLimited(v) && v.Type != shape.Unknown }
	guarded := r.guardSome(t, isUnsure, c.nameAt, c.name+" checks it after it has been changed")
	return guarded.changeVariants(c.at, isLimited, change)
}

// codeZodChecks reads schema.check(z.minLength(1), z.refine(f), g), which is how zod/mini gives its checks.
func (r *reader) codeZodChecks(t *term, c call) *term {
	return lazyTerm(c.at, func() *term {
		checked := t
		for _, arg := range c.args {
			checked = r.codeZodCheck(checked, arg.get().madeBy, c)
		}
		return checked
	})
}

func (r *reader) codeZodCheck(t *term, check *call, c call) *term {
	if check != nil {
		if slices.Contains([]string{"describe", "meta"}, check.name) {
			return t
		}
		if checked := r.codeZodMethod(t, *check); checked != nil && check.name != "check" {
			return checked
		}
	}
	return r.guard(t, c.nameAt, c.name+" checks it with a function")
}

// zodTransform reads .transform(f), which accepts what it did before unless f may refuse a value.
func (r *reader) zodTransform(t *term, c call) *term {
	if r.encodes() {
		return eitherSide(t, c)
	}
	return lazyTerm(c.at, func() *term {
		changed := t.asChanged(c.at)
		if r.mayRefuse(c.arg(0)) {
			return r.guard(changed, c.nameAt, c.name+" has a function that may refuse it")
		}
		return changed
	})
}

// eitherSide returns what is sent by way of a schema that transforms it.
func eitherSide(t *term, c call) *term {
	unknown := unknownType(c.nameAt, "%s changes it, and either side of that may be what is sent", c.name)
	return lazyTerm(c.at, func() *term {
		if faulty := t.firstUnknown(); faulty != nil && faulty.Fault != nil {
			return termOf(faulty)
		}
		if t.isOptional() {
			return unknown.or(undefined, c.at)
		}
		return unknown
	})
}

// zodCatch reads .catch(fallback), which accepts any value and none. What it declares stays beside that.
func (r *reader) zodCatch(t *term, c call) *term {
	if r.encodes() {
		return t
	}
	caught := plain(shape.Any, c.nameAt).or(undefined, c.nameAt).asTolerated(c.at)
	return union(c.at, t, caught).keepingMarksOf(t)
}

// zodDefault reads .default(x) and .prefault(x). The second, and the first in zod 3, holds x to the schema.
func (r *reader) zodDefault(t *term, c call) *term {
	return lazyTerm(c.at, func() *term {
		absent := plain(undefined, c.at)
		if r.decodes() {
			absent = absent.asChanged(c.at)
		}
		isChecked := c.name == "prefault" || c.zod.mayBe(zod3)
		if isChecked && !t.surelyTakes(c.arg(0)) {
			absent = r.guardAbsence(absent, c.nameAt, "its default must pass its checks too")
		}
		return union(c.at, t.without(c.at, undefined), absent)
	}).keepingMarksOf(t)
}

// surelyTakes reports whether a default passes a schema's checks. The compiler has held it to the types.
func (t *term) surelyTakes(given *value) bool {
	return t.has(func(v *variant) bool {
		switch {
		case v.demands != nil, isAbsence(v):
			return false
		case given.kind == constantKind:
			return v.Limits.Format == "" && !areDisjoint(literalVariant(given.constant, given.at), v)
		}
		return !isNull(v) && v.Limits == shape.Limits{}
	})
}

// zodRequired takes .optional() off a schema. Versions differ on what else that takes off.
func (r *reader) zodRequired(t *term, c call) *term {
	return lazyTerm(c.at, func() *term {
		isLenient := func(v *variant) bool { return isAbsence(v) && (v.changed || v.tolerated) }
		mayStay := t.has(isLenient) || c.zod.mayBe(zod3) && t.has(isNull)
		if r.encodes() || c.zod.are(laterZod4) || !mayStay {
			return t.without(c.at, undefined)
		}
		return r.guardAbsence(t, c.nameAt, "versions of zod differ on whether "+c.name+" lets it be left out")
	}).keepingMarksOf(t)
}

// codeZodObjectMethod is codeZodMethod for the methods of objects.
func (r *reader) codeZodObjectMethod(t *term, c call) *term {
	switch c.name {
	case "extend", "safeExtend":
		return keepingOf(t, zodObjectMethod(t, c), c.at, keepGuards)
	case "merge":
		return keepingOf(c.schemaArg(0), keepingOf(t, zodObjectMethod(t, c), c.at, keepGuards), c.at, keepGuards)
	case "pick":
		return keepingOf(t, zodObjectMethod(t, c), c.at, func(object, base *variant) { object.extra = base.extra })
	case "required":
		return keepingOf(t, zodObjectMethod(t, c), c.at, func(object, base *variant) {
			for i, m := range object.members {
				if before, _ := base.member(m.name); before.term != m.term {
					object.members[i].term = r.zodRequired(before.term, c)
				}
			}
		})
	}
	return nil
}

func keepGuards(object, base *variant) { object.demands = slices.Concat(object.demands, base.demands) }

// keepingOf lets each object that is derived from a base keep something of it, if the base is one object.
func keepingOf(base, derived *term, at shape.Place, keep func(object, base *variant)) *term {
	return derived.mapObjects(at, func(object *variant) {
		if original := base.only(shape.Object); original != nil {
			keep(object, original)
		}
	})
}
