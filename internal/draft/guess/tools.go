package guess

import (
	"maps"
	"slices"
	"strings"

	"evidence/internal/shape"
)

func (n *node) isAboutTools() bool {
	all := n.words()
	return all.hasAny(toolWords) || all.has("call") || all.hasAll(words{"input", "json"})
}

// isAboutResult reports whether a node has a name such as tool_result, or the phase result within a tool's event.
func (n *node) isAboutResult() bool {
	isResult := func(term words) bool { return term.hasAny(toolWords) && term.endsWithAny(resultWords) }
	return slices.ContainsFunc(n.terms, isResult) || n.isAboutTools() && slices.Equal(n.lastTag(), words{"result"})
}

// isLaterNews reports whether a node tells of a call that was announced before.
func (n *node) isLaterNews() bool {
	return n.phase() == ended || n.lastTag().hasAny(toolWords) && n.lastTag().has("update")
}

// calls gives each node that is about a call, with its leaf of a meaning. A leaf goes to the outermost such node.
func (f *Frames) calls(m meaning, visit func(*node, *leaf)) {
	isTaken := map[*leaf]bool{}
	for _, n := range f.nodes {
		if !n.isAboutTools() || n.isAboutResult() {
			continue
		}
		if l := n.find(m, within); l != nil && !isTaken[l] {
			isTaken[l] = true
			visit(n, l)
		}
	}
}

func (f *Frames) callCandidate(event string, n *node) *candidate {
	return f.newCandidate(event, n, partWords, toolWords, callWords)
}

// toolPieces proposes the arguments that come in pieces and, if those have no name, the frame that opens their call.
func (f *Frames) toolPieces() []*Binding {
	var pieces []*candidate
	f.calls(argumentPiece, func(n *node, arguments *leaf) {
		if arguments.phase() != inPieces {
			return
		}
		c := f.callCandidate(toolCallDelta, n).ranked(n.depth())
		c.bind("arguments", arguments)
		c.bindOpening()
		if arguments.takes(shape.Object) {
			c.test(hasType(arguments.path, shape.String))
		} else {
			c.needsItsNode()
		}
		pieces = append(pieces, c)
	})
	bindings := f.choose(pieces)

	nameless := slices.IndexFunc(bindings, func(b *Binding) bool { return b.IsLive() && !b.binds("name") })
	if nameless < 0 {
		return bindings
	}
	var openings []*candidate
	f.calls(callName, func(n *node, _ *leaf) {
		if n.phase() == starting {
			c := f.callCandidate(toolCallDelta, n).ranked(n.depth())
			c.keys = withoutKey(c.keys, "arguments") // whatever it has of them comes again in the pieces
			c.bindOpening()
			c.needsItsNode()
			c.Serves = bindings[nameless]
			openings = append(openings, c)
		}
	})
	return append(bindings, f.choose(openings)...)
}

func (c *candidate) bindOpening() {
	c.bind("name", c.node.find(callName, within))
	c.bind("id", c.node.find(callID, within))
	c.bind("index", c.node.findAbove(callIndex))
}

func withoutKey(keys map[string]*shape.Shape, left string) map[string]*shape.Shape {
	rest := maps.Clone(keys)
	delete(rest, left)
	return rest
}

// wholeCalls proposes the frames that have all of a call. Where it also comes in pieces, its first frame has not.
func (f *Frames) wholeCalls(hasPieces bool) []*Binding {
	var found []*candidate
	f.calls(callArguments, func(n *node, arguments *leaf) {
		name := n.find(callName, within)
		id := n.find(callID, within)
		isObjectAmongPieces := n.phase() == inPieces && arguments.takes(shape.Object) && arguments.takes(shape.String)
		awaitsPieces := n.phase() == starting && hasPieces
		isPartial := n.phase() == inPieces || n.phase() == inProgress || awaitsPieces
		if name == nil || isPartial && !isObjectAmongPieces {
			return
		}

		c := f.callCandidate(toolCall, n)
		c.ranked(oneIf(id == nil), oneIf(len(n.tags) == 0), oneIf(n.isLaterNews()), n.depth())
		c.bind("name", name)
		c.bind("id", id)
		c.bind("arguments", arguments).IsJSON = !isObjectAmongPieces && arguments.holdsJSON()
		if isObjectAmongPieces {
			c.test(hasType(arguments.path, shape.Object))
		} else {
			c.needsItsNode()
		}
		found = append(found, c)
	})
	return f.choose(found)
}

// holdsJSON reports whether a leaf is a string with JSON in it, by its description or by what was seen.
func (l *leaf) holdsJSON() bool {
	isObject := func(value any) bool {
		text, _ := value.(string)
		return strings.HasPrefix(text, "{")
	}
	isText := l.takes(shape.String) && !l.takes(shape.Object)
	return isText && (strings.Contains(l.Description, "JSON") || slices.ContainsFunc(l.seen, isObject))
}

// toolResults proposes what a tool has given, where upstream runs the tool itself.
func (f *Frames) toolResults() []*Binding {
	var found []*candidate
	for _, n := range f.nodes {
		isResult := n.isAboutResult() && n.phase() != starting && n.phase() != inPieces
		if !isResult && (!n.isAboutTools() || !n.isLaterNews()) {
			continue
		}
		output := n.find(callOutput, here)
		id := n.find(callID, here)
		if output == nil || id == nil {
			continue
		}

		c := f.callCandidate(toolResult, n).ranked(n.depth())
		c.strange = c.strange.without(words{"user"}) // a result goes back to the model in the user's turn
		c.bind("id", id)
		c.bind("output", output)
		if flag := n.find(errorFlag, here); flag != nil {
			c.bind("is_error", flag)
		} else {
			c.bindOutcome(n.find(status, here))
		}
		if len(n.tags) == 0 && output.seen == nil {
			c.Doubt = "frames may only share this type with requests"
		}
		c.needsItsNode()
		found = append(found, c)
	}
	return f.choose(found)
}

// bindOutcome selects the calls that are over, if their status tells success from failure.
func (c *candidate) bindOutcome(status *leaf) {
	if status == nil {
		return
	}
	var over []string
	isError := map[string]any{}
	hasFailure := false
	for _, value := range status.constants() {
		isFailure := wordsOf(value).hasAny(failureWords)
		if isFailure || wordsOf(value).hasAny(successWords) {
			over = append(over, value)
			isError[value] = isFailure
			hasFailure = hasFailure || isFailure
		}
	}
	if hasFailure && len(over) > 1 {
		c.test(is(status.path, anyOf(over)...))
		c.bind("is_error", status).Values = isError
	}
}
