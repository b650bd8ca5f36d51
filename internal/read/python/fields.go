package python

import (
	"maps"
	"slices"
	"strings"

	"evidence/internal/shape"
)

// fieldOptions is the keyword arguments of Field(…) or field(…). A default is
// under "default" however it was written, so "a: int = 1" has one too.
type fieldOptions map[string]*node

// hasDefault reports whether the field may be left out. Field(...) is pydantic's way to say that it may not.
func (o fieldOptions) hasDefault() bool {
	if o["default_factory"] != nil {
		return true
	}
	return o["default"] != nil && !o["default"].Is("ellipsis")
}

// isExcluded reports whether the field may be left out of all that the model writes.
func (o fieldOptions) isExcluded() bool {
	return o["exclude"] != nil && !isOneOf(o["exclude"], "false", "none")
}

// specifierKind is the part that an expression plays in a field's declaration,
// where it stands after the = or among the arguments of Annotated.
type specifierKind int

const (
	notASpecifier    specifierKind = iota // a plain default, or metadata that leaves the field's name alone
	readableField                         // Field(…) or field(…), with all its options in sight
	privateAttribute                      // PrivateAttr(…), which is not on the wire
	opaqueField                           // a call that may give the field another name
)

// addField adds the field that an annotated attribute declares. If its name on
// the wire cannot be told, it is left out and the model is marked as open.
func (r *reader) addField(m *model, attribute *node) {
	name := attributeName(attribute)
	annotation := attribute.Get("type")
	value := r.dereference(attribute.Get("right"))

	options, isField := r.optionsOf(m, attribute, value)
	if !isField {
		return
	}

	wireName, whyUnknown := r.wireName(name, options, m.config)
	if options.isExcluded() {
		whyUnknown = name + " is accepted but never written"
	}
	if whyUnknown != "" {
		m.object.markOpen(whyUnknown)
		return
	}

	fieldType := r.applyMetadata(r.typeOf(annotation), value)
	if m.serialized[name] || m.serialized[allFields] {
		fieldType = shape.Unresolved(r.at(attribute), whySerialized)
	}

	// Before version 2 of pydantic, Optional and Any imply a default of None.
	defaultsToNone := m.config.mayBeV1 && options["default"] == nil && r.admitsNone(annotation, nodeSet{})

	// Many who write a dataclass leave out its private names. Only one that they must give is sure to be there.
	isInternal := strings.HasPrefix(name, "_") && options["init"].Is("false")
	m.object.setField(shape.Field{
		Name:       wireName,
		Shape:      fieldType,
		Required:   !options.hasDefault() && !defaultsToNone && !isInternal,
		Deprecated: r.isDeprecated(options, r.wrappersOf(annotation).metadata),
		At:         r.at(attribute),
	})
}

// optionsOf gathers a field's options from its annotation and then from the
// value after its =, which may be nil. In
//
//	a: Annotated[int, Field(alias="A")] = 1
//
// the alias is "A" and the default is 1. It reports false if there is no field
// to add. If that is because the options cannot be read, it marks the model as open.
func (r *reader) optionsOf(m *model, attribute, value *node) (fieldOptions, bool) {
	wrapped := r.wrappersOf(attribute.Get("type"))
	names := wrapped.names
	if names["typing.ClassVar"] || names["dataclasses.InitVar"] || names["dataclasses.KW_ONLY"] {
		return nil, false
	}

	options := fieldOptions{}
	for _, specifier := range append(wrapped.metadata, value) {
		switch r.specifierKindOf(specifier) {
		case privateAttribute:
			return nil, false
		case opaqueField:
			m.object.markOpen(excerpt(specifier) + " may give " + attributeName(attribute) + " another name")
			return nil, false
		case readableField:
			args := argumentsOf(specifier)
			maps.Copy(options, args.named)
			if defaultValue := args.get(0, "default"); defaultValue != nil {
				options["default"] = defaultValue
			}
		case notASpecifier:
			if value != nil && specifier == value {
				options["default"] = value
			}
		}
	}
	return options, true
}

func (r *reader) specifierKindOf(n *node) specifierKind {
	name := shortName(r.calledName(n))
	args := argumentsOf(n)

	switch {
	case name == "pydantic.PrivateAttr":
		return privateAttribute
	case args.hasSplat:
		return opaqueField
	case name == "pydantic.Field":
		return readableField
	case name == "dataclasses.field" && args.named["metadata"] == nil:
		return readableField
	case name == "dataclasses.field":
		return opaqueField // libraries that serialize dataclasses keep a field's other name in its metadata
	case mentionsAlias(n), r.mayReturnField(n):
		return opaqueField
	}
	return notASpecifier
}

// mayReturnField reports whether a call is to a pinned function that may return a Field of its own making.
func (r *reader) mayReturnField(call *node) bool {
	function := r.callee(call)
	return function != nil && strings.Contains(function.Text, "Field(")
}

// admitsNone reports whether None fits an annotation. It goes by the spelling,
// since working out the shape could lead back to the model that is being read.
func (r *reader) admitsNone(annotation *node, seen nodeSet) bool {
	n := r.unquote(annotation)
	if n == nil || seen[n] {
		return false
	}
	seen[n] = true

	head, args := splitSubscript(n)
	t := r.resolve(head)

	var members []*node
	switch {
	case n.Is("none"), t.external == "typing.Optional", t.external == "typing.Any":
		return true
	case isOneOf(n, "union_type", "binary_operator"):
		members = n.Parts()
	case t.decl != nil:
		return r.admitsNone(t.decl.value, seen)
	case t.external == "typing.Annotated":
		return r.admitsNone(nth(args, 0), seen)
	case t.external == "typing.Union":
		members = args
	}
	return slices.ContainsFunc(members, func(member *node) bool { return r.admitsNone(member, seen) })
}
