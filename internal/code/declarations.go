package code

import (
	"fmt"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// pair is a part of one of the user's types, beside what upstream has in its place.
type pair struct {
	position
	own, upstream *shape.Shape

	at         finding.Place // the user's field that holds it
	upstreamAt shape.Place
	parent     *objects // nil at the top

	// isOptional says that upstream lets the field be left out. It is false for an element.
	isOptional bool
}

// objects is one of the user's objects, beside the variants of upstream's that it may stand for.
type objects struct {
	pair
	object   *shape.Alt
	variants []*shape.Alt
	tag      string // the key that tells upstream's variants apart, if there is one
}

// placeOf is a place in the user's own files. What a type takes from a pinned
// package has none, and counts as its field's.
func (p pair) placeOf(at shape.Place) finding.Place {
	if at.Pin != "" || at.File == "" {
		return p.at
	}
	return at
}

// walker goes through the declarations of a side's types, the shallowest first.
type walker struct {
	*sideCheck
	queue   []pair
	visited map[string]bool
}

func (s *sideCheck) checkDeclarations(roots []root, upstream *shape.Shape) {
	w := &walker{sideCheck: s, visited: map[string]bool{}}
	for _, r := range roots {
		top := pair{own: r.Shape, upstream: upstream, at: r.named.At, upstreamAt: upstream.At()}
		top.at = top.placeOf(r.Shape.At())
		w.queue = append(w.queue, top)
	}
	for i := 0; i < len(w.queue); i++ {
		w.compare(w.queue[i])
	}
}

func (w *walker) compare(p pair) {
	if !w.checkReadable(p) {
		return
	}
	w.notePartial(p)
	for _, alt := range p.own.KnownAlts() {
		switch {
		case alt.Untyped():
		case w.side.Writes && !w.checkWrittenType(p, alt):
		case alt.Type == shape.Object:
			w.compareObject(p, alt)
		case alt.Type == shape.Array:
			w.compareElements(p, alt)
		default:
			w.checkConstants(p, alt)
		}
	}
}

// isRepeat reports whether an alternative has been held to the same ones of upstream's before,
// which is what ends the walk of a recursive type. An exception or an extension
// makes a path differ from all others, so the way to one is always gone.
func (w *walker) isRepeat(p pair, own *shape.Alt, upstream []*shape.Alt) bool {
	var key strings.Builder
	for _, alt := range append([]*shape.Alt{own}, upstream...) {
		fmt.Fprintf(&key, "%p ", alt)
	}
	if w.voucher.Reaches(p.path) {
		key.WriteString(p.path.String())
	}
	isRepeat := w.visited[key.String()]
	w.visited[key.String()] = true
	return isRepeat
}

func (w *walker) compareElements(p pair, array *shape.Alt) {
	arrays := ofType(p.upstream, shape.Array)
	if len(arrays) == 0 || p.upstream.HasAny() || w.isRepeat(p, array, arrays) {
		return
	}
	for _, element := range array.Children() {
		var declared []*shape.Shape
		for _, other := range arrays {
			child, _ := other.Child(element.Name)
			declared = append(declared, child.Shape)
		}
		next := p
		next.position = p.child(element.Name)
		next.own = element.Shape
		next.upstream = shape.Union(declared...)
		next.isOptional = false
		w.queue = append(w.queue, next)
	}
}

// compareObject holds one of the user's objects to the variants that it may stand for. If it has
// several constants for the tag, as {role: "user" | "tool"} has, it stands for those of each.
func (w *walker) compareObject(p pair, object *shape.Alt) {
	all := ofType(p.upstream, shape.Object)
	if len(all) == 0 || w.isRepeat(p, object, all) {
		return
	}
	isFrame := len(p.path) == 0 && !w.side.Request
	o := &objects{pair: p, object: object, tag: tagKey(all, p.own.Objects(), isFrame)}

	tag, _ := object.Field(o.tag)
	tags := constantsOf(tag)
	if tags == nil {
		o.variants = narrowedBy(all, object)
		w.checkRequired(o, o.variants)
		w.compareFields(o)
		return
	}

	var known []shape.Value
	for _, value := range tags {
		selected := narrowedBy(selectedBy(all, o.tag, []shape.Value{value}), object)
		if selected == nil {
			w.absentVariant(o, value, all)
			continue
		}
		known = append(known, value)
		one := *o
		one.position = o.withTag(o.tag, value.V)
		w.checkRequired(&one, selected)
		o.variants = append(o.variants, selected...)
	}
	if known == nil {
		return
	}

	// The tags that upstream lacks have been reported, so the fields are compared without them.
	tag.Shape = shape.Enum(known...)
	o.object = object.With(tag)
	o.position = o.withTag(o.tag, known[0].V)
	w.compareFields(o)
}

// withTag is the position inside the variant with a tag that the user's type names.
func (p position) withTag(key string, value any) position {
	label := tagLabel(p.path, key, value)
	p.variants = append(slices.Clip(p.variants), label)
	p.ownVariants = append(slices.Clip(p.ownVariants), label)
	return p
}

func (w *walker) compareFields(o *objects) {
	for _, field := range o.object.Fields {
		w.compareField(o, field)
	}

	// The values of a map are held to those of upstream's map.
	var values []*shape.Shape
	for _, variant := range o.variants {
		if variant.Extra != nil {
			values = append(values, variant.Extra)
		}
	}
	if o.object.Extra != nil && values != nil {
		w.enter(o, shape.Field{Name: shape.AnyKey, Shape: o.object.Extra}, shape.Union(values...), o.upstreamAt)
	}
}

func (w *walker) compareField(o *objects, field shape.Field) {
	declarations := w.declarationsOf(o, field)
	if declarations == nil {
		w.undeclaredField(o, field)
		return
	}

	var shapes []*shape.Shape
	var places []shape.Place
	for _, declared := range declarations {
		shapes = append(shapes, declared.Shape)
		places = append(places, declared.At)
	}
	field.Name = declarations[0].Name // as it is spelled on the wire
	w.backed.add(w.side, declarationsOfField(o, field)...)
	w.record(o, field, eventmap.Declared, places...)

	if w.side.Writes {
		w.checkDefault(o, field, declarations)
	}
	next := w.enter(o, field, shape.Union(shapes...), places[0])
	next.isOptional = !slices.ContainsFunc(declarations, func(declared shape.Field) bool { return declared.Required })
}

// enter queues the value of one of an object's fields.
func (w *walker) enter(o *objects, field shape.Field, upstream *shape.Shape, upstreamAt shape.Place) *pair {
	w.queue = append(w.queue, pair{
		position:   o.child(field.Name),
		own:        field.Shape,
		upstream:   upstream,
		at:         o.placeOf(field.At),
		upstreamAt: upstreamAt,
		parent:     o,
	})
	return &w.queue[len(w.queue)-1]
}

// declarationsOf lists what each of upstream's variants says of one of the user's fields.
func (w *walker) declarationsOf(o *objects, field shape.Field) []shape.Field {
	var declarations []shape.Field
	for _, variant := range o.variants {
		declared, ok := fieldFor(variant, o.object, field.Name)
		isWithheld := w.judge.NeverHas(declared) && !declared.LooseMark
		switch {
		case ok && !isWithheld && !declared.Shape.Empty():
			declarations = append(declarations, declared)
		case !ok && describesKey(variant, field.Name):
			entry := shape.Field{Name: field.Name, Shape: variant.ValueOf(field.Name), At: variant.At}
			declarations = append(declarations, entry)
		}
	}
	return declarations
}

// fieldFor finds the field of upstream's variant that a field of the user's object takes its value from.
func fieldFor(variant, object *shape.Alt, name string) (shape.Field, bool) {
	if declared, ok := variant.Field(name); ok {
		return declared, true
	}
	for _, declared := range variant.Fields {
		if object.AnswersTo(name, declared.Name) {
			return declared, true
		}
	}
	return shape.Field{}, false
}

// describesKey reports whether upstream gives a type to a key that is none of a variant's fields, as a map does.
func describesKey(variant *shape.Alt, key string) bool {
	values := variant.ValueOf(key)
	return !variant.Open && !allowsAnything(values) && !values.Empty()
}

// record lists one of the user's fields in the result.
func (w *walker) record(o *objects, field shape.Field, grade eventmap.Grade, upstream ...shape.Place) {
	isBorrowed := grade == eventmap.Declared && w.side.IsBorrowed() && upstream[0].Pin != w.Surface.Pin
	if isBorrowed {
		grade = eventmap.Borrowed
	}
	w.Fields = append(w.Fields, Field{
		Side:     w.side,
		Path:     o.path.Child(field.Name),
		Variants: o.position.variants,
		At:       o.placeOf(field.At),
		Grade:    grade,
		Upstream: upstream,
		IsWider:  w.side.Writes && constantsOf(field) == nil,
	})
}

// recordClaim lists a field or a constant that upstream's schema lacks, and an extension or an exception backs.
func (s *sideCheck) recordClaim(here position, at finding.Place, claim *mapgen.Claim) {
	field := Field{Side: s.side, Path: here.path, Variants: here.variants, At: at}
	field.Grade = claim.Grade
	field.Exception = claim.Exception
	if claim.Upstream.File != "" {
		field.Upstream = []shape.Place{claim.Upstream}
	}
	s.Fields = append(s.Fields, field)
}

// isOverruled reports whether an exception shows that the type which upstream declares at a position is wrong.
func (s *sideCheck) isOverruled(here position, at finding.Place, declaredAt shape.Place) bool {
	claim := s.voucher.Type(s.side, here.path, declaredAt)
	if claim != nil {
		s.recordClaim(here, at, claim)
	}
	return claim != nil
}
