package python

import (
	"cmp"
	"slices"

	"evidence/internal/shape"
)

// record is a model, a dataclass or a TypedDict while it is being read.
type record struct {
	*model
	in        reading
	hooks     []hook
	arguments map[*node]*typeArguments // for the class and each of its ancestors

	// mayLack has the required keys that an object may lack after all, each with the constraint that says when.
	mayLack []string
	when    []*shape.Shape
}

// classReading reduces a reading to what bears on its class, so that a model has one shape wherever it is met.
func (c *codeReader) classReading(in reading) reading {
	h := c.hierarchyOf(in.node)
	if h.isEnum() {
		return in
	}

	isInsideModel := in.rules != c.plain && in.rules != c.outermost
	isOutermost := !isInsideModel && c.ownConversion(h) != nil
	in.demands = demands{tag: in.demands.tag, limits: in.demands.limits, isOutermost: isOutermost}
	in.rules = c.rulesOf(h, in.rules)
	return in
}

// class reads the values of a class.
func (c *codeReader) class(in reading) *shape.Shape {
	h := c.hierarchyOf(in.node)
	if h.broken != nil {
		return h.broken
	}
	if method := c.decidingMethod(h, in); method != nil {
		return shape.Unresolved(c.at(method), "the method "+nameOfMethod(method)+" decides what it is on the wire")
	}
	if h.isEnum() {
		return c.enum(h, in)
	}
	if why := c.whyNoRecord(h); why != "" {
		return shape.Unresolved(c.at(in.node), why)
	}

	rec := c.newRecord(in)
	rec.object.markOpen(h.whyUnknown)
	if in.rules.isPydantic {
		rec.hooks = c.hooksOf(h)
	}
	c.inheritedArguments(in.term, rec.arguments)

	s := c.withModelHooks(c.recordShape(rec, h), rec.hooks)
	for _, name := range []string{"model_post_init", "__post_init__"} {
		if method := c.methodOf(h, name); method != nil && mayRaise(method) {
			s = c.guard(s, method, name+" checks it")
		}
	}
	return c.guardLimits(s, in.demands.limits)
}

// decidingMethod returns a method that takes the place of a class's declared fields, or nil.
func (c *codeReader) decidingMethod(h *hierarchy, in reading) *node {
	switch {
	case in.demands.isOutermost:
		return c.ownConversion(h)
	case c.decodes() && h.isModel():
		return cmp.Or(c.methodOf(h, schemaHooks...), c.methodOf(h, "__init__"))
	case in.rules.isPydantic:
		return c.methodOf(h, schemaHooks...)
	}
	return nil
}

// ownConversion returns the method by which a class converts itself, or nil. pydantic
// does not call it for a class inside a model, so it counts only where the program does.
func (c *codeReader) ownConversion(h *hierarchy) *node {
	switch {
	case h.isModel() && c.decodes():
		return c.methodOf(h, "model_validate_json", "model_validate", "parse_raw", "parse_obj")
	case h.isModel():
		return c.methodOf(h, "model_dump_json", "model_dump")
	case h.inherits("typing.TypedDict"):
		return nil
	case c.decodes():
		return c.methodOf(h, "from_json", "from_dict")
	}
	return c.methodOf(h, "to_json", "to_dict")
}

// whyNoRecord says why a class is not an object on the wire, or is "" if it is taken for one.
func (c *codeReader) whyNoRecord(h *hierarchy) string {
	name := h.class().Get("name").Str()
	hasBase := func(library string) bool {
		return slices.ContainsFunc(h.classes, func(class *node) bool {
			return slices.ContainsFunc(argumentsOf(class).positional, func(base *node) bool {
				return c.libraryName(base) == library
			})
		})
	}
	hasFields := slices.ContainsFunc(h.classes, func(class *node) bool {
		return slices.ContainsFunc(c.attributesOf(class), func(a *node) bool { return a.Get("type") != nil })
	})

	switch {
	case h.isModel(), h.inherits("typing.TypedDict"), slices.ContainsFunc(h.classes, c.isDataclass):
		return ""
	case h.inherits("builtins.str", "builtins.int"), hasBase("typing.NamedTuple"), hasBase("typing.Protocol"):
	case h.hasUnknownBase() && hasFields:
		return ""
	case h.hasUnknownBase():
		return h.whyUnknown
	}
	return name + " is not a model, a dataclass, a TypedDict or an enum"
}

// newRecord starts a record that has its settings, and no fields yet.
func (c *codeReader) newRecord(in reading) *record {
	object := newObject(c.at(in.node))
	object.Closed = c.decodes() && in.rules.config.forbidsExtra
	if c.extraPolicy(in.rules.settings["extra"]) == "allow" {
		object.Extensible = true
		object.Extra = shape.Plain(shape.Any, object.At)
	}
	object.markOpen(in.rules.config.whyUnknown)

	return &record{
		model:     &model{object: object, config: in.rules.config, declared: map[string]*node{}},
		in:        in,
		arguments: map[*node]*typeArguments{},
	}
}

