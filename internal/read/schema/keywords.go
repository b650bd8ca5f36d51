package schema

import (
	"encoding/json"
	"slices"
	"strconv"

	"evidence/internal/doc"
	"evidence/internal/shape"
)

// shape is the lazy shape of the schema at s.
func (r *Reader) shape(s spot, name string) *shape.Shape {
	if r.shapes[s.Value] == nil {
		r.shapes[s.Value] = shape.Ref(name, s.at(), func() *shape.Shape { return r.build(s, true) })
	}
	return r.shapes[s.Value]
}

func (r *Reader) optional(s spot) *shape.Shape {
	if s.Value == nil {
		return nil
	}
	return r.shape(s, "")
}

// build intersects everything that a schema's keywords say, with or without its unions.
func (r *Reader) build(s spot, unions bool) *shape.Shape {
	switch {
	case s.Value.True():
		return shape.Plain(shape.Any, s.at())
	case s.Value.Is(doc.Bool), s.Value.Get("not").Is(doc.Map) && len(s.Value.Get("not").Pairs()) == 0:
		return shape.Of()
	case !s.Value.Is(doc.Map):
		return shape.Unsure(s.at(), "it is not a schema")
	}
	parts := []*shape.Shape{r.typed(s), constants(s), excluded(s)}
	for _, key := range []string{"$ref", "$recursiveRef", "$dynamicRef"} {
		if s.Value.Get(key).Is(doc.String) {
			parts = append(parts, r.reference(s, key))
		}
	}
	nullable := s.Value.Get("nullable").True()
	for _, e := range s.Value.Get("allOf").Items() {
		// allOf: [{$ref: …}, {nullable: true}] is how OpenAPI 3.0 makes a reference nullable.
		if e.Value.Get("nullable").True() && e.Value.Get("type") == nil && e.Value.Get("$ref") == nil {
			nullable = true
		}
		parts = append(parts, r.inherited(s, s.enter(e)))
	}
	for _, key := range []string{"oneOf", "anyOf"} {
		var variants []*shape.Shape
		for _, e := range s.Value.Get(key).Items() {
			variants = append(variants, r.variant(s, s.enter(e)))
		}
		if variants != nil && unions {
			parts = append(parts, shape.Union(variants...))
		}
	}
	all := shape.All(append(append(parts, r.conditional(s)), r.inheritedTags(s)...)...)
	if all == nil {
		return shape.Plain(shape.Any, s.at())
	}
	if nullable {
		return shape.Union(all, shape.Plain(shape.Null, s.at()))
	}
	return all
}

// conditional declares the fields of then and else, as optional and of unknown
// type: the condition itself is not evaluated.
func (r *Reader) conditional(s spot) *shape.Shape {
	if s.Value.Get("if") == nil || s.Value.Get("then") == nil && s.Value.Get("else") == nil {
		return nil
	}
	var fields []shape.Field
	for _, key := range []string{"then", "else"} {
		for _, a := range r.optional(s.get(key)).Objects() {
			for _, f := range a.Fields {
				if f.Required = false; f.Listed {
					continue
				}
				f.Shape = shape.Unsure(f.At, "it depends on an if")
				if !slices.ContainsFunc(fields, func(g shape.Field) bool { return g.Name == f.Name }) && s.Value.Get("properties").Get(f.Name) == nil {
					fields = append(fields, f)
				}
			}
		}
	}
	if fields == nil {
		return nil
	}
	return shape.Of(&shape.Alt{Type: shape.Object, Implied: true, Fields: fields, At: s.at()})
}

func constants(s spot) *shape.Shape {
	entries := s.Value.Get("enum").Items()
	if e := s.Value.Entry("const"); e.Value != nil {
		entries = []doc.Entry{e}
	}
	if entries == nil {
		return nil
	}
	var values []shape.Value
	for _, e := range entries {
		v := e.Value.Value()
		if s.Value.Get("type").Str() == "string" && (e.Value.Is(doc.Number) || e.Value.Is(doc.Bool)) {
			v = e.Value.Text // an unquoted 2.0 or true in an enum of strings
		}
		values = append(values, shape.Value{V: v, At: s.file.At(e.Line)})
	}
	// type: [string, "null"] beside an enum that forgets null means the same as nullable: true.
	if slices.Contains(typeNames(s.Value), "null") {
		values = append(values, shape.Value{At: s.at()})
	}
	return shape.Enum(values...)
}

// excluded reads a not that lists constants. Any other not is left aside.
func excluded(s spot) *shape.Shape {
	not := s.get("not")
	if len(not.Value.Pairs()) != 1 || constants(not) == nil {
		return nil
	}
	a := &shape.Alt{Type: shape.Any, At: not.at()}
	values, _ := constants(not).Constants()
	for _, v := range values {
		a.Except = append(a.Except, v.V)
	}
	return shape.Of(a)
}

func (r *Reader) readOnly(s spot) bool {
	target, err := r.inline(s)
	return s.Value.Get("readOnly").True() || err == nil && target.Value.Get("readOnly").True()
}

