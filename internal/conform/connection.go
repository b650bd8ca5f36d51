package conform

import (
	"bytes"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// checkConnection checks each request on a connection, and the run that it starts.
func (s *stream) checkConnection(x *capture.Exchange) {
	runs := &capture.Runs[*runCheck]{
		Codec:  s.codec,
		Start:  func(run *eventmap.Run) *runCheck { return s.newRunCheck(run, s.secrets.line) },
		Finish: (*runCheck).finish,
	}

	hasFrames := false
	for message, err := range x.Messages {
		if err != nil {
			s.addUnreadable(err, x.Line)
			return
		}
		if message.Sent {
			s.checkSentMessage(runs, s.parseFrame(message.Data, message.Line, s.sent))
			continue
		}
		frame := s.parseFrame(message.Data, message.Line, s.received)
		if !s.requestsOnly {
			hasFrames = true
			s.checkReceived(frame, runs.Owners(frame.value))
		}
	}

	if runs.Requests == 0 && (s.codec.Shared() || s.requestsOnly) {
		s.tally.skip("a connection with other traffic alone")
		return
	}
	s.tally.taken++
	if s.requestsOnly {
		return
	}

	// How the open runs are judged depends on how the connection ended.
	var unfinished []*runCheck
	runs.Finish = func(run *runCheck) { unfinished = append(unfinished, run) }
	runs.Close()
	s.finishConnection(x, unfinished, hasFrames)
}

// finishConnection judges how the runs that were still open have ended.
func (s *stream) finishConnection(x *capture.Exchange, open []*runCheck, hasFrames bool) {
	switch {
	case x.Gap == capture.ClientClosed:
		for _, run := range open {
			s.finishAtHangUp(x, run)
		}
	case x.Gap != capture.Whole:
		s.addGap(x.Gap, x.Line)
	case !hasFrames:
		f := finding.New(finding.StreamTruncated, "the connection holds no frame")
		s.add(f, x.Line, shape.Place{})
	default:
		for _, run := range open {
			run.finish()
		}
	}
}

func (s *stream) checkSentMessage(runs *capture.Runs[*runCheck], message parsedFrame) {
	isRequest, err := runs.Send(message.value)
	isBrokenObject := message.err != nil && bytes.HasPrefix(bytes.TrimSpace(message.data), []byte("{"))
	if isBrokenObject && s.checksRequests() {
		s.addRequestNotJSON(message.line)
		return
	}
	if !isRequest {
		s.tally.OtherFrames++
		return
	}
	s.checkRequest(sentRequest{
		Request:  &eventmap.Request{Body: message.value},
		isBare:   true,
		fileLine: func(eventmap.Path) int { return message.line },
	})
	if err != nil {
		s.addUnfollowable(err, message.line)
	}
}

// addUnfollowable reports a request whose frames cannot be told from other traffic.
func (s *stream) addUnfollowable(err error, line int) {
	f := Refusal(err)
	f.Rule = finding.RequestInvalid
	s.add(f, line, shape.Place{})
}
