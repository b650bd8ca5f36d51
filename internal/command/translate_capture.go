package command

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/capture/redact"
	"evidence/internal/conform"
	"evidence/internal/doc"
)

// translation decodes the runs of one capture, and writes their events as they come.
type translation struct {
	codec    *eventmap.Codec
	selector *capture.Selector
	only     *eventmap.Request // the one request whose run is wanted; nil for all
	out      io.Writer
	unread   *conform.Unread

	runs        int // that have been decoded
	others      int // exchanges that are not the surface's
	otherRoutes []string
	unstreamed  bool
	ticket      []byte // the reply to the wanted request, where the frames come on another route
}

func newTranslation(codec *eventmap.Codec, only *eventmap.Request, out io.Writer) *translation {
	return &translation{
		codec:    codec,
		selector: capture.NewSelector(codec.Surface()),
		only:     only,
		out:      out,
		unread:   conform.NewUnread(codec),
	}
}

func (t *translation) decode(in io.Reader) error {
	for x, err := range capture.Read(in) {
		if err == nil {
			err = t.decodeExchange(x)
		}
		if err != nil {
			return err
		}
	}

	switch {
	case t.runs > 0:
		return nil
	case t.unstreamed:
		return invalid("no reply in it is a stream").Fix("record a request that asks for one")
	case t.only != nil:
		return invalid("it does not hold the request of --for").Fix("leave --for out, to decode every run that it has")
	}
	return conform.NothingTaken(t.selector, t.others, t.otherRoutes)
}

func (t *translation) passOver(route string) {
	t.others++
	route = redact.New(t.codec.Surface()).Text(route)
	if !slices.Contains(t.otherRoutes, route) {
		t.otherRoutes = append(t.otherRoutes, route)
	}
}

func (t *translation) decodeExchange(x *capture.Exchange) error {
	part := t.selector.PartOf(x)
	if part.Request && !part.Reply && t.only != nil {
		t.keepTicket(x)
	}
	if !part.Reply || !part.Request && !t.wantsEvents(x) {
		t.passOver(x.Route())
		return nil
	}
	if x.Messages != nil {
		return t.decodeConnection(x)
	}

	request := t.only
	if part.Request {
		request = sentRequest(x)
		if !t.wants(request.Body) {
			return nil
		}
		if t.selector.IsUnstreamed(x, request) {
			t.unstreamed = true
			return nil
		}
	}
	t.runs++
	return withGap(t.decodeReply(x, request), x)
}

// sentRequest reads an exchange's request. One that cannot be read is for conform to report,
// and its reply can still be decoded.
func sentRequest(x *capture.Exchange) *eventmap.Request {
	body, _ := x.Request.ReadBody()
	request, _ := x.Request.Wire(body)
	return request
}

func (t *translation) keepTicket(x *capture.Exchange) {
	if t.wants(sentRequest(x).Body) {
		t.ticket, _ = io.ReadAll(io.LimitReader(x.Body, eventmap.MaxFrame))
	}
}

// wantsEvents reports whether a call for a run's frames has in its path what the wanted request was answered with.
func (t *translation) wantsEvents(x *capture.Exchange) bool {
	if t.only == nil || x.Request == nil {
		return true
	}
	for _, id := range t.selector.EventsPathValues(x.Request) {
		if !bytes.Contains(t.ticket, []byte(doc.Compact(id))) {
			return false
		}
	}
	return t.ticket != nil
}

func (t *translation) wants(body any) bool { return t.only == nil || eventmap.Equal(t.only.Body, body) }

// decodeReply decodes a stream, or the error that came in its place. The request may be nil.
func (t *translation) decodeReply(x *capture.Exchange, request *eventmap.Request) error {
	body, stream, err := t.codec.ErrorBody(x.Status, x.Body)
	if err != nil {
		return err
	}
	if stream == nil {
		failure, err := t.codec.DecodeError(x.Status, body)
		if err != nil {
			return atLine(err, x.Line)
		}
		return writeJSONLine(t.out, failure)
	}

	run := t.codec.NewRun()
	if request != nil {
		run, err = t.codec.Follow(request)
		if err != nil {
			return err
		}
	}
	decoding := t.newDecoding(run)
	frames := t.codec.Surface().NewFrameReader(stream)
	for decoding.err == nil {
		frame, err := frames.Next()
		if errors.Is(err, io.EOF) {
			decoding.finish()
			break
		}
		if refusal, isRefusal := errors.AsType[*eventmap.Error](err); isRefusal {
			refusal.Line = x.Body.FileLine(refusal.Line)
		}
		if err != nil {
			return err
		}
		decoding.push(frame.Data, x.Body.FileLine(frame.Line))
	}
	return decoding.err
}

// decodeConnection decodes each run that is wanted. Those that overlap come out as they came in, mixed.
func (t *translation) decodeConnection(x *capture.Exchange) error {
	runsBefore := t.runs
	isWanted := t.only == nil
	var failure error
	runs := &capture.Runs[*decoding]{
		Codec: t.codec,
		Start: func(run *eventmap.Run) *decoding {
			d := t.newDecoding(run)
			d.isMuted = !isWanted
			if isWanted {
				t.runs++
			} else {
				run.Observe = nil
			}
			return d
		},
		Finish: func(d *decoding) {
			d.finish()
			failure = cmp.Or(failure, d.err)
		},
	}

	for message, err := range x.Messages {
		if err != nil {
			return err
		}
		value, _ := eventmap.ParseJSON(message.Data) // a run that owns what is not JSON refuses it
		if message.Sent {
			isWanted = t.wants(value)
			_, err := runs.Send(value)
			if err != nil && isWanted {
				return atLine(err, message.Line)
			}
			continue
		}
		owners := runs.Owners(value)
		if owners == nil && conform.MayBeAnyones(t.codec, value) {
			t.unread.Disown(message.Line)
		}
		for _, d := range owners {
			d.push(message.Data, message.Line)
		}
	}
	runs.Close()

	if t.runs == runsBefore {
		t.passOver("a connection with other traffic alone")
		return nil
	}
	if t.only != nil && failure == nil {
		return nil // what became of the other runs is no matter
	}
	return withGap(failure, x)
}

// withGap says that a recording is incomplete, in place of the error that follows from that.
func withGap(err error, x *capture.Exchange) error {
	if x.Gap == capture.Whole || err != nil && eventmap.CodeOf(err) != eventmap.StreamTruncated {
		return err
	}
	message := "the capture is incomplete: " + string(x.Gap)
	return &eventmap.Error{Code: eventmap.StreamTruncated, Message: message, Line: x.Line}
}

// atLine gives an error of eventmap's a line, since a run or an encoder is given values and does not know theirs.
func atLine(err error, line int) error {
	if refusal, isRefusal := errors.AsType[*eventmap.Error](err); isRefusal {
		refusal.Line = line
	}
	return err
}
