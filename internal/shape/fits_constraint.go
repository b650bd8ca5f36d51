package shape

import (
	"iter"
	"slices"
)

// proveConstraint shows that every value of a source meets a constraint that it does not have itself.
func (p *prover) proveConstraint(from source, to *Shape) []obstacle {
	c := to.constraint
	switch c.Keyword {
	case Not:
		if p.isDisjoint(from.Alt, c.Subject, maxDisjointDepth) {
			return nil
		}
		return c.blocks("it may be what a not rules out", p.samplesWithin(from.Alt, c.Subject))
	case If:
		return p.proveIf(from, to)
	case Contains:
		return p.proveContains(from, c)
	case PropertyNames:
		return p.provePropertyNames(from, c)
	case Guard:
		return c.blocks(c.Why, nil)
	case mounted:
		return p.proveMounted(from, c)
	case beside:
		return p.proveBeside(from, c)
	}
	return p.proveUnevaluated(from, c)
}

func (c *Constraint) blocks(why string, vary func(any) iter.Seq[any]) []obstacle {
	return []obstacle{{at: c.At, why: why, vary: vary}}
}

// ownConstraints lists the constraints of one kind that a source is known to meet.
func (from source) ownConstraints(keyword Keyword) []*Constraint {
	return constraintsAmong(from.within, keyword)
}

// proveIf proves each branch that some value of the source may take.
func (p *prover) proveIf(from source, to *Shape) []obstacle {
	c := to.constraint
	for _, own := range from.ownConstraints(If) {
		sameCondition := p.likeness.Same(own.Subject, c.Subject)
		if sameCondition && p.isPlainlyWithin(own.Then, c.Then) && p.isPlainlyWithin(own.Else, c.Else) {
			return nil
		}
		// With no else, a condition that holds less often demands less.
		if c.Else == nil && p.isPlainlyWithin(c.Subject, own.Subject) && p.isPlainlyWithin(own.Then, c.Then) {
			return nil
		}
	}

	var obstacles []obstacle
	if !p.isDisjoint(from.Alt, c.Subject, maxDisjointDepth) {
		for _, blocked := range p.prove(from, c.Then) {
			obstacles = append(obstacles, blocked.startingFrom(p.samplesWithin(from.Alt, c.Subject)))
		}
	}
	inCondition := p.prove(from, c.Subject)
	if inCondition != nil {
		obstacles = append(obstacles, p.prove(from, c.Else)...)
	}
	if obstacles == nil {
		return nil
	}

	if cases := p.split(from, inCondition); cases != nil {
		return p.proveCases(cases, to)
	}
	return obstacles
}

// isPlainlyWithin reports whether a is proved to fit b by its letter. A part of a shape
// does not describe the keys that the other parts declare.
func (p *prover) isPlainlyWithin(a, b *Shape) bool {
	if !p.Described {
		return p.compare(a, b) == nil
	}
	if p.literal == nil {
		literal := p.Judge
		literal.Described = false
		p.literal = newProver(literal)
	}
	return p.literal.compare(a, b) == nil
}

func (p *prover) proveContains(from source, c *Constraint) []obstacle {
	if !from.Takes(Array) {
		return nil
	}
	least := countOf(c.Least, 1)
	hasEnough := least == 0 || countOf(from.Limits.MinItems, 0) >= least && p.allElementsFit(from.Alt, c.Subject)
	hasFewEnough := from.mostItems() <= countOf(c.Most, maxCount)

	for _, own := range from.ownConstraints(Contains) {
		if countOf(own.Least, 1) >= least && p.isPlainlyWithin(own.Subject, c.Subject) {
			hasEnough = true
		}
		if countOf(own.Most, maxCount) <= countOf(c.Most, maxCount) && p.isPlainlyWithin(c.Subject, own.Subject) {
			hasFewEnough = true
		}
	}

	switch {
	case !hasEnough:
		return c.blocks("it must contain certain items", nil)
	case !hasFewEnough:
		tooMany := &Alt{Type: Array, Items: c.Subject, Limits: Limits{MinItems: numberOf(countOf(c.Most, 0) + 1)}}
		return c.blocks("it may contain only so many of certain items", p.samplesWithin(from.Alt, Of(tooMany)))
	}
	return nil
}

