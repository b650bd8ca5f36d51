//go:build live

package live

import (
	"slices"
	"testing"

	"evidence/eventmap"
	"evidence/internal/doc"
	kit "evidence/internal/testkit"
)

// session is a client on a connection that several runs share.
type session struct {
	t     *testing.T
	codec *eventmap.Codec
	write func(data []byte) error
	read  func() ([]byte, error)

	// onFrame, if set, sees each frame, so that it can answer the other side's own requests.
	onFrame func(frame object)

	turns []*turn
}

// turn is a run that has been asked for.
type turn struct {
	*eventmap.Run
	events run
}

func (s *session) send(message any) {
	s.t.Helper()
	kit.Check(s.t, s.write([]byte(doc.Compact(message))))
}

// next reads one frame, and gives it to every run.
func (s *session) next() object {
	s.t.Helper()
	data, err := s.read()
	kit.Check(s.t, err)
	for _, turn := range s.turns {
		events, err := turn.Push(data)
		kit.Check(s.t, err)
		turn.events = append(turn.events, events...)
	}
	frame, _ := kit.ParseJSON(s.t, string(data)).(object)
	if s.onFrame != nil {
		s.onFrame(frame)
	}
	return frame
}

// call sends a request that no map describes, and waits for its reply.
func (s *session) call(request object) object {
	s.t.Helper()
	s.send(request)
	for {
		if frame := s.next(); frame["id"] == request["id"] && frame["method"] == nil {
			return frame
		}
	}
}

// start sends a canonical request, and follows its run.
func (s *session) start(canonical object) *turn {
	s.t.Helper()
	request, err := s.codec.EncodeRequest(canonical)
	kit.Check(s.t, err)
	followed, err := s.codec.Follow(request)
	kit.Check(s.t, err)
	started := &turn{Run: followed}
	s.turns = append(s.turns, started)
	s.send(request.Body)
	return started
}

// awaitText reads until a run has had some text.
func (s *session) awaitText(of *turn) {
	s.t.Helper()
	for of.events.ofType("output_delta") == nil && !of.Ended() {
		s.next()
	}
}

// finish reads until a run has ended, and returns its events.
func (s *session) finish(ending *turn) run {
	s.t.Helper()
	for !ending.Ended() {
		s.next()
	}
	s.turns = slices.DeleteFunc(s.turns, func(other *turn) bool { return other == ending })
	last, err := ending.Finish()
	kit.Check(s.t, err)
	return append(ending.events, last...)
}

func (s *session) ask(canonical object) run {
	s.t.Helper()
	return s.finish(s.start(canonical))
}
