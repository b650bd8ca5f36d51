package conform

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"evidence/eventmap"
	"evidence/internal/baseline"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// Unread finds text that a run loses. With the one binding
//
//	output_delta: {fields: {text: delta.content}}
//
// the frame {"delta":{"role":"assistant","content":"","reasoning":"Let me see"}} gives no event,
// although it has prose right beside a field that is read. An id or a role is no prose. It needs only the map.
type Unread struct {
	codec    *eventmap.Codec
	gaveText bool // the current frame has fired a binding that may carry text
	found    map[string]*finding.Finding
}

// NewUnread starts on the runs of one file.
func NewUnread(codec *eventmap.Codec) *Unread {
	return &Unread{codec: codec, found: map[string]*finding.Finding{}}
}

// Observe is for [eventmap.Run.Observe].
func (u *Unread) Observe(b *eventmap.Binding, _ map[string]any) {
	u.gaveText = u.gaveText || !u.codec.Opening(b.Type)
}

// MayHaveLost is called once after each frame that a run has taken. It reports whether to search that frame.
func (u *Unread) MayHaveLost() bool {
	gaveText := u.gaveText
	u.gaveText = false
	return !gaveText
}

// Search looks for unread text in a frame, which is at a line.
func (u *Unread) Search(frame any, line int) {
	paths := map[string]eventmap.Path{}
	for _, b := range u.codec.Surface().Events {
		if !u.carriesText(b) || !b.Selects(frame) {
			continue
		}
		for _, field := range b.Fields {
			for _, path := range u.proseBeside(field.Path, frame) {
				paths[path.String()] = path
			}
		}
	}
	for _, path := range paths {
		u.add(path, line)
	}
}

// carriesText reports whether a binding is for the middle of a run, and is not meant to stay silent at times.
func (u *Unread) carriesText(b *eventmap.Binding) bool {
	isAtEdge := u.codec.Opening(b.Type) || u.codec.Terminal(b.Type) || u.codec.Late(b.Type)
	return !isAtEdge && !b.Once && b.Unless == nil
}

// proseBeside lists the keys beside a bound path that hold prose, and that no binding names.
func (u *Unread) proseBeside(bound eventmap.Path, frame any) []eventmap.Path {
	parent := bound[:len(bound)-1]
	var paths []eventmap.Path
	for _, value := range parent.Values(frame) {
		object, _ := value.(map[string]any)
		for key, sibling := range object {
			if text, isText := sibling.(string); isText && isProse(text) && !u.isNamed(parent.Child(key)) {
				paths = append(paths, parent.Child(key))
			}
		}
	}
	return paths
}

func (u *Unread) isNamed(path eventmap.Path) bool {
	isSame := func(other eventmap.Path) bool { return shape.SamePath(other, path) }
	return slices.ContainsFunc(u.codec.Surface().Events, func(b *eventmap.Binding) bool {
		return slices.ContainsFunc(b.Paths(), isSame)
	})
}

// isProse reports whether a text has letters, and a space or a script that needs none.
func isProse(text string) bool {
	isSpaceOrWide := func(r rune) bool { return r == ' ' || r > unicode.MaxLatin1 }
	return strings.ContainsFunc(text, isSpaceOrWide) && strings.ContainsFunc(text, unicode.IsLetter)
}

func (u *Unread) add(path eventmap.Path, line int) {
	wire := path.String()
	if u.found[wire] != nil || len(u.found) >= maxGroups {
		return
	}
	f := finding.New(finding.TextUnread, "%s holds text that no binding reads", wire).
		In(finding.Place{Line: line}).
		Fix("bind it, with an exception if upstream does not declare it")
	f.Wire = wire
	f.Subject = baseline.Path(path) + " is not read"
	u.found[wire] = &f
}

// Disown reports a frame that would give an event, and that is skipped since it does not say whose it is.
func (u *Unread) Disown(line int) {
	const noPath = ""
	if u.found[noPath] != nil {
		return
	}
	f := finding.New(finding.TextUnread, "a frame would give an event, and is skipped since it names no run").
		In(finding.Place{Line: line}).
		Fix("see whether it names one at a path that the surface's match lacks")
	f.Subject = "a frame names no run"
	u.found[noPath] = &f
}

// Findings has one warning for each such path, with a line and no file.
func (u *Unread) Findings() finding.List {
	var findings finding.List
	for _, wire := range slices.Sorted(maps.Keys(u.found)) {
		findings = append(findings, *u.found[wire])
	}
	return findings
}
