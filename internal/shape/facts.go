package shape

import (
	"cmp"
	"slices"

	"evidence/internal/finding"
)

// At is the place of the shape's first alternative.
func (s *Shape) At() Place {
	if alts := s.Alts(); len(alts) > 0 {
		return alts[0].At
	}
	return Place{}
}

// facts is what is asked of a shape again and again. Every reference to one
// declaration shares it, so a large union is scanned once however often it is met.
type facts struct {
	objects  []*Alt
	types    []Type
	nullable bool
	fault    *finding.Finding
}

func (s *Shape) facts() *facts {
	alts := s.Alts()
	if s == nil {
		return &facts{types: []Type{Any}}
	}
	if s.same != nil {
		return s.same.facts()
	}
	if s.known != nil {
		return s.known
	}
	f := &facts{}
	for _, a := range alts {
		if f.nullable, f.fault = f.nullable || a.Type == Null, cmp.Or(f.fault, a.Fault); a.Type == Object {
			f.objects = append(f.objects, a)
		}
		if !slices.Contains(f.types, a.Type) {
			f.types = append(f.types, a.Type)
		}
	}
	hasNumber, several := slices.Contains(f.types, Number), len(f.types) > 1
	f.types = slices.DeleteFunc(f.types, func(t Type) bool { return t == Null && several || t == Integer && hasNumber })
	slices.Sort(f.types)
	for _, vague := range []Type{Unknown, Any} {
		if slices.Contains(f.types, vague) {
			f.types = []Type{vague}
		}
	}
	if f.objects = slices.Clip(f.objects); s.done {
		s.known = f
	}
	return f
}

// Nullable reports whether null is one of the shape's alternatives.
func (s *Shape) Nullable() bool { return s.facts().nullable }

// Fault is the first broken alternative's finding, or nil.
func (s *Shape) Fault() *finding.Finding { return s.facts().fault }

// Objects is the alternatives that are objects. The caller must not change it.
func (s *Shape) Objects() []*Alt { return s.facts().objects }

// Types lists the shape's types, sorted, with null only where it is alone. The caller must not change it.
func (s *Shape) Types() []Type { return s.facts().types }

// TypeName is Types as a map stores it.
func (s *Shape) TypeName() string {
	name := ""
	for _, t := range s.Types() {
		name += "|" + string(t)
	}
	if name == "" {
		return "never"
	}
	return name[1:]
}

// Constants lists the values that the shape names, and reports whether it
// allows no others but null.
func (s *Shape) Constants() (values []Value, closed bool) {
	closed = true
	for _, a := range s.Alts() {
		values = append(values, a.Values...)
		closed = closed && (a.Values != nil || a.Type == Null)
	}
	return values, closed && values != nil
}

// Takes reports whether some alternative takes values of type t.
func (s *Shape) Takes(t Type) bool {
	return slices.ContainsFunc(s.Alts(), func(a *Alt) bool { return a.Takes(t) })
}

// Domain is Constants, with a plain boolean as its two values.
func (s *Shape) Domain() (values []Value, closed bool) {
	if values, closed = s.Constants(); !closed && s.TypeName() == string(Boolean) {
		return []Value{{true, s.At()}, {false, s.At()}}, true
	}
	return values, closed
}
