package schema

import (
	"slices"

	"evidence/internal/doc"
)

// marks is a set of the keywords that tell how a property is used, and not what it holds.
type marks uint8

const (
	readOnly marks = 1 << iota
	writeOnly
	deprecated

	// besideRef says that readOnly or writeOnly stands beside a $ref, where the dialect ignores it.
	besideRef
)

var markKeywords = map[string]marks{"readOnly": readOnly, "writeOnly": writeOnly, "deprecated": deprecated}

func (m marks) has(mark marks) bool { return m&mark != 0 }

// marksOf gathers the marks that apply to every value of a schema. They are its own,
// those of what it refers to or has under allOf, and those that all its variants
// share, leaving null aside. So each of these is deprecated, if Old is:
//
//	{$ref: Old}
//	{allOf: [{$ref: Old}, {description: …}]}
//	{anyOf: [{$ref: Old}, {type: "null"}]}
func (r *Reader) marksOf(schema cursor) marks {
	if known, ok := r.marks[schema.Value]; ok {
		return known
	}
	var found marks
	for keyword, mark := range markKeywords {
		if schema.Value.Get(keyword).True() {
			found |= mark
		}
	}
	if !hasAny(schema.Value, "$ref", "allOf", "oneOf", "anyOf") {
		return found
	}
	if schema.isBareRef() && found.has(readOnly|writeOnly) {
		found |= besideRef
	}
	r.marks[schema.Value] = found // for a reference that leads back here

	if schema.Value.Get("$ref") != nil {
		// A broken reference is reported by the property's shape.
		if target, err := r.follow(schema, "$ref"); err == nil {
			found = withTarget(found, r.marksOf(target))
		}
	}
	for _, member := range schema.Value.Get("allOf").Items() {
		found |= r.marksOf(schema.enter(member))
	}
	for _, keyword := range unionKeywords {
		found |= r.sharedMarks(schema, keyword)
	}
	r.marks[schema.Value] = found
	return found
}

// withTarget joins the marks of a reference and of what it refers to. A direction that the latter has counts in full.
func withTarget(own, target marks) marks {
	if target.has(readOnly | writeOnly) {
		own &^= besideRef
	}
	return own | target
}

// sharedMarks is the marks that every variant under a keyword has, other than null.
func (r *Reader) sharedMarks(schema cursor, keyword string) marks {
	shared := readOnly | writeOnly | deprecated
	hasVariant := false
	for _, variant := range schema.Value.Get(keyword).Items() {
		if isNullSchema(variant) {
			continue
		}
		hasVariant = true
		shared &= r.marksOf(schema.enter(variant))
		if shared == 0 {
			break
		}
	}
	if !hasVariant {
		return 0
	}
	return shared
}

func isNullSchema(schema doc.Entry) bool {
	return slices.Equal(typeNames(schema.Value), []string{"null"})
}
