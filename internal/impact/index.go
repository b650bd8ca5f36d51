package impact

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// changeIndex holds the changes to a surface, and finds those that concern one claim
// without a look at the others. The zero value is ready for use.
type changeIndex struct {
	all []change

	// These hold positions in all.
	byPath   map[pathKey][]int
	byKind   map[kindKey]int     // the first only
	removals map[shape.Place]int // the first only, by the old place of what is removed
}

// pathKey is the same for all the paths of one side that may lead to the same value.
type pathKey struct {
	inRequest, inError bool
	path               string
}

func pathKeyOf(path eventmap.Path, side *mapgen.Side) pathKey {
	return pathKey{inRequest: side.Request, inError: side.Error, path: shape.WithoutIndexes(path).String()}
}

// kindKey is a kind of change, and its place in the new revision.
type kindKey struct {
	kind kind
	now  shape.Place
}

func (x *changeIndex) add(c change, side *mapgen.Side) {
	if x.all == nil {
		x.byPath = map[pathKey][]int{}
		x.byKind = map[kindKey]int{}
		x.removals = map[shape.Place]int{}
	}
	position := len(x.all)
	x.all = append(x.all, c)

	path := pathKeyOf(c.path, side)
	x.byPath[path] = append(x.byPath[path], position)

	key := kindKey{kind: c.kind, now: c.now}
	if _, known := x.byKind[key]; !known {
		x.byKind[key] = position
	}
	if _, known := x.removals[c.was]; !known && c.removes() {
		x.removals[c.was] = position
	}
}

// onWayTo lists the changes at the path of a claim, and at each of its prefixes.
func (x *changeIndex) onWayTo(claim *mapgen.Claim) []change {
	path := claim.Lookup.Path
	var changes []change
	for length := range len(path) + 1 {
		for _, position := range x.byPath[pathKeyOf(path[:length], claim.Side)] {
			if c := x.all[position]; shape.HasPrefix(path, c.path) {
				changes = append(changes, c)
			}
		}
	}
	return changes
}

// find gives the first change of a kind at a place in the new revision.
func (x *changeIndex) find(k kind, now shape.Place) (change, bool) {
	position, ok := x.byKind[kindKey{kind: k, now: now}]
	if !ok {
		return change{}, false
	}
	return x.all[position], true
}

// firstRemoval gives the first change that takes away what the old revision has at one of the places.
func (x *changeIndex) firstRemoval(places []shape.Place) (change, bool) {
	var positions []int
	for _, place := range places {
		if position, ok := x.removals[place]; ok {
			positions = append(positions, position)
		}
	}
	if positions == nil {
		return change{}, false
	}
	return x.all[slices.Min(positions)], true
}
