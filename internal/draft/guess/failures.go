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
	for _, s := range f.spots {
		if c := f.failureAt(s); c != nil {
			found = append(found, c)
		}
	}
	return f.choose(found)
}

func (f *Frames) failureAt(s *spot) *candidate {
	c := f.newCandidate(failed, s, failureWords)
	isTop := s.parent == nil || s.depth() == 1 && s.path[0].Key == eventmap.DataKey
	flag := s.find(errorFlag, here)
	ok := s.find(okFlag, here)
	holder := s.find(errorHolder, here)
	switch {
	case s.isTagged() && s.isAboutRun() && s.lastTag().hasAny(failureWords):
		if isKindOfFailure(s.lastTag()) {
			tagKey := s.tags[len(s.tags)-1].path[s.depth()].Key
			c.bind("code", s.find(named(tagKey), here))
		}
	case flag != nil && s.announces(successWords):
		c.test(is(flag.path, true))
		c.bind("detail", s.find(named("result").of(shape.String), here))
	case ok != nil && holder != nil && isTop:
		c.test(is(ok.path, false))
	case holder != nil && isTop && len(s.tags) == 0:
		c.test(isPresent(holder.path))
	default:
		return nil
	}
	c.bindError()
	return c
}

// bindError binds the code and the detail, from an object named error if there is one.
func (c *candidate) bindError() {
	isElsewhere := func(l *leaf) bool { return l.spot != c.spot && !l.spot.words().hasAny(failureWords) }
	bindBest := func(key string, m meaning) {
		found := slices.DeleteFunc(c.spot.findAll(m, within), isElsewhere)
		if len(found) > 0 && !c.binds(key) {
			c.bind(key, found[0])
		}
	}
	bindBest("detail", errorDetail)
	bindBest("code", errorCode)
	if list := c.spot.find(errorList, here); list != nil && !c.binds("detail") {
		c.bind("detail", list).Path = list.path.Child("0")
	}
}

// exceptions is the one binding for all the exceptions of a binary stream. It is nil for any other frames.
func (f *Frames) exceptions() []*Binding {
	for _, s := range f.spots {
		mark := s.find(named(eventmap.ExceptionKey).of(shape.Boolean), here)
		if mark == nil || s.parent != nil {
			continue
		}
		c := f.newCandidate(failed, s)
		c.When = []Test{is(mark.path, true)}
		c.bind("code", s.find(named(eventmap.EventKey), here))
		c.bind("detail", s.find(errorDetail, nearby))
		return []*Binding{c.Binding}
	}
	return nil
}

// HTTPError proposes the binding of an error status's body. It is nil if the body has nothing to bind.
func (f *Frames) HTTPError() *Binding {
	for _, s := range f.spots {
		if s.parent != nil {
			break
		}
		c := f.newCandidate(failed, s)
		c.When = nil
		c.bindError()
		if c.Fields != nil {
			inContractOrder(c.Fields, f.contract.Holder(failed))
			return c.Binding
		}
	}
	return nil
}
