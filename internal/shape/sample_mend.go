package shape

import (
	"slices"

	"evidence/eventmap"
)

const (
	// maxMendingRounds is how often a value is checked and mended. What one round adds may call for more.
	maxMendingRounds = 5

	// maxReplacements is how many values are tried in the place of one that departs.
	maxReplacements = 20
)

// mend changes a guess until it is sure to fit a shape, and reports whether it came to.
//
// A guess is made from one alternative, which knows nothing of constraints. Under
//
//	{kind: "cat"}, and if kind is "cat" then {lives: integer}
//
// the guess {"kind": "cat"} departs by lacking lives. The departure says what is wanted there, so it
// becomes {"kind": "cat", "lives": 0}.
func (s Sampler) mend(of *Shape, guess any) (any, bool) {
	for range maxMendingRounds {
		if s.isExhausted() {
			break
		}
		if s.triesLeft != nil {
			*s.triesLeft--
		}

		departures := s.judge().Validate(of, guess)
		if withoutPlaceholders(departures).Verdict() == Yes {
			return guess, true
		}

		changed := false
		for _, d := range departures.Faults() {
			// To replace the whole guess would only give another one.
			if len(d.Path) == 0 && !typeOf(guess).IsContainer() {
				return nil, false
			}
			if d.Kind == Forbidden {
				guess = EditAt(guess, d.Path, nil)
				changed = true
			} else if value, ok := s.replacement(of, d); ok {
				guess = EditAt(guess, d.Path, &value)
				changed = true
			}
		}
		if !changed {
			break
		}
	}
	return nil, false
}

func withoutPlaceholders(departures Departures) Departures {
	return departures.only(func(d Departure) bool { return d.Value != Placeholder{} })
}

// replacement makes a value for the place of a departure.
func (s Sampler) replacement(root *Shape, d Departure) (any, bool) {
	wanted := d.wanted
	if declared := Lookup(root, d.Path); declared.Declared() && !slices.Contains(declared.Shape.Types(), Unknown) {
		wanted = Intersection(declared.Shape, wanted)
	}
	if wanted == nil {
		return nil, false
	}

	// A container may need mending in turn, which the next round sees to.
	for guess := range firstFew(s.plainGuesses(wanted), maxReplacements) {
		isNew := d.Kind == Missing || !eventmap.Equal(guess, d.Value)
		if isNew && (typeOf(guess).IsContainer() || s.judge().Validate(wanted, guess).Verdict() == Yes) {
			return guess, true
		}
	}
	return nil, false
}
