package suite

import (
	"context"
	"errors"
	"time"

	"evidence/internal/doc"
	"evidence/internal/finding"
)

// Exec is the user's adapter, as a command for the shell.
type Exec struct {
	Command string
	Dir     string
	Env     []string      // variables to pass on, besides the usual
	Timeout time.Duration // for each case
}

// Tally counts the cases of a run. Those that are in none were not reached.
type Tally struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`

	Accepted int `json:"accepted,omitempty"` // of those that failed, by the baseline
}

// Reached is the number of cases that the run got to.
func (t Tally) Reached() int { return t.Passed + t.Failed + t.Skipped }

// Run asks one process each case in turn. It goes on after a wrong answer, but
// stops at a case that gets none, since later replies could not be told apart.
func (s *Suite) Run(ctx context.Context, e Exec) (Tally, finding.List) {
	var tally Tally
	adapter, err := startProcess(ctx, e)
	if err != nil {
		return tally, finding.List{finding.New(finding.CheckIncomplete, "could not start a shell for the adapter")}
	}
	defer adapter.close()

	var found finding.List
	for id, c := range s.Cases {
		if c.isSkipped() {
			tally.Skipped++
			continue
		}

		question := doc.Compact(map[string]any{"id": id, "op": c.Op, "input": c.Input, "surface": s.surface.Name})
		reply, err := adapter.ask(ctx, id, question)
		if incomplete, ok := errors.AsType[finding.Finding](err); ok {
			return tally, append(found, incomplete)
		}
		if err != nil {
			tally.Failed++
			return tally, append(found, s.failure(c, question, err))
		}

		if err := c.judge(reply); err != nil {
			tally.Failed++
			failure := s.failure(c, question, err)
			failure.Subject = c.subject(reply) // a case with no answer has none, since it hides those after it
			found = append(found, failure)
			continue
		}
		tally.Passed++
	}
	return tally, found
}

// failure is the finding for a failed case. It has the question, for the user to try by hand.
func (s *Suite) failure(c Case, question string, why error) finding.Finding {
	f := finding.New(finding.CaseFailed, "%s: %v", c.Name, why).In(s.surface.At)
	f.Adapter = s.definition.Name
	f.Surface = s.surface.Name
	f.Detail = question
	return f
}
