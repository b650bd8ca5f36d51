package typescript

import (
	"slices"
	"strconv"

	"evidence/internal/finding"
	"evidence/internal/shape"
)

// undefined is the type of a member that is left out. It never reaches a shape.
const undefined shape.Type = "undefined"

// maxSize bounds the variants of a type, the items of a list and the length of
// a string. Each of those can double with every declaration.
const maxSize = 20_000

// selfDefined is the reason given for `type A = B; type B = A`, and for constants that do the same.
const selfDefined = "it is defined in terms of itself"

// term is a type, as a union of variants. The term of
//
//	"auto" | {next?: Step}
//
// has two variants: a constant, and an object. The object's member has a term
// of its own, with the variants of Step and undefined.
//
// A term is worked out when its variants are first asked for, and only one
// level deep. The reader tells terms apart by their addresses.
type term struct {
	at     shape.Place
	load   func() *term // works the term out; nil once that has begun
	loaded []*variant   // read it through variants

	depth    int     // how many generics or calls it came through
	operands []*term // if it is an intersection, what it is the intersection of
	typeOf   *thunk  // if it is `typeof x`, the value of x

	inferred    bool  // it is z.infer<typeof x> or the like, in the user's source; read it through isInferred
	withAbsence *term // kept by orAbsent

	marks    marks // complete once the term is worked out
	original *term // if set, the term has its marks too

	shape *shape.Shape // kept by toShape
}

// termOf returns the term that has the given variants.
func termOf(variants ...*variant) *term { return &term{loaded: variants} }

// never returns a term that no value has.
func never() *term { return termOf() }

// lazyTerm returns a term that calls load when it is first needed.
func lazyTerm(at shape.Place, load func() *term) *term { return &term{at: at, load: load} }

// plain returns the term for every value of a type.
func plain(t shape.Type, at shape.Place) *term { return termOf(newVariant(t, at)) }

// limited returns the term for the values of a type that lie within limits.
func limited(t shape.Type, limits shape.Limits, at shape.Place) *term {
	v := newVariant(t, at)
	v.Limits = limits
	return termOf(v)
}

// literal returns the term for one constant.
func literal(constant any, at shape.Place) *term { return termOf(literalVariant(constant, at)) }

func arrayOf(items *term, at shape.Place) *term {
	array := newVariant(shape.Array, at)
	array.items = items
	return termOf(array)
}

// tupleOf returns an array that has the slots as its elements, and no more.
func tupleOf(slots []*term, at shape.Place) *term {
	tuple := newVariant(shape.Array, at)
	tuple.slots = slots
	tuple.items = union(at, slots...)
	tuple.Limits.MaxItems = wholeNumber(len(slots))
	return termOf(tuple)
}

// tupleWithRest returns an array that starts with the slots, and goes on with any number of rest.
func tupleWithRest(slots []*term, rest *term, at shape.Place) *term {
	tuple := newVariant(shape.Array, at)
	tuple.slots = slots
	tuple.items = rest
	return termOf(tuple)
}

// unknownType returns the term for something that the reader cannot work out, with the reason.
func unknownType(at shape.Place, format string, args ...any) *term {
	return termOf(unknownVariant(at, format, args...))
}

// brokenType returns an unknown that is an error for any claim that needs it.
// It is for what could have been known, such as a type in a file that is not pinned.
func brokenType(fault *finding.Finding) *term {
	return termOf(&variant{Alt: *shape.Broken(*fault).Alts()[0]})
}

// tooLarge returns the broken term for something that has grown past maxSize.
func tooLarge(at shape.Place) *term {
	fault := finding.New(finding.LimitExceeded, "a type or a constant grows past the limit of %d parts", maxSize).
		From(at)
	return brokenType(&fault)
}

// variants works the term out, if that has not been done, and returns its variants.
func (t *term) variants() []*variant {
	load := t.load
	if load == nil {
		return t.loaded
	}

	// If loading leads back to this term, it finds this unknown and does not loop.
	t.load = nil
	t.loaded = unknownType(t.at, selfDefined).loaded

	result := load()
	t.loaded = result.variants()
	t.marks = result.marks
	t.inferred = t.inferred || result.inferred
	if t.original != nil {
		t.marks |= t.original.marks
	}
	return t.loaded
}

