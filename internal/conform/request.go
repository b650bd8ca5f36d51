package conform

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/capture"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

// sentRequest is a request as a file has it.
type sentRequest struct {
	*eventmap.Request
	isBare   bool                    // it is the body alone, so nothing is known of its parameters
	fileLine func(eventmap.Path) int // of a value in its body
}

// checkRequestFile checks a file of requests in JSON: one, one on each line, or a list.
func (s *stream) checkRequestFile(file capture.Text) {
	objects := eventmap.NewFrameReader(eventmap.JSON, file)
	for {
		raw, err := objects.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		var object parsedFrame
		if err == nil {
			object = s.parseFrame(raw.Data, raw.Line, s.sent)
			err = object.err
		}
		if err != nil {
			s.addUnreadableRequest(err, raw)
			return
		}

		request, isBare := capture.AsRequest(object.value)
		body := eventmap.Keys("body")
		if isBare {
			body = nil
		}
		s.tally.taken++
		s.checkRequest(sentRequest{Request: request, isBare: isBare, fileLine: func(path eventmap.Path) int {
			return raw.Line - 1 + lineOf(object.data, slices.Concat(body, path))
		}})
	}
}

func (s *stream) addUnreadableRequest(err error, raw eventmap.Frame) {
	f := finding.New(finding.InputInvalid, "it cannot be read: %v", err)
	if refusal, isRefusal := errors.AsType[*eventmap.Error](err); isRefusal {
		f.Message = "a request must be a whole JSON object"
		f.At.Line = max(refusal.Line, raw.Line)
	}
	if _, fault := doc.Parse(".json", raw.Data); raw.Data != nil && fault != nil {
		f.Message = fault.Message
		f.At.Line = raw.Line - 1 + fault.Line
	}
	f = f.Fix("give a request's body, {method, path, headers, query, body}, or a capture that has requests")
	s.addUnreadable(f, wholeFile)
}

// lineOf is the line of a JSON text that has the value at a path, or else the nearest one around it.
func lineOf(data []byte, path eventmap.Path) int {
	node, fault := doc.Parse(".json", data)
	if fault != nil {
		return 1
	}
	line := node.Line
	for _, step := range path {
		entry := node.Entry(step.Name())
		if index, err := strconv.Atoi(step.Name()); err == nil && index >= 0 && index < len(node.Items()) {
			entry = node.Items()[index]
		}
		if entry.Value == nil {
			break
		}
		node = entry.Value
		line = entry.Line
	}
	return line
}

// checkSentRequest checks the request of an HTTP exchange, and returns it as a codec takes it.
func (s *stream) checkSentRequest(sent *capture.Request) *eventmap.Request {
	line := sent.Body.FileLine(1)
	s.secrets.line = line
	body, err := sent.ReadBody()
	if err != nil {
		s.addUnreadable(err, line)
		return nil
	}
	s.sent.Search(body)
	request, err := sent.Wire(body)

	switch {
	case !s.checksRequests():
	case err != nil && s.takesJSON():
		s.addRequestNotJSON(line)
	case err != nil:
		s.add(finding.New(finding.CheckPartial,
			"a request's body is not JSON, so it is not checked"), line, shape.Place{})
	default:
		fileLine := func(path eventmap.Path) int { return sent.Body.FileLine(lineOf(body, path)) }
		s.checkRequest(sentRequest{Request: request, fileLine: fileLine})
	}
	return request
}

func (s *stream) addRequestNotJSON(line int) {
	f := finding.New(finding.RequestInvalid, "the request's body is not JSON")
	f.Subject = "a request is not JSON"
	s.add(f, line, shape.Place{})
}

// checksRequests is false if upstream gives them no shape, and nobody has asked about them.
func (c *Checker) checksRequests() bool {
	return c.requests != nil && (!c.requests.Unknown || c.requestsOnly)
}

func (c *Checker) takesJSON() bool {
	route := c.surface.RequestRoute
	if route == nil {
		return true
	}
	bodyType := route.CallerParts().BodyType
	return bodyType == "" || shape.StreamOf(bodyType) == eventmap.JSON
}

