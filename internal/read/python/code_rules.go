package python

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// version is the major version of pydantic that a model is written for.
type version int

const (
	version2      version = iota
	version1              // it says so, by pydantic.v1 or by __root__
	eitherVersion         // it has the spelling of version 1, which version 2 takes too
)

// whyEitherVersion is why a value that only pydantic 1 accepts cannot be judged.
const whyEitherVersion = "pydantic 1 accepts this and pydantic 2 does not, and the model may be for either"

// rules is the settings under which a type is decoded or encoded.
type rules struct {
	isPydantic bool // without it nothing is converted, and the other fields are empty
	version    version
	settings   map[string]*node
	config     modelConfig
}

// switches are the settings that bear on the wire, and that must be constants to be read.
var switches = []string{
	"allow_inf_nan", "allow_population_by_field_name", "anystr_strip_whitespace", "coerce_numbers_to_str",
	"populate_by_name", "str_strip_whitespace", "strict", "validate_all", "validate_by_alias", "validate_by_name",
	"validate_default",
}

// isOn reports whether one of some settings or options is True.
func (c *codeReader) isOn(options map[string]*node, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		value, _ := c.constant(options[name])
		return value == true
	})
}

// isOff reports whether a setting or an option is False.
func (c *codeReader) isOff(options map[string]*node, name string) bool {
	value, _ := c.constant(options[name])
	return value == false
}

// isPydanticClass reports whether a class validates its own values.
func (c *codeReader) isPydanticClass(h *hierarchy) bool {
	return h.isModel() || c.pydanticDecorator(h.class()) != nil
}

// pydanticDecorator returns the decorator that makes a class one of pydantic's dataclasses, or nil.
func (c *codeReader) pydanticDecorator(class *node) *node {
	for _, decorator := range c.decoratorsOf(class) {
		if c.decoratorName(decorator) == "pydantic.dataclass" {
			return decorator
		}
	}
	return nil
}

// rulesOf returns the rules for the fields of a class that is met under some rules. A model has its own.
// A TypedDict or a dataclass is read under those of the model round it, unless it has settings too.
func (c *codeReader) rulesOf(h *hierarchy, outer *rules) *rules {
	found := c.settingsOf(h.class())
	hasSettings := len(found.values) > 0 || found.whyUnknown != ""
	mayBeModel := h.hasUnknownBase() && !slices.ContainsFunc(h.classes, c.isDataclass)
	overridesModel := outer.isPydantic && hasSettings

	hasOwnRules := c.isPydanticClass(h) || mayBeModel || overridesModel
	if !hasOwnRules {
		return outer
	}
	if c.classRules[h.class()] == nil {
		c.classRules[h.class()] = c.newRules(found, h, c.versionOf(h, found))
	}
	return c.classRules[h.class()]
}

// adapterRules returns the rules of TypeAdapter(…, config=config).
func (c *codeReader) adapterRules(config *node) *rules {
	if config == nil {
		return c.defaults
	}
	if c.classRules[config] == nil {
		found := &settings{values: map[string]*node{}}
		c.addSettings(found, config, nodeSet{})
		c.classRules[config] = c.newRules(found, &hierarchy{}, version2)
	}
	return c.classRules[config]
}

func (c *codeReader) newRules(found *settings, h *hierarchy, v version) *rules {
	config := c.configFrom(found, h)
	config.mayBeV1 = v != version2
	for _, name := range switches {
		if _, isConstant := c.constant(found.values[name]); found.values[name] != nil && !isConstant {
			config.whyUnknown = "its setting " + name + " is not a constant"
		}
	}
	if extra := found.values["extra"]; extra != nil && c.extraPolicy(extra) == "" {
		config.whyUnknown = "its setting extra is not a constant"
	}
	return &rules{isPydantic: true, version: v, settings: found.values, config: config}
}

// settingsOf works out a class's settings. Unlike Python's own attributes, those of a later base win.
func (c *codeReader) settingsOf(class *node) *settings {
	if known := c.classSettings[class]; known != nil {
		return known
	}
	found := &settings{values: map[string]*node{}}
	c.classSettings[class] = found

	for _, base := range argumentsOf(class).positional {
		if parent := c.classNamedBy(c.headOf(base)); parent != nil {
			inherited := c.settingsOf(parent)
			maps.Copy(found.values, inherited.values)
			found.whyUnknown = cmp.Or(found.whyUnknown, inherited.whyUnknown)
			found.hasConfigClass = found.hasConfigClass || inherited.hasConfigClass
		}
	}

	for _, decorator := range c.decoratorsOf(class) {
		if c.decoratorName(decorator) == "pydantic.with_config" {
			c.addSettingsOfDict(found, decorator.Get("arguments").Parts(), nodeSet{})
		}
	}
	for _, b := range c.scopes[class].names["__pydantic_config__"] {
		c.addSettings(found, cmp.Or(b.value, b.node), nodeSet{})
	}
	c.addSettingsOfClass(found, class)

	// These are keywords of a TypedDict, and no settings.
	delete(found.values, "total")
	delete(found.values, "closed")
	return found
}

// The names by which a file shows the version of pydantic that it is written for.
var (
	namesOfVersion1 = []string{"root_validator", "validator"}
	namesOfVersion2 = []string{
		"AfterValidator", "AliasChoices", "BeforeValidator", "ConfigDict", "RootModel", "TypeAdapter", "computed_field",
		"field_serializer", "field_validator", "from_attributes", "model_config", "model_serializer",
		"model_validator", "populate_by_name",
	}
)

func (c *codeReader) versionOf(h *hierarchy, found *settings) version {
	mentions := func(names ...string) bool {
		return slices.ContainsFunc(h.classes, func(class *node) bool {
			identifiers := c.scopeOf(class).module().identifiers
			return slices.ContainsFunc(names, func(name string) bool { return identifiers[name] != nil })
		})
	}
	usesOldValidators := slices.ContainsFunc(c.hooksOf(h), func(k hook) bool {
		return slices.Contains(namesOfVersion1, lastPart(k.name))
	})

	switch {
	case h.isPydanticV1, c.isOfVersion1(c.pydanticDecorator(h.class())):
		return version1
	case mentions(namesOfVersion2...):
		return version2
	case mentions("__root__"):
		return version1
	case found.hasConfigClass, usesOldValidators:
		return eitherVersion
	}
	return version2
}

// isOfVersion1 reports whether a name or a call is of the package pydantic.v1.
func (c *codeReader) isOfVersion1(n *node) bool {
	return strings.HasPrefix(c.externalName(c.headOf(n)), "pydantic.v1.")
}
