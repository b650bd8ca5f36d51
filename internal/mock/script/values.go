package script

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// This file reads and changes JSON values. Cases share their frames, so each change makes a copy.

// valueAt tells a null from a key that is absent.
func valueAt(root any, path eventmap.Path) (value any, isPresent bool) {
	if len(path) == 0 {
		return root, true
	}
	last := len(path) - 1
	value = shape.ValueAt(root, path)
	object, _ := shape.ValueAt(root, path[:last]).(map[string]any)
	_, hasKey := object[path[last].Name()]
	return value, hasKey || value != nil
}

func with(root any, path eventmap.Path, value any) any { return shape.EditAt(root, path, &value) }

func without(root any, path eventmap.Path) any { return shape.EditAt(root, path, nil) }

// withElement puts an element first in a list. That also catches a client that only looks there.
func withElement(root any, path eventmap.Path, element any) any {
	list, _ := shape.ValueAt(root, path).([]any)
	return with(root, path, slices.Concat([]any{element}, list))
}

// firstOf is a map's path with 0 for each *, so that it leads to one value.
func firstOf(path eventmap.Path) eventmap.Path {
	first := slices.Clone(path)
	for i, step := range path {
		if step.Key == eventmap.Each {
			first[i] = eventmap.Step{}
		}
	}
	return first
}

func has(root any, path eventmap.Path) bool {
	return len(path) > 0 && shape.ValueAt(root, firstOf(path)) != nil
}

// replaced changes the value at a map's path, if there is one.
func replaced(root any, path eventmap.Path, value any) any {
	if !has(root, path) {
		return root
	}
	return with(root, firstOf(path), value)
}

// withTexts is a copy of a value in which every string is changed.
func withTexts(value any, change func(string) string) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = withTexts(element, change)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, member := range v {
			object[key] = withTexts(member, change)
		}
		return object
	}
	return value
}

// altOf finds the alternative of a shape that describes a value. It is nil if none does.
func altOf(of *shape.Shape, value any) *shape.Alt {
	isOther := func(alt *shape.Alt) bool { return !mayBe(alt, value) }
	candidates := slices.DeleteFunc(slices.Clone(of.KnownAlts()), isOther)
	if len(candidates) == 0 {
		return nil
	}
	if len(candidates) == 1 {
		return candidates[0]
	}

	// A recorded value may have more keys than its variant allows, and still be plainly of that one.
	misfit := func(alt *shape.Alt) (weight int) {
		for _, d := range (shape.Judge{}).Validate(shape.Of(alt), value).Faults() {
			weight += weightOf(d)
		}
		return weight
	}
	weights := make([]int, len(candidates))
	for i, alt := range candidates {
		weights[i] = misfit(alt)
	}
	return candidates[slices.Index(weights, slices.Min(weights))]
}

func weightOf(d shape.Departure) int {
	const graver = 100
	if d.IsExtraKey() {
		return 1
	}
	return graver
}

// mayBe reports whether a value has an alternative's type, and none of its keys goes against a tag.
func mayBe(alt *shape.Alt, value any) bool {
	if !alt.Takes(shape.Type(eventmap.TypeOf(value))) {
		return false
	}
	object, _ := value.(map[string]any)
	for key, member := range object {
		if alt.ContradictsTag(key, member) {
			return false
		}
	}
	return true
}

// isValid holds a value to the letter of a shape, as conform --strict does.
func isValid(of *shape.Shape, value any) bool {
	return shape.Judge{}.Validate(of, value).Verdict() == shape.Yes
}

func isAmong(paths []eventmap.Path, path eventmap.Path) bool {
	return slices.ContainsFunc(paths, func(other eventmap.Path) bool { return shape.SamePath(other, path) })
}

// leadsTo reports whether a path is one of some others, or a part of one from its start.
func leadsTo(paths []eventmap.Path, path eventmap.Path) bool {
	return slices.ContainsFunc(paths, func(other eventmap.Path) bool { return shape.HasPrefix(other, path) })
}
