package eventmap

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// UnknownStatus is the status of a reply of which there is only the body.
const UnknownStatus = 0

// maxDetail is how many bytes of an error's body become its detail, where no binding reads it.
const maxDetail = 1000

// DecodeResponse returns a decoder for the reply to a request. An error status gives one
// terminal event, as [Codec.DecodeError] makes it. The caller closes the response's body.
func (c *Codec) DecodeResponse(response *http.Response) *Decoder {
	if response == nil || response.Body == nil {
		return c.NewDecoder(nil)
	}
	body, err := decompressed(response)
	decoder := c.NewDecoder(body)
	decoder.status = response.StatusCode
	decoder.err = err
	return decoder
}

// decompressed gives a response's body as text. Go's client has already seen to that,
// unless the caller has set Accept-Encoding.
func decompressed(response *http.Response) (io.Reader, error) {
	switch encoding := strings.ToLower(response.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
		return response.Body, nil
	case "gzip", "x-gzip":
		reader, err := gzip.NewReader(response.Body)
		if err != nil {
			return nil, fail(InvalidRequest, "the reply is not the gzip that it says it is: %v", err)
		}
		return reader, nil
	default:
		return nil, fail(InvalidRequest, "the reply has the encoding %q; leave Accept-Encoding unset", encoding)
	}
}

// ErrorBody tells an error from a stream. For an error it returns the body, and no stream.
// Otherwise it returns a stream that reads the whole reply.
//
// A reply is an error if its status is 300 or above. With any other status, it is one if it
// is a single JSON object that the surface's HTTPError reads, and no other binding does.
func (c *Codec) ErrorBody(status int, reply io.Reader) (body []byte, stream io.Reader, err error) {
	if reply == nil {
		return nil, nil, fail(InvalidRequest, "the stream is nil")
	}
	if status >= http.StatusMultipleChoices {
		body, err = io.ReadAll(io.LimitReader(reply, MaxFrame))
		return body, nil, err
	}
	if c.surface.HTTPError == nil {
		return nil, reply, nil
	}

	var seen bytes.Buffer
	body, err = c.readLoneError(io.TeeReader(reply, &seen))
	if body != nil || err != nil {
		return body, nil, err
	}
	return nil, io.MultiReader(&seen, reply), nil
}

// readLoneError returns nil as soon as a reply proves to be something else. It looks past the
// first object only if that gives no event, so it never holds an event of a live stream back.
func (c *Codec) readLoneError(reply io.Reader) ([]byte, error) {
	objects := NewFrameReader(JSON, io.LimitReader(reply, MaxFrame))
	first, err := objects.Next()
	if err != nil {
		return nil, readersOwn(err)
	}
	object, _ := ParseJSON(first.Data) // what is not JSON fires nothing
	if c.effectOf(object).gives && c.surface.Stream != SSE {
		return nil, nil
	}
	if _, isError := c.ErrorPayload(object); !isError {
		return nil, nil
	}

	body := bytes.Clone(first.Data)
	if _, err := objects.Next(); !errors.Is(err, io.EOF) {
		return nil, readersOwn(err)
	}
	return body, nil
}

// readersOwn keeps an error only if it came from the caller's reader, and is no plain end.
func readersOwn(err error) error {
	if CodeOf(err) != "" || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// ErrorPayload returns what the surface's HTTPError reads from an error's body. It reports
// false if the surface has none, or if the body has nothing for it.
func (c *Codec) ErrorPayload(body any) (payload map[string]any, fired bool) {
	b := c.surface.HTTPError
	if b == nil || !b.Selects(body) {
		return nil, false
	}
	// A field of the wrong type leaves the binding unfired, and the whole body then serves as the detail.
	_ = c.fire(b, body, wholeFrame, func(_ *Binding, read map[string]any) { payload = read })
	return payload, payload != nil
}

// DecodeError returns the terminal event for an HTTP error. The surface's HTTPError reads the
// body or, failing that, a binding for the frames that end a run badly. If the event then has no
// code, it gets the status. If it has no detail, it gets the start of the body, as a proxy's HTML may be.
//
// It is an [HTTPStatus] error if neither the map nor its contract has an event for a failure,
// or if that event would break the contract's limits.
func (c *Codec) DecodeError(status int, body []byte) (Event, error) {
	eventType, payload := c.readError(body)
	text := strings.ToValidUTF8(string(body[:min(len(body), maxDetail)]), "")
	detail := cmp.Or(strings.TrimSpace(text), http.StatusText(status))
	if !c.Terminal(eventType) {
		return Event{}, fail(HTTPStatus, "the reply has the status %d: %s", status, shortJSON(detail))
	}

	types := c.contract.Events[eventType]
	fill := func(key string, v any) {
		name := c.errorField(key)
		if isBlank(payload[name]) && types[name] != "" && hasType(v, types[name]) {
			payload[name] = v
		}
	}
	if status >= http.StatusMultipleChoices {
		fill(failureCode, json.Number(strconv.Itoa(status)))
		fill(failureCode, strconv.Itoa(status))
	}
	fill(failureDetail, detail)

	event, err := c.deliver(Event{RunID: madeUpID(body), Type: eventType, Payload: payload}, true)
	if err != nil {
		return Event{}, fail(HTTPStatus, "the reply has the status %d: %s (%v)", status, shortJSON(detail), err)
	}
	return event, nil
}

// errorField returns the name under which the surface's HTTPError has a key, which may be inside an object.
func (c *Codec) errorField(key string) string {
	if b := c.surface.HTTPError; b != nil {
		for _, f := range b.Fields {
			if strings.HasSuffix(f.Name, "."+key) {
				return f.Name
			}
		}
	}
	return key
}

// readError gives the type of an error's event, and as much of its payload as a binding finds in the body.
func (c *Codec) readError(body []byte) (eventType string, payload map[string]any) {
	value, _ := ParseJSON(body) // what is not JSON fires nothing
	eventType = failureEvent
	if b := c.surface.HTTPError; b != nil {
		eventType = b.Type
	}
	if read, fired := c.ErrorPayload(value); fired {
		return eventType, read
	}

	payload = map[string]any{}
	_ = c.Fire(value, func(b *Binding, read map[string]any) {
		if b.Type == eventType && len(payload) == 0 {
			payload = read
		}
	})
	return eventType, payload
}
