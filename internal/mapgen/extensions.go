package mapgen

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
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

// warnIfUnreachable warns of a binding that reads upstream's frames, and needs in them a name that is
// ours. That is sound only if our own server answers, which a capture can show. The claims are the binding's.
func (j *judge) warnIfUnreachable(sel *selection, entry *eventmap.Binding, claims []*Claim) {
	own := j.neededExtension(sel.binding, claims)
	if sel.side.Writes || own == nil {
		return
	}
	if j.isFiredByCapture(sel.side, entry) {
		return
	}

	name := own.Wire
	if own.Lookup.Declared() {
		name += " " + doc.Compact(own.Values[0])
	}
	const format = "%s can never fire: it needs %s, which is our own, in %s that upstream writes"
	const hint = "bind what upstream sends, or add role: server if the adapter writes these frames; " +
		"if your own server answers, add a capture of it"
	f := finding.New(finding.BindingUnreachable, format, sel.binding.Type, name, sel.side.Label)
	j.report(own.At, own.Wire, f.Fix(hint))
}

func (j *judge) isFiredByCapture(side *Side, entry *eventmap.Binding) bool {
	frames, err := j.traffic(side, nil)
	if err != nil {
		return false // the check of the captures reports it
	}
	for frame := range frames {
		hasValue := func(path eventmap.Path) bool { return path.Values(frame) != nil }
		if entry.Selects(frame) && (entry.When != nil || slices.ContainsFunc(entry.Paths(), hasValue)) {
			return true
		}
	}
	return false
}

// neededExtension returns a claim on a name of our own that the binding cannot fire without, or nil.
func (j *judge) neededExtension(binding *adapter.Binding, claims []*Claim) *Claim {
	isOwnPath := func(claim *Claim) bool { return claim.Grade == eventmap.Extension && !claim.Lookup.Declared() }
	for i, test := range binding.When {
		if claims[i].Grade == eventmap.Extension && j.wantsOwnValue(test) {
			return claims[i]
		}
	}
	for i, test := range binding.When {
		if needsValue(test) && isOwnPath(claims[i]) {
			return claims[i]
		}
	}
	if binding.When != nil {
		return nil
	}

	// With no when, any one field is enough.
	fields := slices.DeleteFunc(slices.Clone(claims), func(claim *Claim) bool { return claim.Kind != KindField })
	if len(fields) == 0 || slices.ContainsFunc(fields, func(claim *Claim) bool { return !isOwnPath(claim) }) {
		return nil
	}
	return fields[0]
}
