package shape

// Constants lists the values that the shape names. The list is closed if the
// shape allows no other value but null: "a" | "b" | null is closed, and
// "a" | string is not.
func (s *Shape) Constants() (values []Value, closed bool) {
	allowsOthers := false
	for _, alt := range s.Alts() {
		values = append(values, alt.Values...)
		if alt.Values == nil && alt.Type != Null {
			allowsOthers = true
		}
	}
	return values, values != nil && !allowsOthers
}

// Domain is like [Shape.Constants], but takes a plain boolean for the closed list
// of true and false.
func (s *Shape) Domain() (values []Value, closed bool) {
	values, closed = s.Constants()
	if !closed && s.TypeName() == string(Boolean) {
		return []Value{{V: true, At: s.At()}, {V: false, At: s.At()}}, true
	}
	return values, closed
}

// Support is how strongly a shape supports the claim that a constant occurs.
//
// Being allowed is not enough. A field of type string allows every misspelling of
// an event's name, so it is no evidence that the name is real.
type Support int

// The degrees of support, from the weakest.
const (
	// Refused means that the shape does not allow the constant.
	Refused Support = iota
	// Possible means that a plain string or an untyped value lets the constant
	// through, and nothing names it.
	Possible
	// Named means that the shape lists the constant, or that it is of a declared
	// type that leaves no room for a misspelling, such as a boolean or a number.
	Named
)

// SupportFor returns the strongest support that any alternative gives a constant, and
// the place that gives it. For the shape "fast" | string | integer, "fast" and 3
// are [Named], "slow" is [Possible], and true is [Refused].
func (s *Shape) SupportFor(v any) (Support, Place) {
	best := Refused
	at := s.At()
	for _, alt := range s.Alts() {
		support := alt.supportFor(v)
		if support <= best {
			continue
		}
		best = support
		at = alt.At
		if listed, ok := alt.FindValue(v); ok {
			at = listed.At
		}
	}

	// An alternative may allow what the whole shape does not, as by a second pattern.
	if best != Refused && len(s.Refusals(v)) > 0 {
		return Refused, s.At()
	}
	return best, at
}

// Refusals lists the faults of a constant that an adapter names. An object need not
// have its required fields, since other writes may add them.
func (s *Shape) Refusals(v any) Departures {
	_, isObject := v.(map[string]any)
	return Judge{Request: true}.Validate(s, v).only(func(d Departure) bool {
		mayBeAdded := isObject && d.Kind == Missing
		return d.IsFault() && !mayBeAdded
	})
}

func (a *Alt) supportFor(v any) Support {
	if _, listed := a.FindValue(v); listed {
		return Named
	}
	switch {
	case a.Values != nil, !a.Takes(typeOf(v)), a.Violation(v) != "":
		return Refused
	case a.Type == String, a.Untyped():
		return Possible
	}
	return Named
}
