package mapgen

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// when narrows the site to the variants that its binding selects.
func (j *judge) when(at *site) []eventmap.Condition {
	var out []eventmap.Condition
	var claims []*Claim
	for _, cond := range at.binding.When {
		c := j.claim(at, KindWhen, cond.Ref)
		c.Negated = cond.Is == nil
		c.Values = slices.DeleteFunc(slices.Concat(cond.Is, cond.Not), func(v any) bool { return v == nil })
		if j.condition(at, c, cond); c.Grade == "" && c.Exception == nil && !cond.Holds(nil) && len(c.Values) <= 1 || len(at.shape.Alts()) == 0 {
			at.absent = true
			if c.Grade != "" {
				j.fail(c, finding.New(finding.EventAbsent, "no variant of %s passes this test on %s", at.Label, c.Wire).From(c.Upstream))
			}
			return nil
		}
		claims = append(claims, c)
		out = append(out, eventmap.Condition{Path: c.Found.Wire(), Match: cond.Match})
	}
	// A later test may have ruled out every variant that one constant of a list names.
	for _, c := range claims {
		if c.Negated || c.Exception != nil || c.Grade != eventmap.Declared && c.Grade != eventmap.Borrowed || at.invented {
			continue
		}
		left := shape.Lookup(at.shape, c.Found.Path)
		for _, v := range c.Values {
			if standing, _ := left.Shape.Judge(v); !left.Declared() || standing == shape.Refused {
				j.fail(c, finding.New(finding.EventAbsent, "no variant of %s with %s %s passes the rest of this when", at.Label, c.Wire, doc.Compact(v)).
					From(c.Upstream).Fix("give that value a binding of its own"))
			}
		}
	}
	return out
}

// condition judges one test, and narrows the site by it.
func (j *judge) condition(at *site, c *Claim, cond adapter.Condition) {
	if cond.Holds(nil) && !c.Found.Declared() {
		// A test for absence may name a field that only other variants have.
		c.Found = shape.Lookup(at.Shape, cond.Path)
	}
	if !c.Found.Declared() {
		j.undeclaredCondition(at, c, cond)
		return
	}
	if j.declare(at, c, false); c.Grade == "" {
		return
	}
	real := cond
	if c.Negated {
		j.listed(c, c.Values)
	} else {
		real.Is = slices.DeleteFunc(slices.Clone(cond.Is), func(v any) bool { return v != nil && !j.constant(at, c, v) })
	}
	switch {
	case c.Negated || len(real.Is) > 0:
		at.shape, at.applied = shape.Narrow(at.shape, real.Path, real.Match), append(at.applied, real)
	case c.Grade == "" && c.Exception == nil:
		at.shape = shape.Of()
	case isTag(at.shape, cond.Path):
		// An event that the root lacks has none of the root's fields.
		at.shape, at.invented = shape.Of(&shape.Alt{Type: shape.Object, At: c.Upstream, Open: true, Why: "the root lacks this event"}), true
	}
}

// isTag reports whether each variant that has the path fixes it to one constant.
func isTag(s *shape.Shape, path eventmap.Path) bool {
	for _, a := range shape.Lookup(s, path[:len(path)-1]).Shape.Alts() {
		if f, ok := a.Child(path[len(path)-1].Name()); ok {
			if values, closed := f.Shape.Constants(); !closed || len(values) > 1 {
				return false
			}
		}
	}
	return true
}

// constant judges one constant of a test on a declared path, and reports
// whether some variant can hold it.
func (j *judge) constant(at *site, c *Claim, v any) bool {
	standing, place := c.Found.Shape.Judge(v)
	switch x := j.exceptedValue(c.Found.Path, v); {
	case standing == shape.Named:
		j.ownValue(c, v, place)
	case j.extensionValue(v):
		c.Grade = Weaker(c.Grade, eventmap.Extension)
	case x != nil:
		j.vouch(c, x)
	case standing == shape.Possible:
		j.fail(c, unwitnessed(at, c, v))
	default:
		hint, near := valueHint(c.Found.Shape, v)
		j.fail(c, finding.New(finding.EventAbsent, "%s have no variant whose %s is %s", at.Label, c.Wire, doc.Compact(v)).From(cmp.Or(near, c.Upstream)).Fix("%s", hint))
	}
	return standing != shape.Refused
}

func unwitnessed(at *site, c *Claim, v any) finding.Finding {
	return finding.New(finding.EventAbsent, "%s do not constrain %s, so nothing shows that %s is real", at.Label, c.Wire, doc.Compact(v)).
		From(c.Upstream).Fix("add an exception {wire: %s, value: %s} with a why and a witness", c.Wire, doc.Spell(v))
}

// undeclaredCondition judges a test on a path that no variant declares.
func (j *judge) undeclaredCondition(at *site, c *Claim, cond adapter.Condition) {
	texts := slices.DeleteFunc(slices.Clone(cond.Is), func(v any) bool { return !isText(v) })
	switch {
	case c.Found.Fault != nil, cond.Holds(nil) && len(texts) == 0, j.extension(c.Found):
		j.declare(at, c, false)
		return
	case j.excepted(cond.Path) == nil && !slices.ContainsFunc(cond.Is, func(v any) bool { return j.exceptedValue(cond.Path, v) != nil }):
		hint, near := absentHint(at.shape, c.Found)
		j.fail(c, finding.New(finding.EventAbsent, "%s have no variant that declares %q", at.Label, c.Wire).From(near).Fix("%s", hint))
		at.shape = shape.Of()
		return
	}
	if x := j.excepted(cond.Path); x != nil {
		j.vouch(c, x)
	}
	for _, v := range cond.Is {
		standing := shape.Possible
		if c.Shape != nil {
			standing, _ = c.Shape.Judge(v)
		}
		if x := j.exceptedValue(cond.Path, v); x != nil {
			j.vouch(c, x)
		} else if standing == shape.Refused || standing == shape.Possible && (isText(v) || j.excepted(cond.Path) == nil) {
			j.fail(c, unwitnessed(at, c, v))
		}
	}
}

// listed checks constants that the adapter names without selecting on them.
func (j *judge) listed(c *Claim, values []any) {
	if c.Shape == nil {
		return
	}
	for _, v := range values {
		standing, place := c.Shape.Judge(v)
		switch x := j.exceptedValue(c.Found.Path, v); {
		case standing == shape.Named:
			j.ownValue(c, v, place)
		case standing == shape.Possible:
		case x != nil:
			j.vouch(c, x)
		case j.extensionValue(v):
			c.Grade = Weaker(c.Grade, eventmap.Extension)
		default:
			hint, near := valueHint(c.Shape, v)
			j.fail(c, finding.New(finding.ValueAbsent, "%s do not allow %s as %s", c.Side.Label, doc.Compact(v), c.Wire).From(cmp.Or(near, c.Upstream)).Fix("%s", hint))
		}
	}
}
