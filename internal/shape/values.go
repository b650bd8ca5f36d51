package shape

import (
	"maps"
	"slices"

	"evidence/eventmap"
)

// This file has ways to read and change a JSON value. Values are shared, so each change makes a copy.

// EditAt is a copy of a value with another at a path, or with that key removed if the other is nil.
// If the value has no such place, it stays as it is.
func EditAt(value any, path eventmap.Path, other *any) any {
	if len(path) == 0 {
		return *other
	}
	name := path[0].Name()
	isLast := len(path) == 1
	removes := isLast && other == nil

	switch parent := value.(type) {
	case map[string]any:
		if removes {
			return WithoutKey(parent, name)
		}
		if child, present := parent[name]; present || isLast {
			return WithKey(parent, name, EditAt(child, path[1:], other))
		}
	case []any:
		index, isIndex := parseIndex(name)
		if isIndex && index < len(parent) && !removes {
			list := slices.Clone(parent)
			list[index] = EditAt(parent[index], path[1:], other)
			return list
		}
	}
	return value
}

// ValueAt follows a path in which an index is a key of digits. It gives nil if the path leads nowhere.
func ValueAt(value any, path eventmap.Path) any {
	for _, step := range path {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		index, isIndex := parseIndex(step.Name())

		value = object[step.Name()]
		if isIndex && index < len(list) {
			value = list[index]
		}
	}
	return value
}

// DeepCopy is a value that shares nothing with the given one, as plain JSON.
func DeepCopy(value any) any {
	copied, _ := eventmap.Path{}.Put(nil, value) // it fails only for what JSON cannot carry
	return copied
}

// copyOf is a copy of an object's top level. It is empty for any other value.
func copyOf(object any) map[string]any {
	clone := map[string]any{}
	original, _ := object.(map[string]any)
	maps.Copy(clone, original)
	return clone
}

// WithKey is a copy of an object, with a value under a key.
func WithKey(object any, key string, value any) map[string]any {
	clone := WithoutKey(object, key)
	clone[key] = value
	return clone
}

// WithoutKey is a copy of an object, without a key.
func WithoutKey(object any, key string) map[string]any {
	clone := copyOf(object)
	delete(clone, key)
	return clone
}
