package mapgen

import (
	"slices"

	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// checkNotCredential fails a claim on a header or query parameter that carries a
// credential, and reports whether the claim may go on. The parser has refused those that
// their name gives away. Here it is upstream that tells, so no exception can help.
func (j *judge) checkNotCredential(claim *Claim) bool {
	found := claim.Lookup
	if found.Declared() || found.Fault != nil || !adapter.OutsideBody(found.Path) {
		return true
	}
	name := found.Path[0].Key
	at, isCredential := j.credentialAt(name)

	var f finding.Finding
	switch {
	case isCredential:
		f = finding.New(finding.InputInvalid,
			"%s carries a credential, which never goes into a map or a canonical record", name)
	case shape.MayBeCredential(name) && len(found.Steps) == 0:
		f = finding.New(finding.InputInvalid,
			"%s may carry a credential, and %s do not declare it as an ordinary parameter", name, claim.Side.Label)
	default:
		return true
	}
	j.spareExceptionsAt(found.Path)
	j.fail(claim, f.From(at).Fix("remove it, and let the caller add credentials to the request"))
	return false
}

// credentialAt finds where the request's route declares a credential of the given name.
func (j *judge) credentialAt(name string) (shape.Place, bool) {
	if j.surface.RequestRoute == nil {
		return shape.Place{}, false
	}
	credentials := j.surface.RequestRoute.CallerParts().Credentials
	i := slices.IndexFunc(credentials, func(field shape.Field) bool { return field.Name == name })
	if i < 0 {
		return shape.Place{}, false
	}
	return credentials[i].At, true
}

// withoutCredentials leaves out the required fields that the caller adds, and no map may.
func withoutCredentials(missing []shape.MissingField) []shape.MissingField {
	return slices.DeleteFunc(missing, func(field shape.MissingField) bool { return field.Path.Credential() })
}
