package schema

import (
	"slices"

	"evidence/internal/doc"
	"evidence/internal/shape"
)

// This file reads a schema that extends others, through allOf or through keywords beside a $ref.
// Mostly that is a plain intersection. It is not where a parent leads back to its own variants:
//
//	Pet:  {oneOf: [Cat, Dog, Lion], discriminator: {mapping: {cat: Cat, dog: Dog, lion: Lion}}}
//	Cat:  {allOf: [Pet, …]}
//	Lion: {allOf: [Cat, …]}
//
// Lion gets Pet's own keywords without Pet's oneOf, which would lead back to Lion and bring in the
// fields of Dog. It also gets Cat's keywords without Cat's tag, since it has a tag of its own. So
// Pet and Cat are each built once more, as a base of that heir.

// declaration follows references to the schema that a node stands for. It stops at a
// reference that has fields of its own beside it, since that is a new schema.
func (r *Reader) declaration(c cursor) (cursor, bool) {
	seen := map[*doc.Node]bool{}
	for c.Value.Get("$ref") != nil && !extendsByRef(c) {
		target, err := r.follow(c, "$ref")
		if err != nil || seen[c.Value] {
			return cursor{}, false // the reference's own shape reports it
		}
		seen[c.Value] = true
		c = target
	}
	return c, true
}

func extendsByRef(schema cursor) bool {
	return schema.Value.Get("$ref").Is(doc.String) && !schema.isBareRef() && declaresFields(schema.Value)
}

// declaresFields reports whether a schema has properties of its own, and is not just a
// wrapper that gives another one a description.
func declaresFields(schema *doc.Node) bool {
	inMember := func(member doc.Entry) bool { return member.Value.Get("properties") != nil }
	return schema.Get("properties") != nil || slices.ContainsFunc(schema.Get("allOf").Items(), inMember)
}

// bases lists the schemas that a schema extends directly.
func (r *Reader) bases(schema cursor) []cursor {
	var members []cursor
	if extendsByRef(schema) {
		members = append(members, referenceOf(schema))
	}
	for _, member := range schema.Value.Get("allOf").Items() {
		members = append(members, schema.enter(member))
	}

	var bases []cursor
	for _, member := range members {
		if base, ok := r.declaration(member); ok {
			bases = append(bases, base)
		}
	}
	return bases
}

// referenceOf is a schema's $ref without the keywords beside it.
func referenceOf(schema cursor) cursor {
	ref := schema.get("$ref")
	return schema.enter(referenceTo(ref.Value.Text, ref.Line))
}

// parentsOf lists the schemas with variants that a schema extends, however remotely.
func (r *Reader) parentsOf(schema cursor) []cursor {
	if known, ok := r.parents[schema.Value]; ok || !hasAny(schema.Value, "allOf", "$ref") {
		return known
	}
	r.parents[schema.Value] = nil // for a schema that extends itself

	var parents []cursor
	seen := map[*doc.Node]bool{}
	for _, base := range r.bases(schema) {
		for _, parent := range r.withParents(base) {
			if !seen[parent.Value] {
				seen[parent.Value] = true
				parents = append(parents, parent)
			}
		}
	}
	r.parents[schema.Value] = parents
	return parents
}

// withParents is [Reader.parentsOf], after the schema itself if that has variants.
func (r *Reader) withParents(schema cursor) []cursor {
	if hasAny(schema.Value, "oneOf", "anyOf", "discriminator") {
		return append([]cursor{schema}, r.parentsOf(schema)...)
	}
	return r.parentsOf(schema)
}

// replacesVariants reports whether a schema that extends a parent takes the place of its variants.
func (r *Reader) replacesVariants(heir *doc.Node, parent cursor) bool {
	known := r.variantsOf(parent)
	isNewKind := known.heirs != nil && declaresFields(heir)
	return known.listed[heir] || known.tags[heir] != nil || isNewKind
}

// baseShape is the shape of a member of a schema's allOf. The schema is being built for an heir, which may be itself.
func (r *Reader) baseShape(member cursor, schema, heir *doc.Node) *shape.Shape {
	if base, ok := r.declaration(member); ok {
		for _, candidate := range []*doc.Node{heir, schema} {
			replaces := func(parent cursor) bool { return r.replacesVariants(candidate, parent) }
			if slices.ContainsFunc(r.withParents(base), replaces) {
				base.scope = member.scope
				return r.lazyShape(base, "", candidate)
			}
		}
	}
	return r.shapeOf(member)
}

// inheritedTags lists the tags that a schema's parents give it. As a base, it has none
// from a parent that gives the heir one of its own.
func (r *Reader) inheritedTags(schema cursor, heir *doc.Node) []*shape.Shape {
	var tags []*shape.Shape
	for _, parent := range r.parentsOf(schema) {
		if heir == schema.Value || r.variantsOf(parent).tags[heir] == nil {
			tags = append(tags, r.tagShape(parent, schema.Value))
		}
	}
	return tags
}
