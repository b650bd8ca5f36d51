package schema

import (
	"fmt"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// variants is what a parent schema says of its variants. The references are shortened here:
//
//	Pet:
//	  properties: {kind: {type: string}}
//	  oneOf: [{$ref: Cat}, {$ref: Dog}]
//	  discriminator: {propertyName: kind, mapping: {kitten: Cat}}
//	Cat:
//	  allOf: [{$ref: Pet}, {properties: {lives: {type: integer}}}]
//
// Here Cat and Dog are listed, and Cat has the tag "kitten". Cat is then read as
// {kind: "kitten", lives?: integer}, whether it is reached through Pet or not.
//
// Dog has no tag: only a mapping gives one, and a schema's name never does, since few services
// send those. But a kind of "kitten" is no Dog. And if a kind of "Dog" does come, it is nothing else.
type variants struct {
	listed map[*doc.Node]bool          // the schemas that its oneOf or anyOf leads to
	tags   map[*doc.Node][]shape.Value // the keys of its mapping, by the schema that they lead to
	mapped map[string]bool             // all those keys

	unlisted []cursor // the schemas that its mapping leads to, and that its oneOf or anyOf has forgotten

	// These two are for a parent that has no oneOf or anyOf, and that some schema of its mapping extends.
	heirs  []cursor    // the other schemas that its mapping leads to
	broken []doc.Entry // the entries of its mapping that lead nowhere
}

// variantsOf works out a schema's variants, once.
func (r *Reader) variantsOf(parent cursor) *variants {
	if known, ok := r.variants[parent.Value]; ok {
		return known
	}
	found := &variants{listed: map[*doc.Node]bool{}, tags: map[*doc.Node][]shape.Value{}, mapped: map[string]bool{}}
	r.variants[parent.Value] = found

	for _, keyword := range unionKeywords {
		for _, member := range parent.Value.Get(keyword).Items() {
			if variant, ok := r.declaration(parent.enter(member)); ok {
				found.listed[variant.Value] = true
			}
		}
	}

	var targets []cursor
	for _, entry := range discriminatorOf(parent).Get("mapping").Pairs() {
		variant, ok := r.mappingTarget(parent, entry)
		if !ok {
			found.broken = append(found.broken, entry)
			continue
		}
		if found.tags[variant.Value] == nil && variant.Value != parent.Value {
			targets = append(targets, variant)
		}
		tags := tagValues(entry.Key, parent.file.At(entry.Line))
		found.tags[variant.Value] = append(found.tags[variant.Value], tags...)
		found.mapped[entry.Key] = true
	}
	found.heirs = r.heirsAmong(targets, parent)
	found.unlisted = r.unlistedAmong(targets, parent, found.listed)

	// The default variant takes any tag that is not mapped, and an object with none.
	if fallback := discriminatorOf(parent).Entry("defaultMapping"); fallback.Value != nil {
		if variant, ok := r.mappingTarget(parent, fallback); ok && found.heirs == nil {
			delete(found.tags, variant.Value)
		}
	}
	return found
}

func discriminatorOf(schema cursor) *doc.Node { return schema.Value.Get("discriminator") }

// tagName is the key that a schema's discriminator names, or "" if it has none.
func tagName(schema cursor) string { return discriminatorOf(schema).Get("propertyName").Str() }

// tagValues is what a key of a mapping stands for. A key is always text, but the tag may be a number or a boolean.
func tagValues(key string, at shape.Place) []shape.Value {
	values := []shape.Value{{V: key, At: at}}
	parsed, err := eventmap.ParseJSON([]byte(key))
	if kind := shape.Type(eventmap.TypeOf(parsed)); err == nil && (kind == shape.Integer || kind == shape.Boolean) {
		values = append(values, shape.Value{V: parsed, At: at})
	}
	return values
}

// heirsAmong picks the schemas of a mapping that are a parent's variants, where nothing else lists them.
func (r *Reader) heirsAmong(targets []cursor, parent cursor) []cursor {
	if tagName(parent) == "" || hasAny(parent.Value, unionKeywords...) {
		return nil
	}
	isUnrelated := func(target cursor) bool { return !r.extends(target, parent) }
	extending := slices.DeleteFunc(slices.Clone(targets), isUnrelated)
	switch {
	case len(extending) == 0:
		return nil
	case len(r.parentsOf(parent)) > 0:
		// Some generators copy the whole mapping into each variant, whose siblings are then in it too.
		return extending
	}
	return targets
}

// unlistedAmong picks the schemas of a mapping that no member of a parent's union leads to, however indirectly.
func (r *Reader) unlistedAmong(targets []cursor, parent cursor, listed map[*doc.Node]bool) []cursor {
	unlisted := slices.DeleteFunc(slices.Clone(targets), func(target cursor) bool { return listed[target.Value] })
	if len(unlisted) == 0 || !hasAny(parent.Value, unionKeywords...) {
		return nil
	}

	reached := map[*doc.Node]bool{}
	var reach func(schema cursor)
	reach = func(schema cursor) {
		reached[schema.Value] = true
		for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
			for _, item := range schema.Value.Get(keyword).Items() {
				if member, ok := r.declaration(schema.enter(item)); ok && !reached[member.Value] {
					reach(member)
				}
			}
		}
	}
	reach(parent)
	return slices.DeleteFunc(unlisted, func(target cursor) bool { return reached[target.Value] })
}

