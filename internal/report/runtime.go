package report

import "evidence/internal/finding/phrase"

// Runtime is the result of `evidence runtime`.
type Runtime struct {
	Outcome
	Writes
	Dir string `json:"-"`
}

// Layout counts the files, since there are many and they are always the same.
func (r *Runtime) Layout() Layout {
	var l Layout
	if changed := len(r.Written) + len(r.Removed); changed > 0 {
		l.addLine("changed %s", phrase.Count(changed, "file"))
	}
	l.addClosing("the package eventmap in %s is up to date", r.Dir)
	return l
}
