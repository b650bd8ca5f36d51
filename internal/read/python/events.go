package python

import (
	"path"
	"slices"
	"strings"

	"evidence/internal/finding"
	"evidence/internal/shape"
)

// eventSearch is one events(…) query, with what it has found so far.
type eventSearch struct {
	tag     string // the key that tells events apart
	pattern string // a glob for the tag's value; without one, every value is taken

	variants []*shape.Alt
	// conclusive is set once a variant has a constant tag, or a fault to
	// report. Until then, the user has probably named the wrong key.
	conclusive bool
}

// events answers events(TAG) and events(TAG=PATTERN). It is the union of the
// dict literals that have the key TAG, each with what is later done to it:
//
//	part = {"type": "text"}
//	event = {"type": "delta", "part": part}
//	event["seq"] = 1
//	send(event)
//	send({"type": "done"})
//
// Here events(type) has two variants: delta, with a part and an optional seq,
// and done. The first literal is no event, since it ends up inside another.
// Nothing proves that a literal is sent, so the user names the scopes to search.
func (r *reader) events(subject string, within []*scope) (*shape.Shape, error) {
	tag, pattern, _ := strings.Cut(subject, "=")
	search := &eventSearch{tag: strings.TrimSpace(tag), pattern: strings.TrimSpace(pattern)}

	seen := nodeSet{} // one scope may lie within another
	for _, s := range within {
		if fault := r.syntaxErrorHidingTag(s, search.tag); fault != nil {
			return nil, *fault
		}
		walk(s.node, func(n *node) bool {
			if !seen[n] && r.makesDict(n) && !r.isMergedIntoDict(n) {
				seen[n] = true
				for _, variant := range r.eventVariants(n, search.tag) {
					search.add(variant)
				}
			}
			return true
		})
	}

	if !search.conclusive {
		const message = "%s has no dict literal there with a constant tag %s"
		return nil, finding.New(finding.RootAbsent, message, within[0].file.Path, subject).
			From(r.at(within[0].node)).
			Fix("name the key that tells events apart, and the functions that build them")
	}
	return shape.Of(search.variants...), nil
}

// add keeps a variant whose tag fits the query, or that has a fault.
func (s *eventSearch) add(variant *shape.Alt) {
	if variant.Fault != nil {
		s.variants = append(s.variants, variant)
		s.conclusive = true
		return
	}

	variant = s.narrow(variant)
	if variant == nil {
		return
	}
	s.variants = append(s.variants, variant)

	tag, _ := variant.Field(s.tag)
	if constants, _ := tag.Shape.Constants(); constants != nil {
		s.conclusive = true
	}
}

// narrow returns the variant with only the tag values that fit the pattern, or nil if it has none.
func (s *eventSearch) narrow(variant *shape.Alt) *shape.Alt {
	tag, hasTag := variant.Field(s.tag)
	if !hasTag {
		return nil
	}
	if s.pattern == "" {
		return variant
	}

	values, _ := tag.Shape.Constants()
	values = slices.DeleteFunc(values, func(v shape.Value) bool {
		text, _ := v.V.(string)
		fits, _ := path.Match(s.pattern, text)
		return !fits
	})
	if len(values) == 0 {
		return nil
	}

	tag.Shape = shape.Enum(values...)
	return variant.With(tag)
}

// syntaxErrorHidingTag returns a syntax error that could hide a literal with the
// tag, or nil. An error that is nowhere near the tag does not stop the search.
func (r *reader) syntaxErrorHidingTag(s *scope, tag string) *finding.Finding {
	if !s.node.Broken {
		return nil
	}
	for _, statement := range s.node.Children {
		isUnsound := statement.Broken || s.node.Is("ERROR")
		if isUnsound && strings.Contains(statement.Text, tag) {
			return r.syntaxError(statement)
		}
	}
	return nil
}

// makesDict reports whether n is {…}, dict(…) or a | b.
func (r *reader) makesDict(n *node) bool {
	if n.Is("call") {
		return r.calledName(n) == "builtins.dict"
	}
	return n.Is("dictionary") || isPipe(n)
}

