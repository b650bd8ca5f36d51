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
// as `"auto" | string`, may name some too. It reports whether either is closed,
// which leaves no limits to compare.
func (d *differ) compareValues(before, after *shape.Shape, at location) (closed bool) {
	oldValues, wasClosed := before.Domain()
	newValues, isClosed := after.Domain()
	added := without(newValues, oldValues)

	switch {
	case wasClosed && isClosed:
		added = d.addRemovedValues(without(oldValues, newValues), added, at)
	case isClosed:
		d.addValueEffect(d.effectOf(before, after), at, "now allows only "+listValues(newValues))
		return true
	case wasClosed:
		d.addValueEffect(d.effectOf(before, after), at, "is no longer limited to "+listValues(oldValues))
		return true
	}

	if len(added) > 0 {
		at.was = shape.Place{}
		at.now = added[0].At
		d.add(valueAdded, at, "may now be %s", listValues(added))
	}
	return isClosed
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

	mayBeRenamed := "it may have been renamed, since these are new: " + listValues(added)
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
			c.hint = mayBeRenamed
		}
		d.current.explain(c.direction())
	}
	return added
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
