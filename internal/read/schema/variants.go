package schema

import (
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/shape"
)

// family is what a schema says of its variants, by their schemas.
type family struct {
	members map[*doc.Node]bool          // those that its oneOf or anyOf refers to
	tags    map[*doc.Node][]shape.Value // from its discriminator's mapping
}

func (r *Reader) family(parent spot) *family {
	if f := r.families[parent.Value]; f != nil {
		return f
	}
	f := &family{map[*doc.Node]bool{}, map[*doc.Node][]shape.Value{}}
	for _, e := range slices.Concat(parent.Value.Get("oneOf").Items(), parent.Value.Get("anyOf").Items()) {
		if member, err := r.inline(parent.enter(e)); err == nil { // a broken one is reported where it is needed
			f.members[member.Value] = true
		}
	}
	for _, e := range parent.Value.Get("discriminator").Get("mapping").Pairs() {
		// A mapping's value is a reference, or the bare name of a schema.
		for _, prefix := range []string{"", "#/components/schemas/", "#/$defs/", "#/definitions/"} {
			ref := doc.Entry{Key: "$ref", Line: e.Line, Value: &doc.Node{Kind: doc.String, Text: prefix + e.Value.Str()}}
			if prefix == "" && !strings.ContainsAny(ref.Value.Text, "#/.") {
				continue
			}
			if member, err := r.inline(parent.enter(doc.Entry{Line: e.Line, Value: &doc.Node{Kind: doc.Map, Entries: []doc.Entry{ref}}})); err == nil {
				f.tags[member.Value] = append(f.tags[member.Value], shape.Value{V: e.Key, At: parent.file.At(e.Line)})
				break
			}
		}
	}
	r.families[parent.Value] = f
	return f
}

// tag is the constant that a discriminator's mapping gives a variant, or nil.
// It yields to a constant of the variant's own.
func (r *Reader) tag(parent spot, variant *doc.Node) *shape.Shape {
	name, values := parent.Value.Get("discriminator").Get("propertyName").Str(), r.family(parent).tags[variant]
	if name == "" || values == nil {
		return nil
	}
	field := shape.Field{Name: name, Shape: shape.Enum(values...), Required: true, Fallback: true, At: values[0].At}
	return shape.Of(&shape.Alt{Type: shape.Object, Implied: true, Fields: []shape.Field{field}, At: values[0].At})
}

// variant is a member of a union.
func (r *Reader) variant(union, member spot) *shape.Shape {
	own := r.shape(member, "")
	if union.Value.Get("discriminator").Get("mapping") == nil {
		return own
	}
	target, _ := r.inline(member) // a broken one has no tag, and own reports it
	return shape.All(own, r.tag(union, target.Value))
}

// inherited is a member of a schema's allOf. Where that is a parent which lists
// the schema among its variants, the schema gets the parent's own keywords,
// and nothing of its siblings.
func (r *Reader) inherited(child, member spot) *shape.Shape {
	parent, err := r.inline(member)
	if err != nil || parent.Value == member.Value || !has(parent.Value, "oneOf", "anyOf", "discriminator") {
		return r.shape(member, "")
	}
	if r.family(parent).members[child.Value] {
		return r.build(parent, false)
	}
	return r.shape(member, "")
}

// inheritedTags is the tags that the parents in a schema's allOf give it.
func (r *Reader) inheritedTags(child spot) []*shape.Shape {
	var tags []*shape.Shape
	for _, e := range child.Value.Get("allOf").Items() {
		if parent, err := r.inline(child.enter(e)); err == nil && parent.Value.Get("discriminator").Get("mapping") != nil {
			tags = append(tags, r.tag(parent, child.Value))
		}
	}
	return tags
}
