package guess

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
	"evidence/internal/shape/survey"
)

// maxDoubtful is how many candidates for one event are kept besides those that are proposed.
const maxDoubtful = 2

// candidate is a binding that a rule has found, before it is compared with the others for its event.
type candidate struct {
	*Binding
	spot    *spot
	keys    map[string]*shape.Shape // of the event's payload
	strange words                   // on the way to its spot, which the rule does not expect
	rank    []int                   // the lowest is the best
}

// newCandidate starts a binding that selects a spot. The words for a run and its phases are always expected.
func (f *Frames) newCandidate(event string, s *spot, expected ...words) *candidate {
	expected = append(expected, f.subject, runWords, startWords, pieceWords, progressWords, successWords)
	var own words
	for _, term := range s.terms {
		if !isKindOfFailure(term) {
			own = append(own, term...)
		} else if !slices.Concat(expected...).hasAll(failureWords) {
			own = append(own, term[0])
		}
	}
	return &candidate{
		Binding: &Binding{Event: event, When: testsOf(s.tags)},
		spot:    s,
		keys:    f.contract.Payloads[event],
		strange: own.without(expected...),
	}
}

// isKindOfFailure reports whether a term goes on to say which failure it is, as error_max_turns does.
func isKindOfFailure(term words) bool { return len(term) > 1 && failureWords.has(term[0]) }

func (c *candidate) ranked(rank ...int) *candidate {
	c.rank = rank
	return c
}

// test adds tests. A when has only one for each path, so a later one takes the place of an earlier.
func (c *candidate) test(tests ...Test) {
	for _, test := range tests {
		i := slices.IndexFunc(c.When, func(own Test) bool { return shape.SamePath(own.Path, test.Path) })
		switch {
		case i < 0:
			c.When = append(c.When, test)
		case i >= len(c.spot.tags):
			c.When[i] = test
		}
	}
}

// bind ties a key of the payload to a leaf, if there is such a leaf and the contract has that key.
// If not, the field that it returns belongs to no binding.
func (c *candidate) bind(key string, l *leaf) *Field {
	if _, inContract := c.keys[key]; l == nil || !inContract {
		return &Field{}
	}
	field := &Field{Name: key, Path: l.path, IsVital: c.Fields == nil && !c.isToldByTag()}
	c.Fields = append(c.Fields, field)
	return field
}

// isToldByTag reports whether the event means something without any field, as the start and the end of a run do.
func (c *candidate) isToldByTag() bool {
	return len(c.When) > 0 && slices.Contains([]string{started, completed, cancelled, failed}, c.Event)
}

// bindNamesakes binds each key that the rule has left to a field of the same name.
func (c *candidate) bindNamesakes() {
	for _, key := range slices.Sorted(maps.Keys(c.keys)) {
		if !c.binds(key) {
			c.bind(key, c.spot.find(named(survey.Folded(key)).of(typesOf(c.keys[key])...), here))
		}
	}
}

// typesOf is nil for a shape that takes any value.
func typesOf(s *shape.Shape) []shape.Type {
	if s.HasAny() {
		return nil
	}
	return s.Types()
}

// needsItsSpot adds a test that the spot is there, since a binding with a when fires even without its fields.
func (c *candidate) needsItsSpot() {
	s := c.spot
	if len(c.When) == 0 || s.parent == nil || s.isTagged() {
		return
	}
	holds := func(l *leaf) bool { return slices.Contains(l.children, s) }
	if holder := s.parent.leaves[slices.IndexFunc(s.parent.leaves, holds)]; holder.mayBeMissing() {
		c.test(isPresent(holder.path))
	}
}

