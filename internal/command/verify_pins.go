package command

import (
	"context"

	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/project"
)

// checkPins loads the pins, which checks their bytes against the ledger.
func (v *verification) checkPins(ctx context.Context) {
	mode := project.AsCommitted
	if v.Upstream {
		mode = project.ConfirmUpstream
	}
	snapshot, faults := v.project.Snapshot(ctx, v.pins, mode)
	v.snapshot = snapshot
	v.add(faults...)
	if !v.Upstream {
		v.noteUncheckedOrigins()
	}
}

// noteUncheckedOrigins says what a run that did not ask upstream has left open.
func (v *verification) noteUncheckedOrigins() {
	var fromGit, fromNPM []string
	for _, name := range v.pins {
		pin, loaded := v.snapshot.Pins[name]
		if !loaded {
			continue // it has a finding already
		}
		if pin.NPM != "" {
			fromNPM = append(fromNPM, name)
			continue
		}
		fromGit = append(fromGit, name)
		if pin.AllowUnreachable {
			exempt := finding.New(finding.CommitUnreachable,
				"the ledger exempts %s from being on one of upstream's branches or tags", name)
			exempt.Pin = name
			v.add(exempt.Rated(finding.Warning).In(pin.At))
		}
	}
	v.noteOrigin(fromGit, "the bytes are the commit's; `verify --upstream` checks that the commit is upstream's")
	v.noteOrigin(fromNPM, "npm files rest on their digests alone; `verify --upstream` hashes the tarball again")
}

func (v *verification) noteOrigin(pins []string, explanation string) {
	if len(pins) > 0 {
		v.add(finding.New(finding.OriginUnchecked, "origin unchecked for %s: %s", phrase.List(pins, 5), explanation))
	}
}
