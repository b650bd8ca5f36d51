package record

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/finding"
	"evidence/internal/listen"
	"evidence/internal/shape"
)

// exchange is one HTTP request on its way through the proxy.
type exchange struct {
	*Proxy
	request *http.Request
	address *url.URL
	body    []byte // of the request, as it was sent; nil unless it is to be recorded

	// These are set once upstream has answered a request of the surface's.
	file    *file
	reply   *teeBody
	written chan replyState
}

func (p *Proxy) serveExchange(w http.ResponseWriter, request *http.Request) {
	// Otherwise the server closes the request's body at the reply's first byte. If the transport
	// is still reading that body, it then breaks the connection to upstream.
	_ = http.NewResponseController(w).EnableFullDuplex() // the proxy's own server has it

	x := &exchange{Proxy: p, request: request, address: p.upstreamURL(request.URL)}
	if x.isSurfaces(http.StatusOK) {
		x.keepRequestBody()
	}
	defer x.end() // a broken reply ends this handler with a panic, so that the client's connection breaks too

	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL = x.address
			r.Out.Host = ""
		},
		Transport:      p.transport,
		FlushInterval:  -1, // after every write
		ModifyResponse: x.startCapture,
		ErrorHandler:   p.refuse,
		ErrorLog:       listen.Silent,
	}
	proxy.ServeHTTP(w, request)
}

func (x *exchange) isSurfaces(status int) bool {
	request := &capture.Request{Method: x.request.Method, URL: x.address}
	return x.selector.PartOf(&capture.Exchange{Request: request, Status: status}).Any()
}

// keepRequestBody reads the body, and leaves the request as it was.
func (x *exchange) keepRequestBody() {
	original := x.request.Body
	start, err := io.ReadAll(io.LimitReader(original, eventmap.MaxFrame+1))
	x.request.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), original), original}
	if err != nil {
		return // the proxy meets the same error
	}

	sent := capture.Request{Body: capture.NewText(capture.Decoded(bytes.NewReader(start), x.request.Header), 1)}
	body, err := sent.ReadBody()
	if err != nil {
		x.report(finding.New(finding.CheckIncomplete, "a request was passed on and not recorded: %v", err))
		return
	}
	x.redactor.NewStream().Search(body) // it is cleaned later, since the reply's headers may show another credential
	x.body = body
}

// startCapture writes the request and the head of its reply, and has the rest written as it passes.
func (x *exchange) startCapture(response *http.Response) error {
	x.redactor.Header(response.Header)
	isUpgrade := response.StatusCode == http.StatusSwitchingProtocols
	if x.body == nil || !x.isSurfaces(response.StatusCode) || isUpgrade {
		x.passOver(x.request.Method + " " + x.address.EscapedPath() + capture.RedirectRemark(response.StatusCode))
		return nil
	}
	x.file = x.create()
	if x.file == nil {
		return nil
	}

	body := x.redactor.NewStream().Clean(x.body)
	x.file.Request(x.request.Method, x.writtenTarget(x.address), x.writtenHeaders(x.request.Header, true), body)
	x.file.Status(response.StatusCode, x.writtenHeaders(response.Header, false))
	_ = x.file.Flush() // Close reports it

	// The lines are written beside the proxy's own work, so that the client does not wait for them.
	copied, copying := io.Pipe()
	x.reply = &teeBody{ReadCloser: response.Body, copy: copying}
	response.Body = x.reply
	x.written = make(chan replyState, 1)
	head := *response
	head.Header = response.Header.Clone()
	go func() {
		state := x.writeReply(copied, &head)
		_ = copied.Close()
		x.written <- state
	}()
	return nil
}

// teeBody is a reply's body, which is copied to a pipe as it is read.
type teeBody struct {
	io.ReadCloser
	copy *io.PipeWriter
	err  error // what the last read gave
}

func (t *teeBody) Read(buffer []byte) (int, error) {
	n, err := t.ReadCloser.Read(buffer)
	t.err = err
	if n > 0 {
		_, _ = t.copy.Write(buffer[:n]) // it fails only once the rest cannot be recorded
	}
	return n, err
}

// replyState is what writing a reply has shown of it.
type replyState struct {
	failed  bool // some of it could not be written
	runEnds bool // it has a terminal event

	// stopsShort marks a stream with no terminal event, in a reply that only a closed connection ends.
	stopsShort bool
}

func (x *exchange) writeReply(raw io.Reader, head *http.Response) replyState {
	cleaner := x.redactor.NewFrameStream()
	lines := &lineWriter{each: func(line []byte, ended bool) { x.file.Reply(cleaner.Clean(line), ended) }}
	body, text := copiedAsText(raw, head.Header, flushing{lines: lines, file: x.file})

	decoder := x.codec.DecodeResponse(&http.Response{StatusCode: head.StatusCode, Body: io.NopCloser(body)})
	var err error
	for err == nil {
		_, err = decoder.Next()
	}
	_, copyErr := io.Copy(io.Discard, text)

	stream := x.codec.Surface().Stream
	isStream := stream == eventmap.JSON || shape.StreamOf(head.Header.Get("Content-Type")) != eventmap.JSON
	hasNoLength := head.ProtoMajor == 1 && head.ContentLength < 0 && head.TransferEncoding == nil
	isTruncated := eventmap.CodeOf(err) == eventmap.StreamTruncated && x.codec.BindsTerminal()
	return replyState{
		failed:     errors.Join(copyErr, lines.Close()) != nil,
		runEnds:    decoder.Run.Ended(),
		stopsShort: isStream && hasNoLength && isTruncated,
	}
}

// copiedAsText copies a reply to out as it is read, in the form that a capture has. The body is for a decoder,
// and the text for reading what that has left. A binary stream's body is made from its lines again, as it will
// be when the capture is read.
func copiedAsText(raw io.Reader, header http.Header, out io.Writer) (body, text io.Reader) {
	decoded := capture.Decoded(raw, header)
	if capture.IsBinary(header) {
		text = io.TeeReader(capture.AsLines(decoded), out)
		return capture.AsMessages(text), text
	}
	text = io.TeeReader(decoded, out)
	return text, text
}

// flushing puts the lines of each chunk in the file at once, so that a recorder which is killed loses nothing.
type flushing struct {
	lines *lineWriter
	file  *file
}

func (f flushing) Write(chunk []byte) (int, error) {
	n, err := f.lines.Write(chunk)
	_ = f.file.Flush() // Close reports it
	return n, err
}

// end closes the capture, if there is one.
func (x *exchange) end() {
	if x.file == nil {
		return
	}
	_ = x.reply.copy.Close()
	x.finish(x.file, x.gap(<-x.written))
}

func (x *exchange) gap(state replyState) capture.Gap {
	isWhole := errors.Is(x.reply.err, io.EOF)
	clientLeft := x.reply.err == nil || x.request.Context().Err() != nil
	switch {
	case isWhole && state.failed:
		return capture.Unrecordable
	case isWhole && !state.stopsShort:
		return capture.Whole
	case isWhole:
		return capture.UpstreamClosed
	case x.stopping.Err() != nil:
		return capture.Interrupted
	case !clientLeft:
		return capture.UpstreamClosed
	case state.runEnds && !state.failed:
		return capture.Whole // many clients hang up once they have the last frame
	}
	return capture.ClientClosed
}
