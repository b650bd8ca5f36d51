package report

import (
	"strings"

	"evidence/internal/finding/phrase"
)

// Draft is the result of draft.
type Draft struct {
	Outcome
	Writes
	Adapter  string   `json:"-"`
	Proposed Proposal `json:"proposed"`
}

// Proposal sums up what a draft binds.
type Proposal struct {
	Surface string   `json:"surface"`
	Stream  string   `json:"stream"`
	Request []string `json:"request"` // canonical fields
	Events  []string `json:"events"`  // canonical events
	Types   []string `json:"types"`   // the user's own
	Unsure  int      `json:"unsure"`  // how many candidates are only comments
}

// Layout names the new file, what it proposes, and the next step.
func (r *Draft) Layout() Layout {
	var l Layout
	l.addWrites(r.Writes)
	if r.State != Finished {
		return l
	}

	p := r.Proposed
	rows := [][]string{
		{"  stream", p.Stream},
		{"  request", listOrNothing(p.Request)},
		{"  events", listOrNothing(p.Events)},
	}
	if len(p.Types) > 0 {
		rows = append(rows, []string{"  code", listOrNothing(p.Types)})
	}
	if p.Unsure > 0 {
		rows = append(rows, []string{"  unsure", phrase.Count(p.Unsure, "candidate") + ", in comments"})
	}
	l.addRows(rows)

	step := "read the lines that are marked proposed"
	if len(p.Request)+len(p.Events) == 0 {
		step = "bind its request and events"
	}
	l.addClosing("next: %s, then run `evidence generate %s`", step, r.Adapter)
	return l
}

func listOrNothing(names []string) string {
	if len(names) == 0 {
		return "nothing proposed"
	}
	return strings.Join(names, ", ")
}
