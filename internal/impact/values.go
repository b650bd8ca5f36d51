package impact

import (
	"encoding/json"
	"slices"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding/phrase"
	"evidence/internal/shape"
)

// maxListedValues is how many constants a message spells out.
const maxListedValues = 6

// compareValues compares the constants of two shapes of one type. A shape is
// closed if it allows its constants alone, as an enum does. An open one, such
// as `"auto" | string`, may name some too.
func (d *differ) compareValues(before, after *shape.Shape, at location) {
	oldValues, wasClosed := before.Domain()
	newValues, isClosed := after.Domain()
	gone := without(oldValues, newValues)
	added := without(newValues, oldValues)

	switch {
	case !wasClosed && isClosed:
		d.add(narrowed, at, "now allows only %s", listValues(newValues))
		return
	case wasClosed && !isClosed:
		if value, ok := firstRefused(after, gone); ok {
			d.add(narrowed, at, "now has limits that rule out %s", doc.Spell(value.V))
		} else {
			d.add(loosened, at, "is no longer limited to %s", listValues(oldValues))
		}
		return
	case wasClosed && isClosed:
		added = d.addRemovedValues(gone, added, at)
	}

	if len(added) > 0 {
		at.was = shape.Place{}
		at.now = added[0].At
		d.add(valueAdded, at, "may now be %s", listValues(added))
	}
}

// addRemovedValues records the constants that an enum has lost. It returns the
// added ones that are not just a lost one under a new name.
//
// A reader is not harmed if a value is never sent again. It is if another is sent in its
// place, and that may be so whenever an enum loses and gains values at once.
func (d *differ) addRemovedValues(gone, added []shape.Value, at location) []shape.Value {
	renamed := make([]*shape.Value, len(gone))
	if renamesAreWorthGuessing(len(gone), len(added)) {
		for i, value := range gone {
			if j, ok := likelyRename(doc.Spell(value.V), len(gone), spell(added)); ok {
				renamed[i] = new(added[j])
				added = slices.Delete(added, j, j+1)
			}
		}
	}

	for i, value := range gone {
		at.was = value.At
		c := d.add(valueRemoved, at, "can no longer be %s", doc.Spell(value.V))
		switch {
		case renamed[i] != nil:
			c.kind = valueReplaced
			c.hint = renameHint(doc.Spell(renamed[i].V))
			c.now = renamed[i].At
		case len(added) > 0:
			c.kind = valueReplaced
			c.hint = "it may have been renamed, since these are new: " + listValues(added[:min(len(added), maxListedValues)])
		}
	}
	return added
}

// firstRefused finds the first of the values that a shape rules out.
func firstRefused(s *shape.Shape, values []shape.Value) (shape.Value, bool) {
	for _, value := range values {
		if verdict, _ := s.SupportFor(value.V); verdict == shape.Refused {
			return value, true
		}
	}
	return shape.Value{}, false
}

// without lists the values that are not among the others. It looks them up by
// their spelling, which keeps large enums cheap. Only a number needs a search,
// since 1 and 1.0 are the same.
func without(values, others []shape.Value) []shape.Value {
	spellings := map[string]bool{}
	for _, other := range others {
		spellings[doc.Spell(other.V)] = true
	}

	return slices.DeleteFunc(slices.Clone(values), func(value shape.Value) bool {
		if spellings[doc.Spell(value.V)] {
			return true
		}
		if _, isNumber := value.V.(json.Number); !isNumber {
			return false
		}
		return slices.ContainsFunc(others, func(other shape.Value) bool { return eventmap.Equal(other.V, value.V) })
	})
}

func spell(values []shape.Value) []string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = doc.Spell(value.V)
	}
	return names
}

func listValues(values []shape.Value) string {
	return phrase.List(spell(values), maxListedValues)
}
