package mapgen

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
)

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