func (p *prover) allElementsFit(array *Alt, s *Shape) bool {
	return array.Type == Array && p.proveArray(array, &Alt{Type: Array, Items: s}) == nil
}

func (p *prover) provePropertyNames(from source, c *Constraint) []obstacle {
	keysFit := func(keys *Shape) bool { return p.isPlainlyWithin(Intersection(keys, p.anyText), c.Subject) }
	ownKeysFit := func(own *Constraint) bool { return keysFit(own.Subject) }
	if !from.Takes(Object) || keysFit(nil) || slices.ContainsFunc(from.ownConstraints(PropertyNames), ownKeysFit) {
		return nil
	}

	isRefused := func(field Field) bool { return p.Validate(c.Subject, field.Name).Verdict() != Yes }
	if from.Type == Object && p.hasOnlyFields(from.Alt) && !slices.ContainsFunc(from.Fields, isRefused) {
		return nil
	}

	return c.blocks("its keys must have a certain form", func(object any) iter.Seq[any] {
		var proposals []any
		for _, ownKeys := range append(from.ownConstraints(PropertyNames), &Constraint{}) {
			gap := p.compare(Intersection(ownKeys.Subject, p.anyText), c.Subject)
			for _, key := range gap.examples() {
				proposals = append(proposals, p.sampler().withSomeValue(from.Alt, object, key.(string)))
			}
		}
		return slices.Values(proposals)
	})
}

// proveUnevaluated proves the constraint's subject, and then that the rest fits whatever else
// the value may hold. Only the parts of the subject that every value fits are counted on.
func (p *prover) proveUnevaluated(from source, c *Constraint) []obstacle {
	obstacles := p.prove(from, c.Subject)

	rest := &Alt{Type: Object, At: c.At, Extra: c.Then}
	if c.Keyword == UnevaluatedItems {
		rest = &Alt{Type: Array, At: c.At, Items: c.Then, Slots: map[string]*Shape{}}
	}
	if !from.Takes(rest.Type) {
		return obstacles
	}
	for _, part := range c.Subject.parts() {
		alt := partAlt(part, rest.Type)
		if alt == nil {
			continue
		}
		speaksOfAll := rest.exempt(alt)
		if speaksOfAll {
			return obstacles
		}
	}

	return append(obstacles, p.proveAlt(from, rest)...)
}

// partAlt is the alternative that a part of a shape applies to all values of a type, or nil if it has none.
func partAlt(part *Shape, t Type) *Alt {
	if part.kind != kindAlts {
		return nil
	}
	alts := slices.DeleteFunc(slices.Clone(part.alts), func(alt *Alt) bool { return !alt.Takes(t) })
	if len(alts) != 1 || alts[0].Type != t || alts[0].Literal {
		return nil
	}
	return alts[0]
}

// exempt lets any value be under the keys or the indexes of which another alternative
// speaks. It reports whether that one speaks of them all.
func (a *Alt) exempt(other *Alt) (all bool) {
	anyValue := Plain(Any, a.At)
	for _, field := range other.Fields {
		if !field.NameOnly {
			a.Fields = append(a.Fields, Field{Name: field.Name, Shape: anyValue})
		}
	}
	for _, pattern := range other.Patterns {
		a.Patterns = append(a.Patterns, KeyPattern{Pattern: pattern.Pattern, Shape: anyValue})
	}
	for index := range other.Slots {
		a.Slots[index] = anyValue
	}
	return other.InvitesOtherKeys() || other.Items != nil
}

// proveMounted proves an envelope's alternatives with the payload in them, and what else it demands.
func (p *prover) proveMounted(from source, c *Constraint) []obstacle {
	obstacles := p.prove(from, c.Then)
	sameEnvelope := func(own *Constraint) bool { return p.likeness.Same(own.Subject, c.Subject) }
	if slices.ContainsFunc(from.ownConstraints(mounted), sameEnvelope) {
		return obstacles
	}

	return append(obstacles, p.prove(from, c.Subject)...)
}
