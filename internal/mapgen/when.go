package mapgen

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// judgeWhen judges the tests of a binding's when, and narrows the selection to the
// variants that pass them. It returns one claim for each test. It stops and reports
// false at a test that leaves no frames.
//
// Each test is judged against what the tests before it have left. Given the frames
//
//	{type: "text", text: string}
//	{type: "item", item: {kind: "call", name: string} | {kind: "note"}}
//
// the when {type: item, item.kind: call} first leaves the second variant, and then
// {type: "item", item: {kind: "call", name: string}}. The binding's fields are judged
// against that, so it may read item.name. The when {type: text, item.kind: call}
// fails at its second test, since what the first has left declares no item.
func (j *judge) judgeWhen(sel *selection) ([]*Claim, bool) {
	sel.ownEvent = j.selectsOwnEvent(sel)

	var claims []*Claim
	for _, test := range sel.binding.When {
		claim := j.newClaim(sel, KindWhen, test.Ref)
		claim.Negated = test.Is == nil
		claim.Types = test.Types
		claim.needsValue = needsValue(test)
		claim.Values = slices.DeleteFunc(slices.Concat(test.Is, test.Not), isNull)
		j.judgeTest(sel, claim, test)

		// If one constant of a list fails, the others may still select something.
		neverPasses := claim.failedOutright() && needsValue(test) && len(claim.Values) <= 1
		if neverPasses || sel.shape.Empty() {
			if !claim.Failed() {
				f := finding.New(finding.EventAbsent,
					"no variant of %s passes this test on %s", sel.side.Label, claim.Wire)
				j.fail(claim, f.From(claim.Upstream))
			}
			return nil, false
		}
		claims = append(claims, claim)
	}

	if !sel.outsideRoot {
		for _, claim := range claims {
			claim.selected = sel.shape
			j.checkStillSelected(sel, claim)
		}
	}
	return claims, true
}

// needsValue reports whether a test fails on a frame that lacks its path.
func needsValue(test adapter.Condition) bool {
	return !test.Holds(nil)
}

// checkStillSelected fails a test if a later one has ruled out every variant that one
// of its constants names. In {type: [text, item], item.kind: call} the constant text is
// real, but the binding could never fire on it.
func (j *judge) checkStillSelected(sel *selection, claim *Claim) {
	if claim.Negated || !claim.restsOnRoot() {
		return
	}
	left := shape.Lookup(sel.shape, claim.Lookup.Path)
	for _, v := range claim.Values {
		support, _ := left.Shape.SupportFor(v)
		if left.Declared() && support != shape.Refused {
			continue
		}
		f := finding.New(finding.EventAbsent,
			"no variant of %s with %s %s passes the rest of this when", sel.side.Label, claim.Wire, doc.Compact(v))
		j.fail(claim, f.From(claim.Upstream).Fix("give that value a binding of its own"))
	}
}

// judgeTest judges one test, and narrows the selection by it.
func (j *judge) judgeTest(sel *selection, claim *Claim, test adapter.Condition) {
	if !needsValue(test) && !claim.Lookup.Declared() {
		// A test for absence may name a field that only other variants have.
		claim.Lookup = shape.Lookup(sel.side.Shape, test.Path)
	}
	if !claim.Lookup.Declared() {
		j.judgeUndeclaredTest(sel, claim, test)
		return
	}
	j.checkPath(sel, claim, someVariant)
	if claim.Failed() {
		return
	}

	if claim.Negated {
		j.checkAllowed(claim, claim.Values)
		sel.apply(test)
		return
	}

	var allowed []any
	for _, v := range test.Is {
		if isNull(v) || j.checkSelector(claim, v) {
			allowed = append(allowed, v)
		}
	}
	switch {
	case len(allowed) > 0:
		test.Is = allowed
		sel.apply(test)
	case claim.failedOutright():
		sel.selectNothing()
	case isTag(sel.shape, test.Path):
		// An exception or an extension adds a value to the tag. That is a new event,
		// which has none of the root's fields. A new value of any other field leaves
		// the variants as they are.
		sel.shape = unknownObject(claim.Upstream, "the root lacks this event")
		sel.outsideRoot = true
	}
}

// apply narrows the selection to the variants that pass a test.
func (sel *selection) apply(test adapter.Condition) {
	sel.shape = shape.Narrow(sel.shape, test.Path, test.Match)
	sel.applied = append(sel.applied, test)
}

// selectNothing empties the selection, after a test that no frame can pass.
func (sel *selection) selectNothing() {
	sel.shape = shape.Of()
}

// isTag reports whether each variant that has the path fixes it to one constant.
func isTag(s *shape.Shape, path eventmap.Path) bool {
	parent := shape.Lookup(s, path[:len(path)-1])
	for _, alt := range parent.Shape.Alts() {
		field, ok := alt.Child(lastName(path))
		if !ok {
			continue
		}
		if values, closed := field.Shape.Constants(); !closed || len(values) > 1 {
			return false
		}
	}
	return true
}

// judgeUndeclaredTest judges a test on a path that no variant declares. Such a test
// can hold by an extension or an exception, but it cannot narrow the selection.
func (j *judge) judgeUndeclaredTest(sel *selection, claim *Claim, test adapter.Condition) {
	// In these cases there is only the path to judge, and no constant.
	testsAbsence := !needsValue(test) && !slices.ContainsFunc(test.Is, isText)
	if claim.Lookup.Fault != nil || testsAbsence || j.isExtensionPath(claim.Lookup) {
		j.checkPath(sel, claim, someVariant)
		return
	}

	pathException := j.pathException(test.Path)
	hasException := func(v any) bool { return j.valueException(test.Path, v) != nil }
	unwitnessed := pathException == nil && !slices.ContainsFunc(test.Is, hasException)
	if unwitnessed && sel.ownEvent && !j.wantsOwnValue(test) {
		j.checkPath(sel, claim, someVariant)
		return
	}
	if unwitnessed {
		hint, near := undeclaredHint(sel.shape, claim.Lookup)
		f := finding.New(finding.EventAbsent, "%s have no variant that declares %q", sel.side.Label, claim.Wire)
		j.fail(claim, f.From(near).Fix("%s", hint))
		sel.selectNothing()
		return
	}

	if pathException != nil {
		j.vouch(claim, pathException)
	}
	for _, v := range test.Is {
		if exception := j.valueException(test.Path, v); exception != nil {
			j.vouch(claim, exception)
		} else if pathException == nil || !pathWitnessCovers(claim, v) {
			j.fail(claim, unwitnessedValue(claim, v))
		}
	}
}

// pathWitnessCovers reports whether the exception for a path is enough for a constant
// at that path. Text needs a witness of its own, unless the path's witness is a schema
// that names it. Any other constant needs only that no such schema refuses it.
func pathWitnessCovers(claim *Claim, v any) bool {
	support := shape.Possible
	if claim.Shape != nil {
		support, _ = claim.Shape.SupportFor(v)
	}
	if isText(v) {
		return support == shape.Named
	}
	return support != shape.Refused
}
