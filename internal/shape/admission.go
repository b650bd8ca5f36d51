package shape

import (
	"slices"

	"evidence/eventmap"
)

// jsonTypes is the types that a value can have. As the type of a value, Number is one with a fraction.
var jsonTypes = []Type{Null, Boolean, Integer, Number, String, Array, Object}

func typeOf(value any) Type { return Type(eventmap.TypeOf(value)) }

// typeSet has one bit for each of [jsonTypes].
type typeSet uint8

const allTypes typeSet = 1<<7 - 1

func (set typeSet) has(t Type) bool {
	i := slices.Index(jsonTypes, t)
	return i >= 0 && set&(1<<i) != 0
}

func typesTakenBy(alt *Alt) typeSet {
	var set typeSet
	for i, t := range jsonTypes {
		if alt.Takes(t) {
			set |= 1 << i
		}
	}
	return set
}

// admission is the types of the values that may fit a shape.
//
// Its alternatives do not tell that, because of [Alt.Implied]. The JSON Schema
// {required: [id]} has one alternative, an object, and yet every string fits it.
type admission struct {
	possible typeSet // a value of any other type is sure not to fit
	implied  typeSet // the types that some part implies
	untyped  typeSet // the types that are possible without any part declaring or implying them
	lost     typeSet // those that an implied type lets through, in a pair that an intersection may have dropped
}

// unlisted is the types of the values that may fit the shape, though they fit none of its alternatives.
// For {required: [id]} that is every type but object. With type: object beside it, there are none.
func (a admission) unlisted() typeSet {
	if a.implied == 0 {
		return 0
	}
	return (a.untyped | a.lost) & a.possible
}

var admitsAll = admission{possible: allTypes, untyped: allTypes}

func (s *Shape) admits() admission {
	if s == nil {
		return admitsAll
	}
	if s.cachedTypes == nil {
		s.cachedTypes = &admitsAll // for a member that leads back here
		s.cachedTypes = new(s.gatherAdmission())
	}
	return *s.cachedTypes
}

func (s *Shape) gatherAdmission() admission {
	var all admission
	switch s.kind {
	case kindRef:
		return s.referent().admits()

	case kindConstraint:
		all = admitsAll
		if s.constraint.includesSubject() {
			all.possible = s.constraint.Subject.admits().possible
		}

	case kindOutlined:
		all = s.outline.admits()
		all.possible = s.members[0].admits().possible

	case kindIntersection:
		all = admitsAll
		for _, member := range s.members {
			all = all.and(member.admits())
		}

	case kindUnion:
		for _, member := range s.members {
			all = all.or(member.admits())
		}

	case kindAlts:
		for _, alt := range s.alts {
			all = all.or(alt.admits())
		}
	}
	return all
}

func (a *Alt) admits() admission {
	switch {
	case a.Untyped():
		return admitsAll
	case a.Implied:
		own := typesTakenBy(a)
		return admission{possible: allTypes, implied: own, untyped: allTypes &^ own}
	}
	return admission{possible: typesTakenBy(a)}
}

func (a admission) or(other admission) admission {
	return admission{
		possible: a.possible | other.possible,
		untyped:  a.untyped | other.untyped,
		implied:  a.implied | other.implied,
		lost:     a.lost&a.possible | other.lost&other.possible,
	}
}

func (a admission) and(other admission) admission {
	both := admission{
		possible: a.possible & other.possible,
		untyped:  a.untyped & other.untyped,
		implied:  a.implied | other.implied,
		lost:     a.lost | other.lost,
	}

	// Two implied objects whose tags differ leave no alternative, though any string fits both.
	// Of an implied object and an implied array, only the first is left.
	switch {
	case a.implied == 0 || other.implied == 0:
	case both.implied.has(Array) && both.implied.has(Object):
		both.lost = allTypes
	default:
		both.lost |= allTypes &^ both.implied
	}
	return both
}
