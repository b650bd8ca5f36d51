package conform

import (
	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// Excused reports whether the definition has already said that upstream's shape
// is wrong here, with one of the surface's exceptions or with an extension.
func Excused(definition *adapter.Definition, surface *mapgen.Surface, d shape.Departure) bool {
	for _, exception := range surface.Exceptions {
		if exceptionCovers(exception, d) {
			return true
		}
	}
	for _, extension := range definition.Extensions {
		if extensionCovers(extension, d) {
			return true
		}
	}
	return false
}

// exceptionCovers reports whether an exception adds the key or the constant that
// departs, or waives its type. None excuses a required field that is missing.
func exceptionCovers(exception *adapter.Exception, d shape.Departure) bool {
	switch {
	case exception.Route != nil:
		return false
	case d.IsExtraKey() && shape.HasPrefix(exception.Path, d.Path):
		// An exception for usage.total adds usage as well.
		return true
	case !shape.SamePath(exception.Path, d.Path):
		return false
	case exception.HasValue:
		return eventmap.Equal(exception.Value, d.Value)
	default:
		return d.Kind == shape.Mistyped
	}
}

// extensionCovers reports whether what departs is one of the adapter's own wire
// names. An extension may be a constant, a path, or a bare key at any depth.
func extensionCovers(extension adapter.Ref, d shape.Departure) bool {
	name := extension.String()
	isConstant := d.Kind == shape.Disallowed || d.Kind == shape.Untagged
	if isConstant && eventmap.Equal(name, d.Value) {
		return true
	}
	if !d.IsExtraKey() {
		return false
	}
	key := d.Path[len(d.Path)-1].Name()
	return key == name || shape.HasPrefix(extension.Path, d.Path)
}