func (r *Reader) extends(schema, parent cursor) bool {
	return slices.ContainsFunc(r.parentsOf(schema), func(other cursor) bool { return other.Value == parent.Value })
}

// mappingTarget finds the schema that an entry of a discriminator's mapping
// names. Its value is a reference, or the bare name of a schema.
func (r *Reader) mappingTarget(parent cursor, entry doc.Entry) (cursor, bool) {
	text := entry.Value.Str()
	var refs []string
	if strings.ContainsAny(text, "#/.") {
		refs = append(refs, text)
	}
	for _, table := range schemaTables(parent) {
		refs = append(refs, "#"+table+"/"+text)
	}

	for _, ref := range refs {
		if target, ok := r.declaration(parent.enter(referenceTo(ref, entry.Line))); ok {
			return target, true
		}
	}
	return cursor{}, false
}

// referenceTo makes the schema {$ref: ref}, as if it were written on a line.
func referenceTo(ref string, line int) doc.Entry {
	keyword := doc.Entry{Key: "$ref", Line: line, Value: &doc.Node{Kind: doc.String, Text: ref}}
	return doc.Entry{Line: line, Value: &doc.Node{Kind: doc.Map, Entries: []doc.Entry{keyword}}}
}

// objectWith is an object of which nothing is said but one field.
func objectWith(field shape.Field) *shape.Shape {
	return shape.Of(&shape.Alt{Type: shape.Object, Implied: true, Fields: []shape.Field{field}, At: field.At})
}

// tagShape is an object with the tag that a parent's discriminator gives a
// variant, or nil if it gives none. It is set against the constants that
// the variant itself declares for that field, as [shape.Field.Mapped] says.
func (r *Reader) tagShape(parent cursor, variant *doc.Node) *shape.Shape {
	if tagName(parent) == "" {
		return nil
	}
	known := r.variantsOf(parent)
	tags := known.tags[variant]
	if tags == nil {
		return nil
	}
	return objectWith(shape.Field{
		Name:     tagName(parent),
		Shape:    shape.Enum(tags...),
		Required: true,
		Mapped:   known.mapped,
		At:       tags[0].At,
	})
}

