package suite

import (
	"context"
	"errors"
	"slices"
	"strings"

	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/subprocess"
)

// Tally counts the cases of a run. Those that are in none were not reached.
type Tally struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`

	Accepted int `json:"accepted,omitempty"` // of those that failed, by the baseline
}

// Reached is the number of cases that the run got to.
func (t Tally) Reached() int { return t.Passed + t.Failed + t.Skipped }

// maxRestarts bounds the time that an adapter takes if it is slow to start, and most cases end it.
const maxRestarts = 30

// Run asks one process each case in turn, and goes on after a wrong answer. If a case ends an adapter
// that has answered before, as a thrown exception does, another is started. After any other case
// that gets no answer it stops, since later replies could not be told apart.
func (s *Suite) Run(ctx context.Context, e subprocess.Exec) (tally Tally, found finding.List) {
	r := &runner{Suite: s, exec: e}
	defer r.stop()

	for id, c := range s.Cases {
		if c.isSkipped() {
			tally.Skipped++
			continue
		}
		failure, goesOn := r.ask(ctx, id, c)
		switch {
		case failure == nil:
			tally.Passed++
			continue
		case failure.Rule == finding.CaseFailed:
			tally.Failed++
		}
		found = addFailure(found, c, *failure)
		if !goesOn {
			break
		}
	}
	return tally, found
}

// addFailure counts a variation in with an earlier case that has failed in the very same words. One
// missing field would otherwise be a finding for each value of an enum beside it.
func addFailure(found finding.List, c Case, failure finding.Finding) finding.List {
	why := strings.TrimPrefix(failure.Message, c.Name)
	i := slices.IndexFunc(found, func(earlier finding.Finding) bool { return strings.HasSuffix(earlier.Message, why) })
	if i < 0 || !c.isVariation || failure.Subject == "" {
		return append(found, failure)
	}
	found[i].Count = found[i].Times() + 1
	found[i].Hint = "other cases fail in the same way, the last of them " + c.Name
	return found
}

// runner is one call of [Suite.Run].
type runner struct {
	*Suite
	exec subprocess.Exec

	adapter     *process // nil while none runs
	hasAnswered bool
	restarts    int
}

func (r *runner) stop() {
	if r.adapter != nil {
		r.adapter.close()
		r.adapter = nil
	}
}

// ask returns nil for a case that passes.
func (r *runner) ask(ctx context.Context, id int, c Case) (_ *finding.Finding, goesOn bool) {
	if r.adapter == nil {
		var err error
		r.adapter, err = startProcess(ctx, r.exec)
		if err != nil {
			return new(finding.New(finding.CheckIncomplete, "could not start a shell for the adapter")), false
		}
	}

	question := doc.Compact(map[string]any{"id": id, "op": c.Op, "input": c.Input, "surface": r.surface.Name})
	reply, err := r.adapter.ask(ctx, id, question)
	if incomplete, ok := errors.AsType[finding.Finding](err); ok {
		return &incomplete, false
	}
	if err != nil {
		failure := r.failure(c, question, err)
		if !errors.Is(err, errEnded) || !r.hasAnswered || r.restarts == maxRestarts {
			return &failure, false // it has no subject, since it hides the cases after it
		}
		r.restarts++
		r.stop()
		failure.Subject = c.Name + ": it ends the adapter"
		return &failure, true
	}

	r.hasAnswered = true
	if err := c.judge(reply); err != nil {
		failure := r.failure(c, question, err)
		failure.Subject = c.subject(reply)
		return &failure, true
	}
	return nil, true
}

// failure is the finding for a failed case. It has the question, for the user to try by hand.
func (s *Suite) failure(c Case, question string, why error) finding.Finding {
	f := finding.New(finding.CaseFailed, "%s: %v", c.Name, why).In(s.surface.At)
	f.Adapter = s.definition.Name
	f.Surface = s.surface.Name
	f.Detail = question
	return f
}
