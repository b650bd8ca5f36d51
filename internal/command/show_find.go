package command

import (
	"cmp"
	"maps"
	"slices"

	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/shape"
	"evidence/internal/shape/survey"
)

// showFound searches the names of all that a pin declares.
func showFound(snapshot *project.Snapshot, pin, text string) *report.ShowFound {
	result := &report.ShowFound{Pin: pin, Text: text}
	index, err := snapshot.Library.Index(pin)
	result.AddError(err)

	type declaration struct {
		shape.Decl
		shape *shape.Shape
	}
	var declarations []declaration
	var shapes []*shape.Shape
	for _, decl := range index.Decls {
		declared, _ := snapshot.Library.Root(pin, decl.Root) // one that yields nothing still has a name
		declarations = append(declarations, declaration{Decl: decl, shape: declared})
		shapes = append(shapes, declared)
	}
	search := survey.NewSearch(text, shapes)

	// An event is best known by the route that sends it, and a field by the smallest declaration that has it.
	for _, route := range index.Routes {
		search.Try(route.Path, survey.Match{Kind: survey.KindRoute, Name: route.String(), Upstream: route.At})
		for _, stream := range route.Streams() {
			frames, _ := route.Reply(stream)
			search.InEvents(route.String(), frames)
		}
	}
	for _, d := range declarations {
		search.Try(d.BareName(), survey.Match{Kind: survey.KindSchema, Name: d.Root, Upstream: d.At})
	}
	slices.SortStableFunc(declarations, func(a, b declaration) int {
		return cmp.Compare(len(a.shape.Alts()), len(b.shape.Alts()))
	})
	for _, d := range slices.Backward(declarations) {
		if len(d.shape.Objects()) > 1 {
			search.InEvents(d.Root, d.shape)
		}
	}
	for _, d := range declarations {
		search.InFields(d.Root, d.shape)
	}
	for _, route := range index.Routes {
		search.InFields(route.String(), route.Request)
		for _, mediaType := range slices.Sorted(maps.Keys(route.Replies)) {
			search.InFields(route.String(), route.Replies[mediaType])
		}
	}
	result.Matches = search.Matches
	return result
}
