package suite

import (
	"errors"
	"slices"
)

// chooseRunIDs finds two ids that the contract allows.
func (s *Suite) chooseRunIDs() {
	s.runID = "run_sample"
	s.otherRunID = "run_other"
	allowed := s.contract.RunID()
	isAllowed := func(id string) bool { return id != "" && s.frameSampler.judge.Allows(allowed, id) }
	if isAllowed(s.runID) && isAllowed(s.otherRunID) {
		return
	}

	sample, _ := s.frameSampler.fill(allowed, nil, "sample").(string)
	others := oneCharacterOff(sample)
	other := slices.IndexFunc(others, isAllowed)
	if !isAllowed(sample) || other < 0 {
		s.addUnbuilt("of each run", errors.New("no two run ids were found that the contract allows"))
		return
	}
	s.runID = sample
	s.otherRunID = others[other]
}

// oneCharacterOff lists texts that differ from one in a single place, from the end. Most patterns allow one of them.
func oneCharacterOff(text string) (others []string) {
	for i := range slices.Backward([]rune(text)) {
		for _, replacement := range "12abAB" {
			other := []rune(text)
			other[i] = replacement
			if string(other) != text {
				others = append(others, string(other))
			}
		}
	}
	return others
}

func (s *Suite) idOf(otherRun bool) string {
	if otherRun {
		return s.otherRunID
	}
	return s.runID
}
