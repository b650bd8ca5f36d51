package code

import (
	"cmp"
	"go/token"
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// This file has what the user's types declare and upstream lacks: fields, variants and constants.

// The kinds of such a fault.
const (
	kindUndeclared = "is not declared"
	kindNoVariant  = "has no variant"
	kindNotAllowed = "may not be"
)

// undeclaredField sees to a field that none of upstream's variants declares.
func (w *walker) undeclaredField(o *objects, field shape.Field) {
	if o.upstream.HasAny() || slices.ContainsFunc(o.variants, isFreeForm) {
		return
	}
	at := o.placeOf(field.At)
	here := o.child(field.Name)
	claim := w.voucher.Undeclared(w.side, shape.Of(o.variants...), here.path, at)
	if claim != nil {
		w.acceptField(o, field, claim)
		return
	}
	if inner := field.Shape.Objects(); len(inner) > 0 && w.voucher.Reaches(here.path) {
		// An exception for usage.tokens shows that there is a usage, and says nothing of its other fields.
		w.backed.add(w.side, declarationsOfField(o, field)...)
		for _, object := range inner {
			w.undeclaredFields(&objects{pair: pair{position: here, at: at, upstream: shape.Of()}, object: object})
		}
		return
	}

	if unsure := unsureOf(o.variants); unsure != nil {
		w.add(partial(here, at, unsure.At, "upstream's fields are not all known: "+unsure.Why))
		return
	}

	w.record(o, field, nil)
	known := declarationsOfField(o, field)
	d := w.absentField(o, field)
	d.sharedCause = known[len(known)-1].declaration
	if d.Severity == finding.Warning {
		d.sharedCause = declaration{at: d.Upstream} // upstream's list is short, however many fields that shows in
	}
	if field.Required && !w.side.Writes {
		d.detail = "(required)" // which also stops the decoder, so it is another thing to accept
	}
	isAlwaysWritten := w.side.Writes && field.Required
	if !isAlwaysWritten {
		d.absence = &absence{declarations: known}
	}
	w.add(d)
}

// undeclaredFields sees to each field of an object that upstream lacks as a whole.
func (w *walker) undeclaredFields(o *objects) {
	for _, field := range o.object.Fields {
		if field.Name != o.tag {
			w.undeclaredField(o, field)
		}
	}
}

// acceptField lists a field that an extension or an exception backs. A witness that is a schema gives it a type too.
func (w *walker) acceptField(o *objects, field shape.Field, claim *mapgen.Claim) {
	at := o.placeOf(field.At)
	w.backed.add(w.side, declarationsOfField(o, field)...)
	w.vouched[declaration{at: at, name: field.Name}] = true
	w.recordClaim(o.child(field.Name), at, claim)
	if claim.Shape != nil {
		w.enter(o, field, claim.Shape, claim.Upstream)
	}
}

// unsureOf finds a variant of which not all fields are known.
func unsureOf(variants []*shape.Alt) *shape.Alt {
	if i := slices.IndexFunc(variants, func(variant *shape.Alt) bool { return variant.Open }); i >= 0 {
		return variants[i]
	}
	return nil
}

// otherReplyWith finds a reply of the frames' route that declares a path. A client often reads a
// stream and a whole reply into one type, though not into one that has an event's tag.
func (w *walker) otherReplyWith(here position) (mediaType string, ok bool) {
	route := w.Surface.FrameRoute
	readsUntaggedFrames := !w.side.Request && !w.side.Writes && here.ownVariants == nil
	if route == nil || !readsUntaggedFrames {
		return "", false
	}
	for _, mediaType := range slices.Sorted(maps.Keys(route.Replies)) {
		reply := route.Replies[mediaType]
		isOther := reply.Identity() != w.side.Shape.Identity()
		if isOther && shape.Lookup(reply, here.path).Declared() {
			return mediaType, true
		}
	}
	return "", false
}

// absentField words the fault. It is only a warning if another of the route's replies has the field. So it is
// where upstream says that more keys are allowed, unless the field is one of its own, misspelt or in the wrong place.
func (w *walker) absentField(o *objects, field shape.Field) draft {
	here := o.child(field.Name)
	f := finding.New(finding.FieldAbsent, "upstream declares no field %s", here.name()).In(o.placeOf(field.At))
	f.Upstream = o.upstreamAt
	if len(o.variants) == 1 {
		f.Upstream = cmp.Or(o.variants[0].At, o.upstreamAt)
	}
	f.Hint = "if upstream does have it, add an exception with a witness; if it is your own, list it under " +
		"extensions; otherwise remove it"

	allowsMore := slices.ContainsFunc(o.variants, (*shape.Alt).InvitesOtherKeys)
	mediaType, inOtherReply := w.otherReplyWith(here)
	guess, hasGuess := w.guessMeant(o, field.Name)
	switch {
	case inOtherReply:
		f = f.Rated(finding.Warning).Fix("only the route's reply in %s has it; the type may serve that too", mediaType)
	case hasGuess:
		f = f.From(guess.at).Fix("%s", guess.hint)
	case o.object.FoldsCase && token.IsExported(field.Name):
		f = f.Rated(finding.Warning).Fix(`it has no tag; if it is not meant for the wire, give it json:"-"`)
	case allowsMore:
		f = f.Rated(finding.Warning).Fix("upstream allows more keys there than it lists, so it may be real")
	}
	return draft{Finding: f, position: here, kind: kindUndeclared, item: here.path.String()}
}

// absentVariant sees to one of the user's variants whose tag none of upstream's has.
func (w *walker) absentVariant(o *objects, tag shape.Value, all []*shape.Alt) {
	here := o.child(o.tag)
	if o.upstream.HasAny() {
		return
	}
	if unknown := unknownIn(o.upstream); unknown != nil {
		w.add(partial(here, o.placeOf(tag.At), unknown.At, "upstream's variants are not all known: "+unknown.Why))
		return
	}

	declared := shape.Lookup(shape.Of(all...), eventmap.Keys(o.tag)).Shape
	claim := w.voucher.Value(w.side, declared, here.path, tag)
	if claim != nil {
		w.recordClaim(o.withTag(o.tag, tag.V).child(o.tag), o.placeOf(tag.At), claim)

		// The fields of our own event are ours too. Those of upstream's need their own exceptions.
		if claim.Exception != nil {
			inside := *o
			inside.position = o.withTag(o.tag, tag.V)
			inside.variants = nil
			w.undeclaredFields(&inside)
		}
		return
	}

	p := o.pair
	p.position = here
	p.upstream = declared
	w.add(absentConstant(p, tag, w.namesEvent(here.path)))
}

// namesEvent reports whether a wrong tag at a path counts as an event that is absent, and not as a
// value. It does in all that is read. In what is written, only the tag of a whole frame does.
func (w *walker) namesEvent(tag eventmap.Path) bool {
	isOfFrame := !w.side.Request && len(tag) == 1
	return !w.side.Writes || isOfFrame
}

// checkConstants holds the constants of a type to upstream's. A reader may well know more values
// than upstream has, so of those only the tags count: each stands for a variant.
func (w *walker) checkConstants(p pair, alt *shape.Alt) {
	isTag := p.parent != nil && p.parent.isTag(p.path[len(p.path)-1].Name())
	isEvent := isTag && w.namesEvent(p.path)

	var listed []shape.Value
	isPlainBoolean := alt.Type == shape.Boolean && len(alt.Values) > 1
	if !isPlainBoolean {
		listed = alt.Values
	}
	for i, value := range slices.Concat(listed, alt.Named) {
		known := sighting{declaration: declaration{at: value.At, name: doc.Compact(value.V)}}
		if support, _ := p.upstream.SupportFor(value.V); support != shape.Refused {
			w.backed.add(w.side, known)
			continue
		}
		if !w.side.Writes && !isTag {
			continue
		}
		claim := w.voucher.Value(w.side, p.upstream, p.path, value)
		if claim != nil {
			here := p.position
			here.variants = append(slices.Clip(here.variants), shape.Tag{Path: p.path, Value: value.V}.String())
			w.recordClaim(here, p.placeOf(value.At), claim)
			continue
		}

		d := absentConstant(p, value, isEvent)
		if i >= len(listed) { // it is only named, and the type does not say that it is used here
			d.absence = &absence{declarations: []sighting{known}, isConstant: true, field: p.at}
		}
		w.add(d)
	}
}

func absentConstant(p pair, value shape.Value, isEvent bool) draft {
	spelled := doc.Compact(value.V)
	d := draft{position: p.position, kind: kindNotAllowed, item: spelled}
	d.Finding = finding.New(finding.ValueAbsent, "upstream does not allow %s as %s", spelled, p.name())
	if isEvent {
		d.kind = kindNoVariant
		d.Finding = finding.New(finding.EventAbsent, "upstream has no variant whose %s is %s", p.name(), spelled)
	}
	hint, near := mapgen.ValueHint(p.upstream, value.V)
	d.Finding = d.In(p.placeOf(value.At)).From(cmp.Or(near, p.upstreamAt)).Fix("%s", hint)
	return d
}
