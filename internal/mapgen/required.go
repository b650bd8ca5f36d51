package mapgen

import (
	"slices"
	"strconv"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// reportUnsent makes one finding of all the fields that upstream requires of a message, and that it lacks.
func (j *judge) reportUnsent(sel *selection, missing []shape.MissingField, at finding.Place) {
	if len(missing) == 0 {
		return
	}
	var paths []eventmap.Path
	for _, field := range missing {
		paths = append(paths, field.Path)
	}

	f := finding.New(finding.RequiredUnsent,
		"%s require %s, which the adapter never writes", sel.side.Label, quotedList(paths))
	f.Hint = "bind it under fields, or give it a constant under set"
	if len(paths) > 1 {
		f.Hint = "bind each under fields, or give it a constant under set"
	}
	switch {
	case sel.span != nil:
		f.Message += " in this frame of the span " + sel.span.Name
		f.Hint = "give constants under set, and name what events bring under the span's id, keep or text"
	case sel.binding != nil:
		f.Message += " in " + sel.binding.Type
	}
	j.report(at, paths[0].String(), f.From(missing[0].At))
}

// quotedList spells every path, as in `"a", "b" and "c"`.
func quotedList(paths []eventmap.Path) string {
	var names []string
	for _, path := range paths {
		names = append(names, strconv.Quote(path.String()))
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// checkContractsRequired reports what the canonical contract requires of the request or of an event, and no
// field carries. A decoder could then give nothing valid, and an encoder would refuse all that is.
func (j *judge) checkContractsRequired() {
	s := j.surface
	if request := s.Surface.Request; request != nil {
		j.reportUncarried("", "a request", request.CanonicalFields(), request.At)
	}
	for _, binding := range s.Events {
		fields := binding.Fields
		for _, other := range s.Events {
			if binding.Merge != nil && other.Merge != nil && other.Type == binding.Type {
				fields = slices.Concat(fields, other.Fields)
			}
		}
		if binding.Payload == nil {
			j.reportUncarried(binding.Type, binding.Type, fields, binding.At)
		}
	}
}

func (j *judge) reportUncarried(event, subject string, fields []adapter.Field, at finding.Place) {
	carries := func(path eventmap.Path) bool {
		return slices.ContainsFunc(fields, func(field adapter.Field) bool {
			return shape.Overlaps(field.CanonicalPath, path)
		})
	}

	var lacking []eventmap.Path
	alwaysThere := map[string]bool{"": true}
	for _, path := range j.Contract.Required(event) {
		parent := path[:len(path)-1]
		if !alwaysThere[parent.String()] && !carries(parent) {
			continue
		}
		// A request may have an object with nothing in it.
		allowed := shape.Lookup(j.Contract.Holder(event), path).Shape
		mayBeEmpty := event == "" && allowed.TypeName() == string(shape.Object)
		alwaysThere[path.String()] = mayBeEmpty
		if !mayBeEmpty && !carries(path) && !j.isGrantedAnyway(event, path) {
			lacking = append(lacking, path)
		}
	}
	if lacking != nil {
		f := finding.New(finding.RequiredUnsent, "the canonical contract requires %s in %s, which no field carries",
			quotedList(lacking), subject)
		j.report(at, "", f.Fix("bind it under fields, or make it optional in the contract"))
	}
}

// isGrantedAnyway reports whether a path is a client's wish for a stream, which needs no field.
func (j *judge) isGrantedAnyway(event string, path eventmap.Path) bool {
	return event == "" && j.Definition.Role == eventmap.Client && path.String() == j.Contract.StreamField
}
