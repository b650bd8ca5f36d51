package report

import (
	"evidence/internal/doc"
	"evidence/internal/shape/survey"
)

// ShowFound is the result of `evidence show PIN --find TEXT`.
type ShowFound struct {
	Outcome
	Pin     string         `json:"-"`
	Text    string         `json:"find"`
	Matches []survey.Match `json:"matches"`
}

// Layout has a table for each kind of name.
func (r *ShowFound) Layout() Layout {
	var l Layout
	if len(r.Matches) == 0 {
		l.addLine("no route, schema, event or field of %s has %s in its name", r.Pin, doc.Compact(r.Text))
		return l
	}

	l.addLine("names in %s that hold %s", r.Pin, doc.Compact(r.Text))
	for _, kind := range []string{survey.KindRoute, survey.KindSchema, survey.KindEvent, survey.KindField} {
		var rows [][]string
		for _, match := range r.Matches {
			if match.Kind == kind {
				rows = append(rows, []string{match.Name, fileAndLine(match.Upstream), match.Root})
			}
		}
		l.addSection(kind+"s", rows)
	}
	return l
}
