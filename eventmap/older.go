package eventmap

import "slices"

// This package must build with Go 1.22, since `evidence runtime go` copies it into other modules.
// These stand in for what that version's library lacks.

func keysOf[K comparable, V any](m map[K]V) []K {
	var keys []K
	for key := range m {
		keys = append(keys, key)
	}
	return keys
}

// reversed is a copy of a list, with the last element first.
func reversed[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}
