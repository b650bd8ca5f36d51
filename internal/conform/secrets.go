package conform

import (
	"io"
	"slices"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/capture/redact"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/shape"
)

// secrets is where a file has something like a credential. It never holds one.
type secrets struct {
	line      int // that is being read
	firstLine int
	places    []string
}

const maxListedPlaces = 5

func (s *secrets) add(where string) {
	if s.places == nil {
		s.firstLine = s.line
	}
	if len(s.places) <= maxListedPlaces && !slices.Contains(s.places, where) {
		s.places = append(s.places, where)
	}
}

// searchForSecrets reads what is left of an exchange that is not checked otherwise.
func (s *stream) searchForSecrets(x *capture.Exchange) {
	if x.Request != nil {
		s.searchBody(x.Request.Body)
	}
	if x.Messages == nil {
		s.searchBody(x.Body)
		return
	}
	for message, err := range x.Messages {
		if err != nil {
			return // as for a body
		}
		s.sent.Search(message.Data)
	}
}

func (s *stream) searchBody(body capture.Text) {
	data, _ := io.ReadAll(io.LimitReader(body, eventmap.MaxFrame)) // it is no fault of this surface's if it is broken
	s.redactor.NewStream().Search(data)
}

// warnOfSecrets makes one warning of all the credentials in a file that holds something of the surface's.
func (s *stream) warnOfSecrets() {
	if s.secrets.places == nil || !s.tally.TookAny() {
		return
	}
	places := s.redactor.Text(phrase.List(s.secrets.places, maxListedPlaces))
	f := finding.New(finding.CaptureSecret, "the capture holds what looks like a credential, in %s", places).
		Fix("put %s in its place, and revoke it if the file has been shared", redact.Mark)
	s.add(f, s.secrets.firstLine, shape.Place{})
}

// withoutSecrets takes the credentials out of what a finding quotes.
func (s *stream) withoutSecrets(f finding.Finding) finding.Finding {
	f.Message = s.redactor.Message(f.Message)
	f.Hint = s.redactor.Message(f.Hint)
	f.Wire = s.redactor.Message(f.Wire)
	f.Subject = s.redactor.Message(f.Subject)
	return f
}

// isRedacted reports whether a value departs only because a mark has taken its place, as it
// may from a pattern. Where upstream lists the values, none of those was a credential.
func isRedacted(d shape.Departure) bool {
	return d.Kind == shape.Disallowed && d.Value == redact.Mark && !d.MissesEnum()
}
