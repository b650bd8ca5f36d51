package conform

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// checkExchange checks one exchange, if it is the surface's. It looks for credentials in any.
func (s *stream) checkExchange(x *capture.Exchange) {
	s.secrets.line = x.Line
	s.sent = s.redactor.NewStream()
	s.received = s.redactor.NewFrameStream()
	s.redactor.Header(x.Header)
	if x.Request != nil {
		s.redactor.Header(x.Request.Header)
		s.redactor.Address(x.Request.URL)
	}

	part := s.selector.PartOf(x)
	if part.Any() && x.Request != nil {
		s.tally.rememberHost(x.Request.URL.Hostname())
	}
	switch {
	case s.requestsOnly && x.Bare:
		s.checkRequestFile(x.Body)
	case !part.Any():
		s.tally.skip(s.redactor.Text(x.Route()))
		s.searchForSecrets(x)
	case x.Messages != nil:
		s.checkConnection(x)
	default:
		s.checkHTTP(x, part)
	}
}

func (s *stream) checkHTTP(x *capture.Exchange, part capture.Part) {
	request := s.For
	if part.Request {
		request = s.checkSentRequest(x.Request)
	}
	if part.Request || !s.requestsOnly {
		s.tally.taken++
	}

	switch {
	case s.requestsOnly || !part.Reply:
		s.searchForSecrets(x)
	case x.Gap == capture.NoBody:
		s.addGap(x.Gap, x.Line)
	case part.Request && s.selector.IsUnstreamed(x, request):
		s.tally.Unstreamed++
		s.searchForSecrets(x)
	default:
		s.checkReply(x, request)
	}
}

// checkReply checks a stream, or the error that came in its place. The request may be nil.
func (s *stream) checkReply(x *capture.Exchange, request *eventmap.Request) {
	body, frames, err := s.codec.ErrorBody(x.Status, x.Body)
	switch {
	case err != nil:
		s.addUnreadable(err, x.Body.FileLine(1))
	case frames == nil:
		s.redactor.NewStream().Search(body)
		s.checkHTTPError(body, x.Body.FileLine(1))
		s.addGap(x.Gap, x.Line)
	default:
		s.checkFrames(x, s.surface.Map.NewFrameReader(frames), request)
	}
}

// checkFrames holds each frame of a reply to upstream's shape, and all of them together to the rules of a run.
func (s *stream) checkFrames(x *capture.Exchange, frames *eventmap.FrameReader, request *eventmap.Request) {
	run := s.newReplyCheck(request, x.Line)
	count := 0
	isAnyJSON := false
	for {
		raw, err := frames.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			s.addReaderFault(err, x)
			return
		}
		count++
		frame := s.parseFrame(raw.Data, x.Body.FileLine(raw.Line), s.received)
		isAnyJSON = isAnyJSON || frame.err == nil
		run.take(frame)
	}

	switch {
	case count == 0 && x.Gap != capture.Whole:
		s.addGap(x.Gap, x.Line)
	case !isAnyJSON:
		s.addNoFrames(x)
	case x.Gap == capture.Whole:
		run.finish()
	case x.Gap != capture.ClientClosed || !run.ended():
		s.addGap(x.Gap, x.Line) // a client may well hang up once it has the terminal frame
	}
}

// addReaderFault reports why no more frames can be read.
func (s *stream) addReaderFault(err error, x *capture.Exchange) {
	refusal, isRefusal := errors.AsType[*eventmap.Error](err)
	switch {
	case !isRefusal:
		s.addUnreadable(err, x.Body.FileLine(1))
	case refusal.Code == eventmap.StreamTruncated && x.Gap != capture.Whole:
		s.addGap(x.Gap, x.Line)
	default:
		refusal.Line = x.Body.FileLine(refusal.Line)
		s.addRefusal(err, readerSubject(err), refusal.Line)
	}
}

func (s *stream) addNoFrames(x *capture.Exchange) {
	if x.Bare {
		f := finding.New(finding.StreamTruncated, "the file holds no %s frame", s.surface.Map.Stream)
		s.add(f.Fix("a capture is %s", capture.Forms), wholeFile, shape.Place{})
		return
	}
	f := finding.New(finding.StreamTruncated, "the reply holds no %s frame", s.surface.Map.Stream)
	f.Subject = "a reply holds no frame"
	s.add(f, x.Body.FileLine(1), shape.Place{})
}

// addGap reports that a recording is incomplete. If the client chose to stop, upstream is not at fault.
func (s *stream) addGap(gap capture.Gap, line int) {
	if gap == capture.Whole {
		return
	}
	f := finding.New(finding.StreamTruncated, "the capture is incomplete: %s", gap).Fix("record it again, or remove it")
	f.Code = string(eventmap.StreamTruncated)
	f.Subject = "the capture is incomplete"
	if gap == capture.ClientClosed {
		f = finding.New(finding.CheckPartial, "the capture is incomplete, so the end of its run is not checked: %s", gap)
	}
	s.add(f, line, shape.Place{})
}

// checkConnection checks each request on a connection, and the run that it starts.
func (s *stream) checkConnection(x *capture.Exchange) {
	var unfinished []*runCheck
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

	runs.Finish = func(run *runCheck) { unfinished = append(unfinished, run) }
	runs.Close()
	s.finishConnection(x, unfinished, hasFrames)
}

// finishConnection judges how the runs that were still open have ended.
func (s *stream) finishConnection(x *capture.Exchange, open []*runCheck, hasFrames bool) {
	isGoing := func(run *runCheck) bool { return !run.ended() }
	switch {
	case x.Gap == capture.ClientClosed && !slices.ContainsFunc(open, isGoing):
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
