package impact

import (
	"slices"

	"evidence/internal/shape"
)

// compareFields compares two objects key by key.
func (d *differ) compareFields(before, after *shape.Alt, at location) {
	at.holder = before
	var gone []shape.Field
	for _, was := range before.Fields {
		now, kept := after.Field(was.Name)
		switch {
		case !d.isSent(was):
		case kept:
			d.compareKeptField(was, now, at)
		case was.NameOnly:
			d.add(newlyOptional, at.child(was.Name, was.At, after.At), "is no longer required")
		default:
			gone = append(gone, was)
		}
	}

	var added []shape.Field
	for _, now := range after.Fields {
		was, existed := before.Field(now.Name)
		isNew := !existed || !d.isSent(was)
		if isNew && d.isSent(now) {
			added = append(added, now)
		}
	}

	guessesRenames := renamesAreWorthGuessing(len(gone), len(added))
	for _, was := range gone {
		here := at.child(was.Name, was.At, after.At)
		here.avoidable = at.avoidable || !was.Required
		c := d.add(fieldRemoved, here, "is gone")
		if !guessesRenames {
			continue
		}

		// A field that is offered as the new name is not reported as new as well.
		if renamed, ok := likelyRenamedField(was, len(gone), added); ok {
			c.hint = renameHint(at.path.Child(renamed.Name).String())
			c.now = renamed.At
			added = slices.DeleteFunc(added, func(f shape.Field) bool { return f.Name == renamed.Name })
		}
	}

	for _, now := range added {
		d.addNewField(now, at)
	}
	if len(before.Fields) == 0 && before.Extra == nil && len(added) > 0 {
		// The object took any value under these keys. A new optional field is no break here either.
		d.current.explain(bothWays)
	}
	d.compareOtherKeys(before, after, at)
}

// isSent reports whether a field occurs on the side that is compared.
func (d *differ) isSent(field shape.Field) bool {
	return !d.judge.NeverHas(field)
}

func (d *differ) compareKeptField(was, now shape.Field, parent location) {
	here := parent.child(was.Name, was.At, now.At)

	// Leaving an optional field out avoids what changes inside it, but not its becoming required.
	inside := here
	inside.avoidable = parent.avoidable || !was.Required

	switch {
	case !d.isSent(now) && d.side.Request:
		d.add(fieldRemoved, inside, "is now read-only")
		return
	case !d.isSent(now):
		d.add(fieldRemoved, inside, "is now write-only")
		return
	case now.Required && !was.Required:
		d.add(newlyRequired, here, "is now required")
	case was.Required && !now.Required:
		d.add(newlyOptional, here, "is now optional")
	}
	if now.Deprecated && !was.Deprecated {
		d.add(deprecated, here, "is now deprecated")
	}
	d.enqueue(was.Shape, now.Shape, inside)
}

func (d *differ) addNewField(field shape.Field, parent location) {
	here := parent.child(field.Name, shape.Place{}, field.At)
	if field.Required {
		d.add(newlyRequired, here, "is a new required field (%s)", known(field.Shape).TypeName())
	} else {
		d.add(fieldAdded, here, "is a new optional field (%s)", known(field.Shape).TypeName())
	}
}

// likelyRenamedField picks, among the new fields of the same type, the one that an old field became.
func likelyRenamedField(was shape.Field, goneCount int, added []shape.Field) (shape.Field, bool) {
	var candidates []shape.Field
	var names []string
	for _, field := range added {
		if field.Shape.TypeName() == was.Shape.TypeName() {
			candidates = append(candidates, field)
			names = append(names, field.Name)
		}
	}

	i, ok := likelyRename(was.Name, goneCount, names)
	if !ok {
		return shape.Field{}, false
	}
	return candidates[i], true
}
