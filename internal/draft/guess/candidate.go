package guess

import (
	"maps"
	"slices"

	"evidence/internal/shape"
	"evidence/internal/shape/survey"
)

// candidate is a binding that a rule has found, before it is compared with the others for its event.
type candidate struct {
	*Binding
	node    *node
	keys    map[string]*shape.Shape // of the event's payload
	strange words                   // on the way to its node, which the rule does not expect
	rank    []int                   // the lowest is the best
}

// newCandidate starts a binding that selects a node. The words for a run and its phases are always expected.
func (f *Frames) newCandidate(event string, n *node, expected ...words) *candidate {
	expected = append(expected, f.subject, runWords, startWords, pieceWords, progressWords, successWords)
	var own words
	for _, term := range n.terms {
		if !isKindOfFailure(term) {
			own = append(own, term...)
		} else if !slices.Concat(expected...).hasAll(failureWords) {
			own = append(own, term[0])
		}
	}
	return &candidate{
		Binding: &Binding{Event: event, When: testsOf(n.tags)},
		node:    n,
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
		case i >= len(c.node.tags):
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
			c.bind(key, c.node.find(named(survey.Folded(key)).of(typesOf(c.keys[key])...), here))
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

// needsItsNode adds a test that the node is there, since a binding with a when fires even without its fields.
func (c *candidate) needsItsNode() {
	n := c.node
	if len(c.When) == 0 || n.parent == nil || n.isTagged() {
		return
	}
	holds := func(l *leaf) bool { return slices.Contains(l.children, n) }
	if holder := n.parent.leaves[slices.IndexFunc(n.parent.leaves, holds)]; holder.mayBeMissing() {
		c.test(isPresent(holder.path))
	}
}
