package mapgen

import (
	"cmp"
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// extension reports whether an undeclared path is at or below a name of our own.
func (j *judge) extension(found shape.Found) bool {
	return slices.ContainsFunc(j.Definition.Extensions, func(x adapter.Ref) bool {
		return shape.HasPrefix(found.Path, x.Path) || len(x.Path) == 1 && !found.Declared() && found.Path[len(found.Steps)] == x.Path[0]
	})
}

// extensionValue reports whether a constant, such as an event's tag, is a name of our own.
func (j *judge) extensionValue(v any) bool {
	return slices.ContainsFunc(j.Definition.Extensions, func(x adapter.Ref) bool { return v == x.String() })
}

func (j *judge) collide(x adapter.Ref, side *Side, at shape.Place) {
	j.report(x.At, x.String(), finding.New(finding.ExtensionCollision, "%q is listed as our own, but %s declare it", x, side.Label).
		From(at).Fix("take it out of extensions, or rename ours"))
}

// collisions checks the extensions against each side, bound or not. A bare name collides at any depth.
func (j *judge) collisions() {
	for _, side := range []*Side{j.surface.Request, j.surface.Frames} {
		if side == nil || j.Definition.Extensions == nil {
			continue
		}
		events := shape.Events(side.Shape)
		for _, x := range j.Definition.Extensions {
			if found := shape.Lookup(side.Shape, x.Path); found.Declared() {
				j.collide(x, side, found.At())
			} else if len(x.Path) == 1 {
				var at shape.Place
				shape.Walk(side.Shape, func(_ eventmap.Path, f shape.Field) bool {
					if f.Name == x.Path[0].Name() {
						at = cmp.Or(at, f.At)
					}
					return at.File == ""
				})
				if at.File != "" {
					j.collide(x, side, at)
				}
			}
			for _, e := range events {
				if i := slices.IndexFunc(e.Tags, func(t shape.Tag) bool { return t.Value == x.String() }); i >= 0 {
					_, at := shape.Lookup(side.Shape, e.Tags[i].Path).Shape.Judge(x.String())
					j.collide(x, side, at)
				}
			}
		}
	}
}

// ownValue checks the extensions against a constant that upstream names, and
// points the claim at that constant.
func (j *judge) ownValue(c *Claim, v any, at shape.Place) {
	if _, closed := c.Shape.Constants(); closed && len(c.Values) == 1 && c.Kind == KindWhen && !c.Negated {
		c.Upstream = at
	}
	for _, x := range j.Definition.Extensions {
		if v == x.String() {
			j.collide(x, c.Side, at)
		}
	}
}
