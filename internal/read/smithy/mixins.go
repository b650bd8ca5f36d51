package smithy

import (
	"maps"
	"slices"

	"evidence/internal/doc"
)

// traits holds the traits of a declaration or a member, by their ids.
type traits map[string]*doc.Node

// get finds one of the prelude's traits.
func (t traits) get(name string) *doc.Node { return t[prelude+name] }
func (t traits) has(name string) bool      { return t.get(name) != nil }

// with returns the traits, and in place of any of them those that a node has.
func (t traits) with(owner *doc.Node) traits {
	all := traits{}
	maps.Copy(all, t)
	for _, entry := range owner.Get("traits").Pairs() {
		all[entry.Key] = entry.Value
	}
	return all
}

// member is a member of a structure, a union or an enum.
type member struct {
	node
	traits traits
}

// lineage lists a declaration's mixins with theirs, and then itself. So a later one overrides an earlier one.
func (r *Reader) lineage(declared node) (lineage []node) {
	seen := map[*doc.Node]bool{}
	var add func(node)
	add = func(n node) {
		if seen[n.Value] {
			return
		}
		seen[n.Value] = true
		for _, reference := range n.list("mixins") {
			if mixin, ok := r.target(reference); ok {
				add(mixin)
			}
		}
		lineage = append(lineage, n)
	}
	add(declared)
	return lineage
}

// missingMixin finds a reference to a mixin that is in no pinned file.
func (r *Reader) missingMixin(declared node) (node, bool) {
	for _, n := range r.lineage(declared) {
		for _, reference := range n.list("mixins") {
			if _, ok := r.target(reference); !ok {
				return reference, true
			}
		}
	}
	return node{}, false
}

func (n node) list(key string) (items []node) {
	for _, entry := range n.Value.Get(key).Items() {
		items = append(items, node{Entry: entry, file: n.file})
	}
	return items
}

func (r *Reader) traitsOf(declared node) traits {
	var all traits
	for _, n := range r.lineage(declared) {
		all = all.with(n.Value)
	}
	return all
}

// members lists those of a declaration's mixins and its own. A model gives an inherited
// member more traits by declaring it again, or under an id such as example#Word$text.
func (r *Reader) members(declared node) (members []member) {
	for _, owner := range r.lineage(declared) {
		for _, entry := range owner.Value.Get("members").Pairs() {
			own := member{node: node{Entry: entry, file: owner.file}}
			i := slices.IndexFunc(members, func(m member) bool { return m.Key == entry.Key })
			if i < 0 {
				i = len(members)
				members = append(members, own)
			}
			members[i].traits = members[i].traits.with(entry.Value)
		}
		for i, m := range members {
			if applied := r.table(owner.file).Get(owner.Key + "$" + m.Key); applied != nil {
				members[i].traits = m.traits.with(applied)
			}
		}
	}
	return members
}

// inherited finds a key such as a list's member, which a mixin may have in the declaration's place.
func (r *Reader) inherited(declared node, key string) member {
	for _, owner := range slices.Backward(r.lineage(declared)) {
		if found := owner.get(key); found.Value != nil {
			return member{node: found, traits: traits{}.with(found.Value)}
		}
	}
	return member{node: node{Entry: doc.Entry{Line: declared.Line}, file: declared.file}}
}
