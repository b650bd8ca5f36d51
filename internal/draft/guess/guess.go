// Package guess proposes which of upstream's fields goes with which canonical name. It goes by names,
// types, descriptions and recorded messages, and knows no upstream. Nothing here is a verdict.
//
// nodes.go and tags.go lay a shape out as a tree of nodes: each kind of object that a message may hold, with the
// tests that select it. Then a rule for each canonical event looks for the nodes that suit it: text.go,
// tools.go, usage.go, ends.go and failures.go. Each makes a candidate (candidate.go). choice.go keeps the best of
// those, and marks the others as doubtful. request.go and markers.go do the same for the request, and for what all
// frames share. sides.go tells a request's type from a reply's.
//
// The words that the rules look for are in vocabulary.go. words.go, phase.go and find.go compare names with them.
package guess

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/adapter"
	"evidence/internal/shape"
)

// Binding is a proposed binding of an event, or a proposed request.
type Binding struct {
	Event       string
	When        []Test
	Set         []*Constant
	Fields      []*Field
	Once, Merge bool

	// Serves is the binding without which this one is of no use, or nil.
	Serves *Binding

	// Doubt says why it is only a candidate. It is empty for one that is proposed.
	Doubt string
}

// Test is one test of a when.
type Test struct {
	Path eventmap.Path
	eventmap.Match
}

// Field ties a canonical name to a path.
type Field struct {
	Name   string
	Path   eventmap.Path
	Copy   eventmap.Path  // a second place for the same value, or nil
	IsJSON bool           // the wire has it as JSON in a string
	Values map[string]any // the canonical value for each of the wire's
	Doubt  string

	// IsVital marks the field without which its binding is pointless.
	IsVital bool
}

// Constant is one line of a set.
type Constant struct {
	Path  eventmap.Path
	Value any
	Basis string // what suggests it, where that is not plain
	Doubt string
}

// Messages is one side of a surface: what upstream declares of it, and what was recorded.
type Messages struct {
	Shape *shape.Shape
	Seen  []any
	Name  string // of their route or their schema; its words are no surprise in a tag
}

// Frames is the frames of a surface, laid out for the rules.
type Frames struct {
	declared *shape.Shape
	contract *adapter.Contract
	subject  words
	nodes    []*node // each parent before its children
}

// NewFrames lays out a surface's frames.
func NewFrames(frames Messages, contract *adapter.Contract) *Frames {
	return &Frames{
		declared: frames.Shape,
		contract: contract,
		subject:  wordsOf(frames.Name),
		nodes:    layOut(frames, frameDepth),
	}
}

// Events proposes bindings in the order in which they should fire, which puts the ends of a run last.
func (f *Frames) Events() []*Binding {
	pieces := f.toolPieces()
	rules := map[string]func() []*Binding{
		started:        f.beginnings,
		reasoningDelta: func() []*Binding { return f.text(reasoningDelta) },
		outputDelta:    func() []*Binding { return f.text(outputDelta) },
		toolCallDelta:  func() []*Binding { return pieces },
		toolCall:       func() []*Binding { return f.wholeCalls(slices.ContainsFunc(pieces, (*Binding).IsLive)) },
		toolResult:     f.toolResults,
		usage:          f.usage,
		completed:      f.completions,
		cancelled:      f.cancellations,
		failed:         f.failures,
	}

	var bindings []*Binding
	for _, event := range f.firingOrder() {
		if rule, isKnown := rules[event]; isKnown {
			bindings = append(bindings, rule()...)
		} else {
			bindings = append(bindings, f.namesakes(event)...)
		}
	}
	for _, binding := range bindings {
		if binding.Event == completed {
			keepApart(binding, bindings)
		}
	}
	return bindings
}

// Coverage counts the events that get a binding. It is 0 for frames that give no text.
func (f *Frames) Coverage() int {
	isBound := map[string]bool{}
	for _, binding := range f.Events() {
		if binding.IsLive() {
			isBound[binding.Event] = true
		}
	}
	if !isBound[outputDelta] {
		return 0
	}
	return len(isBound)
}

// IsLive reports whether the binding is proposed, and is more than a candidate.
func (b *Binding) IsLive() bool { return b.Doubt == "" }

func (b *Binding) binds(name string) bool {
	return slices.ContainsFunc(b.Fields, func(field *Field) bool { return field.Name == name })
}

// firingOrder is the contract's events. A frame that both fails and ends a run must fail it, so completed is the last.
func (f *Frames) firingOrder() []string {
	lateness := func(event string) int {
		switch {
		case event == completed:
			return 2
		case slices.Contains(f.contract.Terminal, event):
			return 1
		}
		return 0
	}
	events := slices.Clone(f.contract.Events)
	slices.SortStableFunc(events, func(a, b string) int { return lateness(a) - lateness(b) })
	return events
}

// namesakes is the rule for an event of the user's own contract: the frames whose tag has its name.
func (f *Frames) namesakes(event string) []*Binding {
	wanted := wordsOf(event)
	var found []*candidate
	for _, n := range f.nodes {
		if wanted != nil && n.isTagged() && n.lastTag().hasAll(wanted) {
			found = append(found, f.newCandidate(event, n, wanted).ranked(n.depth()))
		}
	}
	return f.choose(found)
}
