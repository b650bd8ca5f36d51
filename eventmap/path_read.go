package eventmap

import "slices"

// of returns the value that one step leads to from v, or nil.
func (s Step) of(v any) any {
	if !s.isIndex() {
		object, _ := v.(map[string]any)
		return object[s.Key]
	}
	list, _ := v.([]any)
	if s.Index < 0 || s.Index >= len(list) {
		return nil
	}
	return list[s.Index]
}

// Values returns every value but null that the path leads to in v. There can be
// more than one only if the path has an [Each].
func (p Path) Values(v any) []any {
	reached, rest := wholeFrame.follow(v, p)
	if reached == nil {
		return nil
	}
	if len(rest) == 0 {
		return []any{reached}
	}

	var values []any
	list, _ := reached.([]any)
	for _, item := range list {
		values = append(values, rest[1:].Values(item)...)
	}
	return values
}

// first returns the value at the path, or nil. It takes the first element for each [Each].
func (p Path) first(v any) any {
	for _, step := range p {
		if step.isEach() {
			step = Step{Index: 0}
		}
		v = step.of(v)
	}
	return v
}

func (p Path) hasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// hasIndex reports whether the path picks one element of an array by its number.
func (p Path) hasIndex() bool { return slices.ContainsFunc(p, Step.isIndex) }

// throughLastEach is the path up to and with its last [Each]. It is nil if the path has none.
func (p Path) throughLastEach() Path {
	for i := len(p) - 1; i >= 0; i-- {
		if p[i].isEach() {
			return p[:i+1]
		}
	}
	return nil
}
