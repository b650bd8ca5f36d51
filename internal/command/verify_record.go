package command

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/project"
	"evidence/internal/shape"
)

// checkRecord judges the routes that a hand-kept record claims.
func (v *verification) checkRecord() {
	v.add(v.project.BesideRecord...)
	for _, recorded := range v.project.Record.Adapters {
		selected := v.wholeProject() || slices.Contains(v.Names, recorded.Name)
		if !selected || !v.project.HasPin(recorded.Name) {
			continue
		}
		v.adapters = append(v.adapters, recorded.Name)

		judged := v.project.Judge(v.snapshot, v.definitionOf(recorded))
		if judged == nil {
			continue
		}
		v.judged[recorded.Name] = judged
		for _, f := range judged.Findings {
			if f.Rule == finding.ClaimUnproven {
				f = f.Fix("no pinned file declares it; after `evidence import`, an exception can cite the prose")
			}
			v.add(f)
		}
	}
}

// definitionOf makes the definition that claims what a record's adapter does.
// A record has no way to cite prose. So a route that the pin cannot settle gets
// an exception with no witness, and comes out as a warning.
func (v *verification) definitionOf(recorded ledger.RecordAdapter) *adapter.Definition {
	definition := &adapter.Definition{
		Name:          recorded.Name,
		Pin:           recorded.Name,
		At:            v.project.Ledger.Pins[recorded.Name].At,
		Role:          eventmap.Client,
		AllowUnproven: true,
	}
	for _, claimed := range recordedRoutes(recorded) {
		route, isHTTP := httpRoute(claimed)
		surface := &adapter.Surface{
			Name:     claimed.Name,
			Pin:      recorded.Name,
			At:       claimed.At,
			Route:    &adapter.Route{Claimed: route, At: claimed.At},
			Stream:   claimed.Stream,
			StreamAt: claimed.At,
		}
		if !isHTTP || !canSettle(v.snapshot, recorded.Name, route) {
			surface.Exceptions = []*adapter.Exception{{At: claimed.At, Route: &route, Why: whyUnsettled}}
		}
		definition.Surfaces = append(definition.Surfaces, surface)
	}
	return definition
}

const whyUnsettled = "The record claims it, and no pinned file was seen to declare it."

// canSettle reports whether a pin can say if a route exists: it declares that
// one, or it has a specification, which lists them all or cannot be read.
func canSettle(snapshot *project.Snapshot, pin string, route shape.Route) bool {
	if snapshot.Pins[pin] == nil {
		return false
	}
	_, err := snapshot.Library.Route(pin, route)
	return err == nil || snapshot.Library.Specified(pin)
}

func recordHas(record *ledger.Record, name string) bool {
	if record == nil {
		return false
	}
	return slices.ContainsFunc(record.Adapters, func(a ledger.RecordAdapter) bool { return a.Name == name })
}

// recordedRoutes is an adapter's surfaces, and then its discovery route.
func recordedRoutes(recorded ledger.RecordAdapter) []ledger.RecordRoute {
	if recorded.Discovery == nil {
		return recorded.Surfaces
	}
	return append(slices.Clone(recorded.Surfaces), *recorded.Discovery)
}

// httpRoute reads a record's route. A record may also name a WebSocket method there.
func httpRoute(claimed ledger.RecordRoute) (route shape.Route, isHTTP bool) {
	if route, ok := shape.ParseRoute(claimed.Method + " " + claimed.Path); ok {
		return route, true
	}
	return shape.Route{Method: claimed.Method, Path: claimed.Path}, false
}