// unionMembers lists the shapes under a schema's oneOf or anyOf, each with what the discriminator says of it.
func (r *Reader) unionMembers(parent cursor, keyword string) []*shape.Shape {
	items := parent.Value.Get(keyword).Items()
	var members []*shape.Shape
	for _, item := range items {
		members = append(members, r.shapeOf(parent.enter(item)))
	}
	if members == nil || tagName(parent) == "" {
		return members
	}

	var declarations []cursor
	for _, item := range items {
		variant, _ := r.declaration(parent.enter(item)) // a broken one has no tag, and its own shape reports it
		declarations = append(declarations, variant)
	}
	for _, variant := range r.variantsOf(parent).unlisted {
		members = append(members, r.namedShape(variant))
		declarations = append(declarations, variant)
	}

	var taken []shape.Value
	for _, variant := range declarations {
		taken = append(taken, r.selectors(parent, variant)...)
	}
	rule := shape.Constraint{Keyword: shape.Not, At: parent.at(), Subject: hasTag(parent, taken), Derived: true}
	notTaken := rule.Shape()

	for i, variant := range declarations {
		selection := r.tagShape(parent, variant.Value)
		if selection == nil && taken != nil && !fixesTag(variant, parent) {
			// Its alternatives must stay as they are, so they come from the outline, which allows anything.
			selection = shape.Outlined(notTaken, shape.Union(notTaken, hasTag(parent, r.selectors(parent, variant))))
		}
		members[i] = shape.Intersection(members[i], selection)
	}
	return members
}

// selectors lists the tags that select one of a parent's variants: those of the mapping, or else its name.
func (r *Reader) selectors(parent, variant cursor) []shape.Value {
	if tags := r.variantsOf(parent).tags[variant.Value]; tags != nil {
		return tags
	}
	if variant.Key == "" || fixesTag(variant, parent) {
		return nil
	}
	return []shape.Value{{V: variant.Key, At: variant.at()}}
}

// fixesTag reports whether a variant plainly lists its own constants for its parent's tag.
func fixesTag(variant, parent cursor) bool {
	return hasAny(variant.Value.Get("properties").Get(tagName(parent)), "const", "enum")
}

// hasTag is the objects whose tag is one of some values.
func hasTag(parent cursor, values []shape.Value) *shape.Shape {
	tag := shape.Field{Name: tagName(parent), Shape: shape.Enum(values...), Required: true, At: parent.at()}
	return shape.Of(&shape.Alt{Type: shape.Object, Fields: []shape.Field{tag}, At: parent.at()})
}

// withHeirs is the shape of a parent that lists its variants in its mapping alone, given that of its
// own keywords. It is one of those variants, or else the parent itself with a tag that is none of theirs.
func (r *Reader) withHeirs(parent cursor, own *shape.Shape) *shape.Shape {
	if tagName(parent) == "" || r.variantsOf(parent).heirs == nil {
		return own
	}
	known := r.variantsOf(parent)

	var members []*shape.Shape
	var taken []shape.Value
	for _, heir := range known.heirs {
		member := r.namedShape(heir)
		if !r.extends(heir, parent) {
			member = shape.Intersection(own, member, r.tagShape(parent, heir.Value))
		}
		members = append(members, member)
		taken = append(taken, known.tags[heir.Value]...)
	}
	for _, entry := range known.broken {
		at := parent.file.At(entry.Line)
		tags := tagValues(entry.Key, at)
		unknown := shape.Unresolved(at, "its variant "+entry.Value.Str()+" is not among the pinned files")
		members = append(members, shape.Intersection(own, hasTag(parent, tags), unknown))
		taken = append(taken, tags...)
	}

	otherTags := &shape.Alt{Type: shape.Any, At: parent.at()}
	mapped := map[string]bool{}
	for _, tag := range taken {
		mapped[fmt.Sprint(tag.V)] = true
		otherTags.Except = append(otherTags.Except, tag.V)
	}
	rest := objectWith(shape.Field{Name: tagName(parent), Shape: shape.Of(otherTags), Mapped: mapped, At: parent.at()})

	// The parent comes first, so that it is what a writer with no constant for the tag is held to.
	return shape.Union(slices.Insert(members, 0, shape.Intersection(own, rest))...)
}
