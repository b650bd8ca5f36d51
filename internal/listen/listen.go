// Package listen starts the HTTP servers of record and mock.
package listen

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"time"

	"evidence/internal/finding"
)

// AnyLoopbackPort is where a server listens unless it is told otherwise.
const AnyLoopbackPort = "127.0.0.1:0"

// Silent is a log that keeps nothing. net/http would log addresses, with their queries.
var Silent = log.New(io.Discard, "", 0)

// At listens at an address, and returns the URL that clients are to use.
func At(address string, isWebSocket bool) (net.Listener, string, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, "", finding.New(finding.InputInvalid, "%v", err).
			Fix("give --listen a free HOST:PORT, as in 127.0.0.1:8080")
	}
	own := *listener.Addr().(*net.TCPAddr)
	if own.IP.IsUnspecified() {
		own.IP = net.IPv4(127, 0, 0, 1)
	}
	if isWebSocket {
		return listener, "ws://" + own.String(), nil
	}
	return listener, "http://" + own.String(), nil
}

// Serve answers on a listener until the server is closed. Each request's context ends with ctx.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) *http.Server {
	server := &http.Server{
		Handler:           handler,
		ErrorLog:          Silent,
		ReadHeaderTimeout: time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	// Some SDKs speak only HTTP/2, even to an address with no TLS.
	server.Protocols = new(http.Protocols)
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)

	go func() { _ = server.Serve(listener) }() // its only error is that it has been closed
	return server
}

// IsWebSocket reports whether a request asks to become a WebSocket.
func IsWebSocket(request *http.Request) bool {
	return strings.EqualFold(request.Header.Get("Upgrade"), "websocket")
}

// Subprotocols lists those that a request for a WebSocket offers.
func Subprotocols(request *http.Request) []string {
	isSeparator := func(r rune) bool { return r == ',' || r == ' ' }
	return strings.FieldsFunc(strings.Join(request.Header.Values("Sec-Websocket-Protocol"), ","), isSeparator)
}

// IsAnyPort reports whether an address leaves the choice of a port to the system.
func IsAnyPort(address string) bool {
	_, port, _ := net.SplitHostPort(address) // [At] reports an address that is none
	return port == "0"
}
