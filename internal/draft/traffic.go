package draft

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/capture/redact"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/ledger"
	"evidence/internal/mapgen"
	"evidence/internal/project"
	"evidence/internal/shape"
)

// How much of each recording is looked at.
const (
	maxMessages = 5000
	maxPreview  = 1 << 20
)

// traffic is what the recordings hold of the surface.
type traffic struct {
	recordings []*recording

	stream  string // the framing of their replies, or "" if they have none
	preview []byte // the start of those replies
	wanted  string // words which exchanges are the surface's
}

type recording struct {
	Capture
	messages map[capture.Kind][]any
}

func (r *recording) isInProject() bool { return !filepath.IsAbs(r.Name) }

// newTraffic tells how the replies to a surface's route are framed.
func newTraffic(captures []Capture, surface *eventmap.Surface) (*traffic, error) {
	t := &traffic{}
	selector := capture.NewSelector(surface)
	for _, c := range captures {
		t.recordings = append(t.recordings, &recording{Capture: c})
		for x, err := range capture.Read(bytes.NewReader(c.Data)) {
			for _, f := range finding.Of(err, finding.InputInvalid) {
				return nil, f.In(finding.Place{File: c.Name, Line: f.At.Line})
			}
			if selector.PartOf(x).Reply && x.Status < http.StatusMultipleChoices {
				t.look(x)
			}
		}
	}
	return t, nil
}

var startsAsSSE = regexp.MustCompile(`^\s*(data|event|id|retry)?:`)

// look notes a reply's framing. One that streams counts for more than one that does not.
func (t *traffic) look(x *capture.Exchange) {
	var stream string
	if x.Messages != nil {
		stream = eventmap.JSON // one message of a socket
		if x.Request == nil {
			stream = eventmap.JSONL
		}
	} else {
		body, _ := io.ReadAll(io.LimitReader(x.Body, maxPreview)) // what could be read is enough to tell
		if len(t.preview) < maxPreview {
			t.preview = slices.Concat(t.preview, body, []byte("\n"))
		}
		stream = framingOf(body, shape.StreamOf(x.Header.Get("Content-Type")))
	}
	if !t.isStreamed() {
		t.stream = cmp.Or(stream, t.stream)
	}
}

// isStreamed reports whether some recorded reply is more than one document.
func (t *traffic) isStreamed() bool { return t.stream != "" && t.stream != eventmap.JSON }

// framingOf goes by the body where the header says only JSON, or nothing.
func framingOf(body []byte, byHeader string) string {
	firstLine, rest, _ := bytes.Cut(bytes.TrimSpace(body), []byte("\n"))
	_, notJSON := eventmap.ParseJSON(firstLine)
	switch {
	case byHeader != "" && byHeader != eventmap.JSON:
		return byHeader
	case startsAsSSE.Match(body):
		return eventmap.SSE
	case notJSON == nil && len(rest) > 0:
		return eventmap.NDJSON
	case bytes.HasPrefix(firstLine, []byte("{")):
		return eventmap.JSON
	}
	return ""
}

// read takes some kinds of message out of the recordings, in the surface's framing. They replace any earlier ones.
func (t *traffic) read(surface *eventmap.Surface, kinds ...capture.Kind) {
	selector := capture.NewSelector(surface)
	t.wanted = selector.Wanted()
	redactor := redact.New(surface)
	for _, r := range t.recordings {
		r.messages = map[capture.Kind][]any{}
		for _, kind := range kinds {
			selector.Values(bytes.NewReader(r.Data), kind, func(message any) bool {
				r.messages[kind] = append(r.messages[kind], withoutCredentials(message, redactor))
				return len(r.messages[kind]) < maxMessages
			})
		}
		if r.messages[capture.Frames] != nil && len(r.messages[capture.Requests]) == 0 {
			delete(r.messages, capture.ErrorBodies) // a bare body reads as either
		}
	}
}

// withoutCredentials is nil for a message that is no JSON once they are taken out.
func withoutCredentials(message any, redactor *redact.Redactor) any {
	clean, _ := eventmap.ParseJSON([]byte(redactor.Text(doc.Compact(message))))
	return clean
}

func (t *traffic) seen(kind capture.Kind) []any {
	var all []any
	for _, r := range t.recordings {
		all = append(all, r.messages[kind]...)
	}
	return all
}

// witnessOf names the first recording in the project that shows a claim's path, with the value unless that is nil.
func (t *traffic) witnessOf(claim *mapgen.Claim, value any) string {
	for _, r := range t.recordings {
		shows := func(message any) bool { return claim.IsShownBy(message, value, value != nil) }
		if r.isInProject() && slices.ContainsFunc(r.messages[project.KindOf(claim.Side)], shows) {
			return r.Name
		}
	}
	return ""
}

// patterns is what captures must list for the recordings that are not in the surface's own folder.
func (t *traffic) patterns(ownFolder string) []string {
	var patterns []string
	for _, r := range t.recordings {
		if r.isInProject() && len(r.messages) > 0 && !strings.HasPrefix(r.Name, ownFolder+"/") {
			patterns = append(patterns, globSyntax.ReplaceAllString(r.Name, `\$0`))
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

var globSyntax = regexp.MustCompile(`[*?[\]{}\\]|^!`)

// folderIn names the surface's folder that the first recording lies in, if it is one of the adapter's.
func (t *traffic) folderIn(adapterFolder string) string {
	for _, r := range t.recordings {
		below, isBelow := strings.CutPrefix(path.Dir(r.Name), adapterFolder+"/")
		if surface, _, _ := strings.Cut(below, "/"); isBelow && ledger.ValidName(surface) {
			return surface
		}
	}
	return ""
}

// unused warns of each recording that the draft does not rest on.
func (t *traffic) unused() finding.List {
	var findings finding.List
	for _, r := range t.recordings {
		var f finding.Finding
		switch {
		case len(r.messages) == 0:
			f = finding.New(finding.CaptureSkipped, "it has no message of this surface, which takes %s", t.wanted).
				Fix("a capture is %s", capture.Forms)
		case !r.isInProject():
			f = finding.New(finding.CaptureOrphan, "it lies outside the project, so it can be no witness").
				Fix("move it into the project, where verify can read it again")
		default:
			continue
		}
		findings = append(findings, f.In(finding.Place{File: r.Name}).Rated(finding.Warning))
	}
	return findings
}
