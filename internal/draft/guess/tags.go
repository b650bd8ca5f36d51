package guess

import (
	"fmt"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// tag is a constant that tells a node from the others at its path.
type tag struct {
	path   eventmap.Path
	value  any
	among  int  // how many values the path has there
	isOpen bool // no schema lists the value, and a recording has it
}

// split divides a node by its best tag, and then each part by its next. The keys that are used are left out.
//
//	{type: "text"} | {type: "end", subtype: "ok"} | {type: "end", subtype: "error"}
//
// gives text and end by type, and then end gives end/ok and end/error by subtype.
func (n *node) split(used []string) []*node {
	key, values, isOpen := n.findTag(used)
	if key == "" {
		return []*node{n}
	}
	used = append(slices.Clip(used), key)

	var parts []*node
	byValue := n.sortedBy(key, values, isOpen)
	for _, value := range values {
		part := byValue[value]
		own := tag{path: n.path.Child(key), value: value, among: len(values), isOpen: isOpen}
		part.tags = append(slices.Clip(n.tags), own)
		part.terms = append(slices.Clip(n.terms), wordsOf(fmt.Sprint(value)))
		parts = append(parts, part.split(used)...)
	}
	if rest := byValue[nil]; len(rest.seen) > 0 || len(rest.variants) > 0 && !n.goesByRecordings() {
		parts = append(parts, rest.split(used)...)
	}
	return parts
}

// goesByRecordings reports whether an open tag leads here. No schema then says which variants go
// with that tag, so only those count that the recorded objects suggest.
func (n *node) goesByRecordings() bool {
	return len(n.seen) > 0 && slices.ContainsFunc(n.tags, func(t tag) bool { return t.isOpen })
}

// wasNotSeen reports whether a variant has no tag, and each recorded object lacks a key that it requires.
func (n *node) wasNotSeen(variant *shape.Alt) bool {
	isLike := func(object map[string]any) bool {
		isLacking := func(field shape.Field) bool { return field.Required && object[field.Name] == nil }
		return !slices.ContainsFunc(variant.Fields, isLacking)
	}
	return shape.TagOf([]*shape.Alt{variant}) == "" && !slices.ContainsFunc(n.seen, isLike)
}

// findTag picks the key that best tells the node's objects apart, and lists its values.
func (n *node) findTag(used []string) (key string, values []any, isOpen bool) {
	if key := shape.TagOf(n.variants, append(slices.Clip(used), "role")...); key != "" && len(n.variants) > 1 {
		values := n.declaredValues(key)
		isShared := !slices.ContainsFunc(n.variants, func(v *shape.Alt) bool { return v.TagValues(key) == nil })
		switch {
		case n.goesByRecordings() && n.timesSeen(key) == 0:
			return key, nil, false
		case len(values) > 1 || !isShared:
			// Upstream may send an event that its schema lacks.
			isDeclared := func(value any) bool { return slices.Contains(values, value) }
			return key, append(values, slices.DeleteFunc(n.seenValues(key), isDeclared)...), false
		}
	}

	// One object may stand for all of a stream's events, with an enum of their names.
	isWholeFrame := n.parent == nil && len(used) == 0
	for _, key := range namingKeys {
		if values := n.declaredValues(key); len(values) > 1 && isWholeFrame {
			return key, values, false
		}
	}
	key = n.findOpenTag(used)
	return key, n.seenValues(key), true
}

// findOpenTag picks the usual key for a tag that the most recorded objects have, among those that no schema fixes.
// The type of an error is its code, and no tag.
func (n *node) findOpenTag(used []string) (best string) {
	if len(n.terms) > 0 && n.terms[len(n.terms)-1].hasAny(failureWords) {
		return ""
	}
	keys := tagKeys
	if n.isTagged() && n.tags[len(n.tags)-1].isOpen {
		keys = []string{"subtype"}
	}
	for _, key := range keys {
		isOpen := !slices.Contains(used, key) && n.seenValues(key) != nil && n.isSilentOn(key)
		if isOpen && n.timesSeen(key) > n.timesSeen(best) {
			best = key
		}
	}
	return best
}

func (n *node) timesSeen(key string) (count int) {
	for _, object := range n.seen {
		count += oneIf(object[key] != nil)
	}
	return count
}

// isSilentOn reports whether no variant names a constant for a key.
func (n *node) isSilentOn(key string) bool {
	return !slices.ContainsFunc(n.variants, func(variant *shape.Alt) bool {
		field, _ := variant.Field(key)
		constants, _ := field.Shape.Constants()
		return len(constants) > 0
	})
}

func (n *node) declaredValues(key string) []any {
	var values []any
	isListed := map[any]bool{}
	for _, variant := range n.variants {
		for _, value := range variant.TagValues(key) {
			if !isListed[value.V] {
				isListed[value.V] = true
				values = append(values, value.V)
			}
		}
	}
	return values
}

func (n *node) seenValues(key string) []any {
	var values []any
	for _, object := range n.seen {
		if text, ok := object[key].(string); ok && isName(text) && !slices.Contains(values, any(text)) {
			values = append(values, text)
		}
	}
	return values
}

// sortedBy groups the node's objects by their value at a key. Those that may have none are under nil.
func (n *node) sortedBy(key string, values []any, isOpen bool) map[any]*node {
	parts := map[any]*node{}
	for _, value := range append(slices.Clip(values), nil) {
		parts[value] = &node{parent: n.parent, path: n.path, tags: n.tags, terms: n.terms, source: n.source}
	}
	for _, object := range n.seen {
		isValue := func(value any) bool { return eventmap.Equal(value, object[key]) }
		if i := slices.IndexFunc(values, isValue); i >= 0 {
			parts[values[i]].seen = append(parts[values[i]].seen, object)
		} else if object[key] == nil {
			parts[nil].seen = append(parts[nil].seen, object)
		}
	}

	hasKey := func(variant *shape.Alt) bool {
		_, isField := variant.Field(key)
		return isField
	}
	isDeclared := slices.ContainsFunc(n.variants, hasKey)
	for _, variant := range n.variants {
		var own []any
		for _, value := range variant.TagValues(key) {
			own = append(own, value.V)
		}
		if isOpen && (hasKey(variant) || !isDeclared) {
			own = slices.Clone(values)
		}
		if field, _ := variant.Field(key); own == nil || isOpen && !field.Required {
			own = append(own, nil)
		}
		for _, value := range own {
			if part := parts[value]; part != nil {
				part.variants = append(part.variants, variant)
			}
		}
	}
	return parts
}

// InnerTag is a tag inside an event.
type InnerTag struct {
	Within []Test // what selects the objects that have it
	Path   eventmap.Path
	Values []any
}

// maxInnerTagDepth keeps the tags of what a frame merely repeats out of a listing.
const maxInnerTagDepth = 3

// InnerTags lists the tags below the top of the frames, such as delta.type.
func (f *Frames) InnerTags() []*InnerTag {
	var found []*InnerTag
	byPlace := map[string]*InnerTag{}
	for _, n := range f.nodes {
		for i, t := range n.tags {
			if len(t.path) == 1 || len(t.path) > maxInnerTagDepth {
				continue
			}
			outer := testsOf(n.tags[:i])
			place := fmt.Sprint(outer, t.path)
			if byPlace[place] == nil {
				byPlace[place] = &InnerTag{Within: outer, Path: t.path}
				found = append(found, byPlace[place])
			}
			if inner := byPlace[place]; !eventmap.Contains(inner.Values, t.value) {
				inner.Values = append(inner.Values, t.value)
			}
		}
	}
	return found
}

func testsOf(tags []tag) []Test {
	var tests []Test
	for _, t := range tags {
		tests = append(tests, is(t.path, t.value))
	}
	return tests
}

func is(path eventmap.Path, values ...any) Test {
	return Test{Path: path, Match: eventmap.Match{Is: values}}
}

func isNot(path eventmap.Path, values ...any) Test {
	return Test{Path: path, Match: eventmap.Match{Not: values}}
}

func isPresent(path eventmap.Path) Test { return isNot(path, nil) }

func hasType(path eventmap.Path, t shape.Type) Test {
	return Test{Path: path, Match: eventmap.Match{Types: []string{string(t)}}}
}
