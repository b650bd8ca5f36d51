package guess

import (
	"slices"

	"evidence/eventmap"
	"evidence/internal/shape"
)

// failures proposes each way in which a stream says that its run has failed.
func (f *Frames) failures() []*Binding {
	if exceptions := f.exceptions(); exceptions != nil {
		return exceptions
	}
	found := f.endsByReason(failed, failureWords)
	for _, n := range f.nodes {
		if c := f.failureAt(n); c != nil {
			found = append(found, c)
		}
	}
	return f.choose(found)
}

func (f *Frames) failureAt(n *node) *candidate {
	c := f.newCandidate(failed, n, failureWords)
	isTop := n.parent == nil || n.depth() == 1 && n.path[0].Key == eventmap.DataKey
	flag := n.find(errorFlag, here)
	ok := n.find(okFlag, here)
	holder := n.find(errorHolder, here)
	switch {
	case n.isTagged() && n.isAboutRun() && n.lastTag().hasAny(failureWords):
		if isKindOfFailure(n.lastTag()) {
			tagKey := n.tags[len(n.tags)-1].path[n.depth()].Key
			c.bind("code", n.find(named(tagKey), here))
		}
	case flag != nil && n.announces(successWords):
		c.test(is(flag.path, true))
		c.bind("detail", n.find(named("result").of(shape.String), here))
	case ok != nil && holder != nil && isTop:
		c.test(is(ok.path, false))
	case holder != nil && isTop && len(n.tags) == 0:
		c.test(isPresent(holder.path))
	default:
		return nil
	}
	c.bindError()
	return c
}

// bindError binds the code and the detail, from an object named error if there is one.
func (c *candidate) bindError() {
	isElsewhere := func(l *leaf) bool { return l.node != c.node && !l.node.words().hasAny(failureWords) }
	bindBest := func(key string, m meaning) {
		found := slices.DeleteFunc(c.node.findAll(m, within), isElsewhere)
		if len(found) > 0 && !c.binds(key) {
			c.bind(key, found[0])
		}
	}
	bindBest("detail", errorDetail)
	bindBest("code", errorCode)
	if list := c.node.find(errorList, here); list != nil && !c.binds("detail") {
		c.bind("detail", list).Path = list.path.Child("0")
	}
}

// exceptions is the one binding for all the exceptions of a binary stream. It is nil for any other frames.
func (f *Frames) exceptions() []*Binding {
	for _, n := range f.nodes {
		mark := n.find(named(eventmap.ExceptionKey).of(shape.Boolean), here)
		if mark == nil || n.parent != nil {
			continue
		}
		c := f.newCandidate(failed, n)
		c.When = []Test{is(mark.path, true)}
		c.bind("code", n.find(named(eventmap.EventKey), here))
		c.bind("detail", n.find(errorDetail, nearby))
		return []*Binding{c.Binding}
	}
	return nil
}

// HTTPError proposes the binding of an error status's body. It is nil if the body has nothing to bind.
func (f *Frames) HTTPError() *Binding {
	for _, n := range f.nodes {
		if n.parent != nil {
			break
		}
		c := f.newCandidate(failed, n)
		c.When = nil
		c.bindError()
		if c.Fields != nil {
			inContractOrder(c.Fields, f.contract.Holder(failed))
			return c.Binding
		}
	}
	return nil
}
