package eventmap

import (
	"slices"
	"strings"
)

// toCanonical converts the field's wire value, and checks the result against the contract's type for it.
func (f *Field) toCanonical(wireValue any, canonicalType string) (any, error) {
	v, err := f.Decode(wireValue)
	if err != nil {
		return nil, withPrefix(f.Path.String(), err)
	}
	if v != nil && !hasType(v, canonicalType) {
		return nil, fail(InvalidRequest, "%s is %s, and the canonical %s must be %s",
			f.Path, TypeOf(v), f.Name, canonicalType)
	}
	return v, nil
}

// write converts a canonical value, and returns root with it in each of the field's places.
func (f *Field) write(root, canonicalValue any) (any, error) {
	if Contains(f.Omit, canonicalValue) {
		return root, nil
	}
	v, err := f.Encode(canonicalValue)
	if err != nil {
		return nil, withPrefix(f.Name, err)
	}

	const notTaken = "%s is %s, and %s takes only %s"
	for _, w := range f.Wires() {
		if !hasType(v, w.Type) {
			return nil, fail(CapabilityMismatch, notTaken, f.Name, TypeOf(v), w.Path, w.Type)
		}
		if w.Enum != nil && !Contains(w.Enum, v) {
			return nil, fail(CapabilityMismatch, notTaken, f.Name, shortJSON(v), w.Path, shortJSON(w.Enum))
		}
		root, err = w.Path.Put(root, v)
		if err != nil {
			return nil, err
		}
	}
	return root, nil
}

// write returns root with canonical values and the message's constants in it. A null
// value is the same as none. Any other must have a field, so that nothing is silently lost.
func (m *Message) write(root any, values map[string]any) (any, error) {
	var err error
	for _, f := range m.Fields {
		if values[f.Name] == nil {
			continue
		}
		root, err = f.write(root, values[f.Name])
		if err != nil {
			return nil, err
		}
	}

	for _, name := range sortedKeys(values) {
		if values[name] != nil && !m.binds(name) {
			return nil, fail(CapabilityMismatch, "this surface does not carry %s", name)
		}
	}

	for _, constant := range m.Set {
		root, err = constant.Path.Put(root, constant.Value)
		if err != nil {
			return nil, constant.contradicted()
		}
	}
	return root, nil
}

// Paths lists the paths of the message's constants, and then those of its fields.
func (m *Message) Paths() []Path {
	var paths []Path
	for _, constant := range m.Set {
		paths = append(paths, constant.Path)
	}
	for _, f := range m.Fields {
		for _, w := range f.Wires() {
			paths = append(paths, w.Path)
		}
	}
	return paths
}

// writesInPath reports whether a request, which may be nil, fills in a parameter of its route.
func (m *Message) writesInPath() bool {
	isInPath := func(p Path) bool { return len(p) > 0 && strings.HasPrefix(p[0].Key, PathPrefix) }
	return m != nil && slices.ContainsFunc(m.Paths(), isInPath)
}

// binds reports whether the message has a field with this canonical name.
func (m *Message) binds(name string) bool {
	for i := range m.Fields {
		if m.Fields[i].Name == name {
			return true
		}
	}
	return false
}

// takesWhole reports whether a request, which may be nil, carries a canonical field as one value.
func (m *Message) takesWhole(name string) bool { return m != nil && (m.binds(name) || m.Rest == name) }

// contradicted is the error for an input that has another value in the constant's place.
func (c Constant) contradicted() error {
	return fail(CapabilityMismatch, "%s is always %s on this surface", c.Path, shortJSON(c.Value))
}

// fillRequired checks that root has each bound field that upstream requires.
// Where upstream allows null, it writes null for a missing one.
func (m *Message) fillRequired(root any) error {
	for _, f := range m.Fields {
		for _, w := range f.Wires() {
			if !w.isMetIn(root) {
				return fail(InvalidRequest, "%s is missing, and upstream requires it as %s", f.Name, w.Path)
			}
		}
	}
	return nil
}

// isMetIn reports whether root has the value, or need not. It writes null where that will do.
func (w Wire) isMetIn(root any) bool {
	if w.Path.first(root) != nil || !w.requiredIn(root) {
		return true
	}
	if !w.Nullable {
		return false
	}
	_, err := w.Path.Put(root, nil)
	return err == nil
}

// requiredIn reports whether upstream requires the value, given what root holds so far.
func (w Wire) requiredIn(root any) bool {
	if w.Required {
		return true
	}
	return len(w.RequiredUnder) > 0 && w.RequiredUnder.first(root) != nil
}
