package guess

import "slices"

// usage proposes the counts of tokens, from the frame that ends a run if that has them.
func (f *Frames) usage() []*Binding {
	var late, early []*candidate
	mayLackInput := false
	for _, n := range f.nodes {
		input := n.find(inputTokens, here)
		output := n.find(outputTokens, here)
		if output == nil || inList(n.path) {
			continue
		}
		c := f.newCandidate(usage, n, usageWords, failureWords)
		if n.phase() == starting && input != nil {
			c.keys = withoutKey(c.keys, "output_tokens")
			c.bind("input_tokens", input)
			c.needsItsNode()
			c.Merge = true
			early = append(early, c.ranked(n.depth()))
		}
		if n.phase() == starting || n.phase() == inProgress {
			continue
		}

		c.bind("output_tokens", output)
		c.bind("input_tokens", input)
		flag := n.findAbove(doneFlag)
		if flag != nil {
			c.test(is(flag.path, true), isPresent(output.path))
		} else {
			c.needsItsNode()
		}
		// Where nothing says that the counts come once, the last ones hold.
		isInLastFrame := flag != nil || n.phase() == ended
		mayRecur := len(n.tags) == 0 || n.phase() == inPieces || !output.isDeclared()
		c.Merge = mayRecur && !isInLastFrame
		if c.Merge && (input == nil || input.mayBeMissing()) {
			mayLackInput = true
		}
		late = append(late, c.ranked(oneIf(n.phase() != ended), n.depth()))
	}

	bindings := f.choose(late)
	isMerged := func(b *Binding) bool { return b.IsLive() && b.Merge }
	if mayLackInput && slices.ContainsFunc(bindings, isMerged) {
		return append(f.choose(early), bindings...)
	}
	return bindings
}
