package conform

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
)

// Coverage has an entry for each binding that some capture has fired: the fields that have had a value.
type Coverage map[*adapter.Binding]map[string]bool

// Exercised reports whether some capture has fired a binding.
func (c Coverage) Exercised(binding *adapter.Binding) bool { return c[binding] != nil }

// Unfilled lists the fields of an exercised binding that no capture has given a value.
func (c Coverage) Unfilled(binding *adapter.Binding) []adapter.Field {
	if !c.Exercised(binding) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(binding.Fields), func(f adapter.Field) bool { return c[binding][f.Name] })
}

func (c Coverage) add(binding *adapter.Binding, payload map[string]any) {
	if c[binding] == nil {
		c[binding] = map[string]bool{}
	}
	for name := range payload {
		c[binding][name] = true
	}
}

// definedAs is the definition of one of the map's bindings. The map lists them in the definition's order.
func (c *Checker) definedAs(b *eventmap.Binding) *adapter.Binding {
	return c.surface.Events[slices.Index(c.surface.Map.Events, b)]
}
