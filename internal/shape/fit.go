package shape

import (
	"encoding/json"
	"slices"
	"strconv"

	"evidence/eventmap"
)

// Write is one path that an adapter writes, and its value if that is constant.
type Write struct {
	Path     eventmap.Path
	Constant bool
	Value    any
}

// Unsent is a required field that no write covers.
type Unsent struct {
	Path eventmap.Path
	At   Place
}

// Fit picks, at each level, the one variant that suits a set of writes best,
// since a message must be valid under a single variant. It returns that part
// of s, and the fields that it requires and the writes lack.
func Fit(s *Shape, writes []Write, request bool) (*Shape, []Unsent) {
	f := fitter{request, map[attempt]fitting{}}.fit(s, nil, writes)
	return f.shape, f.unsent
}

type fitting struct {
	shape  *Shape
	wrong  int // writes that are undeclared or not allowed
	unsent []Unsent
}

type fitter struct {
	request bool
	done    map[attempt]fitting // recursive variants lead to one shape many times
}

type attempt struct {
	Identity
	prefix string
}

func (t fitter) fit(s *Shape, prefix eventmap.Path, writes []Write) fitting {
	key := attempt{s.Identity(), prefix.String()}
	if _, known := t.done[key]; !known {
		t.done[key] = t.choose(s, prefix, writes)
	}
	return t.done[key]
}

func (t fitter) choose(s *Shape, prefix eventmap.Path, writes []Write) fitting {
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
		name := w.Path[len(prefix)].Name()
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
			if i, _ := strconv.Atoi(name); a.Type == Array && Tighter(a.Limits.MaxItems, json.Number(strconv.Itoa(i+1)), -1) {
				chosen, ok = chosen.withChild(Field{Name: name, Shape: Of()}), false
			}
			if !ok {
				f.wrong += len(below[name])
				continue
			}
			inner := t.fit(child.Shape, prefix.Child(name), below[name])
			f.wrong, f.unsent = f.wrong+inner.wrong, append(f.unsent, inner.unsent...)
			child.Shape = inner.shape
			chosen = chosen.withChild(child)
		}
		for _, field := range a.Fields {
			if field.Required && below[field.Name] == nil && (!t.request || !field.ReadOnly) {
				f.unsent = append(f.unsent, Unsent{prefix.Child(field.Name), field.At})
			}
		}
		if a.Type == Array && below[eventmap.Each] == nil {
			length, _ := a.Limits.MinItems.Int64()
			for _, name := range names {
				i, _ := strconv.ParseInt(name, 10, 0)
				length = max(length, i)
			}
			for i := range min(length, eventmap.MaxIndex) {
				if name := strconv.FormatInt(i, 10); below[name] == nil {
					f.unsent = append(f.unsent, Unsent{prefix.Child(name), a.At})
					break
				}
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
func SamePath(a, b eventmap.Path) bool {
	return slices.EqualFunc(a, b, func(first, second eventmap.Step) bool {
		x, y := first.Name(), second.Name()
		return x == y || (x == eventmap.Each || y == eventmap.Each) && IsElement(x) && IsElement(y)
	})
}

// HasPrefix reports whether path is at or below prefix, as SamePath compares them.
func HasPrefix(path, prefix eventmap.Path) bool {
	return len(path) >= len(prefix) && SamePath(path[:len(prefix)], prefix)
}
