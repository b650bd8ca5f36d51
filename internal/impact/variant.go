package impact

import (
	"slices"
	"strconv"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/shape"
)

// variant is one object of a union, with what tells it from the others.
type variant struct {
	*shape.Alt
	tagKey    string      // the key that tells the union's variants apart, if this one has it
	tag       shape.Value // its value for that key; an untagged variant has only the place
	signature string      // all its fixed values, such as "role=user type=message"
	layout    string      // its signature, and each field with its type
	matched   bool        // it has a counterpart in the other revision
}

// variantsOf gives each object once for each value of the union's tag. So
// {type: "a" | "b"} is the same two variants as {type: "a"} | {type: "b"}, and
// joining or splitting variants that share a shape is no change.
func variantsOf(objects []*shape.Alt, tagKey string) []*variant {
	var variants []*variant
	for _, object := range objects {
		tags := object.TagValues(tagKey)
		if len(tags) == 0 {
			variants = append(variants, &variant{Alt: object, tag: shape.Value{At: object.At}})
		}
		for _, tag := range tags {
			variants = append(variants, &variant{Alt: object.Tagged(tagKey, tag), tagKey: tagKey, tag: tag})
		}
	}

	for _, v := range variants {
		v.signature = signatureOf(v.Alt)
		v.layout = v.signature + "\n" + layoutOf(v.Alt)
	}
	return variants
}

func signatureOf(object *shape.Alt) string {
	var fixed []string
	for _, field := range object.Fields {
		if values := object.TagValues(field.Name); len(values) == 1 {
			fixed = append(fixed, field.Name+"="+doc.Spell(values[0].V))
		}
	}
	slices.Sort(fixed)
	return strings.Join(fixed, " ")
}

func layoutOf(object *shape.Alt) string {
	fields := make([]string, len(object.Fields))
	for i, field := range object.Fields {
		fields[i] = field.Name + ":" + field.Shape.TypeName() + ":" + strconv.FormatBool(field.Required)
	}
	slices.Sort(fields)
	return strings.Join(fields, " ")
}

func (v *variant) isTagged() bool { return v.tagKey != "" }

// isBlank reports whether a variant is just "any object".
func isBlank(object *shape.Alt) bool { return len(object.Fields) == 0 && !object.Closed }

// maxListedKeys is how many of its keys name a variant that has no tag.
const maxListedKeys = 4

// name is what a message calls the variant: "item.type=image", or "{id, result}" if it has no tag.
func (v *variant) name(at location) string {
	if !v.isTagged() {
		return "{" + phrase.List(fieldNames(v.Alt), maxListedKeys) + "}"
	}
	return shape.Tag{Path: at.path.Child(v.tagKey), Value: v.tag.V}.String()
}

// agreementBonus is what a common field adds to a similarity for each further
// way in which its two declarations agree.
const agreementBonus = 0.1

// similarity is the share of their fields that two variants have in common. It
// is 2/4 for {id, text, name} and {id, text, url}, plus a little for each
// common field that is declared alike, which settles ties.
func (d *differ) similarity(a, b *variant) float64 {
	total := len(a.Fields) + len(b.Fields)
	if total == 0 {
		return 1
	}

	common := 0
	score := 0.0
	for _, ours := range a.Fields {
		theirs, ok := b.Field(ours.Name)
		if !ok {
			continue
		}
		common++
		score++
		if ours.Required == theirs.Required && ours.Shape.TypeName() == theirs.Shape.TypeName() {
			score += agreementBonus
		}
		if d.sameInside(ours.Shape, theirs.Shape) {
			score += agreementBonus
		}
	}
	return score / float64(total-common)
}

// sameInside reports whether two shapes are one declaration, or objects with the same keys.
func (d *differ) sameInside(a, b *shape.Shape) bool {
	if a.Identity() == b.Identity() {
		return true
	}
	if len(a.Objects()) == 0 || len(b.Objects()) == 0 {
		return false
	}

	// In a recursive union, every pair of variants asks this of the same two objects.
	pair := [2]*shape.Alt{a.Objects()[0], b.Objects()[0]}
	same, isKnown := d.sameKeys[pair]
	if !isKnown {
		same = len(pair[0].Fields) == len(pair[1].Fields) && declaresAll(pair[1], pair[0])
		d.sameKeys[pair] = same
	}
	return same
}

// declaresAll reports whether an object has a field for each of another's.
func declaresAll(object, other *shape.Alt) bool {
	return !slices.ContainsFunc(other.Fields, func(field shape.Field) bool {
		_, declared := object.Field(field.Name)
		return !declared
	})
}

func fieldNames(object *shape.Alt) []string {
	var names []string
	for _, field := range object.Fields {
		names = append(names, field.Name)
	}
	return names
}

// disjoint reports whether no message could be both variants: a fixes a key to
// a value that is not among b's constants for it.
func disjoint(a, b *variant) bool {
	return slices.ContainsFunc(a.Fields, func(field shape.Field) bool {
		fixed := a.TagValues(field.Name)
		allowed := b.TagValues(field.Name)
		return len(fixed) == 1 && len(allowed) > 0 && len(without(fixed, allowed)) == 1
	})
}
