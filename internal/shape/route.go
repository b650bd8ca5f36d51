package shape

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding"
)

// Decl is a named declaration in a pinned file.
type Decl struct {
	Root string // as a definition names it: FILE#NAME
	At   Place

	// Yields marks one that leaves its bare name to a schema of the same name, as a message does to its payload.
	Yields bool
}

// BareName is the last part of a declaration's root: Pet for api.yaml#/$defs/Pet.
func (d Decl) BareName() string {
	_, fragment, _ := strings.Cut(d.Root, "#")
	return path.Base(fragment)
}

// Route is an HTTP operation that a client can call.
type Route struct {
	Method, Path string
	At           Place
	Deprecated   bool

	// MethodAt and PathAt are set where the two have lines of their own.
	MethodAt, PathAt Place

	// Request is the body, with headers and query parameters as prefixed keys.
	// It is nil when upstream says nothing.
	Request *Shape

	// LoadCallerParts is nil when upstream says nothing of them. See [Route.CallerParts].
	LoadCallerParts func() CallerParts

	// Replies is the shape of a successful reply's frames, by media type. A nil
	// shape is a media type with no schema.
	Replies map[string]*Shape

	// MayStream is set where upstream's format has no way to say that a reply is streamed.
	// Its JSON is then also the frame of any stream that a definition names.
	MayStream bool

	// LoadErrors gives the JSON bodies of its error statuses. It is nil, or gives nil, when upstream says nothing.
	LoadErrors func() *Shape

	// Fault is set when the declaration cannot be read. Method is then empty
	// if even that is not known.
	Fault *finding.Finding
}

// CookiePrefix starts the name of a cookie in [CallerParts], as in cookie:session.
const CookiePrefix = "cookie:"

// CallerParts is what a route says of a request, besides what a map can write.
// No claim is about these, but a change to one can still break the caller.
type CallerParts struct {
	// Path has one field for each parameter of the path, in order, under its bare name.
	// Any that upstream describes and the path lacks come last.
	// Its Shape is nil if upstream does not describe it.
	Path []Field

	// Credentials has the cookies, and the headers and query parameters that carry a
	// credential, under prefixed names such as header:X-Api-Key.
	Credentials []Field

	// Logins lists the ways to be let in, any one of which will do. It has one that needs
	// nothing if the route asks for none.
	Logins []Login

	BodyRequired bool

	// BodyType is the media type of the body in [Route.Request], or "" if it has none.
	BodyType string

	// Requests has what [Route.Request] would be for each media type that the route takes.
	Requests map[string]*Shape
}

// Login is one way to be let in.
type Login struct {
	Needs []string // the credentials, sorted, such as "header:X-Api-Key" and "a bearer token"
	At    Place

	Assumed bool // upstream says nothing of the route's security, so this may be no way in at all
}

// MayBeCredential reports whether a request's field has a name that some upstreams give
// to their API key, and others to an ordinary parameter. Only upstream can tell which.
func MayBeCredential(name string) bool {
	return strings.EqualFold(name, eventmap.QueryPrefix+"key")
}

// CallerParts reads those parts of the route.
func (r Route) CallerParts() CallerParts {
	if r.LoadCallerParts == nil {
		return CallerParts{}
	}
	return r.LoadCallerParts()
}

func (r Route) String() string { return r.Method + " " + r.Path }

var routeSyntax = regexp.MustCompile(`^([A-Za-z][A-Za-z-]*)\s+(/\S*)$`)

// ParseRoute reads a method and a path, as in "POST /v1/things". It reports false
// for any other text.
func ParseRoute(text string) (Route, bool) {
	match := routeSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return Route{}, false
	}
	return Route{Method: strings.ToUpper(match[1]), Path: match[2]}, true
}

// ParseTypedRoute is [ParseRoute] for the command line, where a bare path is one to POST to.
func ParseTypedRoute(text string) (Route, bool) {
	if strings.HasPrefix(text, "/") {
		return Route{Method: "POST", Path: text}, true
	}
	return ParseRoute(text)
}

// Key is the same for two routes that differ only in their parameters' names, such
// as GET /runs/{id} and GET /runs/:run.
func (r Route) Key() string {
	return r.Method + " " + eventmap.Parameter.ReplaceAllString(r.Path, "${1}{}")
}

// StreamOf is the kind of stream that a media type stands for, or "" if its body
// is not made of JSON.
func StreamOf(media string) string {
	media, _, _ = strings.Cut(strings.ToLower(media), ";")
	media = strings.TrimSpace(media)
	switch {
	case media == "text/event-stream":
		return eventmap.SSE
	case media == eventmap.EventStreamType:
		return eventmap.EventStream
	case hasAnySuffix(media, "ndjson", "jsonl", "jsonlines", "stream+json"):
		return eventmap.NDJSON
	case hasAnySuffix(media, "/json", "+json"), media == "*/*":
		return eventmap.JSON
	}
	return ""
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// Streams lists the kinds of stream that the route replies with. The first is its default. A binary
// one comes after JSON, since the map of a route that has both must stay as it was released.
func (r Route) Streams() []string {
	var streams []string
	for _, stream := range []string{eventmap.SSE, eventmap.NDJSON, eventmap.JSON, eventmap.EventStream} {
		if _, ok := r.declaredReply(stream); ok {
			streams = append(streams, stream)
		}
	}
	return streams
}

// Reply is the shape of the frames of one kind of stream. It reports false if the
// route has no such reply, and returns nil and true for one that has no schema.
func (r Route) Reply(stream string) (*Shape, bool) {
	if r.MayStream {
		stream = eventmap.JSON
	}
	return r.declaredReply(stream)
}

func (r Route) declaredReply(stream string) (*Shape, bool) {
	if stream == eventmap.JSONL {
		stream = eventmap.NDJSON
	}
	// Several media types count as JSON, and the plain one is preferred.
	if s, ok := r.Replies["application/json"]; ok && stream == eventmap.JSON {
		return s, true
	}
	for _, media := range slices.Sorted(maps.Keys(r.Replies)) {
		if StreamOf(media) == stream {
			return r.Replies[media], true
		}
	}
	return nil, false
}
