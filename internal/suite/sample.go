package suite

import (
	"encoding/json"
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// sampler makes values that are valid under a shape.
//
// It makes two sorts. A bound field gets a distinctive value, built from the
// field's name, so that an adapter which drops it or swaps it with another is
// caught. All else is bland (null, false, 0 or ""), so that it fires no binding.
type sampler struct {
	judge    shape.Judge
	reserved map[string]bool // keys that other fields write, which a sample object keeps clear of
}

// noWord asks fill for bland values.
const noWord = ""

// fill adds to a partial value what its shape requires. Given a word, the additions are distinctive.
func (s *sampler) fill(of *shape.Shape, given any, word string) any {
	return shape.Sampler{Request: s.judge.Request, Word: word, Reserved: s.reserved}.Complete(of, given)
}

// fieldSample is one value of a bound field, in its two forms.
type fieldSample struct{ wire, canonical any }

func noSampleError(field eventmap.Field) error {
	return fmt.Errorf("no value suits both %s and %s", field.Name, field.Path)
}

// sample finds a distinctive value for a field that is valid on both sides. It
// prefers one that the field converts, so that the conversion is tested too.
func (s *sampler) sample(field eventmap.Field, wire, canonical *shape.Shape) (fieldSample, bool) {
	object := sampleObject(field)
	if field.Codec != "" {
		return s.firstValid(field, wire, canonical, asText(field, object))
	}

	var candidates []any
	for _, pair := range field.Values {
		candidates = append(candidates, pair.Wire)
	}
	alts := slices.Concat(wire.Alts(), canonical.Alts())
	candidates = append(candidates, s.distinctiveValues(alts, field.Name, object)...)
	if sample, ok := s.firstValid(field, wire, canonical, candidates...); ok {
		return sample, true
	}
	// Each side may have bounds that the other's values miss.
	both := shape.Intersection(wire, canonical)
	return s.firstValid(field, wire, canonical, s.distinctiveValues(both.Alts(), field.Name, object)...)
}

func sampleObject(field eventmap.Field) map[string]any {
	return map[string]any{"sample": []any{field.Name}}
}

// jsonTextSample is a text that is a whole JSON object, whether or not the field reads it as one.
func (s *sampler) jsonTextSample(field eventmap.Field, wire, canonical *shape.Shape) (fieldSample, bool) {
	return s.firstValid(field, wire, canonical, doc.Compact(sampleObject(field)))
}

// beyondFloat is the first integer that a float64 cannot hold.
const beyondFloat = json.Number("9007199254740993")

// largeSample finds a value for a field that is beyondFloat, or has it inside.
func (s *sampler) largeSample(field eventmap.Field, wire, canonical *shape.Shape) (fieldSample, bool) {
	object := map[string]any{"sample": beyondFloat}
	if field.Codec != "" {
		return s.firstValid(field, wire, canonical, asText(field, object))
	}
	return s.firstValid(field, wire, canonical, beyondFloat, object)
}

// asText is an object as a field with a codec has it on the wire.
func asText(field eventmap.Field, object map[string]any) any {
	text, _ := field.Encode(object) // plain JSON always encodes
	return text
}

// firstValid picks the first wire value that upstream allows, and whose canonical form the contract allows.
func (s *sampler) firstValid(
	field eventmap.Field, wire, canonical *shape.Shape, candidates ...any,
) (fieldSample, bool) {
	for _, candidate := range candidates {
		// A decoder takes these two for no value at all.
		if candidate == nil || candidate == "" {
			continue
		}
		decoded, err := field.Decode(candidate)
		if err == nil && s.judge.Allows(wire, candidate) && s.judge.Allows(canonical, decoded) {
			return fieldSample{wire: candidate, canonical: decoded}, true
		}
	}
	return fieldSample{}, false
}

// distinctiveValues proposes values for some alternatives, made from a word.
// There is always at least one, and none is null, but they may not be valid.
// freeForm is the value for an object that declares no fields.
func (s *sampler) distinctiveValues(alts []*shape.Alt, word string, freeForm map[string]any) []any {
	var values []any
	for _, alt := range alts {
		for _, constant := range alt.Values {
			values = append(values, constant.V)
		}

		switch {
		case alt.Values != nil, alt.Untyped():
			// The constants are in already, and the text at the end suits any type.
		case alt.Type == shape.Array:
			// Two elements catch an adapter that keeps only the first, but the array may not take two.
			two := s.distinctiveArray(alt, freeForm, word, word+" two")
			one := s.distinctiveArray(alt, freeForm, word)
			values = append(values, two, one)
		case alt.Type == shape.Object && len(alt.Fields) == 0:
			values = append(values, freeForm, s.fill(shape.Of(alt), nil, word)) // its keys may have a pattern
		default:
			values = append(values, s.fill(shape.Of(alt), nil, word))
		}
	}

	values = slices.DeleteFunc(values, func(value any) bool { return value == nil })
	return append(values, "sample "+word)
}

// distinctiveArray makes an array with an element from each word.
func (s *sampler) distinctiveArray(array *shape.Alt, freeForm map[string]any, words ...string) any {
	var elements []any
	for _, word := range words {
		elements = append(elements, s.distinctiveElement(array.Items, word, freeForm))
	}
	return s.fill(shape.Of(array), elements, words[len(words)-1])
}

// distinctiveElement makes an element for an array. It leaves an array in an
// array to fill, by returning nil, because fill ends on a recursive shape.
func (s *sampler) distinctiveElement(items *shape.Shape, word string, freeForm map[string]any) any {
	if objects := items.Objects(); len(objects) > 0 {
		return s.fill(shape.Of(objects...), nil, word)
	}
	if items.Takes(shape.Array) && items.TypeName() != string(shape.Any) {
		return nil
	}
	return s.distinctiveValues(items.Alts(), word, freeForm)[0]
}
