package adapter

import (
	"maps"
	"slices"

	"evidence/internal/doc"
	"evidence/internal/finding/suggest"
	"evidence/internal/shape"
)

// readRoles reads which of the contract's names mean something to a run. Where a key is
// absent, the role goes to the names that have it in the built-in contract, if this one has them.
func (c *Contract) readRoles(form *doc.Form, top *doc.Node) {
	implied := c.Summary().InFirstFormat()
	c.Opening = c.eventList(form, top.Entry("x-opening"), implied.Opening...)
	c.Terminal = c.eventList(form, top.Entry("x-terminal"), "completed", "cancelled", "failed")
	c.Late = c.eventList(form, top.Entry("x-late"), "usage")
	c.StreamField = c.booleanField(form, top.Entry("x-stream-field"), implied.StreamField)
}

// eventList reads a list of event types. If the contract has no such list, it takes those
// of the usual types that the contract has.
func (c *Contract) eventList(form *doc.Form, entry doc.Entry, usual ...string) []string {
	isUnknown := func(name string) bool { return c.Payloads[name] == nil }
	if entry.Value == nil {
		return slices.DeleteFunc(usual, isUnknown)
	}
	names := form.Strings(entry)
	for _, name := range names {
		if isUnknown(name) {
			form.Fail(entry.Line, suggest.Hint(name, c.Events), "%s names %q, which is no event", entry.Key, name)
		}
	}
	return names
}

// booleanField reads the dotted name of a request's field that takes a boolean. Null names none.
// If the contract has no such key, it takes the usual field.
func (c *Contract) booleanField(form *doc.Form, entry doc.Entry, usual string) string {
	if entry.Value == nil {
		return usual
	}
	name := form.String(entry)
	switch field := c.Request[name]; {
	case name == "":
		// It names none.
	case field == nil:
		hint := suggest.Hint(name, slices.Sorted(maps.Keys(c.Request)))
		form.Fail(entry.Line, hint, "%s names %q, which is no field of Request", entry.Key, name)
	case !field.Takes(shape.Boolean):
		form.Fail(entry.Line, "name the field that is true for a reply in pieces, or write null",
			"%s names %q, which is %s and not boolean", entry.Key, name, field.TypeName())
	}
	return name
}
