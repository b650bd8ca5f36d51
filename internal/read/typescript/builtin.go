package typescript

import (
	"evidence/internal/shape"
)

// builtInType returns one of the types that the language itself declares. It
// returns nil if the reader knows none with that name and that number of arguments.
func (r *reader) builtInType(name string, args []*term, at shape.Place) *term {
	if t := r.runtimeType(name, at); t != nil {
		return t
	}

	switch len(args) {
	case 0:
		if name == "PropertyKey" {
			return plain(shape.String, at).or(shape.Number, at)
		}
	case 1:
		return r.unaryBuiltIn(name, args[0], at)
	case 2:
		return binaryBuiltIn(name, args[0], args[1], at)
	}
	return nil
}

// unaryBuiltIn returns Name<T>, or nil if the name is not known.
func (r *reader) unaryBuiltIn(name string, t *term, at shape.Place) *term {
	switch name {
	case "Array", "ReadonlyArray":
		return arrayOf(r.elementType(t, at), at)
	case "Readonly", "NoInfer":
		return t
	case "Partial":
		return makeAll(optional, t, at)
	case "Required":
		return makeAll(required, t, at)
	case "NonNullable":
		return t.without(at, shape.Null, undefined)
	}
	return nil
}

// binaryBuiltIn returns Name<T, U>, or nil if the name is not known.
func binaryBuiltIn(name string, t, u *term, at shape.Place) *term {
	switch name {
	case "Pick":
		return pick(declareKeys(commonObject(t, at), u, at), u, at)
	case "Omit":
		return omit(commonObject(t, at), u, at)
	case "Record":
		return recordOf(t, u, at)
	case "Extract":
		return extract(t, u, at)
	case "Exclude":
		return exclude(t, u, at)
	}
	return nil
}
