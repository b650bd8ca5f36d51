package schema

import (
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/shape"
)

// variants is what a parent schema says of its variants. OpenAPI lets a parent
// and its variants refer to each other (the references are shortened here):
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
// Dog has no tag: only a mapping gives one, and a schema's name never does.
type variants struct {
	listed map[*doc.Node]bool          // the schemas that its oneOf or anyOf leads to
	tags   map[*doc.Node][]shape.Value // the keys of its mapping, by the schema that they lead to
	mapped map[string]bool             // all those keys

	// heirs is the schemas that its mapping leads to and that extend it, if it has no oneOf or anyOf.
	heirs []cursor
}

// variantsOf works out a schema's variants, once. It passes over a broken
// reference, which is reported if and when its shape is needed.
func (r *Reader) variantsOf(parent cursor) *variants {
	if known, ok := r.variants[parent.Value]; ok {
		return known
	}
	found := &variants{listed: map[*doc.Node]bool{}, tags: map[*doc.Node][]shape.Value{}, mapped: map[string]bool{}}

	for _, keyword := range unionKeywords {
		for _, member := range parent.Value.Get(keyword).Items() {
			if variant, err := r.dereference(parent.enter(member)); err == nil {
				found.listed[variant.Value] = true
			}
		}
	}
	for _, entry := range mappingOf(parent.Value).Pairs() {
		variant, ok := r.mappingTarget(parent, entry)
		if !ok {
			continue
		}
		isNew := found.tags[variant.Value] == nil
		if isNew && !hasAny(parent.Value, unionKeywords...) && r.extends(variant, parent) {
			found.heirs = append(found.heirs, variant)
		}
		tag := shape.Value{V: entry.Key, At: parent.file.At(entry.Line)}
		found.tags[variant.Value] = append(found.tags[variant.Value], tag)
		found.mapped[entry.Key] = true
	}

	// The default variant takes any tag that is not mapped, and an object with none.
	if fallback := parent.Value.Get("discriminator").Entry("defaultMapping"); fallback.Value != nil {
		if variant, ok := r.mappingTarget(parent, fallback); ok {
			delete(found.tags, variant.Value)
		}
	}

	r.variants[parent.Value] = found
	return found
}

// extends reports whether a schema has a parent in its allOf.
func (r *Reader) extends(schema, parent cursor) bool {
	return slices.ContainsFunc(schema.Value.Get("allOf").Items(), func(member doc.Entry) bool {
		target, err := r.dereference(schema.enter(member))
		return err == nil && target.Value == parent.Value
	})
}

// withHeirs is the shape of a parent that lists its variants in its mapping alone, given that of its
// own keywords. It is one of those variants, or else the parent itself with a tag that is none of theirs.
func (r *Reader) withHeirs(parent cursor, own *shape.Shape) *shape.Shape {
	name := parent.Value.Get("discriminator").Get("propertyName").Str()
	if name == "" || r.variantsOf(parent).heirs == nil {
		return own
	}

	var members []*shape.Shape
	otherTags := &shape.Alt{Type: shape.Any, At: parent.at()}
	for _, heir := range r.variantsOf(parent).heirs {
		members = append(members, r.namedShape(heir))
		for _, tag := range r.variantsOf(parent).tags[heir.Value] {
			otherTags.Except = append(otherTags.Except, tag.V)
		}
	}

	tag := shape.Field{Name: name, Shape: shape.Of(otherTags), At: parent.at()}
	rest := shape.Of(&shape.Alt{Type: shape.Object, Implied: true, Fields: []shape.Field{tag}, At: parent.at()})
	return shape.Union(append(members, shape.Intersection(own, rest))...)
}

// mappingOf returns the mapping of a schema's discriminator, or nil.
func mappingOf(schema *doc.Node) *doc.Node {
	return schema.Get("discriminator").Get("mapping")
}

// mappingTarget finds the schema that an entry of a discriminator's mapping
// names. Its value is a reference, or the bare name of a schema.
func (r *Reader) mappingTarget(parent cursor, entry doc.Entry) (cursor, bool) {
	text := entry.Value.Str()
	var refs []string
	if strings.ContainsAny(text, "#/.") {
		refs = append(refs, text)
	}
	for _, table := range schemaTables {
		refs = append(refs, "#"+table+"/"+text)
	}

	for _, ref := range refs {
		if target, err := r.dereference(parent.enter(referenceTo(ref, entry.Line))); err == nil {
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

// tagShape is an object with the tag that a parent's discriminator gives a
// variant, or nil if it gives none. It is set against the constants that
// the variant itself declares for that field, as [shape.Field.Mapped] says.
func (r *Reader) tagShape(parent cursor, variant *doc.Node) *shape.Shape {
	name := parent.Value.Get("discriminator").Get("propertyName").Str()
	tags := r.variantsOf(parent).tags[variant]
	if name == "" || tags == nil {
		return nil
	}

	at := tags[0].At
	field := shape.Field{Name: name, Shape: shape.Enum(tags...), Required: true, At: at}
	field.Mapped = r.variantsOf(parent).mapped
	return shape.Of(&shape.Alt{Type: shape.Object, Implied: true, Fields: []shape.Field{field}, At: at})
}

// unionMembers lists the shapes under a schema's oneOf or anyOf, each with its tag.
func (r *Reader) unionMembers(parent cursor, keyword string) []*shape.Shape {
	var members []*shape.Shape
	for _, item := range parent.Value.Get(keyword).Items() {
		member := parent.enter(item)
		memberShape := r.shapeOf(member)
		if mappingOf(parent.Value) != nil {
			variant, _ := r.dereference(member) // a broken one has no tag, and its own shape reports it
			memberShape = shape.Intersection(memberShape, r.tagShape(parent, variant.Value))
		}
		members = append(members, memberShape)
	}
	return members
}

// allOfMember is the shape of a member of a schema's allOf.
//
// The member may refer to a parent that lists this very schema as a variant, as
// with Cat and Pet at [variants]. Cat then gets Pet's own keywords without Pet's
// oneOf, which would lead back to Cat and bring in the fields of Dog.
func (r *Reader) allOfMember(schema, member cursor) *shape.Shape {
	parent, err := r.dereference(member)
	isReference := err == nil && parent.Value != member.Value
	if !isReference || !hasAny(parent.Value, "oneOf", "anyOf", "discriminator") {
		return r.shapeOf(member)
	}
	if known := r.variantsOf(parent); known.listed[schema.Value] || known.heirs != nil {
		return r.build(parent, withoutUnions)
	}
	return r.shapeOf(member)
}

// inheritedTags lists the tags that the parents in a schema's allOf give it.
func (r *Reader) inheritedTags(schema cursor) []*shape.Shape {
	var tags []*shape.Shape
	for _, member := range schema.Value.Get("allOf").Items() {
		parent, err := r.dereference(schema.enter(member))
		if err == nil && mappingOf(parent.Value) != nil {
			tags = append(tags, r.tagShape(parent, schema.Value))
		}
	}
	return tags
}
