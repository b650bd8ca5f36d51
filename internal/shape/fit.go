package shape

import (
	"slices"

	"evidence/eventmap"
)

// Write is one path that an adapter writes, and its value if that is constant.
type Write struct {
	Path     []string
	Constant bool
	Value    any
}

// Unsent is a required field that no write covers.
type Unsent struct {
	Path []string
	At   Place
}

// Fit picks, at each level, the one variant that suits a set of writes best,
// since a message must be valid under a single variant. It returns that part
// of s, and the fields that it requires and the writes lack.
func Fit(s *Shape, writes []Write, request bool) (*Shape, []Unsent) {
	f := fit(s, nil, writes, request)
	return f.shape, f.unsent
}

type fitting struct {
	shape  *Shape
	wrong  int // writes that are undeclared or not allowed
	unsent []Unsent
}

func fit(s *Shape, prefix []string, writes []Write, request bool) fitting {
	var names []string
	below := map[string][]Write{}
	for _, w := range writes {
		if len(w.Path) == len(prefix) {
			if empty, ok := w.Value.(map[string]any); ok && len(empty) == 0 {
				continue // an empty object still needs its required fields
			}
			if standing, _ := s.Judge(w.Value); w.Constant && standing == Refused {
				return fitting{shape: s, wrong: 2} // a wrong tag counts for more than a wrong field
			}
			return fitting{shape: s}
		}
		name := w.Path[len(prefix)]
		if below[name] == nil {
			names = append(names, name)
		}
		below[name] = append(below[name], w)
	}
	var best *fitting
	for _, a := range s.Alts() {
		if a.Type != Object && (a.Type != Array || len(names) == 0) {
			continue
		}
		var f fitting
		chosen := a
		for _, name := range names {
			child, ok := a.Child(name)
			if !ok {
				f.wrong += len(below[name])
				continue
			}
			inner := fit(child.Shape, append(slices.Clip(prefix), name), below[name], request)
			f.wrong, f.unsent = f.wrong+inner.wrong, append(f.unsent, inner.unsent...)
			child.Shape = inner.shape
			chosen = chosen.withChild(child)
		}
		for _, field := range a.Fields {
			if field.Required && below[field.Name] == nil && (!request || !field.ReadOnly) {
				f.unsent = append(f.unsent, Unsent{append(slices.Clip(prefix), field.Name), field.At})
			}
		}
		f.shape = Of(chosen)
		if best == nil || f.wrong < best.wrong || f.wrong == best.wrong && len(f.unsent) < len(best.unsent) {
			best = &f
		}
	}
	if best == nil {
		return fitting{shape: s, wrong: len(names)}
	}
	return *best
}

// SamePath compares two paths, taking any two array elements as the same.
func SamePath(a, b []string) bool {
	return slices.EqualFunc(a, b, func(x, y string) bool {
		return x == y || (x == eventmap.Each || y == eventmap.Each) && IsElement(x) && IsElement(y)
	})
}

// HasPrefix reports whether path is at or below prefix, as SamePath compares them.
func HasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && SamePath(path[:len(prefix)], prefix)
}
