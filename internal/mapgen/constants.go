package mapgen

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// This file judges the constants of a claim. How much support one needs depends on
// what it is for. A constant that says which event or method is meant must be named
// by upstream, since a misspelt one would fail silently. Any other need only be allowed.

func isText(v any) bool {
	_, ok := v.(string)
	return ok
}

func isNull(v any) bool { return v == nil }

// checkSelector judges a constant by which a when selects frames, on a declared path.
// The root must name it, or an extension or an exception must stand for it. The result
// is whether the root allows the constant at all, whatever becomes of the claim.
func (j *judge) checkSelector(claim *Claim, v any) (allowed bool) {
	support, at := claim.Lookup.Shape.SupportFor(v)
	exception := j.valueException(claim.Lookup.Path, v)
	switch {
	case support == shape.Named:
		j.acceptNamedValue(claim, v, at)
	case j.isExtensionValue(v):
		claim.weaken(eventmap.Extension)
	case exception != nil:
		j.vouch(claim, exception)
	case support == shape.Possible:
		j.fail(claim, unwitnessedValue(claim, v))
	default:
		hint, near := ValueHint(claim.Lookup.Shape, v)
		f := finding.New(finding.EventAbsent,
			"%s have no variant whose %s is %s", claim.Side.Label, claim.Wire, doc.Compact(v))
		j.fail(claim, f.From(cmp.Or(near, claim.Upstream)).Fix("%s", hint))
	}
	return support != shape.Refused
}

// checkAllowed judges constants that the adapter writes, translates or rules out,
// without selecting by them. With no shape to go by, there is nothing to check.
func (j *judge) checkAllowed(claim *Claim, values []any) {
	if claim.Shape == nil {
		return
	}
	for _, v := range values {
		support, at := claim.Shape.SupportFor(v)
		exception := j.valueException(claim.Lookup.Path, v)
		if support != shape.Refused {
			j.warnIfUnchecked(claim, v)
		}
		switch {
		case support == shape.Named:
			j.acceptNamedValue(claim, v, at)
		case support == shape.Possible:
			// That is enough here.
		case exception != nil:
			j.vouch(claim, exception)
		case j.isExtensionValue(v):
			claim.weaken(eventmap.Extension)
		default:
			hint, near := ValueHint(claim.Shape, v)
			f := finding.New(finding.ValueAbsent,
				"%s do not allow %s as %s", claim.Side.Label, doc.Compact(v), claim.Wire)
			j.fail(claim, f.From(cmp.Or(near, claim.Upstream)).Fix("%s", hint))
		}
	}
}

// warnIfUnchecked reports a constant that nothing refuses, but of which the judge cannot tell whether it fits.
func (j *judge) warnIfUnchecked(claim *Claim, v any) {
	doubts := shape.Judge{Request: claim.Side.Request}.Validate(claim.Shape, v).OfKind(shape.Unchecked)
	if len(doubts) > 0 {
		f := finding.New(finding.CheckPartial,
			"whether %s may be %s is not known: %s", claim.Wire, doc.Compact(v), doubts[0])
		j.report(claim.At, claim.Wire, f.From(doubts[0].Upstream))
	}
}

// judgeSet judges one constant of a set, with its path.
func (j *judge) judgeSet(sel *selection, set adapter.Constant) eventmap.Constant {
	claim := j.newClaim(sel, KindSet, set.Ref)
	claim.Values = []any{set.Value}

	// An exception for the constant shows its path too, so that one is enough for both.
	exception := j.valueException(set.Path, set.Value)
	undeclared := !claim.Lookup.Declared() && claim.Lookup.Fault == nil
	mayGoOn := j.checkNotCredential(claim)
	switch {
	case !mayGoOn:
	case undeclared && exception != nil && j.pathException(set.Path) == nil:
		j.vouch(claim, exception)
		j.warnIfDeprecated(sel, claim)
	default:
		j.checkPath(sel, claim, sel.fieldCoverage())
		j.checkWrittenValue(claim, set.Value)
	}
	return eventmap.Constant{Path: claim.Lookup.MapPath(), Value: set.Value, Grade: claim.Grade}
}

// checkWrittenValue judges the value of a set. Free text in an envelope, such as its
// method, says what the payload is. So it needs a witness, as the constant of a when does.
func (j *judge) checkWrittenValue(claim *Claim, v any) {
	if claim.Shape == nil {
		return
	}
	support, _ := claim.Shape.SupportFor(v)
	namesPayload := support == shape.Possible && isText(v) && claim.Side.inEnvelope(claim.Lookup.Path)
	exception := j.valueException(claim.Lookup.Path, v)
	switch {
	case !namesPayload:
		j.checkAllowed(claim, claim.Values)
	case j.isExtensionValue(v):
		claim.weaken(eventmap.Extension)
	case exception != nil:
		j.vouch(claim, exception)
	default:
		j.fail(claim, unwitnessedValue(claim, v))
	}
}

// inEnvelope reports whether the side has an envelope, and the path is a field of that
// envelope and not of a payload.
func (s *Side) inEnvelope(path eventmap.Path) bool {
	if len(s.mounts) == 0 || adapter.OutsideBody(path) {
		return false
	}
	return !slices.ContainsFunc(s.mounts, func(mount eventmap.Path) bool { return shape.HasPrefix(path, mount) })
}

// acceptNamedValue handles a constant that upstream names at the given place. Such a
// constant cannot also be an extension of ours.
func (j *judge) acceptNamedValue(claim *Claim, v any, at shape.Place) {
	// A test for one value of an enum is best shown by the line of that value.
	_, closed := claim.Shape.Constants()
	selectsOneValue := claim.Kind == KindWhen && !claim.Negated && len(claim.Values) == 1
	if closed && selectsOneValue {
		claim.Upstream = at
	}

	for _, extension := range j.Definition.Extensions {
		if v == extension.String() {
			j.reportCollision(extension, claim.Side, at)
		}
	}
}

// unwitnessedValue is the finding for a constant that needs a witness and has none.
func unwitnessedValue(claim *Claim, v any) finding.Finding {
	f := finding.New(finding.EventAbsent,
		"%s do not constrain %s, so nothing shows that %s is real", claim.Side.Label, claim.Wire, doc.Compact(v))
	return f.From(claim.Upstream).
		Fix("add an exception {wire: %s, value: %s} with a why and a witness", claim.Wire, doc.Spell(v))
}
