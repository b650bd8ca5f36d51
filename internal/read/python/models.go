package python

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/shape"
)

// harmlessDecorators are known to leave a class's fields alone.
var harmlessDecorators = setOf("enum.unique", "functools.total_ordering", "typing.dataclass_transform", "typing.final")

// allFields is what @field_serializer takes to mean every field.
const allFields = "*"

// model is a pydantic model or a dataclass while it is being read.
type model struct {
	object      *builder
	config      modelConfig
	isDataclass bool

	order      []string         // the fields' names as they are declared, with repeats
	declared   map[string]*node // the declaration of each field that no subclass overrides
	serialized map[string]bool  // the fields that a @field_serializer writes
}

// readModel reads a pydantic model or a dataclass, in two passes. The first goes
// down the hierarchy and finds the last declaration of each field. The second
// reads only those, each in the position where its name first appeared:
//
//	class A(BaseModel):
//	    id: int
//	    kind: str
//	class B(A):
//	    id: str = ""
//
// B is an object with an optional string id, and then a required string kind.
func (r *reader) readModel(h *hierarchy) *shape.Shape {
	m := r.newModel(h)
	m.isDataclass = !h.isModel() && slices.ContainsFunc(h.classes, r.isDataclass)
	for _, class := range h.classes {
		r.checkDecorators(m, class)
		if serializer := r.readMethods(m, class); serializer != nil {
			why := "the function " + serializer.Get("name").Str() + " decides how it is written"
			return shape.Unresolved(m.object.At, why)
		}
		if m.isDataclass && !r.isDataclass(class) {
			continue // a dataclass takes no fields from an ordinary class
		}
		r.collectFields(m, class)
	}

	// A root model is written as its one value. Each version of pydantic has its own spelling.
	if root := m.declared["__root__"]; root != nil {
		return r.typeOf(root.Get("type"))
	}
	if base := h.libraryBases["pydantic.RootModel"]; base != nil {
		return r.typeOf(cmp.Or(m.declared["root"].Get("type"), base))
	}

	// A class that declares fields on top of an unknown base is taken for a model.
	looksLikeModel := h.hasUnknownBase() && len(m.declared) > 0
	if !h.isModel() && !m.isDataclass && !looksLikeModel {
		notData := h.class().Get("name").Str() + " is not a model, a dataclass, a TypedDict or an enum"
		return shape.Unresolved(m.object.At, cmp.Or(h.whyUnknown, notData))
	}

	for _, attribute := range m.attributes() {
		r.addField(m, attribute)
	}
	return shape.Of(m.object.Alt)
}

// attributes lists the last declaration of each field, in the order in which their names first appear.
func (m *model) attributes() []*node {
	var attributes []*node
	listed := nodeSet{}
	for _, name := range m.order {
		if attribute := m.declared[name]; attribute != nil && !listed[attribute] {
			listed[attribute] = true
			attributes = append(attributes, attribute)
		}
	}
	return attributes
}

// newModel starts a model that has its settings, and no fields yet.
func (r *reader) newModel(h *hierarchy) *model {
	config := r.configOf(h)

	object := newObject(r.at(h.class()))
	object.Closed = config.forbidsExtra
	object.markOpen(h.whyUnknown)
	if config.baseMayRename {
		object.Why += ", and may respell names that have an underscore"
	}

	return &model{
		object:     object,
		config:     config,
		declared:   map[string]*node{},
		serialized: map[string]bool{},
	}
}

// checkDecorators leaves the model open if a class has a decorator that is not understood.
func (r *reader) checkDecorators(m *model, class *node) {
	for _, decorator := range r.decoratorsOf(class) {
		name := r.decoratorName(decorator)
		if !harmlessDecorators[name] && !strings.HasSuffix(name, ".dataclass") {
			m.object.markOpen("the decorator " + excerpt(decorator) + " may change it")
		}
	}
}

// collectFields notes the fields that one class of the hierarchy declares.
func (r *reader) collectFields(m *model, class *node) {
	for _, attribute := range r.attributesOf(class) {
		name := attributeName(attribute)
		if m.isPrivate(attribute) || name == "model_config" {
			continue
		}

		switch {
		case !r.isUnconditional(attribute, r.scopes[class]):
			m.object.markOpen("it declares " + name + " under a condition")
		case attribute.Get("type") != nil:
			m.order = append(m.order, name)
			m.declared[name] = attribute
		case m.config.mayBeV1:
			// pydantic 1 makes a field of "a = 1" too, and takes its type from the value.
			m.object.markOpen(name + " has no annotation")
			delete(m.declared, name)
		}
	}
}

// isPrivate reports whether an attribute's name keeps it off the wire. pydantic's
// models hide a name that starts with an underscore, but a dataclass has it as a field.
func (m *model) isPrivate(attribute *node) bool {
	name := attributeName(attribute)
	if m.isDataclass && attribute.Get("type") != nil {
		return strings.HasPrefix(name, "__") // Python respells such a name, or has its own use for it
	}
	return strings.HasPrefix(name, "_") && name != "__root__"
}

// readMethods adds a class's computed fields, and notes which fields have a
// serializer. If a method writes the whole model, it stops and returns that method.
func (r *reader) readMethods(m *model, class *node) (modelSerializer *node) {
	for _, statement := range class.Get("body").Parts() {
		method := statement.Get("definition")
		for _, decorator := range r.decoratorsOf(method) {
			args := argumentsOf(decorator)

			switch r.decoratorName(decorator) {
			case "pydantic.model_serializer":
				// One in wrap mode starts from the usual output, so the declared fields still stand.
				if mode, _ := r.constantString(args.named["mode"]); mode != "wrap" {
					return method
				}
			case "pydantic.field_serializer":
				for _, arg := range args.positional {
					name, _ := r.constantString(arg)
					m.serialized[name] = true
				}
			case "pydantic.computed_field":
				r.addComputedField(m, method, args.named)
			}
		}
	}
	return nil
}

// addComputedField adds the field that a @computed_field method gives. It is written, but never read.
func (r *reader) addComputedField(m *model, method *node, options fieldOptions) {
	name, whyUnknown := r.wireName(method.Get("name").Str(), options, m.config)
	if whyUnknown != "" {
		m.object.markOpen(whyUnknown)
		return
	}

	returnType := r.typeOf(method.Get("return_type"))
	if returnType == nil {
		returnType = shape.Unresolved(r.at(method), "it has no annotation")
	}
	m.object.setField(shape.Field{
		Name:       name,
		Shape:      returnType,
		ReadOnly:   true,
		Deprecated: r.isDeprecated(options, r.decoratorsOf(method)),
		At:         r.at(method),
	})
}