// checkRequest holds a whole request to upstream's shape.
func (s *stream) checkRequest(request sentRequest) {
	if !s.checksRequests() {
		return
	}
	s.tally.Requests++
	inPath, isOnRoute := s.selector.PathValues(request.Request)
	if !isOnRoute {
		route := s.surface.Map.Route
		f := finding.New(finding.RequestInvalid, "the request goes to %s, and the surface's route is %s %s",
			shape.Excerpt(request.Method+" "+request.Path), route.Method, route.Path)
		s.add(f, request.fileLine(nil), shape.Place{})
	}

	flat := FlattenRequest(s.requests.Shape, request.Request, inPath)
	if object, isObject := flat.(map[string]any); isObject {
		maps.DeleteFunc(object, func(key string, _ any) bool { return s.isOtherParameter(key) })
	}
	for _, d := range s.departures(s.requests, flat) {
		isUnknowable := request.isBare && len(d.Path) > 0 && adapter.OutsideBody(d.Path)
		if !isUnknowable {
			s.addRequestDeparture(d, request)
		}
	}
}

// isOtherParameter reports whether a key is a header or a parameter that upstream does not
// declare. Every client sends some, and servers ignore them.
func (c *Checker) isOtherParameter(key string) bool {
	return shape.IsParameter(key) && !shape.Lookup(c.requests.Shape, eventmap.Keys(key)).Declared()
}

func (s *stream) addRequestDeparture(d shape.Departure, request sentRequest) {
	f := s.rateRequest(d)
	if subject := departureSubject(d); subject != unnamed {
		f.Subject = "a request: " + subject
	}
	isFirst := s.add(f, wholeFile, d.Upstream)
	if !isFirst {
		return
	}

	// Finding the line takes a parse, so it is done only for the first of a group.
	group := &s.found[len(s.found)-1]
	group.At.Line = request.fileLine(d.Path)
	if d.IsExtraKey() {
		group.Hint = joinHints(s.similarKeys(d.Path), group.Hint)
	}
	if exact := d.Path.String(); exact != group.Wire {
		group.Hint = joinHints(group.Hint, "first met at "+exact)
	}
}

// rateRequest makes the finding for a request's departure. A client is held to upstream fully. A
// server only reads requests, so one matters to it as a frame does to a client.
func (c *Checker) rateRequest(d shape.Departure) finding.Finding {
	f := invalidFrame(d)
	f.Rule = finding.RequestInvalid
	f.Message = "in a request, " + f.Message
	isWrong := d.IsFault() || d.Kind == shape.Undeclared && !d.Invited
	switch {
	case isInDoubt(d):
		return c.rateDoubt(f, d)
	case d.Invited:
		return f.Rated(finding.Warning).Fix("upstream allows more keys here, and may ignore this one")
	case d.Kind == shape.Missing && c.isBorrowed(c.requests, d):
		return f.Rated(finding.Warning).
			Fix("the shape is borrowed from %s, and this service may do without it", d.Upstream.Pin)
	case isWrong && c.requests.Writes:
		return f
	case isWrong && c.readsFromRequest(d):
		return f.Fix("the adapter uses it")
	}
	return f.Rated(finding.Warning)
}

func (c *Checker) readsFromRequest(d shape.Departure) bool {
	request := c.surface.Map.Request
	isTouched := func(path eventmap.Path) bool { return touches(d, path) }
	return request != nil && slices.ContainsFunc(request.Paths(), isTouched)
}

// similarKeys offers the keys that upstream declares beside one that it does not.
func (c *Checker) similarKeys(path eventmap.Path) string {
	parent := shape.Lookup(c.requests.Shape, path[:len(path)-1])
	if !parent.Declared() {
		return ""
	}
	key := path[len(path)-1].Name()
	declared := map[string]bool{}
	for _, object := range parent.Shape.Objects() {
		for _, field := range object.Fields {
			declared[field.Name] = true
		}
	}
	if declared[key] {
		return "another variant has that key"
	}
	if near := suggest.Nearest(key, slices.Sorted(maps.Keys(declared)), 1); near != nil {
		return suggest.DidYouMean(near)
	}
	return ""
}
