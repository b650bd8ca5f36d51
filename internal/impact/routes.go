package impact

import (
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// changedRoutes reports the changes to the parts of the surface's routes that no binding is about.
func (s *surface) changedRoutes() []candidate {
	var candidates []candidate
	for was, now := range s.keptClaims() {
		if was.Route == nil || now.Route == nil {
			continue
		}
		side := &mapgen.Side{
			Label:   now.Route.String() + " requests",
			Request: true,
			Writes:  s.bump.After.Definition.Role != eventmap.Server,
		}
		for _, c := range s.callerChanges(was, now, side) {
			candidates = append(candidates, s.report(c, side, now.At, s.callerSeverity(c, side)))
		}
	}
	return candidates
}

// callerChanges compares what the caller of a route supplies without the map's help. That is
// the parameters of its path and its credentials. For a further route, such as cancel, it is the whole request.
func (s *surface) callerChanges(was, now *mapgen.Claim, side *mapgen.Side) []change {
	before := was.Route.CallerParts()
	after := now.Route.CallerParts()
	at := location{was: was.Route.At, now: now.Route.At}
	changes := differences(callerShape(before, after), callerShape(after, after), at, side)
	for i, c := range changes {
		// A credential that is no longer asked for is not refused, and nothing is lost with it.
		if c.kind == fieldRemoved && len(c.path) == 1 && side.Writes {
			changes[i].kind = loosened
		}
	}

	isFurtherRoute := now.Name != ""
	if isFurtherRoute {
		changes = append(changes, differences(was.Route.Request, requestLike(was.Route, now.Route), at, side)...)
	}
	changes = append(changes, bodyTypeChanges(before, after, at)...)
	changes = append(changes, loginChanges(before.Logins, after.Logins)...)

	alwaysHasBody := !isFurtherRoute && s.bindsBody()
	switch {
	case after.BodyRequired && !before.BodyRequired && !alwaysHasBody:
		changes = append(changes, change{kind: newlyRequired, location: at, says: "must now have a body"})
	case before.BodyRequired && !after.BodyRequired:
		changes = append(changes, change{kind: newlyOptional, location: at, says: "may now have no body"})
	}
	return changes
}

// requestLike is the request of a new route, for the media type that the old one was read with.
// So a body of text is not compared with the JSON that is now offered beside it.
func requestLike(before, after *shape.Route) *shape.Shape {
	bodyType := before.CallerParts().BodyType
	parts := after.CallerParts()
	if request, ok := parts.Requests[bodyType]; ok && bodyType != parts.BodyType {
		return request
	}
	return after.Request
}

// bodyTypeChanges compares the media types that a route takes. Only the one whose schema is read is sure to be in use.
func bodyTypeChanges(before, after shape.CallerParts, at location) []change {
	oldTypes := mediaTypes(before.Requests)
	newTypes := mediaTypes(after.Requests)

	var changes []change
	for _, lost := range namesMissing(oldTypes, newTypes) {
		removal := kind{name: lost + " removed", breaksWriter: true}
		c := change{kind: removal, location: at, says: "may no longer be " + lost}
		c.avoidable = !strings.HasPrefix(strings.ToLower(before.BodyType), lost)
		changes = append(changes, c)
	}
	if gained := namesMissing(newTypes, oldTypes); gained != nil {
		says := "may now be " + strings.Join(gained, " or ")
		changes = append(changes, change{kind: kind{name: "body type added"}, location: at, says: says})
	}
	return changes
}

// callerShape is an object with a field for each of a caller's parameters. Those of the path go
// by their position, since their names are not sent. So they take the names that they have in named.
func callerShape(parts, named shape.CallerParts) *shape.Shape {
	// A credential that only a security scheme names is compared among the logins.
	isFromScheme := func(field shape.Field) bool { return field.Tentative }
	declared := slices.DeleteFunc(slices.Clone(parts.Credentials), isFromScheme)
	object := &shape.Alt{Type: shape.Object, Fields: declared, Closed: true}
	for i, field := range parts.Path[:min(len(parts.Path), len(named.Path))] {
		field.Name = eventmap.PathPrefix + named.Path[i].Name
		if field.Shape == nil {
			field.Shape = shape.Plain(shape.String, field.At)
		}
		object.Fields = append(object.Fields, field)
	}
	return shape.Of(object)
}

// bindsBody reports whether the map or the code puts something in the body of the surface's requests.
func (s *surface) bindsBody() bool {
	return s.after.Code.Request != nil || slices.ContainsFunc(s.after.Claims, func(claim *mapgen.Claim) bool {
		return claim.Side != nil && claim.Side.Request && !isParameter(claim.Lookup.Path)
	})
}

// isParameter reports whether a path of a request leads into one of its parameters, and not into its body.
func isParameter(path eventmap.Path) bool {
	if len(path) == 0 {
		return false
	}
	key := path[0].Name()
	return shape.IsParameter(key) || strings.HasPrefix(key, shape.CookiePrefix)
}

// callerSeverity says how much one of [surface.callerChanges] matters. The definition
// does not show which of the optional parts the caller sends.
func (s *surface) callerSeverity(c change, side *mapgen.Side) finding.Severity {
	switch {
	case !c.breaks(side.Writes):
		return finding.Note
	case c.avoidable && !s.after.Unbound():
		return finding.Warning
	default:
		return finding.Error
	}
}

// mediaTypes lists the media types of some content without their parameters, sorted.
func mediaTypes(content map[string]*shape.Shape) []string {
	names := map[string]bool{}
	for media := range content {
		name, _, _ := strings.Cut(strings.ToLower(media), ";")
		names[strings.TrimSpace(name)] = true
	}
	return slices.Sorted(maps.Keys(names))
}

// namesMissing lists the names that are not among the others.
func namesMissing(names, others []string) []string {
	var missing []string
	for _, name := range names {
		if !slices.Contains(others, name) {
			missing = append(missing, name)
		}
	}
	return missing
}
