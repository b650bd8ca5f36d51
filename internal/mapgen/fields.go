package mapgen

import (
	"encoding/json"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// site is where claims are judged: a request, or one binding's frames.
type site struct {
	*Side
	shape   *shape.Shape // the side's shape, narrowed
	binding *adapter.Binding
	every   bool // each variant that is left must declare a field

	applied  []adapter.Condition // the tests that narrowed it
	absent   bool                // its when matches no variant
	invented bool                // it is an event that only an exception or an extension vouches for
}

func (j *judge) claim(at *site, kind string, ref adapter.Ref) *Claim {
	c := &Claim{Kind: kind, Side: at.Side, Binding: at.binding, Wire: ref.String(), At: ref.At, Grade: eventmap.Declared, Found: shape.Lookup(at.shape, ref.Path)}
	j.surface.Claims = append(j.surface.Claims, c)
	return c
}

// message judges the constants and fields of a request or a binding.
func (j *judge) message(at *site, m *adapter.Message, written []shape.Write, canonical map[string]*shape.Shape) eventmap.Message {
	if at.Writes {
		j.complete(at, m, written)
	}
	var out eventmap.Message
	for _, set := range m.Set {
		c := j.claim(at, KindSet, set.Ref)
		j.set(at, c, set.Value)
		out.Set = append(out.Set, eventmap.Constant{Path: c.Found.Wire(), Value: set.Value, Grade: c.Grade})
	}
	for _, f := range m.Fields {
		field := eventmap.Field{Name: f.Name}
		for i, ref := range f.Wires {
			c := j.claim(at, KindField, ref)
			c.Name = f.Name
			j.declare(at, c, at.every)
			conversion := j.values(c, f.Conversion)
			j.types(at, c, canonical[f.Name], conversion)
			if i == 0 {
				field.Wire, field.Conversion = wire(c), conversion
			} else {
				field.Also = append(field.Also, wire(c))
			}
		}
		out.Fields = append(out.Fields, field)
	}
	return out
}

// complete checks that what the adapter writes has all that upstream requires,
// and narrows the site to the one variant that it is written as.
func (j *judge) complete(at *site, m *adapter.Message, writes []shape.Write) {
	for _, c := range m.Set {
		writes = append(writes, shape.Write{Path: c.Path, Constant: true, Value: c.Value})
	}
	for _, f := range m.Fields {
		for _, w := range f.Wires {
			writes = append(writes, shape.Write{Path: w.Path})
		}
	}
	if at.binding != nil {
		for _, c := range at.binding.When {
			if !c.Holds(nil) && c.Is != nil {
				writes = append(writes, shape.Write{Path: c.Path, Constant: true, Value: c.Is[0]})
			}
		}
	}
	var unsent []shape.Unsent
	at.shape, unsent = shape.Fit(at.shape, writes, at.Request)
	for _, u := range unsent {
		wire := u.Path.String()
		f := finding.New(finding.RequiredUnsent, "%s require %q, which the adapter never writes", at.Label, wire).From(u.At).Fix("bind it under fields, or give it a constant under set")
		if at.binding != nil {
			f.Message += " in " + at.binding.Type
		}
		j.report(m.At, wire, f)
	}
}

// declare finds what backs a path: the root, an extension or an exception.
func (j *judge) declare(at *site, c *Claim, every bool) {
	found := c.Found
	c.Upstream = found.At()
	switch x := j.excepted(found.Path); {
	case found.Fault != nil:
		j.fail(c, *found.Fault)
	case found.Declared() && (!every || found.Lacking == nil):
		c.Shape = found.Shape
		if at.borrowed && c.Upstream.Pin != j.surface.Pin {
			c.Grade = eventmap.Borrowed
		}
	case !found.Declared() && len(found.Steps) > 0 && !found.Shape.Takes(shape.Object) && !found.Shape.Takes(shape.Array):
		j.needed[x] = true
		j.fail(c, finding.New(finding.FieldAbsent, "%s declare %s as %s, so nothing is inside it", at.Label, found.Path[:len(found.Steps)].String(), found.Shape.TypeName()).From(found.At()))
	case !found.Declared() && j.extension(found):
		c.Grade, c.Upstream = eventmap.Extension, shape.Place{}
		if objects := found.Shape.Objects(); at.Writes && !adapter.Outside(found.Path) && len(objects) > 0 && !slices.ContainsFunc(objects, func(a *shape.Alt) bool { return !a.Closed }) {
			j.fail(c, finding.New(finding.FieldAbsent, "%s forbid keys of our own where %q would go", at.Label, c.Wire).From(objects[0].At).Fix("put it where upstream allows other keys"))
		}
	case x != nil:
		j.vouch(c, x)
		if other, place := elsewhere(at.shape, found.Path); other != nil && c.Grade != "" {
			j.report(x.At, c.Wire, finding.New(finding.ExceptionStale, "%s do declare %q, at another path", at.Label, found.Path[len(found.Path)-1].Name()).
				Rated(finding.Warning).From(place).Fix("did you mean %s?", other.String()))
		}
	case found.Declared():
		j.fail(c, finding.New(finding.FieldAbsent, "not every variant of %s that this when selects declares %q", at.Label, c.Wire).
			From(found.Lacking.At).Fix("%s", partialHint(at.shape, found)))
	default:
		hint, near := absentHint(at.shape, found)
		j.fail(c, finding.New(finding.FieldAbsent, "%s declare no field %q", at.Label, c.Wire).From(near).Fix("%s", hint))
	}
}

// set judges a constant that the adapter writes.
func (j *judge) set(at *site, c *Claim, v any) {
	c.Values = []any{v}
	x := j.exceptedValue(c.Found.Path, v)
	if !c.Found.Declared() && c.Found.Fault == nil && x != nil && j.excepted(c.Found.Path) == nil {
		j.vouch(c, x)
		return
	}
	if j.declare(at, c, at.every); c.Shape == nil {
		return
	}
	inPayload := slices.ContainsFunc(at.mounts, func(mount eventmap.Path) bool { return shape.HasPrefix(c.Found.Path, mount) })
	inEnvelope := at.mounts != nil && !inPayload && !adapter.Outside(c.Found.Path)
	switch standing, _ := c.Shape.Judge(v); {
	case standing != shape.Possible || !inEnvelope || !isText(v):
		j.listed(c, c.Values)
	case j.extensionValue(v):
		c.Grade = Weaker(c.Grade, eventmap.Extension)
	case x != nil:
		j.vouch(c, x)
	default:
		j.fail(c, unwitnessed(at, c, v))
	}
}

// values gives the wire side of a field's pairs its type, since a YAML key is
// always text, and checks that upstream allows each.
func (j *judge) values(c *Claim, conversion eventmap.Conversion) eventmap.Conversion {
	conversion.Values = slices.Clone(conversion.Values)
	for i, pair := range conversion.Values {
		text, _ := pair.Wire.(string)
		if c.Shape != nil && !c.Shape.Takes(shape.String) && json.Valid([]byte(text)) {
			if text == "true" || text == "false" {
				conversion.Values[i].Wire = text == "true"
			} else if strings.IndexByte("-0123456789", text[0]) >= 0 {
				conversion.Values[i].Wire = json.Number(text)
			}
		}
		c.Values = append(c.Values, conversion.Values[i].Wire)
	}
	before := len(j.findings)
	j.listed(c, c.Values)
	reversed := func(p eventmap.Pair) bool { standing, _ := c.Shape.Judge(p.Canonical); return standing == shape.Named }
	if len(j.findings) > before && slices.ContainsFunc(conversion.Values, reversed) {
		j.findings[before].Hint = "each pair of values is WIRE: CANONICAL; " + j.findings[before].Hint
	}
	return conversion
}

// wire is a claim as a map stores it.
func wire(c *Claim) eventmap.Wire {
	w := eventmap.Wire{Path: c.Found.Wire(), Type: string(shape.Unknown), Grade: c.Grade}
	if c.Shape == nil {
		return w
	}
	w.Type, w.Nullable = c.Shape.TypeName(), c.Shape.Nullable()
	if from := c.Found.RequiredFrom(); c.Shape == c.Found.Shape && from < len(w.Path) {
		w.Required, w.RequiredUnder = from == 0, w.Path[:from]
	}
	// A constant that an exception adds makes upstream's list incomplete.
	if values, closed := c.Shape.Constants(); closed && (c.Exception == nil || !c.Exception.HasValue) && c.Grade != eventmap.Extension {
		for _, v := range values {
			w.Enum = append(w.Enum, v.V)
		}
		slices.SortFunc(w.Enum, func(a, b any) int { return strings.Compare(doc.Spell(a), doc.Spell(b)) })
	}
	return w
}
