package read

import (
	"strings"

	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/read/schema"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// maxSuggestedRoutes is how many routes a hint offers in place of an absent one.
const maxSuggestedRoutes = 2

// Route finds the route of a pin that has the wanted method and path. The error
// is route-absent only if every file could be read, since the route may
// otherwise be in one that could not.
func (l *Library) Route(pin string, want shape.Route) (shape.Route, error) {
	index, indexErr := l.Index(pin)
	key := want.Key()
	var others []shape.Route
	for _, route := range index.Routes {
		if route.Method == "" {
			// A route whose method is not known stands for every method.
			route.Method = want.Method
		}
		if route.Key() != key {
			others = append(others, route)
			continue
		}
		if route.Fault != nil {
			return route, *route.Fault
		}
		return route, nil
	}

	if indexErr != nil {
		return want, indexErr
	}
	hint := "list its routes with `evidence show " + pin + "`; " +
		"one that only prose states needs an exception with a quote"
	if similar := similarRoutes(want, others); similar != nil {
		hint = suggest.DidYouMean(similar)
	}
	return want, finding.New(finding.RouteAbsent, "the pin %s declares no route %s", pin, want).Fix("%s", hint)
}

// similarRoutes names the routes that may have been meant by an absent one.
//
// The usual slips are a wrong method and a forgotten base path, so it prefers
// routes that end in the wanted path: for GET /runs, that is POST /v1/runs. Only
// if there are none does it go by spelling.
func similarRoutes(want shape.Route, routes []shape.Route) []string {
	_, wantedPath, _ := strings.Cut(want.Key(), " ")
	var all, sameEnding []string
	for _, route := range routes {
		all = append(all, route.String())
		if strings.HasSuffix(route.Key(), wantedPath) {
			sameEnding = append(sameEnding, route.String())
		}
	}

	if sameEnding == nil {
		return suggest.Nearest(want.String(), all, maxSuggestedRoutes)
	}
	return sameEnding[:min(len(sameEnding), maxSuggestedRoutes)]
}

// Specified reports whether a pin has a schema file that declares routes. One
// that cannot be read counts too, since it might.
func (l *Library) Specified(pin string) bool {
	for _, file := range l.pins[pin].Files {
		if !source.HasEnding(file.Path, schema.Endings) {
			continue
		}
		index := l.indexOf(file)
		if index.Routes != nil || index.err != nil {
			return true
		}
	}
	return false
}
