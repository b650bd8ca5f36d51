package report

import "evidence/internal/finding/phrase"

// Outdated is the result of `evidence outdated`.
type Outdated struct {
	Outcome
	Pins []Update `json:"pins"`
}

// Update compares a pin with the newest revision of its kind.
type Update struct {
	Name           string `json:"name"`
	Ref            string `json:"ref,omitempty"`
	Revision       string `json:"revision"`
	NewestRef      string `json:"newest_ref,omitempty"`
	NewestRevision string `json:"newest_revision,omitempty"`
	Checked        bool   `json:"checked"` // the answers below can be trusted
	Outdated       bool   `json:"outdated"`
	FilesChanged   bool   `json:"files_changed"`
	Breaks         bool   `json:"breaks"`

	Label       string `json:"-"` // Revision as people know it, with its ref
	NewestLabel string `json:"-"`
	Fetched     bool   `json:"-"` // the pinned files were found at the newest revision
	Adapters    int    `json:"-"` // how many were compared
	Notable     int    `json:"-"`
}

// Layout is a table with a row for each pin, and the commands that show more.
func (r *Outdated) Layout() Layout {
	var l Layout
	rows := [][]string{{"PIN", "AT", "NEWEST", "FILES", "CLAIMS"}}
	for _, update := range r.Pins {
		newest, files, claims := update.cells()
		rows = append(rows, []string{update.Name, update.Label, newest, files, claims})
		if update.FilesChanged {
			l.addClosing("see what changed: evidence diff %s --ref %s", update.Name, phrase.ShellWord(update.NewestRef))
		}
	}
	l.Lines = Table("", rows)
	return l
}

func (u Update) cells() (newest, files, claims string) {
	switch {
	case !u.Outdated && u.Checked:
		return "up to date", "", ""
	case !u.Outdated:
		return "unchecked", "", ""
	case !u.Fetched && u.Checked:
		return u.NewestRef, "moved or gone", "would break"
	case !u.Fetched:
		return u.NewestRef, "unchecked", "unchecked"
	case !u.FilesChanged:
		return u.NewestLabel, "same", "unaffected"
	case u.Breaks:
		return u.NewestLabel, "changed", "would break"
	case !u.Checked:
		return u.NewestLabel, "changed", "unchecked"
	case u.Adapters == 0:
		return u.NewestLabel, "changed", "none"
	}
	return u.NewestLabel, "changed", "hold, with " + phrase.Count(u.Notable, "notable change")
}
