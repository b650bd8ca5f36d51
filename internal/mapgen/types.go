package mapgen

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// types checks that a field's wire type suits its canonical type. An exception
// on the path waives a mismatch, since upstream's type may be wrong.
func (j *judge) types(at *site, c *Claim, canonical *shape.Shape, conversion eventmap.Conversion) {
	if c.Canonical = canonical; c.Shape == nil || c.Grade == "" {
		return
	}
	for _, pair := range conversion.Values {
		if standing, _ := canonical.Judge(pair.Canonical); standing == shape.Refused {
			j.fail(c, finding.New(finding.TypeMismatch, "the canonical %s cannot be %s", c.Name, doc.Compact(pair.Canonical)).Fix("each pair of values is WIRE: CANONICAL"))
		}
	}
	if x := j.excepted(c.Found.Path); x != nil && c.Exception == nil && !fits(c.Shape, canonical, conversion, at.Writes) {
		declared, where := c.Shape, c.Upstream
		c.Shape = nil
		if j.vouch(c, x); c.Shape == nil && (c.Upstream.File != where.File || c.Upstream.Pin != where.Pin) {
			return
		}
		c.Shape = cmp.Or(c.Shape, declared) // a file's own words cannot show that its schema is wrong
	}
	if !fits(c.Shape, canonical, conversion, at.Writes) {
		f := finding.New(finding.TypeMismatch, "%s is %s on the wire, and the canonical %s is %s", c.Wire, c.Shape.TypeName(), c.Name, canonical.TypeName())
		if conversion.Codec != "" || conversion.StripPrefix != "" {
			f.Message += ", but codec and strip_prefix work on strings"
		}
		j.fail(c, f.From(c.Upstream).Fix("bind a path of that type; `evidence show` lists the fields with their types"))
		return
	}
	if ours, closed := canonical.Constants(); closed && at.Writes && conversion.Codec == "" && conversion.StripPrefix == "" {
		for _, v := range ours {
			if !slices.ContainsFunc(conversion.Values, func(p eventmap.Pair) bool { return eventmap.Equal(p.Canonical, v.V) }) {
				j.listed(c, []any{v.V})
			}
		}
	}
}

// fits reports whether values can cross between the two types. A reader must
// take every type that may come; a writer needs one that is taken.
func fits(wire, canonical *shape.Shape, conversion eventmap.Conversion, writes bool) bool {
	takes := func(s *shape.Shape, t shape.Type) bool {
		return t == shape.Any || t == shape.Unknown || s.Takes(t)
	}
	switch {
	case conversion.Codec != "":
		canonical = shape.Plain(shape.String, shape.Place{})
	case conversion.StripPrefix != "" && (!takes(wire, shape.String) || !takes(canonical, shape.String)):
		return false
	case conversion.Values != nil && covers(wire, conversion.Values):
		return true
	}
	if writes {
		return slices.ContainsFunc(canonical.Types(), func(t shape.Type) bool { return takes(wire, t) })
	}
	// Many languages have no integer type, so a number may be read as one; the decoder checks each value.
	return !slices.ContainsFunc(wire.Types(), func(t shape.Type) bool {
		return !takes(canonical, t) && (t != shape.Number || !takes(canonical, shape.Integer))
	})
}

// covers reports whether the pairs name every value of the wire.
func covers(wire *shape.Shape, pairs []eventmap.Pair) bool {
	values, closed := wire.Domain()
	return closed && !slices.ContainsFunc(values, func(v shape.Value) bool {
		return !slices.ContainsFunc(pairs, func(p eventmap.Pair) bool { return eventmap.Equal(p.Wire, v.V) })
	})
}
