package record

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"

	"github.com/coder/websocket"

	"evidence/internal/capture"
	"evidence/internal/listen"
)

// maxMessage is the size up to which a message is passed on. One is recorded only up to eventmap.MaxFrame.
const maxMessage = 256 << 20

// serveWebSocket connects to upstream first, so that the client gets upstream's own refusal or choice of protocol.
func (p *Proxy) serveWebSocket(w http.ResponseWriter, request *http.Request) {
	address := p.upstreamURL(request.URL)
	route := request.Method + " " + address.EscapedPath()
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	upstream, response, err := websocket.Dial(request.Context(), address.String(), &websocket.DialOptions{
		HTTPClient:   &http.Client{Transport: p.transport, CheckRedirect: noRedirect},
		HTTPHeader:   endToEnd(request.Header),
		Subprotocols: listen.Subprotocols(request),
	})
	if response == nil || err != nil && response.StatusCode == http.StatusSwitchingProtocols {
		p.refuse(w, request, err)
		return
	}
	p.redactor.Header(response.Header)
	maps.Copy(w.Header(), endToEnd(response.Header))
	if err != nil {
		p.passOver(fmt.Sprintf("%s, which upstream refused with %d", route, response.StatusCode))
		w.WriteHeader(response.StatusCode)
		_, _ = io.Copy(w, response.Body) // the client may be gone
		return
	}
	defer func() { _ = upstream.CloseNow() }()

	// The client's Origin has gone to upstream, whose choice it is.
	options := &websocket.AcceptOptions{InsecureSkipVerify: true, Subprotocols: strings.Fields(upstream.Subprotocol())}
	client, err := websocket.Accept(w, request, options)
	if err != nil {
		return // Accept has answered
	}
	defer func() { _ = client.CloseNow() }()

	recording := &connection{} // with no file, it records nothing
	opened := &capture.Exchange{Request: &capture.Request{Method: request.Method, URL: address}, Messages: noMessages}
	if p.selector.PartOf(opened).Any() {
		recording = p.newConnection(p.writtenTarget(address), route+", a connection with other traffic alone")
	} else {
		p.passOver(route)
	}
	p.relay(client, upstream, recording)
}

func noMessages(func(capture.Message, error) bool) {}

// endToEnd is the headers that are not about one of the two connections.
func endToEnd(header http.Header) http.Header {
	kept := header.Clone()
	maps.DeleteFunc(kept, func(name string, _ []string) bool { return strings.HasPrefix(name, "Sec-Websocket-") })
	for _, name := range []string{"Connection", "Upgrade", "Keep-Alive", "Content-Length", "Proxy-Authorization"} {
		kept.Del(name)
	}
	return kept
}

// ending is how one side of a connection has ended.
type ending struct {
	byClient bool
	err      error
}

// relay passes messages both ways until one side ends, and then ends the other in the same way.
func (p *Proxy) relay(client, upstream *websocket.Conn, recording *connection) {
	endings := make(chan ending, 2)
	go func() { endings <- pump(p.stopping, client, upstream, true, recording) }()
	go func() { endings <- pump(p.stopping, upstream, client, false, recording) }()
	first := <-endings

	cause := capture.UpstreamClosed
	other := client
	if first.byClient {
		cause = capture.ClientClosed
		other = upstream
	}
	if p.stopping.Err() != nil {
		cause = capture.Interrupted
	}

	closing, isOrderly := errors.AsType[websocket.CloseError](first.err)
	recording.close(cause, !isOrderly)
	if isOrderly {
		_ = other.Close(closing.Code, closing.Reason) // it may be gone too
	}
}

// pump passes the messages of one side to the other, until that one side ends. It reads on after
// a write has failed, since the other pump knows better how the other side has ended.
func pump(ctx context.Context, from, to *websocket.Conn, isClient bool, recording *connection) ending {
	from.SetReadLimit(maxMessage)
	for {
		kind, data, err := from.Read(ctx)
		if err != nil {
			return ending{byClient: isClient, err: err}
		}
		recording.add(isClient, data)
		_ = to.Write(ctx, kind, data)
	}
}
