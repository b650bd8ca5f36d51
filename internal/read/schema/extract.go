package schema

import (
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// extract is the shape of something that a schema describes in passing, such as the JSON in
// a string, or nil if it says nothing of that. The function own reads one schema's own
// keywords. What it finds behind $ref and under allOf is intersected, and what it finds
// under oneOf and anyOf is joined, just as the schemas themselves are.
func (r *Reader) extract(schema cursor, own func(cursor) *shape.Shape) *shape.Shape {
	e := extractor{reader: r, own: own, found: map[*doc.Node]*shape.Shape{}}
	return e.visit(schema)
}

// extractor is one call of [Reader.extract].
type extractor struct {
	reader *Reader
	own    func(cursor) *shape.Shape
	found  map[*doc.Node]*shape.Shape
}

func (e extractor) visit(schema cursor) *shape.Shape {
	if known, ok := e.found[schema.Value]; ok || schema.Value == nil {
		return known
	}
	e.found[schema.Value] = nil // for a reference that leads back here

	parts := []*shape.Shape{e.own(schema), e.visitReference(schema)}
	for _, member := range schema.Value.Get("allOf").Items() {
		parts = append(parts, e.visit(schema.enter(member)))
	}
	common := shape.Intersection(parts...)

	all := common
	for _, keyword := range unionKeywords {
		all = shape.Intersection(all, e.visitVariants(schema, keyword, common))
	}
	e.found[schema.Value] = all
	return all
}

func (e extractor) visitReference(schema cursor) *shape.Shape {
	if schema.Value.Get("$ref") == nil {
		return nil
	}
	target, err := e.reader.follow(schema, "$ref")
	if err != nil {
		return shape.Broken(faultOf(err))
	}
	return e.visit(target)
}

// visitVariants joins what the variants under a keyword say, or returns nil if none says
// anything. A silent one has what is common to all, which may be nil.
func (e extractor) visitVariants(schema cursor, keyword string, common *shape.Shape) *shape.Shape {
	var members []*shape.Shape
	allSilent := true
	for _, entry := range schema.Value.Get(keyword).Items() {
		variant := schema.enter(entry)
		member := e.visit(variant)
		switch {
		case member != nil:
			allSilent = false
		case common != nil:
			member = common
		default:
			member = shape.Unresolved(variant.at(), whyUndescribed)
		}
		members = append(members, member)
	}
	if allSilent {
		return nil
	}
	return shape.Union(members...)
}
