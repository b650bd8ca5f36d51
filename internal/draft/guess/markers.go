package guess

import "evidence/eventmap"

// RunID proposes where frames have the id of their run. It is nil if nothing suggests a place.
func (f *Frames) RunID() eventmap.Path {
	if path := f.commonest(runID); path != nil {
		return path
	}
	// Frames that are all alike may call it id, while that of a tagged event is more likely the event's own.
	if _, names := f.TopTag(); len(names) > 1 {
		return nil
	}
	return f.commonest(plainID)
}

// Sequence proposes where frames are numbered, or is nil.
func (f *Frames) Sequence() eventmap.Path { return f.commonest(sequence) }

// commonest is the path of a meaning in the most kinds of frame.
func (f *Frames) commonest(m meaning) eventmap.Path {
	var best eventmap.Path
	counts := map[string]int{}
	for _, n := range f.nodes {
		isInPart := len(wordsOf(n.path.String()).without(runWords)) > 0
		if n.depth() > 1 || isInPart {
			continue
		}
		if l := n.find(m, here); l != nil {
			counts[l.path.String()]++
			if counts[l.path.String()] > counts[best.String()] {
				best = l.path
			}
		}
	}
	return best
}

// TopTag is the key that names each kind of frame, with those names. It is nil if the frames are all alike.
func (f *Frames) TopTag() (eventmap.Path, []any) {
	var path eventmap.Path
	var values []any
	for _, n := range f.nodes {
		if n.parent == nil && n.isTagged() {
			path = n.tags[0].path
			values = append(values, n.tags[0].value)
		}
	}
	return path, values
}
