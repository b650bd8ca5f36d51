package mapgen

import (
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// Voucher applies a surface's extensions and exceptions to the user's own types, as they apply
// to bindings. It changes neither the surface nor its map.
type Voucher struct {
	judge *judge
}

// NewVoucher starts from the exceptions that the surface's bindings have used.
func (s *Surface) NewVoucher() *Voucher {
	j := *s.judge
	j.findings = nil
	j.usedExceptions = maps.Clone(j.usedExceptions)
	return &Voucher{judge: &j}
}

// Undeclared vouches for a key that the given parent, at the path above it, does not declare.
// The claim says what backs it. It is nil if nothing does.
func (v *Voucher) Undeclared(side *Side, parent *shape.Shape, path eventmap.Path, at finding.Place) *Claim {
	j := v.judge
	claim := codeClaim(side, path, len(path)-1, parent, at)
	if j.isExtensionPath(claim.Lookup) {
		j.acceptExtensionPath(claim)
		return claim
	}

	// An exception for a constant shows its path too.
	exception := j.pathException(path)
	for _, other := range j.surface.Exceptions {
		if exception == nil && shape.SamePath(other.Path, path) {
			exception = other
		}
	}
	if exception == nil {
		return nil
	}
	j.vouch(claim, exception)
	return claim
}

// Value vouches for a constant that is not among those declared at a path. It returns nil if nothing does.
func (v *Voucher) Value(side *Side, declared *shape.Shape, path eventmap.Path, value shape.Value) *Claim {
	j := v.judge
	claim := codeClaim(side, path, len(path), declared, value.At)
	if exception := j.valueException(path, value.V); exception != nil {
		j.vouch(claim, exception)
		return claim
	}
	if j.isExtensionValue(value.V) {
		claim.weaken(eventmap.Extension)
		return claim
	}
	return nil
}

// Type vouches for a type other than the one that upstream declares at a path, in the given place.
// It returns nil if nothing does. A file's own words cannot show that its schema is wrong.
func (v *Voucher) Type(side *Side, path eventmap.Path, declaredAt shape.Place) *Claim {
	exception := v.judge.pathException(path)
	if exception == nil {
		return nil
	}
	claim := codeClaim(side, path, len(path), nil, exception.At)
	v.judge.vouch(claim, exception)
	if claim.Shape == nil && sameFile(claim.Upstream, declaredAt) {
		return nil
	}
	return claim
}

// codeClaim is a claim that the user's code makes. Upstream declares
// that many steps of its path, and they lead to reached.
func codeClaim(side *Side, path eventmap.Path, declared int, reached *shape.Shape, at finding.Place) *Claim {
	steps := make([]shape.StepInfo, declared)
	for i := range steps {
		steps[i].Element = shape.IsElement(path[i].Name())
	}
	return &Claim{
		Kind:   KindField,
		Side:   side,
		Wire:   path.String(),
		At:     at,
		Grade:  eventmap.Declared,
		Lookup: shape.LookupResult{Path: path, Steps: steps, Shape: reached},
	}
}

// Reaches reports whether some extension or exception lies below a path.
func (v *Voucher) Reaches(path eventmap.Path) bool {
	j := v.judge
	return slices.ContainsFunc(j.Definition.Extensions, func(e adapter.Ref) bool { return isBelow(e.Path, path) }) ||
		slices.ContainsFunc(j.surface.Exceptions, func(e *adapter.Exception) bool { return isBelow(e.Path, path) })
}

// Finish lists what is wrong with the exceptions. Only if all of the code was checked can one be called stale.
func (v *Voucher) Finish(checkedAll bool) finding.List {
	if checkedAll {
		v.judge.reportStaleExceptions()
	}
	return v.judge.findings.Sorted()
}
