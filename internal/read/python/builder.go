package python

import (
	"cmp"
	"slices"

	"evidence/internal/shape"
)

// builder changes an object in place, so it is for one that no shape holds yet.
type builder struct {
	*shape.Alt
	positions map[string]int // in Fields, built when a large object is first searched
}

// newObject starts an object with no fields.
func newObject(at shape.Place) *builder {
	return &builder{Alt: &shape.Alt{Type: shape.Object, At: at}}
}

// setField adds a field, or replaces the one of its name.
func (b *builder) setField(field shape.Field) {
	if old := b.find(field.Name); old != nil {
		*old = field
	} else {
		b.Fields = append(b.Fields, field)
	}
}

// widenField adds a field, or lets the one of its name hold the new values as well.
func (b *builder) widenField(field shape.Field) {
	if old := b.find(field.Name); old != nil {
		old.Shape = shape.Union(old.Shape, field.Shape)
	} else {
		b.Fields = append(b.Fields, field)
	}
}

// find returns the field of a name, which may be changed until another is added. It returns nil if there is none.
func (b *builder) find(name string) *shape.Field {
	if len(b.Fields) <= maxScanned {
		if i := slices.IndexFunc(b.Fields, func(field shape.Field) bool { return field.Name == name }); i >= 0 {
			return &b.Fields[i]
		}
		return nil
	}

	if b.positions == nil {
		b.positions = map[string]int{}
	}
	for i := len(b.positions); i < len(b.Fields); i++ {
		b.positions[b.Fields[i].Name] = i
	}
	if i, ok := b.positions[name]; ok {
		return &b.Fields[i]
	}
	return nil
}

// markOpen says that the object has more fields than could be worked out. The
// first reason stands. Without a reason, it does nothing.
func (b *builder) markOpen(why string) {
	if why == "" {
		return
	}
	b.Open = true
	b.Closed = false
	b.Why = cmp.Or(b.Why, why)
}
