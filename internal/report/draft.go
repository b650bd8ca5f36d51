package report

// Draft is the result of `evidence draft`. Package draft writes the definition itself.
type Draft struct {
	Outcome
	Writes
	Adapter string `json:"-"`
}

// Layout names the new file, and the next step.
func (r *Draft) Layout() Layout {
	var l Layout
	l.addWrites(r.Writes)
	if r.State == Finished {
		l.addClosing("next: bind its request and events, then run `evidence generate %s`", r.Adapter)
	}
	return l
}
