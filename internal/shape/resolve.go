package shape

import (
	"cmp"
	"slices"
	"strings"

	"evidence/internal/finding"
)

// anything is the alternatives of a nil shape.
var anything = []*Alt{{Type: Any}}

// Alts works the shape out into a flat list of alternatives, and remembers the
// result. The caller must not change the list.
//
// References are followed, nested unions are spread, intersections are
// multiplied out, and the constants of each type are joined. For example, given
//
//	Mode = "fast" | "slow"
//	Base = {id: string}
//
// the shape Mode | "auto" | (Base & ({a: integer} | {b: Mode})) has three
// alternatives:
//
//	a string with the values "fast", "slow" and "auto"
//	{id: string, a: integer}
//	{id: string, b: Mode}
//
// The field b is still a reference, which is why a shape may hold itself in a
// field. A shape that is nothing but itself, such as A = B with B = A, has one
// broken alternative that names the cycle.
func (s *Shape) Alts() []*Alt {
	if s == nil {
		return anything
	}
	switch s.state {
	case resolved:
		return s.alts
	case resolving:
		return brokenCycle([]*Shape{s, s}).alts
	}

	s.state = resolving
	s.alts = s.resolve()
	s.state = resolved
	return s.alts
}

// resolve does the work of [Shape.Alts] for a shape that has not been asked before.
func (s *Shape) resolve() []*Alt {
	switch s.kind {
	case kindIntersection:
		return intersect(s.members)
	case kindConstraint:
		return []*Alt{{Type: Any, At: s.constraint.At}}
	case kindOutlined:
		// The list is its own, since it is not the same declaration as its outline.
		return slices.Clone(s.outline.Alts())
	}

	target, name, ok := s.followRefs()
	if !ok || target == s {
		return flatten(s)
	}

	// Every reference to a declaration gets that declaration's own list, and not
	// a copy. That is what makes their identities equal.
	alts := target.Alts()
	nameSoleObject(alts, name)
	if target.state == resolved {
		s.aliasOf = target
	}
	return alts
}

// isOneAlt reports whether the shape is a single alternative, given outright.
func (s *Shape) isOneAlt() bool { return s.kind == kindAlts && len(s.alts) == 1 }

// isPendingRef reports whether s is a reference that still has to be followed.
func (s *Shape) isPendingRef() bool {
	return s.kind == kindRef && s.state != resolved
}

// referent is what a reference refers to. The first call loads it.
func (s *Shape) referent() *Shape {
	if s.load != nil {
		load := s.load
		s.load = nil
		s.members = []*Shape{load()}
	}
	if s.members == nil {
		// A reader has asked for this very reference while it loads.
		return Unresolved(s.at, "it is defined in terms of itself")
	}
	return s.members[0]
}

// target is the first shape, in a chain of references, that is no reference itself.
// For a chain that is a cycle it is the broken shape that names the cycle.
func (s *Shape) target() *Shape {
	if s == nil || s.kind != kindRef {
		return s
	}
	if s.cachedTarget != nil {
		return s.cachedTarget
	}

	var chain []*Shape
	end := s
	for end.kind == kindRef && !slices.Contains(chain, end) {
		chain = append(chain, end)
		end = end.referent()
	}
	if end.kind == kindRef {
		end = Of(s.Alts()...)
	}
	s.cachedTarget = end
	return end
}

// followRefs returns the end of a chain of references, and the last name on
// the way. It reports false if the chain is a cycle.
func (s *Shape) followRefs() (target *Shape, name string, ok bool) {
	var chain []*Shape
	target = s
	for target.isPendingRef() {
		if slices.Contains(chain, target) {
			return nil, "", false
		}
		chain = append(chain, target)
		name = cmp.Or(target.name, name)
		target = target.referent()
	}
	return target, name, true
}

// nameSoleObject gives a declaration's name to the object that it stands for,
// if that is its only alternative and has no name yet. It is the one change that
// is made to an alternative which a shape already holds.
func nameSoleObject(alts []*Alt, name string) {
	if name == "" || len(alts) != 1 {
		return
	}
	if alt := alts[0]; alt.Type == Object && alt.Name == "" {
		alt.Name = name
	}
}

// flatten gathers the alternatives that a tree of unions and references leads to.
//
// A branch that leads back into the tree adds nothing, so A = string | A is just
// a string. A cycle is a fault only if the tree has nothing else.
func flatten(root *Shape) []*Alt {
	f := flattener{
		progress: map[*Shape]state{},
		gathered: map[Identity]bool{},
	}
	f.visit(root, "")
	if len(f.alts) == 0 && f.firstCycle != nil {
		return brokenCycle(f.firstCycle).alts
	}
	return simplify(f.alts)
}

