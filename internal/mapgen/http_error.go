package mapgen

import (
	"evidence/internal/shape"
)

// errorSide resolves the bodies that come with an error status. They are what the definition
// names, or else what the route declares. The route may be nil.
func (j *judge) errorSide(route *shape.Route) *Side {
	side := j.newFrameSide()
	side.Error = true
	j.resolveRoot(side, j.surface.ErrorSchema, route)
	if route == nil && j.surface.ErrorSchema == nil {
		side.Shape = unknownObject(shape.Place{}, "the surface has no route")
		side.Unknown = true
		side.Label = "HTTP"
	}
	side.Label += side.direction()
	return side
}

// judgeHTTPError judges the binding that reads an error's body.
func (j *judge) judgeHTTPError() {
	s := j.surface
	if s.Errors == nil {
		return
	}
	sel := selectAll(s.Errors)
	sel.binding = s.HTTPError
	s.Map.HTTPError, _ = j.judgeBinding(sel, markers{})
}
