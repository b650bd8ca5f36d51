package python

import (
	"slices"

	"evidence/internal/finding"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// codeReader reads the user's own types, for one use. It finds names as the reader of pins does. But there
// an annotation has one shape, and here it has one for each way in which it is read. See [reading].
type codeReader struct {
	*reader
	use source.Use

	plain     *rules // for a type that stands outside of any model
	outermost *rules // the same, for an alias of models
	defaults  *rules // pydantic's, where nothing is configured

	shapes        map[reading]*shape.Shape
	classRules    map[*node]*rules
	classSettings map[*node]*settings
	typeArguments map[string]*typeArguments // see bind
}

// NewCode returns a reader of the user's own types, which resolves other packages through imports.
func NewCode(imports source.Imports, use source.Use) source.CodeReader {
	r := newReader(imports)
	r.readsUserCode = true
	return &codeReader{
		reader:        r,
		use:           use,
		plain:         &rules{},
		outermost:     &rules{isPydantic: true},
		defaults:      &rules{isPydantic: true},
		shapes:        map[reading]*shape.Shape{},
		classRules:    map[*node]*rules{},
		classSettings: map[*node]*settings{},
		typeArguments: map[string]*typeArguments{},
	}
}

// WireType resolves Name or Outer.Inner, which is a class, an alias or a TypeAdapter.
func (c *codeReader) WireType(f *source.File, name string) (source.WireType, error) {
	module, err := c.module(f)
	if err != nil {
		return source.WireType{}, err
	}

	t := c.dottedMember(module, name)
	switch {
	case t.fault != nil:
		return source.WireType{}, *t.fault
	case t.decl == nil && module.names[name] != nil:
		return source.WireType{Shape: c.unreadable(t, module.names[name][0].node)}, nil
	case t.decl == nil:
		return source.WireType{}, f.Absent(name, module.order)
	}
	if fault := c.syntaxErrorTouching(t.decl.node); fault != nil {
		return source.WireType{}, *fault
	}

	if c.isNoType(t.decl) {
		return source.WireType{}, finding.New(finding.InputInvalid, "%s is not a type of data", name).
			From(c.at(t.decl.node)).
			Fix("name a pydantic model, a dataclass, a TypedDict, a TypeAdapter, or an alias of those")
	}

	found := c.classesAtTop(t.decl, bindingSet{})
	isEnforced := slices.Contains(found, validated) && !slices.Contains(found, unvalidated)

	// An alias of models is decoded by a TypeAdapter, so the notes in it count.
	in := reading{rules: c.plain}
	if isEnforced {
		in.rules = c.outermost
	}
	return source.WireType{Shape: c.declared(t.decl, nil, in), Enforced: isEnforced}, nil
}

// isNoType reports whether a name is plainly a function, a constant, or a class that declares no data.
func (c *codeReader) isNoType(b *binding) bool {
	if !b.node.Is("class_definition") {
		literals := []string{"integer", "float", "true", "false", "dictionary", "list"}
		return b.node.Is("function_definition") || slices.ContainsFunc(literals, b.value.Is)
	}
	h := c.hierarchyOf(b.node)
	isKnownWhole := h.broken == nil && !h.hasUnknownBase() && len(c.decoratorsOf(b.node)) == 0
	isData := h.isEnum() || c.ownConversion(h) != nil || c.whyNoRecord(h) == ""
	return isKnownWhole && !isData
}

// enforcement says whether pydantic holds values to a class.
type enforcement bool

const (
	validated   enforcement = true
	unvalidated enforcement = false
)

// classesAtTop tells of each class that a declaration stands for whether pydantic validates it.
// For list[Cat | Dog] those are Cat and Dog. The classes of their fields do not count, and nor do enums.
func (c *codeReader) classesAtTop(b *binding, seen bindingSet) []enforcement {
	if seen[b] || c.isEnum(b.node) {
		return nil
	}
	seen[b] = true
	if b.node.Is("class_definition") {
		return []enforcement{enforcement(c.isPydanticClass(c.hierarchyOf(b.node)))}
	}

	var found []enforcement
	c.walkAnnotation(b.value, func(n *node) bool {
		switch c.libraryName(n) {
		case "pydantic.TypeAdapter", "pydantic.RootModel":
			found = append(found, validated)
			return false
		case "typing.TypedDict":
			found = append(found, unvalidated)
			return false
		}

		head, _ := splitSubscript(n)
		decl := c.resolve(head).decl
		if decl == nil {
			return true
		}
		found = append(found, c.classesAtTop(decl, seen)...)
		return !decl.node.Is("class_definition")
	})
	return found
}

// decodes reports whether the shapes are of what is accepted, and not of what is written.
func (c *codeReader) decodes() bool { return c.use == source.Decodes }

// validates reports whether pydantic checks and converts the values of a reading.
func (c *codeReader) validates(in reading) bool { return c.decodes() && in.rules.isPydantic }

// guard says that a decoder checks the values of s further. What is written needs no guard.
func (c *codeReader) guard(s *shape.Shape, at *node, why string) *shape.Shape {
	if !c.decodes() {
		return s
	}
	return shape.Guarded(s, c.at(at), why)
}
