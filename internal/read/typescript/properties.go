package typescript

import (
	"strconv"

	"evidence/internal/shape"
)

// property returns v.name. If the code states the type of v, that also gives the type of the property.
func (r *reader) property(v *value, name string, at shape.Place) *value {
	var found *value
	switch v.kind {
	case moduleKind:
		return r.valueOfTarget(r.child(v.module, name, valueMeaning, visited{}), name, at)
	case unknownKind:
		found = unknownBecause(v.term, at)
		found.outside = v.outside.child(name)
	case recordKind:
		found = v.recordProperty(name, at)
	case listKind:
		found = v.listProperty(name)
	case schemaKind:
		found = v.schemaProperty(name, at)
	}

	if found == nil {
		found = unknownValue(at, "its property %s cannot be worked out", name)
	}
	if v.statedType != nil {
		found = found.withStatedType(indexedAccess(v.statedType, literal(name, at), at))
	}
	return found
}

// recordProperty returns a property of a record, or nil if the record certainly lacks it.
func (v *value) recordProperty(name string, at shape.Place) *value {
	found := v.entry(name)
	switch {
	case found != nil && v.isConst:
		return found.asConst()
	case found == nil && v.moreEntries != nil:
		return unknownValue(at, "%s", v.moreEntries.Why)
	}
	return found
}

// listProperty returns the item that a name such as "0" stands for, or nil if there is none.
func (v *value) listProperty(name string) *value {
	i, err := strconv.Atoi(name)
	if err != nil || i < 0 || i >= len(v.items) {
		return nil
	}
	return v.items[i].get()
}
