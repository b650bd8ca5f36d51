package adapter

import (
	"cmp"
	"regexp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// surface reads one entry of a definition's surfaces.
func (p *parser) surface(entry doc.Entry) *Surface {
	p.checkName(entry.Key, entry.Line, "a surface")
	faultsBefore := len(p.Faults)
	node := p.Object(entry,
		"pin", "route", "routes", "stream", "sse", "request_schema", "event_schema",
		"run_id", "sequence", "match", "request", "events", "spans", "http_error", "exceptions",
		"code", "captures", "hosts")

	p.namedPins = nil
	p.surfacePin = cmp.Or(p.String(node.Entry("pin")), p.def.Pin)
	p.notePin(p.surfacePin, node.Entry("pin").Line)

	s := &Surface{
		Name:          entry.Key,
		Pin:           p.surfacePin,
		At:            p.At(entry.Line),
		Route:         p.route(node.Entry("route")),
		Stream:        p.Choice(node.Entry("stream"), eventmap.Streams()...),
		StreamAt:      p.At(max(node.Entry("stream").Line, entry.Line)),
		RequestSchema: p.schemas(node.Entry("request_schema")),
		EventSchema:   p.schemas(node.Entry("event_schema")),
		RunID:         p.runID(node.Entry("run_id")),
		Sequence:      p.singleFramePath(node.Entry("sequence")),
		Routes:        p.namedRoutes(node.Entry("routes")),
		Links:         p.links(node.Entry("match")),
		Code:          p.code(node.Entry("code")),
		Hosts:         p.hosts(node.Entry("hosts")),
	}
	p.captures(s, node.Entry("captures"))
	p.sse(s, node.Entry("sse"))
	s.Request = p.request(node.Entry("request"))
	for _, event := range p.Pairs(node.Entry("events")) {
		s.Events = append(s.Events, p.bindings(event)...)
	}
	s.Spans = p.spans(node.Entry("spans"))
	p.httpError(s, node.Entry("http_error"))
	for _, item := range p.List(node.Entry("exceptions")) {
		s.Exceptions = append(s.Exceptions, p.exception(item))
	}
	s.namedPins = p.namedPins

	if len(p.Faults) == faultsBefore {
		p.checkRoots(s)
		p.checkLinks(s)
		p.checkRunRules(s)
		p.checkPathFields(s)
	}
	return s
}

// sse reads the options of a stream of server-sent events into the surface.
func (p *parser) sse(s *Surface, entry doc.Entry) {
	node := p.Object(entry, "event", "done", "envelope")
	s.SSEEvent = p.singleFramePath(node.Entry("event"))
	s.SSEDone = p.Bool(node.Entry("done"))
	s.SSEEnvelope = p.Bool(node.Entry("envelope"))
	if s.SSEEnvelope && s.SSEEvent != nil {
		p.Fail(entry.Line, "remove event", "in an envelope, the event: line is already the frame's key event")
	}
	if node != nil && s.Stream != eventmap.SSE {
		p.Fail(entry.Line, "add stream: sse, or remove it", "sse is for a stream of server-sent events")
	}
}

// checkRoots checks that whatever the surface binds has somewhere to take its shape from.
func (p *parser) checkRoots(s *Surface) {
	if s.Request != nil && !s.HasRequestRoot() {
		p.failNoRequestRoot(s.Request.At.Line)
		return
	}
	if s.Code.Request != nil && !s.HasRequestRoot() {
		p.failNoRequestRoot(s.Code.Request[0].At.Line)
		return
	}
	if s.HasFrameRoot() {
		return
	}

	// A surface may do without frames, if it is only about its requests or its routes.
	marksFrames := s.RunID != nil || s.Sequence != nil || s.Links != nil
	bindsFrames := s.Events != nil || s.Spans != nil || marksFrames
	claimsNothingElse := s.RequestSchema == nil && s.Routes == nil
	if bindsFrames || s.Code.Events != nil || claimsNothingElse {
		p.Fail(s.At.Line, "give it a route or an event_schema", "the surface %s has no root", s.Name)
	}
}

func (p *parser) failNoRequestRoot(line int) {
	p.Fail(line, "give the surface a route or a request_schema", "the request has no root")
}

// route reads a method and a path. It returns nil if the entry is absent or faulty.
func (p *parser) route(entry doc.Entry) *Route {
	text := p.String(entry)
	if text == "" {
		return nil
	}
	want, ok := shape.ParseRoute(text)
	if !ok {
		p.Fail(entry.Line, "write a method and a path, as in POST /v1/chat", "%q is not a route", text)
		return nil
	}
	return &Route{Claimed: want, At: p.At(entry.Line)}
}

func (p *parser) namedRoutes(entry doc.Entry) []*Route {
	var routes []*Route
	for _, pair := range p.Pairs(entry) {
		if route := p.route(pair); route != nil {
			route.Name = pair.Key
			routes = append(routes, route)
		}
	}
	return routes
}

var pinPrefix = regexp.MustCompile(`^([A-Za-z0-9][\w.-]*):(.+)$`)

// SplitRoot separates the pin in front of a root or a file, as in "docs:guide.md". The
// pin is empty if the text names none.
func SplitRoot(text string) (pin, name string) {
	if match := pinPrefix.FindStringSubmatch(text); match != nil {
		return match[1], match[2]
	}
	return "", text
}

// root reads the name of something in a pin, which is the surface's unless another is
// named. It returns nil if the entry is absent or faulty.
func (p *parser) root(entry doc.Entry) *Root {
	pin, name := SplitRoot(p.String(entry))
	if name == "" {
		return nil
	}
	pin = cmp.Or(pin, p.surfacePin)
	p.notePin(pin, entry.Line)
	return &Root{Pin: pin, Name: name, At: p.At(entry.Line)}
}

// envelopeKey is the key, in a schema that is a mapping, of the envelope itself.
const envelopeKey = "."

// schemas reads one schema, or a list that stands for their union. Each is the name of a
// root, or a mapping that gives an envelope and the schemas of its payloads:
//
//	event_schema:
//	  .: protocol.json#Frame
//	  payload: [protocol.json#Delta, protocol.json#Final]
func (p *parser) schemas(entry doc.Entry) []Schema {
	var schemas []Schema
	for _, item := range p.Each(entry) {
		rootEntry := item
		var mounts []Mount
		if item.Value.Is(doc.Map) {
			rootEntry = item.Value.Entry(envelopeKey)
			mounts = p.mounts(item)
		}

		root := p.root(rootEntry)
		if root == nil {
			p.Fail(item.Line, "write FILE#NAME, or for an envelope {.: FRAME, payload: PAYLOAD}",
				"%s names no root", entry.Key)
			continue
		}
		schemas = append(schemas, Schema{Root: *root, Mounts: mounts})
	}
	return schemas
}

// mounts reads the payloads of an envelope. The shallowest come first, since a deeper
// one may go inside one of them.
func (p *parser) mounts(envelope doc.Entry) []Mount {
	var mounts []Mount
	for _, pair := range p.Pairs(envelope) {
		if pair.Key == envelopeKey {
			continue
		}
		if ref, ok := p.ref(pair.Key, pair.Line); ok {
			p.Require(envelope, pair.Key)
			mounts = append(mounts, Mount{Ref: ref, Schemas: p.schemas(pair)})
		}
	}
	slices.SortStableFunc(mounts, func(a, b Mount) int { return len(a.Path) - len(b.Path) })
	return mounts
}
