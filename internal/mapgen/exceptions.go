package mapgen

import (
	"cmp"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// pathException is the surface's exception for a path, or nil.
func (j *judge) pathException(path eventmap.Path) *adapter.Exception {
	for _, exception := range j.surface.Exceptions {
		if !exception.HasValue && shape.SamePath(exception.Path, path) {
			return exception
		}
	}
	return nil
}

// valueException is the surface's exception for a constant at a path, or nil.
func (j *judge) valueException(path eventmap.Path, v any) *adapter.Exception {
	for _, exception := range j.surface.Exceptions {
		if exception.HasValue && shape.SamePath(exception.Path, path) && eventmap.Equal(exception.Value, v) {
			return exception
		}
	}
	return nil
}

// routeException is the surface's exception for a route, or nil.
func (j *judge) routeException(route shape.Route) *adapter.Exception {
	for _, exception := range j.surface.Exceptions {
		if exception.Route != nil && exception.Route.Key() == route.Key() {
			return exception
		}
	}
	return nil
}

// vouch rests a claim on an exception, and checks the exception's witness.
//
// An exception stands in where upstream's schema is silent or wrong. If a definition
// binds done_reason and the root lacks that field, then
//
//	wire: done_reason
//	why: The schema leaves it out, but the guide shows it.
//	witness: {file: api.md, quote: '"done_reason": "stop"'}
//
// lets the claim hold, provided that the pinned api.md has that quote and the quote
// shows that name. The claim then points at the quote's line, and its grade falls to
// what the witness is worth: quoted for a file or a schema, observed for a capture, and
// unproven for none. If the witness does not show the claim, the claim fails, and the
// finding is on the witness's line.
func (j *judge) vouch(claim *Claim, exception *adapter.Exception) {
	j.markUsed(claim, exception)
	if exception.Witness == nil {
		f := finding.New(finding.ClaimUnproven, "%s rests on a reason alone", ExceptionSubject(exception))
		j.acceptUnproven(claim, exception.At, f.Fix("give the exception a witness"))
		return
	}

	grade, err := j.checkWitness(claim, exception)
	claim.weaken(grade)
	if err == nil && !exception.CitesCapture() {
		claim.witnessed(exception).Upstream = claim.Upstream
	}
	for _, f := range finding.Of(err, finding.WitnessAbsent) {
		j.failAt(exception.Witness.At, claim, f)
	}
}

func (j *judge) markUsed(claim *Claim, exception *adapter.Exception) {
	j.usedExceptions[exception] = true
	claim.Exception = exception
	if claim.witnessed(exception) == nil {
		claim.Witnesses = append(claim.Witnesses, &Witnessed{Exception: exception})
	}
	if claim.Side != nil {
		j.surface.uses[exceptionUse{exception: exception, inRequest: claim.Side.Request}] = true
	}
}

// acceptUnproven grades a claim that needs a witness and has none. Its finding is an error,
// unless the definition allows it.
func (j *judge) acceptUnproven(claim *Claim, at finding.Place, f finding.Finding) {
	claim.weaken(eventmap.Unproven)
	claim.Upstream = shape.Place{}
	if j.Definition.AllowUnproven {
		f = f.Rated(finding.Warning)
	}
	j.report(at, claim.Wire, f)
}

func (j *judge) foreignWitness(pin string) error {
	f := finding.New(finding.WitnessAbsent, "the pin %s is another upstream, and shows nothing of this one", pin)
	return f.Fix("cite a file of the pin %s; if both are one upstream's, list %s in own_pins", j.surface.Pin, pin)
}

// checkWitness returns the grade that an exception's witness gives, and an error if
// the witness does not show the claim.
func (j *judge) checkWitness(claim *Claim, exception *adapter.Exception) (eventmap.Grade, error) {
	cited := exception.Witness
	root := cmp.Or(cited.File, cited.Schema)
	switch {
	case root == nil:
		return eventmap.Observed, j.checkCapture(claim, exception)
	case !j.Definition.Owns(root.Pin):
		return Failed, j.foreignWitness(root.Pin)
	case cited.File != nil:
		return eventmap.Quoted, j.checkQuote(claim, exception)
	}
	return eventmap.Quoted, j.checkSchema(claim, exception)
}

// spareExceptions keeps the exceptions of a binding that went unjudged from being
// called stale.
func (j *judge) spareExceptions(binding *adapter.Binding) {
	for _, path := range bindingPaths(binding) {
		j.spareExceptionsAt(path)
	}
}

// spareExceptionsAt is [judge.spareExceptions] for one path.
func (j *judge) spareExceptionsAt(path eventmap.Path) {
	for _, exception := range j.surface.Exceptions {
		if shape.SamePath(path, exception.Path) {
			j.usedExceptions[exception] = true
		}
	}
}

// bindingPaths is every wire path that a binding names.
func bindingPaths(binding *adapter.Binding) []eventmap.Path {
	var paths []eventmap.Path
	for _, test := range binding.When {
		paths = append(paths, test.Path)
	}
	for _, write := range messageWrites(&binding.Message) {
		paths = append(paths, write.Path)
	}
	return paths
}

// reportStaleExceptions reports each exception that no claim needed. Either nothing
// uses its subject any more, or upstream has come to declare it.
func (j *judge) reportStaleExceptions() {
	if j.rootFailed {
		return
	}
	for _, exception := range j.surface.Exceptions {
		if j.usedExceptions[exception] {
			continue
		}

		reason := "no claim rests on it"
		if exception.CitesCapture() {
			reason += ", and its capture does not depart from upstream's shape there"
		}
		var declaredAt shape.Place
		for _, claim := range j.surface.Claims {
			if isAbout(exception, claim) && claim.restsOnRoot() {
				reason = nowDeclared
				declaredAt = claim.Upstream
			}
		}
		j.reportStale(exception, reason, declaredAt)
	}
}

const nowDeclared = "upstream's declaration covers it"

func (j *judge) reportStale(exception *adapter.Exception, reason string, declaredAt shape.Place) {
	f := finding.New(finding.ExceptionStale,
		"the exception for %s is not needed: %s", ExceptionSubject(exception), reason)
	j.report(exception.At, exceptionWire(exception), f.From(declaredAt).Fix("remove it"))
}

// isAbout reports whether an exception is for the route, the path or the constant that
// a claim names.
func isAbout(exception *adapter.Exception, claim *Claim) bool {
	if exception.Route != nil {
		return claim.Wire == exception.Route.String()
	}
	if exception.Path == nil || !shape.SamePath(claim.Lookup.Path, exception.Path) {
		return false
	}
	return !exception.HasValue || eventmap.Contains(claim.Values, exception.Value)
}

// exceptionWire is the route, the borrowed shapes or the path that an exception is for.
func exceptionWire(exception *adapter.Exception) string {
	switch {
	case exception.Route != nil:
		return exception.Route.String()
	case exception.Borrowed != "":
		return "the shapes of " + exception.Borrowed
	}
	return exception.Path.String()
}

// ExceptionSubject words what an exception is for: a route, or a path with its constant if it has one.
func ExceptionSubject(exception *adapter.Exception) string {
	if exception.HasValue {
		return exceptionWire(exception) + " " + doc.Compact(exception.Value)
	}
	return exceptionWire(exception)
}