// choose proposes the best of the candidates with no strange word. Failing those, it proposes one with
// a single strange word, if no other is as good. A few of the rest are kept as doubtful.
func (f *Frames) choose(candidates []*candidate) []*Binding {
	compare := func(a, b *candidate) int {
		return cmp.Or(len(a.strange)-len(b.strange), slices.Compare(a.rank, b.rank))
	}
	candidates = slices.DeleteFunc(candidates, func(c *candidate) bool { return c.strange.hasAny(asideWords) })
	slices.SortStableFunc(candidates, compare)

	var best, others []*candidate
	for _, c := range candidates {
		if compare(c, candidates[0]) == 0 {
			best = append(best, c)
		} else if len(others) < maxDoubtful && slices.Compare(c.rank, candidates[0].rank) <= 0 {
			others = append(others, c)
		}
	}
	if len(best) > 0 && len(best[0].strange) > 0 && (len(best) > 1 || !best[0].isNearlyPlain()) {
		best, others = nil, candidates[:min(len(candidates), maxDoubtful)]
	}
	for _, c := range others {
		c.Doubt = fmt.Sprintf("it is about %q", strings.Join(c.strange, " "))
	}

	chosen := slices.Concat(best, others)
	for _, c := range chosen {
		c.bindNamesakes()
		f.selectDeclaringVariants(c)
		inContractOrder(c.Fields, f.contract.Holder(c.Event))
	}
	chosen = slices.DeleteFunc(chosen, (*candidate).isEmpty)
	return joined(slices.DeleteFunc(slices.Clone(chosen), func(c *candidate) bool {
		return slices.ContainsFunc(chosen, c.repeats)
	}))
}

// isEmpty reports whether a binding carries nothing, as when the user's contract has other keys for a text.
func (c *candidate) isEmpty() bool {
	return c.Fields == nil && !c.isToldByTag() && (c.When == nil || len(c.keys) > 0)
}

// repeats reports whether another binding gives the same event on all of the candidate's frames, and on more.
func (c *candidate) repeats(other *candidate) bool {
	isOwn := func(test Test) bool {
		return slices.ContainsFunc(c.When, func(own Test) bool { return reflect.DeepEqual(own, test) })
	}
	isWider := len(other.When) < len(c.When) && len(slices.DeleteFunc(slices.Clone(other.When), isOwn)) == 0
	return other.IsLive() && isWider && reflect.DeepEqual(c.Fields, other.Fields)
}

// isNearlyPlain is false in a list too, which with a strange name most likely repeats earlier messages.
// And much is started or added that is no run.
func (c *candidate) isNearlyPlain() bool {
	return len(c.strange) == 1 && !inList(c.spot.path) && c.Event != started
}

// selectDeclaringVariants adds the test that a when needs if only some of its variants have the first field.
func (f *Frames) selectDeclaringVariants(c *candidate) {
	if len(c.When) == 0 || len(c.Fields) == 0 || !c.Fields[0].IsVital {
		return
	}
	selected := f.declared
	for _, test := range c.When {
		if shape.Lookup(selected, test.Path).Declared() {
			selected = shape.Narrow(selected, test.Path, test.Match)
		}
	}
	path := c.Fields[0].Path
	if found := shape.Lookup(selected, path); found.Declared() && found.Lacking != nil {
		c.test(isPresent(path))
	}
}

func inContractOrder(fields []*Field, holder *shape.Shape) {
	places := map[string]int{}
	shape.Walk(holder, func(path eventmap.Path, _ shape.Field) bool {
		places[path.String()] = len(places)
		return true
	})
	slices.SortStableFunc(fields, func(a, b *Field) int { return places[a.Name] - places[b.Name] })
}

// joined makes one binding of those that differ only in the value of their last tag.
func joined(candidates []*candidate) []*Binding {
	var bindings []*Binding
	byRest := map[string]*candidate{}
	for _, c := range candidates {
		last := len(c.spot.tags) - 1
		if last < 0 {
			bindings = append(bindings, c.Binding)
			continue
		}
		rest := fmt.Sprint(c.When[:last], c.When[last].Path, c.When[last+1:], c.Doubt)
		for _, field := range c.Fields {
			rest += fmt.Sprint(*field)
		}
		if first := byRest[rest]; first != nil {
			first.When[last].Is = slices.Concat(first.When[last].Is, c.When[last].Is)
			continue
		}
		byRest[rest] = c
		bindings = append(bindings, c.Binding)
	}

	// A second tag that lists all its values tests nothing.
	for _, c := range byRest {
		last := len(c.spot.tags) - 1
		if t := c.spot.tags[last]; last > 0 && t.among > 1 && !t.isOpen && len(c.When[last].Is) == t.among {
			c.When = slices.Delete(c.When, last, last+1)
		}
	}
	return bindings
}

func oneIf(applies bool) int {
	if applies {
		return 1
	}
	return 0
}

func anyOf(texts []string) []any {
	var values []any
	for _, text := range texts {
		values = append(values, text)
	}
	return values
}

func inList(path eventmap.Path) bool { return slices.Contains(path.Names(), eventmap.Each) }
