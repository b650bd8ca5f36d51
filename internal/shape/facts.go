package shape

import (
	"cmp"
	"slices"

	"evidence/internal/finding"
)

// facts is what is asked of a shape again and again. Every reference to one
// declaration shares it, so a large union is scanned once however often it is met.
type facts struct {
	objects  []*Alt
	types    []Type
	nullable bool
	fault    *finding.Finding
}

func (s *Shape) facts() *facts {
	if s == nil {
		return &facts{types: []Type{Any}}
	}
	alts := s.Alts() // this sets aliasOf, so it comes first
	if s.aliasOf != nil {
		return s.aliasOf.facts()
	}
	if s.cachedFacts != nil {
		return s.cachedFacts
	}

	f := gatherFacts(alts)
	// A shape that is still being worked out has given only a stand-in.
	if s.state == resolved {
		s.cachedFacts = f
	}
	return f
}

func gatherFacts(alts []*Alt) *facts {
	f := &facts{}
	for _, alt := range alts {
		f.fault = cmp.Or(f.fault, alt.Fault)
		switch alt.Type {
		case Null:
			f.nullable = true
		case Object:
			f.objects = append(f.objects, alt)
		}
		if !slices.Contains(f.types, alt.Type) {
			f.types = append(f.types, alt.Type)
		}
	}
	f.objects = slices.Clip(f.objects) // so that a caller's append makes a copy
	f.types = summarizeTypes(f.types)
	return f
}

// summarizeTypes turns distinct types into what [Shape.Types] returns.
func summarizeTypes(types []Type) []Type {
	switch {
	case slices.Contains(types, Unknown):
		return []Type{Unknown}
	case slices.Contains(types, Any):
		return []Type{Any}
	}
	if len(types) > 1 {
		types = slices.DeleteFunc(types, func(t Type) bool { return t == Null })
	}
	if slices.Contains(types, Number) {
		types = slices.DeleteFunc(types, func(t Type) bool { return t == Integer })
	}
	slices.Sort(types)
	return types
}

// At is the place of the shape's first alternative.
func (s *Shape) At() Place {
	if alts := s.Alts(); len(alts) > 0 {
		return alts[0].At
	}
	return Place{}
}

// Empty reports whether no value fits the shape.
func (s *Shape) Empty() bool { return len(s.Alts()) == 0 }

// Nullable reports whether null is one of the shape's alternatives.
func (s *Shape) Nullable() bool { return s.facts().nullable }

// Fault is the finding of the first broken alternative, or nil if none is broken.
func (s *Shape) Fault() *finding.Finding { return s.facts().fault }

// Objects is the alternatives that are objects. The caller must not change the list.
func (s *Shape) Objects() []*Alt { return s.facts().objects }

// Types lists the shape's types, sorted. A type that another covers is left out:
// integer beside number, and everything beside Unknown or Any. Null is listed only
// where it is alone; see [Shape.Nullable]. The caller must not change the list.
func (s *Shape) Types() []Type { return s.facts().types }

// TypeName is [Shape.Types] as a map stores it, as in "integer|string". It is
// "never" for a shape that no value fits.
func (s *Shape) TypeName() string {
	types := s.Types()
	if len(types) == 0 {
		return "never"
	}
	name := string(types[0])
	for _, t := range types[1:] {
		name += "|" + string(t)
	}
	return name
}

// KnownAlts is [Shape.Alts], with what an unknown alternative stands for in its place.
func (s *Shape) KnownAlts() []*Alt {
	if !slices.Contains(s.Types(), Unknown) {
		return s.Alts()
	}
	var alts []*Alt
	for _, alt := range s.Alts() {
		if alt.StandsFor == nil {
			alts = append(alts, alt)
		} else {
			alts = append(alts, alt.StandsFor.KnownAlts()...)
		}
	}
	return alts
}

// Takes reports whether some alternative takes values of type t.
func (s *Shape) Takes(t Type) bool {
	return slices.ContainsFunc(s.Alts(), func(alt *Alt) bool { return alt.Takes(t) })
}

// HasAny reports whether one of the shape's alternatives allows a value of any type.
func (s *Shape) HasAny() bool {
	return slices.ContainsFunc(s.Alts(), func(alt *Alt) bool { return alt.Type == Any })
}
