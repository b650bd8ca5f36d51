package capture

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/url"
	"strings"

	"evidence/eventmap"
)

// ReadBody reads a request's body whole.
func (r *Request) ReadBody() ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r.Body, eventmap.MaxFrame+1))
	if len(data) > eventmap.MaxFrame {
		err = fmt.Errorf("it is past the limit of %d MiB", eventmap.MaxFrame>>20)
	}
	return data, err
}

// Wire gives a request, with the body that has been read from it, in the form that a codec takes.
// It does so beside an error too, if the body is not JSON.
func (r *Request) Wire(body []byte) (*eventmap.Request, error) {
	wire := &eventmap.Request{
		Method:  r.Method,
		Path:    r.URL.EscapedPath(),
		Headers: firstValues(r.Header),
		Query:   firstValues(r.URL.Query()),
	}
	if len(bytes.TrimSpace(body)) == 0 {
		return wire, nil
	}
	var err error
	wire.Body, err = eventmap.ParseJSON(body)
	return wire, err
}

func firstValues(lists map[string][]string) map[string]string {
	values := map[string]string{}
	for name, list := range lists {
		if len(list) > 0 {
			values[name] = list[0]
		}
	}
	return values
}

// AsRequest reads a wire request in its JSON form. What is not of that form is taken as the body alone.
func AsRequest(v any) (request *eventmap.Request, isBare bool) {
	request, err := ParseRequest(v)
	if err != nil {
		return &eventmap.Request{Body: v}, true
	}
	path, rawQuery, _ := strings.Cut(request.Path, "?")
	query, _ := url.ParseQuery(rawQuery) // it gives the parameters that can be read
	request.Path = path
	maps.Copy(request.Query, firstValues(query))
	return request, false
}

// ParseRequest reads a wire request in its JSON form: method, path, headers, query and body.
func ParseRequest(v any) (*eventmap.Request, error) {
	malformed := &eventmap.Error{
		Code:    eventmap.InvalidRequest,
		Message: "a wire request is an object with a body, and perhaps method, path, headers and query",
	}
	object, _ := v.(map[string]any)
	if object["body"] == nil {
		return nil, malformed
	}

	request := &eventmap.Request{Headers: map[string]string{}, Query: map[string]string{}}
	for key, value := range object {
		var ok bool
		switch key {
		case "body":
			request.Body = value
			ok = true
		case "method":
			request.Method, ok = value.(string)
		case "path":
			request.Path, ok = value.(string)
		case "headers":
			request.Headers, ok = textsOf(value)
		case "query":
			request.Query, ok = textsOf(value)
		}
		if !ok {
			return nil, malformed
		}
	}
	return request, nil
}

// textsOf reads a JSON object whose values are all strings.
func textsOf(value any) (map[string]string, bool) {
	object, ok := value.(map[string]any)
	if !ok {
		return nil, false
	}

	texts := map[string]string{}
	for name, item := range object {
		text, ok := item.(string)
		if !ok {
			return nil, false
		}
		texts[name] = text
	}
	return texts, true
}
