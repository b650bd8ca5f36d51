package shape

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
)

func (v *validator) applyConstraint(c *Constraint, value any, here position) outcome {
	switch c.Keyword {
	case Not:
		return v.applyNot(c, value, here)
	case If:
		return v.applyIf(c, value, here)
	case Contains:
		return v.applyContains(c, value, here)
	case PropertyNames:
		return v.applyPropertyNames(c, value, here)
	case Guard:
		return departing(here.unchecked(value, c.At, c.Why))
	case mounted:
		return v.applyEnvelope(c, value, here)
	case beside:
		return v.applyBeside(c, value, here)
	}
	return v.applyUnevaluated(c, value, here)
}

// refusal is the departure of a value that does not meet a constraint.
func (c *Constraint) refusal(value any, here position, says string) Departure {
	here.at = c.At
	return here.departure(Disallowed, value, says)
}

// test applies the subject of a not or an if.
func (v *validator) test(subject *Shape, value any, here position) outcome {
	outside := v.asWritten
	v.asWritten = true
	found := v.apply(subject, value, here)
	v.asWritten = outside
	return found
}

func (v *validator) applyNot(c *Constraint, value any, here position) outcome {
	here.collecting = false
	subject := v.test(c.Subject, value, here).departures
	switch subject.Verdict() {
	case Yes:
		return departing(c.refusal(value, here, "is ruled out by a not"))
	case CannotTell:
		return departing(subject.OfKind(Unchecked)...)
	}
	return outcome{}
}

func (v *validator) applyIf(c *Constraint, value any, here position) outcome {
	condition := v.test(c.Subject, value, here)
	switch condition.departures.Verdict() {
	case Yes:
		found := outcome{applied: slices.Clone(condition.applied), incomplete: condition.incomplete}
		found.add(v.apply(c.Then, value, here))
		return found
	case No:
		return v.apply(c.Else, value, here)
	}

	// Which branch applies does not matter if the value fits both.
	found := outcome{incomplete: true}
	both := min(v.apply(c.Then, value, here).departures.Verdict(), v.apply(c.Else, value, here).departures.Verdict())
	if both != Yes {
		found.departures = condition.departures.OfKind(Unchecked)
	}
	return found
}

func (v *validator) applyContains(c *Constraint, value any, here position) outcome {
	list, isArray := value.([]any)
	if !isArray {
		return outcome{}
	}

	matched := &Alt{Type: Array, At: c.At, Slots: map[string]*Shape{}}
	var doubts Departures // one for each element that may match
	for i, element := range list {
		index := strconv.Itoa(i)
		departures := v.check(c.Subject, element, here.path.Child(index), c.At)
		switch departures.Verdict() {
		case Yes:
			matched.Slots[index] = c.Subject
		case CannotTell:
			doubts = append(doubts, departures.OfKind(Unchecked)[0])
		}
	}

	found := outcome{applied: []*Alt{matched}, incomplete: doubts != nil}
	least := countOf(c.Least, 1)
	most := countOf(c.Most, maxCount)
	sure := len(matched.Slots)
	possible := sure + len(doubts)
	switch {
	case possible < least:
		d := c.refusal(value, here, fmt.Sprintf("has %d of the items that it must contain, and needs %d", sure, least))
		d.wanted = Of(&Alt{Type: Array, Items: c.Subject, Limits: Limits{MinItems: numberOf(least)}})
		found.departures = Departures{d}
	case sure > most:
		says := fmt.Sprintf("has %d of the items that it must contain, and may have only %d", sure, most)
		found.departures = Departures{c.refusal(value, here, says)}
	case sure < least || possible > most:
		found.departures = doubts
	}
	return found
}

func (v *validator) applyPropertyNames(c *Constraint, value any, here position) outcome {
	object, _ := value.(map[string]any)
	var found outcome
	for _, key := range slices.Sorted(maps.Keys(object)) {
		entry := position{path: here.path.Child(key), at: c.At}

		// A key is not the value at its path, so its check shares nothing with this one.
		departures := v.Validate(c.Subject, key)
		switch departures.Verdict() {
		case No:
			refusal := entry.departure(Forbidden, object[key], refusedKey(departures))
			found.departures = append(found.departures, refusal)
		case CannotTell:
			doubt := departures.OfKind(Unchecked)[0]
			doubt.Path = entry.path
			found.departures = append(found.departures, doubt)
		}
	}
	return found
}

