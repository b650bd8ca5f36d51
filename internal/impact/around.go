package impact

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/mapgen"
	"evidence/internal/shape"
)

// changesAround finds the breaks in the objects and arrays that hold the bound fields.
//
// A request may come to allow only one of two keys. Each of those is declared
// as before, so its claim holds. The adapter breaks only if it writes both.
func (s *surface) changesAround() []candidate {
	var candidates []candidate
	for _, message := range s.messages() {
		judged := map[changeID]bool{}
		for _, claim := range message {
			for _, c := range s.changes.onWayTo(claim) {
				isAround := c.fit != nil && len(c.path) < len(claim.Lookup.Path)
				if !isAround || !c.breaks(claim.Side.Writes) || judged[c.id()] {
					continue
				}
				judged[c.id()] = true
				if c, matters := mattersTo(message, c); matters {
					candidates = append(candidates, s.report(c, claim.Side, claim.At, finding.Error))
				}
			}
		}
	}
	return candidates
}

// messages groups the claims on paths by the message that they are about: the request, or the
// frames of one binding. A claim on all frames, such as that of the run's id, is in each of those.
func (s *surface) messages() [][]*mapgen.Claim {
	var request, onAllFrames []*mapgen.Claim
	byBinding := map[*adapter.Binding][]*mapgen.Claim{}
	for _, claim := range s.after.Claims {
		switch {
		case claim.Side == nil, claim.Kind == mapgen.KindDeparture, claim.Negated && claim.Side.Writes:
		case claim.Span != nil:
		case claim.Side.Request:
			request = append(request, claim)
		case claim.Binding == nil:
			onAllFrames = append(onAllFrames, claim)
		default:
			byBinding[claim.Binding] = append(byBinding[claim.Binding], claim)
		}
	}

	messages := [][]*mapgen.Claim{request}
	for _, binding := range s.after.Events {
		messages = append(messages, slices.Concat(byBinding[binding], onAllFrames))
	}
	return messages
}

// mattersTo reports whether a change around the fields of a message can break the adapter.
// For one that it writes, the change comes back with an example that the adapter could write.
func mattersTo(message []*mapgen.Claim, c change) (change, bool) {
	side := message[0].Side
	inside := slices.DeleteFunc(slices.Clone(message), func(claim *mapgen.Claim) bool {
		return !shape.HasPrefix(claim.Lookup.Path, c.path)
	})

	if !side.Writes {
		departs := c.departurePath()
		return c, c.isUndecided() || slices.ContainsFunc(inside, func(claim *mapgen.Claim) bool {
			return shape.Overlaps(claim.Lookup.Path, departs)
		})
	}

	written := shape.Intersection(c.subject, writtenBy(inside, c.subject, len(c.path)))
	c.fit = new(judgeFor(side, c.exclusive).Fits(written, c.demand))
	return c, !c.fit.Holds()
}

// writtenBy is the values that some claims may write at one depth of their
// paths, where upstream declares the given shape. For set: {a.k: 1} and a field at a.b, it is
//
//	{a: {k: 1, b?: any}}
//
// with no other keys, whether upstream declares them or not.
func writtenBy(claims []*mapgen.Claim, declared *shape.Shape, depth int) *shape.Shape {
	byStep := map[string][]*mapgen.Claim{}
	for _, claim := range claims {
		if len(claim.Lookup.Path) == depth {
			return valuesWrittenBy(claim)
		}
		step := claim.Lookup.Path[depth].Name()
		byStep[step] = append(byStep[step], claim)
	}

	var children []shape.Field
	for _, step := range slices.Sorted(maps.Keys(byStep)) {
		var inner *shape.Shape
		if found := shape.Lookup(declared, eventmap.Keys(step)); found.Declared() {
			inner = found.Shape
		}
		children = append(children, shape.Field{
			Name:     step,
			Shape:    writtenBy(byStep[step], inner, depth+1),
			Required: slices.ContainsFunc(byStep[step], writesConstant),
		})
	}

	steps := claims[0].Lookup.Steps
	if depth < len(steps) && steps[depth].Element {
		return arrayOf(children)
	}

	// An intersection has the fields of both its sides, so each that is not written must be ruled out by name.
	for _, object := range declared.Objects() {
		for _, field := range object.Fields {
			if _, isListed := byStep[field.Name]; !isListed {
				byStep[field.Name] = nil
				children = append(children, shape.Field{Name: field.Name, Shape: shape.Of()})
			}
		}
	}
	return shape.Of(&shape.Alt{Type: shape.Object, Fields: children, Closed: true})
}

// writesConstant reports whether a claim puts the same value in every message.
func writesConstant(claim *mapgen.Claim) bool {
	return len(claim.Values) > 0 && (claim.Kind == mapgen.KindSet || claim.Kind == mapgen.KindWhen)
}

// valuesWrittenBy is the values that a claim may put at its path.
func valuesWrittenBy(claim *mapgen.Claim) *shape.Shape {
	if !writesConstant(claim) {
		return shape.Plain(shape.Any, claim.Upstream)
	}
	return shape.Enum(shape.Value{V: claim.Values[0], At: claim.Upstream})
}

// arrayOf is an array with just the given elements. One named * stands for any number.
func arrayOf(elements []shape.Field) *shape.Shape {
	array := &shape.Alt{Type: shape.Array, Slots: map[string]*shape.Shape{}}
	for _, element := range elements {
		if element.Name == eventmap.Each {
			return shape.ArrayOf(element.Shape, shape.Place{})
		}
		array.Slots[element.Name] = element.Shape
	}
	array.Limits.MinItems = json.Number(strconv.Itoa(len(elements)))
	array.Limits.MaxItems = array.Limits.MinItems
	return shape.Of(array)
}
