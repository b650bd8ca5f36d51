package shape

import "slices"

// TagIndex finds the variants that a tag selects by one look-up, however many there are.
// An item is whatever stands for a variant in the caller's work.
type TagIndex[T comparable] struct {
	Key      string // the key whose value is the tag
	Untagged []T    // the items that have no constants for it

	byTag map[any][]T
}

// Add enters an item under each of the constants that an object allows for the key.
func (x *TagIndex[T]) Add(item T, object *Alt) {
	tags := object.TagValues(x.Key)
	if len(tags) == 0 {
		x.Untagged = appendOnce(x.Untagged, item)
	}
	if x.byTag == nil {
		x.byTag = map[any][]T{}
	}
	for _, tag := range tags {
		key := rounded(tag.V)
		x.byTag[key] = appendOnce(x.byTag[key], item)
	}
}

// appendOnce appends an item unless it is the last already. That is enough, since
// the objects of one item are entered together.
func appendOnce[T comparable](items []T, item T) []T {
	if len(items) > 0 && items[len(items)-1] == item {
		return items
	}
	return append(items, item)
}

// Select lists the items that name a tag among their constants, in the order in which
// they were added. The caller must not change the list.
func (x *TagIndex[T]) Select(tag any) []T {
	if typeOf(tag).IsContainer() {
		return nil // no tag is one, and looking it up in a map would panic
	}
	return slices.Clip(x.byTag[rounded(tag)])
}

// unionIndex is the members of a union, sorted out by the values that they may take.
// A member is given by its position, since a oneOf may have the same one twice.
type unionIndex struct {
	members []*Shape

	// These are for objects, and are filled in when the first one is met.
	byTag       *TagIndex[int]
	tagOptional []int // the members with a variant whose tag may be left out
	unknown     []int // those with a part that the reader could not work out, and that has no tag
}

// index returns the index of a union, or of a shape with several alternatives.
func (s *Shape) index() *unionIndex {
	if s.cachedIndex != nil {
		return s.cachedIndex
	}
	members := s.members
	if s.kind == kindAlts {
		members = make([]*Shape, len(s.alts))
		for i, alt := range s.alts {
			members[i] = Of(alt)
		}
	}
	s.cachedIndex = &unionIndex{members: members}
	return s.cachedIndex
}

func (u *unionIndex) objectIndex() *TagIndex[int] {
	if u.byTag != nil {
		return u.byTag
	}

	var objects []*Alt
	hasUnknown := false
	for _, member := range u.members {
		objects = append(objects, member.Objects()...)
		hasUnknown = hasUnknown || slices.Contains(member.Types(), Unknown)
	}
	u.byTag = &TagIndex[int]{}
	if len(objects) > 1 || hasUnknown {
		u.byTag.Key = TagOf(objects)
	}

	for i, member := range u.members {
		if u.isGuardedCatchAll(member) {
			u.unknown = append(u.unknown, i)
			continue
		}
		if member.admits().unlisted().has(Object) {
			u.byTag.Untagged = append(u.byTag.Untagged, i)
		}
		for _, alt := range member.Alts() {
			if alt.Takes(Object) {
				u.addObject(i, alt)
			}
		}
	}
	return u.byTag
}

// isGuardedCatchAll reports whether a member takes an object with any tag, provided that
// a function agrees. Such a function is there to keep the known variants out.
func (u *unionIndex) isGuardedCatchAll(member *Shape) bool {
	isTagged := func(alt *Alt) bool { return len(alt.TagValues(u.byTag.Key)) > 0 }
	return member.Takes(Object) && !slices.ContainsFunc(member.Objects(), isTagged) && member.isGuarded()
}

func (u *unionIndex) addObject(member int, object *Alt) {
	isTagged := len(object.TagValues(u.byTag.Key)) > 0
	tag, hasKey := object.Field(u.byTag.Key)
	tagIsUnknown := hasKey && tag.Shape.TypeName() == string(Unknown) && !tag.Tentative
	mayHideTag := object.Type == Unknown || object.Open
	if tagIsUnknown || !isTagged && mayHideTag {
		u.unknown = appendOnce(u.unknown, member)
		return
	}

	u.byTag.Add(member, object)
	if isTagged && !tag.isAlwaysSent() {
		u.tagOptional = appendOnce(u.tagOptional, member)
	}
}

// candidatesFor lists the members that a value may fit, and apart from them those that an
// object can fit only by a part that is not known. Order matters, because the first of
// several candidates wins a tie.
func (u *unionIndex) candidatesFor(value any) (known, unknown []*Shape) {
	object, isObject := value.(map[string]any)
	if !isObject {
		for _, member := range u.members {
			if member.mayHold(value) {
				known = append(known, member)
			}
		}
		return known, nil
	}

	byTag := u.objectIndex()
	selected := byTag.Select(object[byTag.Key])
	switch object[byTag.Key] {
	case nil:
		selected = u.tagOptional
	case Placeholder{}:
		return u.members, nil
	}
	if len(byTag.Untagged) == 0 && len(u.unknown) == 0 {
		return u.pick(selected, nil), nil // the usual case
	}

	picked := map[int]bool{}
	known = u.pick(slices.Concat(selected, byTag.Untagged), picked)
	return known, u.pick(u.unknown, picked)
}

// countSelected is how many members a value's tag selects.
func (u *unionIndex) countSelected(value any) int {
	object, isObject := value.(map[string]any)
	if !isObject {
		return 0
	}
	return len(u.objectIndex().Select(object[u.objectIndex().Key]))
}

// pick gives the members at some positions. Given a set, it leaves out those that are in it, and adds the rest.
func (u *unionIndex) pick(positions []int, picked map[int]bool) []*Shape {
	var members []*Shape
	for _, i := range positions {
		if picked[i] {
			continue
		}
		if picked != nil {
			picked[i] = true
		}
		members = append(members, u.members[i])
	}
	return members
}

// mayHold is a quick test, which is false only if a value is sure not to fit the shape.
func (s *Shape) mayHold(value any) bool {
	t := typeOf(value)
	admitted := s.admits()
	if !admitted.possible.has(t) {
		return false
	}
	return admitted.unlisted().has(t) || slices.ContainsFunc(s.Alts(), func(alt *Alt) bool {
		_, listed := alt.FindValue(value)
		return listed || alt.Values == nil && alt.Takes(t)
	})
}
