package mapgen

import (
	"encoding/json"
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/finding"
	"evidence/internal/shape"
)

// judgeMessage judges the set and the fields of a request or a binding, and returns
// them as a map stores them.
func (j *judge) judgeMessage(sel *selection, message *adapter.Message) eventmap.Message {
	if sel.side.Writes && !sel.isOnlyRead {
		writes := slices.Concat(sel.otherWrites, messageWrites(message), whenWrites(sel.binding))
		j.chooseVariant(sel, writes, message.At)
	}

	var entry eventmap.Message
	for _, set := range message.Set {
		entry.Set = append(entry.Set, j.judgeSet(sel, set))
	}
	for _, field := range message.Fields {
		entry.Fields = append(entry.Fields, j.judgeField(sel, field))
	}
	return entry
}

// messageWrites is what the set and the fields of a message put on the wire.
func messageWrites(message *adapter.Message) []shape.Write {
	var writes []shape.Write
	for _, set := range message.Set {
		writes = append(writes, shape.Write{Path: set.Path, Constant: true, Value: set.Value})
	}
	for _, field := range message.Fields {
		for _, wire := range field.Wires {
			writes = append(writes, shape.Write{Path: wire.Path})
		}
	}
	return writes
}

// whenWrites is what a server writes so that its frame passes the binding's own when:
// the first constant of each test that needs one. A request has no binding, and so none.
func whenWrites(binding *adapter.Binding) []shape.Write {
	if binding == nil {
		return nil
	}
	var writes []shape.Write
	for _, test := range binding.When {
		if needsValue(test) && test.Is != nil {
			writes = append(writes, shape.Write{Path: test.Path, Constant: true, Value: test.Is[0]})
		}
	}
	return writes
}

// chooseVariant narrows the selection to the one variant that the adapter writes. It
// reports, on the given line, the fields which that variant requires and the writes lack.
func (j *judge) chooseVariant(sel *selection, writes []shape.Write, at finding.Place) {
	chosen, missing := shape.ChooseVariant(sel.shape, writes, sel.side.Request)
	sel.shape = chosen
	if len(missing) == 0 && !sel.outsideRoot {
		missing = j.checkConstraints(sel, writes, at)
	}
	j.reportUnsent(sel, withoutCredentials(missing), at)
}

// checkConstraints holds the writes to what alternatives do not show, such as a field that is required only
// beside another. It returns the fields that are missing, and reports anything else on the given line.
func (j *judge) checkConstraints(sel *selection, writes []shape.Write, at finding.Place) []shape.MissingField {
	var missing []shape.MissingField
	for _, d := range (shape.Judge{Request: sel.side.Request}).Unmet(sel.side.Shape, writes) {
		if d.Kind == shape.Missing {
			missing = append(missing, shape.MissingField{Path: d.Path, At: d.Upstream})
			continue
		}
		f := finding.New(finding.ValueAbsent, "%s do not allow what the adapter writes: %s", sel.side.Label, d)
		j.report(at, d.Path.String(), f.From(d.Upstream).Fix("change the constants under set"))
	}
	return missing
}

// judgeField judges each wire path of one canonical field. Each is a claim of its own.
func (j *judge) judgeField(sel *selection, field adapter.Field) eventmap.Field {
	entry := eventmap.Field{Name: field.Name}
	for i, ref := range field.Wires {
		claim := j.newClaim(sel, KindField, ref)
		claim.Name = field.Name
		j.checkPath(sel, claim, sel.fieldCoverage())

		conversion := field.Conversion
		conversion.Values = typedPairs(field.Values, claim.Shape)
		j.checkPairs(claim, conversion.Values)
		j.checkType(claim, field.Canonical, conversion)

		if i == 0 {
			j.warnIfUnenforced(claim)
			entry.Wire = claim.mapWire()
			entry.Conversion = conversion
		} else {
			entry.Also = append(entry.Also, claim.mapWire())
		}
	}
	return entry
}

// typedPairs is a copy of a field's pairs in which the wire side has its real type.
// A key in YAML is always read as text, so in values: {true: stop} only the wire's
// shape can tell the boolean true from the string "true". That shape may be nil.
func typedPairs(pairs []eventmap.Pair, wire *shape.Shape) []eventmap.Pair {
	pairs = slices.Clone(pairs)
	if len(pairs) == 0 || wire == nil || wire.Takes(shape.String) {
		return pairs
	}
	for i, pair := range pairs {
		if text, ok := pair.Wire.(string); ok {
			pairs[i].Wire = parseScalar(text)
		}
	}
	return pairs
}

// parseScalar reads text as a boolean or a number of JSON. Other text stays as it is.
func parseScalar(text string) any {
	switch {
	case text == "true":
		return true
	case text == "false":
		return false
	case json.Valid([]byte(text)) && strings.ContainsAny(text[:1], "-0123456789"):
		return json.Number(text)
	}
	return text
}

// checkPairs checks that upstream allows the wire side of each of a field's pairs.
func (j *judge) checkPairs(claim *Claim, pairs []eventmap.Pair) {
	for _, pair := range pairs {
		claim.Values = append(claim.Values, pair.Wire)
	}
	before := len(j.findings)
	j.checkAllowed(claim, claim.Values)
	if len(j.findings) == before {
		return
	}

	// If upstream names the canonical side of a pair, it was likely written backwards.
	looksReversed := func(pair eventmap.Pair) bool {
		support, _ := claim.Shape.SupportFor(pair.Canonical)
		return support == shape.Named
	}
	if slices.ContainsFunc(pairs, looksReversed) {
		first := &j.findings[before]
		first.Hint = pairOrderHint + "; " + first.Hint
	}
}
