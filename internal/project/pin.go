package project

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"evidence/internal/fetch/address"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
)

// PinRequest adds, moves or changes a pin. The first of Add may be a source.
type PinRequest struct {
	Name string
	Move
	AllowUnreachable bool
}

// Pin records a pin, and brings the maps and the vendored files along. If the
// pin itself cannot be made, it writes nothing.
func (p *Project) Pin(ctx context.Context, req PinRequest) (*report.Result, error) {
	old := p.ledger.Pins[req.Name]
	base, typed, err := p.startingPoint(&req, old)
	if err != nil {
		return nil, err
	}
	upstream := p.fetcher.Open(base, typed)
	defer upstream.Close()
	next, err := fetchAt(ctx, upstream, base, req.Move)
	if err != nil {
		return nil, err
	}
	r := &report.Result{}
	stays := old != nil && old.Revision() == next.Revision() && old.Source() == next.Source()
	if next.AllowUnreachable = stays && old.AllowUnreachable; req.Ref != "" || req.Drop == nil || req.Add != nil {
		next.AllowUnreachable = next.AllowUnreachable || req.AllowUnreachable
		if r.Add(upstream.Confirm(ctx, next.Pin)...); !r.Findings.Holds() {
			r.Close("nothing was recorded")
			return r, nil
		}
		next.AllowUnreachable = slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Rule == finding.CommitUnreachable })
	}
	if next.ObservedAt = time.Now().UTC().Format(time.DateOnly); stays {
		next.ObservedAt = old.ObservedAt
	}
	updated := p.ledgerWith(req.Name, next.Pin)
	if n := updated.FileCount(); n > ledger.MaxFiles {
		return nil, finding.New(finding.LimitExceeded, "the ledger would have %d files, past the limit of %d", n, ledger.MaxFiles).Fix("pin only the files that the claims need")
	}
	changes := workspace.Changes{Write: map[string][]byte{}}
	if p.vendored != nil {
		if err := stageSources(changes, next); err != nil {
			return nil, err
		}
		changes.Remove = p.leftovers(updated, []string{req.Name}, false)
	}
	verb := "unchanged:"
	if !bytes.Equal(updated.Encode(), p.ledger.Encode()) {
		verb, changes.Ledger, p.ledger = "pinned", updated.Encode(), updated
		p.regenerate(ctx, r, changes, old, next)
	} else {
		p.stillBroken(ctx, r, next)
	}
	if p.apply(ctx, r, changes) {
		r.Lines = append(describePin(verb, next.Pin), r.Lines...)
		r.Set("pin", next.Pin)
	}
	return r, nil
}

// startingPoint is the pin before the move: the recorded one, or one with a
// typed source and no revision yet. It fills in the ref that is meant.
func (p *Project) startingPoint(req *PinRequest, old *ledger.Pin) (base *ledger.Pin, typed bool, err error) {
	if old != nil && (req.Add == nil || !p.isSource(old, req.Add[0])) {
		if req.Drop == nil || req.Follow != nil {
			req.Ref = cmp.Or(req.Ref, old.Ref)
		}
		return old, false, nil
	}
	if old == nil && len(req.Add) < 2 {
		_, err := p.pin(req.Name)
		if req.Add != nil {
			err = usage("a new pin needs a SOURCE and a PATH").Fix("as in `evidence pin %s github.com/OWNER/REPO openapi.yaml --ref REF`", phrase.ShellWord(req.Name))
		}
		return nil, false, err
	}
	if !ledger.ValidName(req.Name) || req.Name == ledger.NoPin {
		return nil, false, usage("%q cannot be the name of a pin", req.Name).Fix("%s", ledger.NameRule)
	}
	if other, _, clash := ledger.Clash(append(p.PinNames(), req.Name)); clash && old == nil {
		return nil, false, usage("%s differs from the pin %s only in letter case", req.Name, other)
	}
	base, ref, err := p.parseSource(req.Name, req.Add[0])
	if err != nil {
		return nil, false, err
	}
	req.Ref, req.Add = cmp.Or(req.Ref, ref), req.Add[1:]
	if old != nil && (old.NPM == "") == (base.NPM == "") {
		base.Notes, base.Patterns, base.Files = old.Notes, old.Patterns, old.Files
		a, _ := address.Parse(base.Git) // parseSource has passed it
		if a.String() == old.Git && base.NPM == old.NPM {
			req.Ref = cmp.Or(req.Ref, old.Ref, old.Revision())
		} else if len(req.Add) > 0 {
			base.Patterns, base.Files = nil, nil // another upstream, with files of its own
		}
	}
	return base, true, nil
}

