package mapgen

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// checkType checks that a field's type on the wire suits its canonical type, given the
// conversion between them.
func (j *judge) checkType(claim *Claim, canonical *shape.Shape, conversion eventmap.Conversion) {
	claim.Canonical = canonical
	if claim.Shape == nil || claim.Failed() {
		return
	}

	for _, pair := range conversion.Values {
		if support, _ := canonical.SupportFor(pair.Canonical); support == shape.Refused {
			f := finding.New(finding.TypeMismatch,
				"the canonical %s cannot be %s", claim.Name, doc.Compact(pair.Canonical))
			j.fail(claim, f.Fix(pairOrderHint))
		}
	}

	exception := j.pathException(claim.Lookup.Path)
	mayOverrule := exception != nil && claim.Exception == nil
	if mayOverrule && compareTypes(claim, conversion).Verdict == shape.No {
		j.overruleType(claim, exception)
		if claim.Shape == nil {
			return
		}
	}

	switch fit := compareTypes(claim, conversion); fit.Verdict {
	case shape.No:
		j.fail(claim, typeMismatch(claim, conversion, fit))
		return
	case shape.CannotTell:
		j.report(claim.At, claim.Wire, uncheckedType(claim, fit))
	}
	if claim.Side.Writes && !convertsText(conversion) {
		j.checkCanonicalConstants(claim, conversion.Values)
	}
	if !claim.Side.Writes {
		j.checkWireConstants(claim, conversion)
	}
}

// requireType is [judge.checkType] for a path that has no canonical field, such as a span's id.
func (j *judge) requireType(claim *Claim, want shape.Type) {
	if claim.Shape != nil && !claim.Shape.Takes(want) {
		f := finding.New(finding.TypeMismatch, "%s is %s on the wire, and %s needs %s",
			claim.Wire, claim.Shape.TypeName(), claim.Name, want)
		j.fail(claim, f.From(claim.Upstream))
	}
}

// checkWireConstants is for an enum that the adapter reads. A decoder refuses a value that breaks the contract.
func (j *judge) checkWireConstants(claim *Claim, conversion eventmap.Conversion) {
	values, closed := claim.Shape.Constants()
	if !closed || claim.Failed() {
		return
	}
	for _, value := range values {
		decoded, err := conversion.Decode(value.V)
		if err != nil || decoded == nil {
			continue
		}
		if support, _ := claim.Canonical.SupportFor(decoded); support == shape.Refused {
			f := finding.New(finding.TypeMismatch,
				"%s may be %s on the wire, and the canonical %s cannot", claim.Wire, doc.Compact(value.V), claim.Name)
			j.fail(claim, f.From(value.At).Fix("translate it under values, or allow it in the contract"))
			return
		}
	}
}

// overruleType rests a claim on the exception for its path, because the type that the
// root declares there does not suit. Upstream's schema may be wrong.
//
// If the witness is a schema, the claim takes that one's type. Otherwise the claim is
// left with no shape, and so with no type to check. But a file's own words cannot show
// that its schema is wrong, so after a quote from the same file the declared type stays.
func (j *judge) overruleType(claim *Claim, exception *adapter.Exception) {
	declared := claim.Shape
	declaredAt := claim.Upstream

	claim.Shape = nil
	j.vouch(claim, exception)
	if claim.Shape == nil && sameFile(claim.Upstream, declaredAt) {
		claim.Shape = declared
	}
}

func typeMismatch(claim *Claim, conversion eventmap.Conversion, fit shape.Fit) finding.Finding {
	// The two may differ only inside, as a list of strings does from a list of objects.
	inside := shape.WithoutIndexes(fit.Departure.Path)
	if !shape.Lookup(claim.Shape, inside).Declared() {
		inside = fit.Departure.Path // a tuple has only its indexes
	}
	wire := shape.Lookup(shape.TakenTypes(claim.Shape), inside)
	canonical := shape.Lookup(claim.Canonical, inside)
	if !wire.Declared() || !canonical.Declared() {
		wire = shape.Lookup(shape.TakenTypes(claim.Shape), nil)
		canonical = shape.Lookup(claim.Canonical, nil)
	}
	suffix := ""
	if len(wire.Path) > 0 {
		suffix = "." + wire.Path.String()
	}

	f := finding.New(finding.TypeMismatch, "%s is %s on the wire, and the canonical %s is %s",
		claim.Wire+suffix, wire.Shape.TypeName(), claim.Name+suffix, canonical.Shape.TypeName())
	if convertsText(conversion) {
		f.Message += ", but codec and strip_prefix work on strings"
	}
	return f.From(claim.Upstream).Fix("bind a path of that type; `evidence show` lists the fields with their types")
}

