package python

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"evidence/internal/shape"
)

func (r *reader) isEnum(n *node) bool {
	return n.Is("class_definition") && r.hierarchyOf(n).isEnum()
}

// readEnum returns the union of an enum's values.
func (r *reader) readEnum(class *node) *shape.Shape {
	var members []*shape.Shape
	for _, attribute := range r.attributesOf(class) {
		isMember := !strings.HasPrefix(attributeName(attribute), "_") && attribute.Get("right") != nil
		if isMember {
			members = append(members, shape.Of(r.enumValue(class, attribute)...))
		}
	}

	if members == nil {
		return shape.Unresolved(r.at(class), "the enum has no members")
	}
	return shape.Union(members...)
}

// enumValue returns what one member of an enum is on the wire.
func (r *reader) enumValue(class, member *node) []*shape.Alt {
	if v, ok := r.constant(member.Get("right")); ok {
		return r.constantValue(v, member)
	}
	if v, ok := r.autoValue(class, member); ok {
		return r.constantValue(v, member)
	}
	return r.unknownValue(member)
}

// autoValue returns the value that auto() gives to a member, where that is sure.
// In a StrEnum, UP = auto() is "up". In other enums the members count from 1.
func (r *reader) autoValue(class, member *node) (any, bool) {
	h := r.hierarchyOf(class)
	if r.mayRedefineAuto(h) || !r.isAuto(member) {
		return nil, false
	}
	if h.inherits("enum.StrEnum") {
		return strings.ToLower(attributeName(member)), true
	}
	if h.inherits("builtins.str") {
		return nil, false
	}

	count, ok := r.autoCountsOf(class)[member]
	return json.Number(strconv.Itoa(count)), ok
}

// autoCountsOf numbers an enum's members from 1. The count goes on from the last
// value, so positions give it only if no value is written out. If one is, the result is empty.
func (r *reader) autoCountsOf(class *node) map[*node]int {
	if known := r.autoCounts[class]; known != nil {
		return known
	}

	counts := map[*node]int{}
	for i, member := range r.attributesOf(class) {
		if !r.isAuto(member) {
			clear(counts)
			break
		}
		counts[member] = i + 1
	}
	r.autoCounts[class] = counts
	return counts
}

func (r *reader) isAuto(member *node) bool {
	return r.calledName(member.Get("right")) == "enum.auto"
}

// mayRedefineAuto reports whether an enum or an ancestor may make its values in a way of its own.
func (r *reader) mayRedefineAuto(h *hierarchy) bool {
	if h.hasUnknownBase() {
		return true
	}
	return slices.ContainsFunc(h.classes, func(class *node) bool {
		names := r.scopes[class].names
		return names["_generate_next_value_"] != nil || names["__new__"] != nil
	})
}
