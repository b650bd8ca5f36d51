package impact

import (
	"iter"
	"slices"

	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// changedClaims finds the breaks under claims that hold at both revisions.
//
// The claim "text is at message.content" holds as long as upstream declares that
// path. The adapter can break all the same: on the way to the value, if message
// becomes optional, or inside it, if content gains a type.
func (s *surface) changedClaims() []candidate {
	var candidates []candidate
	for was, now := range s.keptClaims() {
		// A route has no side to compare, and a constant that is still allowed is still right.
		// The adapter does not use what an exception merely accepts.
		if now.Side == nil || now.Kind == mapgen.KindSet || now.Kind == mapgen.KindDeparture {
			continue
		}
		// Nor does a client use its spans. What a server must write for them is judged anew.
		if now.Span != nil {
			continue
		}

		for _, c := range s.changesOnPath(was, now) {
			candidates = append(candidates, s.report(c, now.Side, now.At, finding.Error))
		}
		candidates = append(candidates, s.changesInValue(was, now)...)
	}
	return candidates
}

// keptClaims pairs each claim that holds at both revisions with its earlier self.
func (s *surface) keptClaims() iter.Seq2[*mapgen.Claim, *mapgen.Claim] {
	return func(yield func(was, now *mapgen.Claim) bool) {
		oldClaims := map[claimKey]*mapgen.Claim{}
		for i, key := range claimKeys(s.before) {
			oldClaims[key] = s.before.Claims[i]
		}
		for i, key := range claimKeys(s.after) {
			was := oldClaims[key]
			now := s.after.Claims[i]
			holdsAtBoth := was != nil && !was.Failed() && !now.Failed()
			if holdsAtBoth && !yield(was, now) {
				return
			}
		}
	}
}

// claimKey is the same for one claim of a definition at both revisions.
type claimKey struct {
	binding           int // its position from 1, or 0 outside an event
	inRequest, inSpan bool
	kind, name, wire  string
}

// claimKeys gives the key of each of a surface's claims.
func claimKeys(of *mapgen.Surface) []claimKey {
	positions := map[*adapter.Binding]int{}
	for i, binding := range of.Events {
		positions[binding] = i + 1
	}

	keys := make([]claimKey, len(of.Claims))
	for i, claim := range of.Claims {
		keys[i] = claimKey{
			binding:   positions[claim.Binding],
			inRequest: claim.Side != nil && claim.Side.Request,
			inSpan:    claim.Span != nil,
			kind:      claim.Kind,
			name:      claim.Name,
			wire:      claim.Wire,
		}
	}
	return keys
}

// changesOnPath finds where a path that the adapter reads has become less sure
// to be there, or one that it writes can no longer be left out.
func (s *surface) changesOnPath(was, now *mapgen.Claim) []change {
	if now.Negated || !was.Lookup.Declared() || !now.Lookup.Declared() {
		return nil
	}

	switch {
	case now.Side.Writes && now.Kind == mapgen.KindField:
		return newlyRequiredSteps(was, now)
	case now.Side.Writes:
		return nil
	case now.Kind == mapgen.KindWhen:
		return s.weakenedTests(now)
	default:
		return append(s.lostInSomeVariant(now), weakenedSteps(was, now)...)
	}
}

// weakenedTests finds where a frame may now lack the value that a when tests.
func (s *surface) weakenedTests(when *mapgen.Claim) []change {
	var changes []change
	for _, c := range s.changes.onWayTo(when) {
		weakens := c.kind == newlyOptional || c.kind == newlyNullable
		if weakens && selectsVariantOf(when, c) {
			changes = append(changes, c)
		}
	}
	return changes
}

// selectsVariantOf reports whether a when selects the variant that a change is
// in. Its path runs through every variant, but "type: text" is not harmed if
// type becomes optional in a ping.
func selectsVariantOf(when *mapgen.Claim, c change) bool {
	if len(c.variants) == 0 {
		return true
	}
	return slices.ContainsFunc(when.Values, func(value any) bool {
		tag := shape.Tag{Path: when.Lookup.Path, Value: value}
		return slices.Contains(c.variants, tag.String())
	})
}

// lostInSomeVariant finds the variants that no longer have a path which the
// adapter reads. With no when, the claim holds while any variant has the path,
// so the frames of a variant that loses it would fall silent unnoticed.
func (s *surface) lostInSomeVariant(claim *mapgen.Claim) []change {
	if claim.Binding != nil && claim.Binding.When != nil {
		return nil
	}

	var changes []change
	for _, c := range s.changes.onWayTo(claim) {
		if c.kind == fieldRemoved {
			changes = append(changes, c)
		}
	}
	return changes
}

// weakenedSteps finds the steps of a path that may now be absent or null.
func weakenedSteps(was, now *mapgen.Claim) []change {
	var changes []change
	for i, after := range now.Lookup.Steps {
		before := was.Lookup.Steps[i]
		at := stepLocation(was, now, i)
		if after.Optional && !before.Optional {
			changes = append(changes, change{kind: newlyOptional, location: at, says: "is now optional"})
		}
		if after.Nullable && !before.Nullable {
			changes = append(changes, change{kind: newlyNullable, location: at, says: "may now be null"})
		}
	}
	return changes
}

// newlyRequiredSteps finds the steps of a path that now force callers to give the field.
func newlyRequiredSteps(was, now *mapgen.Claim) []change {
	var changes []change
	for i, after := range now.Lookup.Steps {
		becameRequired := was.Lookup.Steps[i].Optional && !after.Optional
		restIsRequired := now.Lookup.RequiredFrom() <= i
		if becameRequired && restIsRequired {
			changes = append(changes, change{
				kind:     newlyRequired,
				location: stepLocation(was, now, i),
				says:     "is now required, so " + now.Name + " can no longer be left out",
			})
		}
	}
	return changes
}

func stepLocation(was, now *mapgen.Claim, step int) location {
	return location{
		path: now.Lookup.Path[:step+1],
		was:  was.Lookup.Steps[step].At,
		now:  now.Lookup.Steps[step].At,
	}
}

// changesInValue reports the changes at or below a bound field that matter to
// the adapter. The others are among the surface's notes already.
func (s *surface) changesInValue(was, now *mapgen.Claim) []candidate {
	if was.Shape == nil || now.Shape == nil || now.Kind == mapgen.KindWhen {
		return nil
	}

	var candidates []candidate
	at := location{path: now.Lookup.Path, was: was.Upstream, now: now.Upstream}
	for _, c := range differences(was.Shape, now.Shape, at, now.Side) {
		severity := severityFor(c, now)
		if severity == finding.Note {
			continue
		}
		if severity == finding.Warning && c.hint == "" && !c.isUndecided() {
			c.hint = now.Name + " is passed through whole, so this breaks only callers that use that part"
		}
		candidates = append(candidates, s.report(c, now.Side, now.At, severity))
	}
	return candidates
}

// severityFor says how much a change at or below a bound field matters to its adapter.
func severityFor(c change, claim *mapgen.Claim) finding.Severity {
	writes := claim.Side.Writes
	atField := len(c.path) == len(claim.Lookup.Path) // and not somewhere inside its value
	changesFieldType := atField && c.before != nil

	switch {
	case !c.breaks(writes):
		return finding.Note
	case !writes && c.kind == valueReplaced:
		// If the definition names the value, that claim fails by itself.
		return finding.Note
	case atField && c.kind == nullRemoved:
		// A canonical null is left out, never written.
		return finding.Note
	case writes && changesFieldType && !losesTypeOf(c, claim.Canonical):
		return finding.Note
	case c.avoidable, c.kind == nullRemoved:
		// Whether this breaks depends on what callers put inside the value.
		return finding.Warning
	default:
		return finding.Error
	}
}

// losesTypeOf reports whether a change of type takes away one that the canonical field can have.
func losesTypeOf(c change, canonical *shape.Shape) bool {
	written := shape.Intersection(outerValues(c.before), typesOf(canonical))
	return isVague(canonical) || !keepsTypes(written, c.after)
}
