package mapgen

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// Upstream may send an event that its schema lacks and that carries nothing to bind, such as a ping. With no
// capture of it, nothing would need its exception. So that says unbound: true, and is needed for as long as
// the frames' shape lists its tags without this one.

// acceptUnbound judges such an exception.
func (j *judge) acceptUnbound(exception *adapter.Exception) {
	frames := j.surface.Frames
	if frames == nil {
		return
	}
	found := shape.Lookup(frames.Shape, exception.Path)
	tags, isClosed := found.Shape.Constants()
	listed := slices.IndexFunc(tags, func(tag shape.Value) bool { return eventmap.Equal(tag.V, exception.Value) })

	switch {
	case !found.Declared() || !isClosed:
		j.usedExceptions[exception] = true
		f := finding.New(finding.ExceptionStale, "%s list no values for %s, so it is no tag of theirs",
			frames.Label, exception.Path)
		j.report(exception.At, exceptionWire(exception), f.Fix("write the path of the frames' tag, or remove it"))
	case listed >= 0:
		j.usedExceptions[exception] = true
		j.reportStale(exception, nowDeclared, tags[listed].At)
	default:
		j.vouch(j.departureClaim(frames, exception, shape.Departure{Upstream: found.At()}), exception)
	}
}
