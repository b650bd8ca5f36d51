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

	onlyValues bool // it allows nothing but Values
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
	l := lister{depth: depth, fields: []Field{}}
	l.visit(s, nil, nil)
	return l.fields
}

type lister struct {
	depth  int
	fields []Field
}

func (l *lister) visit(s *shape.Shape, prefix eventmap.Path, ancestors []shape.Identity) {
	if len(prefix) >= l.depth || len(l.fields) > maxFields || slices.Contains(ancestors, s.Identity()) {
		return
	}
	ancestors = append(slices.Clip(ancestors), s.Identity())
	for _, name := range childNames(s) {
		found := shape.Lookup(s, eventmap.Keys(name))
		if !found.Declared() {
			continue
		}
		path := prefix.Child(name)
		field := describe(found, path)
		if field.Variants != nil {
			l.fields = append(l.fields, field)
			continue
		}
		// A row for calls.* would say nothing that those for its fields do not.
		isObjectInArray := found.Steps[0].Element && field.Type == string(shape.Object)
		if !isObjectInArray {
			l.fields = append(l.fields, field)
		}
		l.visit(found.Shape, path, ancestors)
	}
}

// childNames lists the steps that lead out of any variant, once each and in upstream's order.
func childNames(s *shape.Shape) []string {
	var names []string
	seen := map[string]bool{}
	for _, alt := range s.Alts() {
		for _, child := range alt.Children() {
			if !seen[child.Name] {
				seen[child.Name] = true
				names = append(names, child.Name)
			}
		}
	}
	return names
}

// describe makes a row of the one step that was looked up.
func describe(found shape.LookupResult, path eventmap.Path) Field {
	step := found.Steps[0]
	constants, onlyValues := found.Shape.Constants()
	field := Field{
		Wire:       path.String(),
		Type:       found.Shape.TypeName(),
		Required:   step.Required && !step.Element,
		Nullable:   step.Nullable,
		Variants:   variantTests(found.Shape, path),
		Unknown:    whyUnknown(found.Shape),
		Upstream:   step.At,
		onlyValues: onlyValues,
	}
	for _, constant := range constants {
		field.Values = append(field.Values, constant.V)
	}
	return field
}

// variantTests gives a PATH=VALUE for each variant of a tagged union, and nil for any other shape.
func variantTests(s *shape.Shape, path eventmap.Path) []string {
	if len(s.Objects()) < 2 {
		return nil
	}
	var tests []string
	for _, event := range shape.Events(s) {
		if len(event.Tags) == 0 {
			continue
		}
		tag := event.Tags[0]
		tag.Path = slices.Concat(path, tag.Path)
		tests = append(tests, tag.String())
	}
	tests = slices.Compact(tests)
	if len(tests) < 2 {
		return nil
	}
	return tests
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
