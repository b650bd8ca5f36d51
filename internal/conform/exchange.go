package conform

import (
	"errors"
	"io"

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
	case x.Gap == capture.ClientClosed:
		s.finishAtHangUp(x, run)
	default:
		s.addGap(x.Gap, x.Line)
	}
}

// finishAtHangUp judges a run whose client has closed the connection.
func (s *stream) finishAtHangUp(x *capture.Exchange, run replyCheck) {
	isWhole := run.finishAtHangUp()
	if !isWhole {
		s.addGap(x.Gap, x.Line)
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
		f = finding.New(finding.CheckPartial,
			"the capture is incomplete, so the end of its run is not checked: %s", gap)
	}
	s.add(f, line, shape.Place{})
}
