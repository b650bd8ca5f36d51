package eventmap

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"
)

// Load reads a generated map.
func Load(r io.Reader) (*Map, error) {
	if r == nil {
		return nil, fail(InvalidMap, "there is nothing to read")
	}
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	data = bytes.TrimPrefix(data, byteOrderMark)
	var version struct{ Format int }
	if new(parser).parse(data, &version) == nil && version.Format != Format {
		return nil, fail(InvalidMap, "the map is in format %d, and this package reads format %d", version.Format, Format)
	}
	m := &Map{}
	if err := new(parser).parse(data, m); err != nil {
		return nil, fail(InvalidMap, "%v", err)
	}
	for name := range m.Surfaces {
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
	arrays   []Path // for each binding, the path to the elements that its fields range over
}

// Codec returns the codec of a surface.
func (m *Map) Codec(surface string) (*Codec, error) {
	if m == nil {
		return nil, fail(InvalidMap, "the map is nil")
	}
	s := m.Surfaces[surface]
	if s == nil {
		return nil, fail(CapabilityMismatch, "%s has no surface %q; it has %s", m.Adapter, surface, strings.Join(slices.Sorted(maps.Keys(m.Surfaces)), ", "))
	}
	if !slices.Contains([]string{SSE, NDJSON, JSONL, JSON}, s.Stream) {
		return nil, fail(InvalidMap, "%s has the unknown stream %q", surface, s.Stream)
	}
	c := &Codec{surface: s, contract: m.Canonical}
	if s.Request != nil {
		if err := s.Request.check(c.contract.Request); err != nil {
			return nil, err
		}
	}
	for _, b := range s.Events {
		if b == nil || c.contract.Events[b.Type] == nil {
			return nil, fail(InvalidMap, "%s binds an event that the contract lacks", surface)
		}
		if err := b.check(c.contract.Events[b.Type]); err != nil {
			return nil, err
		}
		c.arrays = append(c.arrays, b.array())
	}
	return c, nil
}

func (m *Message) check(canonical map[string]string) error {
	var paths []Path
	for _, c := range m.Set {
		paths = append(paths, c.Path)
	}
	for _, f := range m.Fields {
		if canonical[f.Name] == "" || f.Codec != "" && f.Codec != "json" {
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

// array is the longest prefix of the binding's fields that ends in [Each].
func (b *Binding) array() Path {
	var longest Path
	for _, f := range b.Fields {
		for _, w := range f.Wires() {
			for i, step := range w.Path {
				if step.Key == Each && i >= len(longest) {
					longest = w.Path[:i+1]
				}
			}
		}
	}
	return longest
}

// Terminal reports whether an event of this type ends a run.
func (c *Codec) Terminal(eventType string) bool {
	return slices.Contains(c.contract.Terminal, eventType)
}

func (c *Codec) late(eventType string) bool { return slices.Contains(c.contract.Late, eventType) }
