package shape

import (
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/finding"
)

// Children is every step that leads out of the alternative.
func (a *Alt) Children() []Field {
	if a.Type != Array {
		return a.Fields
	}
	var children []Field
	for _, name := range slices.Sorted(maps.Keys(a.Slots)) {
		f, _ := a.Child(name)
		children = append(children, f)
	}
	if a.Items != nil && a.Slots[eventmap.Each] == nil {
		f, _ := a.Child(eventmap.Each)
		children = append(children, f)
	}
	return children
}

// Walk visits the fields below s, shallow ones first, and enters each
// alternative once. It goes below a field only if visit returns true.
func Walk(s *Shape, visit func(path eventmap.Path, f Field) bool) {
	type pending struct {
		path  eventmap.Path
		shape *Shape
	}
	entered, queued := map[*Alt]bool{}, map[Identity]bool{}
	for queue := []pending{{nil, s}}; len(queue) > 0; queue = queue[1:] {
		for _, a := range queue[0].shape.Alts() {
			if entered[a] {
				continue
			}
			entered[a] = true
			for _, f := range a.Children() {
				path := queue[0].path.Child(f.Name)
				if visit(path, f) && !queued[f.Shape.Identity()] {
					queued[f.Shape.Identity()] = true
					queue = append(queue, pending{path, f.Shape})
				}
			}
		}
	}
}

// Identity is equal for shapes that are the same declaration, however they were reached.
type Identity struct {
	first **Alt
	count int
}

// Identity lets a walk remember where it has been, in constant time.
func (s *Shape) Identity() Identity {
	if alts := s.Alts(); len(alts) > 0 {
		return Identity{&alts[0], len(alts)}
	}
	return Identity{}
}

// FirstFault is the shallowest broken part of everything that s leads to, or nil.
func (s *Shape) FirstFault() *finding.Finding {
	fault := s.Fault()
	Walk(s, func(_ eventmap.Path, f Field) bool {
		if fault == nil {
			fault = f.Shape.Fault()
		}
		return fault == nil
	})
	return fault
}