// recordShape reads the fields of a class, as [reader.readModel] does, or the one value of a root model.
func (c *codeReader) recordShape(rec *record, h *hierarchy) *shape.Shape {
	if encoder := c.broadEncoder(rec.in.rules); encoder != nil && !c.decodes() {
		return shape.Unresolved(c.at(encoder), "json_encoders may decide how it is written")
	}
	if h.inherits("typing.TypedDict") {
		c.addKeysOfClasses(rec, h)
		return rec.shape()
	}

	rec.isDataclass = !h.isModel() && slices.ContainsFunc(h.classes, c.isDataclass)
	for _, class := range h.classes {
		c.checkClass(rec, class)
		if !rec.isDataclass || c.isDataclass(class) {
			c.collectFields(rec.model, class)
		}
	}
	if s := c.rootShape(rec, h); s != nil {
		return s
	}

	for _, attribute := range rec.attributes() {
		c.addAttribute(rec, attribute)
	}
	c.addComputedFields(rec)
	c.addExtraType(rec, h)
	return rec.shape()
}

// broadEncoder returns a key of json_encoders that may be any type, and not just one that JSON lacks. It may be nil.
func (c *codeReader) broadEncoder(rules *rules) *node {
	encoders := c.dereference(rules.settings["json_encoders"])
	if !encoders.Is("dictionary") {
		return encoders
	}
	for _, entry := range encoders.Parts() {
		if _, ok := textFormats[c.libraryName(entry.Get("key"))]; !ok {
			return entry
		}
	}
	return nil
}

// checkClass leaves a record open if one of its classes has a decorator or a metaclass that is not understood.
func (c *codeReader) checkClass(rec *record, class *node) {
	for _, decorator := range c.decoratorsOf(class) {
		name := c.decoratorName(decorator)
		isKnown := name == "dataclasses.dataclass" || name == "pydantic.dataclass" || name == "pydantic.with_config"
		if !isKnown && !harmlessDecorators[name] && !deprecationMarkers[name] {
			rec.object.markOpen("the decorator " + excerpt(decorator) + " may change it")
		}
	}
	if metaclass := argumentsOf(class).named["metaclass"]; metaclass != nil {
		rec.object.markOpen("the metaclass " + excerpt(metaclass) + " may change it")
	}
}

// rootShape returns the one value of a root model. It is nil for any other class.
func (c *codeReader) rootShape(rec *record, h *hierarchy) *shape.Shape {
	base := h.libraryBases["pydantic.RootModel"]
	attribute := rec.declared["__root__"]
	if base != nil {
		attribute = rec.declared["root"]
	}
	if attribute == nil && base == nil {
		return nil
	}
	if rec.object.Open {
		return shape.Unresolved(rec.object.At, rec.object.Why)
	}

	if attribute != nil {
		field := c.attributeField(rec, attribute)
		field.in.demands.tag = rec.in.demands.tag
		return c.withFieldHooks(c.withNotes(field.in, field.notes), field.name, rec.hooks)
	}

	_, args := splitSubscript(base)
	in := rec.in.part(nth(args, 0))
	in.arguments = rec.arguments[c.enclosing(base, "class_definition")]
	return c.withFieldHooks(cmp.Or(c.shapeOf(in), shape.Plain(shape.Any, c.at(base))), "root", rec.hooks)
}

// addExtraType holds the other keys of a model to the type that __pydantic_extra__ gives them.
func (c *codeReader) addExtraType(rec *record, h *hierarchy) {
	for _, class := range h.classes {
		for _, attribute := range c.attributesOf(class) {
			_, args := splitSubscript(c.unquote(attribute.Get("type")))
			if attributeName(attribute) == "__pydantic_extra__" && rec.object.Extra != nil && len(args) == 2 {
				rec.object.Extra = c.shapeOf(c.attributeField(rec, attribute).in.part(args[1]))
			}
		}
	}
}

// addKeysOfClasses adds the keys of a TypedDict that is written as a class, with those of its ancestors.
func (c *codeReader) addKeysOfClasses(rec *record, h *hierarchy) {
	for _, class := range h.classes {
		c.checkClass(rec, class)
		for _, attribute := range c.attributesOf(class) {
			switch {
			case attribute.Get("type") == nil:
			case c.isUnconditional(attribute, c.scopes[class]):
				c.addKey(rec, c.attributeField(rec, attribute), argumentsOf(class))
			default:
				rec.object.markOpen("it declares " + attributeName(attribute) + " under a condition")
			}
		}
	}
}

// typedDictCall reads TypedDict("Name", {"key": int}, total=False).
func (c *codeReader) typedDictCall(in reading) *shape.Shape {
	args := argumentsOf(in.node)
	keys := unwrap(args.get(1, "fields"))
	if !keys.Is("dictionary") {
		return shape.Unresolved(c.at(in.node), "its keys are not a dict literal")
	}

	rec := c.newRecord(in)
	for _, entry := range keys.Parts() {
		name, isConstant := c.constantString(entry.Get("key"))
		annotation := entry.Get("value")
		if isConstant && annotation != nil {
			c.addKey(rec, declaredField{name: name, at: entry, annotation: annotation, in: in.item(annotation)}, args)
		} else {
			rec.object.markOpen("it has the keys of " + excerpt(entry))
		}
	}
	return rec.shape()
}

// shape returns the object. If it may lack some required keys, its alternative still shows them as required.
func (rec *record) shape() *shape.Shape {
	declared := shape.Of(rec.object.Alt)
	if rec.when == nil {
		return declared
	}

	exact := rec.object.Copy()
	for i, field := range exact.Fields {
		exact.Fields[i].Required = field.Required && !slices.Contains(rec.mayLack, field.Name)
	}
	return shape.Outlined(declared, shape.Intersection(append([]*shape.Shape{shape.Of(exact)}, rec.when...)...))
}
