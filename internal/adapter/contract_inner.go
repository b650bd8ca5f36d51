package adapter

import (
	"maps"
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// A contract lists some names outright: the request's fields, and the keys of each payload. A definition
// may also bind a name inside one of those, such as error.code, or any name in an object that is
// left open. Such an inner name reaches only the maps that bind it.

// ofRequest stands in place of an event's type, for a field of the request.
const ofRequest = ""

// listed gives the names that the contract lists for an event, or for the request.
func (c *Contract) listed(event string) map[string]*shape.Shape {
	if event == ofRequest {
		return c.Request
	}
	return c.Payloads[event]
}

// Holder is the shape of an event's payload, or of the request if the type is empty.
func (c *Contract) Holder(event string) *shape.Shape {
	if event == ofRequest {
		return c.Roots[RequestRoot]
	}
	return c.payloads[event]
}

// RunID is the shape of a run's id. It is nil if the contract says nothing of that.
func (c *Contract) RunID() *shape.Shape {
	if found := shape.Lookup(c.Roots[EventRoot], eventmap.Keys(runIDKey)); found.Declared() {
		return found.Shape
	}
	return nil
}

// lookUp finds a name that may be bound, and its place in the payload or the request.
func (c *Contract) lookUp(event, name string) (field Field, found bool) {
	field = Field{Name: name, CanonicalPath: eventmap.FieldPath(name), Canonical: c.listed(event)[name]}
	if field.Canonical != nil {
		if event != ofRequest {
			field.CanonicalPath = eventmap.Keys(name)
		}
		return field, true
	}

	path, err := eventmap.ParsePath(name)
	isPath := err == nil && path.String() == name
	if !isPath || slices.Contains(path, eachStep) || OutsideBody(path) {
		return field, false
	}
	field.isInner = true
	field.Canonical = valueAt(c.Holder(event), path)
	isDeclaredGroup := event == ofRequest && isGroup(field.Canonical, nil)
	return field, field.Canonical != nil && !isDeclaredGroup
}

// namesNear lists the names that a wrong one may have been meant as: those that are listed, and those
// declared beside it.
func (c *Contract) namesNear(event, name string) []string {
	names := slices.Collect(maps.Keys(c.listed(event)))
	path := eventmap.FieldPath(name)
	if parent := path[:max(len(path)-1, 0)]; len(parent) > 0 {
		for _, object := range valueAt(c.Holder(event), parent).Objects() {
			for _, field := range object.Fields {
				names = append(names, parent.Child(field.Name).String())
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// valueAt is what a contract allows at a path of keys. It is nil if the contract has no room for that path.
func valueAt(holder *shape.Shape, path eventmap.Path) *shape.Shape {
	if holder == nil {
		return nil
	}
	// A field of any type is passed on whole. Only where nothing at all is declared does such a value have keys.
	isFree := true
	for _, step := range path {
		var values []*shape.Shape
		isDeclared := false
		for _, alt := range holder.Alts() {
			_, declares := alt.Field(step.Key)
			isDeclared = isDeclared || declares
			takesAnyKey := alt.Untyped() && isFree
			takesThisKey := isOpen(alt) && !alt.Forbids(step.Key)
			if declares || takesAnyKey || takesThisKey {
				values = append(values, orAny(alt.ValueOf(step.Key), alt.At))
			}
		}
		if values == nil {
			return nil
		}
		holder = shape.Union(values...)
		isFree = !isDeclared
	}
	return holder
}

func orAny(s *shape.Shape, at shape.Place) *shape.Shape {
	if s == nil {
		return shape.Plain(shape.Any, at)
	}
	return s
}

// isOpen reports whether an object is meant to have keys that it does not declare. One that declares
// some, and is silent about others, is not: a misspelt key would then pass.
func isOpen(alt *shape.Alt) bool {
	invitesOthers := alt.InvitesOtherKeys() || alt.Patterns != nil
	isFreeForm := alt.Fields == nil && !alt.Closed
	return alt.Type == shape.Object && (invitesOthers || isFreeForm)
}

// HasOpenPayload reports whether an event's payload may have keys that the contract does not list.
func (c *Contract) HasOpenPayload(event string) bool {
	payload := c.payloads[event]
	return payload != nil && (slices.ContainsFunc(payload.Alts(), isOpen) || payload.TypeName() == string(shape.Any))
}

// declaresNoPayload reports whether the contract leaves every payload wholly open.
func (c *Contract) declaresNoPayload() bool {
	return !slices.ContainsFunc(c.Events, func(event string) bool {
		return len(c.Payloads[event]) > 0 || !c.HasOpenPayload(event)
	})
}

// innerFields lists the inner names that a definition binds, by event. The definition may be nil.
func (d *Definition) innerFields() map[string][]Field {
	if d == nil {
		return nil
	}
	inner := map[string][]Field{}
	add := func(event string, message *Message) {
		for _, field := range message.CanonicalFields() {
			if field.isInner {
				inner[event] = append(inner[event], field)
			}
		}
	}
	for _, s := range d.Surfaces {
		add(ofRequest, s.Request)
		for _, binding := range s.Bindings() {
			add(binding.Type, &binding.Message)
		}
	}
	return inner
}

// addInnerName enters a name in a summary's types. A runtime knows it for an inner one by the name around it.
func (c *Contract) addInnerName(types map[string]string, event string, field Field) {
	path := field.CanonicalPath
	types[field.Name] = field.Canonical.TypeName()
	for length := 1; length < len(path); length++ {
		if types[path[:length].String()] != "" {
			return
		}
	}
	types[path[:1].String()] = valueAt(c.Holder(event), path[:1]).TypeName()
}
