package report

import "strings"

// Import is the result of `evidence import`.
type Import struct {
	Outcome
	Writes

	// The record's adapters, by what became of them in this run.
	Imported  []string `json:"imported,omitempty"`
	Unchecked []string `json:"unchecked,omitempty"` // entered as the record has them, since upstream did not answer
	LeftOut   []string `json:"left_out,omitempty"`

	OwnPins []string `json:"own_pins,omitempty"` // those whose pin the project had made itself

	Again string `json:"-"` // the command that takes up those that are unchecked or left out
}

// Layout names the new files, what is still to import, and the next step.
func (r *Import) Layout() Layout {
	var l Layout
	l.addWrites(r.Writes)
	if r.State == NotAttempted {
		l.addClosing("nothing was written")
	}
	if r.State != Finished {
		return l
	}

	if r.OwnPins != nil {
		l.addClosing("kept as you pinned it, whatever commit and digests the record has: %s",
			strings.Join(r.OwnPins, ", "))
	}
	if r.Unchecked != nil {
		l.addClosing("not reached: %s; to finish, run `%s` again", strings.Join(r.Unchecked, ", "), r.Again)
	}
	if r.LeftOut != nil {
		l.addClosing("left out: %s; mend what is wrong, and run `%s` again", strings.Join(r.LeftOut, ", "), r.Again)
	}
	if r.Imported != nil {
		names := strings.Join(r.Imported, " ")
		l.addClosing("next: bind each surface's request and events, "+
			"then run `evidence generate %s` and `evidence verify --upstream %s`", names, names)
	}
	return l
}
