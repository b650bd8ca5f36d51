package mock

import (
	"context"
	"slices"

	"evidence/internal/mock/script"
)

// This file is for cases that a client fails on only together.

// maxShrinkingRuns bounds the search for the fewest cases that fail together. A reply may simply be too long.
const maxShrinkingRuns = 40

// shrink leaves out stretches of cases, ever shorter ones, for as long as the client still fails.
func (s *search) shrink(ctx context.Context, worst outcome) error {
	runs := 0
	for length := len(worst.cases) / 2; length > 0; length /= 2 {
		for start := 0; start < len(worst.cases) && len(worst.cases) > 2 && runs < maxShrinkingRuns; runs++ {
			fewer := slices.Delete(slices.Clone(worst.cases), start, min(start+length, len(worst.cases)))
			if len(fewer) == 0 {
				break
			}
			o, err := s.try(ctx, fewer)
			if err != nil {
				return err
			}
			if o.isRight(fewer[0].Class) {
				start += length
			} else {
				worst = o
			}
		}
	}
	return s.simplify(ctx, worst)
}

// simplify puts in the place of each case the one that it changes, for as long as the client still fails.
func (s *search) simplify(ctx context.Context, worst outcome) error {
	isFew := len(worst.cases) > 1 && len(worst.cases) <= maxNamed
	for i := 0; i < len(worst.cases) && isFew; {
		simpler := slices.Clone(worst.cases)
		simpler[i] = simpler[i].Parent
		isSimplest := worst.cases[i] == s.play.Plain || simpler[i] == s.play.Plain
		mayShare := func(*script.Script) bool { return canShare(s.play, simpler) }
		if isSimplest || !locked(s.Mock, mayShare) {
			i++
			continue
		}
		o, err := s.try(ctx, simpler)
		switch {
		case err != nil:
			return err
		case o.isRight(simpler[0].Class):
			i++
		default:
			worst = o
		}
	}
	s.fail(failure{outcome: worst})
	return nil
}
