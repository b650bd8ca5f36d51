package mock

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/listen"
	"evidence/internal/mock/script"
	"evidence/internal/subprocess"
)

// Options say how to test a client.
type Options struct {
	Exec       subprocess.Exec
	PrintsText bool     // its standard output must have the reply's text
	Cases      []string // only these, in one reply; all if there are none
	Listen     string
	Jobs       int // how many runs go side by side; 0 for one on each processor

	// Progress, if set, is called after each run, by one goroutine at a time.
	Progress func(Tally)
}

// Tally counts the cases of a test. Those that are in none were not reached.
type Tally struct {
	Cases    int `json:"cases"`
	Passed   int `json:"passed"`
	Failed   int `json:"failed"`
	Accepted int `json:"accepted,omitempty"` // of those that failed, by the baseline
	Hidden   int `json:"hidden"`             // not tried, since each builds on one that failed
	Runs     int `json:"runs"`               // of the client
}

// Reached is the number of cases that the test has come to.
func (t Tally) Reached() int { return t.Passed + t.Failed + t.Hidden }

// Covered is how much of one kind of reply a test has covered.
type Covered struct {
	Reply string `json:"reply"`          // "stream" or "whole"
	From  string `json:"from,omitempty"` // the capture that its plain reply is from
	script.Coverage
}

// Result is what a test has found.
type Result struct {
	Tally    Tally
	Covered  []Covered
	Findings finding.List

	mock   *Mock
	passed map[string]bool // by the names of the cases
}

// LeavesOpen reports whether a subject of a baseline is of a case that the test has not seen pass.
func (r Result) LeavesOpen(subject string) bool {
	names := strings.Split(subject, subjectSeparator)
	isOpen := func(c *script.Case) bool { return slices.Contains(names, c.Name) && !r.passed[c.Name] }
	return slices.ContainsFunc(r.mock.Cases(), isOpen)
}

// tester is one call of [Mock.Test].
type tester struct {
	*Mock
	Options
	slots chan struct{} // holds a token for each run under way

	mu         sync.Mutex
	tally      Tally
	requests   finding.List
	unanswered unanswered
}

// Test runs a client against the cases. An error is one of usage.
func (m *Mock) Test(ctx context.Context, options Options) (Result, error) {
	chosen, err := m.choose(options.Cases)
	if err != nil {
		return Result{}, err
	}
	options.Listen = cmp.Or(options.Listen, listen.AnyLoopbackPort)
	jobs := cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))
	if !listen.IsAnyPort(options.Listen) {
		jobs = 1 // each run has a server of its own
	}
	m.redactor.LearnVariables(options.Exec.Env)

	t := &tester{Mock: m, Options: options, slots: make(chan struct{}, jobs), unanswered: unanswered{}}
	result := Result{mock: m, passed: map[string]bool{}}
	err = t.testPlays(ctx, chosen, &result)
	switch {
	case finding.Is(err, finding.InputInvalid):
		return Result{}, err
	case ctx.Err() != nil:
		result.Findings = append(result.Findings, finding.New(finding.CheckIncomplete, "interrupted"))
	case err != nil:
		result.Findings = append(result.Findings, m.about(finding.Of(err, finding.CheckIncomplete)[0]))
	}

	result.Tally = t.tally
	result.Findings = slices.Concat(t.requests, result.Findings, m.notes(t.unanswered))
	return result, nil
}

// testPlays starts with the plain reply, which also shows whether the client asks for a stream.
func (t *tester) testPlays(ctx context.Context, chosen choice, result *Result) error {
	plain := choice{}
	for _, play := range t.plays() {
		plain[play] = []*script.Case{play.Plain}
	}
	first, err := t.run(ctx, plain, true)
	if err != nil {
		return err
	}
	if !first.isRight(script.Legal) || first.log.served == 0 {
		clear(t.unanswered) // the finding names them
		return t.cannotCheck(first)
	}

	if events := t.surface.Map.Routes[eventmap.EventsRoute]; events != nil && !first.log.asked[t.script.Stream] {
		return t.withOutput(finding.New(finding.CheckIncomplete,
			"the client starts a run, and never asks for its events at %s %s", events.Method, events.Path), first)
	}
	if t.PrintsText && !first.hasText {
		result.Findings = append(result.Findings, t.about(finding.New(finding.CheckIncomplete,
			"--prints-text has no text to look for, since nothing says where this kind of reply has it").
			Fix("bind the event of the text, or leave out the flag")))
	}

	var searches []*search
	for _, play := range t.plays() {
		if first.log.asked[play] && (len(chosen) == 0 || chosen[play] != nil) {
			searches = append(searches, t.newSearch(play, chosen[play]))
		}
	}
	if searches == nil {
		return finding.New(finding.CheckIncomplete,
			"the client does not ask for the kind of reply that the case is for").
			Fix("the cases for a reply that is not streamed start with whole:")
	}

	for _, s := range searches {
		err = s.runAll(ctx)
		for c, state := range s.states {
			result.passed[c.Name] = state == passed
		}
		result.Findings = append(result.Findings, s.findings()...)
		result.Covered = append(result.Covered, s.covered())
		if err != nil {
			return err
		}
	}
	return nil
}

// count takes note of a run.
func (t *tester) count(o outcome) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.tally.Runs++
	t.requests = withFindings(t.requests, o.log.Findings)
	for what, hint := range o.log.unanswered {
		t.unanswered.add(what, hint)
	}
	if t.Progress != nil {
		t.Progress(t.tally)
	}
}
