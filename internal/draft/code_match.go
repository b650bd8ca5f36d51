package draft

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/read"
	"evidence/internal/read/source"
	"evidence/internal/shape"
)

// comparedDepth is how many steps of a type's paths are compared with upstream's.
const comparedDepth = 4

// match is how well one of the user's types fits a side.
type match struct {
	root          string
	shared, total int // of its paths
	score         int
	isPartial     bool // it lacks most of the fields that upstream requires
}

// What a folder and a path count for. A path further down that upstream lacks costs nothing,
// since such faults are what verify finds.
const (
	forNeighbour   = 10
	forBound       = 4
	forSharedOnTop = 2
	forShared      = 1
	forOtherOnTop  = -2
)

// matchTypes compares each type in some files with one side. The result is in the order of the files.
func matchTypes(
	types *read.Code, files []string, use source.Use, upstream *shape.Shape, bound []eventmap.Path,
) []match {
	var matches []match
	for _, file := range files {
		for _, decl := range types.Declarations(file, use) {
			m := match{root: decl.Root}
			if found, err := types.WireType(file, strings.TrimPrefix(decl.Root, file+"#"), use); err == nil {
				m.compare(found.Shape, upstream, bound)
			}
			matches = append(matches, m)
		}
	}
	return matches
}

func (m *match) compare(own, upstream *shape.Shape, bound []eventmap.Path) {
	for _, wire := range bound {
		if len(wire) > 0 && shape.Lookup(own, wire).Declared() {
			m.score += forBound
		}
	}
	if variants := upstream.Objects(); len(variants) == 1 {
		required := slices.DeleteFunc(slices.Clone(variants[0].Fields), func(f shape.Field) bool { return !f.Required })
		isOwn := func(f shape.Field) bool { return shape.Lookup(own, eventmap.Keys(f.Name)).Declared() }
		m.isPartial = 2*len(slices.DeleteFunc(slices.Clone(required), isOwn)) > len(required)
	}

	isCounted := map[string]bool{}
	shape.Walk(own, func(wire eventmap.Path, field shape.Field) bool {
		isShared := shape.Lookup(upstream, wire).Declared()
		if !shape.IsElement(field.Name) && !isCounted[wire.String()] {
			isCounted[wire.String()] = true
			m.count(isShared, len(wire) == 1)
		}
		return isShared && len(wire) < comparedDepth
	})
}

func (m *match) count(isShared, isOnTop bool) {
	m.total++
	switch {
	case isShared && isOnTop:
		m.shared++
		m.score += forSharedOnTop
	case isShared:
		m.shared++
		m.score += forShared
	case isOnTop:
		m.score += forOtherOnTop
	}
}
