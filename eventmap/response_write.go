package eventmap

import "net/http"

// EncodeError returns the JSON body of an HTTP error, for an event that ends a run badly. It is
// the reverse of [Codec.DecodeError], and needs the surface's HTTPError. The event needs only its type and payload.
func (c *Codec) EncodeError(event Event) ([]byte, error) {
	event, err := c.knownEvent(event)
	if err == nil {
		err = c.checkPayload(event)
	}
	if err != nil {
		return nil, err
	}
	b := c.surface.HTTPError
	if b == nil || b.Type != event.Type {
		return nil, fail(CapabilityMismatch, "this surface has no HTTP error for %s", event.Type)
	}

	payload := c.FlatPayload(b, event.Payload)
	body, err := b.draft(map[string]any{}, payload)
	if err == nil {
		err = b.fillRequired(body)
	}
	if err != nil {
		return nil, withPrefix(event.Type, err)
	}
	if read, _ := c.ErrorPayload(body); !Carries(read, payload) {
		return nil, fail(CapabilityMismatch, "its body would not be read back as %s %s", event.Type, shortJSON(payload))
	}
	return marshal(body)
}

// WriteError answers a request with an error status, and the body that [Codec.EncodeError] gives. If
// the event is refused, it writes nothing. Once a stream has begun, give the event to its [Encoder] instead.
func (c *Codec) WriteError(w http.ResponseWriter, status int, event Event) error {
	const highestStatus = 599
	if w == nil || status < http.StatusBadRequest || status > highestStatus {
		return fail(InvalidRequest, "an error needs a response to write to, and a status from 400 to %d", highestStatus)
	}
	body, err := c.EncodeError(event)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, err = w.Write(append(body, '\n'))
	return err
}
