package guess

import (
	"cmp"
	"reflect"
	"slices"

	"evidence/internal/shape"
)

// isAboutRun reports whether a node may speak for the whole run, and not for a part of the answer.
func (n *node) isAboutRun() bool {
	return !inList(n.path) && !n.isAboutTools() && !n.words().hasAny(partWords)
}

// announces reports whether a node's own tag ends with one of some words, as run.started does.
func (n *node) announces(what words) bool {
	return n.isTagged() && n.isAboutRun() && n.lastTag().endsWithAny(what)
}

// beginnings proposes the frame that opens a run. Where frames have no tags, that is the first piece with a role.
func (f *Frames) beginnings() []*Binding {
	var found []*candidate
	for i, n := range f.nodes {
		c := f.newCandidate(started, n)
		switch speaker := n.find(role, here); {
		case n.announces(startWords):
			c.bind("model_ref", n.find(modelName, nearby))
			found = append(found, c.ranked(0, i)) // a run starts once
		case speaker != nil && len(n.tags) == 0 && n.phase() == inPieces:
			if slices.Contains(speaker.constants(), "assistant") {
				c.test(is(speaker.path, "assistant"))
			}
			c.bind("model_ref", n.findAbove(modelName))
			c.Once = true
			found = append(found, c.ranked(1, i))
		}
	}
	return f.choose(found)
}

// The ranks of the ways in which a frame says that its run went well, the best first.
const (
	plainEnd = iota // a flag, or a tag with a reason
	endByReasonAlone
	endByTagAlone
	endByStatus
)

// completions proposes the end of a run that went well. One that says why it ended is the best.
func (f *Frames) completions() []*Binding {
	var found []*candidate
	for _, n := range f.nodes {
		if !n.isAboutRun() || n.phase() == starting || n.words().hasAny(slices.Concat(failureWords, cancelWords)) {
			continue
		}
		c := f.newCandidate(completed, n, usageWords)
		flag := n.find(doneFlag, here)
		reason := n.find(finishReason, here)
		successes := n.ownStatus().constantsWith(successWords)
		switch {
		case n.announces(successWords):
			reason = n.find(finishReason, nearby)
			c.ranked(plainEnd, n.depth())
			if reason == nil {
				c.ranked(endByTagAlone, n.depth())
			}
			c.bindEnding(reason)
		case flag != nil:
			c.ranked(plainEnd, n.depth())
			c.test(is(flag.path, true))
			c.bind("finish_reason", reason)
		case reason != nil:
			c.ranked(endByReasonAlone, n.depth())
			c.bind("finish_reason", reason)
			otherEnds := reason.constantsWith(slices.Concat(failureWords, cancelWords, placeholderWords))
			if len(c.When) > 0 || otherEnds != nil {
				c.test(isNot(reason.path, append(otherEnds, nil)...))
			}
		case successes != nil:
			c.ranked(endByStatus)
			c.test(is(n.ownStatus().path, successes...))
			c.bind("finish_reason", n.ownStatus())
		default:
			continue
		}
		found = append(found, c)
	}
	return f.choose(found)
}

// ownStatus is the status of a reply that is one object with no tag, or nil.
func (n *node) ownStatus() *leaf {
	if n.parent != nil || n.isTagged() {
		return nil
	}
	return n.find(status, here)
}

// bindEnding completes the binding of a frame whose tag says that the run is over.
func (c *candidate) bindEnding(reason *leaf) {
	if flag := c.node.find(errorFlag, here); flag != nil {
		c.test(is(flag.path, false))
	}
	if reason == nil && c.node.lastTag().has("incomplete") {
		reason = c.node.find(named("incomplete_details.reason"), within)
	}
	if reason == nil {
		reason = c.node.find(anyReason, nearby)
	}
	c.bind("finish_reason", reason)
}

// constantsWith lists those of a leaf's constants that are one of some words. One that stands for no value
// may have more words before that.
func (l *leaf) constantsWith(wanted words) []any {
	if l == nil {
		return nil
	}
	isOther := func(constant string) bool {
		own := wordsOf(constant)
		return !own.endsWithAny(wanted) || len(own) > 1 && !own.endsWithAny(placeholderWords)
	}
	return anyOf(slices.DeleteFunc(l.constants(), isOther))
}

// endsByReason finds the frames that end a run with a reason such as error.
func (f *Frames) endsByReason(event string, wanted words) []*candidate {
	var found []*candidate
	for _, n := range f.nodes {
		reason := cmp.Or(n.find(finishReason, here), n.ownStatus())
		if reason == nil || !n.isAboutRun() || n.phase() == starting {
			continue
		}
		if values := reason.constantsWith(wanted); values != nil {
			c := f.newCandidate(event, n, usageWords)
			c.test(is(reason.path, values...))
			found = append(found, c)
		}
	}
	return found
}

func (f *Frames) cancellations() []*Binding {
	found := f.endsByReason(cancelled, cancelWords)
	for _, n := range f.nodes {
		if n.announces(cancelWords) {
			c := f.newCandidate(cancelled, n, cancelWords)
			c.bind("reason", n.find(finishReason, here))
			found = append(found, c)
		}
	}
	return f.choose(found)
}

// keepApart adds tests to a completion whose frames may also end a run in other ways, which one more test tells.
func keepApart(completion *Binding, all []*Binding) {
	count := len(completion.When)
	for _, other := range all {
		isOtherEnd := other.IsLive() && (other.Event == failed || other.Event == cancelled)
		hasOneMoreTag := len(other.When) == count+1 && other.When[count].Is != nil
		if !isOtherEnd || count == 0 || !hasOneMoreTag {
			continue
		}
		if !reflect.DeepEqual(completion.When[:count], other.When[:count]) {
			continue
		}
		extra := other.When[count]
		isSame := func(test Test) bool { return shape.SamePath(test.Path, extra.Path) }
		if i := slices.IndexFunc(completion.When, isSame); i >= 0 {
			completion.When[i].Not = slices.Concat(completion.When[i].Not, extra.Is)
		} else {
			completion.When = append(completion.When, isNot(extra.Path, extra.Is...))
		}
	}
}
