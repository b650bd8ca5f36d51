package shape

import (
	"encoding/json"

	"evidence/eventmap"
)

// Keyword is a kind of [Constraint]. Each has the name that JSON Schema gives it.
type Keyword string

// The kinds of constraint, and the fields of a [Constraint] that each uses.
const (
	// Not rules out the values of Subject.
	Not Keyword = "not"
	// If holds a value to Then if it fits Subject, and to Else if it does not.
	If Keyword = "if"
	// Contains asks of an array that from Least to Most of its elements fit Subject.
	Contains Keyword = "contains"
	// PropertyNames asks of an object that each key, as a string, fits Subject.
	PropertyNames Keyword = "propertyNames"
	// UnevaluatedProperties holds a value to Subject, and the keys of which that said nothing to Then.
	UnevaluatedProperties Keyword = "unevaluatedProperties"
	// UnevaluatedItems is the same for the elements of an array.
	UnevaluatedItems Keyword = "unevaluatedItems"
	// Exclusive is what [OneOf] adds to a union. Only [Shape.Constraints] gives it, with that union as Subject.
	Exclusive Keyword = "oneOf"

	// Guard is a function in the user's code that checks a value further. See [Guarded].
	Guard Keyword = "guard"

	// mounted holds a value to Subject, an envelope, and to Then, its alternatives with a payload. See [Mount].
	mounted Keyword = "mounted"
	// beside holds a request's body to Subject, and its parameters to Then. See [WithParameters].
	beside Keyword = "beside"
)

// Constraint is a demand on a value that alternatives cannot express.
type Constraint struct {
	Keyword Keyword
	At      Place

	Subject     *Shape
	Then, Else  *Shape      // nil allows every value
	Least, Most json.Number // an empty Least is 1, and an empty Most is no limit

	// Derived marks one that a reader has worked out from others, and that upstream did not write.
	Derived bool

	Why string // for a Guard, what it is, as in "refine checks it with a function"

	payloadKey string
}

// Guarded is the values of s that also pass a function, such as a validator. No function is
// run, so the judge can tell that a value is refused, and never that it is accepted.
func Guarded(s *Shape, at Place, why string) *Shape {
	return Intersection(s, Constraint{Keyword: Guard, At: at, Why: why}.Shape())
}

// isGuarded reports whether every value of the shape must pass a [Guard].
func (s *Shape) isGuarded() bool { return constraintsAmong(s.parts(), Guard) != nil }

// constraintsAmong picks the constraints of one kind from the parts of a shape.
func constraintsAmong(parts []*Shape, keyword Keyword) []*Constraint {
	var found []*Constraint
	for _, part := range parts {
		if part.kind == kindConstraint && part.constraint.Keyword == keyword {
			found = append(found, part.constraint)
		}
	}
	return found
}

// Shape is the values that meet the constraint. Its one alternative allows any value.
func (c Constraint) Shape() *Shape {
	if c.Keyword == Exclusive {
		return c.Subject
	}
	return &Shape{id: lastID.Add(1), kind: kindConstraint, constraint: &c}
}

// Constraints lists what the shape, or any member of it, demands of a value beyond
// what its alternatives show. It does not go into fields or elements.
func (s *Shape) Constraints() []Constraint {
	var found []Constraint
	visited := map[*Shape]bool{}

	var visit func(s *Shape)
	visit = func(s *Shape) {
		s = s.target()
		if s == nil || visited[s] {
			return
		}
		visited[s] = true

		if s.exclusive {
			found = append(found, Constraint{Keyword: Exclusive, At: s.at, Subject: s})
		}
		for _, member := range s.members {
			visit(member)
		}
		if s.kind != kindConstraint {
			return
		}
		if !s.constraint.isInternal() && !s.constraint.Derived {
			found = append(found, *s.constraint)
		}
		if s.constraint.includesSubject() {
			visit(s.constraint.Subject)
		}
	}
	visit(s)
	return found
}

// includesSubject reports whether a value must fit the constraint's subject itself.
func (c *Constraint) includesSubject() bool {
	return c.Keyword == UnevaluatedProperties || c.Keyword == UnevaluatedItems || c.isInternal()
}

// isInternal reports whether the constraint only joins the parts of a message, and is no keyword of upstream's.
func (c *Constraint) isInternal() bool {
	return c.Keyword == mounted || c.Keyword == beside
}

// conjuncts is the shapes that a value of an intersection must fit. They are its
// members, except that a mapped tag has the values that [mappedTag] leaves it.
func (s *Shape) conjuncts() []*Shape {
	if s.cachedParts != nil {
		return s.cachedParts
	}
	parts := make([]*Shape, len(s.members))
	for i, member := range s.members {
		parts[i] = member
		if !member.isMappedTag() {
			continue
		}
		tag := member.alts[0].Fields[0]
		if settled := Lookup(s, eventmap.Keys(tag.Name)); settled.Declared() {
			tag.Shape = settled.Shape
			tag.Mapped = nil
			parts[i] = Of(member.alts[0].With(tag))
		}
	}
	s.cachedParts = parts
	return parts
}

// isMappedTag reports whether the shape is an object with nothing but a mapped tag.
func (s *Shape) isMappedTag() bool {
	if !s.isOneAlt() {
		return false
	}
	fields := s.alts[0].Fields
	return len(fields) == 1 && fields[0].Mapped != nil
}
