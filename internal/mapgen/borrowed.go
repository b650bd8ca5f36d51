package mapgen

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
)

// checkBorrowedEvent requires a witness from the adapter's own pin for an event
// whose shape is another upstream's. The claims are those of its binding.
//
// A service that calls itself compatible with another may borrow that one's shapes.
// But the lender's schema shows only what an event looks like, and not that the
// borrower sends it. So for
//
//	when: {type: text.delta}
//	fields: {text: delta}
//
// the definition needs an exception {wire: type, value: text.delta}. If the when
// names no text, an exception for any one of the binding's paths will do.
func (j *judge) checkBorrowedEvent(sel *selection, claims []*Claim) {
	isBorrowed := func(claim *Claim) bool { return claim.Grade == eventmap.Borrowed }
	if !sel.side.borrowed || !slices.ContainsFunc(claims, isBorrowed) {
		return
	}

	candidates := identifyingClaims(claims)
	witnessed := false
	for _, claim := range candidates {
		complete := j.vouchForBorrowed(claim)
		witnessed = witnessed || complete
	}
	if witnessed || sel.ownEvent {
		return
	}

	claim := candidates[0]
	f := finding.New(finding.WitnessAbsent,
		"%s is bound on a borrowed root, and nothing in the pin %s shows that event", sel.binding.Type, j.surface.Pin)
	wanted := j.wantedException(claim)
	j.fail(claim, f.Fix("add an exception {%s} with a why and a witness from %s", wanted, j.surface.Pin))
}

// wantedException spells the keys of an exception that [judge.vouchForBorrowed] lacks.
func (j *judge) wantedException(claim *Claim) string {
	wanted := "wire: " + claim.Wire
	if !claim.namesEvent() {
		return wanted
	}
	lacksOne := func(v any) bool { return j.valueException(claim.Lookup.Path, v) == nil }
	return wanted + ", value: " + doc.Spell(claim.Values[slices.IndexFunc(claim.Values, lacksOne)])
}

// identifyingClaims picks those of a binding's claims that could show that its event
// exists: the tests that name the event, or if there are none, all but those of its set.
func identifyingClaims(claims []*Claim) []*Claim {
	var naming, read []*Claim
	for _, claim := range claims {
		if claim.namesEvent() {
			naming = append(naming, claim)
		}
		if claim.Kind != KindSet {
			read = append(read, claim)
		}
	}
	if len(naming) > 0 {
		return naming
	}
	return read
}

// vouchForBorrowed rests a claim on each exception that the definition has for it,
// and reports whether none is missing. A test that names events needs one for each
// name. Any other claim needs one for its path.
func (j *judge) vouchForBorrowed(claim *Claim) (complete bool) {
	var exceptions []*adapter.Exception
	if claim.namesEvent() {
		for _, v := range claim.Values {
			exceptions = append(exceptions, j.valueException(claim.Lookup.Path, v))
		}
	} else {
		exceptions = append(exceptions, j.pathException(claim.Lookup.Path))
	}

	for _, exception := range exceptions {
		if exception != nil {
			j.vouch(claim, exception)
		}
	}
	return !slices.Contains(exceptions, nil)
}

// namesEvent reports whether the claim is a test that selects frames by a name.
func (c *Claim) namesEvent() bool {
	return c.Kind == KindWhen && !c.Negated && slices.ContainsFunc(c.Values, isText)
}
