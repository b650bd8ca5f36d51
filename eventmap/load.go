package eventmap

import (
	"bytes"
	"io"
	"slices"
	"strings"
)

// Load reads a generated map, and checks that each of its surfaces can be run.
func Load(r io.Reader) (*Map, error) {
	if r == nil {
		return nil, fail(InvalidMap, "there is nothing to read")
	}
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, byteOrderMark)
	if err := checkFormat(data); err != nil {
		return nil, err
	}

	m := &Map{}
	if err := new(parser).parse(data, m); err != nil {
		return nil, fail(InvalidMap, "%v", err)
	}
	for _, name := range sortedKeys(m.Surfaces) {
		if _, err := m.Codec(name); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Codec runs one surface of a map. It is safe for concurrent use, as long as the map is not changed.
type Codec struct {
	surface  *Surface
	contract Contract
	arrays   []Path // the arrayPath of each binding in surface.Events

	isFirstFormat bool

	limits limiter
	nests  bool // some field is inside a key of its payload

	namingPaths []Path
	template    *Template // nil unless the request has a field in the route's path
}

// Codec returns the codec of a surface. If the map has no surface of that name,
// the error is a [CapabilityMismatch] that lists those that it has.
func (m *Map) Codec(surface string) (*Codec, error) {
	if m == nil {
		return nil, fail(InvalidMap, "the map is nil")
	}
	s, exists := m.Surfaces[surface]
	if !exists {
		known := strings.Join(sortedKeys(m.Surfaces), ", ")
		return nil, fail(CapabilityMismatch, "%s has no surface %q; it has %s", m.Adapter, surface, known)
	}
	if err := s.check(surface, m.Canonical); err != nil {
		return nil, err
	}

	c := &Codec{surface: s, contract: m.contract(), namingPaths: s.NamingPaths()}
	var err error
	c.limits, err = newLimiter(m.Canonical.Limits)
	if err != nil {
		return nil, err
	}
	c.isFirstFormat = m.Format <= Format
	c.nests = !c.isFirstFormat && c.hasNestedFields()
	if !c.isFirstFormat && s.Route != nil && s.Request.writesInPath() {
		c.template = NewTemplate(s.Route.Path)
	}
	for _, b := range s.Events {
		c.arrays = append(c.arrays, b.arrayPath())
	}
	return c, nil
}

// Surface returns the part of the map that the codec runs. It must not be changed.
func (c *Codec) Surface() *Surface { return c.surface }

// Terminal reports whether an event of this type ends a run.
func (c *Codec) Terminal(eventType string) bool {
	return slices.Contains(c.contract.Terminal, eventType)
}

// Succeeds reports whether an event of this type ends a run well. That is the contract's first terminal type.
func (c *Codec) Succeeds(eventType string) bool {
	return slices.Index(c.contract.Terminal, eventType) == 0
}

func (c *Codec) fails(eventType string) bool { return c.Terminal(eventType) && !c.Succeeds(eventType) }

// BindsTerminal reports whether any frame can end a run. If none can,
// a whole stream looks just like one that was cut off.
func (c *Codec) BindsTerminal() bool {
	return slices.ContainsFunc(c.surface.Events, func(b *Binding) bool { return c.Terminal(b.Type) })
}

// Opening reports whether an event of this type only says that a run has begun.
func (c *Codec) Opening(eventType string) bool {
	return slices.Contains(c.contract.Opening, eventType)
}

// Late reports whether an event of this type may follow the terminal one on the wire, as usage often does.
func (c *Codec) Late(eventType string) bool {
	return slices.Contains(c.contract.Late, eventType)
}

// check refuses a surface that cannot be run. The generator writes no such
// surface, but a map is a file that anyone can edit.
func (s *Surface) check(name string, contract Contract) error {
	if s == nil {
		return fail(InvalidMap, "the surface %s is null", name)
	}
	if !slices.Contains(Streams(), s.Stream) {
		return fail(InvalidMap, "%s has the unknown stream %q", name, s.Stream)
	}
	if s.Request != nil {
		if err := s.Request.check(contract.Request); err != nil {
			return err
		}
	}
	for _, link := range s.Links {
		if len(link.Frame) == 0 || len(link.Request) == 0 {
			return fail(InvalidMap, "%s has a match with an empty path", name)
		}
	}

	for _, b := range s.Bindings() {
		if b == nil || contract.Events[b.Type] == nil {
			return fail(InvalidMap, "%s binds an event that the contract lacks", name)
		}
		if err := b.check(contract.Events[b.Type]); err != nil {
			return err
		}
	}
	return s.checkSpans(name)
}

// Bindings lists the bindings of the frames, and then that of an HTTP error.
func (s *Surface) Bindings() []*Binding {
	if s.HTTPError == nil {
		return s.Events
	}
	return append(slices.Clip(s.Events), s.HTTPError)
}

// check is [Message.check], and also refuses a place for a span's value that has no path.
func (b *Binding) check(canonicalTypes map[string]string) error {
	if slices.ContainsFunc(b.Fills, func(w Wire) bool { return len(w.Path) == 0 }) {
		return fail(InvalidMap, "a frame of %q has an empty path for the value of a span", b.Type)
	}
	return b.Message.check(canonicalTypes)
}

// check refuses a message with a field that cannot be run, or a path that must not be written.
func (m *Message) check(canonicalTypes map[string]string) error {
	for _, f := range m.Fields {
		inContract := canonicalTypes[f.Name] != ""
		knownCodec := f.Codec == "" || f.Codec == jsonCodec
		if !inContract || !knownCodec {
			return fail(InvalidMap, "the field %q is not in the contract, or has an unknown codec", f.Name)
		}
	}
	if m.Rest != "" && canonicalTypes[m.Rest] == "" {
		return fail(InvalidMap, "the field %q is not in the contract", m.Rest)
	}
	for _, p := range slices.Concat(m.Paths(), m.Ignore) {
		if len(p) == 0 || p.Credential() {
			return fail(InvalidMap, "the path %q is empty or carries a credential", p)
		}
	}
	return nil
}
