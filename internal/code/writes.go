package code

import (
	"encoding/json"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// This file has the checks of a type that is written. What the program puts into it is not known,
// so a type that is only wider than upstream's is no fault.

// The kinds of such a fault.
const (
	kindWritten    = "is written as"
	kindPastLimits = "is always past the limits of"
	kindUnsent     = "lacks"
	kindOmittable  = "can be left out"
	kindUnsayable  = "cannot be sent as"
)

// hasPlaceFor reports whether upstream takes some values of a type.
func hasPlaceFor(upstream *shape.Shape, t shape.Type) bool {
	mayBeWhole := t == shape.Number && upstream.Takes(shape.Integer)
	return upstream.Takes(t) || mayBeWhole
}

// wrongType sees to an alternative whose type upstream has no place for.
func (w *walker) wrongType(p pair, alt *shape.Alt) {
	// The program has to fill in a value that upstream requires, so its being nil is only a wider type.
	if alt.Unset && !p.isOptional {
		return
	}
	isOverruled := w.overruleType(p.position, p.at, p.upstreamAt)
	if isOverruled {
		return
	}

	f := finding.New(finding.TypeMismatch,
		"%s is written as %s, and upstream says %s", p.name(), alt.Type, p.upstream.TypeName())
	if alt.Unset {
		f = finding.New(finding.TypeMismatch, "%s is written as null when it is not set, and upstream says %s",
			p.name(), p.upstream.TypeName())
		f = f.Rated(finding.Warning).Fix("leave it out when it is not set, as omitempty does")
	}
	f = f.In(p.at).From(p.upstreamAt)
	w.add(draft{Finding: f, position: p.position, kind: kindWritten, item: string(alt.Type)})
}

// checkLimits reports a type whose limits leave no value that upstream's do, as a pair does where three are needed.
func (w *walker) checkLimits(p pair, alt *shape.Alt) {
	if alt.Limits == (shape.Limits{}) || alt.Values != nil || alt.Type == shape.Object {
		return
	}
	limited := shape.Of(&shape.Alt{Type: alt.Type, Limits: alt.Limits})
	if !w.judge.Disjoint(limited, p.upstream) {
		return
	}
	isOverruled := w.overruleType(p.position, p.at, p.upstreamAt)
	if isOverruled {
		return
	}

	f := finding.New(finding.TypeMismatch, "%s is always written outside upstream's limits", p.name())
	f = f.In(p.at).From(p.upstreamAt)
	w.add(draft{Finding: f, position: p.position, kind: kindPastLimits, item: string(alt.Type)})
}

// checkWritten holds one case of a written object to upstream. Its fields have been held to the variants of all its
// cases together. That leaves what stops every message of this case. Given
//
//	upstream  {role: "user", text: string} | {role: "tool", text: array, id: string}
//	the type  {role: "user" | "tool", text: string}
//
// some variant takes each field. But no message with the role "tool" has an id, or a text that is an array.
func (w *walker) checkWritten(one, whole *objects) {
	if !w.side.Writes || one.upstream.HasAny() {
		return
	}

	// It need suit only one of the variants that it may stand for.
	fewestLacking := func(variant *shape.Alt) int { return -len(w.lacking(one.object, variant)) }
	closest := best(plausible(one.object, one.variants), fewestLacking)
	writer := Writer{Side: w.side, At: one.placeOf(one.object.At), Object: one.object, Variants: closest}
	w.Writers = append(w.Writers, writer)
	w.checkRequired(one, closest)

	narrowed := *one
	isRuledOut := func(variant *shape.Alt) bool { return w.rulesOut(variant, one.object) }
	if len(one.variants) > 1 && all(one.variants, isRuledOut) {
		narrowed.variants = closest[:1] // it suits none, and this one shows why
	}
	if len(narrowed.variants) == len(whole.variants) {
		return
	}
	for _, field := range one.object.Fields {
		if field.Required && !whole.isTag(field.Name) {
			w.checkAlwaysWritten(&narrowed, whole, field)
		}
	}
}

// rulesOut reports whether a variant takes no value of an object.
func (w *walker) rulesOut(variant, object *shape.Alt) bool {
	isForbidden := func(field shape.Field) bool { return field.Required && variant.Forbids(field.Name) }
	return slices.ContainsFunc(object.Fields, isForbidden) || w.judge.Disjoint(shape.Of(object), shape.Of(variant))
}

// checkAlwaysWritten holds a field to the variants of one case, unless those of all cases refuse it already.
func (w *walker) checkAlwaysWritten(one, whole *objects, field shape.Field) {
	anywhere := w.declarationsOf(whole, field)
	if anywhere == nil {
		return
	}
	isFixed := isFixedObject(field.Shape)
	if !isFixed && w.judge.Disjoint(field.Shape, valuesOf(anywhere)) {
		return
	}
	declarations := w.declarationsOf(one, field)
	switch {
	case declarations == nil:
		w.undeclaredField(one, field)
	case isFixed || w.judge.Disjoint(field.Shape, valuesOf(declarations)):
		w.enterDeclared(one, field, declarations)
	}
}

// isFixedObject reports whether a type is one object, in which no constant is left to choose.
func isFixedObject(s *shape.Shape) bool {
	hasChoice := func(field shape.Field) bool { return len(constantsOf(field)) > 1 }
	return len(s.Alts()) == 1 && len(s.Objects()) == 1 && !slices.ContainsFunc(s.Objects()[0].Fields, hasChoice)
}

// checkRequired holds a written object to the fields that the closest variants require.
func (w *walker) checkRequired(o *objects, closest []*shape.Alt) {
	if o.object.Open {
		return
	}
	for _, required := range w.lacking(o.object, closest[0]) {
		w.lackingField(o, required)
	}
	for _, field := range o.object.Fields {
		isRequired := func(variant *shape.Alt) bool {
			declared, _ := variant.Field(field.Name)
			return w.requires(declared)
		}
		if !field.Required && all(closest, isRequired) {
			declared, _ := closest[0].Field(field.Name)
			w.add(omittable(o, field, declared))
		}
	}
}

// lackingField sees to a required field that an object does not have. A map may have any key, if its values suit.
func (w *walker) lackingField(o *objects, required shape.Field) {
	others := o.object.Extra
	if others != nil && w.judge.Disjoint(others, required.Shape) {
		w.enter(o, shape.Field{Name: required.Name, Shape: others}, required.Shape, required.At)
		return
	}
	if others != nil && len(o.object.Fields) == 0 {
		return
	}

	here := o.child(required.Name)
	f := finding.New(finding.RequiredUnsent, "the type has no field for %s, which upstream requires", here.name())
	if others != nil {
		f = f.Rated(finding.Warning).Fix("the type takes other keys too, so the program may add it")
	}
	f = f.In(o.placeOf(o.object.At)).From(required.At)
	w.add(draft{Finding: f, position: here, kind: kindUnsent, item: here.path.String()})
}

// plausible picks the variants that an object with no tag is likely to be for. Those are the
// ones with room for all that it always writes, or failing that, the ones that share most fields with it.
func plausible(object *shape.Alt, variants []*shape.Alt) []*shape.Alt {
	hasRoom := func(variant *shape.Alt) bool {
		return overlap(object, variant) > 0 && all(object.Fields, func(field shape.Field) bool {
			_, declared := variant.Field(field.Name)
			return declared || !field.Required
		})
	}
	roomy := slices.DeleteFunc(slices.Clone(variants), func(variant *shape.Alt) bool { return !hasRoom(variant) })
	if len(roomy) > 0 {
		return roomy
	}
	return best(variants, func(variant *shape.Alt) int { return overlap(object, variant) })
}

// lacking lists the fields that a variant requires and an object does not have.
func (w *walker) lacking(object, variant *shape.Alt) []shape.Field {
	return slices.DeleteFunc(slices.Clone(variant.Fields), func(field shape.Field) bool {
		_, has := object.Field(field.Name)
		return has || !w.requires(field)
	})
}

// requires reports whether a message's body must have a field.
func (w *walker) requires(field shape.Field) bool {
	return w.judge.Requires(field) && !shape.IsParameter(field.Name)
}

func omittable(o *objects, field, declared shape.Field) draft {
	here := o.child(field.Name)
	f := finding.New(finding.CodeLossy, "%s can be left out, and upstream requires it", here.name())
	f = f.In(o.placeOf(field.At)).From(declared.At).Fix("have the type always write it")
	return draft{Finding: f, position: here, kind: kindOmittable}
}

// zeros is the value of each type that a field may drop.
var zeros = map[shape.Type]any{
	shape.Boolean: false,
	shape.Integer: json.Number("0"),
	shape.Number:  json.Number("0"),
	shape.String:  "",
	shape.Array:   []any{},
}

// checkDefault warns of a field that drops its zero, where upstream then takes another value in its place.
func (w *walker) checkDefault(o *objects, field shape.Field, declarations []Declared) {
	zero, hasZero := zeros[shape.Type(field.Shape.TypeName())]
	if !field.DropsZero || !hasZero {
		return
	}
	for _, declared := range declarations {
		fallback := declared.Default
		differs := fallback != nil && fallback.V != nil && !eventmap.Equal(fallback.V, zero)
		if !differs || w.judge.Validate(declared.Shape, zero).Verdict() != shape.Yes {
			continue
		}

		here := o.child(field.Name)
		spelled := doc.Compact(zero)
		f := finding.New(finding.CodeLossy, "%s: %s cannot be sent, since it is left out, and upstream's default is %s",
			here.name(), spelled, shape.Excerpt(fallback.V))
		f = f.In(o.placeOf(field.At)).From(fallback.At).Fix("make the field a pointer, or always write it")
		w.add(draft{Finding: f, position: here, kind: kindUnsayable, item: spelled})
		return
	}
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
