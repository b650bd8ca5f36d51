package adapter

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/doc"
)

// A key that is added to a contract would change every map, since each holds a summary of
// it. One that is listed under x-opt-in reaches only the maps whose definitions bind it.

// payloadKeyOf names a key of one event's payload.
type payloadKeyOf struct {
	event, key string
}

// readOptIn reads a list of keys, each written as EVENT.KEY. It passes over one that the contract
// lacks, so that an event or a key can be renamed in a copy of the built-in contract.
func (c *Contract) readOptIn(form *doc.Form, entry doc.Entry) {
	for _, name := range form.Strings(entry) {
		dot := strings.LastIndex(name, ".")
		if dot < 0 {
			form.Fail(entry.Line, "write EVENT.KEY", "%s names %q, which is no key of a payload", entry.Key, name)
			continue
		}
		c.optIn = append(c.optIn, payloadKeyOf{event: name[:dot], key: name[dot+1:]})
	}
}

func (c *Contract) isOptIn(event, key string) bool {
	return slices.Contains(c.optIn, payloadKeyOf{event: event, key: key})
}

// SummaryFor is the contract as one definition's map holds it. It reports whether the definition asks
// for anything in it that the first format lacks: an opt-in key, an inner name, or the limits.
func (c *Contract) SummaryFor(d *Definition) (summary eventmap.Contract, optsIn bool) {
	summary = c.Summary()
	for _, optIn := range c.optIn {
		if d.binds(optIn) {
			optsIn = true
		} else {
			delete(summary.Events[optIn.event], optIn.key)
		}
	}

	for event, fields := range d.innerFields() {
		optsIn = true
		types := summary.Events[event]
		if event == ofRequest {
			types = summary.Request
		}
		for _, field := range fields {
			c.addInnerName(types, event, field)
		}
	}

	for _, event := range c.Events {
		if c.HasOpenPayload(event) {
			summary.Open = append(summary.Open, event)
		}
	}
	summary.Limits = c.Limits(d)
	hasLimits := summary.Limits.Request != nil || summary.Limits.Events != nil
	return summary, optsIn || d.OptsIn && hasLimits
}

func (d *Definition) binds(wanted payloadKeyOf) bool {
	isWanted := func(field Field) bool { return field.Name == wanted.key }
	for _, s := range d.Surfaces {
		for _, binding := range s.Bindings() {
			if binding.Type == wanted.event && slices.ContainsFunc(binding.Fields, isWanted) {
				return true
			}
		}
	}
	return false
}
