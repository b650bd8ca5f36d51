package mapgen

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/mapgen/witness"
	"evidence/internal/shape"
)

func (j *judge) exception(is func(*adapter.Exception) bool) *adapter.Exception {
	if i := slices.IndexFunc(j.surface.Exceptions, is); i >= 0 {
		return j.surface.Exceptions[i]
	}
	return nil
}

// excepted finds the exception for a path.
func (j *judge) excepted(path eventmap.Path) *adapter.Exception {
	return j.exception(func(x *adapter.Exception) bool { return !x.HasValue && shape.SamePath(x.Path, path) })
}

// exceptedValue finds the exception for a constant at a path.
func (j *judge) exceptedValue(path eventmap.Path, v any) *adapter.Exception {
	return j.exception(func(x *adapter.Exception) bool {
		return x.HasValue && shape.SamePath(x.Path, path) && eventmap.Equal(x.Value, v)
	})
}

// excuse keeps the exceptions of a binding that went unjudged from being called stale.
func (j *judge) excuse(b *adapter.Binding) {
	var paths []eventmap.Path
	for _, c := range b.When {
		paths = append(paths, c.Path)
	}
	for _, c := range b.Set {
		paths = append(paths, c.Path)
	}
	for _, f := range b.Fields {
		for _, w := range f.Wires {
			paths = append(paths, w.Path)
		}
	}
	for _, x := range j.surface.Exceptions {
		if slices.ContainsFunc(paths, func(path eventmap.Path) bool { return shape.SamePath(path, x.Path) }) {
			j.needed[x] = true
		}
	}
}

func (j *judge) staleExceptions() {
	for _, x := range j.surface.Exceptions {
		if j.needed[x] || j.unrooted {
			continue
		}
		f := finding.New(finding.ExceptionStale, "the exception for %s is not needed: no claim rests on it", subject(x)).Fix("remove it")
		for _, c := range j.surface.Claims {
			same := x.Route == nil && shape.SamePath(c.Found.Path, x.Path) && (!x.HasValue || eventmap.Contains(c.Values, x.Value)) ||
				x.Route != nil && c.Wire == x.Route.String()
			if same && c.Exception == nil && (c.Grade == eventmap.Declared || c.Grade == eventmap.Borrowed) {
				f.Message, f.Upstream = "the exception for "+subject(x)+" is not needed: upstream's declaration covers it", c.Upstream
			}
		}
		wire := x.Path.String()
		if x.Route != nil {
			wire = x.Route.String()
		}
		j.report(x.At, wire, f)
	}
}

func subject(x *adapter.Exception) string {
	switch {
	case x.Route != nil:
		return x.Route.String()
	case x.HasValue:
		return x.Path.String() + " " + doc.Compact(x.Value)
	}
	return x.Path.String()
}

// vouch rests a claim on an exception, and checks its witness.
func (j *judge) vouch(c *Claim, x *adapter.Exception) {
	j.needed[x], c.Exception = true, x
	w := x.Witness
	if w == nil {
		f := finding.New(finding.ClaimUnproven, "%s rests on a reason alone", subject(x)).Fix("give the exception a witness")
		if j.Definition.AllowUnproven {
			f = f.Rated(finding.Warning)
		}
		c.Grade, c.Upstream = Weaker(c.Grade, eventmap.Unproven), shape.Place{}
		j.report(x.At, c.Wire, f)
		return
	}
	var err error
	grade := eventmap.Quoted
	switch root := cmp.Or(w.File, w.Schema); {
	case root != nil && !j.Definition.Owns(root.Pin):
		err = finding.New(finding.WitnessAbsent, "the pin %s is another upstream, and shows nothing of this one", root.Pin).Fix("cite a file of the pin %s", j.surface.Pin)
	case w.File != nil:
		err = j.quote(c, x)
	case w.Schema != nil:
		err = j.schemaWitness(c, x)
	default:
		grade, err = eventmap.Observed, j.captureWitness(c, x)
	}
	c.Grade = Weaker(c.Grade, grade)
	for _, f := range finding.Of(err, finding.WitnessAbsent) {
		c.Grade = ""
		j.report(w.At, c.Wire, f)
	}
}

func (j *judge) quote(c *Claim, x *adapter.Exception) error {
	w := x.Witness
	text, at, err := j.Sources.Text(w.File.Pin, w.File.Name)
	if err != nil {
		return err
	}
	q := witness.Quote{Text: w.Quote, Under: w.Under, Route: x.Route}
	if x.Route == nil {
		// The quote shows the last name, and its section the others that the root lacks.
		names := slices.DeleteFunc(x.Path.Names(), shape.IsElement)
		if len(names) == 0 {
			names = x.Path.Names()
		}
		if !x.HasValue || !c.Found.Declared() || !isText(x.Value) {
			q.Name = names[len(names)-1]
		}
		q.Key = names[len(names)-1]
		q.Nearby = slices.DeleteFunc(x.Path[len(c.Found.Steps):].Names(), shape.IsElement)
		if q.HasValue = x.HasValue; x.HasValue {
			if q.Value, _ = x.Value.(string); !isText(x.Value) {
				q.Value = doc.Compact(x.Value)
			}
		}
	}
	c.Upstream, err = q.Find(text, at)
	return err
}

func (j *judge) schemaWitness(c *Claim, x *adapter.Exception) error {
	root := *x.Witness.Schema
	if x.Route != nil {
		return finding.New(finding.WitnessAbsent, "a schema cannot show a route").Fix("cite a quote")
	}
	s, err := j.root(root, c.Side.Request)
	if err != nil {
		return err
	}
	found := shape.Lookup(s, x.Path)
	if found.Fault != nil {
		return *found.Fault
	}
	if !found.Declared() {
		hint, near := absentHint(s, found)
		return finding.New(finding.WitnessAbsent, "%s does not declare %q", root.Name, x.Path.String()).From(near).Fix("%s", hint)
	}
	c.Upstream = found.At()
	if !x.HasValue {
		if c.Shape == nil {
			c.Shape = found.Shape
		}
		return nil
	}
	standing, at := found.Shape.Judge(x.Value)
	if standing != shape.Named {
		return finding.New(finding.WitnessAbsent, "%s does not name %s", root.Name, subject(x)).From(found.At())
	}
	c.Upstream = at
	return nil
}

// captureWitness wants a frame that the claim's binding selects, and that holds the path or the constant.
func (j *judge) captureWitness(c *Claim, x *adapter.Exception) error {
	if c.Side == nil || c.Side.Request {
		return finding.New(finding.WitnessAbsent, "a capture holds frames, and shows no route or request").Fix("cite a quote")
	}
	frames, err := j.Capture(j.surface.Name, x.Witness.Capture, j.surface.Map.Stream)
	if err != nil {
		return err
	}
	var selector eventmap.Binding
	if c.Binding != nil {
		for _, cond := range c.Binding.When {
			selector.When = append(selector.When, eventmap.Condition{Path: shape.Lookup(c.Side.Shape, cond.Path).Wire(), Match: cond.Match})
		}
	}
	c.Upstream = shape.Place{}
	for frame := range frames {
		values := c.Found.Wire().Values(frame)
		if selector.Selects(frame) && slices.ContainsFunc(values, func(v any) bool { return !x.HasValue || eventmap.Equal(v, x.Value) }) {
			return nil
		}
	}
	return finding.New(finding.WitnessAbsent, "no frame of %s that the binding selects shows %s", x.Witness.Capture, subject(x))
}
