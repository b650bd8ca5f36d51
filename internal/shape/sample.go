package shape

import (
	"iter"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
)

// Sampler makes values that fit a shape. The same shape always gives the same values.
type Sampler struct {
	// Request says that the values are requests, as for a [Judge].
	Request bool

	// Formats is as for a [Judge].
	Formats bool

	// Word makes the values distinctive, by building them from it. Without one they are
	// bland: null, false, 0 or "".
	Word string

	// Reserved is keys that are never added just to make an object distinctive.
	Reserved map[string]bool

	// placeholders puts a [Placeholder] where a required value is of an unknown shape.
	placeholders bool

	// triesLeft bounds how many guesses are checked, where the values serve a search. It may be nil.
	triesLeft *int

	exclusive func(oneOf *Shape) bool // as for a [Judge]
}

func (s Sampler) judge() Judge {
	return Judge{Request: s.Request, Formats: s.Formats, Exclusive: s.exclusive}
}

func (s Sampler) isExhausted() bool { return s.triesLeft != nil && *s.triesLeft <= 0 }

// Samples gives values that are sure to fit a shape, and that cover its variants. Each
// differs from a plainest value in one thing. So {kind: "a" | "b", size?: integer} | null gives
//
//	{"kind": "a"}   {"kind": "b"}   {"kind": "a", "size": 0}   {"kind": "a", "size": 1}   …   null
//
// A declaration that several paths lead to is covered under the first of them only. That
// keeps the samples of a recursive shape finite, and their number linear in its size.
//
// The values are made from the alternatives, and then mended and confirmed by the judge. One
// that cannot be mended is left out, so a shape with odd constraints may give few, or none.
// Samples share their parts, and must not be changed.
func (s Sampler) Samples(of *Shape) iter.Seq[any] {
	return func(yield func(any) bool) {
		c := coverer{Sampler: s, covered: map[Identity]bool{}}
		c.cover(of, 0, yield)
	}
}

// coverer is one run of [Sampler.Samples].
type coverer struct {
	Sampler
	covered map[Identity]bool
}

// cover yields the samples of a shape, and reports false once no more are wanted.
func (c coverer) cover(of *Shape, depth int, yield func(any) bool) bool {
	isRepeat := of != nil && c.covered[of.Identity()] || depth >= maxDepth
	c.covered[of.Identity()] = true
	if isRepeat {
		plainest, ok := c.plainest(of)
		return !ok || yield(plainest)
	}

	seen := map[string]bool{}
	offer := func(guess any) bool {
		sample, ok := c.mend(of, guess)
		text := doc.Compact(sample)
		if !ok || seen[text] {
			return !c.isExhausted()
		}
		seen[text] = true
		return yield(sample)
	}
	for _, alt := range casesOf(of, true) {
		if !c.coverAlt(alt, depth, offer) {
			return false
		}
	}
	return true
}

// coverAlt offers guesses at the values of one alternative, and reports false once no more are wanted.
func (c coverer) coverAlt(alt *Alt, depth int, offer func(any) bool) bool {
	if alt.Values != nil {
		values, _ := alt.everyValue()
		return offerEach(values, offer)
	}
	if !alt.Type.IsContainer() {
		return alt.Type == Unknown || offerEach(scalarsOf(alt, scalarsFrom(c.Word)), offer)
	}

	plainest, ok := c.filler().completeAlt(alt, nil, 0, false)
	if ok && !offer(plainest) {
		return false
	}
	if alt.Type == Array {
		return c.coverElements(alt, depth, offer)
	}
	return !ok || c.coverKeys(alt, plainest, depth, offer)
}

func offerEach(values []any, offer func(any) bool) bool {
	return !slices.ContainsFunc(values, func(value any) bool { return !offer(value) })
}

func (c coverer) coverKeys(object *Alt, plainest any, depth int, offer func(any) bool) bool {
	coverKey := func(key string, values *Shape) bool {
		return c.cover(values, depth+1, func(value any) bool { return offer(WithKey(plainest, key, value)) })
	}

	for _, field := range object.Fields {
		values := object.ValueOf(field.Name)
		if field.Tentative {
			values = field.Shape
		}
		if !c.judge().NeverHas(field) && !coverKey(field.Name, values) {
			return false
		}
	}
	for _, pattern := range object.Patterns {
		if !coverKey(freshKey(plainest, []string{pattern.Pattern}, object), pattern.Shape) {
			return false
		}
	}
	return object.Extra == nil || coverKey(freshKey(plainest, nil, object), object.Extra)
}

func (c coverer) coverElements(array *Alt, depth int, offer func(any) bool) bool {
	shortest := min(countOf(array.Limits.MinItems, 0), maxElements)
	if !offer(c.ofLength(array, nil, shortest)) {
		return false
	}
	for i := range min(array.tupleLength()+1, array.mostItems()) {
		if array.elementAt(i) == nil && depth > 0 {
			break // nothing is said of them, and any value may be an array again
		}
		start := c.ofLength(array, nil, max(i+1, shortest))
		more := c.cover(array.elementAt(i), depth+1, func(element any) bool {
			list := slices.Clone(start)
			list[i] = element
			return offer(list)
		})
		if !more {
			return false
		}
	}
	return true
}

// plainest is the first value of a shape that can be made to fit it.
func (s Sampler) plainest(of *Shape) (any, bool) {
	for guess := range s.plainGuesses(of) {
		if sample, ok := s.mend(of, guess); ok {
			return sample, true
		}
	}
	return nil, false
}

// plainGuesses gives the plainest values of each alternative, which a constraint may yet refuse.
func (s Sampler) plainGuesses(of *Shape) iter.Seq[any] {
	return func(yield func(any) bool) {
		for _, alt := range casesOf(of, true) {
			guesses, isFinite := alt.everyValue()
			switch {
			case isFinite:
			case alt.Type.IsContainer():
				guess, _ := s.filler().completeAlt(alt, nil, 0, false)
				guesses = []any{guess}
			default:
				guesses = scalarsOf(alt, scalarsFrom(s.Word))
			}
			if !offerEach(guesses, yield) {
				return
			}
		}
	}
}

// ofLength is a new array that starts like the given one, if there is one, and has at least some length.
func (s Sampler) ofLength(array *Alt, start any, length int) []any {
	given, _ := start.([]any)
	list := append([]any{}, given...)
	f := s.filler()
	for i := len(list); i < length; i++ {
		element, _ := f.complete(array.elementAt(i), nil, 0)
		if array.Limits.UniqueItems && eventmap.Contains(list, element) {
			element = f.unlike(array.elementAt(i), list, 0)
		}
		list = append(list, element)
	}
	return list
}

// WithElement is a copy of an array's value with an element at an index. It is made long enough for that.
func (s Sampler) WithElement(array *Alt, start any, index int, element any) any {
	list := s.ofLength(array, start, index+1)
	list[index] = element
	return list
}

// withKeys is a copy of an object that has at least some number of keys, if it can.
func (s Sampler) withKeys(alt *Alt, object any, count int) any {
	return s.filler().withKeys(alt, copyOf(object), count, 0)
}

// withSomeValue is a copy of an object that has a key.
func (s Sampler) withSomeValue(alt *Alt, object any, key string) any {
	value, _ := s.filler().complete(alt.ValueOf(key), nil, 0)
	return WithKey(object, key, value)
}
