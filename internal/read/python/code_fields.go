package python

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"evidence/internal/shape"
)

// declaredField is a field of a record, as the source has it.
type declaredField struct {
	name       string
	at         *node
	annotation *node
	in         reading // of the type in that annotation
	notes      []*node // those that stand round the type
	options    fieldOptions

	mayBeAbsent bool // it is a key of a TypedDict that is not required
}

// attributeField takes an annotated attribute apart, except for its options. pydantic puts the Field after
// the = inside of the annotation's own notes, so these two are the same:
//
//	a: Annotated[int, AfterValidator(f)] = Field(gt=0)
//	a: Annotated[int, Field(gt=0), AfterValidator(f)]
func (c *codeReader) attributeField(rec *record, attribute *node) declaredField {
	field := declaredField{name: attributeName(attribute), at: attribute, annotation: attribute.Get("type")}
	field.in = rec.in.item(field.annotation)
	field.in.arguments = rec.arguments[c.scopeOf(attribute).node]

	value := c.dereference(attribute.Get("right"))
	if c.libraryName(value) != "pydantic.Field" {
		return field
	}
	field.notes = []*node{value}

	spelled := c.dereference(c.unquote(field.annotation))
	if _, args := splitSubscript(spelled); c.libraryName(spelled) == "typing.Annotated" && len(args) > 0 {
		field.in.node = args[0]
		field.notes = append(field.notes, args[1:]...)
	}
	return field
}

// addAttribute adds the field of a model or a dataclass that an annotated attribute declares.
func (c *codeReader) addAttribute(rec *record, attribute *node) {
	field := c.attributeField(rec, attribute)
	value := c.dereference(attribute.Get("right"))
	wrappers := c.wrappersOf(field.annotation).names
	isFinalValue := wrappers["typing.Final"] && value != nil && field.notes == nil

	switch {
	case wrappers["dataclasses.InitVar"] && c.decodes():
		rec.object.markOpen(field.name + " is an InitVar")
		return
	case isFinalValue && !rec.isDataclass:
		return // pydantic takes it for a constant of the class
	case c.isForeignField(value):
		rec.object.markOpen(excerpt(value) + " may give " + field.name + " another name")
		return
	}

	options, isField := c.optionsOf(rec.model, attribute, value)
	isNeverRead := c.decodes() && rec.isDataclass && c.isOff(options, "init")
	if isField && !isNeverRead {
		field.options = options
		c.addDeclared(rec, field)
	}
}

// isForeignField reports whether a value is the Field(…) of some other library.
func (c *codeReader) isForeignField(value *node) bool {
	name := c.libraryName(value)
	isKnown := name == "pydantic.Field" || name == "dataclasses.field"
	return value.Is("call") && !isKnown && strings.EqualFold(lastPart(c.headOf(value).Str()), "field")
}

// addKey adds one key of a TypedDict that is declared with some keywords, such as total=False.
func (c *codeReader) addKey(rec *record, key declaredField, keywords arguments) {
	wrapped := c.wrappersOf(key.annotation)
	key.options = fieldOptions{}
	for _, note := range wrapped.metadata {
		switch {
		case rec.in.rules.isPydantic && c.libraryName(note) == "pydantic.Field":
			maps.Copy(key.options, argumentsOf(note).named)
		case mentionsAlias(note):
			rec.object.markOpen(excerpt(note) + " may give " + key.name + " another name")
			return
		}
	}
	if keywords.named["closed"].Is("true") && !rec.object.Open {
		rec.object.Closed = true
	}

	isTotal := keywords.named["total"] == nil || c.isOn(keywords.named, "total")
	isRequired := wrapped.names["typing.Required"] || isTotal && !wrapped.names["typing.NotRequired"]
	key.mayBeAbsent = !isRequired
	c.addDeclared(rec, key)
}

// addDeclared adds a field whose options are known.
func (c *codeReader) addDeclared(rec *record, field declaredField) {
	if c.decodes() {
		c.addAccepted(rec, field)
	} else {
		c.addWritten(rec, field)
	}
}

// defaultsToNone reports whether a field's default is None.
func (c *codeReader) defaultsToNone(field declaredField) bool {
	value, isConstant := c.constant(field.options["default"])
	return isConstant && value == nil
}

// hasImpliedDefault reports whether pydantic 1 would give a field the default None, as it does to an Optional.
func (c *codeReader) hasImpliedDefault(rec *record, field declaredField) bool {
	mayBeV1Model := rec.config.mayBeV1 && !rec.isDataclass
	lacksDefault := field.options["default"] == nil && !field.options.hasDefault()
	return mayBeV1Model && lacksDefault && c.admitsNone(field.annotation, nodeSet{})
}

// addAccepted adds a field as a decoder reads it.
func (c *codeReader) addAccepted(rec *record, field declaredField) {
	keys, whyUnknown := c.acceptedKeys(field, rec.in.rules)
	if whyUnknown != "" {
		rec.object.markOpen(whyUnknown)
		return
	}

	at := c.at(field.at)
	s := c.withNotes(field.in, field.notes)
	if c.defaultsToNone(field) && rec.config.mayBeV1 {
		s = c.withVersion1(s, shape.Plain(shape.Null, at), field.in)
	}
	s = c.withFieldHooks(s, field.name, rec.hooks)

	// pydantic picks a union's member by its tag before any default applies.
	isTag := field.name == rec.in.demands.tag
	isImplied := c.hasImpliedDefault(rec, field)
	hasDefault := field.options.hasDefault() || isImplied && rec.in.rules.version == version1
	isOptional := hasDefault || field.mayBeAbsent
	accepted := shape.Field{Name: keys[0], Shape: s, Required: isTag || !isOptional, At: at}

	// If an object has none of the keys, it is held to this.
	var otherwise *shape.Shape
	switch {
	case isImplied && !isOptional:
		otherwise = c.guard(nil, field.at, whyEitherVersion)
	case accepted.Required && len(keys) > 1:
		otherwise = objectWith(keys[0], at)
	case !accepted.Required && c.mayRefuseDefault(rec, field, s):
		otherwise = c.guard(nil, field.at, "the default of "+field.name+" is validated too")
	}

	rec.object.setField(accepted)
	for _, key := range keys[1:] {
		pattern := shape.KeyPattern{Pattern: "^" + regexp.QuoteMeta(key) + "$", Shape: s, At: at}
		rec.object.Patterns = append(rec.object.Patterns, pattern)
	}
	if otherwise != nil {
		rec.unlessPresent(keys, otherwise, at)
	}
}

