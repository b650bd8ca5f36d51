package guess

import "slices"

// usage proposes the counts of tokens, from the frame that ends a run if that has them.
func (f *Frames) usage() []*Binding {
	var late, early []*candidate
	mayLackInput := false
	for _, s := range f.spots {
		input := s.find(inputTokens, here)
		output := s.find(outputTokens, here)
		if output == nil || inList(s.path) {
			continue
		}
		c := f.newCandidate(usage, s, usageWords, failureWords)
		if s.phase() == starting && input != nil {
			c.keys = withoutKey(c.keys, "output_tokens")
			c.bind("input_tokens", input)
			c.needsItsSpot()
			c.Merge = true
			early = append(early, c.ranked(s.depth()))
		}
		if s.phase() == starting || s.phase() == inProgress {
			continue
		}

		c.bind("output_tokens", output)
		c.bind("input_tokens", input)
		flag := s.findAbove(doneFlag)
		if flag != nil {
			c.test(is(flag.path, true), isPresent(output.path))
		} else {
			c.needsItsSpot()
		}
		// Where nothing says that the counts come once, the last ones hold.
		isInLastFrame := flag != nil || s.phase() == ended
		mayRecur := len(s.tags) == 0 || s.phase() == inPieces || !output.isDeclared()
		c.Merge = mayRecur && !isInLastFrame
		if c.Merge && (input == nil || input.mayBeMissing()) {
			mayLackInput = true
		}
		late = append(late, c.ranked(oneIf(s.phase() != ended), s.depth()))
	}

	bindings := f.choose(late)
	isMerged := func(b *Binding) bool { return b.IsLive() && b.Merge }
	if mayLackInput && slices.ContainsFunc(bindings, isMerged) {
		return append(f.choose(early), bindings...)
	}
	return bindings
}
