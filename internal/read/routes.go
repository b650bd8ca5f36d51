package read

import (
	"cmp"
	"slices"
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
	table := l.routesOf(pin)
	route, found := table.find(want)
	switch {
	case found && route.Fault != nil:
		return route, *route.Fault
	case found:
		return route, nil
	case table.err != nil:
		return want, table.err
	}

	hint := "list its routes with `evidence show " + pin + "`; " +
		"one that only prose states needs an exception with a quote"
	if similar := table.similarTo(want); similar != nil {
		hint = suggest.DidYouMean(similar)
	}
	return want, finding.New(finding.RouteAbsent, "the pin %s declares no route %s", pin, want).Fix("%s", hint)
}

// routeTable is the routes of one pin.
type routeTable struct {
	routes    []shape.Route
	err       error               // the faults of the files that could not be read
	positions map[string]int      // of the first route with each key
	similar   map[string][]string // for each absent route that was searched for
}

func (l *Library) routesOf(pin string) *routeTable {
	if table, ok := l.routes[pin]; ok {
		return table
	}
	index, err := l.Index(pin)
	table := &routeTable{routes: index.Routes, err: err, positions: map[string]int{}, similar: map[string][]string{}}
	for i, route := range slices.Backward(index.Routes) {
		table.positions[route.Key()] = i
	}
	l.routes[pin] = table
	return table
}

// find gives the first route with a method and a path. One whose method is not known stands for every method.
func (t *routeTable) find(want shape.Route) (shape.Route, bool) {
	var positions []int
	for _, method := range []string{want.Method, ""} {
		if i, ok := t.positions[shape.Route{Method: method, Path: want.Path}.Key()]; ok {
			positions = append(positions, i)
		}
	}
	if positions == nil {
		return shape.Route{}, false
	}
	route := t.routes[slices.Min(positions)]
	route.Method = want.Method
	return route, true
}

// maxSearches is for how many absent routes of a pin similar ones are suggested. Each search
// reads every route, and nobody mends hundreds of them by their hints.
const maxSearches = 20

func (t *routeTable) similarTo(want shape.Route) []string {
	if similar, ok := t.similar[want.String()]; ok || len(t.similar) == maxSearches {
		return similar
	}
	t.similar[want.String()] = similarRoutes(want, t.routes)
	return t.similar[want.String()]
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
		route.Method = cmp.Or(route.Method, want.Method)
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
