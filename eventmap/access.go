package eventmap

import "slices"

// element is one choice of an index for each [Each] in a path.
type element struct {
	array   Path
	indexes []int // by step; set where the step is Each
}

// elements calls f for each element that an array path leads to, or once for
// an empty path. It reports whether an object stood where an array belongs.
func elements(v any, array Path, f func(element)) (misshapen bool) {
	if array == nil {
		f(element{})
		return false
	}
	e := element{array, make([]int, len(array))}
	var visit func(v any, depth int)
	visit = func(v any, depth int) {
		switch list, _ := v.([]any); {
		case depth == len(array):
			f(e)
		case array[depth].Key == Each:
			misshapen = misshapen || TypeOf(v) == "object"
			for i, item := range list {
				e.indexes[depth] = i
				visit(item, depth+1)
			}
		default:
			visit(array[depth].of(v), depth+1)
		}
	}
	visit(v, 0)
	return misshapen
}

// of is the value that one step leads to, or nil.
func (s Step) of(v any) any {
	if s.Key != "" {
		object, _ := v.(map[string]any)
		return object[s.Key]
	}
	if list, _ := v.([]any); s.Index >= 0 && s.Index < len(list) {
		return list[s.Index]
	}
	return nil
}

// follow goes down a path as far as the element fixes its indexes, and returns
// the value there with the rest of the path, which starts at an [Each].
func (e element) follow(v any, p Path) (any, Path) {
	shared := true
	for i, step := range p {
		if shared = shared && i < len(e.array) && e.array[i] == step; step.Key == Each && !shared {
			return v, p[i:]
		} else if step.Key == Each {
			step = Step{Index: e.indexes[i]}
		}
		v = step.of(v)
	}
	return v, nil
}

// holds tests a condition. An [Each] that the element does not fix means any element.
func (e element) holds(frame any, p Path, m Match) bool {
	v, rest := e.follow(frame, p)
	if rest == nil {
		return m.Holds(v)
	}
	list, _ := v.([]any)
	return slices.ContainsFunc(list, func(item any) bool { return element{}.holds(item, rest[1:], m) })
}

// Values is every value but null that the path leads to in v.
func (p Path) Values(v any) []any {
	v, rest := element{}.follow(v, p)
	if rest == nil && v != nil {
		return []any{v}
	}
	var values []any
	if list, _ := v.([]any); rest != nil {
		for _, item := range list {
			values = append(values, rest[1:].Values(item)...)
		}
	}
	return values
}

func (p Path) first(v any) any {
	for _, step := range p {
		if step.Key == Each {
			step = Step{}
		}
		v = step.of(v)
	}
	return v
}

// Put returns root with a copy of value at the path, and makes the objects and
// arrays on the way; [Each] stands for the first element. Two objects at one
// place are merged. Any other difference is a [CapabilityMismatch].
func (p Path) Put(root, value any) (any, error) {
	value, err := normal(value)
	if err != nil {
		return nil, err
	}
	merged, ok := p.put(root, value)
	if !ok {
		return nil, fail(CapabilityMismatch, "%s cannot be %s: something else is written there", p, brief(value))
	}
	return merged, nil
}

func (p Path) put(at, value any) (any, bool) {
	object, isObject := at.(map[string]any)
	list, isList := at.([]any)
	ok := true
	switch more, merges := value.(map[string]any); {
	case len(p) == 0 && isObject && merges:
		for key, v := range more {
			if object[key], ok = (Path{}).put(object[key], v); !ok {
				break
			}
		}
		return object, ok
	case len(p) == 0:
		return value, at == nil || Equal(at, value)
	case p[0].Key != "" && p[0].Key != Each:
		if at == nil {
			object = map[string]any{}
		} else if !isObject {
			return nil, false
		}
		object[p[0].Key], ok = p[1:].put(object[p[0].Key], value)
		return object, ok
	case at != nil && !isList, p[0].Index < 0, p[0].Index > MaxIndex:
		return nil, false
	}
	list = append(list, make([]any, max(0, p[0].Index+1-len(list)))...)
	list[p[0].Index], ok = p[1:].put(list[p[0].Index], value)
	return list, ok
}

// take removes the value at a path, and returns it. What that leaves empty goes too.
func (p Path) take(at any) any {
	v := p[0].of(at)
	inner := v
	if len(p) > 1 && v != nil {
		if v = p[1:].take(inner); v == nil || !hollow(inner) {
			return v
		}
	}
	if object, ok := at.(map[string]any); ok {
		delete(object, p[0].Key)
	} else if inner != nil {
		at.([]any)[p[0].Index] = nil
	}
	return v
}

func hollow(v any) bool {
	object, isObject := v.(map[string]any)
	list, isList := v.([]any)
	return isObject && len(object) == 0 || isList && !slices.ContainsFunc(list, func(item any) bool { return item != nil })
}

// indexed reports whether the path picks an element, which an array need not have.
func (p Path) indexed() bool { return slices.ContainsFunc(p, func(s Step) bool { return s.Key == "" }) }
