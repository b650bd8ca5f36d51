package report

// Import is the result of `evidence import`.
type Import struct {
	Outcome
	Writes
}

// Layout names the new files, and the next step.
func (r *Import) Layout() Layout {
	var l Layout
	l.addWrites(r.Writes)
	switch r.State {
	case NotAttempted:
		l.addClosing("nothing was written")
	case Finished:
		l.addClosing("next: bind each surface's request and events, " +
			"then run `evidence generate` and `evidence verify --upstream`")
	}
	return l
}
