package capture

import (
	"io"
	"net/http"
	"strings"

	"evidence/internal/doc"
)

// interaction reads one exchange of a cassette. The three kinds differ in little but the names of keys:
//
//	                  address   status                   body
//	vcrpy             uri       status.code              body.string, or body for a request
//	vcrpy, for httpx  uri       status_code              content
//	Ruby's VCR        uri       status.code              body.string or body.base64_string
//	go-vcr            url       code                     body
//
// A well-known serializer for vcrpy stores a JSON body as YAML, under parsed_body.
func (d *document) interaction(entry doc.Entry) (*Exchange, error) {
	sent := entry.Value.Get("request")
	if len(entry.Value.Pairs()) > 1 && firstOf(entry.Value, "request", "response") == nil {
		return &Exchange{Line: entry.Line, Foreign: true, Body: d.body(nil, false, nil, entry.Line)}, nil
	}
	request, err := newRequest(entry, cassetteHeader(sent))
	if err != nil {
		return nil, err
	}
	request.Body = d.cassetteBody(sent, request.Header, entry.Line)

	reply := entry.Value.Get("response")
	code := firstOf(reply, "code", "status_code")
	if code == nil {
		code = reply.Get("status").Get("code")
	}
	status, hasStatus := statusOf(code)
	if !hasStatus {
		return nil, malformed(entry.Line, "this exchange has no reply with a status").Fix(cutOffHint)
	}

	x := &Exchange{Line: entry.Line, Request: request, Status: status, Header: cassetteHeader(reply)}
	x.Body = d.cassetteBody(reply, x.Header, entry.Line)
	return x, nil
}

// cassetteHeader reads headers, each of which has one value or a list of them.
func cassetteHeader(message *doc.Node) http.Header {
	header := http.Header{}
	for _, pair := range message.Get("headers").Pairs() {
		values := pair.Value.Items()
		if values == nil {
			values = []doc.Entry{pair}
		}
		for _, item := range values {
			value := item.Value.Str()
			if item.Value.Binary {
				decoded, _ := io.ReadAll(fromBase64(value)) // a header that cannot be read is as good as none
				value = string(decoded)
			}
			header.Add(pair.Key, value)
		}
	}
	return header
}

func (d *document) cassetteBody(message *doc.Node, header http.Header, line int) Text {
	if parsed := message.Entry("parsed_body"); parsed.Value != nil {
		return textAt(strings.NewReader(doc.Compact(parsed.Value.Value())), parsed.Line)
	}
	body := firstOf(message, "body", "content")
	if encoded := body.Get("base64_string"); encoded != nil {
		return d.body(encoded, true, header, line)
	}
	if body.Is(doc.Map) {
		body = body.Get("string")
	}
	return d.body(body, false, header, line)
}
