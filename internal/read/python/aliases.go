package python

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

// direction is decoding or encoding, spelled as the keyword that gives a field an alias for that direction alone.
type direction string

const (
	decoding direction = "validation_alias"
	encoding direction = "serialization_alias"
)

// mentionsAlias reports whether a call may rename the field that it describes.
func mentionsAlias(call *node) bool {
	named := argumentsOf(call).named
	return cmp.Or(named["alias"], named[string(decoding)], named[string(encoding)]) != nil
}

// wireName returns a field's key on the wire, or else why that cannot be told.
// A shape serves both directions, so a field that is read under one name and
// written under another has no key.
func (r *reader) wireName(field string, options fieldOptions, config modelConfig) (name, whyUnknown string) {
	readAs, whyUnknown := r.wireNameFor(decoding, field, options, config)
	if whyUnknown != "" {
		return "", whyUnknown
	}
	writtenAs, whyUnknown := r.wireNameFor(encoding, field, options, config)
	if whyUnknown != "" {
		return "", whyUnknown
	}

	if readAs != writtenAs {
		return "", field + " is read as " + readAs + " and written as " + writtenAs
	}
	return readAs, ""
}

// wireNameFor is wireName for one direction. The field's own alias comes first,
// then the model's alias generator, and last the name as it is declared.
func (r *reader) wireNameFor(
	d direction, field string, options fieldOptions, config modelConfig,
) (name, whyUnknown string) {
	if alias := r.ownAlias(d, options, config); alias != nil {
		text, ok := r.constantString(alias)
		if !ok {
			return "", "the alias of " + field + " is not a constant"
		}
		return text, ""
	}

	switch {
	case config.whyUnknown != "":
		return "", config.whyUnknown
	case config.aliasGenerator != nil:
		generated, ok := generateAlias(r.generatorName(config.aliasGenerator, d), field)
		if !ok {
			return "", "its fields are named by " + excerpt(config.aliasGenerator) + ", which cannot be worked out"
		}
		return generated, ""
	case config.baseMayRename && strings.Contains(field, "_"):
		// The usual generator is camel case, which leaves a name of one word as it is.
		return "", "its base may spell " + field + " otherwise"
	}
	return field, ""
}

// generatorWins is the alias_priority with which a field lets the alias generator override its own alias.
const generatorWins = "1"

// ownAlias returns the alias that a field gives itself for a direction, or nil if it has none that applies.
func (r *reader) ownAlias(d direction, options fieldOptions, config modelConfig) *node {
	alias := cmp.Or(options[string(d)], options["alias"])
	if alias == nil || alias.Is("none") {
		return nil
	}

	mayHaveGenerator := config.aliasGenerator != nil || config.whyUnknown != ""
	if !mayHaveGenerator {
		return alias
	}
	if priority, _ := r.constantNumber(options["alias_priority"]); priority == generatorWins {
		return nil
	}
	return alias
}

// generatorName returns the library function that names fields in one direction, or "" if it is not a library's.
func (r *reader) generatorName(generator *node, d direction) string {
	value := r.dereference(generator)
	if shortName(r.calledName(value)) == "pydantic.AliasGenerator" {
		args := argumentsOf(value)
		generator = cmp.Or(args.named[string(d)], args.get(0, "alias"))
	}
	return r.externalName(generator)
}

// plainSnakeCase matches the names on which every release of pydantic's generators agrees.
var plainSnakeCase = regexp.MustCompile(`^[a-z]+[0-9]*(_([a-z]+[0-9]*|[0-9]+))*_?$`)

// generateAlias does what one of pydantic's own alias generators does to a name, where that is sure.
func generateAlias(generator, name string) (string, bool) {
	if !plainSnakeCase.MatchString(name) {
		return "", false
	}

	switch generator {
	case "pydantic.alias_generators.to_camel":
		return name[:1] + toPascal(name)[1:], true
	case "pydantic.alias_generators.to_pascal":
		return toPascal(name), true
	case "pydantic.alias_generators.to_snake":
		// It may put an underscore before a digit.
		return name, !strings.ContainsFunc(name, unicode.IsDigit)
	}
	return "", false
}

// toPascal turns run_id into RunId. An underscore at the end stays, so from_ gives From_.
func toPascal(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		if word == "" {
			words[i] = "_"
		} else {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
