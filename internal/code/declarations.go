package code

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/finding"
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

	secondTags []string // the keys that tell apart those with the same tag
}

// isTag reports whether a key tells variants apart.
func (o *objects) isTag(key string) bool {
	isKey := func(tag string) bool { return tag != "" && strings.EqualFold(tag, key) }
	return isKey(o.tag) || slices.ContainsFunc(o.secondTags, isKey)
}

// placeOf is a place in the user's own files. What a type takes from a pinned
// package has none, and counts as its field's.
func (p pair) placeOf(at shape.Place) finding.Place { return ownPlaceOr(at, p.at) }

func ownPlaceOr(at, fallback shape.Place) finding.Place {
	if at.Pin != "" || at.File == "" {
		return fallback
	}
	return at
}

// walker goes through the declarations of a side's types, the shallowest first.
type walker struct {
	*sideCheck
	queue   []pair
	visited map[visit]bool
}

// visit is one of the user's alternatives, held to some of upstream's.
type visit struct {
	own     *shape.Alt
	objects *union
	arrays  string // their addresses
	path    string // set only on the way to an exception or an extension
}

func (s *sideCheck) checkDeclarations(roots []root, upstream *shape.Shape) {
	w := &walker{sideCheck: s, visited: map[visit]bool{}}
	for _, r := range roots {
		w.queue = append(w.queue, pair{own: r.Shape, upstream: upstream, at: r.place(), upstreamAt: upstream.At()})
	}
	for i := 0; i < len(w.queue); i++ { // the queue grows on the way
		w.compare(w.queue[i])
	}
}

func (w *walker) compare(p pair) {
	isReadable := w.checkReadable(p)
	if !isReadable {
		return
	}
	w.notePartial(p)
	for _, alt := range p.own.KnownAlts() {
		if !alt.Untyped() {
			w.compareAlt(p, alt)
		}
	}
}

func (w *walker) compareAlt(p pair, alt *shape.Alt) {
	if w.side.Writes {
		if !hasPlaceFor(p.upstream, alt.Type) {
			w.wrongType(p, alt)
			return
		}
		w.checkLimits(p, alt)
	}

	switch alt.Type {
	case shape.Object:
		w.compareObject(p, alt)
	case shape.Array:
		w.compareElements(p, alt)
	default:
		w.checkConstants(p, alt)
	}
}

// markVisited records that an alternative is held to some of upstream's, and reports whether it
// has been before. That is what ends the walk of a recursive type. An exception or an extension
// makes a path differ from all others, so the way to one is always walked.
func (w *walker) markVisited(p pair, key visit) (isRepeat bool) {
	if w.voucher.Reaches(p.path) {
		key.path = p.path.String()
	}
	isRepeat = w.visited[key]
	w.visited[key] = true
	return isRepeat
}

func (w *walker) compareElements(p pair, array *shape.Alt) {
	arrays := ofType(p.upstream, shape.Array)
	if len(arrays) == 0 || p.upstream.HasAny() {
		return
	}
	isRepeat := w.markVisited(p, visit{own: array, arrays: addresses(arrays)})
	if isRepeat {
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
	upstream := w.unions.of(p.upstream)
	if len(upstream.objects) == 0 {
		return
	}
	isRepeat := w.markVisited(p, visit{own: object, objects: upstream})
	if isRepeat {
		return
	}

	isFrame := len(p.path) == 0 && !w.side.Request
	own := w.unions.of(p.own)
	o := &objects{pair: p, object: object, tag: tagKey(upstream, own, isFrame)}

	tag, _ := object.Field(o.tag)
	tags := constantsOf(tag)
	if tags == nil {
		o.variants = narrowedBy(upstream.objects, object)
		w.compareFields(o)
		w.checkWritten(o, o)
		return
	}

	var known []shape.Value
	var cases []*objects
	for _, value := range tags {
		selected := upstream.selectedBy(o.tag, value)
		if selected == nil {
			w.absentVariant(o, value, upstream.objects)
			continue
		}
		known = append(known, value)
		siblings := own.selectedBy(o.tag, value)
		second := cmp.Or(secondTag(selected, o.tag), secondTag(siblings, o.tag))
		o.secondTags = append(o.secondTags, second)

		one := o.caseOf(o.tag, value, narrowedBy(selected, object))
		o.variants = append(o.variants, one.variants...)
		cases = append(cases, one.splitBy(second)...)
	}
	if known == nil {
		return
	}

	// The tags that upstream lacks have been reported, so the fields are compared without them.
	tag.Shape = shape.Enum(known...)
	o.object = object.With(tag)
	o.position = o.withTag(o.tag, known[0].V)
	w.compareFields(o)
	for _, one := range cases {
		w.checkWritten(one, o)
	}
}

// caseOf is the object when a tag has one of its values, which selects the given variants.
func (o *objects) caseOf(key string, value shape.Value, variants []*shape.Alt) *objects {
	one := *o
	one.position = o.withTag(key, value.V)
	one.variants = variants
	return &one
}

// splitBy gives a case for each constant that the object has for a second tag, and that selects some variant.
func (o *objects) splitBy(key string) []*objects {
	field, _ := o.object.Field(key)
	var cases []*objects
	for _, value := range constantsOf(field) {
		if selected := selectedBy(o.variants, key, value); selected != nil {
			cases = append(cases, o.caseOf(key, value, selected))
		}
	}
	if len(cases) < 2 {
		return []*objects{o}
	}
	return cases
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

	field.Name = declarations[0].Name // as it is spelled on the wire
	w.backed.add(w.side, declarationsOfField(o, field)...)
	w.record(o, field, declarations)

	if w.side.Writes {
		w.checkDefault(o, field, declarations)
	}
	w.enterDeclared(o, field, declarations)
}

// enterDeclared queues the value of a field, beside all that upstream's variants allow for it.
func (w *walker) enterDeclared(o *objects, field shape.Field, declarations []Declared) {
	next := w.enter(o, field, valuesOf(declarations), declarations[0].At)
	next.isOptional = !slices.ContainsFunc(declarations, func(declared Declared) bool { return declared.Required })
}

func valuesOf(declarations []Declared) *shape.Shape {
	var shapes []*shape.Shape
	for _, declared := range declarations {
		shapes = append(shapes, declared.Shape)
	}
	return shape.Union(shapes...)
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
func (w *walker) declarationsOf(o *objects, field shape.Field) []Declared {
	var declarations []Declared
	for _, variant := range o.variants {
		declared, ok := fieldFor(variant, o.object, field.Name)
		isWithheld := w.judge.NeverHas(declared) && !declared.LooseMark
		switch {
		case ok && !isWithheld && !declared.Shape.Empty():
			declarations = append(declarations, Declared{Field: declared, Holder: variant})
		case !ok && describesKey(variant, field.Name):
			entry := shape.Field{Name: field.Name, Shape: variant.ValueOf(field.Name), At: variant.At}
			declarations = append(declarations, Declared{Field: entry, Holder: variant})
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

// overruleType looks for an exception which shows that upstream declares the wrong type at a position.
// It records the use of one, and reports whether there is one.
func (s *sideCheck) overruleType(here position, at finding.Place, declaredAt shape.Place) bool {
	claim := s.voucher.Type(s.side, here.path, declaredAt)
	if claim != nil {
		s.recordClaim(here, at, claim)
	}
	return claim != nil
}