func refusedKey(departures Departures) string {
	reason := departures.only(func(d Departure) bool { return d.verdict() == No })[0]
	return "is a key that upstream does not allow: it " + reason.Says
}

// applyUnevaluated holds a value to the constraint's subject, and then each key or element
// of which no alternative that it fits has spoken to the shape for the rest.
func (v *validator) applyUnevaluated(c *Constraint, value any, here position) outcome {
	here.collecting = true
	var found outcome
	found.add(v.apply(c.Subject, value, here))
	selectsNoVariant := func(d Departure) bool { return d.Kind == Untagged && len(d.Path) == len(here.path)+1 }
	hasNoVariant := found.applied == nil || slices.ContainsFunc(found.departures, selectsNoVariant)
	if hasNoVariant && found.departures.hasFault() {
		return found // no variant has spoken of its keys, so each of them would be reported
	}

	rest, everything := unevaluated(c, value, found.applied)
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		entry := position{path: here.path.Child(name), at: c.At}
		departures := v.check(c.Then, rest[name], entry.path, c.At)
		switch {
		case found.incomplete && departures.Verdict() != Yes:
			departures = Departures{entry.unchecked(rest[name], c.At, "it may belong to a part that is not known")}
		case c.Keyword == UnevaluatedProperties && c.Then.admits().possible == 0:
			departures = Departures{entry.departure(Forbidden, rest[name], noOtherKeys)}
		}
		found.departures = append(found.departures, departures...)
	}
	if everything != nil {
		found.applied = append(found.applied, everything)
	}
	return found
}

// unevaluated picks the keys or the elements of which none of the alternatives has spoken.
// It also returns an alternative that speaks of them all, for a constraint further out.
// Both are nil if the constraint is not about values of this type.
func unevaluated(c *Constraint, value any, applied []*Alt) (rest map[string]any, everything *Alt) {
	if object, ok := value.(map[string]any); ok && c.Keyword == UnevaluatedProperties {
		rest = maps.Clone(object)
		maps.DeleteFunc(rest, func(key string, _ any) bool {
			speaksOfKey := func(alt *Alt) bool { return alt.InvitesOtherKeys() || alt.describesKey(key) }
			return slices.ContainsFunc(applied, speaksOfKey)
		})
		return rest, &Alt{Type: Object, At: c.At, Extra: c.Then}
	}

	if list, ok := value.([]any); ok && c.Keyword == UnevaluatedItems {
		rest = map[string]any{}
		for i, element := range list {
			if !slices.ContainsFunc(applied, func(alt *Alt) bool { return alt.elementAt(i) != nil }) {
				rest[strconv.Itoa(i)] = element
			}
		}
		return rest, &Alt{Type: Array, At: c.At, Items: c.Then}
	}
	return nil, nil
}

// applyEnvelope holds a value to an envelope's alternatives with the payload in them, and
// then to what else the envelope demands.
func (v *validator) applyEnvelope(c *Constraint, value any, here position) outcome {
	var found outcome
	found.add(v.apply(c.Then, value, here))

	declaredByEnvelope := func(d Departure) bool {
		return d.Kind == Undeclared && Lookup(c.Subject, d.Path[len(here.path):]).Declared()
	}
	found.departures = slices.DeleteFunc(found.departures, declaredByEnvelope)

	// What the envelope leaves open about its payload, the payload's own shape has settled.
	payload := here.path.Child(c.payloadKey)
	for _, d := range v.apply(c.Subject, value, here).departures {
		if d.verdict() == No || d.Kind == Unchecked && !HasPrefix(d.Path, payload) {
			found.departures = append(found.departures, d)
		}
	}
	found.departures = found.departures.withoutRepeats()
	return found
}
