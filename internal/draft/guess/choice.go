package guess

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// maxDoubtful is how many candidates for one event are kept besides those that are proposed.
const maxDoubtful = 2

// choose proposes the best of the candidates with no strange word. Failing those, it proposes one with
// a single strange word, if no other is as good. A few of the rest are kept as doubtful.
//
// Say that both text_delta and chorus_delta have a text. The first is proposed as output_delta. The second
// has the strange word chorus, so it is doubtful, though it would be proposed if it were the only one.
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
	allAreStrange := len(best) > 0 && len(best[0].strange) > 0
	oneStandsOut := len(best) == 1 && best[0].isNearlyPlain()
	if allAreStrange && !oneStandsOut {
		best = nil
		others = candidates[:min(len(candidates), maxDoubtful)]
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
	needsNoField := c.isToldByTag() || c.When != nil && len(c.keys) == 0
	return c.Fields == nil && !needsNoField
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
	return len(c.strange) == 1 && !inList(c.node.path) && c.Event != started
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
// So {type: a} and {type: b}, with the same fields, become {type: [a, b]}.
func joined(candidates []*candidate) []*Binding {
	var bindings []*Binding
	byRest := map[string]*candidate{}
	for _, c := range candidates {
		last := len(c.node.tags) - 1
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
		last := len(c.node.tags) - 1
		t := c.node.tags[last]
		listsAll := t.among > 1 && !t.isOpen && len(c.When[last].Is) == t.among
		if last > 0 && listsAll {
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
