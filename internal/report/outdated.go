package report

import (
	"slices"

	"evidence/internal/finding/phrase"
)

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

	Outlook     Outlook `json:"-"`
	Label       string  `json:"-"` // Revision as people know it, with its ref
	NewestLabel string  `json:"-"`
	Notable     int     `json:"-"`
}

// Outlook is what moving a pin to the newest revision would come to.
type Outlook int

const (
	// NewestUnknown means that upstream could not say what is newest.
	NewestUnknown Outlook = iota
	// UpToDate means that the pin is there already.
	UpToDate
	// FilesUnknown means that the pinned files could not be fetched there.
	FilesUnknown
	// FilesGone means that they were moved or deleted.
	FilesGone
	// FilesSame means that they have the same bytes.
	FilesSame
	// ClaimsUnknown means that they changed, and could not be compared.
	ClaimsUnknown
	// ClaimsNone means that they changed, and no adapter uses them.
	ClaimsNone
	// ClaimsPartial means that they changed, and break nothing that could be judged.
	ClaimsPartial
	// ClaimsHold means that they changed, and break nothing.
	ClaimsHold
	// ClaimsBreak means that they changed, and break an adapter.
	ClaimsBreak
)

// Conclude sets the outlook, and the flags that follow from it.
func (u *Update) Conclude(outlook Outlook) {
	u.Outlook = outlook
	u.Checked = !slices.Contains([]Outlook{NewestUnknown, FilesUnknown, ClaimsUnknown, ClaimsPartial}, outlook)
	u.Outdated = !slices.Contains([]Outlook{NewestUnknown, UpToDate}, outlook)
	u.FilesChanged = !slices.Contains([]Outlook{NewestUnknown, UpToDate, FilesUnknown, FilesSame}, outlook)
	u.Breaks = outlook == FilesGone || outlook == ClaimsBreak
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
	switch u.Outlook {
	case UpToDate:
		return "up to date", "", ""
	case FilesUnknown:
		return u.NewestRef, "unchecked", "unchecked"
	case FilesGone:
		return u.NewestRef, "moved or gone", "would break"
	case FilesSame:
		return u.NewestLabel, "same", "unaffected"
	case ClaimsUnknown:
		return u.NewestLabel, "changed", "unchecked"
	case ClaimsNone:
		return u.NewestLabel, "changed", "none"
	case ClaimsPartial:
		return u.NewestLabel, "changed", "hold as far as they could be checked"
	case ClaimsHold:
		return u.NewestLabel, "changed", "hold, with " + phrase.Count(u.Notable, "notable change")
	case ClaimsBreak:
		return u.NewestLabel, "changed", "would break"
	}
	return "unchecked", "", ""
}
