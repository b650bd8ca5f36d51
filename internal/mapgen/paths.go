package mapgen

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// coverage is how many of the selected variants must declare a path.
type coverage int

const (
	someVariant coverage = iota
	everyVariant
)

// fieldCoverage is what the set and the fields of a message need. A binding with a
// when fires on every frame that passes it, so all of those must declare its fields.
// One with no when fires only on the frames that have them.
func (sel *selection) fieldCoverage() coverage {
	if sel.binding != nil && sel.binding.When != nil {
		return everyVariant
	}
	return someVariant
}

// checkPath finds what backs a claim's path, and grades the claim by it. It tries the
// root, then the extensions, then the exceptions. If it is the root, or a witness that
// is a schema, the claim gets the shape of its value.
func (j *judge) checkPath(sel *selection, claim *Claim, need coverage) {
	if !j.checkNotCredential(claim) {
		return
	}
	found := claim.Lookup
	claim.Upstream = found.At()
	exception := j.pathException(found.Path)
	covered := need == someVariant || found.Lacking == nil

	switch {
	case found.Fault != nil:
		j.fail(claim, *found.Fault)

	case found.Declared() && covered:
		claim.Shape = found.Shape
		if sel.side.borrowed && claim.Upstream.Pin != j.surface.Pin {
			claim.Grade = eventmap.Borrowed
			claim.Lender = claim.Upstream.Pin
		}
		j.checkDirection(sel, claim, need, exception)
		j.checkLeftOut(claim, exception)

	case leadsIntoScalar(found):
		// No exception can mend this, but to call one stale as well would mislead.
		if exception != nil {
			j.usedExceptions[exception] = true
		}
		f := finding.New(finding.FieldAbsent, "%s declare %s as %s, so nothing is inside it",
			sel.side.Label, found.Path[:len(found.Steps)], found.Shape.TypeName())
		j.fail(claim, f.From(found.At()))

	case !found.Declared() && j.isExtensionPath(found):
		j.acceptExtensionPath(claim)

	case exception != nil:
		j.vouch(claim, exception)
		j.warnIfDeclaredElsewhere(sel, claim, exception)

	case sel.ownEvent:
		j.acceptExtensionPath(claim)

	case found.Declared():
		f := finding.New(finding.FieldAbsent,
			"not every variant of %s that this when selects declares %q", sel.side.Label, claim.Wire)
		j.fail(claim, f.From(found.Lacking.At).Fix("%s", narrowingHint(sel.shape, found)))

	default:
		hint, near := undeclaredHint(sel.shape, found)
		f := finding.New(finding.FieldAbsent, "%s declare no field %q", sel.side.Label, claim.Wire)
		j.fail(claim, f.From(near).Fix("%s", hint))
	}
	j.warnIfDeprecated(sel, claim)
}

// leadsIntoScalar reports whether a path goes on below a declared field that can hold
// nothing, as text.length does if text is a string.
func leadsIntoScalar(found shape.LookupResult) bool {
	if found.Declared() || len(found.Steps) == 0 {
		return false
	}
	return !found.Shape.Takes(shape.Object) && !found.Shape.Takes(shape.Array)
}

// acceptExtensionPath grades a claim on a path of our own. It fails if the adapter
// would write that path into an object that allows no other keys.
func (j *judge) acceptExtensionPath(claim *Claim) {
	claim.Grade = eventmap.Extension
	claim.Upstream = shape.Place{}

	parents := claim.Lookup.Shape.Objects()
	undeclared := claim.Lookup.Path[len(claim.Lookup.Steps):]
	allowsOtherKeys := func(parent *shape.Alt) bool {
		return len(undeclared) == 0 || !parent.Forbids(undeclared[0].Name())
	}
	forbidden := len(parents) > 0 && !slices.ContainsFunc(parents, allowsOtherKeys)
	writtenToBody := claim.Side.Writes && !adapter.OutsideBody(claim.Lookup.Path)
	if writtenToBody && forbidden {
		f := finding.New(finding.FieldAbsent,
			"%s forbid keys of our own where %q would go", claim.Side.Label, claim.Wire)
		j.fail(claim, f.From(parents[0].At).Fix("put it where upstream allows other keys"))
	}
}

// warnIfDeclaredElsewhere warns of an exception whose name the root has at another
// path. A quote shows a name and not its depth, so it would also pass for a wrong path.
// A capture shows both, and so does an exception for the path's parent.
func (j *judge) warnIfDeclaredElsewhere(sel *selection, claim *Claim, exception *adapter.Exception) {
	path := claim.Lookup.Path
	showsDepth := exception.CitesCapture() || len(path) > 1 && j.pathException(path[:len(path)-1]) != nil
	if showsDepth {
		return
	}
	other, at := findNamesake(sel.shape, path)
	if other == nil || claim.Failed() {
		return
	}
	f := finding.New(finding.ExceptionStale,
		"%s do declare %q, at another path", sel.side.Label, lastName(claim.Lookup.Path))
	j.report(exception.At, claim.Wire, f.Rated(finding.Warning).From(at).Fix("did you mean %s?", other))
}

// isBelow reports whether a path leads through another, and goes on from there.
func isBelow(path, parent eventmap.Path) bool {
	return len(path) > len(parent) && shape.HasPrefix(path, parent)
}

// lastName is the name of a path's last step.
func lastName(path eventmap.Path) string {
	return path[len(path)-1].Name()
}
