package guess

import (
	"slices"
	"strings"

	"evidence/internal/shape"
)

// text proposes the pieces of the answer or of the reasoning. A whole text stands in only where nothing
// comes in pieces, since it would repeat them.
func (f *Frames) text(event string) []*Binding {
	var found []*candidate
	for _, n := range f.nodes {
		if n.isAboutTools() || n.words().hasAny(slices.Concat(failureWords, cancelWords, asideWords, words{"user"})) {
			continue
		}
		for _, l := range textsOf(n, event) {
			if c := f.textCandidate(event, l); c != nil {
				found = append(found, c)
			}
		}
	}
	// The first tag of a binding is the one that an encoder writes.
	isSpecial := func(c *candidate) int { return oneIf(c.node.words().hasAny(words{"refusal", "summary"})) }
	slices.SortStableFunc(found, func(a, b *candidate) int { return isSpecial(a) - isSpecial(b) })
	return f.choose(found)
}

// textsOf lists the leaves of a node that hold text for an event.
func textsOf(n *node, event string) []*leaf {
	hasFlag := n.find(thoughtFlag, here) != nil
	var texts []*leaf
	for _, l := range n.findAll(textPiece, here) {
		isReasoning := n.words().hasAny(reasoningWords) || wordsOf(l.Name).hasAny(reasoningWords)
		isOnWire := !strings.Contains(l.summary(), "SDK")
		suitsEvent := hasFlag || isReasoning == (event == reasoningDelta)
		if isOnWire && suitsEvent && l.constants() == nil {
			texts = append(texts, l)
			break // a second one is most likely the same text so far
		}
	}
	if l := n.find(refusal, here); l != nil && event == outputDelta {
		texts = append(texts, l)
	}
	return texts
}

func (f *Frames) textCandidate(event string, l *leaf) *candidate {
	n := l.node
	phase := l.phase()
	c := f.newCandidate(event, n, partWords, textWords, reasoningWords)
	switch phase {
	case starting, inProgress:
		return nil
	case inPieces:
		c.ranked(0, oneIf(!l.isDeclared()))
	default:
		c.ranked(1, oneIf(l.seen == nil), oneIf(!l.isDeclared()), n.depth(), oneIf(phase == ended))
	}
	c.bind("text", l)

	if flag := n.find(thoughtFlag, here); flag != nil {
		test := isNot(flag.path, true)
		if event == reasoningDelta {
			test = is(flag.path, true)
		}
		c.test(test, isNot(l.path, "", nil))
	}
	if l.takes(shape.Array) || l.takes(shape.Object) {
		c.test(hasType(l.path, shape.String))
	}
	return c
}
