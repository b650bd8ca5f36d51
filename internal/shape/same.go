package shape

import (
	"maps"
	"slices"

	"evidence/eventmap"
)

// Likeness compares many pairs of shapes, and remembers what it has compared. The
// zero value is ready for use.
type Likeness struct {
	doubtsUnknown bool // unknown parts are never alike, since they may stand for different values
	results       assumptions[bool]
}

// Same reports whether two shapes are written alike, apart from names, places and
// the order of fields. Two parts that the reader could not work out count as alike if
// its reason is the same. So it tells whether a declaration has changed, also where
// [Judge.Fits] cannot tell what the declaration allows.
func (l *Likeness) Same(a, b *Shape) bool {
	a, b = a.target(), b.target()
	if a == b || a == nil || b == nil {
		return a == b
	}
	differs := l.results.decide(a, b, func() bool { return !l.sameExpression(a, b) })
	return !differs
}

func (l *Likeness) sameExpression(a, b *Shape) bool {
	switch {
	case a.kind != b.kind, a.exclusive != b.exclusive:
		return false
	case a.kind == kindAlts:
		return slices.EqualFunc(a.alts, b.alts, l.sameAlt)
	case a.kind == kindConstraint:
		return l.sameConstraint(a.constraint, b.constraint)
	case a.kind == kindIntersection:
		return slices.EqualFunc(a.conjuncts(), b.conjuncts(), l.Same)
	}
	return slices.EqualFunc(a.members, b.members, l.Same)
}

func (l *Likeness) sameConstraint(a, b *Constraint) bool {
	sameKind := a.Keyword == b.Keyword && a.payloadKey == b.payloadKey
	sameCounts := a.Least == b.Least && a.Most == b.Most
	if !sameKind || !sameCounts {
		return false
	}
	return l.Same(a.Subject, b.Subject) && l.Same(a.Then, b.Then) && l.Same(a.Else, b.Else)
}

// traits is what two alternatives that are alike must have in common, and can be compared by ==.
type traits struct {
	of                                Type
	limits                            Limits
	closed, extensible, open, implied bool
	literal, foldsCase                bool
	why                               string
	fields                            int
}

func traitsOf(a *Alt) traits {
	return traits{
		of:         a.Type,
		limits:     a.Limits,
		closed:     a.Closed,
		extensible: a.Extensible,
		open:       a.Open,
		implied:    a.Implied,
		literal:    a.Literal,
		foldsCase:  a.FoldsCase,
		why:        a.Why,
		fields:     len(a.Fields),
	}
}

func (l *Likeness) sameAlt(a, b *Alt) bool {
	isUnknown := a.Type == Unknown && a.StandsFor == nil || a.Open
	sameValue := func(x, y Value) bool { return eventmap.Equal(x.V, y.V) }
	samePattern := func(x, y KeyPattern) bool { return x.Pattern == y.Pattern && l.Same(x.Shape, y.Shape) }

	switch {
	case traitsOf(a) != traitsOf(b), isUnknown && l.doubtsUnknown:
		return false
	case !slices.EqualFunc(a.Values, b.Values, sameValue), !slices.EqualFunc(a.Except, b.Except, eventmap.Equal):
		return false
	case !l.Same(a.StandsFor, b.StandsFor), !l.Same(a.Items, b.Items), !maps.EqualFunc(a.Slots, b.Slots, l.Same):
		return false
	case !l.Same(a.Extra, b.Extra), !slices.EqualFunc(a.Patterns, b.Patterns, samePattern):
		return false
	}
	return !slices.ContainsFunc(a.Fields, func(field Field) bool {
		other, ok := b.Field(field.Name)
		return !ok || !l.sameField(field, other)
	})
}

func (l *Likeness) sameField(a, b Field) bool {
	samePresence := a.Required == b.Required && a.firmness() == b.firmness()
	sameDirection := a.ReadOnly == b.ReadOnly && a.WriteOnly == b.WriteOnly
	return samePresence && sameDirection && l.Same(a.Shape, b.Shape)
}

// assumptions remembers the answers to a question about pairs of shapes that may hold
// themselves. An answer is an objection, and the zero value means that there is none.
//
// To compare A = {next: A} with B = {next: B} is to meet that pair again, under next.
// There it is assumed to have no objection, which is sound because no value is endless. If
// one turns up after all, whatever has passed since may rest on the assumption, and is forgotten.
type assumptions[Objection comparable] struct {
	answers map[[2]*Shape]Objection
	passed  [][2]*Shape // the pairs with no objection so far, in the order in which they were first met
}

func (m *assumptions[Objection]) decide(a, b *Shape, object func() Objection) Objection {
	pair := [2]*Shape{a, b}
	if answer, ok := m.answers[pair]; ok {
		return answer
	}
	if m.answers == nil {
		m.answers = map[[2]*Shape]Objection{}
	}

	var none Objection
	start := len(m.passed)
	m.answers[pair] = none
	m.passed = append(m.passed, pair)

	answer := object()
	if answer != none {
		for _, doubtful := range m.passed[start:] {
			delete(m.answers, doubtful)
		}
		m.passed = m.passed[:start]
		m.answers[pair] = answer
	}
	return answer
}
