package script

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// draft is a frame that is being written. It keeps the first error.
type draft struct {
	*filler
	kind  *kind
	value any
	err   error
}

// newDraft starts a frame with its tags, and with all that says which run it is of.
func (s *Script) newDraft(k *kind) *draft {
	d := &draft{filler: s.fillerFor(k), kind: k, value: map[string]any{}}
	for _, tag := range k.tags {
		d.put(tag.Path, tag.Value)
	}
	if k.binding == nil {
		d.putEnvelope()
	}

	m := s.surface.Map
	runID := m.RunIDPath(cmp.Or(k.binding, &eventmap.Binding{}))
	if m.RunID != nil && runID == nil {
		runID = m.RunID.Path
	}
	for _, path := range append(m.NamingPaths(), runID) {
		if s.isOwnName(k, path) {
			d.put(path, s.nameAt(path))
		}
	}
	return d
}

// nameAt is what the run's frames have at a path that says whose they are.
func (s *Script) nameAt(path eventmap.Path) any {
	if i := slices.IndexFunc(s.recordedPlain, func(frame any) bool { return has(frame, path) }); i >= 0 {
		return shape.ValueAt(s.recordedPlain[i], firstOf(path))
	}
	found := shape.Lookup(s.surface.Frames.Shape, path)
	if !found.Declared() {
		return madeUpRunID
	}
	if isValid(found.Shape, madeUpRunID) && !hasFormat(found.Shape) {
		return madeUpRunID
	}
	name, _ := (&filler{script: s}).fill(found.Shape, nil, path)
	return name
}

func hasFormat(of *shape.Shape) bool {
	return slices.ContainsFunc(of.KnownAlts(), func(alt *shape.Alt) bool { return alt.Limits.Format != "" })
}

// isOwnName reports whether a kind has a place for one of the run's names. An exception may vouch for it.
func (s *Script) isOwnName(k *kind, path eventmap.Path) bool {
	if path == nil {
		return false
	}
	return shape.Lookup(k.shape, path).Declared() || !shape.Lookup(s.surface.Frames.Shape, path).Declared()
}

// put writes a value, unless the path has one already.
func (d *draft) put(path eventmap.Path, value any) {
	if d.err == nil && !has(d.value, path) {
		d.value, d.err = path.Put(d.value, value)
	}
}

func (d *draft) putIfDeclared(value any, paths ...eventmap.Path) {
	for _, path := range paths {
		if path != nil && shape.Lookup(d.kind.shape, path).Declared() {
			d.put(path, value)
		}
	}
}

// putEnvelope gives an unbound event the name that its bound neighbours come under, where upstream leaves that open.
func (d *draft) putEnvelope() {
	isNeighbour := func(other *kind) bool {
		samePath := func(a, b shape.Tag) bool { return shape.SamePath(a.Path, b.Path) }
		shared := min(len(other.tags), len(d.kind.tags))
		isAlike := slices.EqualFunc(other.tags[:shared], d.kind.tags[:shared], samePath)
		return other.binding != nil && shared > 0 && isAlike
	}
	neighbour := d.script.firstKind(isNeighbour)
	if neighbour == nil {
		return
	}
	for _, test := range neighbour.binding.When {
		found := shape.Lookup(d.kind.shape, test.Path)
		_, isClosed := found.Shape.Domain()
		isNameOnTop := len(test.Path) == 1 && len(test.Is) == 1
		if isNameOnTop && found.Declared() && !isClosed {
			d.put(test.Path, test.Is[0])
		}
	}
}

// bind writes what makes the frame fire a binding. The text is for its text field, unless it is "".
func (d *draft) bind(b *eventmap.Binding, text string) {
	d.taken = slices.DeleteFunc(d.taken, func(path eventmap.Path) bool { return isAmong(b.Paths(), path) })
	for _, constant := range b.Set {
		d.put(constant.Path, constant.Value)
	}
	for _, test := range b.When {
		if len(test.Is) > 0 && !test.Holds(nil) {
			d.require(test)
		}
	}
	if field := textField(b); field != nil && text != "" {
		d.put(field.Path, text)
	}
	for _, field := range b.Fields {
		d.put(field.Path, d.fieldValue(field))
	}
	for _, test := range b.When {
		if !test.Holds(nil) && !has(d.value, test.Path) {
			d.put(test.Path, d.valueFor(test))
		}
	}
}

