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
	if mayOverrule && !typesAgree(claim, conversion) {
		j.overruleType(claim, exception)
		if claim.Shape == nil {
			return
		}
	}

	if !typesAgree(claim, conversion) {
		j.fail(claim, typeMismatch(claim, conversion))
		return
	}
	if claim.Side.Writes && !convertsText(conversion) {
		j.checkCanonicalConstants(claim, conversion.Values)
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

func typeMismatch(claim *Claim, conversion eventmap.Conversion) finding.Finding {
	f := finding.New(finding.TypeMismatch, "%s is %s on the wire, and the canonical %s is %s",
		claim.Wire, claim.Shape.TypeName(), claim.Name, claim.Canonical.TypeName())
	if convertsText(conversion) {
		f.Message += ", but codec and strip_prefix work on strings"
	}
	return f.From(claim.Upstream).Fix("bind a path of that type; `evidence show` lists the fields with their types")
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

// typesAgree reports whether values can cross between a claim's wire type and its
// canonical type. A reader must take every type that may come, while a writer needs
// just one that is taken. So a canonical string may be written to a field of the type
// string | integer, but may not be read from it.
func typesAgree(claim *Claim, conversion eventmap.Conversion) bool {
	wire := claim.Shape
	canonical := claim.Canonical
	switch {
	case conversion.Codec != "":
		// Whatever the canonical value is, it is text once it is encoded.
		canonical = shape.Plain(shape.String, shape.Place{})
	case conversion.StripPrefix != "" && !bothTakeText(wire, canonical):
		return false
	case conversion.Values != nil && translatesEveryValue(wire, conversion.Values):
		return true
	}

	if claim.Side.Writes {
		return slices.ContainsFunc(canonical.Types(), func(t shape.Type) bool { return mayTake(wire, t) })
	}
	for _, t := range wire.Types() {
		// Many languages have no integer type, so a number may be read as one. The
		// decoder checks each value.
		readAsInteger := t == shape.Number && canonical.Takes(shape.Integer)
		if !mayTake(canonical, t) && !readAsInteger {
			return false
		}
	}
	return true
}

func bothTakeText(a, b *shape.Shape) bool {
	return a.Takes(shape.String) && b.Takes(shape.String)
}

// mayTake reports whether s takes values of type t. A type that is not declared gets
// the benefit of the doubt.
func mayTake(s *shape.Shape, t shape.Type) bool {
	return t == shape.Any || t == shape.Unknown || s.Takes(t)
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
