package project

import (
	"context"
	"regexp"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
	"evidence/internal/shape/survey"
)

// DraftRequest describes a new definition.
type DraftRequest struct {
	Name, Pin    string
	Root         []string
	Role, Stream string
}

var word = regexp.MustCompile(`[A-Za-z][A-Za-z0-9_-]*`)

// Draft starts an adapter's definition. It never replaces one.
func (p *Project) Draft(ctx context.Context, req DraftRequest) (*report.Result, error) {
	if err := p.unused(req.Name); err != nil {
		return nil, err
	}
	name, extra := splitRoot(req.Root)
	if len(extra) > 0 {
		return nil, usage("draft takes one root")
	}
	if p.ledger.Pins[req.Pin] == nil && req.Pin == req.Name && len(p.ledger.Pins) > 0 {
		return nil, usage("the ledger has no pin %q", req.Pin).Fix("name one with --pin: %s", phrase.List(p.PinNames(), 12))
	}
	s, err := p.onePin(ctx, req.Pin)
	if err != nil {
		return nil, err
	}
	root, err := s.root(req.Pin, name, req.Stream)
	if err != nil {
		return nil, err
	}
	d := survey.Draft{
		Pin: req.Pin, Role: req.Role, Surface: "main", Root: root.name, IsRoute: root.route != nil,
		Stream: root.stream, Request: root.request, Frames: root.frames, Contract: p.contract,
	}
	if words := word.FindAllString(eventmap.Parameter.ReplaceAllString(strings.Split(root.name, "?")[0], "${1}"), -1); d.IsRoute && len(words) > 1 {
		d.Surface = strings.ToLower(words[len(words)-1])
	}
	r, file := &report.Result{}, definitionFile(req.Name)
	if p.apply(ctx, r, workspace.Changes{Write: map[string][]byte{file: d.Write()}}) {
		r.Close("next: bind its request and events, then run `evidence generate %s`", req.Name)
	}
	return r, nil
}

func definitionFile(name string) string { return workspace.AdaptersDir + "/" + name + ".yaml" }

// unused checks that a new adapter can have a name.
func (p *Project) unused(name string) error {
	if !ledger.ValidName(name) {
		return usage("%q cannot be the name of an adapter", name).Fix("%s", ledger.NameRule)
	}
	for other := range p.adapters {
		if strings.EqualFold(other, name) {
			return usage("the adapter %s is already defined in %s", other, workspace.AdaptersDir).Fix("edit that file, or choose another name")
		}
	}
	return nil
}
