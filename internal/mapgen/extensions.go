package mapgen

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// An extension is a name that the adapter adds to upstream's protocol, so it needs no
// evidence. In return upstream must not use that name. One with several steps, such as
// meta.trace, is a path from the root. A bare name, such as x_acme, may be a key at any
// depth, or the tag of an event.

func isBareName(extension adapter.Ref) bool { return len(extension.Path) == 1 }

// isExtensionPath reports whether a path is at or below a name of our own. A bare name
// counts if it is the first step that upstream does not declare. So x_acme covers
// meta.x_acme.text, provided that upstream declares meta.
func (j *judge) isExtensionPath(found shape.LookupResult) bool {
	undeclared := found.Path[len(found.Steps):]
	for _, extension := range j.Definition.Extensions {
		if shape.HasPrefix(found.Path, extension.Path) {
			return true
		}
		if isBareName(extension) && len(undeclared) > 0 && undeclared[0] == extension.Path[0] {
			return true
		}
	}
	return false
}

// isExtensionValue reports whether a constant, such as an event's tag, is a name of our own.
func (j *judge) isExtensionValue(v any) bool {
	return slices.ContainsFunc(j.Definition.Extensions, func(extension adapter.Ref) bool {
		return v == extension.String()
	})
}

// wantsOwnValue reports whether only constants of our own pass a test.
func (j *judge) wantsOwnValue(test adapter.Condition) bool {
	isUpstreams := func(v any) bool { return !j.isExtensionValue(v) }
	return len(test.Is) > 0 && !slices.ContainsFunc(test.Is, isUpstreams)
}

// selectsOwnEvent reports whether a binding fires only on an event of our own, as with
// when: {type: x_acme}. Our constant must be what names the event. In
// {type: end, status: x_acme} it is not: that is upstream's event, with upstream's fields.
func (j *judge) selectsOwnEvent(sel *selection) bool {
	var naming []adapter.Condition
	for _, test := range sel.binding.When {
		if slices.ContainsFunc(test.Is, isText) && shape.Lookup(sel.shape, test.Path).Declared() {
			naming = append(naming, test)
		}
	}
	return slices.ContainsFunc(naming, func(test adapter.Condition) bool {
		if !j.wantsOwnValue(test) {
			return false
		}
		return len(naming) == 1 || sel.side.inEnvelope(test.Path) || isTag(sel.shape, test.Path)
	})
}

// checkExtensions reports each extension that upstream declares on either side, as a
// field or as an event, whether or not a binding uses it.
func (j *judge) checkExtensions() {
	if len(j.Definition.Extensions) == 0 {
		return
	}
	for _, side := range j.surface.sides() {
		events := shape.Events(side.Shape)
		for _, extension := range j.Definition.Extensions {
			j.checkFieldCollision(extension, side)
			j.checkTagCollisions(extension, side, events)
		}
	}
}

// checkFieldCollision reports an extension that a side declares as a field.
func (j *judge) checkFieldCollision(extension adapter.Ref, side *Side) {
	if found := shape.Lookup(side.Shape, extension.Path); found.Declared() {
		j.reportCollision(extension, side, found.At())
		return
	}
	if !isBareName(extension) {
		return
	}
	if at, ok := findField(side.Shape, lastName(extension.Path)); ok {
		j.reportCollision(extension, side, at)
	}
}

// findField returns where a file declares the shallowest field of a name, at any depth.
func findField(s *shape.Shape, name string) (shape.Place, bool) {
	var at shape.Place
	found := false
	shape.Walk(s, func(_ eventmap.Path, field shape.Field) bool {
		if field.Name == name {
			at = cmp.Or(at, field.At)
			found = at.File != ""
		}
		return !found
	})
	return at, found
}

// checkTagCollisions reports an extension that is the tag of one of a side's events.
func (j *judge) checkTagCollisions(extension adapter.Ref, side *Side, events []shape.Event) {
	name := extension.String()
	for _, event := range events {
		for _, tag := range event.Tags {
			if tag.Value == name {
				_, at := shape.Lookup(side.Shape, tag.Path).Shape.SupportFor(name)
				j.reportCollision(extension, side, at)
				break // once for each event
			}
		}
	}
}

func (j *judge) reportCollision(extension adapter.Ref, side *Side, at shape.Place) {
	f := finding.New(finding.ExtensionCollision, "%q is listed as our own, but %s declare it", extension, side.Label)
	j.report(extension.At, extension.String(), f.From(at).Fix("take it out of extensions, or rename ours"))
}
