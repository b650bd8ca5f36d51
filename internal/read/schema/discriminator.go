package schema

import (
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
}

// variantsOf works out a schema's variants, once. It passes over a broken
// reference, which is reported if and when its shape is needed.
func (r *Reader) variantsOf(parent cursor) *variants {
	if known, ok := r.variants[parent.Value]; ok {
		return known
	}
	found := &variants{listed: map[*doc.Node]bool{}, tags: map[*doc.Node][]shape.Value{}}

	for _, keyword := range unionKeywords {
		for _, member := range parent.Value.Get(keyword).Items() {
			if variant, err := r.dereference(parent.enter(member)); err == nil {
				found.listed[variant.Value] = true
			}
		}
	}
	for _, entry := range mappingOf(parent.Value).Pairs() {
		if variant, ok := r.mappingTarget(parent, entry); ok {
			tag := shape.Value{V: entry.Key, At: parent.file.At(entry.Line)}
			found.tags[variant] = append(found.tags[variant], tag)
		}
	}

	r.variants[parent.Value] = found
	return found
}

// mappingOf returns the mapping of a schema's discriminator, or nil.
func mappingOf(schema *doc.Node) *doc.Node {
	return schema.Get("discriminator").Get("mapping")
}

// mappingTarget finds the schema that an entry of a discriminator's mapping
// names. Its value is a reference, or the bare name of a schema.
func (r *Reader) mappingTarget(parent cursor, entry doc.Entry) (*doc.Node, bool) {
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
			return target.Value, true
		}
	}
	return nil, false
}

// referenceTo makes the schema {$ref: ref}, as if it were written on a line.
func referenceTo(ref string, line int) doc.Entry {
	keyword := doc.Entry{Key: "$ref", Line: line, Value: &doc.Node{Kind: doc.String, Text: ref}}
	return doc.Entry{Line: line, Value: &doc.Node{Kind: doc.Map, Entries: []doc.Entry{keyword}}}
}

// tagShape is an object with the tag that a parent's discriminator gives a
// variant, or nil if it gives none. The tag is only a fallback: a constant that
// the variant itself declares for that field wins.
func (r *Reader) tagShape(parent cursor, variant *doc.Node) *shape.Shape {
	name := parent.Value.Get("discriminator").Get("propertyName").Str()
	tags := r.variantsOf(parent).tags[variant]
	if name == "" || tags == nil {
		return nil
	}

	at := tags[0].At
	field := shape.Field{Name: name, Shape: shape.Enum(tags...), Required: true, Fallback: true, At: at}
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
	if r.variantsOf(parent).listed[schema.Value] {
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
