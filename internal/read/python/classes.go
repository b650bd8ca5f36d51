package python

import (
	"slices"
	"strings"

	"evidence/internal/shape"
)

// knownBases are the library classes whose effect on a subclass is understood.
var knownBases = setOf(
	"abc.ABC", "builtins.int", "builtins.object", "builtins.str",
	"enum.Enum", "enum.IntEnum", "enum.StrEnum",
	"pydantic.BaseModel", "pydantic.GenericModel", "pydantic.RootModel",
	"typing.Generic", "typing.TypedDict",
)

// hierarchy is a class with its ancestors.
type hierarchy struct {
	classes      []*node          // those in the pinned files, in the order in which they override each other
	libraryBases map[string]*node // the known bases from libraries, by their short names
	isPydanticV1 bool             // it descends from a class of pydantic.v1
	whyUnknown   string           // if a base is neither pinned nor known, the reason to give
	broken       *shape.Shape     // if a base has a syntax error or its file is missing, the fault
}

// class returns the class whose hierarchy it is.
func (h *hierarchy) class() *node {
	return h.classes[len(h.classes)-1]
}

// inherits reports whether one of the named library classes is an ancestor.
func (h *hierarchy) inherits(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return h.libraryBases[name] != nil })
}

func (h *hierarchy) hasUnknownBase() bool { return h.whyUnknown != "" }

func (h *hierarchy) isEnum() bool {
	return h.inherits("enum.Enum", "enum.StrEnum", "enum.IntEnum")
}

func (h *hierarchy) isModel() bool {
	return h.inherits("pydantic.BaseModel", "pydantic.GenericModel", "pydantic.RootModel")
}

// readClass returns the shape of a class's instances on the wire.
func (r *reader) readClass(class *node) *shape.Shape {
	h := r.hierarchyOf(class)
	switch {
	case h.broken != nil:
		return h.broken
	case h.isEnum():
		return r.readEnum(class)
	case h.inherits("typing.TypedDict"):
		return r.readTypedDictClass(h)
	case h.inherits("builtins.str", "builtins.int"):
		return shape.Unresolved(r.at(class), class.Get("name").Str()+" is a scalar whose values cannot be read")
	}
	return r.readModel(h)
}

// hierarchyOf gathers a class's ancestors, so that each comes after those that it overrides. For
//
//	class A(BaseModel): ...
//	class B(A): ...
//	class C(A): ...
//	class M(B, C): ...
//
// the classes are A, C, B, M, the reverse of the order in which Python looks
// for an attribute. Reading their fields in turn leaves the right one standing.
func (r *reader) hierarchyOf(class *node) *hierarchy {
	h := &hierarchy{libraryBases: map[string]*node{}}
	r.addClass(h, class, nodeSet{})
	return h
}

// addClass adds a class's bases to a hierarchy, from right to left, and then the class itself.
func (r *reader) addClass(h *hierarchy, class *node, seen nodeSet) {
	if seen[class] {
		return
	}
	seen[class] = true

	if fault := r.syntaxErrorTouching(class); fault != nil {
		h.broken = shape.Broken(*fault)
	}

	bases := argumentsOf(class)
	if bases.hasSplat {
		h.whyUnknown = "its bases are worked out when the program runs"
	}
	for _, base := range slices.Backward(bases.positional) {
		r.addBase(h, base, seen)
	}
	h.classes = append(h.classes, class)
}

func (r *reader) addBase(h *hierarchy, base *node, seen nodeSet) {
	head, _ := splitSubscript(base)
	t := r.resolve(head)

	switch {
	case t.decl != nil && t.decl.node.Is("class_definition"):
		r.addClass(h, t.decl.node, seen)
	case t.fault != nil:
		h.broken = r.unresolvedType(t, base)
	case knownBases[shortName(t.external)]:
		h.libraryBases[shortName(t.external)] = base
		if strings.HasPrefix(t.external, "pydantic.v1.") {
			h.isPydanticV1 = true
		}
	case r.readsUserCode:
		h.whyUnknown = "its base " + excerpt(base) + " is not a class of the project"
	default:
		h.whyUnknown = "its base " + excerpt(base) + " cannot be read from the pinned files"
	}
}

// attributesOf returns the assignments and bare annotations of a class's body,
// including those under a condition. The grammar counts "a: int" as an assignment.
func (r *reader) attributesOf(class *node) []*node {
	var found []*node
	walk(class.Get("body"), func(n *node) bool {
		if !n.Is("assignment") {
			return !r.opensScope(n)
		}
		if n.Get("left").Is("identifier") {
			found = append(found, n)
		}
		return false
	})
	return found
}

// attributeName returns the name that one of a class's attributes declares.
func attributeName(attribute *node) string {
	return attribute.Get("left").Str()
}

// decoratorsOf returns the expression after each @ of a class or a function.
func (r *reader) decoratorsOf(definition *node) []*node {
	parent := r.parent(definition)
	if !parent.Is("decorated_definition") {
		return nil
	}

	var found []*node
	for _, part := range parent.Parts() {
		if part.Is("decorator") && len(part.Parts()) > 0 {
			found = append(found, part.Parts()[0])
		}
	}
	return found
}

// decoratorName returns the short name of a library's decorator, whether or not it is given arguments.
func (r *reader) decoratorName(decorator *node) string {
	if decorator.Is("call") {
		decorator = decorator.Get("function")
	}
	return shortName(r.externalName(decorator))
}

func (r *reader) isDataclass(class *node) bool {
	return slices.ContainsFunc(r.decoratorsOf(class), func(decorator *node) bool {
		name := r.decoratorName(decorator)
		return name == "dataclasses.dataclass" || name == "pydantic.dataclass"
	})
}
