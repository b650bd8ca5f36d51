package suite

import (
	"errors"
	"fmt"
	"net/http"

	"evidence/eventmap"
	"evidence/internal/doc"
)

// addHTTPErrorCases catches a client that loses an error's message, or reads its body as a stream.
func (s *Suite) addHTTPErrorCases() {
	binding := s.surface.Map.HTTPError
	if binding == nil || s.isServer {
		return
	}
	const name = "an HTTP error"
	body, err := s.sampleErrorBody(binding)
	payload, fired := s.codec.ErrorPayload(body)
	if err == nil && !fired {
		err = errors.New("its body does not fire it")
	}
	if err != nil {
		s.addUnbuilt(name, err)
		return
	}
	s.addHTTPErrorCase(name, http.StatusBadRequest, doc.Compact(body), payload)
	s.addHTTPErrorCase(name+" whose body is not JSON", http.StatusBadGateway, "<h1>Bad Gateway</h1>", nil)
}

func (s *Suite) sampleErrorBody(binding *eventmap.Binding) (any, error) {
	draft := &draftFrame{value: map[string]any{}}
	for _, field := range binding.Fields {
		claim := s.fieldClaim(s.surface.HTTPError, field.Name)
		sample, ok := s.frameSampler.sample(field, claim.Shape, claim.Canonical)
		if !ok {
			return nil, noSampleError(field)
		}
		if !isFixedBy(binding.When, field.Path) {
			draft.put(field.Path, sample.wire)
		}
	}
	side := s.surface.Errors
	draft.satisfy(binding.When, side.Shape)
	if draft.err != nil || side.Unknown {
		return draft.value, draft.err
	}
	body := s.frameSampler.fill(side.Shape, draft.value, noWord)
	return body, s.validate(side, body)
}

// addHTTPErrorCase wants one event with at least the given payload. What an adapter adds to that is its own choice.
func (s *Suite) addHTTPErrorCase(name string, status int, body string, payload map[string]any) {
	want, err := s.codec.DecodeError(status, []byte(body))
	if err != nil {
		s.addUnbuilt(name, err)
		return
	}
	want.RunID = runID
	check := func(output any) error {
		list, _ := jsonCopy(output).([]any)
		if len(list) != 1 {
			return checkSame(output, []eventmap.Event{want})
		}
		got, err := eventmap.ParseEvent(list[0])
		if err == nil && (got.Type != want.Type || !eventmap.Carries(got.Payload, payload)) {
			err = fmt.Errorf("got %s, want %s", doc.Compact(got), doc.Compact(want))
		}
		return err
	}
	s.add(Case{
		Name:      name,
		Op:        DecodeError,
		Input:     map[string]any{"status": status, "body": body},
		Output:    []eventmap.Event{want},
		freeRunID: true,
		check:     check,
	})
}
