package capture

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"evidence/eventmap"
)

// Selector tells which exchanges are a surface's.
type Selector struct {
	// Hosts, if set, are the only ones whose exchanges it takes, where a capture names the host.
	Hosts []string

	// OnlyStreams says that upstream declares no reply of the route that is one JSON document.
	OnlyStreams bool

	surface        *eventmap.Surface
	request, reply *Route // nil where the surface has no route
}

// Route is one of a surface's, ready to be matched.
type Route struct {
	*eventmap.Route
	Template *eventmap.Template
}

// NewRoute prepares a route of a map. It is nil for none.
func NewRoute(r *eventmap.Route) *Route {
	if r == nil {
		return nil
	}
	return &Route{Route: r, Template: eventmap.NewTemplate(r.Path)}
}

func (r *Route) String() string { return r.Method + " " + r.Path }

// Match reports whether a request goes to the route, and gives the values of its parameters.
func (r *Route) Match(method string, address *url.URL) (values map[string]string, matches bool) {
	if r == nil || r.Method != method {
		return nil, false
	}
	return r.Template.Match(address.EscapedPath())
}

func (r *Route) takes(request *Request) bool {
	_, matches := r.Match(request.Method, request.URL)
	return matches
}

// NewSelector makes the selector of a surface.
func NewSelector(surface *eventmap.Surface) *Selector {
	s := &Selector{surface: surface, request: NewRoute(surface.Route)}
	s.reply = s.request
	if events := surface.Routes[eventmap.EventsRoute]; events != nil {
		s.reply = NewRoute(events)
	}
	return s
}

// Part is what of an exchange is the surface's. With a separate route for the
// events, one exchange has the request and another the frames.
type Part struct {
	Request, Reply bool
}

// Any reports whether the exchange is the surface's at all.
func (p Part) Any() bool { return p.Request || p.Reply }

// PartOf goes by an exchange's route. One that names none is taken at the user's word. A surface
// with no route takes any, except that one on a shared connection takes no plain HTTP.
func (s *Selector) PartOf(x *Exchange) Part {
	isConnection := x.Messages != nil
	switch {
	case x.Foreign, isRedirect(x.Status):
		return Part{}
	case x.Request == nil:
		return Part{Request: isConnection, Reply: true}
	case s.isOtherHost(x.Request):
		return Part{}
	case s.reply == nil:
		takes := isConnection || s.surface.Links == nil
		return Part{Request: takes, Reply: takes}
	}

	part := Part{Request: s.request.takes(x.Request), Reply: s.reply.takes(x.Request)}
	if part.Request && x.Status >= http.StatusBadRequest {
		part.Reply = true // the run ends here, and has no events to ask for
	}
	return part
}

func (s *Selector) isOtherHost(request *Request) bool {
	isListed := func(host string) bool {
		return strings.EqualFold(host, request.URL.Host) || strings.EqualFold(host, request.URL.Hostname())
	}
	return s.Hosts != nil && request.URL.Host != "" && !slices.ContainsFunc(s.Hosts, isListed)
}

// isRedirect reports whether the client will ask again elsewhere, which is then an exchange of its own.
func isRedirect(status int) bool {
	return status >= http.StatusMultipleChoices && status < http.StatusBadRequest
}

// RedirectRemark is what a message says after a route, if that was skipped for its status.
func RedirectRemark(status int) string {
	if isRedirect(status) {
		return " (redirected with " + strconv.Itoa(status) + ")"
	}
	return ""
}

// Wanted words what the selector takes, for a message.
func (s *Selector) Wanted() string {
	if s.Hosts != nil {
		return s.wantedRoutes() + " at " + strings.Join(s.Hosts, " or ")
	}
	return s.wantedRoutes()
}

func (s *Selector) wantedRoutes() string {
	switch {
	case s.reply == nil:
		return "a connection with the surface's request"
	case s.request == nil || s.request == s.reply:
		return s.reply.String()
	}
	return s.request.String() + " or " + s.reply.String()
}

// PathValues gives what a request's path has for each parameter of the surface's route.
// It reports false if the request goes elsewhere.
func (s *Selector) PathValues(request *eventmap.Request) (map[string]string, bool) {
	if s.request == nil || request.Path == "" {
		return nil, true
	}
	values, matches := s.request.Template.Match(request.Path)
	return values, matches && (request.Method == "" || request.Method == s.request.Method)
}

// EventsPathValues gives what a request's path has for each parameter of the route of the frames.
func (s *Selector) EventsPathValues(request *Request) map[string]string {
	values, _ := s.reply.Template.Match(request.URL.EscapedPath())
	return values
}