// require writes a test's first value. A frame that already has one which fails it cannot be the binding's.
func (d *draft) require(test eventmap.Condition) {
	if has(d.value, test.Path) && test.Holds(shape.ValueAt(d.value, firstOf(test.Path))) || d.err != nil {
		return
	}
	d.value, d.err = test.Path.Put(d.value, test.Is[0])
}

// valueFor makes a value that passes a test which lists none.
func (d *draft) valueFor(test eventmap.Condition) any {
	if found := shape.Lookup(d.kind.shape, test.Path); found.Declared() && !found.Shape.HasAny() {
		value, _ := d.fill(found.Shape, nil, test.Path)
		return value
	}
	if test.Types != nil {
		value, _ := d.fill(shape.Plain(shape.Type(test.Types[0]), shape.Place{}), nil, test.Path)
		return value
	}
	return someText
}

// fieldValue makes the wire's value for a bound field.
func (d *draft) fieldValue(field eventmap.Field) any {
	found := shape.Lookup(d.kind.shape, field.Path)
	isTyped := found.Declared() && !slices.ContainsFunc(found.Shape.KnownAlts(), (*shape.Alt).Untyped)
	_, isEnum := found.Shape.Constants()
	isOpenText := !isTyped || found.Shape.Takes(shape.String) && !isEnum

	switch {
	case field.Values != nil:
		return field.Values[0].Wire
	case field.Codec != "", field.Name == argumentsField && isTyped && isOpenText:
		return someJSON
	case isTyped && !isOpenText:
		value, _ := d.fill(found.Shape, nil, field.Path)
		return value
	}

	value := d.canonicalValue(field)
	if isTyped && !isValid(found.Shape, value) {
		value, _ = d.fill(found.Shape, nil, field.Path)
	}
	return value
}

// canonicalValue is for a field whose place on the wire would take anything, or any text.
func (d *draft) canonicalValue(field eventmap.Field) any {
	var canonical *shape.Shape
	for _, claim := range d.script.surface.Claims {
		if claim.Name == field.Name && shape.SamePath(claim.Lookup.Path, field.Path) {
			canonical = claim.Canonical
		}
	}
	switch {
	case field.Name == argumentsField:
		return map[string]any{}
	case !canonical.Takes(shape.String) && canonical.Takes(shape.Boolean):
		return false
	case !canonical.Takes(shape.String):
		return json.Number("1")
	case field.Name == "id" || field.Name == "name":
		return idPrefix + keyOf(field.Path) // as the other frames of its span have it
	case strings.HasSuffix(field.Name, "reason"):
		return "stop"
	}
	return someText
}

// finish fills in the rest.
func (d *draft) finish() (any, error) {
	if d.err != nil {
		return nil, d.err
	}
	if d.isOutsideShape() {
		d.withoutRunNames()
		return d.value, nil
	}
	if _, role := d.script.surface.Map.SpanOf(d.value); role.Closing > 0 {
		d.words = append(d.words, d.script.successWord())
	}
	return d.complete(d.kind.shape, d.value), nil
}

// isOutsideShape reports whether the frame is of a sort that only an exception shows, such as {"error": …}.
func (d *draft) isOutsideShape() bool {
	b := d.kind.binding
	isDeclared := func(path eventmap.Path) bool {
		return shape.Lookup(d.script.surface.Frames.Shape, path[:1]).Declared()
	}
	return b != nil && b.When != nil && !slices.ContainsFunc(slices.Concat(b.Paths(), testedPaths(b)), isDeclared)
}

// successWord is what the contract calls a run that has ended well. A closed item's status is likely to be the same.
func (s *Script) successWord() any {
	if end := s.firstBound(s.codec.Succeeds); end != nil {
		return end.binding.Type
	}
	return nil
}

// withoutRunNames takes the run's names out of a frame that is outside the shape, since it has no such keys.
func (d *draft) withoutRunNames() {
	if runID := d.script.surface.Map.RunID; runID != nil && !d.script.codec.Shared() {
		d.value = without(d.value, runID.Path[:1])
	}
}