func typeNames(schema *doc.Node) []string {
	t := schema.Get("type")
	entries := t.Items()
	if t != nil && !t.Is(doc.List) && !t.Is(doc.Map) {
		entries = []doc.Entry{{Value: t}}
	}
	var names []string
	for _, e := range entries {
		if names = append(names, e.Value.Text); e.Value.Is(doc.Null) {
			names[len(names)-1] = "null"
		}
	}
	return names
}

func has(n *doc.Node, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) != nil })
}

// typed is what type and the keywords that depend on it say, or nil for nothing.
func (r *Reader) typed(s spot) *shape.Shape {
	names, implied, limits := typeNames(s.Value), false, limitsOf(s.Value)
	if names == nil {
		implied = true
		switch {
		case has(s.Value, "properties", "additionalProperties", "patternProperties", "unevaluatedProperties"), s.Value.Get("required").Is(doc.List):
			names = []string{"object"}
		case has(s.Value, "items", "prefixItems"):
			names = []string{"array"}
		case limits != shape.Limits{}:
			return shape.Of(&shape.Alt{Type: shape.Any, Limits: limits, At: s.at()})
		default:
			return nil
		}
	}
	var alts []*shape.Alt
	for _, name := range names {
		a := &shape.Alt{Type: shape.Type(name), At: s.at(), Limits: limits, Implied: implied}
		switch a.Type {
		case shape.Object:
			r.object(s, a)
		case shape.Array:
			r.array(s, a)
		case shape.Null, shape.Boolean:
			a.Limits = shape.Limits{}
		case shape.Integer, shape.Number, shape.String:
		default:
			a.Type, a.Why = shape.Unknown, "JSON has no type "+name
		}
		alts = append(alts, a)
	}
	return shape.Of(alts...)
}

func (r *Reader) object(s spot, a *shape.Alt) {
	required := map[string]bool{}
	for _, e := range s.Value.Get("required").Items() {
		required[e.Value.Str()] = e.Value.Str() != "" // a stray "-" in the list names nothing
	}
	properties := s.Value.Get("properties")
	for _, e := range properties.Pairs() {
		if properties.Get(e.Key) == e.Value { // of two keys alike, the later counts
			a.Fields = append(a.Fields, shape.Field{
				Name: e.Key, Shape: r.shape(s.enter(e), ""), At: s.file.At(e.Line),
				Required: required[e.Key], ReadOnly: required[e.Key] && r.readOnly(s.enter(e)),
			})
		}
	}
	for _, e := range s.Value.Get("required").Items() {
		if name, at := e.Value.Str(), s.file.At(e.Line); properties.Get(name) == nil && required[name] {
			required[name] = false
			a.Fields = append(a.Fields, shape.Field{Name: name, Shape: shape.Plain(shape.Any, at), Required: true, Listed: true, At: at})
		}
	}
	var extra []*shape.Shape
	for _, e := range s.Value.Get("patternProperties").Pairs() {
		extra = append(extra, r.shape(s.enter(e), ""))
	}
	for _, key := range []string{"additionalProperties", "unevaluatedProperties"} {
		if other := s.get(key); other.Value.Is(doc.Map) {
			extra = append(extra, r.shape(other, ""))
		} else if other.Value.Is(doc.Bool) && !other.Value.True() {
			a.Closed = extra == nil
		}
	}
	if extra != nil {
		a.Extra = shape.Union(extra...)
	}
}

func (r *Reader) array(s spot, a *shape.Alt) {
	tuple, rest := s.Value.Get("prefixItems"), s.get("items")
	if rest.Value.Is(doc.List) {
		tuple, rest = rest.Value, s.get("additionalItems")
	}
	a.Items = r.optional(rest)
	for i, e := range tuple.Items() {
		if a.Slots == nil {
			a.Slots = map[string]*shape.Shape{}
		}
		a.Slots[strconv.Itoa(i)] = r.shape(s.enter(e), "")
	}
}

func limitsOf(n *doc.Node) shape.Limits {
	number := func(key string) json.Number {
		if v := n.Get(key); v.Is(doc.Number) {
			return json.Number(v.Text)
		}
		return ""
	}
	l := shape.Limits{
		Min: number("minimum"), Max: number("maximum"),
		AboveMin: n.Get("exclusiveMinimum").True(), BelowMax: n.Get("exclusiveMaximum").True(),
		MinLength: number("minLength"), MaxLength: number("maxLength"),
		MinItems: number("minItems"), MaxItems: number("maxItems"),
		Pattern: n.Get("pattern").Str(), Format: n.Get("format").Str(),
	}
	if bound := number("exclusiveMinimum"); bound != "" && !shape.Tighter(l.Min, bound, 1) {
		l.Min, l.AboveMin = bound, true
	}
	if bound := number("exclusiveMaximum"); bound != "" && !shape.Tighter(l.Max, bound, -1) {
		l.Max, l.BelowMax = bound, true
	}
	return l
}
