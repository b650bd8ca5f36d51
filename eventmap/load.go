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

	c := &Codec{surface: s, contract: m.contract()}
	for _, b := range s.Events {
		c.arrays = append(c.arrays, b.arrayPath())
	}
	return c, nil
}

// Terminal reports whether an event of this type ends a run.
func (c *Codec) Terminal(eventType string) bool {
	return slices.Contains(c.contract.Terminal, eventType)
}

// isOpening reports whether an event of this type only says that a run has begun.
func (c *Codec) isOpening(eventType string) bool {
	return slices.Contains(c.contract.Opening, eventType)
}

// isLate reports whether an event of this type may follow the terminal one on the wire, as usage often does.
func (c *Codec) isLate(eventType string) bool {
	return slices.Contains(c.contract.Late, eventType)
}

// check refuses a surface that cannot be run. The generator writes no such
// surface, but a map is a file that anyone can edit.
func (s *Surface) check(name string, contract Contract) error {
	if s == nil {
		return fail(InvalidMap, "the surface %s is null", name)
	}
	if !slices.Contains([]string{SSE, NDJSON, JSONL, JSON}, s.Stream) {
		return fail(InvalidMap, "%s has the unknown stream %q", name, s.Stream)
	}
	if s.Request != nil {
		if err := s.Request.check(contract.Request); err != nil {
			return err
		}
	}
	for _, b := range s.Events {
		if b == nil || contract.Events[b.Type] == nil {
			return fail(InvalidMap, "%s binds an event that the contract lacks", name)
		}
		if err := b.check(contract.Events[b.Type]); err != nil {
			return err
		}
	}
	return nil
}

// check refuses a message with a field that cannot be run, or a path that must not be written.
func (m *Message) check(canonicalTypes map[string]string) error {
	var paths []Path
	for _, constant := range m.Set {
		paths = append(paths, constant.Path)
	}
	for _, f := range m.Fields {
		inContract := canonicalTypes[f.Name] != ""
		knownCodec := f.Codec == "" || f.Codec == jsonCodec
		if !inContract || !knownCodec {
			return fail(InvalidMap, "the field %q is not in the contract, or has an unknown codec", f.Name)
		}
		for _, w := range f.Wires() {
			paths = append(paths, w.Path)
		}
	}

	for _, p := range paths {
		if len(p) == 0 || p.Credential() {
			return fail(InvalidMap, "the path %q is empty or carries a credential", p)
		}
	}
	return nil
}
