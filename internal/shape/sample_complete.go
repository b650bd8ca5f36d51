package shape

import (
	"cmp"
	"slices"

	"evidence/eventmap"
)

// These bound a sample, which a schema that requires itself could make endless.
const (
	maxDepth    = 40
	maxAttempts = 100_000 // alternatives tried for one value
	maxElements = 1000    // that an array is padded to
)

// maxOptionalDepth is the depth from which a distinctive object may be left empty.
const maxOptionalDepth = 2

// blandestFirst is the order in which the alternatives of a union are tried.
var blandestFirst = []Type{
	Null, Boolean, Integer, Number, String,
	Array, Any, Unknown, Object,
}

// Complete adds to a partial value what its shape requires. A nil stands for a value
// that is still to be made. Under the shape
//
//	{type: "ping"}  |  {type: "word", text: string, index: integer, note?: string}
//
// {"type": "word"} becomes {"type": "word", "text": "", "index": 0}.
//
// It tries a union's alternatives in turn, and takes the first that it can
// complete. If there is none it returns what it was given, so the caller must
// still validate the result.
func (s Sampler) Complete(of *Shape, given any) any {
	value, ok := s.filler().complete(of, given, 0)
	if !ok {
		return value
	}

	// What a constraint asks for is added too, provided that all which was given stays.
	if mended, ok := s.mend(of, value); ok && keeps(mended, given) {
		return mended
	}
	return value
}

// keeps reports whether a value has all that a partial one has.
func keeps(value, partial any) bool {
	return !slices.ContainsFunc(writesOf(partial, nil), func(write Write) bool {
		kept := ValueAt(value, write.Path)
		return write.Constant && !typeOf(write.Value).IsContainer() && !eventmap.Equal(kept, write.Value)
	})
}

// filler is the state of making one value from a shape's alternatives.
type filler struct {
	Sampler
	attemptsLeft int
}

func (s Sampler) filler() *filler { return &filler{Sampler: s, attemptsLeft: maxAttempts} }

func (f *filler) isBland() bool { return f.Word == "" }

// complete fills in one value under the first alternative of its shape that will do.
func (f *filler) complete(of *Shape, given any, depth int) (any, bool) {
	alts := slices.Clone(of.KnownAlts())
	slices.SortStableFunc(alts, func(a, b *Alt) int {
		return cmp.Compare(slices.Index(blandestFirst, a.Type), slices.Index(blandestFirst, b.Type))
	})
	hasChoice := len(alts) > 1
	if hasChoice && typeOf(given).IsContainer() {
		alts = f.judge().rankVariants(alts, given)
	}

	for _, alt := range alts {
		f.attemptsLeft--
		if f.attemptsLeft < 0 || depth > maxDepth {
			break
		}
		if given != nil && !alt.Takes(typeOf(given)) {
			continue
		}
		if hasChoice && alt.Type == Null && !f.isBland() {
			continue
		}
		if value, ok := f.completeAlt(alt, given, depth, hasChoice); ok {
			return value, true
		}
	}

	// An exception may vouch for a given value that the shape refuses.
	return given, given != nil && len(of.Objects()) == 0
}

// completeAlt fills in a value under one alternative, which takes its type.
func (f *filler) completeAlt(alt *Alt, given any, depth int, hasChoice bool) (any, bool) {
	switch {
	case given == nil && alt.Values != nil:
		return alt.Values[0].V, true
	case alt.Type == Object:
		object, _ := given.(map[string]any)
		return f.completeObject(alt, object, depth)
	case alt.Type == Array:
		list, _ := given.([]any)
		return f.completeArray(alt, list, depth)
	case given != nil:
		// A given value is checked here only to choose among alternatives.
		return given, !hasChoice || f.judge().Allows(Of(alt), given)
	case alt.Type == Unknown && f.placeholders:
		return Placeholder{}, true
	case alt.Untyped():
		return nil, true // null suits whatever type a binding reads it as
	}

	values := scalarsOf(alt, scalarsFrom(f.Word))
	if len(values) == 0 {
		return nil, false
	}
	return values[0], true
}

