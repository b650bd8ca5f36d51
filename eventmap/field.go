package eventmap

import (
	"errors"
	"strings"
)

// Decode gives the canonical form of a wire value.
func (c Conversion) Decode(v any) (any, error) {
	for _, pair := range c.Values {
		if Equal(pair.Wire, v) {
			return pair.Canonical, nil
		}
	}
	text, isText := v.(string)
	switch {
	case c.Codec == "" && c.StripPrefix == "":
		return v, nil
	case !isText:
		return nil, fail(InvalidRequest, "it must be a string, not %s", TypeOf(v))
	case c.Codec == "":
		return c.StripPrefix + text, nil
	case text == "":
		return nil, nil
	}
	return ParseJSON([]byte(text))
}

// Encode gives the wire form of a canonical value, which Decode turns back into it.
func (c Conversion) Encode(v any) (any, error) {
	if c.Codec != "" {
		data, err := marshal(v)
		return string(data), err
	}
	if c.StripPrefix != "" {
		text, _ := v.(string)
		if rest, ok := strings.CutPrefix(text, c.StripPrefix); ok && rest != "" {
			return rest, nil
		}
		return nil, fail(CapabilityMismatch, "%s is not of the form %sNAME", brief(v), c.StripPrefix)
	}
	for _, pair := range c.Values {
		if Equal(pair.Canonical, v) {
			return pair.Wire, nil
		}
	}
	if back, _ := c.Decode(v); !Equal(back, v) { // with only values, it cannot fail
		return nil, fail(CapabilityMismatch, "%s would be read back as %s", brief(v), brief(back))
	}
	return v, nil
}

// about puts a name in front of an error's message.
func about(name string, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.Message = name + ": " + e.Message
	}
	return err
}

func (f Field) decode(wire any, canonicalType string) (any, error) {
	v, err := f.Decode(wire)
	if err != nil {
		return nil, about(f.Path.String(), err)
	}
	if v != nil && !hasType(v, canonicalType) {
		return nil, fail(InvalidRequest, "%s is %s, and the canonical %s must be %s", f.Path, TypeOf(v), f.Name, canonicalType)
	}
	return v, nil
}

// write puts canonical values and the message's constants into root.
func (m *Message) write(root any, values map[string]any) (any, error) {
	bound := map[string]bool{}
	for _, f := range m.Fields {
		if bound[f.Name] = true; values[f.Name] == nil {
			continue
		}
		v, err := f.Encode(values[f.Name])
		if err != nil {
			return nil, about(f.Name, err)
		}
		for _, w := range f.Wires() {
			if !hasType(v, w.Type) {
				return nil, fail(CapabilityMismatch, "%s is %s, and %s takes only %s", f.Name, TypeOf(v), w.Path, w.Type)
			}
			if w.Enum != nil && !Contains(w.Enum, v) {
				return nil, fail(CapabilityMismatch, "%s is %s, and %s takes only %s", f.Name, brief(v), w.Path, brief(w.Enum))
			}
			if root, err = w.Path.Put(root, v); err != nil {
				return nil, err
			}
		}
	}
	for _, name := range sortedKeys(values) {
		if !bound[name] && values[name] != nil {
			return nil, fail(CapabilityMismatch, "this surface does not carry %s", name)
		}
	}
	for _, c := range m.Set {
		var err error
		if root, err = c.Path.Put(root, c.Value); err != nil {
			return nil, fail(CapabilityMismatch, "%s is always %s on this surface", c.Path, brief(c.Value))
		}
	}
	return root, nil
}

// complete checks that root has each bound field that upstream requires. One that may be null is made null.
func (m *Message) complete(root any) error {
	for _, f := range m.Fields {
		for _, w := range f.Wires() {
			if w.Path.first(root) != nil || !w.Required && (len(w.RequiredUnder) == 0 || w.RequiredUnder.first(root) == nil) {
				continue
			}
			if !w.Nullable {
				return fail(InvalidRequest, "%s is missing, and upstream requires it as %s", f.Name, w.Path)
			}
			if _, err := w.Path.Put(root, nil); err != nil {
				return err
			}
		}
	}
	return nil
}
