package eventmap

import "slices"

// element is one element of an array in a frame. A binding whose fields run through
// an array fires once for each element. Take the fields calls.*.id and calls.*.name,
// and the frame
//
//	{"calls": [{"id": "a", "name": "f"}, {"id": "b", "name": "g"}]}
//
// The binding's array is calls.*. The first element reads that * as 0 in every path
// of the binding, and gives a and f. The second reads it as 1, and gives b and g.
type element struct {
	array   Path  // ends in Each, and has more of them where arrays are nested
	indexes []int // indexes[i] stands for array[i], where that is Each
}

// wholeFrame is the element of a binding with no array. It stands for no [Each].
var wholeFrame element

// arrayPath returns the path of the elements that the binding fires for, or nil if it
// fires for a whole frame. That is the longest start of a field's path that ends in [Each].
func (b *Binding) arrayPath() Path {
	var longest Path
	for _, f := range b.Fields {
		for _, w := range f.Wires() {
			if array := w.Path.throughLastEach(); len(array) > len(longest) {
				longest = array
			}
		}
	}
	return longest
}

// forEachElement calls visit for each element that an array's path leads to in a
// frame. It reports whether it met an object where an array belongs.
func forEachElement(frame any, array Path, visit func(element)) (metObject bool) {
	e := element{array: array, indexes: make([]int, len(array))}
	return e.descend(frame, 0, visit)
}

// descend goes on from v, which is the value that the first depth steps of the array's path lead to.
func (e element) descend(v any, depth int, visit func(element)) (metObject bool) {
	if depth == len(e.array) {
		visit(e)
		return false
	}
	if step := e.array[depth]; !step.isEach() {
		return e.descend(step.of(v), depth+1, visit)
	}

	switch v := v.(type) {
	case map[string]any:
		return true
	case []any:
		for i, item := range v {
			e.indexes[depth] = i
			if e.descend(item, depth+1, visit) {
				metObject = true
			}
		}
	}
	return metObject
}

// follow goes down a path from v, and reads each [Each] of the element's own array as
// the element's index. It stops early at an Each of any other array. It then returns
// that array, and the rest of the path from that Each on.
func (e element) follow(v any, p Path) (reached any, rest Path) {
	onArrayPath := true
	for i, step := range p {
		onArrayPath = onArrayPath && i < len(e.array) && e.array[i] == step
		if step.isEach() {
			if !onArrayPath {
				return v, p[i:]
			}
			step = Step{Index: e.indexes[i]}
		}
		v = step.of(v)
	}
	return v, nil
}

// passes tests the value at a path. Where the path runs through an array other than
// the element's own, it is enough that one item passes.
func (e element) passes(frame any, p Path, test Match) bool {
	reached, rest := e.follow(frame, p)
	if len(rest) == 0 {
		return test.Holds(reached)
	}
	list, _ := reached.([]any)
	return slices.ContainsFunc(list, func(item any) bool {
		return wholeFrame.passes(item, rest[1:], test)
	})
}

// firstOf returns the value at the first of some paths that has one, or nil.
func (e element) firstOf(frame any, paths ...Path) any {
	for _, path := range paths {
		reached, rest := e.follow(frame, path)
		if v := rest.first(reached); v != nil {
			return v
		}
	}
	return nil
}

// read returns a field's value from the first of its places that has one, or nil.
func (e element) read(frame any, f *Field) any {
	if v, _ := e.follow(frame, f.Path); v != nil {
		return v
	}
	for i := range f.Also {
		if v, _ := e.follow(frame, f.Also[i].Path); v != nil {
			return v
		}
	}
	return nil
}
