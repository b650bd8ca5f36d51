package mapgen

import (
	"slices"
	"strings"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/mapgen/witness"
	"evidence/internal/shape"
)

// This file checks the three kinds of witness. Each check returns an error if the
// witness does not show what its exception is for, and otherwise points the claim at it.

// checkQuote checks a witness that quotes a pinned file.
func (j *judge) checkQuote(claim *Claim, exception *adapter.Exception) error {
	cited := exception.Witness.File
	file, err := j.Sources.Quotable(cited.Pin, cited.Name)
	if err != nil {
		return err
	}
	claim.Upstream, err = wantedQuote(claim, exception).Find(file)
	return err
}

// wantedQuote works out what an exception's quote must show. That is only what the root
// does not. If the root declares item and type, then an exception for
//
//	item.usage.tokens     needs the name tokens in the quote, and usage in its section
//	type with value ping  needs the value ping in the quote
//	mode with value fast  needs both the name mode and the value fast in the quote
func wantedQuote(claim *Claim, exception *adapter.Exception) witness.Quote {
	quote := witness.Quote{
		Text:  exception.Witness.Quote,
		Under: exception.Witness.Under,
		Route: exception.Route,
	}
	if exception.Route != nil {
		return quote
	}

	quote.Key = lastName(exception.Path)
	if keys := keyNames(exception.Path); len(keys) > 0 {
		quote.Key = keys[len(keys)-1]
	}
	undeclared := exception.Path[len(claim.Lookup.Steps):]
	quote.Nearby = keyNames(undeclared)

	// Text is distinctive enough to stand alone, but true or 1 means nothing without its key.
	valueIsEnough := exception.HasValue && isText(exception.Value) && claim.Lookup.Declared()
	if !valueIsEnough {
		quote.Name = quote.Key
	}

	if exception.HasValue {
		quote.HasValue = true
		quote.Value = asQuoted(exception.Value)
	}
	return quote
}

// keyNames is the names on a path without its array elements, which prose does not spell out.
func keyNames(path eventmap.Path) []string {
	return slices.DeleteFunc(path.Names(), shape.IsElement)
}

// asQuoted is a constant as a quote shows it. Text may have any quotation marks, or none.
func asQuoted(v any) string {
	if text, ok := v.(string); ok {
		return text
	}
	return doc.Compact(v)
}

// checkSchema checks a witness that names another of upstream's schemas. That one must
// declare the same path, and name the constant if the exception has one.
func (j *judge) checkSchema(claim *Claim, exception *adapter.Exception) error {
	if exception.Route != nil {
		return finding.New(finding.WitnessAbsent, "a schema cannot show a route").Fix("cite a quote")
	}
	root := *exception.Witness.Schema
	schema, err := j.loadRoot(root, claim.Side)
	if err != nil {
		return err
	}

	found := shape.Lookup(schema, exception.Path)
	if found.Fault != nil {
		return *found.Fault
	}
	if !found.Declared() {
		hint, near := undeclaredHint(schema, found)
		f := finding.New(finding.WitnessAbsent, "%s does not declare %q", root.Name, exception.Path)
		return f.From(near).Fix("%s", hint)
	}
	step, withheld := findMarked(schema, exception.Path, someVariant, claim.Side.withholds)
	if withheld && claim.needsValue {
		f := finding.New(finding.WitnessAbsent, "%s has %q for the other direction only", root.Name, step.path)
		return f.From(step.at)
	}
	claim.Upstream = found.At()

	if !exception.HasValue {
		// Unlike a quote, a schema also gives the value a type.
		if claim.Shape == nil {
			claim.Shape = found.Shape
		}
		return nil
	}
	support, at := found.Shape.SupportFor(exception.Value)
	if support != shape.Named {
		f := finding.New(finding.WitnessAbsent, "%s does not name %s", root.Name, ExceptionSubject(exception))
		return f.From(found.At())
	}
	claim.Upstream = at
	return nil
}

// checkCapture checks a witness that names a recording. It must have a frame that the
// claim's binding selects, and that holds the path, or the constant at that path.
func (j *judge) checkCapture(claim *Claim, exception *adapter.Exception) error {
	if claim.Kind == KindRoute || claim.Side.Request && claim.Side.Writes {
		f := finding.New(finding.WitnessAbsent,
			"a capture shows what upstream sends, and no route or request that it takes")
		return f.Fix("cite a quote")
	}
	captures := exception.Witness.Captures
	frames, err := j.traffic(claim.Side, captures)
	if err != nil {
		return err
	}
	claim.Upstream = shape.Place{} // a recording is ours, and is no place upstream

	for frame := range frames {
		if claim.IsShownBy(frame, exception.Value, exception.HasValue) {
			return nil
		}
	}
	return finding.New(finding.WitnessAbsent,
		"no frame of %s that the binding selects shows %s", strings.Join(captures, " or "), ExceptionSubject(exception))
}

// IsShownBy reports whether the claim's binding selects a message, and that has the claim's path.
// If hasValue is set, the path must have that value.
func (c *Claim) IsShownBy(message, value any, hasValue bool) bool {
	isShown := func(v any) bool { return !hasValue || eventmap.Equal(v, value) }
	return slices.ContainsFunc(c.Lookup.MapPath().Values(message), isShown) && frameSelector(c).Selects(message)
}

// frameSelector is the when of a claim's binding, in the form that tests real frames.
// For a claim outside any binding it has no tests.
func frameSelector(claim *Claim) *eventmap.Binding {
	if claim.Binding == nil {
		return &eventmap.Binding{}
	}
	return selectorOf(claim.Binding, claim.Side)
}

func selectorOf(binding *adapter.Binding, side *Side) *eventmap.Binding {
	selector := &eventmap.Binding{Type: binding.Type}
	for _, test := range binding.When {
		path := shape.Lookup(side.Shape, test.Path).MapPath()
		selector.When = append(selector.When, eventmap.Condition{Path: path, Match: test.Match})
	}
	return selector
}
