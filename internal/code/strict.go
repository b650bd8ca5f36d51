package code

import (
	"cmp"
	"fmt"
	"maps"

	"evidence/internal/baseline"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// refusalKind is why a decoder refuses a value, in the words of a fault's subject.
type refusalKind string

const (
	refusedNull    refusalKind = "refuses null"
	refusedAbsence refusalKind = "must be there"
	refusedType    refusalKind = "refuses the type"
	refusedValue   refusalKind = "refuses the value"
	refusedVariant refusalKind = "refuses the variant"
	refusedKey     refusalKind = "refuses the key"
	refusedRange   refusalKind = "refuses some values of the type"

	// Of these two upstream says too little, and may never send such a value.
	refusedFormat  refusalKind = "needs a format"
	refusedUntyped refusalKind = "needs a type"

	// undecided is no refusal, but a place where the judge cannot tell.
	undecided refusalKind = kindUnchecked
)

// checkRefusals reports the values that upstream allows and the types' decoders refuse.
func (s *sideCheck) checkRefusals(roots []root, upstream *shape.Shape) {
	search := &search{
		sideCheck:   s,
		found:       map[[2]shape.Identity][]refusal{},
		constrained: map[*shape.Shape]bool{},
		open:        map[[2]shape.Identity]int{},
	}
	readers := newReaders(roots, s.unions)
	var found []refusal
	for _, alt := range upstream.KnownAlts() {
		own := readers.of(alt)
		refused := search.ofAlt(alt, upstream, own)
		if len(refused) == 0 {
			continue
		}
		isEnforced := readers.enforce(alt, search.tagKey(upstream, own))
		for _, r := range refused {
			r.isUnenforced = !isEnforced
			found = append(found, r)
		}
	}

	for _, r := range byCause(found) {
		r.at = cmp.Or(r.at, roots[0].place())
		r.upstream = cmp.Or(r.upstream, upstream.At())
		s.addRefusal(r)
	}
}

func (s *sideCheck) addRefusal(r refusal) {
	here := position{path: r.path}
	for _, t := range r.tags {
		here.variants = append(here.variants, t.String())
		if t.own != nil {
			here.ownVariants = append(here.ownVariants, shape.Tag{Path: t.Path, Value: t.own}.String())
		}
	}
	if r.kind == undecided {
		s.add(partial(here, r.at, r.upstream, "it "+r.says))
		return
	}
	if r.kind == refusedType {
		isOverruled := s.overruleType(here, r.at, r.upstream)
		if isOverruled {
			return
		}
	}

	message, hint := r.words(here.name())
	f := finding.New(finding.CodeTooStrict, "%s", message).In(r.at).From(r.upstream).Fix("%s", hint)
	f.Example = finding.JSON(doc.Compact(r.value))
	if r.count > 1 {
		f.Count = r.count
	}
	if r.isUnenforced || r.kind == refusedFormat || r.kind == refusedUntyped {
		f.Severity = finding.Warning
	}
	if r.catchAll.File != "" {
		f.Hint += fmt.Sprintf(" (the catch-all with a check at line %d is taken to refuse it too)", r.catchAll.Line)
	}

	d := draft{Finding: f, position: here, kind: string(r.kind), item: r.item}
	if r.limits != (shape.Limits{}) {
		d.detail = "by its limits " + baseline.Digest(r.limits)
	}
	s.refused = append(s.refused, s.fault(d))
}

// words gives the message and the hint for a refusal at the named place.
func (r refusal) words(name string) (message, hint string) {
	switch r.kind {
	case refusedNull:
		return name + " may be null, which the type refuses", "let it take null"
	case refusedAbsence:
		return name + " may be left out, and the type requires it", "make it optional"
	case refusedType:
		return fmt.Sprintf("%s may be %s, which the type refuses", name, withArticle(r.item)), "let it take that type"
	case refusedValue:
		return fmt.Sprintf("%s may be %s, which the type refuses", name, r.item), "add it, or take any value"
	case refusedVariant:
		return fmt.Sprintf("the type has no variant whose %s is %s", name, r.item), "add it, or a catch-all"
	case refusedKey:
		return name + " may be there, and the type allows no other keys", "add the field, or allow other keys"
	case refusedFormat:
		return fmt.Sprintf("the type needs %s to have the format %s, which upstream does not promise", name, r.says),
			"take any text, unless upstream's prose gives the format"
	case refusedUntyped:
		return fmt.Sprintf("upstream gives %s no type, and the type refuses some values", name),
			"take any value, unless upstream's prose gives the type"
	}
	return fmt.Sprintf("%s may be %s, which the type refuses", name, r.says), "widen the type"
}

func withArticle(typeName string) string {
	switch shape.Type(typeName) {
	case shape.Integer, shape.Array, shape.Object:
		return "an " + typeName
	case shape.Number:
		return "a number with a fraction"
	}
	return "a " + typeName
}

// addRefusals adds the refusals to the faults. That a type requires a field which upstream lacks
// is one cause, and has been reported with the field, or vouched for.
func (c *surfaceCheck) addRefusals() {
	settled := maps.Clone(c.vouched)
	for _, fault := range c.Faults {
		if fault.cause.kind == kindUndeclared && fault.Severity == finding.Error && !fault.Excused {
			settled[declaration{at: fault.At, name: fault.field()}] = true
		}
	}
	for _, fault := range c.refused {
		field := declaration{at: fault.At, name: fault.field()}
		isSettled := fault.cause.kind == string(refusedAbsence) && settled[field]
		if !isSettled {
			c.Faults = append(c.Faults, fault)
		}
	}
}