func uncheckedType(claim *Claim, fit shape.Fit) finding.Finding {
	doubt := fit.Departure
	doubt.Path = slices.Concat(claim.Lookup.Path, doubt.Path)
	f := finding.New(finding.CheckPartial, "the type of %s", doubt)
	return f.From(doubt.Upstream).
		Fix("the path is declared, but nothing shows that it suits the canonical %s", claim.Name)
}

// convertsText reports whether the conversion rewrites the text of a value.
func convertsText(conversion eventmap.Conversion) bool {
	return conversion.Codec != "" || conversion.StripPrefix != ""
}

// checkCanonicalConstants is for a canonical field that is an enum, and that the adapter
// writes. Each value that no pair translates goes out as it is, so upstream must allow it.
func (j *judge) checkCanonicalConstants(claim *Claim, pairs []eventmap.Pair) {
	values, closed := claim.Canonical.Constants()
	if !closed {
		return
	}
	for _, value := range values {
		translates := func(pair eventmap.Pair) bool { return eventmap.Equal(pair.Canonical, value.V) }
		if !slices.ContainsFunc(pairs, translates) {
			j.checkAllowed(claim, []any{value.V})
		}
	}
}

// compareTypes asks the judge whether values can cross between a claim's wire type and its
// canonical type. Only types are compared, at every depth, since a map passes on any value of
// the right type.
//
// A reader must take every type that may come, while a writer needs just one that is taken. So
// a canonical string may be written to a field of the type string | integer, but may not be read from it.
func compareTypes(claim *Claim, conversion eventmap.Conversion) shape.Fit {
	wire := claim.Shape
	canonical := claim.Canonical
	switch {
	case conversion.Codec != "":
		// Whatever the canonical value is, it is text once it is encoded.
		canonical = shape.Plain(shape.String, shape.Place{})
	case conversion.StripPrefix != "" && !bothTakeText(wire, canonical):
		return shape.Fit{Verdict: shape.No}
	case conversion.Values != nil && translatesEveryValue(wire, conversion.Values):
		return shape.Fit{Verdict: shape.Yes}
	}

	var judge shape.Judge
	if !claim.Side.Writes {
		judge.Described = true
		return judge.Fits(shape.GivenTypes(wire), shape.TakenTypes(canonical))
	}

	// The canonical type is the user's own, so one that is left open is theirs to keep to.
	taken := shape.TakenTypes(wire)
	best := shape.Fit{Verdict: shape.No}
	for _, alt := range shape.FilledTypes(canonical).Alts() {
		if alt.Untyped() {
			return shape.Fit{Verdict: shape.Yes}
		}
		fit := judge.Fits(shape.GivenTypes(shape.Of(alt)), taken)
		isTaken := wire.Takes(alt.Type) && !judge.Disjoint(shape.Of(alt), taken)
		switch {
		case isTaken && fit.Verdict == shape.No:
			fit = shape.Fit{Verdict: shape.Yes} // some of its values are taken
		case !isTaken:
			fit.Verdict = shape.No
		}
		if fit.Verdict >= best.Verdict {
			best = fit
		}
	}
	return best
}

func bothTakeText(a, b *shape.Shape) bool {
	return a.Takes(shape.String) && b.Takes(shape.String)
}

// translatesEveryValue reports whether each value that the wire can hold has a pair.
// The wire's own type then never reaches the canonical side.
func translatesEveryValue(wire *shape.Shape, pairs []eventmap.Pair) bool {
	values, closed := wire.Domain()
	if !closed {
		return false
	}
	for _, value := range values {
		translates := func(pair eventmap.Pair) bool { return eventmap.Equal(pair.Wire, value.V) }
		if !slices.ContainsFunc(pairs, translates) {
			return false
		}
	}
	return true
}

// warnIfUnenforced says so if the contract asks more of a bound value than a map's limits can.
func (j *judge) warnIfUnenforced(claim *Claim) {
	if !adapter.IsEnforced(claim.Canonical) {
		f := finding.New(finding.CheckPartial,
			"the canonical contract asks more of %s than a map can enforce", claim.Name)
		j.report(claim.At, claim.Wire, f.Fix("a map has an enum, bounds, and one pattern with no lookaround"))
	}
}
