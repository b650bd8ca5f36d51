package mapgen

import (
	"strings"

	"evidence/internal/doc"
)

// Subject names the part of the surface that a claim belongs to.
func (c *Claim) Subject() string {
	switch {
	case c.Kind == KindRoute:
		return strings.TrimSpace(c.Name + " route")
	case c.Side.Error:
		return "HTTP error"
	case c.Span != nil:
		return "span " + c.Span.Name
	case c.Binding != nil:
		return c.Binding.Type
	case c.Side.Request:
		return "request"
	}
	return "frames"
}

// Statement words a claim, as in "text ↔ delta.content" or "when type is word".
func (c *Claim) Statement() string {
	var spelt []string
	for _, value := range c.Values {
		spelt = append(spelt, doc.Spell(value))
	}
	values := strings.Join(spelt, " or ")

	switch c.Kind {
	case KindRoute:
		return c.Wire
	case KindSet:
		return "set " + c.Wire + ": " + values
	case KindWhen:
		return "when " + c.Wire + " is " + c.test(values)
	case KindSpan:
		return "its frames come in this order"
	case KindDeparture:
		return strings.TrimSpace("traffic departs from upstream at " + c.Wire + " " + values)
	}
	return c.Name + " ↔ " + c.Wire
}

func (c *Claim) test(values string) string {
	switch {
	case c.Types != nil:
		return "of the type " + strings.Join(c.Types, " or ")
	case c.Negated && values == "":
		return "present"
	case c.Negated:
		return "not " + values
	case values == "":
		return "absent"
	}
	return values
}