func (f *filler) completeObject(alt *Alt, given map[string]any, depth int) (any, bool) {
	object := copyOf(given)
	for _, field := range alt.Fields {
		value, present := given[field.Name]
		if present && alt.ContradictsTag(field.Name, value) {
			return nil, false
		}

		// An empty object is not distinctive, so it gets one field even if none is required.
		needsSomething := len(object) == 0 && f.canDistinguish(field, depth)
		if !present && !needsSomething && !f.judge().Requires(field) {
			continue
		}

		completed, ok := f.complete(alt.ValueOf(field.Name), value, depth+1)
		if !ok {
			return nil, false
		}
		object[field.Name] = completed
	}
	return f.withKeys(alt, object, min(countOf(alt.Limits.MinKeys, 0), maxElements), depth), true
}

// ContradictsTag reports whether an object fixes a key to a constant other than the value.
func (a *Alt) ContradictsTag(key string, value any) bool {
	constants := a.TagValues(key)
	return len(constants) == 1 && !eventmap.Equal(constants[0].V, value)
}

// canDistinguish reports whether an optional field may be written just to make its object distinctive.
func (f *filler) canDistinguish(field Field, depth int) bool {
	if f.isBland() || depth >= maxOptionalDepth {
		return false
	}
	isFree := !f.Reserved[field.Name] && !f.judge().NeverHas(field)
	return isFree && len(field.Shape.Objects()) == 0
}

// withKeys adds keys to an object until it has some number of them: first its fields, and then made-up ones.
func (f *filler) withKeys(alt *Alt, object map[string]any, count, depth int) map[string]any {
	add := func(key string) {
		if _, present := object[key]; present || len(object) >= count {
			return
		}
		if value, ok := f.complete(alt.ValueOf(key), nil, depth+1); ok {
			object[key] = value
		}
	}

	for _, field := range alt.Fields {
		add(field.Name)
	}
	for range count - len(object) {
		for _, pattern := range alt.Patterns {
			add(freshKey(object, []string{pattern.Pattern}, alt))
		}
		add(freshKey(object, nil, alt))
	}
	return object
}

func (f *filler) completeArray(alt *Alt, given []any, depth int) (any, bool) {
	list := make([]any, max(len(given), leastLength(alt)))
	copy(list, given)

	for i := range list {
		completed, ok := f.complete(alt.elementAt(i), list[i], depth+1)
		if !ok {
			return nil, false
		}
		if list[i] == nil && alt.Limits.UniqueItems && eventmap.Contains(list[:i], completed) {
			completed = f.unlike(alt.elementAt(i), list[:i], depth+1)
		}
		list[i] = completed
	}
	return list, true
}

// unlike makes a value that is none of the given ones, or nil if it finds none.
func (f *filler) unlike(of *Shape, taken []any, depth int) any {
	for _, alt := range casesOf(of, true) {
		candidates, isFinite := alt.everyValue()
		if !isFinite {
			distinctive := *f
			distinctive.Word = padded(f.Word+"u", len(taken))
			value, _ := distinctive.completeAlt(alt, nil, depth, false)
			f.attemptsLeft = distinctive.attemptsLeft
			candidates = append(scalarsOf(alt, scalarsFrom(distinctive.Word)), value)
		}
		if i := slices.IndexFunc(candidates, func(v any) bool { return !eventmap.Contains(taken, v) }); i >= 0 {
			return candidates[i]
		}
	}
	return nil
}

// leastLength is how many elements an array needs: its minimum, and enough to
// reach each element that has a shape of its own, where it may be that long.
func leastLength(array *Alt) int {
	reach := array.tupleLength()
	if array.Slots[eventmap.Each] != nil {
		reach = max(reach, 1)
	}
	return min(max(countOf(array.Limits.MinItems, 0), min(reach, array.mostItems())), maxElements)
}
