package smithy

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/shape"
)

// simpleTypes has what each simple type is in JSON, under its name in lower case. A blob is base64.
var simpleTypes = map[string]shape.Type{
	"blob": shape.String, "string": shape.String, "boolean": shape.Boolean, "document": shape.Any,
	"byte": shape.Integer, "short": shape.Integer, "integer": shape.Integer, "long": shape.Integer,
	"biginteger": shape.Integer, "float": shape.Number, "double": shape.Number, "bigdecimal": shape.Number,
}

// narrowingTraits are those with which a member says more of its value than its target does.
var narrowingTraits = []string{"length", "range", "pattern", "timestampFormat", "uniqueItems"}

// declaredShape returns the one shape of a declaration. It is built when it is first needed, so it may hold itself.
func (r *Reader) declaredShape(declared node) *shape.Shape {
	if r.shapes[declared.Value] == nil {
		r.shapes[declared.Value] = shape.Ref(shortName(declared.Key), declared.at(), func() *shape.Shape {
			return r.build(declared, r.traitsOf(declared))
		})
	}
	return r.shapes[declared.Value]
}

// valueOf is the shape of a member's value.
func (r *Reader) valueOf(m member) *shape.Shape {
	if name, isBuiltIn := strings.CutPrefix(m.Value.Get("target").Str(), prelude); isBuiltIn {
		return simpleShape(strings.TrimPrefix(name, "Primitive"), m.traits, m.at())
	}
	declared, ok := r.target(m.node)
	switch {
	case !ok:
		return shape.Broken(undeclared(m.node))
	case !slices.ContainsFunc(narrowingTraits, m.traits.has):
		return r.declaredShape(declared)
	}
	return shape.Ref("", m.at(), func() *shape.Shape {
		all := r.traitsOf(declared)
		maps.Copy(all, m.traits)
		return r.build(declared, all)
	})
}

func (r *Reader) build(declared node, t traits) *shape.Shape {
	if reference, isMissing := r.missingMixin(declared); isMissing {
		return shape.Broken(undeclared(reference))
	}
	at := declared.at()
	least, most := bounds(t.get("length"))
	switch declared.kind() {
	case "structure":
		return r.structure(declared, r.members(declared))
	case "union":
		return r.union(declared)
	case "enum", "intEnum":
		return r.enum(declared)
	case "list", "set":
		isUnique := t.has("uniqueItems") || declared.kind() == "set"
		limits := shape.Limits{MinItems: least, MaxItems: most, UniqueItems: isUnique}
		return shape.Of(&shape.Alt{Type: shape.Array, At: at, Items: r.element(declared, "member", t), Limits: limits})
	case "map":
		limits := shape.Limits{MinKeys: least, MaxKeys: most}
		return shape.Of(&shape.Alt{Type: shape.Object, At: at, Extra: r.element(declared, "value", t), Limits: limits})
	}
	return simpleShape(declared.kind(), t, at)
}

// element is the shape of a list's elements or a map's values. Only a sparse one holds null.
func (r *Reader) element(declared node, key string, t traits) *shape.Shape {
	value := r.valueOf(r.inherited(declared, key))
	if t.has("sparse") {
		return shape.Union(value, shape.Plain(shape.Null, declared.at()))
	}
	return value
}

func simpleShape(kind string, t traits, at shape.Place) *shape.Shape {
	kind = strings.ToLower(kind)
	jsonType, isSimple := simpleTypes[kind]
	switch {
	case kind == "unit":
		return shape.Plain(shape.Object, at)
	case kind == "timestamp":
		return timestamp(t.get("timestampFormat").Str(), at)
	case !isSimple:
		return shape.Unresolved(at, "Smithy has no data of the type "+doc.Spell(kind))
	case t.has("enum"):
		return listedValues(t.get("enum"), at)
	}

	alt := &shape.Alt{Type: jsonType, At: at}
	alt.Limits.Min, alt.Limits.Max = bounds(t.get("range"))
	switch kind {
	case "string":
		alt.Limits.MinLength, alt.Limits.MaxLength = bounds(t.get("length"))
		alt.Limits.Pattern = t.get("pattern").Str()
	case "blob":
		alt.Limits.Format = "byte" // its length counts bytes, and so is no limit on the text
	}
	return shape.Of(alt)
}

func timestamp(format string, at shape.Place) *shape.Shape {
	if format == "" || format == "epoch-seconds" {
		return shape.Plain(shape.Number, at)
	}
	return shape.Of(&shape.Alt{Type: shape.String, At: at, Limits: shape.Limits{Format: format}})
}

// bounds reads the trait length or range.
func bounds(trait *doc.Node) (least, most json.Number) {
	least, _ = trait.Get("min").Value().(json.Number)
	most, _ = trait.Get("max").Value().(json.Number)
	return least, most
}

// listedValues reads the trait with which Smithy 1 makes an enum of a string.
func listedValues(trait *doc.Node, at shape.Place) *shape.Shape {
	var values []shape.Value
	for _, item := range trait.Items() {
		at.Line = max(item.Line, item.Value.Entry("value").Line)
		values = append(values, shape.Value{V: item.Value.Get("value").Str(), At: at})
	}
	return shape.Enum(values...)
}

func (r *Reader) enum(declared node) *shape.Shape {
	var values []shape.Value
	for _, m := range r.members(declared) {
		value := shape.Value{V: m.Key, At: m.at()}
		if written := m.traits.get("enumValue"); written != nil {
			value = shape.Value{V: written.Value(), At: m.file.At(written.Line)}
		}
		values = append(values, value)
	}
	return shape.Enum(values...)
}

func (r *Reader) field(m member) shape.Field {
	field := shape.Field{
		Name:       cmp.Or(m.traits.get("jsonName").Str(), m.Key),
		Shape:      r.valueOf(m),
		Required:   m.traits.has("required") && !m.traits.has("default"),
		Deprecated: m.traits.has("deprecated"),
		At:         m.at(),

		Description: m.traits.get("documentation").Str(),
	}
	if value := m.traits.get("default").Value(); value != nil {
		field.Default = &shape.Value{V: value, At: m.at()}
	}
	return field
}

// structure is an object with some of a declaration's members.
func (r *Reader) structure(declared node, members []member) *shape.Shape {
	object := &shape.Alt{Type: shape.Object, Name: shortName(declared.Key), At: declared.at()}
	for _, m := range members {
		switch {
		case m.traits.has("eventPayload"):
			return shape.Unresolved(m.at(), "the event's payload is one of its members, which is not read")
		case !m.traits.has("eventHeader"):
			object.Fields = append(object.Fields, r.field(m))
		}
	}
	return shape.Of(object)
}

// union has a variant for each member, with that one key. It may have no other, since exactly one member is set.
func (r *Reader) union(declared node) *shape.Shape {
	var variants []*shape.Alt
	for _, m := range r.members(declared) {
		field := r.field(m)
		field.Required = true
		if target, ok := r.target(m.node); ok {
			field.Thrown = r.traitsOf(target).has("error")
		}
		variant := &shape.Alt{Type: shape.Object, Name: m.Key, At: m.at(), Fields: []shape.Field{field}, Closed: true}
		variants = append(variants, variant)
	}
	return shape.Of(variants...)
}
