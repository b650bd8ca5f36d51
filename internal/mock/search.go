package mock

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"evidence/internal/mock/script"
)

// search tries all the cases of one play, in as few runs as it can.
//
// It goes in rounds. Each has the cases whose parents have passed, packed into replies that many share. A
// reply that the client fails on is halved until single cases are left:
//
//	a b c d   fails
//	a b       passes, so c d must fail and is not run
//	c         passes
//	d         fails: this is the finding
//
// What builds on d is then not tried. It would only fail for the same reason.
type search struct {
	*tester
	play  *script.Play
	cases []*script.Case
	isAll bool // they are all the play's, and not some that the user has named

	// isPaced is set once the client has shown that it depends on each frame coming by itself.
	isPaced bool

	// The tester's mutex guards these.
	states   map[*script.Case]state
	failures []failure
}

type state int

const (
	untried state = iota
	passed
	failed
	failedInCompany // it has passed without the others, so what builds on it is still tried
	hidden
)

// failure is the fewest cases that the client has got wrong. It is one, unless they only fail together.
type failure struct {
	outcome
	isFlaky bool // it was right when the same reply was sent again
}

// maxShared is how many cases share a reply. More would make frames that are longer than some clients take.
const maxShared = 64

func (t *tester) newSearch(play *script.Play, named []*script.Case) *search {
	s := &search{tester: t, play: play, cases: named, isAll: named == nil, states: map[*script.Case]state{}}
	if s.isAll {
		s.cases = play.AllCases()
	}
	t.tally.Cases += len(s.cases)
	if slices.Contains(s.cases, play.Plain) {
		s.settle(passed, play.Plain)
	}
	return s
}

func (s *search) runAll(ctx context.Context) error {
	if !s.isAll {
		s.isPaced = true
		return s.runRound(ctx, [][]*script.Case{s.cases})
	}

	isOther := func(c *script.Case) bool { return !c.IsAboutChunks() }
	chunking := slices.DeleteFunc(slices.Clone(s.cases), isOther)
	if err := s.runRound(ctx, s.pack(chunking)); err != nil {
		return err
	}
	s.isPaced = len(s.failures) > 0

	for ready := s.ready(); ready != nil; ready = s.ready() {
		if err := s.runRound(ctx, s.pack(ready)); err != nil {
			return err
		}
	}
	return nil
}

// ready lists the cases that can be tried now, and hides those that never can.
func (s *search) ready() (ready []*script.Case) {
	for _, c := range s.cases {
		if s.states[c] != untried {
			continue
		}
		before := []state{s.states[c.Parent]}
		if c.Also != nil {
			before = append(before, s.states[c.Also])
		}
		switch {
		case slices.Contains(before, failed), slices.Contains(before, hidden):
			s.settle(hidden, c)
		case !slices.Contains(before, untried):
			ready = append(ready, c)
		}
	}
	return ready
}

// pack puts each case in the first reply that has room for it.
func (s *search) pack(cases []*script.Case) (replies [][]*script.Case) {
	var batches []*script.Batch
	for _, c := range cases {
		takes := func(batch *script.Batch) bool { return len(batch.Cases) < maxShared && batch.Add(c) }
		if !slices.ContainsFunc(batches, takes) {
			batches = append(batches, s.play.NewBatch())
			batches[len(batches)-1].Add(c)
		}
	}
	for _, batch := range batches {
		replies = append(replies, batch.Cases)
	}
	return replies
}

func (s *search) runRound(ctx context.Context, replies [][]*script.Case) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, cases := range replies {
		group.Go(func() error {
			_, err := s.narrow(ctx, cases, false)
			return err
		})
	}
	return group.Wait()
}

// narrow settles some cases, and reports whether the client fails on any. mustFail says that it has failed on
// them and some others, and has then passed those others.
func (s *search) narrow(ctx context.Context, cases []*script.Case, mustFail bool) (fails bool, err error) {
	var first outcome
	isRun := !mustFail || len(cases) == 1
	if isRun {
		first, err = s.try(ctx, cases)
		if err != nil {
			return false, err
		}
		if first.isRight(cases[0].Class) {
			s.settle(passed, cases...)
			return false, nil
		}
	}

	if len(cases) > 1 {
		half := len(cases) / 2
		left, err := s.narrow(ctx, cases[:half], false)
		if err != nil {
			return false, err
		}
		right, err := s.narrow(ctx, cases[half:], !left)
		if left || right || err != nil {
			return true, err
		}
	}

	// One case has failed once, or several fail only together. Either is believed when it happens again.
	again, err := s.try(ctx, cases)
	switch {
	case err != nil:
		return false, err
	case !again.isRight(cases[0].Class):
		return true, s.shrink(ctx, again)
	case isRun:
		s.fail(failure{outcome: first, isFlaky: true})
	}
	return isRun, nil
}

// try runs the client on one reply. A run in which it does not ask for that shows nothing, and may be had once more.
func (s *search) try(ctx context.Context, cases []*script.Case) (o outcome, err error) {
	isPaced := s.isPaced || cases[0].IsAlone()
	o, err = s.run(ctx, choice{s.play: cases}, isPaced)
	if o.wasNotServed() && err == nil {
		o, err = s.run(ctx, choice{s.play: cases}, isPaced)
	}
	o.cases = cases
	if err != nil {
		return o, err
	}
	if o.wasNotServed() {
		return o, s.neverAsked(o)
	}
	return o, nil
}

func (s *search) fail(f failure) {
	s.mu.Lock()
	s.failures = append(s.failures, f)
	s.mu.Unlock()

	if len(f.cases) == 1 {
		s.settle(failed, f.cases...)
	} else if !f.isFlaky {
		s.settle(failedInCompany, f.cases[0])
	}
}

func (s *search) settle(to state, cases ...*script.Case) {
	s.mu.Lock()
	defer s.mu.Unlock()
	counts := map[state]*int{
		passed: &s.tally.Passed, failed: &s.tally.Failed, failedInCompany: &s.tally.Failed, hidden: &s.tally.Hidden,
	}
	for _, c := range cases {
		from := s.states[c]
		if from == passed && to == failedInCompany {
			s.tally.Passed--
		} else if from != untried {
			continue
		}
		s.states[c] = to
		*counts[to]++
	}
}

// covered counts what the cases that were tried have sent.
func (s *search) covered() Covered {
	wasNotSent := func(c *script.Case) bool { return s.states[c] == untried || s.states[c] == hidden }
	sent := append(slices.DeleteFunc(slices.Clone(s.cases), wasNotSent), s.play.Plain)
	covered := Covered{Reply: "whole", From: s.play.Source, Coverage: s.play.Coverage(sent)}
	if s.play == s.script.Stream {
		covered.Reply = "stream"
	}
	return covered
}
