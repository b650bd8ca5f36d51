package shape

import (
	"maps"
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

// writesEmptyObject reports whether the write is of {}.
func (w Write) writesEmptyObject() bool {
	object, ok := w.Value.(map[string]any)
	return ok && len(object) == 0
}

// writesOf takes a partial value apart into the writes that would make it.
func writesOf(value any, path eventmap.Path) []Write {
	var writes []Write
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			writes = append(writes, writesOf(value[key], path.Child(key))...)
		}
	case []any:
		for i, element := range value {
			writes = append(writes, writesOf(element, path.Child(strconv.Itoa(i)))...)
		}
	}
	if writes == nil {
		return []Write{{Path: path, Constant: value != nil, Value: value}}
	}
	return writes
}

// Unmet lists what keeps a set of writes from ever making a valid message, beyond what
// [ChooseVariant] finds in the alternatives. Under
//
//	{stream?: boolean, options?: object}, and if stream is true then options is required
//
// a write of stream = true leaves options missing. A write that is no constant may be any value.
//
// The list is empty if a constant that is written is refused outright. That has a finding
// or an exception of its own, and leaves in doubt which variant is meant.
func (j Judge) Unmet(s *Shape, writes []Write) Departures {
	var message any = map[string]any{}
	var constants any = map[string]any{}
	for _, write := range writes {
		path := Lookup(s, write.Path).MapPath()
		if write.Constant {
			constants = withWrite(constants, path, write.Value)
			message = withWrite(message, path, write.Value)
		} else {
			message = withWrite(message, path, Placeholder{})
		}
	}

	// A caller may leave out a field that is bound, so a refusal counts only if the constants alone bring it on.
	certain := j.Validate(s, constants)
	var unmet Departures
	for _, d := range j.Validate(s, message).Faults() {
		isWritten := func(write Write) bool { return len(write.Path) > 0 && HasPrefix(d.Path, write.Path) }
		isConstraint := d.Kind == Disallowed && !slices.ContainsFunc(writes, isWritten)
		switch {
		case d.Kind == Missing:
			unmet = append(unmet, d)
		case !isConstraint:
			return nil
		case d.wanted != nil:
			// A limit on a whole object or list, such as its size, depends on what the caller gives.
		case slices.ContainsFunc(certain, func(other Departure) bool { return other.String() == d.String() }):
			unmet = append(unmet, d)
		}
	}
	return unmet
}

// withWrite is a copy of a partial message with a value at a path. A part that another
// write gives whole stays unknown, and so does an element that is skipped.
func withWrite(message any, path eventmap.Path, value any) any {
	if len(path) == 0 {
		isAlreadyFilled := message != nil && (Write{Value: value}).writesEmptyObject()
		if isAlreadyFilled {
			return message
		}
		return value
	}
	if message == (Placeholder{}) {
		return message
	}

	step := path[0]
	if step.Key != "" && step.Key != eventmap.Each {
		object, _ := message.(map[string]any)
		return WithKey(object, step.Key, withWrite(object[step.Key], path[1:], value))
	}

	given, _ := message.([]any)
	list := slices.Clone(given)
	var element any
	if step.Index < len(list) && list[step.Index] != (Placeholder{}) {
		element = list[step.Index]
	}
	for len(list) <= step.Index {
		list = append(list, Placeholder{})
	}
	list[step.Index] = withWrite(element, path[1:], value)
	return list
}
