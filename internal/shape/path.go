package shape

import (
	"slices"
	"strconv"

	"evidence/eventmap"
)

// IsElement reports whether a step of this name could address an array's element:
// it is * or an index. Whether it does depends on the shape, since an object may
// have the key "0".
func IsElement(name string) bool {
	_, isIndex := parseIndex(name)
	return isIndex || name == eventmap.Each
}

// parseIndex reads an index in its one plain spelling, so "1" but not "01" or "+1".
func parseIndex(name string) (int, bool) {
	index, err := strconv.Atoi(name)
	if err != nil || index < 0 || index > eventmap.MaxIndex {
		return 0, false
	}
	return index, name == strconv.Itoa(index)
}

// SamePath reports whether two paths can lead to the same value. A * matches any
// index, so calls.*.name is the same as calls.0.name, but calls.1.name is not.
func SamePath(a, b eventmap.Path) bool {
	return slices.EqualFunc(a, b, sameStep)
}

func sameStep(a, b eventmap.Step) bool {
	switch {
	case a.Key == eventmap.Each:
		return IsElement(b.Name())
	case b.Key == eventmap.Each:
		return IsElement(a.Name())
	}
	return a.Name() == b.Name()
}

// HasPrefix reports whether path is at or below prefix, as [SamePath] compares them.
func HasPrefix(path, prefix eventmap.Path) bool {
	return len(path) >= len(prefix) && SamePath(path[:len(prefix)], prefix)
}

// Overlaps reports whether one of two paths is at or below the other.
func Overlaps(a, b eventmap.Path) bool { return HasPrefix(a, b) || HasPrefix(b, a) }

// WithoutIndexes puts * for each index, so that choices.0.text and choices.1.text group together.
func WithoutIndexes(path eventmap.Path) eventmap.Path {
	general := slices.Clone(path)
	for i, step := range path {
		if IsElement(step.Name()) {
			general[i] = eventmap.Step{Key: eventmap.Each}
		}
	}
	return general
}
