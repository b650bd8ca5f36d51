package conform

import (
	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// checkHTTPError checks the body of an error. One that is not JSON is a proxy's, and still makes a failure.
func (s *stream) checkHTTPError(body []byte, line int) {
	s.tally.Errors++
	side := s.surface.Errors
	value, err := eventmap.ParseJSON(body)
	if side == nil || err != nil {
		return
	}

	binding := s.surface.Map.HTTPError
	failed := false
	if !side.Unknown {
		for _, d := range s.departures(side, value) {
			if d.Kind == shape.Undeclared {
				continue
			}
			isUsed := bindingUses(binding, value, d)
			failed = failed || isUsed
			f := s.rate(d, isUsed)
			f.Message = "in an HTTP error, " + f.Message
			if subject := departureSubject(d); subject != unnamed {
				f.Subject = "an HTTP error: " + subject
			}
			s.add(f, line, d.Upstream)
		}
	}

	payload, fired := s.codec.ErrorPayload(value)
	switch {
	case fired:
		s.Coverage.add(s.surface.HTTPError, payload)
	case !failed:
		f := finding.New(finding.FrameInvalid, "http_error cannot read the body of an HTTP error").
			Rated(finding.Warning).Fix("the event then has the whole body as its detail")
		f.Subject = "an HTTP error cannot be read"
		s.add(f, line, shape.Place{})
	}
}