// ledgerWith is the ledger with one pin replaced, or removed if pin is nil.
func (p *Project) ledgerWith(name string, pin *ledger.Pin) *ledger.Ledger {
	l := *p.ledger
	l.Pins = maps.Clone(l.Pins)
	if l.Pins[name] = pin; pin == nil {
		delete(l.Pins, name)
	}
	return &l
}

func describePin(verb string, pin *ledger.Pin) []string {
	const most = 20
	lines := []string{verb + " " + pin.Name + " is " + pin.Source() + " at " + pin.Short()}
	if verb == "pinned" {
		lines[0] = strings.Replace(lines[0], " is ", ": ", 1)
	}
	for _, f := range pin.Files[:min(most, len(pin.Files))] {
		lines = append(lines, "  "+f.SHA256+"  "+f.Path)
	}
	if len(pin.Files) > most {
		lines = append(lines, "  and "+phrase.Count(len(pin.Files)-most, "more file"))
	}
	return lines
}

// regenerate stages the maps of the adapters that use a pin, and says what a
// move does to them. An adapter that it breaks keeps its old map.
func (p *Project) regenerate(ctx context.Context, r *report.Result, changes workspace.Changes, old *ledger.Pin, next *loaded) {
	var before *loaded
	if old != nil && old.Revision() != next.Revision() {
		content, found := p.loadPin(ctx, old, anyhow)
		if content != nil {
			before = newLoaded(old, content)
		} else {
			r.Add(finding.New(finding.ChangeNotable, "the claims were judged afresh, with no comparison: %s", found[0].Message).Rated(finding.Warning))
		}
	}
	b := p.bump(ctx, before, next)
	b.tell(r)
	var kept []string
	for _, result := range b.results {
		if name := result.Definition.Name; b.breaks(name) {
			kept = append(kept, name)
		} else {
			p.stageMap(changes, result)
		}
	}
	if kept != nil {
		r.Close("the pin is recorded, and %s got no new map: mend what breaks, then run `evidence generate`", phrase.List(kept, 5))
	}
}

// stillBroken keeps a retry of a breaking bump from passing. It writes no map, since that would accept the break.
func (p *Project) stillBroken(ctx context.Context, r *report.Result, pin *loaded) {
	b := p.bump(ctx, nil, pin)
	r.Add(b.findings...)
	for _, result := range b.results {
		if old, err := p.committedMap(result.Definition.Name); err == nil && result.Findings.Holds() && !bytes.Contains(old, []byte(`"`+pin.Revision()+`"`)) {
			r.Add(p.checkMap(result)...)
		}
	}
}

// Unpin removes a pin that no adapter uses, with its vendored files.
func (p *Project) Unpin(ctx context.Context, name string) (*report.Result, error) {
	if _, err := p.pin(name); err != nil {
		return nil, err
	}
	if users := p.users(name); len(users) > 0 {
		user := users[0]
		if d := p.adapters[user]; d != nil {
			return nil, usage("the adapter %s uses the pin %s", user, name).In(d.PinAt(name)).Fix("remove or change that definition first")
		}
		return nil, p.faults[user].Err()
	}
	r, updated := &report.Result{}, p.ledgerWith(name, nil)
	if p.apply(ctx, r, workspace.Changes{Remove: p.leftovers(updated, []string{name}, false), Ledger: updated.Encode()}) {
		r.Close("removed the pin %s", name)
	}
	return r, nil
}
