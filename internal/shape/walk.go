package shape

import (
	"evidence/eventmap"
	"evidence/internal/finding"
)

// Identity is equal for shapes that are the same declaration, however they were
// reached. Such shapes share one list of alternatives, so its address and its
// length identify them. All shapes that no value fits have the same identity.
type Identity struct {
	first **Alt
	count int
}

// Identity lets a walk remember where it has been, in constant time.
func (s *Shape) Identity() Identity {
	if alts := s.Alts(); len(alts) > 0 {
		return Identity{first: &alts[0], count: len(alts)}
	}
	return Identity{}
}

// Walk visits the fields and elements below s, shallow ones first. It goes below
// a field only if visit returns true.
//
// It enters each alternative once, by the shortest path, and so ends on a recursive
// shape. For Node = {id: string, children: [Node]} it visits id, children and
// children.*, and stops there.
func Walk(s *Shape, visit func(path eventmap.Path, f Field) bool) {
	type pending struct {
		path  eventmap.Path
		shape *Shape
	}
	queue := []pending{{shape: s}}
	queued := map[Identity]bool{}
	entered := map[*Alt]bool{}

	for len(queue) > 0 {
		parent := queue[0]
		queue = queue[1:]

		for _, alt := range parent.shape.Alts() {
			if entered[alt] {
				continue
			}
			entered[alt] = true

			for _, child := range alt.Children() {
				path := parent.path.Child(child.Name)
				if !visit(path, child) {
					continue
				}
				identity := child.Shape.Identity()
				if !queued[identity] {
					queued[identity] = true
					queue = append(queue, pending{path: path, shape: child.Shape})
				}
			}
		}
	}
}

// FirstFault is the finding of the shallowest broken part of everything that s
// leads to, or nil if nothing is broken.
func (s *Shape) FirstFault() *finding.Finding {
	fault := s.Fault()
	Walk(s, func(_ eventmap.Path, field Field) bool {
		if fault == nil {
			fault = field.Shape.Fault()
		}
		return fault == nil
	})
	return fault
}
