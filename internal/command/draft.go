package command

import (
	"context"
	"regexp"
	"strings"

	"evidence/eventmap"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
	"evidence/internal/project"
	"evidence/internal/report"
	"evidence/internal/report/draft"
)

// DraftRequest describes a new definition.
type DraftRequest struct {
	Name   string
	Pin    string
	Root   []string // as it was typed: a route may come as two words
	Role   string
	Stream string
}

// Draft starts an adapter's definition. It never replaces one.
func Draft(ctx context.Context, p *project.Project, req DraftRequest) (*report.Draft, error) {
	if err := p.CheckNewAdapterName(req.Name); err != nil {
		return nil, err
	}
	rootName, extra := splitRoot(req.Root)
	if len(extra) > 0 {
		return nil, invalid("draft takes one root")
	}
	// The pin has the adapter's name by default, so the likely slip is a missing --pin.
	if req.Pin == req.Name && !p.HasPin(req.Pin) && len(p.PinNames()) > 0 {
		return nil, invalid("the ledger has no pin %q", req.Pin).
			Fix("name one with --pin: %s", phrase.List(p.PinNames(), 12))
	}

	snapshot, err := loadForReading(ctx, p, req.Pin)
	if err != nil {
		return nil, err
	}
	r, err := resolveRoot(snapshot, req.Pin, rootName, req.Stream)
	if err != nil {
		return nil, err
	}
	definition := draft.Draft{
		Pin:      req.Pin,
		Role:     req.Role,
		Surface:  surfaceName(r),
		Root:     r.name,
		IsRoute:  r.route != nil,
		Stream:   r.stream,
		Request:  r.request,
		Frames:   r.frames,
		Contract: p.Contract,
	}

	changes := newChanges()
	changes.Write[project.DefinitionPath(req.Name)] = definition.YAML()
	result := &report.Draft{Adapter: req.Name}
	result.Writes = apply(ctx, p, changes, &result.Outcome)
	return result, nil
}

var word = regexp.MustCompile(`[A-Za-z][A-Za-z0-9_-]*`)

// surfaceName is the last word of a route's path, as "say" for POST /v1/say/{id}. Any other root gets "main".
func surfaceName(r root) string {
	withoutQuery, _, _ := strings.Cut(r.name, "?")
	words := word.FindAllString(eventmap.Parameter.ReplaceAllString(withoutQuery, "${1}"), -1)
	if r.route == nil || len(words) < 2 { // the first word is the method
		return "main"
	}
	name := strings.ToLower(words[len(words)-1])
	if !ledger.ValidName(name) {
		return "main"
	}
	return name
}
