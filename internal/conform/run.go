package conform

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/capture/redact"
)

// parsedFrame is a frame or a message.
type parsedFrame struct {
	data  []byte
	value any
	err   error // why it is not JSON
	line  int
}

// parseFrame first looks for credentials, so that no finding can show one.
func (s *stream) parseFrame(data []byte, line int, searcher *redact.Stream) parsedFrame {
	s.secrets.line = line
	searcher.Search(data)
	frame := parsedFrame{data: data, line: line}
	frame.value, frame.err = eventmap.ParseJSON(frame.data)
	return frame
}

// replyCheck takes the frames of one reply's body.
type replyCheck interface {
	take(frame parsedFrame)
	finish()
	finishAtHangUp() (isWhole bool)
}

// newReplyCheck starts on a body that begins at a line. The request may be nil.
func (s *stream) newReplyCheck(request *eventmap.Request, line int) replyCheck {
	if !s.codec.Shared() {
		return s.newRunCheck(s.codec.NewRun(), line)
	}
	if request != nil {
		run, err := s.codec.Follow(request)
		if err == nil {
			return s.newRunCheck(run, line)
		}
		s.addUnfollowable(err, line)
	}
	return s.newUnattributed(line)
}

// checkReceived checks a frame, and pushes it to the runs that own it.
func (s *stream) checkReceived(frame parsedFrame, owners []*runCheck) {
	if len(owners) == 0 && frame.err == nil && !MayBeAnyones(s.codec, frame.value) {
		s.tally.OtherFrames++
		return
	}
	failed := s.checkFrame(frame)
	if len(owners) == 0 && !failed {
		s.unread.Disown(frame.line)
	}
	for _, run := range owners {
		run.push(frame, failed)
	}
}

// runCheck holds the frames of one run to the rules that span them.
type runCheck struct {
	*stream
	run    *eventmap.Run
	failed bool
	later  *laterFaults // nil unless the check is thorough
	order  *orderCheck
	line   int // of its latest frame
}

func (s *stream) newRunCheck(run *eventmap.Run, line int) *runCheck {
	r := &runCheck{stream: s, run: run, line: line, order: s.newOrderCheck()}
	run.Observe = func(b *eventmap.Binding, payload map[string]any) {
		s.Coverage.add(s.definedAs(b), payload)
		s.unread.Observe(b, payload)
		r.order.observe(b)
	}
	// On a shared connection, what follows the end of a run is no fault of that run's.
	if s.Thorough && !s.codec.Shared() {
		var err error
		r.later, err = s.newLaterFaults()
		if err != nil {
			s.addUnreadable(err, line)
		}
	}
	return r
}

func (r *runCheck) take(frame parsedFrame) {
	var owners []*runCheck
	if r.run.Owns(frame.value) {
		owners = append(owners, r)
	}
	r.checkReceived(frame, owners)
}

// push takes the run's next frame, given whether the check of its shape has found it wrong.
func (r *runCheck) push(frame parsedFrame, frameFailed bool) {
	r.line = frame.line
	if !r.codec.Shared() || !r.ended() {
		r.order.push(frame)
	}
	for _, err := range r.faults(frame) {
		alreadyExplained := frameFailed && eventmap.CodeOf(err) == eventmap.InvalidRequest
		if !alreadyExplained {
			r.addRefusal(err, r.refusalSubject(err, frame.data), frame.line)
		}
	}
}

// faults pushes a frame to the run. Unless the check is thorough, a run is
// judged only up to its first fault, since the others may follow from that one.
func (r *runCheck) faults(frame parsedFrame) []error {
	var later []error
	if r.later != nil {
		later = r.later.push(frame.data)
	}
	if r.failed {
		return later
	}

	_, first := r.run.Push(frame.data)
	if first == nil {
		if r.unread.MayHaveLost() {
			r.unread.Search(frame.value, frame.line)
		}
		return nil
	}
	r.failed = true
	isRepeat := func(err error) bool { return eventmap.CodeOf(err) == eventmap.CodeOf(first) }
	return append([]error{first}, slices.DeleteFunc(later, isRepeat)...)
}

func (r *runCheck) ended() bool { return r.run.Ended() }

// finish judges the end of a run that has no more frames.
func (r *runCheck) finish() {
	r.checkEnd()
	r.order.finish(r.line)
}

// finishAtHangUp is [runCheck.finish] for a client that has closed the connection, as it may once it has the
// terminal frame. It reports false if upstream may have had more to send: that frame, or one that closes a span.
func (r *runCheck) finishAtHangUp() (isWhole bool) {
	if !r.ended() {
		return false
	}
	r.checkEnd()
	return r.order.leftOpen() == nil
}

// checkEnd reports a run that has not ended, or whose last events break the contract.
func (r *runCheck) checkEnd() {
	var err error
	switch {
	case !r.failed:
		_, err = r.run.Finish()
	case r.later != nil:
		err = r.later.end()
	}
	if err != nil && r.codec.BindsTerminal() {
		r.addRefusal(err, endSubject(err), r.line)
	}
}
