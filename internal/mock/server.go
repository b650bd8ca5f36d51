package mock

import (
	"bytes"
	"context"
	"maps"
	"net/http"
	"slices"
	"sync"

	"evidence/internal/digest"
	"evidence/internal/finding"
	"evidence/internal/listen"
	"evidence/internal/mock/script"
)

// Server answers clients with one choice of cases.
type Server struct {
	// URL is the address that clients are to use in place of upstream's.
	URL string

	mock               *Mock
	replies            map[*script.Play]*script.Reply // those that have the chosen cases
	isPlain, isFailure bool
	options            serverOptions

	server    *http.Server
	interrupt context.CancelFunc
	stopping  context.Context

	handlers sync.RWMutex // each holds it for reading, so that Stop can wait for them

	mu    sync.Mutex
	given []string // digests of the requests that got the cases
	log   Log
}

type serverOptions struct {
	address string

	// isPaced leaves a pause between frames, so that each arrives by itself as a real service's would.
	isPaced bool
	// maxRequests is how many different requests get a legal case, or 0 for any number. An agent might never end.
	maxRequests int
	// announce, if set, is told of each request that is not answered as it asked.
	announce func(message string)
}

// Log is what a server has seen.
type Log struct {
	Requests int // the surface's own
	Refused  int // of those
	Findings finding.List

	unanswered unanswered
	asked      map[*script.Play]bool // the kinds of reply
	served     int                   // how often the chosen cases were sent
	gaveUp     bool                  // a request got the plain reply only because so many had come before
	isReached  bool
}

// maxRemembered bounds a log, since a server may run for days.
const maxRemembered = 100

// unanswered is what was asked for that the mock does not have, each with a hint.
type unanswered map[string]string

func (u unanswered) add(what, hint string) {
	if len(u) < maxRemembered {
		u[what] = hint
	}
}

// Serve starts a server that gives the named cases, or the plain reply if there are none. The caller must stop it.
func (m *Mock) Serve(address string, names []string, announce func(message string)) (*Server, error) {
	chosen, err := m.choose(names)
	if err != nil {
		return nil, err
	}
	return m.serve(chosen, serverOptions{address: address, isPaced: true, announce: announce})
}

func (m *Mock) serve(chosen choice, options serverOptions) (*Server, error) {
	s := &Server{mock: m, options: options, replies: map[*script.Play]*script.Reply{}}
	s.log = Log{unanswered: unanswered{}, asked: map[*script.Play]bool{}}
	if err := s.prepare(chosen); err != nil {
		return nil, err
	}

	listener, url, err := listen.At(options.address, m.script.IsConnection())
	if err != nil {
		return nil, err
	}
	s.URL = url
	s.stopping, s.interrupt = context.WithCancel(context.Background())
	s.server = listen.Serve(s.stopping, listener, s)
	return s, nil
}

func (s *Server) prepare(chosen choice) error {
	s.mock.mu.Lock()
	defer s.mock.mu.Unlock()
	for play, cases := range chosen {
		reply, err := play.Reply(cases)
		if err != nil {
			return finding.New(finding.CheckIncomplete, "could not make the reply for %s: %v", cases[0].Name, err)
		}
		s.replies[play] = reply
		s.isFailure = cases[0].Class == script.Failure
		s.isPlain = cases[0] == play.Plain
	}
	return nil
}

// Stop ends every exchange, and returns what the server has seen.
func (s *Server) Stop() Log {
	s.interrupt()
	_ = s.server.Close() // nothing is left to be said
	s.handlers.Lock()
	defer s.handlers.Unlock()

	s.mu.Lock()
	defer s.mu.Unlock()
	log := s.log
	log.Findings = slices.Clone(log.Findings)
	log.unanswered = maps.Clone(log.unanswered)
	log.asked = maps.Clone(log.asked)
	return log
}

// ServeHTTP answers one request.
func (s *Server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	s.handlers.RLock()
	defer s.handlers.RUnlock()
	if s.stopping.Err() != nil {
		return
	}

	s.note(func(log *Log) { log.isReached = true })
	s.mock.redactor.Header(request.Header)
	s.mock.redactor.Address(request.URL)
	if listen.IsWebSocket(request) {
		s.serveWebSocket(w, request)
	} else {
		s.serveExchange(w, request)
	}
}

func (s *Server) note(change func(*Log)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.log)
}

func (s *Server) noteUnanswered(what, hint string) {
	what = s.mock.redactor.Text(what)
	s.note(func(log *Log) { log.unanswered.add(what, hint) })
	if s.options.announce != nil {
		s.options.announce("not answered: " + what + "; " + hint)
	}
}

// replyTo picks the reply for a request, given its body.
func (s *Server) replyTo(play *script.Play, body []byte) (*script.Reply, error) {
	reply := s.replies[play]
	s.note(func(log *Log) {
		log.asked[play] = true
		if reply != nil && s.getsCases(reply, body) {
			log.served++
		} else {
			reply = nil
		}
	})
	if reply != nil {
		return reply, nil
	}
	s.mock.mu.Lock()
	defer s.mock.mu.Unlock()
	return play.Reply(nil)
}

// getsCases is false for a request that goes on from the reply, as with the result of its tool call. That gets
// the plain one, so that the turn ends. A retry gets the same again, and so cannot hide a fault.
func (s *Server) getsCases(reply *script.Reply, body []byte) bool {
	isQuoted := func(name string) bool { return bytes.Contains(body, []byte(name)) }
	sum := digest.SHA256(body)
	switch {
	case s.isFailure, slices.Contains(s.given, sum):
		return true
	case s.log.served > 0 && slices.ContainsFunc(reply.Quotable, isQuoted):
		return false
	case s.options.maxRequests == 0:
		return true
	case len(s.given) == s.options.maxRequests:
		s.log.gaveUp = !s.isPlain
		return false
	}
	s.given = append(s.given, sum)
	return true
}

// locked calls a function of the script.
func locked[T any](m *Mock, ask func(*script.Script) T) T {
	m.mu.Lock()
	defer m.mu.Unlock()
	return ask(m.script)
}
