package impact

import (
	"fmt"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// changedReplies reports the media types that the route of the frames has lost or gained.
func (s *surface) changedReplies() []candidate {
	before, after := s.before.FrameRoute, s.after.FrameRoute
	if before == nil || after == nil || !s.hasFramesAtBoth() {
		return nil
	}
	side := &mapgen.Side{Label: after.String()}
	at := location{was: before.At, now: after.At}
	oldTypes := mediaTypes(before.Replies)
	newTypes := mediaTypes(after.Replies)

	var candidates []candidate
	add := func(name string, severity finding.Severity, hint, format string, args ...any) {
		c := change{kind: kind{name: name}, location: at, says: fmt.Sprintf(format, args...), hint: hint}
		candidates = append(candidates, s.report(c, side, s.after.At, severity))
	}

	if lost := namesMissing(oldTypes, newTypes); lost != nil {
		severity := finding.Note
		if s.losesItsReply() {
			severity = finding.Error
		}
		add("reply removed", severity, "", "no longer replies with %s", strings.Join(lost, " or "))
	}
	if gained := namesMissing(newTypes, oldTypes); gained != nil {
		add("reply added", finding.Note, "", "may now reply with %s", strings.Join(gained, " or "))
	}

	// Without a stream in the definition, the map follows the route's first.
	oldStream, newStream := s.before.Map.Stream, s.after.Map.Stream
	_, stillOffered := after.Reply(oldStream)
	if oldStream != newStream && stillOffered && !s.after.Unbound() {
		hint := fmt.Sprintf("add stream: %s to the surface, to keep it as it is", oldStream)
		add("stream changed", finding.Error, hint, "the map would now be for %s, and not for %s", newStream, oldStream)
	}
	return candidates
}

func (s *surface) hasFramesAtBoth() bool { return s.before.Frames != nil && s.after.Frames != nil }

// losesItsReply reports whether the route no longer has the reply that the surface was about.
func (s *surface) losesItsReply() bool {
	before, after := s.before.FrameRoute, s.after.FrameRoute
	_, had := before.Reply(s.before.Map.Stream)
	_, has := after.Reply(s.before.Map.Stream)
	if had {
		return !has
	}
	// No map reads such a reply, but a surface with no bindings stands for code that does.
	return (s.after.Unbound() || s.after.Code.Events != nil) && before.Streams() == nil
}

// comparableFrames gives the shapes of the surface's frames at both revisions. A route may have
// several replies, and each is compared only with itself. It reports false if there is no such pair.
func (s *surface) comparableFrames() (before, after *shape.Shape, ok bool) {
	if !s.hasFramesAtBoth() {
		return nil, nil, false
	}
	before, after = s.before.Frames.Shape, s.after.Frames.Shape
	if s.after.EventSchema != nil || s.before.FrameRoute == nil || s.after.FrameRoute == nil {
		return before, after, true
	}

	stream := s.before.Map.Stream
	oldReply, had := s.before.FrameRoute.Reply(stream)
	newReply, has := s.after.FrameRoute.Reply(stream)
	if newReply != nil && stream != s.after.Map.Stream {
		after = newReply
	}
	if oldReply == nil && newReply != nil {
		before = shape.Plain(shape.Any, before.At()) // with no schema, it was not known to be an object
	}
	return before, after, had && has
}
