package draft

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/draft/guess"
	"evidence/internal/shape"
)

const envelopeKey = "envelope"

var (
	eventLine = regexp.MustCompile(`(?m)^event: ?(\S+)`)
	doneLine  = regexp.MustCompile(`(?m)^data: ?\[DONE\]\s*$`)
)

// needsEnvelope reports whether frames are whole server-sent events. They are if upstream declares them
// so, or if a recording has names, and its data repeats none of them.
func (d *drafter) needsEnvelope(frames *shape.Shape) bool {
	if d.plan.stream.value != eventmap.SSE {
		return false
	}
	preview := d.traffic.preview
	const enough = 20
	names := eventLine.FindAllSubmatch(preview, enough)
	isRepeated := func(match [][]byte) bool {
		name := string(match[1])
		return name == "message" || bytes.Contains(preview, []byte(`"`+name+`"`))
	}
	return shape.IsEnvelope(frames, eventmap.SSE) || names != nil && !slices.ContainsFunc(names, isRepeated)
}

// proposeSSE says what an encoder writes around the data of server-sent events.
func (d *drafter) proposeSSE(request guess.Request) {
	p := d.plan
	if p.stream.value != eventmap.SSE {
		return
	}
	preview := string(d.traffic.preview)
	isRecorded := preview != ""

	path, names := d.laidOut.TopTag()
	hasNames := eventLine.MatchString(preview) || !isRecorded && d.pinNamesEvent(names)
	if path != nil && hasNames && !d.wire().SSE.Envelope {
		p.sse = append(p.sse, &setting{key: "event", value: path.String()})
	}

	if doneLine.MatchString(preview) || !isRecorded && strings.Contains(request.StreamNotes(), "[DONE]") {
		p.sse = append(p.sse, &setting{key: "done", value: "true", isYAML: true})
	}
}

// eventInText matches the name of a server-sent event in an example, or in code that compares it.
var eventInText = regexp.MustCompile(`event(?:: | ===? ['"])([\w.-]+)`)

func (d *drafter) pinNamesEvent(names []any) bool {
	for _, file := range d.pinnedTexts() {
		for _, match := range eventInText.FindAllStringSubmatch(file.text, -1) {
			if slices.Contains(names, any(match[1])) {
				return true
			}
		}
	}
	return false
}
