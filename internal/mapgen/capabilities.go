package mapgen

import (
	"slices"

	"evidence/eventmap"
)

// What a map has if it binds the body of an error status, and if it states spans.
const (
	HTTPErrorCapability = "http_error"
	SpansCapability     = "spans"
)

// How the capabilities for an event, a request's field and a further route begin.
const (
	EventPrefix   = "event."
	RequestPrefix = "request."
	RoutePrefix   = "route."
)

// listCapabilities sums up in the map what the surface can and cannot do.
func (j *judge) listCapabilities() {
	m := j.surface.Map
	for _, event := range j.Contract.Events {
		bound := slices.ContainsFunc(m.Events, func(b *eventmap.Binding) bool { return b.Type == event })
		if bound {
			m.Capabilities = append(m.Capabilities, EventPrefix+event)
		} else {
			m.Unsupported = append(m.Unsupported, event)
		}
	}
	if m.Request != nil {
		m.Capabilities = append(m.Capabilities, "request")
		for _, field := range m.Request.Fields {
			m.Capabilities = append(m.Capabilities, RequestPrefix+field.Name)
		}
	}
	for name := range m.Routes {
		m.Capabilities = append(m.Capabilities, RoutePrefix+name)
	}
	if m.RunID != nil {
		m.Capabilities = append(m.Capabilities, KindRunID)
	}
	if m.Sequence != nil {
		m.Capabilities = append(m.Capabilities, KindSequence)
	}
	if m.Links != nil {
		m.Capabilities = append(m.Capabilities, KindMatch)
	}
	if m.Spans != nil {
		m.Capabilities = append(m.Capabilities, SpansCapability)
	}
	if m.HTTPError != nil {
		m.Capabilities = append(m.Capabilities, HTTPErrorCapability)
	}
	slices.Sort(m.Capabilities)
}

// Capability names what the claim helps its surface to do, as a map does. The surface's own
// route, which a map does not list, is [KindRoute]. It is "" for a claim that serves no one capability.
func (c *Claim) Capability() string {
	switch {
	case c.Kind == KindDeparture:
		return ""
	case c.Kind == KindRoute && c.Name == "":
		return KindRoute
	case c.Kind == KindRoute:
		return RoutePrefix + c.Name
	case c.Span != nil:
		return SpansCapability
	case c.Side.Error:
		return HTTPErrorCapability
	case c.Binding != nil:
		return EventPrefix + c.Binding.Type
	case c.Kind == KindField && c.Side.Request:
		return RequestPrefix + c.Name
	case c.Kind == KindField || c.Kind == KindSet:
		return ""
	}
	return c.Kind
}
