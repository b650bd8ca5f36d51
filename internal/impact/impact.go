// Package impact says what a bump does to adapters. It compares resolved wire
// shapes, never schema names or line numbers, and does no I/O.
package impact

import (
	"cmp"
	"fmt"
	"slices"

	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// Bump is one definition, judged before and after.
type Bump struct{ Before, After *mapgen.Result }

// item is a finding, with the change that it reports if it has one.
type item struct {
	finding.Finding
	id   *identity
	gist string // its message, less the variants that it is in
}

// Compare reports the claims that break, and then what else changes on the
// surfaces. A change that several paths lead to is reported once.
func Compare(bumps []Bump) finding.List {
	var items []item
	for _, b := range bumps {
		for i, after := range b.After.Surfaces {
			s := surface{b, b.Before.Surfaces[i], after, nil}
			items = append(items, s.compare()...)
		}
	}
	rank := map[finding.Severity]int{finding.Error: 0, finding.Warning: 1, finding.Note: 2}
	slices.SortStableFunc(items, func(a, b item) int { return rank[a.Severity] - rank[b.Severity] })
	type owned struct {
		identity
		adapter string
	}
	var found finding.List
	told, broke, alike := map[identity]bool{}, map[owned]bool{}, map[finding.Finding]int{}
	for _, it := range items {
		if it.id != nil {
			// Each adapter hears of its own breaks, since each keeps or loses its map by them.
			key := owned{*it.id, it.Adapter}
			if it.Cause == "" && (broke[key] || told[*it.id] && it.Severity != finding.Error) {
				continue
			}
			told[*it.id], broke[key] = true, true
		}
		// The same words about the same path in several variants make one finding.
		like := finding.Finding{Adapter: it.Adapter, Surface: it.Surface, At: it.At, Severity: it.Severity, Wire: it.Wire, Hint: it.Hint, Message: cmp.Or(it.gist, it.Message)}
		if i, ok := alike[like]; ok {
			found[i].Count = max(found[i].Count, 1) + 1
			continue
		}
		alike[like], found = len(found), append(found, it.Finding)
	}
	return found
}

type surface struct {
	Bump
	before, after *mapgen.Surface
	changes       []change
}

func (s *surface) compare() []item {
	var general []item
	for _, sides := range [][2]*mapgen.Side{{s.before.Frames, s.after.Frames}, {s.before.Request, s.after.Request}} {
		if sides[0] == nil || sides[1] == nil {
			continue
		}
		for _, c := range differences(sides[0].Shape, sides[1].Shape, spot{was: sides[0].Shape.At(), now: sides[1].Shape.At()}) {
			severity := finding.Note
			c.request = sides[1].Request
			if s.after.Unbound() && c.breaks(sides[1].Writes) && (!c.readOnly || !sides[1].Request) {
				severity = finding.Error
			}
			s.changes, general = append(s.changes, c), append(general, s.item(c, sides[1], s.after.At, severity))
		}
	}
	return slices.Concat(s.failures(), s.claims(), general)
}

func (s *surface) item(c change, side *mapgen.Side, at finding.Place, severity finding.Severity) item {
	rule := finding.ChangeNotable
	if severity == finding.Error {
		rule = finding.ChangeBreaking
	}
	f := finding.New(rule, "%s", c.sentence(side.Label)).Rated(severity).In(at).From(c.now).Fix("%s", c.hint)
	f.Adapter, f.Surface, f.Wire, f.Was = s.After.Definition.Name, s.after.Name, c.wire(), c.was
	return item{f, new(c.identity()), side.Label + c.says}
}

// failures is what the new revision's judgement finds. A claim that held
// before is a break; one that failed already keeps its own rule.
func (s *surface) failures() []item {
	var items []item
	for _, f := range s.After.Findings {
		if f.Surface != s.after.Name {
			continue
		}
		failedBefore := slices.ContainsFunc(s.Before.Findings, func(old finding.Finding) bool {
			return old.Rule == f.Rule && old.Severity == f.Severity && old.At == f.At && old.Wire == f.Wire
		})
		if f.Severity != finding.Error || failedBefore {
			if f.Severity == finding.Error || !failedBefore {
				items = append(items, item{Finding: f})
			}
			continue
		}
		it := item{Finding: f}
		it.Rule, it.Cause = finding.ChangeBreaking, f.Rule
		var places []shape.Place
		for _, c := range s.before.Claims {
			if c.At == f.At && c.Wire == f.Wire {
				it.Was, places = c.Upstream, append(places, c.Upstream)
				for _, step := range c.Found.Steps {
					places = append(places, step.At)
				}
				for _, v := range c.Values {
					_, at := c.Found.Shape.Judge(v)
					places = append(places, at)
				}
			}
		}
		for _, c := range s.changes {
			removal := c.kind == fieldRemoved || c.name == variantRemoved.name || c.kind == valueRemoved || c.kind == retyped
			if removal && slices.Contains(places, c.was) || c.kind == newlyRequired && f.Rule == finding.RequiredUnsent && c.now == f.Upstream {
				if it.id, it.Was = new(c.identity()), c.was; c.hint != "" {
					it.Hint, it.Upstream = c.hint, c.now
				}
				break
			}
		}
		items = append(items, it)
	}
	return items
}

// claims finds what changes under the claims that hold at both revisions.
func (s *surface) claims() []item {
	key := func(of *mapgen.Surface, c *mapgen.Claim) string {
		return fmt.Sprintln(slices.Index(of.Events, c.Binding), c.Side != nil && c.Side.Request, c.Kind, c.Name, c.Wire)
	}
	old := map[string]*mapgen.Claim{}
	for _, c := range s.before.Claims {
		old[key(s.before, c)] = c
	}
	var items []item
	for _, now := range s.after.Claims {
		was := old[key(s.after, now)]
		if was == nil || was.Grade == "" || now.Grade == "" || now.Side == nil || now.Kind == mapgen.KindSet {
			continue
		}
		for _, c := range s.steps(was, now) {
			items = append(items, s.item(c, now.Side, now.At, finding.Error))
		}
		if was.Shape == nil || now.Shape == nil || now.Kind == mapgen.KindWhen {
			continue
		}
		for _, c := range differences(was.Shape, now.Shape, spot{path: now.Found.Path, was: was.Upstream, now: now.Upstream}) {
			if severity := weigh(c, now); severity != finding.Note {
				it := s.item(c, now.Side, now.At, severity)
				if severity == finding.Warning {
					it.Hint = cmp.Or(it.Hint, now.Name+" is passed through whole, so this breaks only callers that use that part")
				}
				items = append(items, it)
			}
		}
	}
	return items
}

// steps finds where a path that we read has become less sure to be there, or one that we write can no longer be left out.
func (s *surface) steps(was, now *mapgen.Claim) []change {
	if now.Negated || now.Side.Writes && now.Kind != mapgen.KindField || !was.Found.Declared() || !now.Found.Declared() {
		return nil
	}
	if now.Kind == mapgen.KindWhen {
		// A test's path runs through every variant, and only those that it selects count.
		return slices.DeleteFunc(slices.Clone(s.changes), func(c change) bool {
			selected := len(c.variants) == 0 || slices.ContainsFunc(now.Values, func(v any) bool {
				return slices.Contains(c.variants, shape.Tag{Path: now.Found.Path, Value: v}.String())
			})
			return c.kind != newlyOptional && c.kind != newlyNullable || !shape.HasPrefix(now.Found.Path, c.path) || !selected || c.request
		})
	}
	// With no when, a claim holds while any variant has the path, and one that loses it falls silent.
	changes := slices.DeleteFunc(slices.Clone(s.changes), func(c change) bool {
		return now.Side.Writes || now.Binding != nil && now.Binding.When != nil || c.kind != fieldRemoved || c.request != now.Side.Request || !shape.HasPrefix(now.Found.Path, c.path)
	})
	for i, after := range now.Found.Steps {
		before := was.Found.Steps[i]
		at := spot{path: now.Found.Path[:i+1], was: before.At, now: after.At}
		if now.Side.Writes {
			if before.Optional && !after.Optional && now.Found.RequiredFrom() <= i {
				changes = append(changes, change{kind: newlyRequired, spot: at, says: "is now required, so " + now.Name + " can no longer be left out"})
			}
			continue
		}
		if after.Optional && !before.Optional {
			changes = append(changes, change{kind: newlyOptional, spot: at, says: "is now optional"})
		}
		if after.Nullable && !before.Nullable {
			changes = append(changes, change{kind: newlyNullable, spot: at, says: "may now be null"})
		}
	}
	return changes
}

// weigh says how much a change at or below a bound field matters to its adapter.
func weigh(c change, claim *mapgen.Claim) finding.Severity {
	own := len(c.path) == len(claim.Found.Path)
	switch writes := claim.Side.Writes; {
	case !c.breaks(writes), c.readOnly && claim.Side.Request:
		return finding.Note
	case !writes && c.kind == valueRemoved: // a value that we name fails as a claim
		return finding.Note
	case own && c.kind == nullRemoved: // a canonical null is left out, never written
		return finding.Note
	case own && writes && c.before != nil && !loses(c, claim.Canonical):
		return finding.Note
	case c.sometimes, !own && c.kind == nullRemoved:
		return finding.Warning
	}
	return finding.Error
}

// loses reports whether a change of type takes away one that the canonical field can have.
func loses(c change, canonical *shape.Shape) bool {
	return ofVague(canonical) || slices.ContainsFunc(canonical.Types(), func(t shape.Type) bool { return c.before.Takes(t) && !c.after.Takes(t) })
}
