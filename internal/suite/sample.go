package suite

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"evidence/eventmap"
	"evidence/internal/conform"
	"evidence/internal/shape"
)

// deepest bounds a sample, which a schema that requires itself could make endless.
const deepest = 40

// sampler makes values that are valid under a shape.
type sampler struct {
	validator conform.Validator
	budget    int
	word      string          // what fill makes its values from, when they should not be bland
	bound     map[string]bool // keys that other fields write, which a value that is passed through keeps clear of
}

func (s *sampler) valid(of *shape.Shape, v any) bool { return len(s.validator.Faults(of, v)) == 0 }

// fill adds to a partial value what its shape requires, as blandly as it can,
// so that the additions fire no binding.
func (s *sampler) fill(of *shape.Shape, given any) (any, bool) {
	s.budget = 100_000
	return s.complete(of, given, 0)
}

var blandest = []shape.Type{shape.Null, shape.Boolean, shape.Integer, shape.Number, shape.String, shape.Array, shape.Any, shape.Unknown, shape.Object}

func (s *sampler) complete(of *shape.Shape, given any, depth int) (any, bool) {
	alts := slices.Clone(of.Alts())
	slices.SortStableFunc(alts, func(a, b *shape.Alt) int { return slices.Index(blandest, a.Type) - slices.Index(blandest, b.Type) })
	var fallback any
	for _, a := range alts {
		if s.budget--; s.budget < 0 || depth > deepest {
			break
		}
		if given != nil && !a.Takes(shape.Type(eventmap.TypeOf(given))) {
			continue
		}
		if s.word != "" && a.Type == shape.Null && len(alts) > 1 {
			continue
		}
		v, ok := given, true
		switch object, _ := given.(map[string]any); {
		case a.Values != nil && given == nil:
			v = a.Values[0].V
		case a.Type == shape.Object:
			v, ok = s.object(a, object, depth)
			if ok && len(alts) > 1 && slices.ContainsFunc(slices.Collect(maps.Keys(object)), func(key string) bool { _, declared := a.Field(key); return !declared }) {
				fallback, ok = cmp.Or(fallback, any(&v)), false // another variant may declare it
			}
		case a.Type == shape.Array:
			list, _ := given.([]any)
			v, ok = s.array(a, list, depth)
		case given == nil && a.Vague(): // null suits whatever type a binding reads it as
		case given == nil:
			v, ok = scalar(a, s.word != "", s.word)
		default:
			ok = s.valid(shape.Of(a), given) || len(alts) == 1
		}
		if ok {
			return v, true
		}
	}
	if v, ok := fallback.(*any); ok {
		return *v, true
	}
	return given, given != nil && len(of.Objects()) == 0 // an exception may vouch for what the shape refuses
}

func (s *sampler) object(a *shape.Alt, given map[string]any, depth int) (any, bool) {
	object := map[string]any{}
	maps.Copy(object, given)
	for _, f := range a.Fields {
		v, present := given[f.Name]
		if values := a.TagValues(f.Name); present && len(values) == 1 && !eventmap.Equal(values[0].V, v) {
			return nil, false
		}
		if present || s.word != "" && len(object) == 0 && depth < 2 && !s.bound[f.Name] && len(f.Shape.Objects()) == 0 || f.Required && (!f.ReadOnly || !s.validator.Request) {
			var ok bool
			if object[f.Name], ok = s.complete(f.Shape, v, depth+1); !ok {
				return nil, false
			}
		}
	}
	return object, true
}

func (s *sampler) array(a *shape.Alt, given []any, depth int) (any, bool) {
	least, _ := a.Limits.MinItems.Int64()
	for name := range a.Slots {
		i, _ := strconv.Atoi(name)
		least = max(least, int64(i)+1)
	}
	list := append([]any{}, given...)
	list = append(list, make([]any, max(0, int(min(least, 1000))-len(list)))...)
	for i := range list {
		var ok bool
		if list[i], ok = s.complete(cmp.Or(a.Slots[strconv.Itoa(i)], a.Slots[eventmap.Each], a.Items), list[i], depth+1); !ok {
			return nil, false
		}
	}
	return list, true
}

var formats = map[string]string{
	"date-time": "2026-01-02T03:04:05Z", "date": "2026-01-02", "uuid": "00000000-0000-4000-8000-000000000000",
	"uri": "https://example.com/", "email": "sample@example.com", "byte": "c2FtcGxl",
}