// unlessPresent holds an object that has none of a field's keys to a shape, in place of requiring the first key.
func (rec *record) unlessPresent(keys []string, otherwise *shape.Shape, at shape.Place) {
	var present []*shape.Shape
	for _, key := range keys {
		present = append(present, objectWith(key, at))
	}
	hasKey := shape.Union(present...)
	rule := shape.Constraint{Keyword: shape.If, At: at, Subject: hasKey, Else: otherwise, Derived: true}
	rec.mayLack = append(rec.mayLack, keys[0])
	rec.when = append(rec.when, rule.Shape())
}

// objectWith is the objects that have a key.
func objectWith(key string, at shape.Place) *shape.Shape {
	object := newObject(at)
	object.setField(shape.Field{Name: key, Required: true, At: at})
	return shape.Of(object.Alt)
}

// mayRefuseDefault reports whether a field's default is validated, and may fail. Its shape is s.
func (c *codeReader) mayRefuseDefault(rec *record, field declaredField, s *shape.Shape) bool {
	isAlwaysRun := func(k hook) bool {
		return c.isOn(argumentsOf(k.decorator).named, "always") && c.isFor(k, field.name)
	}
	isValidated := c.option(field.options["validate_default"], field.in, "validate_default", "validate_all")
	if !isValidated && !slices.ContainsFunc(rec.hooks, isAlwaysRun) {
		return false
	}
	value, isConstant := c.constant(field.options["default"])
	return !isConstant || verdictOn(s, value) != shape.Yes
}

// acceptedKeys lists the keys under which a field is read, the usual one first. Or else it says why it cannot.
func (c *codeReader) acceptedKeys(field declaredField, rules *rules) (keys []string, whyUnknown string) {
	if c.isOff(rules.settings, "validate_by_alias") {
		return []string{field.name}, ""
	}

	aliases := []*node{field.options[string(decoding)]}
	if choices := c.dereference(aliases[0]); c.libraryName(choices) == "pydantic.AliasChoices" {
		aliases = choices.Get("arguments").Parts()
	}
	for _, alias := range aliases {
		options := maps.Clone(field.options)
		options[string(decoding)] = alias
		key, whyUnknown := c.wireNameFor(decoding, field.name, options, rules.config)
		if whyUnknown != "" {
			return nil, whyUnknown
		}
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}

	takesName := c.isOn(rules.settings, "populate_by_name", "validate_by_name", "allow_population_by_field_name")
	if keys == nil || takesName && !slices.Contains(keys, field.name) {
		keys = append(keys, field.name)
	}
	return keys, ""
}

// addWritten adds a field as an encoder writes it.
func (c *codeReader) addWritten(rec *record, field declaredField) {
	if c.isOn(field.options, "exclude") {
		return
	}
	key, whyUnknown := c.wireNameFor(encoding, field.name, field.options, rec.config)
	if whyUnknown != "" {
		rec.object.markOpen(whyUnknown)
		return
	}

	// Whether the caller leaves out None cannot be told. One who gives it as a default is taken to.
	isUnset := c.defaultsToNone(field) || c.hasImpliedDefault(rec, field)
	field.in.demands.omitsNull = isUnset
	s := c.withNotes(field.in, field.notes)
	if !isUnset {
		s = c.withDefault(s, field.options["default"])
	}

	mayBeExcluded := field.options.isExcluded() || field.options["exclude_if"] != nil
	rec.object.setField(shape.Field{
		Name:     key,
		Shape:    c.withFieldHooks(s, field.name, rec.hooks),
		Required: !isUnset && !mayBeExcluded && !field.mayBeAbsent,
		At:       c.at(field.at),
	})
}

// withDefault adds a constant default that is not of the field's type. Nothing checks it, so it is written.
func (c *codeReader) withDefault(s *shape.Shape, defaultValue *node) *shape.Shape {
	value, isConstant := c.constant(defaultValue)
	if !isConstant {
		return s
	}
	return shape.Ref("", c.at(defaultValue), func() *shape.Shape {
		if verdictOn(s, value) != shape.No {
			return s
		}
		return shape.Union(s, shape.Enum(shape.Value{V: value, At: c.at(defaultValue)}))
	})
}

// addComputedFields adds the fields that @computed_field methods give. They are written, and never read.
func (c *codeReader) addComputedFields(rec *record) {
	for _, k := range rec.hooks {
		if k.name != "pydantic.computed_field" || c.decodes() {
			continue
		}
		options := argumentsOf(k.decorator).named
		annotation := cmp.Or(options["return_type"], k.function.Get("return_type"))
		if annotation == nil {
			rec.object.markOpen("the computed field " + k.attribute + " has no annotation")
			continue
		}

		field := declaredField{name: k.attribute, at: cmp.Or(k.function, k.decorator), options: options}
		field.in = rec.in.item(annotation)
		field.in.arguments = rec.arguments[c.scopeOf(annotation).node]
		c.addWritten(rec, field)
	}
}
