package suite

import (
	"errors"
	"fmt"
	"net/http"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/shape"
)

// addHTTPErrorCases catches an adapter that loses an error's message, and a client that reads its body as a stream.
func (s *Suite) addHTTPErrorCases() {
	binding := s.surface.Map.HTTPError
	if binding == nil {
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
	if s.isServer {
		s.addWrittenErrorCase(name, body)
		return
	}
	s.addHTTPErrorCase(name, http.StatusBadRequest, doc.Compact(body), payload)
	s.addHTTPErrorCase(name+" whose body is not JSON", http.StatusBadGateway, "<h1>Bad Gateway</h1>", nil)
}

func (s *Suite) sampleErrorBody(binding *eventmap.Binding) (any, error) {
	draft := newDraft(binding)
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
	want.RunID = s.runID
	check := func(output any) error {
		list, _ := shape.DeepCopy(output).([]any)
		if len(list) != 1 {
			return checkSame(output, []eventmap.Event{want})
		}
		got, err := s.parseEvent(list[0])
		flat := s.codec.FlatPayload(s.surface.Map.HTTPError, got.Payload)
		if err == nil && (got.Type != want.Type || !eventmap.Carries(flat, payload)) {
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

// addWrittenErrorCase gives a server the event of a sample body. It wants any valid body that says as much.
func (s *Suite) addWrittenErrorCase(name string, body any) {
	event, err := s.codec.DecodeError(eventmap.UnknownStatus, []byte(doc.Compact(body)))
	event.RunID = s.runID
	var want any
	if err == nil {
		want, err = Answer(s.codec, EncodeError, shape.DeepCopy(event))
	}
	if err != nil {
		s.addUnbuilt(name, err)
		return
	}

	check := func(output any) error {
		if err := s.validate(s.surface.Errors, output); err != nil {
			return err
		}
		got, _ := s.codec.ErrorPayload(output)
		wanted, _ := s.codec.ErrorPayload(want)
		if !eventmap.Carries(got, wanted) {
			return checkSame(output, want)
		}
		return nil
	}
	s.add(Case{Name: name, Op: EncodeError, Input: event, Output: want, check: check})
}
