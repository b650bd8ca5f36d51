package command

import (
	"context"
	"os"
	"path/filepath"

	"evidence/internal/draft"
	"evidence/internal/finding/phrase"
	"evidence/internal/project"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
)

// DraftRequest describes a new definition. Its paths are as they were typed.
type DraftRequest struct {
	Name             string
	Pin              string
	Root             []string // a route may come as two words
	Requests, Events []string
	Role             string
	Stream           string
	Captures         []string
	Code             string
}

// Draft proposes an adapter's definition. It never replaces one.
func Draft(ctx context.Context, p *project.Project, req DraftRequest) (*report.Draft, error) {
	if err := p.CheckNewAdapterName(req.Name); err != nil {
		return nil, err
	}
	// The pin has the adapter's name by default, so the likely slip is a missing --pin.
	if req.Pin == req.Name && !p.HasPin(req.Pin) && len(p.PinNames()) > 0 {
		return nil, invalid("the ledger has no pin %q", req.Pin).
			Fix("name one with --pin: %s", phrase.List(p.PinNames(), 12))
	}
	input, err := draftInput(p, req)
	if err != nil {
		return nil, err
	}
	proposal, err := draft.Propose(ctx, input)
	if err != nil {
		return nil, err
	}

	result := &report.Draft{Adapter: req.Name, Proposed: proposal.Summary}
	result.Add(proposal.Findings...)
	changes := newChanges()
	changes.Write[project.DefinitionPath(req.Name)] = proposal.Text
	result.Writes = apply(ctx, p, changes, &result.Outcome)
	return result, nil
}

func draftInput(p *project.Project, req DraftRequest) (draft.Input, error) {
	input := draft.Input{
		Project:  p,
		Name:     req.Name,
		Pin:      req.Pin,
		Role:     req.Role,
		Stream:   req.Stream,
		Requests: req.Requests,
		Events:   req.Events,
	}
	if len(req.Root) > 0 {
		name, extra := splitRoot(req.Root)
		if len(extra) > 0 {
			return input, invalid("draft takes one root").Fix("name the schemas with --request and --events")
		}
		input.Root = name
	}
	if input.Root == "" && req.Requests == nil && req.Events == nil {
		return input, invalid("draft needs a route or a schema").Fix("`evidence show %s` lists them", req.Pin)
	}

	for _, typed := range req.Captures {
		if info, err := os.Stat(p.AbsPath(typed)); err != nil || info.IsDir() {
			return input, invalid("there is no file %s", typed).
				Fix("give --capture once for each recording; `evidence record` can make one")
		}
		data, err := workspace.ReadFile(p.AbsPath(typed), typed)
		if err != nil {
			return input, err
		}
		input.Captures = append(input.Captures, draft.Capture{Name: p.Folder.Name(p.AbsPath(typed)), Data: data})
	}
	if req.Code != "" {
		input.Code = p.Folder.Name(p.AbsPath(req.Code))
		if _, err := os.Stat(p.AbsPath(req.Code)); err != nil || filepath.IsAbs(input.Code) {
			return input, invalid("%s is no file or folder of the project", req.Code).
				Fix("the types must lie below the folder that holds research/")
		}
	}
	return input, nil
}
