package shape

import "iter"

// grouping sorts values into groups by a key, and keeps the groups in the order in
// which their keys first came. The zero value is empty and ready for use.
type grouping[K comparable, V any] struct {
	keys   []K
	groups map[K][]V
}

func (g *grouping[K, V]) add(key K, value V) {
	if g.groups == nil {
		g.groups = map[K][]V{}
	}
	if !g.has(key) {
		g.keys = append(g.keys, key)
	}
	g.groups[key] = append(g.groups[key], value)
}

func (g *grouping[K, V]) has(key K) bool {
	return g.groups[key] != nil
}

func (g *grouping[K, V]) all() iter.Seq2[K, []V] {
	return func(yield func(K, []V) bool) {
		for _, key := range g.keys {
			if !yield(key, g.groups[key]) {
				return
			}
		}
	}
}
