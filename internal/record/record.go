// Package record stands between a client and its upstream. It passes their traffic on as it
// arrives, and writes what is a surface's as captures, with the credentials taken out.
//
// A [Recorder] serves HTTP (http.go) and WebSocket (websocket.go) as a proxy (proxy.go), or wraps
// a program that speaks on standard input and output (stdio.go). connection.go writes the
// capture of those last two, and lines.go cuts a stream into the lines that a capture has.
package record

import (
	"io"
	"net/http"
	"net/url"
	"sync"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/capture/redact"
	"evidence/internal/finding"
)

// Store is where the captures go. Its methods may be called at the same time.
type Store interface {
	// Create opens a new file.
	Create() (name string, file io.WriteCloser, err error)
	// Keep and Discard say what is to become of a file, once it is closed.
	Keep(name string)
	Discard(name string)
}

// Recorder records the traffic of one surface.
type Recorder struct {
	codec    *eventmap.Codec
	selector *capture.Selector
	redactor *redact.Redactor
	store    Store

	// declared has the headers and query parameters that upstream declares, as in header:Name.
	// Any other may be a credential under a name that nobody could guess, so its value is not written.
	declared map[string]bool

	mu       sync.Mutex
	findings finding.List
	others   map[string]int // what was passed on and not recorded, by route
}

// New returns a recorder, given the parameters that upstream declares for the surface's requests.
func New(codec *eventmap.Codec, parameters []string, store Store) *Recorder {
	r := &Recorder{
		codec:    codec,
		selector: capture.NewSelector(codec.Surface()),
		redactor: redact.New(codec.Surface()),
		store:    store,
		declared: map[string]bool{},
		others:   map[string]int{},
	}
	r.redactor.Cautious = true
	for _, name := range parameters {
		r.declared[name] = !redact.IsCredential(name)
	}
	return r
}

// LearnVariables is [redact.Redactor.LearnVariables].
func (r *Recorder) LearnVariables(names []string) { r.redactor.LearnVariables(names) }

// Outcome is what went wrong while recording, and how often each other route was called.
func (r *Recorder) Outcome() (finding.List, map[string]int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.findings, r.others
}

// maxRemembered bounds the findings and the routes, since a proxy may run for days.
const maxRemembered = 100

func (r *Recorder) report(findings ...finding.Finding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.findings) < maxRemembered {
		r.findings = append(r.findings, findings...)
	}
}

func (r *Recorder) passOver(route string) {
	route = r.redactor.Text(route)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.others[route] == 0 && len(r.others) >= maxRemembered {
		route = "other routes"
	}
	r.others[route]++
}

// file is a capture that is being written.
type file struct {
	*capture.Writer
	name   string
	closer io.Closer
}

// create starts a capture. It returns nil after reporting why it cannot. The traffic goes on all the same.
func (r *Recorder) create() *file {
	name, out, err := r.store.Create()
	if err != nil {
		r.report(finding.Of(err, finding.WriteFailed)...)
		return nil
	}
	return &file{Writer: capture.NewWriter(out), name: name, closer: out}
}

// finish ends a capture, and hands it to the store.
func (r *Recorder) finish(f *file, gap capture.Gap) {
	err := f.Close(gap)
	if closeErr := f.closer.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		r.report(finding.New(finding.WriteFailed, "it cannot be written: %v", err).In(finding.Place{File: f.name}))
	}
	r.store.Keep(f.name)
}

func (r *Recorder) discard(f *file) {
	_ = f.closer.Close() // it goes anyway
	r.store.Discard(f.name)
}

// writtenHeaders picks the headers that a capture keeps.
func (r *Recorder) writtenHeaders(header http.Header, isRequest bool) http.Header {
	kept := http.Header{}
	for name, values := range header {
		isDeclared := isRequest && r.declared[eventmap.HeaderPrefix+name]
		if name != "Content-Type" && !isDeclared {
			continue
		}
		for _, value := range values {
			kept.Add(name, r.redactor.Text(value))
		}
	}
	return kept
}

// longestFlag is the length from which a name with no value, as in ?NAME, may itself be a credential.
const longestFlag = 8

// writtenTarget is an address's path and query, as a capture has them.
func (r *Recorder) writtenTarget(address *url.URL) string {
	query := address.Query()
	for name, values := range address.Query() {
		isBareValue := values[0] == "" && len(name) >= longestFlag && !r.declared[eventmap.QueryPrefix+name]
		if isBareValue {
			query.Del(name)
			query.Set(redact.Mark, "")
			continue
		}
		for i, value := range values {
			query[name][i] = redact.Mark
			if r.declared[eventmap.QueryPrefix+name] || value == "" {
				query[name][i] = r.redactor.Text(value)
			}
		}
	}
	target := url.URL{Path: address.Path, RawPath: address.RawPath, RawQuery: query.Encode()}
	return r.redactor.Text(target.RequestURI())
}
