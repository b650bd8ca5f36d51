package survey

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/shape"
)

// Field is one path of a shape.
type Field struct {
	Wire     string      `json:"wire"`
	Type     string      `json:"type"`
	Required bool        `json:"required"` // within its parent
	Nullable bool        `json:"nullable,omitempty"`
	Values   []any       `json:"values,omitempty"`
	Variants []string    `json:"variants,omitempty"` // the tests that each select one of its variants
	Unknown  string      `json:"unknown,omitempty"`  // what the reader could not work out
	Upstream shape.Place `json:"upstream"`
	Marks

	onlyValues bool // it allows nothing but Values
}

// Marks is what upstream says of a field's use.
type Marks struct {
	ReadOnly   bool `json:"read_only,omitempty"`
	WriteOnly  bool `json:"write_only,omitempty"`
	Deprecated bool `json:"deprecated,omitempty"`
}

// The depths to which fields are listed, in steps of a path.
const (
	TopLevel = 1
	Nested   = 8
)

// maxFields bounds the listing of a shape that fans out at every level.
const maxFields = 5000

// Fields lists the paths of a shape down to a depth, each parent before its children.
//
// For {id: string, calls: [{name: string}], item: Text | Image}, that is id,
// calls, calls.*.name and item. It does not enter item, since the fields of a
// tagged union depend on a test such as item.type=text. Nor does it enter a
// shape inside itself.
func Fields(s *shape.Shape, depth int) []Field {
	l := lister{
		depth:     depth,
		fields:    []Field{},
		described: map[shape.Identity]Field{},
		tags:      map[*shape.Alt][]taggedUnion{},
	}
	l.visit(s, nil, nil)
	return l.fields
}

type lister struct {
	depth  int
	fields []Field

	// The many fields of a recursive union lead to the same shape. These keep what is known of it.
	described map[shape.Identity]Field
	tags      map[*shape.Alt][]taggedUnion // by the union's first variant
}

// taggedUnion is some variants, and the tags that tell them apart.
type taggedUnion struct {
	variants []*shape.Alt
	tags     []shape.Tag
}

func (l *lister) visit(s *shape.Shape, prefix eventmap.Path, ancestors []*shape.Shape) {
	holdsTheSame := func(ancestor *shape.Shape) bool { return sameContents(ancestor, s) }
	if len(prefix) >= l.depth || len(l.fields) > maxFields || slices.ContainsFunc(ancestors, holdsTheSame) {
		return
	}
	ancestors = append(slices.Clip(ancestors), s)
	for _, step := range steps(s) {
		value := shape.Union(step.values...)
		path := prefix.Child(step.name)

		field := l.describe(value)
		field.Wire = path.String()
		field.Required = step.required && !step.element
		field.Variants = l.variantTests(value, path)
		field.Upstream = step.at
		field.Marks = step.marks
		if field.Variants != nil {
			l.fields = append(l.fields, field)
			continue
		}
		// A row for calls.* would say nothing that those for its fields do not.
		isObjectInArray := step.element && field.Type == string(shape.Object)
		if !isObjectInArray {
			l.fields = append(l.fields, field)
		}
		l.visit(value, path, ancestors)
	}
}

// sameContents reports whether two shapes lead to the same fields, as Node and Node | null do.
func sameContents(a, b *shape.Shape) bool {
	if a.Identity() == b.Identity() {
		return true
	}
	sameObjects := len(a.Objects()) > 0 && slices.Equal(a.Objects(), b.Objects())
	return sameObjects && !a.Takes(shape.Array) && !b.Takes(shape.Array)
}

// describe fills in those parts of a row that depend on the value alone.
func (l *lister) describe(value *shape.Shape) Field {
	if known, ok := l.described[value.Identity()]; ok {
		return known
	}
	constants, onlyValues := value.Constants()
	field := Field{
		Type:       value.TypeName(),
		Nullable:   value.Nullable(),
		Unknown:    whyUnknown(value),
		onlyValues: onlyValues,
	}
	for _, constant := range constants {
		field.Values = append(field.Values, constant.V)
	}
	l.described[value.Identity()] = field
	return field
}

// variantTests gives a PATH=VALUE for each variant of a tagged union, and nil for any other shape.
func (l *lister) variantTests(s *shape.Shape, path eventmap.Path) []string {
	var tests []string
	for _, tag := range l.outerTags(s) {
		tag.Path = slices.Concat(path, tag.Path)
		tests = append(tests, tag.String())
	}
	tests = slices.Compact(tests)
	if len(tests) < 2 {
		return nil
	}
	return tests
}

// outerTags is the first tag of each event of a union.
func (l *lister) outerTags(s *shape.Shape) []shape.Tag {
	variants := s.Objects()
	if len(variants) < 2 {
		return nil
	}
	for _, known := range l.tags[variants[0]] {
		if sameVariants(known.variants, variants) {
			return known.tags
		}
	}

	var tags []shape.Tag
	for _, event := range shape.EvidentEvents(s) {
		if len(event.Tags) > 0 {
			tags = append(tags, event.Tags[0])
		}
	}
	l.tags[variants[0]] = append(l.tags[variants[0]], taggedUnion{variants: variants, tags: tags})
	return tags
}

// sameVariants compares two lists that are not empty. It is quick if they are one and the same.
func sameVariants(a, b []*shape.Alt) bool {
	return len(a) == len(b) && (&a[0] == &b[0] || slices.Equal(a, b))
}

// Kind is the field's type, with what qualifies it: "string|null, required".
func (f Field) Kind() string {
	kind := f.Type
	if f.Nullable && f.Type != string(shape.Null) {
		kind += "|null"
	}
	if f.Required {
		kind += ", required"
	}
	if f.ReadOnly {
		kind += ", read-only"
	}
	if f.WriteOnly {
		kind += ", write-only"
	}
	if f.Deprecated {
		kind += ", deprecated"
	}
	return kind
}

// Remark is the field's variants, its constants, or why it is not known.
func (f Field) Remark() string {
	switch {
	case f.Variants != nil:
		return "one of " + phrase.List(f.variantNames(), 40)
	case f.Values != nil && f.onlyValues:
		return "= " + phrase.List(f.valueNames(), 12)
	case f.Values != nil:
		return "such as " + phrase.List(f.valueNames(), 3)
	case f.Unknown != "":
		return "not fully known: " + f.Unknown
	}
	return ""
}

// variantNames spells the path only once, as in "item.type=text, image".
func (f Field) variantNames() []string {
	names := []string{f.Variants[0]}
	for _, test := range f.Variants[1:] {
		_, value, _ := strings.Cut(test, "=")
		names = append(names, value)
	}
	return names
}

func (f Field) valueNames() []string {
	var names []string
	for _, value := range f.Values {
		names = append(names, doc.Spell(value))
	}
	return names
}