// isMergedIntoDict reports whether a dict only lends its keys to the one that is being made round it.
func (r *reader) isMergedIntoDict(n *node) bool {
	parent := r.parent(r.outermost(n))
	switch kindOf(parent) {
	case "dictionary_splat":
		return true
	case "binary_operator":
		return r.makesDict(parent)
	case "argument_list":
		return r.makesDict(r.parent(parent))
	}
	return false
}

// eventVariants returns what a literal comes to, if it has the tag and is a frame of its own.
func (r *reader) eventVariants(literal *node, tag string) []*shape.Alt {
	own := r.valueOf(literal)
	if !anyHasField(own, tag) || r.endsUpNested(literal, bindingSet{}) {
		return nil
	}

	// An update that brings its own tag makes another event, which is found at that update's literal.
	setsAnotherTag := func(e edit) bool {
		return e.kind == editUpdate && len(e.path) == 0 && anyHasField(r.updateArgument(e), tag)
	}

	whole := r.outermost(literal)
	if variable := r.storedIn(whole); variable != nil {
		return r.withEdits(own, variable, setsAnotherTag)
	}
	if updated := r.dictUpdatedWith(whole); updated != nil {
		base := r.unknownValue(updated)
		if updated.Is("identifier") && r.reachingBindings(updated) != nil {
			base = r.evaluateVariable(updated, setsAnotherTag)
		}

		event := newObject(r.at(literal))
		merge(event, base, updated, surelyHappens)
		merge(event, own, literal, surelyHappens)
		return []*shape.Alt{event.Alt}
	}
	if parameter := r.passedTo(whole); parameter != nil {
		return r.withEdits(own, parameter, setsAnotherTag)
	}
	return own
}

func anyHasField(alts []*shape.Alt, name string) bool {
	return slices.ContainsFunc(alts, func(a *shape.Alt) bool {
		_, ok := a.Field(name)
		return ok
	})
}

// dictUpdatedWith returns the d of d.update(n) or of d |= n, or nil.
func (r *reader) dictUpdatedWith(n *node) *node {
	parent := r.parent(n)
	if parent.Is("augmented_assignment") {
		return parent.Get("left")
	}

	receiver, method := splitMethodCall(r.parent(parent))
	if method == "update" && parent.Is("argument_list") {
		return receiver
	}
	return nil
}

// endsUpNested reports whether a value ends up under a key of another dict,
// directly or by way of lists and variables. The items and content parts of an
// event often have the same tag key as the event, and are not events.
func (r *reader) endsUpNested(n *node, seen bindingSet) bool {
	n = r.outermost(n)
	parent := r.parent(n)

	switch {
	case parent.Is("pair"):
		return true
	case parent.Is("keyword_argument"):
		return r.makesDict(r.grandparent(parent))
	case parent.Is("argument_list"):
		return r.callNestsArgument(r.parent(parent), seen)
	case isOneOf(parent, "list", "tuple", "list_splat"), parent.Is("list_comprehension") && n.Field == "body":
		return r.endsUpNested(parent, seen)
	case parent.Is("assignment") && n.Field == "right" && parent.Get("left").Is("subscript"):
		// Under a key that is not a constant, it is more likely kept in a cache than made part of an event.
		_, isConstantKey := r.constantString(parent.Get("left").Get("subscript"))
		return isConstantKey
	}
	return r.variableEndsUpNested(r.storedIn(n), seen)
}

// callNestsArgument reports whether a call puts its argument in a list that ends up under a key of a dict.
func (r *reader) callNestsArgument(call *node, seen bindingSet) bool {
	if r.calledName(call) == "builtins.list" {
		return r.endsUpNested(call, seen)
	}

	list, method := splitMethodCall(call)
	switch {
	case method != "append":
		return false
	case list.Is("identifier"):
		return slices.ContainsFunc(r.reachingBindings(list), func(b *binding) bool {
			return r.variableEndsUpNested(b, seen)
		})
	}
	return list.Is("subscript") // as in event["items"].append(item)
}

// variableEndsUpNested reports whether any use of a variable nests its value. A nil binding has no uses.
func (r *reader) variableEndsUpNested(b *binding, seen bindingSet) bool {
	if b == nil || seen[b] {
		return false
	}
	seen[b] = true
	return slices.ContainsFunc(r.activeUses(b), func(use *node) bool { return r.endsUpNested(use, seen) })
}