// flattener is one depth-first search of [flatten].
type flattener struct {
	alts       []*Alt
	progress   map[*Shape]state  // within this search only
	gathered   map[Identity]bool // two shapes may share one list of alternatives
	trail      []*Shape          // from the root down to the shape that is being visited
	firstCycle []*Shape          // it starts and ends with the same shape
}

// visit gathers the alternatives of s, which was reached under the given name,
// or under none.
func (f *flattener) visit(s *Shape, name string) {
	switch f.progress[s] {
	case resolved:
		return
	case resolving:
		f.noteCycle(s)
		return
	}
	f.progress[s] = resolving
	f.trail = append(f.trail, s)

	switch {
	case s.state == resolved:
		f.gather(s, name)
	case s.kind == kindRef:
		f.visit(s.referent(), cmp.Or(s.name, name))
	case s.kind == kindUnion:
		// A union's name is not the name of any one member.
		for _, member := range s.members {
			f.visit(member, "")
		}
	default:
		f.gather(s, name)
	}

	f.trail = f.trail[:len(f.trail)-1]
	f.progress[s] = resolved
}

func (f *flattener) gather(s *Shape, name string) {
	identity := s.Identity()
	if f.gathered[identity] {
		return
	}
	f.gathered[identity] = true

	alts := s.Alts()
	nameSoleObject(alts, name)
	f.alts = append(f.alts, alts...)
}

// noteCycle records that the trail has led back to s.
func (f *flattener) noteCycle(s *Shape) {
	if f.firstCycle == nil {
		start := slices.Index(f.trail, s)
		f.firstCycle = append(slices.Clone(f.trail[start:]), s)
	}
}

// brokenCycle is the shape of a cycle that holds no value. The cycle starts and
// ends with the same shape, and is reported as in "A → B → A".
func brokenCycle(cycle []*Shape) *Shape {
	first := cycle[0]
	at := first.at
	var names []string
	for _, s := range cycle {
		if s.name != "" {
			names = append(names, s.name)
			at = s.at
		}
	}

	switch {
	case len(names) == 0:
		names = []string{"an intersection holds itself"}
		for _, member := range first.members {
			at = cmp.Or(at, member.at)
		}
	case first.name == "":
		// The shape that occurs twice has no name, so another must close the circle.
		names = append(names, names[0])
	}

	fault := finding.New(finding.SourceUnreadable, "a reference leads only to itself: %s", strings.Join(names, " → "))
	return Broken(fault.From(at).Fix("pin a revision in which upstream has mended it, or name another root"))
}

// simplify drops repeats and joins the constants of each type into one
// alternative, so that every way to write an enum comes out the same. For
// example, "a" | integer | "b" | integer | "a" becomes two alternatives: a string
// with the values "a" and "b", and an integer.
func simplify(alts []*Alt) []*Alt {
	if len(alts) < 2 {
		return alts
	}
	var simplified []*Alt
	seen := map[any]bool{}
	enums := map[Type]*Alt{}
	listed := map[any]bool{}

	for _, alt := range alts {
		if alt.Values == nil {
			key := repeatKey(alt)
			if !seen[key] {
				seen[key] = true
				simplified = append(simplified, alt)
			}
			continue
		}

		enum := enums[alt.Type]
		if enum == nil {
			enum = &Alt{Type: alt.Type, At: alt.At}
			enums[alt.Type] = enum
			simplified = append(simplified, enum)
		}
		for _, value := range alt.Values {
			// An array or an object cannot be the key of a map, so its repeats stay.
			if !alt.Type.IsContainer() {
				if listed[value.V] {
					continue
				}
				listed[value.V] = true
			}
			enum.Values = append(enum.Values, value)
		}
	}
	return simplified
}

// repeatKey is equal for alternatives that repeat each other. Two scalars do if
// they have the same type and limits. Anything with more to it repeats only itself.
func repeatKey(alt *Alt) any {
	listsValues := alt.Except != nil || alt.Named != nil
	if alt.Type.IsContainer() || alt.Type == Unknown || listsValues {
		return alt
	}
	type scalar struct {
		of     Type
		limits Limits
	}
	return scalar{of: alt.Type, limits: alt.Limits}
}
