package python

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// edit is a statement that changes a dict or a list after it was made.
type edit struct {
	at    *node
	path  []string // from the variable down to what is changed
	verb  string   // set, pop, update, clear or append
	key   *node
	value *node // nil where it is not known
}

// edited is a value with all that is later done to the variable that holds it.
// Whether an edit runs is not known, so the keys that it adds are optional.
func (r *reader) edited(alts []*shape.Alt, b *binding, skip func(edit) bool) []*shape.Alt {
	if !slices.ContainsFunc(alts, func(a *shape.Alt) bool { return a.Type == shape.Object || a.Type == shape.Array }) {
		if slices.ContainsFunc(r.uses(b), func(use *node) bool { return use.Field == "left" && r.parent(use).Is("augmented_assignment") }) {
			return r.unknown(b.value)
		}
		return alts
	}
	if b.edits == nil {
		b.edits = append([]edit{}, r.edits(b, nil, trail{})...)
	}
	for _, e := range b.edits {
		if !skip(e) {
			alts = r.apply(alts, e)
		}
	}
	return alts
}

// edits follows a variable into its aliases and into the pinned functions that it is passed to.
func (r *reader) edits(b *binding, path []string, seen trail) []edit {
	if b == nil || seen[b] {
		return nil
	}
	seen[b] = true
	var found []edit
	for _, use := range r.uses(b) {
		found = append(found, r.editsAt(use, path, seen)...)
	}
	return found
}

func (r *reader) editsAt(use *node, path []string, seen trail) []edit {
	use = r.outermost(use)
	p := r.parent(use)
	above := r.parent(p)
	e := edit{at: p, path: path}
	switch {
	case p.Is("subscript") && use.Field == "value":
		switch e.key = p.Get("subscript"); {
		case above.Is("assignment") && p.Field == "left":
			e.verb, e.value = "set", above.Get("right")
		case above.Is("augmented_assignment") && p.Field == "left", is(above, "pattern_list", "tuple_pattern"):
			e.verb = "set"
		case above.Is("delete_statement"), r.parent(above).Is("delete_statement") && above.Is("expression_list"):
			e.verb = "pop"
		default:
			return r.editsAt(p, append(slices.Clip(path), r.step(e.key)), seen)
		}
	case p.Is("augmented_assignment") && use.Field == "left":
		e.verb, e.value = "update", p.Get("right")
	case p.Is("attribute") && above.Is("call") && p.Field == "function":
		args := argumentsOf(above).plain
		switch e.key = nth(args, 0); p.Get("attribute").Str() {
		case "update":
			e.verb, e.value = "update", above.Get("arguments")
		case "setdefault":
			e.verb, e.value = "set", nth(args, 1)
			return append([]edit{e}, r.editsAt(above, append(slices.Clip(path), r.step(e.key)), seen)...)
		case "pop":
			e.verb = "pop"
		case "clear", "popitem":
			e.verb = "clear"
		case "append":
			e.verb, e.value = "append", e.key
		case "extend", "insert":
			e.verb = "append"
		default:
			return nil
		}
	default:
		return append(r.edits(r.storedIn(use), path, seen), r.edits(r.passedTo(use), path, seen)...)
	}
	return []edit{e}
}

// step is a subscript as a step of a path: a key, or any element.
func (r *reader) step(key *node) string {
	if name, ok := r.text(key); ok {
		return name
	}
	return eventmap.Each
}

// maxEdits bounds the work on one file, since each edit applies to every dict that a variable may hold.
const maxEdits = 20_000

func (r *reader) apply(alts []*shape.Alt, e edit) []*shape.Alt {
	m := r.spots[e.at].in.top()
	if m.applied += len(alts); m.applied > maxEdits {
		return shape.Broken(finding.New(finding.LimitExceeded, "%s changes its dicts in more ways than the limit of %d", m.file.Path, maxEdits).
			From(r.at(e.at)).Fix("name the functions that build the events")).Alts()
	}
	alts = slices.Clone(alts)
	for i, a := range alts {
		switch {
		case a.Type != shape.Object && a.Type != shape.Array:
		case len(e.path) > 0:
			alts[i] = r.applyBelow(a.Copy(), e)
		case a.Type == shape.Object:
			alts[i] = r.applyToDict(a.Copy(), e)
		case e.verb != "pop" && e.verb != "clear":
			c := a.Copy()
			if c.Items = r.stored(e); a.Items != nil {
				c.Items = shape.Union(a.Items, c.Items)
			}
			alts[i] = c
		}
	}
	return alts
}

// stored is the shape of what an edit puts in.
func (r *reader) stored(e edit) *shape.Shape {
	if e.value == nil || e.verb == "update" {
		return shape.Of(r.unknown(e.at)...)
	}
	return r.lazy(e.value)
}

func (r *reader) applyBelow(a *shape.Alt, e edit) *shape.Alt {
	step := e.path[0]
	e.path = e.path[1:]
	below := func(s *shape.Shape) *shape.Shape {
		return shape.Ref("", r.at(e.at), func() *shape.Shape { return shape.Of(r.apply(s.Alts(), e)...) })
	}
	if a.Items != nil {
		a.Items = below(a.Items)
	}
	for i, f := range a.Fields {
		if f.Name == step {
			a.Fields[i].Shape = below(f.Shape)
		}
	}
	return a
}

func (r *reader) applyToDict(a *shape.Alt, e edit) *shape.Alt {
	name, named := r.text(e.key)
	switch {
	case e.verb == "update":
		merge(a, r.update(e), e.value, false)
	case e.verb == "set" && named:
		widen(a, shape.Field{Name: name, Shape: r.stored(e), At: r.at(e.at)})
	case e.verb == "set":
		open(a, "it is given the key "+excerpt(e.key)+", which is not a constant")
	case e.verb == "pop", e.verb == "clear":
		for i, f := range a.Fields {
			a.Fields[i].Required = f.Required && e.verb == "pop" && named && f.Name != name
		}
	}
	return a
}

// update is the dict that update() or |= is given.
func (r *reader) update(e edit) []*shape.Alt {
	if e.value.Is("argument_list") {
		return r.dict(e.value, e.value.Parts())
	}
	return r.value(e.value)
}
