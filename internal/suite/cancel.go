package suite

import (
	"errors"

	"evidence/eventmap"
	"evidence/internal/mapgen"
)

// addCancelCases asks a client to check that the reply to a cancel is about the run that it cancelled.
func (s *Suite) addCancelCases() {
	if s.isServer {
		return
	}

	s.addCancelCase(s.runID, Case{
		Name:   "cancel",
		Output: true,
		check:  func(output any) error { return checkSame(output, true) },
	})
	s.addCancelCase(s.otherRunID, Case{
		Name:  "cancel answered for another run",
		Error: eventmap.ForeignRunID,
	})
}

// addCancelCase gives a case its question, in which the reply names the given run, and adds it.
func (s *Suite) addCancelCase(repliedID string, c Case) {
	c.Op = CheckCancel
	for _, needed := range []string{"route.cancel", mapgen.KindRunID} {
		if !s.hasCapability(needed) {
			s.addSkipped(c.Name, c.Op, needed)
			return
		}
	}

	// Frames may have the id at response.id, but the reply is that response itself.
	idPath := s.surface.Map.RunID.Path
	lastStep := idPath[len(idPath)-1:]
	reply, replyErr := lastStep.Put(nil, repliedID)
	_, routeErr := s.codec.Cancel(s.runID)
	if replyErr != nil || routeErr != nil {
		s.addUnbuilt(c.Name, errors.New("the cancel route does not take a run id alone"))
		return
	}

	c.Input = map[string]any{"run_id": s.runID, "reply": reply}
	s.add(c)
}
