package record

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"evidence/internal/finding"
	"evidence/internal/listen"
)

// Proxy is a recorder that listens for clients, and sends all that they ask to one upstream.
type Proxy struct {
	*Recorder

	// URL is the address that clients are to use in place of upstream's.
	URL string

	target    *url.URL // with the scheme http or https
	transport *http.Transport
	server    *http.Server

	stopping  context.Context // it ends when exchanges are to be cut short
	interrupt context.CancelFunc
	active    sync.WaitGroup
}

// httpSchemes gives the scheme of HTTP for each that --to takes. A WebSocket starts as HTTP.
var httpSchemes = map[string]string{"http": "http", "https": "https", "ws": "http", "wss": "https"}

// parseTarget never repeats the text, which may hold a credential.
func parseTarget(text string) (*url.URL, error) {
	target, err := url.Parse(text)
	switch {
	case err != nil || httpSchemes[target.Scheme] == "" || target.Host == "":
		return nil, finding.New(finding.InputInvalid, "--to is not the address of a server").
			Fix("write it as https://HOST, http://HOST:PORT or ws://HOST:PORT")
	case target.User != nil:
		return nil, finding.New(finding.InputInvalid, "--to holds a login").
			Fix("leave it out, and let the client send its credentials: they are passed on")
	}
	return target, nil
}

// Listen starts a proxy for the upstream at an address. The caller must stop it.
func (r *Recorder) Listen(address, to string) (*Proxy, error) {
	target, err := parseTarget(to)
	if err != nil {
		return nil, err
	}
	r.redactor.Address(target)
	listener, own, err := listen.At(address, strings.HasPrefix(target.Scheme, "ws"))
	if err != nil {
		return nil, err
	}

	p := &Proxy{Recorder: r, URL: own, target: target}
	target.Scheme = httpSchemes[target.Scheme]
	p.transport = http.DefaultTransport.(*http.Transport).Clone()
	p.transport.DisableCompression = true // the client chooses
	p.stopping, p.interrupt = context.WithCancel(context.Background())
	p.server = listen.Serve(p.stopping, listener, p)
	return p, nil
}

// Stop gives open exchanges some time to end, and then cuts them short. It returns once their captures are written.
func (p *Proxy) Stop(grace time.Duration) {
	waiting, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	context.AfterFunc(waiting, p.interrupt)

	_ = p.server.Shutdown(waiting) // Close ends those that are left
	if waiting.Err() != nil {
		p.interrupt()
	}
	_ = p.server.Close()
	p.active.Wait()
	p.transport.CloseIdleConnections()
}

// ServeHTTP passes one request on.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	p.active.Add(1)
	defer p.active.Done()

	p.redactor.Header(request.Header)
	p.redactor.Address(request.URL)
	if listen.IsWebSocket(request) {
		p.serveWebSocket(w, request)
	} else {
		p.serveExchange(w, request)
	}
}

// upstreamURL is where a request goes: its path below the target's, with both their queries.
func (p *Proxy) upstreamURL(requested *url.URL) *url.URL {
	address := *p.target
	address.Path = strings.TrimSuffix(p.target.Path, "/") + requested.Path
	address.RawPath = strings.TrimSuffix(p.target.EscapedPath(), "/") + requested.EscapedPath()
	if requested.Path == "/" && p.target.Path != "" {
		address.Path = p.target.Path // the target is itself the address, as that of a WebSocket often is
		address.RawPath = p.target.RawPath
	}
	address.RawQuery = strings.Trim(p.target.RawQuery+"&"+requested.RawQuery, "&")
	return &address
}

// refuse tells the client that upstream has not answered, and reports it.
func (p *Proxy) refuse(w http.ResponseWriter, request *http.Request, err error) {
	if request.Context().Err() != nil {
		p.report(finding.New(finding.CheckIncomplete, "a request was given up before upstream answered it"))
		panic(http.ErrAbortHandler)
	}
	if withAddress, hasAddress := errors.AsType[*url.Error](err); hasAddress {
		err = withAddress.Err
	}
	message := p.redactor.Text("upstream did not answer: " + err.Error())
	p.report(finding.New(finding.CheckIncomplete, "%s", message).Fix("check --to, and that the server is running"))
	http.Error(w, "evidence record: "+message, http.StatusBadGateway)
}
