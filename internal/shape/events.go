package shape

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evidence/eventmap"
)

// Event is the variants of a root that share their tags.
type Event struct {
	Name  string // made from the wire alone, never from a schema's name
	Tags  []Tag
	Shape *Shape
	At    Place
}

// Tag is a constant that tells an event from the others.
type Tag struct {
	Path  eventmap.Path
	Value any
}

func (t Tag) String() string { return fmt.Sprintf("%s=%v", t.Path.String(), t.Value) }

// envelopeDepth is how far down a tag is looked for when a frame has none of its own.
const envelopeDepth = 2

// Events splits a root into its events, in upstream's order. Variants with no
// tag are named by their required keys, as in "{id, result}".
func Events(s *Shape) []Event { return split(s.Objects(), nil, envelopeDepth) }

func split(alts []*Alt, used []string, depth int) []Event {
	tag := TagOf(alts, used...)
	var (
		order  []any
		groups = map[any][]*Alt{}
		events []Event
		rest   []*Alt
	)
	for _, a := range alts {
		values := a.TagValues(tag)
		if len(values) == 0 {
			rest = append(rest, a)
		}
		for _, v := range values {
			if groups[v.V] == nil {
				order = append(order, v.V)
			}
			groups[v.V] = append(groups[v.V], a.Tagged(tag, v))
		}
	}
	used = append(slices.Clip(used), tag)
	for _, v := range order {
		group, own := groups[v], Tag{eventmap.Keys(tag), v}
		var inner []Event
		if len(group) > 1 {
			inner = split(group, used, 0)
		} else if len(order) == 1 {
			inner = within(group[0], depth)
		}
		if len(inner) < 2 || slices.ContainsFunc(inner, func(e Event) bool { return e.Tags == nil }) {
			events = append(events, Event{fmt.Sprint(v), []Tag{own}, Of(group...), group[0].At})
			continue
		}
		for _, e := range inner {
			if e.Tags = append([]Tag{own}, e.Tags...); len(order) > 1 {
				e.Name = fmt.Sprintf("%v/%s", v, e.Name)
			}
			events = append(events, e)
		}
	}
	return append(events, untagged(rest, depth)...)
}

func untagged(alts []*Alt, depth int) []Event {
	var events []Event
	var names []string
	groups := map[string][]*Alt{}
	for _, a := range alts {
		if inner := within(a, depth); inner != nil {
			events = append(events, inner...)
			continue
		}
		var keys []string
		for _, f := range a.Fields {
			if f.Required {
				keys = append(keys, f.Name)
			}
		}
		slices.Sort(keys)
		name := "{" + strings.Join(keys, ", ") + "}"
		if groups[name] == nil {
			names = append(names, name)
		}
		groups[name] = append(groups[name], a)
	}
	for _, name := range names {
		events = append(events, Event{Name: name, Shape: Of(groups[name]...), At: groups[name][0].At})
	}
	return events
}

// within finds the events in an envelope: the required field that splits into the most.
func within(a *Alt, depth int) []Event {
	if depth == 0 {
		return nil
	}
	var best []Event
	var field Field
	for _, f := range a.Fields {
		if !f.Required {
			continue
		}
		inner := split(f.Shape.Objects(), nil, depth-1)
		tagged := slices.ContainsFunc(inner, func(e Event) bool { return e.Tags != nil })
		if tagged && len(inner) > 1 && (len(inner) > len(best) || len(inner) == len(best) && f.Name < field.Name) {
			best, field = inner, f
		}
	}
	for i, e := range best {
		for j, t := range e.Tags {
			e.Tags[j].Path = append(eventmap.Keys(field.Name), t.Path...)
		}
		field.Shape = e.Shape
		best[i].Shape = Of(a.With(field))
	}
	return best
}

// TagOf picks the key, not among those used, whose constants tell the variants apart, or "".
func TagOf(alts []*Alt, used ...string) string {
	distinct := map[string]map[any]bool{}
	for _, a := range alts {
		for _, f := range a.Fields {
			if values := a.TagValues(f.Name); len(values) == 1 && !slices.Contains(used, f.Name) {
				if distinct[f.Name] == nil {
					distinct[f.Name] = map[any]bool{}
				}
				distinct[f.Name][values[0].V] = true
			}
		}
	}
	if len(distinct) == 0 {
		return ""
	}
	// Among keys that tell two or more apart, the one that most variants have is the outer tag.
	score := map[string][3]int{}
	for name, values := range distinct {
		have := 0
		for _, a := range alts {
			have += min(len(a.TagValues(name)), 1)
		}
		score[name] = [3]int{min(len(values), 2), have, len(values)}
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(distinct)), func(a, b string) int {
		x, y := score[a], score[b]
		return cmp.Or(slices.Compare(x[:], y[:]), cmp.Compare(usualTag(a), usualTag(b)))
	})
}

func usualTag(name string) int {
	return slices.Index([]string{"object", "kind", "event", "type"}, name)
}

// TagValues is the constants of a field that allows nothing else.
func (a *Alt) TagValues(name string) []Value {
	f, ok := a.Field(name)
	if !ok {
		return nil
	}
	alts := f.Shape.Alts()
	if len(alts) != 1 || alts[0].Type == Array || alts[0].Type == Object {
		return nil
	}
	return alts[0].Values
}

// Tagged is the alternative with its tag fixed to one of its values.
func (a *Alt) Tagged(tag string, v Value) *Alt {
	if len(a.TagValues(tag)) == 1 {
		return a
	}
	f, _ := a.Field(tag)
	f.Shape = Enum(v)
	return a.With(f)
}
