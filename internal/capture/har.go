package capture

import (
	"io"
	"iter"
	"net/http"
	"strings"

	"evidence/internal/doc"
)

// harEntry reads one exchange of a HAR file. The keys that start with _ are Chrome's additions to HAR 1.2.
func (d *document) harEntry(entry doc.Entry) (*Exchange, error) {
	sent := entry.Value.Get("request")
	request, err := newRequest(entry, harHeader(sent, "Cookie"))
	if err != nil {
		return nil, err
	}
	request.Body = d.harBody(sent.Get("postData"), request.Header, entry.Line)

	reply := entry.Value.Get("response")
	status, hasStatus := statusOf(reply.Get("status"))
	if !hasStatus {
		return nil, malformed(entry.Line, "this entry has no response with a status").Fix(cutOffHint)
	}
	x := &Exchange{Line: entry.Line, Request: request, Status: status, Header: harHeader(reply, "Set-Cookie")}
	if messages := entry.Value.Get("_webSocketMessages"); messages.Is(doc.List) {
		x.Messages = harMessages(messages)
		return x, nil
	}

	content := reply.Get("content")
	if x.Header.Get("Content-Type") == "" {
		x.Header.Set("Content-Type", content.Get("mimeType").Str())
	}
	x.Body = d.harBody(content, x.Header, entry.Line)
	events := entry.Value.Get("_eventSourceMessages")
	switch {
	case content.Get("text").Str() != "":
	case events.Items() != nil:
		x.Body = textAt(strings.NewReader(harEvents(events)), events.Line)
	case status < http.StatusMultipleChoices:
		x.Gap = NoBody
	}
	return x, nil
}

// harHeader reads the headers of a request or a response, with its cookies under the given name.
func harHeader(message *doc.Node, cookieHeader string) http.Header {
	header := http.Header{}
	for _, item := range message.Get("headers").Items() {
		header.Add(item.Value.Get("name").Str(), item.Value.Get("value").Str())
	}
	for _, item := range message.Get("cookies").Items() {
		header.Add(cookieHeader, item.Value.Get("name").Str()+"="+item.Value.Get("value").Str())
	}
	return header
}

func (d *document) harBody(content *doc.Node, header http.Header, line int) Text {
	return d.body(content.Get("text"), content.Get("encoding").Str() == "base64", header, line)
}

// binaryOpcode marks a WebSocket message whose data a HAR file has in base64.
const binaryOpcode = "2"

func harMessages(list *doc.Node) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		for _, item := range list.Items() {
			kind := item.Value.Get("type").Str()
			if kind != "send" && kind != "receive" {
				continue
			}
			message := Message{Sent: kind == "send", Data: []byte(item.Value.Get("data").Str()), Line: item.Line}
			var err error
			if item.Value.Get("opcode").Str() == binaryOpcode {
				message.Data, err = io.ReadAll(fromBase64(string(message.Data)))
			}
			if err != nil {
				yield(message, malformed(item.Line, "this message cannot be read: %v", err))
				return
			}
			if !yield(message, nil) {
				return
			}
		}
	}
}

// harEvents writes the server-sent events that a browser has taken apart as a stream again.
func harEvents(list *doc.Node) string {
	var stream strings.Builder
	for _, item := range list.Items() {
		if name := item.Value.Get("eventName").Str(); name != "" && name != "message" {
			stream.WriteString("event: " + name + "\n")
		}
		for line := range strings.SplitSeq(item.Value.Get("data").Str(), "\n") {
			stream.WriteString("data: " + line + "\n")
		}
		stream.WriteString("\n")
	}
	return stream.String()
}
