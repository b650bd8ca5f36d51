package mock

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/finding"
	"evidence/internal/mock/script"
	"evidence/internal/shape"
)

const (
	// stallLimit is how long a client may take to send its request, or to read one piece of a reply.
	stallLimit = time.Minute

	framePause = 2 * time.Millisecond
	piecePause = 10 * time.Millisecond // it must be long enough for a busy client to read each piece by itself
)

func (s *Server) serveExchange(w http.ResponseWriter, request *http.Request) {
	r, values, isKnown := s.mock.routeOf(request)
	if !isKnown || r.Route == nil && s.mock.script.IsConnection() {
		s.serveUnknown(w, request)
		return
	}
	body, ok := s.readBody(w, request)
	if !ok {
		return
	}

	switch {
	case r.name == eventmap.EventsRoute:
		s.serveReply(w, request, s.mock.script.Stream, nil)
	case r.name != "":
		s.serveDocument(w, request, r, values)
	default:
		s.serveOwnRoute(w, request, r, body)
	}
}

// serveOwnRoute answers the surface's request, unless upstream's shape refuses it.
func (s *Server) serveOwnRoute(w http.ResponseWriter, request *http.Request, r route, body []byte) {
	refusals := s.checkRequest(request, body)
	switch {
	case refusals != nil:
		s.serveError(w, request, http.StatusBadRequest, refusalText(refusals), refusals)
	case s.mock.script.HasEventsRoute():
		s.serveStart(w, request, r, body)
	default:
		s.serveRequest(w, request, body)
	}
}

func (s *Server) serveUnknown(w http.ResponseWriter, request *http.Request) {
	asked := request.Method + " " + shape.Excerpt(request.URL.EscapedPath())
	asked = strings.ReplaceAll(asked, `"`, "")
	hint := s.mock.nearestRoute(asked)
	s.noteUnanswered(asked, hint)
	s.serveError(w, request, http.StatusNotFound, s.mock.redactor.Text("the mock has no route "+asked)+"; "+hint, nil)
}

// readBody reads a request's body as it was before any compression. It reports false once it has refused it.
func (s *Server) readBody(w http.ResponseWriter, request *http.Request) ([]byte, bool) {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(stallLimit)) // the mock's own server has deadlines
	decoded := io.NopCloser(capture.Decoded(http.MaxBytesReader(w, request.Body, eventmap.MaxFrame), request.Header))
	body, err := io.ReadAll(http.MaxBytesReader(w, decoded, eventmap.MaxFrame))
	if err == nil {
		_ = control.SetReadDeadline(time.Time{})
		request.Header.Del("Content-Encoding")
		return body, true
	}

	status := http.StatusBadRequest
	message := "the request's body cannot be read"
	if _, isLarge := errors.AsType[*http.MaxBytesError](err); isLarge {
		status = http.StatusRequestEntityTooLarge
		message = fmt.Sprintf("the request's body is past the limit of %d MiB", eventmap.MaxFrame>>20)
	}
	s.noteUnanswered("a request", message)
	s.serveError(w, request, status, message, nil)
	return nil, false
}

func refusalText(refusals finding.List) string {
	var lines []string
	for _, f := range refusals {
		line := fmt.Sprintf("%s: %s", f.Rule, f.Message)
		if f.Upstream.File != "" {
			line += " (" + f.Upstream.String() + ")"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

// serveError gives a message in upstream's own form, which a client can show. Findings go beside it.
func (s *Server) serveError(
	w http.ResponseWriter, request *http.Request, status int, message string, found finding.List,
) {
	reply := locked(s.mock, func(own *script.Script) *script.Reply { return own.Error(status, message) })
	if _, isObject := reply.Frames[0].(map[string]any); isObject && found != nil {
		reply.Frames = []any{shape.WithKey(reply.Frames[0], "findings", found)}
	}
	s.send(w, request, reply)
}

// serveRequest gives the kind of reply that the surface's request asks for.
func (s *Server) serveRequest(w http.ResponseWriter, request *http.Request, body []byte) {
	m := s.mock
	value, _ := eventmap.ParseJSON(bytes.TrimSpace(body)) // it has been checked, if it has a shape
	isDocument := m.surface.Map.Stream == eventmap.JSON
	if isDocument || m.asksForStream(value, true) {
		s.serveReply(w, request, m.script.Stream, body)
		return
	}

	switch whole := locked(m, (*script.Script).Whole); {
	case whole != nil:
		s.serveReply(w, request, whole, body)
	case m.asksForStream(value, false):
		s.serveReply(w, request, m.script.Stream, body)
	default:
		const hint = "upstream gives such a reply no shape"
		s.noteUnanswered("a request that asks for no stream", hint)
		s.serveError(w, request, http.StatusNotImplemented, "the request asks for no stream, and "+hint, nil)
	}
}

// serveStart answers the request that starts a run, whose events come from another route.
func (s *Server) serveStart(w http.ResponseWriter, request *http.Request, r route, body []byte) {
	if whole := locked(s.mock, (*script.Script).Whole); whole != nil {
		s.serveReply(w, request, whole, body)
	} else {
		s.serveDocument(w, request, r, nil)
	}
}

func (s *Server) serveReply(w http.ResponseWriter, request *http.Request, play *script.Play, body []byte) {
	reply, err := s.replyTo(play, body)
	if err != nil {
		s.serveError(w, request, http.StatusInternalServerError, "the mock could not make its reply: "+err.Error(), nil)
		return
	}
	if s.mock.codec.Shared() {
		value, _ := eventmap.ParseJSON(body) // with none, nothing is changed
		reply = s.mock.script.Addressed(reply, value)
	}
	s.send(w, request, reply)
}

// serveDocument answers a route that has no frames. One with a parameter is about the run that this names.
func (s *Server) serveDocument(w http.ResponseWriter, request *http.Request, r route, values map[string]string) {
	s.send(w, request, locked(s.mock, func(own *script.Script) *script.Reply {
		runID := own.RunID()
		if names := r.Template.Names(); len(names) > 0 && values != nil {
			runID = values[names[len(names)-1]]
		}
		return own.Document(r.name, runID)
	}))
}

// send writes a reply piece by piece, until the client leaves.
func (s *Server) send(w http.ResponseWriter, request *http.Request, reply *script.Reply) {
	chunks, err := reply.Chunks()
	if err != nil {
		http.Error(w, "the mock could not spell its reply", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", reply.ContentType())
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(reply.Status)
	if len(chunks) == 1 && reply.Delivery == script.FrameByFrame {
		_, _ = w.Write(chunks[0]) // the client may be gone
		return
	}

	control := http.NewResponseController(w)
	_ = control.Flush()
	for i, chunk := range chunks {
		if i > 0 && !s.pause(request.Context(), reply.Delivery) {
			return
		}
		_ = control.SetWriteDeadline(time.Now().Add(stallLimit))
		_, writeErr := w.Write(chunk)
		flushErr := control.Flush()
		if writeErr != nil || flushErr != nil {
			return
		}
	}
	_ = control.SetWriteDeadline(time.Time{})
	if reply.Delivery == script.Dropped {
		panic(http.ErrAbortHandler) // net/http then closes the connection, without the body's last chunk
	}
}

// pause waits before a piece of a reply. It reports false if the exchange has ended meanwhile.
func (s *Server) pause(ctx context.Context, how script.Delivery) bool {
	wait := framePause
	switch {
	case how == script.InOddPieces:
		wait = piecePause
	case !s.options.isPaced:
		return ctx.Err() == nil
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}
