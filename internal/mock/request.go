package mock

import (
	"bytes"
	"net/http"
	"slices"

	"evidence/internal/capture"
	"evidence/internal/finding"
)

// checkRequest holds an HTTP request to upstream's shape, and returns the findings for which it is refused.
func (s *Server) checkRequest(request *http.Request, body []byte) finding.List {
	return s.check(func(w *capture.Writer) {
		w.Request(request.Method, request.URL.RequestURI(), request.Header, body)
		w.Status(http.StatusOK, nil)
	})
}

// checkMessage is [Server.checkRequest] for one on a connection.
func (s *Server) checkMessage(data []byte) finding.List {
	return s.check(func(w *capture.Writer) {
		w.Connection("")
		w.Message(true, data)
	})
}

// check gives conform a request as a capture that is never stored. So its verdict is the one that a
// recording would get.
func (s *Server) check(write func(*capture.Writer)) (refusals finding.List) {
	found := s.mock.judge(write)
	for _, f := range found {
		isAccepted := s.mock.Accepts != nil && s.mock.Accepts(f)
		if f.Lenient() == finding.Error && !isAccepted {
			refusals = append(refusals, f)
		}
	}

	s.note(func(log *Log) {
		log.Requests++
		if refusals != nil {
			log.Refused++
		}
		log.Findings = withFindings(log.Findings, found)
	})
	if refusals != nil && s.options.announce != nil {
		s.options.announce("refused: " + refusals[0].Message)
	}
	return refusals
}

func (m *Mock) judge(write func(*capture.Writer)) (findings finding.List) {
	if m.requests == nil {
		return nil
	}
	var text bytes.Buffer
	w := capture.NewWriter(&text)
	write(w)
	_ = w.Close(capture.Whole) // a buffer takes every write

	m.mu.Lock()
	found, _ := m.requests.Check("", &text)
	m.mu.Unlock()

	for _, f := range found {
		switch {
		case f.Rule == finding.CaptureSecret:
			continue // nothing is stored
		case f.Severity == finding.Note:
			continue // a request that fits several branches of a oneOf is no fault of the client's
		case f.Rule == finding.InputInvalid:
			f.Rule = finding.RequestInvalid // it is the client's input, and not the user's
		}
		f.At = finding.Place{}
		f.Count = 0
		f.Message = m.redactor.Message(f.Message)
		findings = append(findings, m.about(f))
	}
	return findings
}

// withFindings adds those that say something new.
func withFindings(known, more finding.List) finding.List {
	for _, f := range more {
		isSame := func(other finding.Finding) bool {
			return other.Message == f.Message || f.Subject != "" && other.Subject == f.Subject
		}
		if len(known) < maxRemembered && !slices.ContainsFunc(known, isSame) {
			known = append(known, f)
		}
	}
	return known
}