// only returns the term's variant if it has exactly one, and that one is of the type. Otherwise it returns nil.
func (t *term) only(want shape.Type) *variant {
	variants := t.variants()
	if len(variants) != 1 || variants[0].Type != want {
		return nil
	}
	return variants[0]
}

// has reports whether the term has a variant that picks selects.
func (t *term) has(picks func(*variant) bool) bool { return slices.ContainsFunc(t.variants(), picks) }

// isOptional reports whether the term allows undefined, so that a member of this type may be left out.
func (t *term) isOptional() bool { return t.has(isAbsence) }

// isVague reports whether the term has no variant that says anything of a value's type.
func (t *term) isVague() bool {
	return !t.has(func(v *variant) bool { return !v.Untyped() })
}

// firstUnknown returns the variant that says why some of the term is unknown, or
// nil if all of it is known. A broken variant comes before any other, so that
// its error is not lost.
func (t *term) firstUnknown() *variant {
	var first *variant
	for _, v := range t.variants() {
		if v.Fault != nil {
			return v
		}
		if first == nil && v.Type == shape.Unknown {
			first = v
		}
	}
	if first != nil && first.onWire != nil { // what cannot be worked out because of a Date is not itself a Date
		return unknownVariant(first.At, "%s", first.Why)
	}
	return first
}

// nameObject gives a declaration's name to the one object that the term stands
// for. An object keeps its first name, so `type B = A` does not rename A.
func (t *term) nameObject(name string) {
	if object := t.only(shape.Object); object != nil && object.Name == "" {
		object.Name = name
	}
}

// union returns the term that has the variants of all the terms, in order and each once.
func union(at shape.Place, terms ...*term) *term {
	return lazyTerm(at, func() *term {
		var all []*variant
		seen := map[*variant]bool{}
		for _, t := range terms {
			for _, v := range t.variants() {
				if !seen[v] {
					seen[v] = true
					all = append(all, v)
				}
			}
			if len(all) > maxSize {
				return tooLarge(at)
			}
		}
		return termOf(all...)
	})
}

// mapVariants returns the union of what f makes of each variant.
func (t *term) mapVariants(at shape.Place, f func(*variant) *term) *term {
	return lazyTerm(at, func() *term {
		var results []*term
		for _, v := range t.variants() {
			results = append(results, f(v))
		}
		return union(at, results...)
	})
}

// changeVariants returns the term with a changed copy of each variant that picks selects.
func (t *term) changeVariants(at shape.Place, picks func(*variant) bool, change func(*variant)) *term {
	return t.mapVariants(at, func(v *variant) *term {
		if !picks(v) {
			return termOf(v)
		}
		changed := v.namedClone()
		change(changed)
		return termOf(changed)
	}).keepingMarksOf(t)
}

// dropVariants returns the term without the variants that picks selects.
func (t *term) dropVariants(at shape.Place, picks func(*variant) bool) *term {
	return t.mapVariants(at, func(v *variant) *term {
		if picks(v) {
			return never()
		}
		return termOf(v)
	})
}

// or returns the term with one more type, such as null or undefined.
func (t *term) or(added shape.Type, at shape.Place) *term {
	return union(at, t, plain(added, at)).keepingMarksOf(t)
}

// without returns the term without its variants of the given types.
func (t *term) without(at shape.Place, removed ...shape.Type) *term {
	return t.dropVariants(at, func(v *variant) bool { return slices.Contains(removed, v.Type) }).keepingMarksOf(t)
}

// cacheKey returns a string that is the same for the same terms in the same order. It works none of them out.
func (r *reader) cacheKey(terms []*term) string {
	const base = 36 // the largest, for the shortest keys

	var key []byte
	for _, t := range terms {
		id, ok := r.termIDs[t]
		if !ok {
			id = len(r.termIDs) + 1
			r.termIDs[t] = id
		}
		key = strconv.AppendInt(key, int64(id), base)
		key = append(key, ' ')
	}
	return string(key)
}
