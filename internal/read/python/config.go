package python

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// modelConfig is the settings of a model that bear on the wire.
type modelConfig struct {
	forbidsExtra   bool   // it has extra="forbid"
	aliasGenerator *node  // nil if it has none
	whyUnknown     string // if the settings cannot all be read, the reason to give
	baseMayRename  bool   // a base that cannot be read may have an alias generator
	mayBeV1        bool   // it may be written for pydantic 1
}

// settings gathers what the classes of a hierarchy set. A later value replaces an earlier one.
type settings struct {
	values         map[string]*node
	whyUnknown     string
	hasConfigClass bool // "class Config", as pydantic 1 spells it
	hasModelConfig bool // "model_config = …", as pydantic 2 spells it
}

// configOf works out a model's settings, with those that it inherits.
func (r *reader) configOf(h *hierarchy) modelConfig {
	found := &settings{values: map[string]*node{}}
	for _, class := range h.classes {
		r.addSettingsOfClass(found, class)
	}
	return r.configFrom(found, h)
}

// configFrom reads the settings that a hierarchy's classes have made.
func (r *reader) configFrom(found *settings, h *hierarchy) modelConfig {
	hasOnlyV1Spelling := found.hasConfigClass && !found.hasModelConfig
	config := modelConfig{
		forbidsExtra:  r.extraPolicy(found.values["extra"]) == "forbid",
		whyUnknown:    found.whyUnknown,
		baseMayRename: h.hasUnknownBase() && !slices.ContainsFunc(h.classes, r.isDataclass),
		mayBeV1:       h.isPydanticV1 || hasOnlyV1Spelling,
	}
	if found.values["fields"] != nil {
		config.whyUnknown = "its Config.fields may rename them"
	}
	if generator := found.values["alias_generator"]; !generator.Is("none") {
		config.aliasGenerator = generator
	}
	return config
}

// extraPolicy reads the setting "extra", which is a string or a member of pydantic's enum, such as Extra.forbid.
func (r *reader) extraPolicy(setting *node) string {
	policy, _ := r.constantString(setting)
	if strings.HasPrefix(r.externalName(setting), "pydantic.") {
		return setting.Get("attribute").Str()
	}
	return policy
}

// addSettingsOfClass reads the four places in which a class can have settings, the weakest first:
//
//	@dataclass(config=…)
//	class M(BaseModel, extra="forbid"):    # these keywords are the strongest
//	    class Config: ...
//	    model_config = ConfigDict(…)
func (r *reader) addSettingsOfClass(found *settings, class *node) {
	for _, decorator := range r.decoratorsOf(class) {
		options := argumentsOf(decorator).named
		switch {
		case options["config"] != nil:
			r.addSettings(found, options["config"], nodeSet{})
		case options["letter_case"] != nil: // an option of dataclasses-json
			found.whyUnknown = excerpt(decorator) + " renames its fields"
		}
	}

	names := r.scopes[class].names
	for _, b := range names["Config"] {
		found.hasConfigClass = true
		r.addSettings(found, b.node.Get("name"), nodeSet{})
	}
	for _, b := range names["model_config"] {
		found.hasModelConfig = true
		r.addSettings(found, cmp.Or(b.value, b.node), nodeSet{})
	}

	maps.Copy(found.values, argumentsOf(class).named)
}

// addSettings reads a ConfigDict, a dict or a Config class, or a name that stands for one.
func (r *reader) addSettings(found *settings, expression *node, seen nodeSet) {
	value := r.dereference(expression)
	if value == nil || seen[value] {
		found.whyUnknown = cmp.Or(found.whyUnknown, "its settings cannot be read")
		return
	}
	seen[value] = true

	whyUnknown := "its settings " + excerpt(expression) + " cannot be read"
	if class := r.classNamedBy(expression); class != nil {
		h := r.hierarchyOf(class)
		if h.hasUnknownBase() || h.broken != nil {
			found.whyUnknown = whyUnknown
		}
		r.addSettingsOfConfigClass(found, h)
		return
	}

	called := shortName(r.calledName(value))
	if value.Is("dictionary") || called == "pydantic.ConfigDict" || called == "builtins.dict" {
		entries := cmp.Or(value.Get("arguments"), value).Parts()
		r.addSettingsOfDict(found, entries, seen)
		return
	}
	found.whyUnknown = whyUnknown
}

// classNamedBy returns the class that an expression refers to, or whose own name it is. Otherwise it returns nil.
func (r *reader) classNamedBy(n *node) *node {
	if parent := r.parent(n); parent.Is("class_definition") {
		return parent
	}
	if decl := r.resolve(n).decl; decl != nil && decl.node.Is("class_definition") {
		return decl.node
	}
	return nil
}

// addSettingsOfConfigClass takes each name that a Config class or an ancestor binds as a setting.
func (r *reader) addSettingsOfConfigClass(found *settings, h *hierarchy) {
	for _, class := range h.classes {
		for name, bindings := range r.scopes[class].names {
			last := bindings[len(bindings)-1]
			found.values[name] = cmp.Or(last.value, last.node)
		}
	}
}

// addSettingsOfDict reads the entries of a dict or the arguments of a call. One without a key holds further settings.
func (r *reader) addSettingsOfDict(found *settings, entries []*node, seen nodeSet) {
	for _, entry := range entries {
		key, hasKey := r.entryKey(entry)
		switch {
		case hasKey:
			found.values[key] = entry.Get("value")
		case entry.Is("dictionary_splat"):
			r.addSettings(found, nth(entry.Parts(), 0), seen)
		default:
			r.addSettings(found, entry, seen)
		}
	}
}
