package mock

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// streamSwitch is a key of a request that is true to ask for a stream.
type streamSwitch struct {
	path eventmap.Path
	// unset is what upstream takes it to be if it is left out, or nil if it does not say.
	unset any
}

// switchesOf finds the keys by which the surface's requests ask for a stream.
func switchesOf(surface *mapgen.Surface, streamField string) (switches []streamSwitch) {
	side := surface.RequestSide()
	if side == nil {
		return nil
	}
	for _, path := range switchPaths(surface.Map, side.Shape, streamField) {
		switches = append(switches, streamSwitch{path: path, unset: defaultAt(side.Shape, path)})
	}
	return switches
}

// switchPaths takes the request's field for the contract's own switch, or the key of the usual name. Failing
// those, it takes the map's constants at the top.
func switchPaths(surface *eventmap.Surface, requests *shape.Shape, streamField string) (paths []eventmap.Path) {
	if surface.Request != nil {
		for _, field := range surface.Request.Fields {
			if field.Name == streamField {
				paths = append(paths, field.Path)
			}
		}
	}
	if paths != nil {
		return paths
	}
	if usual := eventmap.Keys(capture.UsualSwitch); shape.Lookup(requests, usual).Declared() {
		return []eventmap.Path{usual}
	}
	isNested := func(path eventmap.Path) bool { return len(path) > 1 }
	return slices.DeleteFunc(capture.StreamSwitches(surface), isNested)
}

func defaultAt(s *shape.Shape, path eventmap.Path) any {
	last := len(path) - 1
	for _, object := range shape.Lookup(s, path[:last]).Shape.Objects() {
		if field, ok := object.Field(path[last].Name()); ok && field.Default != nil {
			return field.Default.V
		}
	}
	return nil
}

// asksForStream reads a request's switch. If neither that nor upstream says, a stream is given only where
// there is no other kind of reply.
func (m *Mock) asksForStream(body any, hasWhole bool) bool {
	for _, s := range m.switches {
		for _, value := range []any{shape.ValueAt(body, s.path), s.unset} {
			if isOn, isSaid := value.(bool); isSaid {
				return isOn
			}
		}
	}
	return m.switches == nil || !hasWhole
}
