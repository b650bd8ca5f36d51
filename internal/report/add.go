package report

import (
	"slices"
	"strings"

	"evidence/internal/finding/phrase"
	"evidence/internal/project/workspace"
)

// ReadyList is the result of `evidence add` with no name.
type ReadyList struct {
	Outcome
	Adapters []ReadyAdapter `json:"adapters"`
}

// ReadyAdapter is an adapter that `evidence add` can copy.
type ReadyAdapter struct {
	Name     string   `json:"name"`
	Summary  string   `json:"summary"`
	Surfaces []string `json:"surfaces"`
}

// Layout has a line for each adapter.
func (r *ReadyList) Layout() Layout {
	var rows [][]string
	for _, ready := range r.Adapters {
		rows = append(rows, []string{ready.Name, ready.Summary})
	}
	l := Layout{Lines: Table("", rows)}
	l.addClosing("")
	l.addClosing("next: evidence add NAME")
	return l
}

// Add is the result of `evidence add NAME`.
type Add struct {
	Outcome
	Adapter  string     `json:"adapter"`
	Surfaces []string   `json:"surfaces"`
	Pins     []AddedPin `json:"pins"` // empty if nothing was written
	Writes
}

// AddedPin is a pin that a new adapter needs.
type AddedPin struct {
	Name     string `json:"name"`
	Source   string `json:"source"`
	Revision string `json:"revision"`
	Label    string `json:"-"`

	Existed    bool   `json:"existed"`               // the project had it, and it is as it was
	WrittenFor string `json:"written_for,omitempty"` // the revision of the ready adapter, where that is another

	Newer         string `json:"newer,omitempty"`
	NewestUnknown bool   `json:"newest_unknown,omitempty"`
}

// Layout names the pins, the new files and the next step.
func (r *Add) Layout() Layout {
	var l Layout
	for _, pin := range r.Pins {
		l.addPin(pin)
	}

	isCapture := func(file string) bool { return strings.HasPrefix(file, workspace.CapturesDir+"/") }
	others := slices.DeleteFunc(slices.Clone(r.Written), isCapture)
	if captures := len(r.Written) - len(others); captures > 0 {
		l.addLine("wrote %s in %s/%s", phrase.Count(captures, "capture"), workspace.CapturesDir, r.Adapter)
	}
	l.addWrites(Writes{Written: others})

	switch {
	case r.State == NotAttempted:
		l.addClosing("nothing was written")
	case r.State == Unfinished:
	case r.Findings.Holds():
		l.addClosing("next: `evidence verify`, and to test your client, `evidence mock %s/%s --exec CMD`",
			r.Adapter, r.Surfaces[0])
	default:
		l.addClosing("the adapter has no map yet; mend what is wrong, and run `evidence generate %s`", r.Adapter)
	}
	return l
}

func (l *Layout) addPin(pin AddedPin) {
	switch {
	case pin.WrittenFor != "":
		l.addLine("the pin %s already exists, and stays at %s; the adapter was written for %s",
			pin.Name, pin.Label, pin.WrittenFor)
	case pin.Existed:
		l.addLine("the pin %s already exists, and stays at %s", pin.Name, pin.Label)
	default:
		l.addLine("pinned %s to %s at %s", pin.Name, pin.Source, pin.Label)
	}

	switch {
	case pin.Newer != "":
		l.addLine("  upstream has a newer version, %s; `evidence outdated %s` says what it would change",
			pin.Newer, pin.Name)
	case pin.NewestUnknown:
		l.addLine("  could not ask upstream for a newer version; `evidence outdated %s` says why", pin.Name)
	}
}
