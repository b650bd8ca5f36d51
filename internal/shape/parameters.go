package shape

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
)

// WithParameters is a request: a body, which may be nil, with an object's fields beside
// its own keys. Those are its headers and query parameters, such as query:limit. They are
// not part of the body, so one that allows no other keys does not forbid them.
func WithParameters(body *Shape, parameters *Alt) *Shape {
	others := Of(parameters)
	if body == nil {
		return others
	}
	exact := Constraint{Keyword: beside, At: parameters.At, Subject: body, Then: others}
	return Outlined(Intersection(body, others), exact.Shape())
}

// Parameters is the object that a request was given by [WithParameters] beside its body.
// The alternatives of a body that is no object do not show it. For any other shape it has no fields.
func (s *Shape) Parameters() *Alt {
	if requests := constraintsAmong(s.parts(), beside); requests != nil {
		return requests[0].Then.alts[0]
	}
	return &Alt{Type: Object, Implied: true, At: s.At()}
}

// Body is a request without its parameters. Any other shape is returned as it is.
func (s *Shape) Body() *Shape {
	if requests := constraintsAmong(s.parts(), beside); requests != nil {
		return requests[0].Subject
	}
	return s
}

// IsParameter reports whether a key of a request stands for a header, or a parameter of its query or its path.
func IsParameter(key string) bool {
	prefixes := [...]string{eventmap.HeaderPrefix, eventmap.QueryPrefix, eventmap.PathPrefix}
	return slices.ContainsFunc(prefixes[:], func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// splitRequest takes a request apart. One that is no object is all body.
func splitRequest(request any) (body any, parameters map[string]any) {
	object, isObject := request.(map[string]any)
	parameters = copyOf(request)
	maps.DeleteFunc(parameters, func(key string, _ any) bool { return !IsParameter(key) })
	if !isObject {
		return request, parameters
	}
	object = maps.Clone(object)
	maps.DeleteFunc(object, func(key string, _ any) bool { return IsParameter(key) })
	return object, parameters
}

// applyBeside holds the two parts of a request to their shapes.
func (v *validator) applyBeside(c *Constraint, request any, here position) outcome {
	body, parameters := splitRequest(request)

	// Each part is another value at the same path, so their checks share nothing with this one.
	var found outcome
	found.add((&validator{Judge: v.Judge}).apply(c.Subject, body, position{path: here.path, at: here.at}))
	if typeOf(request) == Object {
		matters := func(d Departure) bool { return d.verdict() != Yes }
		found.departures = append(found.departures, v.Validate(c.Then, parameters).only(matters)...)
		if slices.ContainsFunc(found.applied, (*Alt).hasFields) {
			found.applied = append(found.applied, c.Then.Alts()...)
		}
	}
	return found
}

// proveBeside proves the two parts of a request apart.
func (p *prover) proveBeside(from source, c *Constraint) []obstacle {
	if from.Type != Object {
		return p.prove(from, c.Subject)
	}

	body := source{Alt: from.Copy(), within: from.within}
	body.Fields = slices.DeleteFunc(body.Fields, func(field Field) bool { return IsParameter(field.Name) })
	obstacles := p.prove(from, c.Then)
	for _, own := range from.ownConstraints(beside) {
		if p.compare(own.Subject, c.Subject) == nil {
			return obstacles
		}
		body.within = own.Subject.parts()
	}

	for _, blocked := range p.prove(body, c.Subject) {
		obstacles = append(obstacles, blocked.keepingParameters())
	}
	return obstacles
}

// keepingParameters is an obstacle of the body, with proposals that are whole requests.
func (o obstacle) keepingParameters() obstacle {
	ofBody := o
	o.vary = func(request any) iter.Seq[any] {
		body, parameters := splitRequest(request)
		return func(yield func(any) bool) {
			for proposed := range ofBody.proposals(body) {
				whole := copyOf(proposed)
				maps.Copy(whole, parameters)
				if !yield(whole) {
					return
				}
			}
		}
	}
	return o
}
