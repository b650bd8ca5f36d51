package python

import (
	"path"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/shape"
)

// events is the union of the dict literals that have a tag key. With
// TAG=PATTERN, it is those whose tag matches.
func (r *reader) events(subject string, within []*scope) (*shape.Shape, error) {
	tag, pattern, _ := strings.Cut(subject, "=")
	tag, pattern = strings.TrimSpace(tag), strings.TrimSpace(pattern)
	var variants []*shape.Alt
	seen, named := map[*node]bool{}, false
	for _, s := range within {
		if s.node.Broken {
			// A whole file is unreadable only where an error could hide a literal with the tag.
			for _, statement := range s.node.Children {
				if strings.Contains(statement.Text, tag) && (statement.Broken || s.node.Is("ERROR")) {
					return nil, *r.unreadable(statement)
				}
			}
		}
		walk(s.node, func(n *node) bool {
			if !seen[n] && r.makesDict(n) && !r.isOperand(n) {
				seen[n] = true
				for _, a := range r.event(n, tag) {
					if a.Fault != nil {
						variants, named = append(variants, a), true
					} else if a = matching(a, tag, pattern); a != nil {
						f, _ := a.Field(tag)
						constants, _ := f.Shape.Constants()
						variants, named = append(variants, a), named || constants != nil
					}
				}
			}
			return true
		})
	}
	if !named {
		return nil, finding.New(finding.RootAbsent, "%s has no dict literal there with a constant tag %s", within[0].file.Path, subject).
			From(r.at(within[0].node)).Fix("name the key that tells events apart, and the functions that build them")
	}
	return shape.Of(variants...), nil
}

func (r *reader) makesDict(n *node) bool {
	return n.Is("dictionary") || n.Is("binary_operator") && n.Get("operator").Str() == "|" || n.Is("call") && r.called(n) == "builtins.dict"
}

// isOperand reports whether a dict is only a part of the one that is being made round it.
func (r *reader) isOperand(n *node) bool {
	p := r.parent(r.outermost(n))
	return p.Is("dictionary_splat") || p.Is("binary_operator") && r.makesDict(p) || p.Is("argument_list") && r.makesDict(r.parent(p))
}

// event is the variant that a literal comes to, if it has the tag and is a frame of its own.
func (r *reader) event(n *node, tag string) []*shape.Alt {
	hasTag := func(a *shape.Alt) bool { _, ok := a.Field(tag); return ok }
	own := r.value(n)
	if !slices.ContainsFunc(own, hasTag) || r.nested(n, trail{}) {
		return nil
	}
	// An update that brings its own tag makes another event.
	retags := func(e edit) bool {
		return e.verb == "update" && len(e.path) == 0 && slices.ContainsFunc(r.update(e), hasTag)
	}
	whole := r.outermost(n)
	if b := r.storedIn(whole); b != nil {
		return r.edited(own, b, retags)
	}
	updated, p := (*node)(nil), r.parent(whole)
	if receiver, name := method(r.parent(p)); name == "update" && p.Is("argument_list") {
		updated = receiver
	} else if p.Is("augmented_assignment") {
		updated = p.Get("left")
	}
	if updated != nil {
		a, base := &shape.Alt{Type: shape.Object, At: r.at(n)}, r.unknown(updated)
		if updated.Is("identifier") && r.reaching(updated) != nil {
			base = r.variable(updated, retags)
		}
		merge(a, base, updated, true)
		merge(a, own, n, true)
		return []*shape.Alt{a}
	}
	if b := r.passedTo(whole); b != nil {
		return r.edited(own, b, retags)
	}
	return own
}

// nested reports whether a value ends up under a key of another dict. The items
// and content parts of an event often have the same tag key, and are not events.
func (r *reader) nested(n *node, seen trail) bool {
	n = r.outermost(n)
	p := r.parent(n)
	call := r.parent(p)
	holders := []*binding{r.storedIn(n)}
	switch receiver, name := method(call); {
	case p.Is("pair"):
		return true
	case p.Is("keyword_argument"):
		return r.makesDict(r.parent(call))
	case is(p, "list", "tuple", "list_splat"), p.Is("list_comprehension") && n.Field == "body":
		return r.nested(p, seen)
	case p.Is("assignment") && n.Field == "right" && p.Get("left").Is("subscript"):
		_, keyed := r.text(p.Get("left").Get("subscript"))
		return keyed
	case !p.Is("argument_list"):
	case r.called(call) == "builtins.list":
		return r.nested(call, seen)
	case name == "append" && receiver.Is("subscript"):
		return true
	case name == "append" && receiver.Is("identifier"):
		holders = r.reaching(receiver)
	}
	for _, b := range holders {
		if b != nil && !seen[b] {
			seen[b] = true
			if slices.ContainsFunc(r.uses(b), func(use *node) bool { return r.nested(use, seen) }) {
				return true
			}
		}
	}
	return false
}

// matching is the variant with only the tags that fit a pattern, or nil if it has none.
func matching(a *shape.Alt, tag, pattern string) *shape.Alt {
	f, ok := a.Field(tag)
	if !ok {
		return nil
	}
	if pattern == "" {
		return a
	}
	values, _ := f.Shape.Constants()
	values = slices.DeleteFunc(values, func(v shape.Value) bool {
		text, _ := v.V.(string)
		fits, _ := path.Match(pattern, text)
		return !fits
	})
	if len(values) == 0 {
		return nil
	}
	f.Shape = shape.Enum(values...)
	return a.With(f)
}
