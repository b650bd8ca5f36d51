package eventmap

import (
	"slices"
	"strings"
)

// Span is a stretch of a stream that one frame opens and another closes, with frames of its own
// between them. A schema cannot say this, and clients depend on it. In
//
//	{"type":"start", "index":0}
//	{"type":"piece", "index":0, "delta":"Hel"}
//	{"type":"piece", "index":0, "delta":"lo"}
//	{"type":"stop",  "index":0, "text":"Hello"}
//
// start opens a span, piece is inside it and stop closes it. Its Key is index, and its Text is at
// delta and at text. An [Order] checks a stream against the spans, and a [SpanWriter] writes
// the frames that no event stands for.
type Span struct {
	Name  string `json:"name"`
	In    string `json:"in,omitempty"` // the span that holds it, which is earlier in the list
	Grade Grade  `json:"grade"`

	// Each of these has the span's name as its Type, and no fields.
	Open   *Binding   `json:"open"`
	Inside []*Binding `json:"inside,omitempty"`
	Close  []*Binding `json:"close,omitempty"` // written in this order; only the last must come
	Abort  []*Binding `json:"abort,omitempty"` // each ends the span and all in it, however they stand

	// Optional lets a stream do without the frames that open and close it. They are still written.
	Optional bool `json:"optional,omitempty"`

	// Key is where each of its frames says which span of this name it is in. The frames of the spans
	// in it have the key too. If it is Numbered, a writer counts from 0.
	Key      Path `json:"key,omitempty"`
	Numbered bool `json:"numbered,omitempty"`

	// Each of these is one value, which a frame has at whichever of the paths upstream gives it.
	ID   []Path   `json:"id,omitempty"`   // made up, unless an event has one
	Keep [][]Path `json:"keep,omitempty"` // taken from the first frame that has it
	Text []Path   `json:"text,omitempty"` // a piece, or in a closing frame all the pieces

	Repeat *Repeat `json:"repeat,omitempty"`
}

// Repeat says that what a span's last frame has at From is also an element of a list. The frames
// that close the span around it have that list at To.
type Repeat struct {
	From Path `json:"from"`
	To   Path `json:"to"`
}

// Frames lists every kind of frame that the span names.
func (s *Span) Frames() []*Binding {
	return slices.Concat([]*Binding{s.Open}, s.Inside, s.Close, s.Abort)
}

// valuePaths lists the paths of the span's text, its id and its kept values.
func (s *Span) valuePaths() []Path { return slices.Concat(s.Text, s.ID, slices.Concat(s.Keep...)) }

// Role is what a frame does in a span. One frame may do several of these.
type Role struct {
	Opens, IsInside, Aborts bool

	// Closing is the frame's place among the span's closing frames, from 1. It is 0 for any other frame.
	Closing int
}

// belongs reports whether the frame needs the span to be open, or opens it.
func (r Role) belongs() bool { return r.Opens || r.IsInside || r.Closing > 0 }

func (s *Span) roleOf(frame any, e element) Role {
	selects := func(b *Binding) bool { return b.selects(frame, e) }
	return Role{
		Opens:    selects(s.Open),
		IsInside: slices.ContainsFunc(s.Inside, selects),
		Aborts:   slices.ContainsFunc(s.Abort, selects),
		Closing:  slices.IndexFunc(s.Close, selects) + 1,
	}
}

// isLast reports whether a frame in this role is the one that closes the span.
func (s *Span) isLast(role Role) bool { return role.Closing > 0 && role.Closing == len(s.Close) }

// SpanOf returns the last of the spans in which a frame has a role, and that role. It returns nil if there is none.
func (s *Surface) SpanOf(frame any) (*Span, Role) {
	for i := len(s.Spans) - 1; i >= 0; i-- {
		span := s.Spans[i]
		if role := span.roleOf(frame, wholeFrame); role != (Role{}) {
			return span, role
		}
	}
	return nil, Role{}
}

// Chain lists the spans around a span of the surface, from the outermost, and then the span itself.
func (s *Surface) Chain(span *Span) []*Span {
	chain := []*Span{span}
	for _, outer := range reversed(s.Spans) {
		if outer.Name == chain[0].In {
			chain = slices.Insert(chain, 0, outer)
		}
	}
	return chain
}

// checkSpans refuses spans that cannot be run.
func (s *Surface) checkSpans(surfaceName string) error {
	var earlier []string
	for _, span := range s.Spans {
		if span == nil || slices.Contains(span.Frames(), nil) {
			return fail(InvalidMap, "%s has a span that is null, or has a null frame", surfaceName)
		}
		isNew := span.Name != "" && !slices.Contains(earlier, span.Name)
		isPlaced := span.In == "" || slices.Contains(earlier, span.In)
		if !isNew || !isPlaced {
			return fail(InvalidMap,
				"the span %q needs a name of its own, and must follow the one that it is in", span.Name)
		}
		earlier = append(earlier, span.Name)

		paths := span.valuePaths()
		if span.Repeat != nil {
			paths = append(paths, span.Repeat.From, span.Repeat.To)
		}
		if slices.ContainsFunc(paths, func(p Path) bool { return len(p) == 0 }) {
			return fail(InvalidMap, "the span %q has an empty path", span.Name)
		}
		for _, frame := range span.Frames() {
			if err := frame.check(nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Binding) describeFrame() string {
	if b.When == nil {
		return "the frame of " + b.Type
	}
	return "the frame with " + b.describe()
}

// describe names the frames that a binding selects, as in `type "start"`.
func (b *Binding) describe() string {
	var tests []string
	for _, condition := range b.When {
		test := condition.Path.String()
		if len(condition.Is) > 0 {
			test += " " + shortJSON(condition.Is[0])
		}
		tests = append(tests, test)
	}
	return strings.Join(tests, " and ")
}
