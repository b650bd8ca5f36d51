package python

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// config is the settings of a model that bear on the wire.
type config struct {
	extra     string
	generator *node  // the alias generator, if there is one
	unknown   string // why the settings cannot all be read
	unseen    bool   // a base that cannot be read may have a generator
	v1        bool   // it may be for pydantic 1
}

func (r *reader) config(l *lineage) config {
	c, settings, modern := config{}, map[string]*node{}, false
	for _, class := range l.classes {
		for _, d := range r.decorators(class) {
			if options := argumentsOf(d).named; options["config"] != nil {
				r.settings(options["config"], settings, &c, map[*node]bool{})
			} else if options["letter_case"] != nil {
				c.unknown = excerpt(d) + " renames its fields"
			}
		}
		for _, b := range r.scopes[class].names["Config"] {
			c.v1 = true
			r.settings(b.node.Get("name"), settings, &c, map[*node]bool{})
		}
		for _, b := range r.scopes[class].names["model_config"] {
			modern = true
			r.settings(cmp.Or(b.value, b.node), settings, &c, map[*node]bool{})
		}
		maps.Copy(settings, argumentsOf(class).named)
	}
	c.v1 = l.v1 || c.v1 && !modern
	c.unseen = l.unknown != "" && !slices.ContainsFunc(l.classes, r.isDataclass)
	if settings["fields"] != nil {
		c.unknown = "its Config.fields may rename them"
	}
	if c.generator = settings["alias_generator"]; c.generator.Is("none") {
		c.generator = nil
	}
	if c.extra, _ = r.text(settings["extra"]); strings.HasPrefix(r.library(settings["extra"]), "pydantic.") {
		c.extra = settings["extra"].Get("attribute").Str()
	}
	return c
}

// settings gathers those of a ConfigDict, a dict or a Config class.
func (r *reader) settings(n *node, into map[string]*node, c *config, seen map[*node]bool) {
	class := r.parent(n)
	if b := r.resolve(n, trail{}).decl; !class.Is("class_definition") && b != nil {
		class = b.node
	}
	unknown := "its settings " + excerpt(n) + " cannot be read"
	if n = r.held(n); n == nil || seen[n] {
		c.unknown = cmp.Or(c.unknown, "its settings cannot be read")
		return
	}
	seen[n] = true
	name := short(r.called(n))
	switch {
	case class.Is("class_definition"):
		l := r.lineage(class)
		if l.unknown != "" || l.broken != nil {
			c.unknown = unknown
		}
		for _, ancestor := range l.classes {
			for _, b := range r.scopes[ancestor].order {
				last := r.scopes[ancestor].names[b]
				into[b] = cmp.Or(last[len(last)-1].value, last[len(last)-1].node)
			}
		}
	case n.Is("dictionary"), name == "pydantic.ConfigDict", name == "builtins.dict":
		for _, entry := range cmp.Or(n.Get("arguments"), n).Parts() {
			if key, ok := r.key(entry); ok {
				into[key] = entry.Get("value")
			} else if entry.Is("dictionary_splat") {
				r.settings(nth(entry.Parts(), 0), into, c, seen)
			} else {
				r.settings(entry, into, c, seen)
			}
		}
	default:
		c.unknown = unknown
	}
}

// wireName is a field's key, or why that cannot be told. A shape serves both
// directions, so a field with one name coming in and another going out has none.
func (r *reader) wireName(own string, options map[string]*node, c config) (name, why string) {
	var names [2]string
	for i, key := range []string{"validation_alias", "serialization_alias"} {
		var ok bool
		alias := cmp.Or(options[key], options["alias"])
		generated := c.generator != nil || c.unknown != ""
		switch {
		case alias != nil && !alias.Is("none") && (!generated || r.numeric(options["alias_priority"]) != "1"):
			if names[i], ok = r.text(alias); !ok {
				return "", "the alias of " + own + " is not a constant"
			}
		case c.unknown != "":
			return "", c.unknown
		case c.generator != nil:
			if names[i], ok = generate(r.generatorName(c.generator, key), own); !ok {
				return "", "its fields are named by " + excerpt(c.generator) + ", which cannot be worked out"
			}
		case c.unseen && strings.Contains(own, "_"):
			return "", "its base may spell " + own + " otherwise"
		default:
			names[i] = own
		}
	}
	if names[0] != names[1] {
		return "", own + " is read as " + names[0] + " and written as " + names[1]
	}
	return names[0], ""
}

// generatorName is the library function that names fields in one direction, or "" for any other.
func (r *reader) generatorName(n *node, direction string) string {
	if call := r.held(n); short(r.called(call)) == "pydantic.AliasGenerator" {
		args := argumentsOf(call)
		n = cmp.Or(args.named[direction], args.get(0, "alias"))
	}
	return r.library(n)
}

// plainName matches the names on which every release of pydantic's generators agrees.
var plainName = regexp.MustCompile(`^[a-z]+[0-9]*(_([a-z]+[0-9]*|[0-9]+))*_?$`)

func generate(generator, name string) (string, bool) {
	if !plainName.MatchString(name) {
		return "", false
	}
	words := strings.Split(name, "_")
	for i, word := range words {
		if word == "" {
			words[i] = "_"
		} else {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	pascal := strings.Join(words, "")
	switch generator {
	case "pydantic.alias_generators.to_camel":
		return name[:1] + pascal[1:], true
	case "pydantic.alias_generators.to_pascal":
		return pascal, true
	case "pydantic.alias_generators.to_snake":
		return name, !strings.ContainsFunc(name, unicode.IsDigit)
	}
	return "", false
}
