package script

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// errorStatuses are one of each sort that clients treat differently.
var errorStatuses = []int{
	http.StatusBadRequest, http.StatusUnauthorized, http.StatusTooManyRequests, http.StatusInternalServerError,
}

const failureDetail = "the mock fails on purpose"

func (p *Play) addFailures() {
	s := p.script
	if !s.IsConnection() {
		p.addStatuses()
	}
	p.addCuts()
	for _, k := range s.kinds {
		switch {
		case !k.isBoundTo(is(s.failure)):
		case p.isWhole:
			p.addFailedDocument(k)
		default:
			p.addFailureFrame(k)
		}
	}
}

// addFailedDocument is for a failure that the map tells by a constant, which a reply in one piece has too.
func (p *Play) addFailedDocument(k *kind) {
	document := p.frames[0]
	for _, test := range k.binding.When {
		if len(test.Is) == 0 || !shape.HasPrefix(test.Path, p.mount) {
			return
		}
		document = replaced(document, test.Path[len(p.mount):], test.Is[0])
	}
	e := p.effectOf(document)
	if e.gives(is(p.script.failure)) && !e.gives(p.script.codec.Succeeds) && p.departures(document) == nil {
		says := "a reply that says that its run has failed"
		reply := p.newReply([]any{document})
		p.add(&Case{Name: k.name, Class: Failure, Says: says, Upstream: k.at, frame: document, ready: reply})
	}
}

func (p *Play) addStatuses() {
	var at shape.Place
	if route := p.script.surface.RequestRoute; route != nil {
		at = route.At
	}
	add := func(reply *Reply, more string) {
		status := strconv.Itoa(reply.Status)
		says := "the status " + status + more
		p.add(&Case{Name: "status:" + status, Class: Failure, Says: says, Upstream: at, ready: reply})
	}
	for _, status := range errorStatuses {
		add(p.script.Error(status, failureDetail), "")
	}
	add(&Reply{Status: http.StatusBadGateway, Page: "<h1>Bad Gateway</h1>\n"}, " with a body that is not JSON")
}

// addFailureFrame breaks the run off after its first text.
func (p *Play) addFailureFrame(k *kind) {
	s := p.script
	e, _ := s.sketch(k) // its error comes again below
	w := &passage{script: s, chain: s.chainOf(e.span)}
	d := w.draft(k, e.span, "")
	d.bind(k.binding, "")
	w.add(d)

	frames := w.frames
	c := &Case{Name: k.name, Class: Failure, Says: k.words(), Upstream: k.at, frame: frames[0]}
	c.scene = &scene{frames: frames, place: asFailure}
	err := w.err
	if err == nil {
		err = p.checkCase(c)
	}
	if err != nil && w.err == nil {
		c.scene.place = asRefusal // it may be a frame that only ever comes first
		err = p.checkCase(c)
	}
	if err != nil {
		p.Unbuilt = append(p.Unbuilt, fmt.Sprintf("%s: %v", k.name, err))
		return
	}

	isFirst := !slices.ContainsFunc(p.cases, func(other *Case) bool { return other.scene.isFailure() })
	p.vary(p.add(c), 0, k)
	if isFirst && s.codec.Shared() {
		p.addOtherRuns(c.frame)
	}
}

// Error is a reply with an error status. Its body has upstream's shape, with a message where the map reads one.
func (s *Script) Error(status int, message string) *Reply {
	body := s.errorBody(message)
	return &Reply{Status: status, Frames: []any{body}, IsDocument: true, surface: s.surface.Map}
}

func (s *Script) errorBody(message string) any {
	b := s.surface.Map.HTTPError
	if b == nil {
		return s.unboundErrorBody(message)
	}
	d := &draft{kind: &kind{name: errorKey, shape: s.surface.Errors.Shape, binding: b}, value: map[string]any{}}
	d.filler = &filler{script: s, words: usualWords}

	// The message is the last text that the binding has. An error's code comes before it.
	for _, field := range slices.Backward(b.Fields) {
		if isFreeText(field) {
			d.put(field.Path, message)
			break
		}
	}
	d.bind(b, "")
	if d.err != nil {
		return s.unboundErrorBody(message)
	}
	return d.complete(d.kind.shape, d.value)
}

var usualMessagePaths = []eventmap.Path{
	eventmap.Keys(errorKey, "message"), eventmap.Keys(errorKey), eventmap.Keys("message"),
}

// unboundErrorBody is for a surface with no http_error. It takes upstream's shape, or else a capture's word.
func (s *Script) unboundErrorBody(message string) any {
	body := s.recorded.errorBody
	if route := s.surface.RequestRoute; route != nil && route.LoadErrors != nil && route.LoadErrors() != nil {
		body = (&filler{script: s, words: usualWords, keepsErrors: true}).complete(route.LoadErrors(), nil)
	}
	for _, path := range usualMessagePaths {
		if _, isText := shape.ValueAt(body, path).(string); isText {
			return with(body, path, message)
		}
	}
	return cmp.Or[any](body, map[string]any{errorKey: map[string]any{"message": message}})
}
