package typescript

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/shape"
)

// typeBoxNonJSON lists the builders for values that JSON does not have.
var typeBoxNonJSON = []string{"Date", "BigInt", "Uint8Array", "Symbol", "Promise", "Function", "Constructor"}

// typeBoxNumberKey matches the keys of a Type.Record whose key is a number or an integer.
const typeBoxNumberKey = `^(0|[1-9][0-9]*)$`

// codeTypeBoxBuilder is [reader.typeBoxBuilder] for the user's own schema, which is read by what Value.Check does.
func (r *reader) codeTypeBoxBuilder(builder *libraryName, c call) *term {
	at := c.at
	switch {
	case c.name == "Transform", c.name == "Codec":
		return c.schemaArg(0)
	case c.name == "Date" && r.encodes():
		return dateTime(at)
	case r.encodes():
		return r.typeBoxBuilder(c)
	case slices.Contains(typeBoxNonJSON, c.name), c.name == "Undefined":
		return never() // even Type.Undefined() asks for its key
	case c.name == "Not":
		v := newVariant(shape.Any, at)
		v.demand(shape.Constraint{Keyword: shape.Not, Subject: c.schemaArg(0).toShape(), At: at}.Shape())
		return termOf(v)
	}

	options := c.arg(typeBoxOperands[c.name])
	t := r.checkedTypeBoxType(builder, c)
	if why := typeBoxDoubt(c, options); why != "" && t != nil {
		return r.guardSome(t, func(v *variant) bool { return !isAbsence(v) }, at, why)
	}
	return t
}

// checkedTypeBoxType reads a builder without those of its options that Value.Check passes over.
func (r *reader) checkedTypeBoxType(builder *libraryName, c call) *term {
	at := c.at
	ignored := []string{"format"}
	if strings.HasPrefix(builder.module, "@sinclair/") && c.name != "Unsafe" {
		unread := "unevaluatedProperties"
		if c.name == "Intersect" {
			unread = "additionalProperties"
		}
		ignored = append(ignored, "enum", unread)
	}
	c = c.withoutOptions(typeBoxOperands[c.name], ignored)
	if c.name == "Composite" {
		return r.typeBoxComposite(c)
	}

	t := r.typeBoxBuilder(c)
	switch c.name {
	case "Record":
		return typeBoxKeyPattern(t, c)
	case "Tuple":
		return t.changeVariants(at, func(v *variant) bool { return v.slots != nil }, func(v *variant) {
			v.Limits.MinItems = v.Limits.MaxItems
		})
	}
	return t
}

// typeBoxComposite reads Type.Composite([...]), which takes nothing but the members of its parts.
func (r *reader) typeBoxComposite(c call) *term {
	var parts []*term
	for _, t := range c.arg(0).toSchemas() {
		parts = append(parts, t.withKeyPolicy(stripOtherKeys, c, c.at).mapObjects(c.at, (*variant).dropLimits))
	}
	if parts == nil {
		return nil
	}
	return withOptions(r.intersect(c.at, parts...), c.arg(1), c.at)
}

// withoutOptions returns the call with some entries taken out of the object that is argument i.
func (c call) withoutOptions(i int, names []string) call {
	if c.arg(i).kind != recordKind {
		return c
	}

	options := *c.arg(i)
	options.entryIndex = nil
	options.entries = slices.DeleteFunc(slices.Clone(options.entries), func(e entry) bool {
		return slices.Contains(names, e.name)
	})
	c.args = slices.Clone(c.args)
	c.args[i] = readyValue(&options)
	return c
}

// typeBoxKeyPattern narrows a record to the keys that its first argument matches. Any other key may have any value.
func typeBoxKeyPattern(record *term, c call) *term {
	keys := c.schemaArg(0)
	pattern := ""
	if text := keys.only(shape.String); text != nil {
		pattern = text.Limits.Pattern
	}
	if number := cmp.Or(keys.only(shape.Number), keys.only(shape.Integer)); number != nil && !number.isConstant() {
		pattern = typeBoxNumberKey
	}
	if pattern == "" {
		return record
	}

	object := newVariant(shape.Object, c.at)
	object.Patterns = []shape.KeyPattern{{Pattern: pattern, Shape: c.schemaArg(1).toShape(), At: c.at}}
	return withOptions(termOf(object), c.arg(2), c.at)
}

// typeBoxDoubt says why a builder may refuse more than its term does, or is "" if it does not.
func typeBoxDoubt(c call, options *value) string {
	switch c.name {
	case "Refine":
		return "Refine checks it with a function"
	case "Unsafe":
		if options.kind == recordKind {
			return "Unsafe leaves its check to the program"
		}
		return ""
	case "Partial", "Required", "Pick", "Omit":
		if c.schemaArg(0).has(hasObjectOptions) {
			return "versions of TypeBox differ on which options " + c.name + " keeps"
		}
	}

	switch {
	case options.mayHaveUnknownEntries():
		return "its options cannot be worked out"
	case c.name == "String" && options.entry("format") != nil:
		return "its format is checked by whatever function is registered for it"
	}
	return ""
}

func hasObjectOptions(v *variant) bool {
	return v.demands != nil || v.extra != nil || v.Limits != shape.Limits{}
}
