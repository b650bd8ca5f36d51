package python

import (
	"slices"

	"evidence/internal/shape"
)

// deprecationMarkers are the names of the one decorator, which also serves as a note in Annotated.
var deprecationMarkers = setOf("typing.deprecated", "warnings.deprecated")

// isDeprecated reports whether a field's options or its notes deprecate it. Each of these does:
//
//	a: int = Field(deprecated="Use b")
//	a: int = Field(json_schema_extra={"deprecated": True})
//	a: Annotated[int, deprecated("Use b")]
func (r *reader) isDeprecated(options fieldOptions, notes []*node) bool {
	if r.deprecates(options["deprecated"]) || slices.ContainsFunc(notes, r.noteDeprecates) {
		return true
	}

	extra := r.dereference(options["json_schema_extra"])
	return slices.ContainsFunc(extra.Parts(), func(entry *node) bool {
		key, _ := r.entryKey(entry)
		return key == "deprecated" && r.deprecates(entry.Get("value"))
	})
}

// noteDeprecates reports whether a decorator, or an argument of Annotated, is deprecated(…) or Field(deprecated=…).
func (r *reader) noteDeprecates(note *node) bool {
	name := shortName(r.calledName(note))
	if name == "pydantic.Field" {
		return r.deprecates(argumentsOf(note).named["deprecated"])
	}
	return deprecationMarkers[name]
}

// deprecates reports whether the value of the option deprecated is True, a message or deprecated(…).
func (r *reader) deprecates(option *node) bool {
	if option == nil {
		return false
	}
	value, _ := r.constant(option)
	return value == true || r.isSurely(option, shape.String) || deprecationMarkers[r.calledName(r.dereference(option))]
}
