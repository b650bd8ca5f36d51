package suite

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// These bound a sample, which a schema that requires itself could make endless.
const (
	maxDepth    = 40
	maxAttempts = 100_000 // alternatives tried for one value
	maxElements = 1000    // that an array is padded to
)

// maxOptionalDepth is the depth from which a distinctive object may be left empty.
const maxOptionalDepth = 2

// noWord asks fill for bland values.
const noWord = ""

// blandestFirst is the order in which the alternatives of a union are tried.
var blandestFirst = []shape.Type{
	shape.Null, shape.Boolean, shape.Integer, shape.Number, shape.String,
	shape.Array, shape.Any, shape.Unknown, shape.Object,
}

// fill adds to a partial value what its shape requires. A nil stands for a value
// that is still to be made. Under the shape
//
//	{type: "ping"}  |  {type: "word", text: string, index: integer, note?: string}
//
// {"type": "word"} becomes {"type": "word", "text": "", "index": 0}. Given a
// word, the additions are distinctive and made from it, instead of bland.
//
// It tries a union's alternatives in turn, and takes the first that it can
// complete. If there is none it returns what it was given, so the caller must
// still validate the result.
func (s *sampler) fill(of *shape.Shape, given any, word string) any {
	f := &filler{sampler: s, word: word, attemptsLeft: maxAttempts}
	value, _ := f.complete(of, given, 0)
	return value
}

// filler is the state of one call of fill.
type filler struct {
	*sampler
	word         string
	attemptsLeft int
}

func (f *filler) isBland() bool { return f.word == noWord }

// complete fills in one value under the first alternative of its shape that will do.
func (f *filler) complete(of *shape.Shape, given any, depth int) (any, bool) {
	alts := slices.Clone(of.Alts())
	slices.SortStableFunc(alts, func(a, b *shape.Alt) int {
		return cmp.Compare(slices.Index(blandestFirst, a.Type), slices.Index(blandestFirst, b.Type))
	})
	hasChoice := len(alts) > 1

	var secondBest any
	for _, alt := range alts {
		f.attemptsLeft--
		if f.attemptsLeft < 0 || depth > maxDepth {
			break
		}
		if given != nil && !alt.Takes(shape.Type(eventmap.TypeOf(given))) {
			continue
		}
		if hasChoice && alt.Type == shape.Null && !f.isBland() {
			continue
		}

		value, ok := f.completeAlt(alt, given, depth, hasChoice)
		if !ok {
			continue
		}
		if !hasChoice || !hasUndeclaredKey(alt, given) {
			return value, true
		}
		// This variant only lets a given key through, and a later one may declare it.
		if secondBest == nil {
			secondBest = value
		}
	}

	if secondBest != nil {
		return secondBest, true
	}
	// An exception may vouch for a given value that the shape refuses.
	return given, given != nil && len(of.Objects()) == 0
}

// completeAlt fills in a value under one alternative, which takes its type.
func (f *filler) completeAlt(alt *shape.Alt, given any, depth int, hasChoice bool) (any, bool) {
	switch {
	case given == nil && alt.Values != nil:
		return alt.Values[0].V, true
	case alt.Type == shape.Object:
		object, _ := given.(map[string]any)
		return f.completeObject(alt, object, depth)
	case alt.Type == shape.Array:
		list, _ := given.([]any)
		return f.completeArray(alt, list, depth)
	case given != nil:
		// A given value is checked here only to choose among alternatives.
		return given, !hasChoice || f.isValid(shape.Of(alt), given)
	case alt.Untyped():
		return nil, true // null suits whatever type a binding reads it as
	case f.isBland():
		return scalar(alt, blandScalars)
	default:
		return scalar(alt, scalarsFrom(f.word))
	}
}

// hasUndeclaredKey reports whether the alternative is an object that does not declare one of the value's keys.
func hasUndeclaredKey(alt *shape.Alt, value any) bool {
	if alt.Type != shape.Object {
		return false
	}
	object, _ := value.(map[string]any)
	for key := range object {
		if _, declared := alt.Field(key); !declared {
			return true
		}
	}
	return false
}

func (f *filler) completeObject(alt *shape.Alt, given map[string]any, depth int) (any, bool) {
	object := map[string]any{}
	maps.Copy(object, given)

	for _, field := range alt.Fields {
		value, present := given[field.Name]
		if present && contradictsTag(alt, field.Name, value) {
			return nil, false
		}

		// An empty object is not distinctive, so it gets one field even if none is required.
		needsSomething := len(object) == 0 && f.canDistinguish(field, depth)
		if !present && !needsSomething && !f.isRequired(field) {
			continue
		}

		completed, ok := f.complete(field.Shape, value, depth+1)
		if !ok {
			return nil, false
		}
		object[field.Name] = completed
	}
	return object, true
}

// contradictsTag reports whether an object fixes a key to a constant other than the value.
func contradictsTag(alt *shape.Alt, key string, value any) bool {
	constants := alt.TagValues(key)
	return len(constants) == 1 && !eventmap.Equal(constants[0].V, value)
}

// canDistinguish reports whether an optional field may be written just to make its object distinctive.
func (f *filler) canDistinguish(field shape.Field, depth int) bool {
	if f.isBland() || depth >= maxOptionalDepth {
		return false
	}
	return !f.reserved[field.Name] && len(field.Shape.Objects()) == 0
}

func (f *filler) isRequired(field shape.Field) bool {
	onlyInReplies := field.ReadOnly && f.validator.Request
	return field.Required && !onlyInReplies
}

func (f *filler) completeArray(alt *shape.Alt, given []any, depth int) (any, bool) {
	list := make([]any, max(len(given), leastLength(alt)))
	copy(list, given)

	for i := range list {
		elementShape := cmp.Or(alt.Slots[strconv.Itoa(i)], alt.Slots[eventmap.Each], alt.Items)
		completed, ok := f.complete(elementShape, list[i], depth+1)
		if !ok {
			return nil, false
		}
		list[i] = completed
	}
	return list, true
}

// leastLength is how many elements an array needs: its minimum, and enough to
// reach each element that has a shape of its own.
func leastLength(array *shape.Alt) int {
	least, _ := array.Limits.MinItems.Int64()
	for step := range array.Slots {
		index, _ := strconv.Atoi(step) // * counts as the first element
		least = max(least, int64(index)+1)
	}
	return int(min(least, maxElements))
}