// scalar is a value of the alternative that keeps to its limits. A telling one
// is not blank, and is made from a word so that fields cannot be mistaken for each other.
func scalar(a *shape.Alt, telling bool, word string) (any, bool) {
	l := a.Limits
	var tries []any
	switch a.Type {
	case shape.Null:
		return nil, true
	case shape.Boolean:
		return telling, true
	case shape.Integer, shape.Number:
		own := "0"
		if telling {
			own = strconv.Itoa(16 + len(word))
		}
		low, _ := l.Min.Float64()
		high, _ := l.Max.Float64()
		for _, n := range []string{own, "1", string(l.Min), string(l.Max), strconv.FormatFloat(low+1, 'f', 0, 64), strconv.FormatFloat(high-1, 'f', 0, 64), strconv.FormatFloat((low+high)/2, 'f', -1, 64)} {
			if n != "" && a.Takes(shape.Type(eventmap.TypeOf(json.Number(n)))) {
				tries = append(tries, json.Number(n))
			}
		}
	default:
		least, _ := l.MinLength.Int64()
		if word != "" {
			word = "sample " + word + " é"
		}
		tries = []any{cmp.Or(formats[l.Format], word), strings.Repeat("x", int(min(max(least, 1), 1<<16)))}
		if re, err := syntax.Parse(l.Pattern, syntax.Perl); err == nil && l.Pattern != "" {
			tries = append(tries, matching(re.Simplify()))
		}
	}
	for _, v := range tries {
		if a.Breach(v) == "" {
			return v, true
		}
	}
	return nil, false
}

// matching is a short text that a pattern matches.
func matching(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune); i += 2 {
			if re.Rune[i] <= 'a' && 'a' <= re.Rune[i+1] || i == len(re.Rune)-2 {
				return string(max(re.Rune[i], min('a', re.Rune[i+1])))
			}
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		return matching(re.Sub[0])
	case syntax.OpConcat:
		var b strings.Builder
		for _, sub := range re.Sub {
			b.WriteString(matching(sub))
		}
		return b.String()
	}
	return ""
}

// beyondFloat is the first integer that a float64 cannot hold.
const beyondFloat = json.Number("9007199254740993")

// value is a telling wire value for a field, and its canonical form. With large, it holds beyondFloat or is nil.
func (s *sampler) value(f eventmap.Field, wire, canonical *shape.Shape, large bool) (onWire, ours any) {
	var tries []any
	nested := map[string]any{"sample": []any{f.Name}}
	if large {
		nested["sample"] = beyondFloat
		tries = []any{beyondFloat, nested}
	}
	if f.Codec != "" {
		text, _ := f.Encode(nested) // plain JSON
		tries = []any{text}
	}
	if tries == nil {
		for _, pair := range f.Values {
			tries = append(tries, pair.Wire)
		}
		tries = append(tries, s.telling(f.Name, wire, canonical, nested)...)
	}
	for _, v := range tries {
		if ours, err := f.Decode(v); err == nil && v != nil && v != "" && s.valid(wire, v) && s.valid(canonical, ours) {
			return v, ours
		}
	}
	return nil, nil
}

func (s *sampler) telling(name string, wire, canonical *shape.Shape, object map[string]any) []any {
	var tries []any
	defer func(word string) { s.word = word }(s.word)
	s.word = name
	for _, a := range slices.Concat(wire.Alts(), canonical.Alts()) {
		for _, v := range a.Values {
			tries = append(tries, v.V)
		}
		var v any
		switch {
		case a.Values != nil, a.Vague():
		case a.Type == shape.Array:
			two, _ := s.fill(shape.Of(a), []any{s.first(a.Items, name, object), s.first(a.Items, name+" two", object)})
			tries = append(tries, two)
			v, _ = s.fill(shape.Of(a), []any{s.first(a.Items, name, object)})
		case a.Type == shape.Object && len(a.Fields) == 0:
			v = object
		case a.Type == shape.Object:
			v, _ = s.fill(shape.Of(a), nil)
		default:
			v, _ = scalar(a, true, name)
		}
		tries = append(tries, v)
	}
	return append(tries, "sample "+name)
}

// first is a telling element for an array, or nil to leave it to fill.
func (s *sampler) first(items *shape.Shape, name string, object map[string]any) any {
	if s.word = name; len(items.Objects()) > 0 {
		v, _ := s.fill(shape.Of(items.Objects()...), nil)
		return v
	}
	if items.Takes(shape.Array) && items.TypeName() != string(shape.Any) {
		return nil
	}
	tries := s.telling(name, items, shape.Of(), object)
	return tries[slices.IndexFunc(tries, func(v any) bool { return v != nil })]
}
