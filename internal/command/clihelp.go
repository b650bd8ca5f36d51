package command

import (
	"context"

	"evidence/internal/clihelp"
	"evidence/internal/finding"
	"evidence/internal/project"
	"evidence/internal/report"
)

// CLIRequest selects the CLIs of `evidence contract`.
type CLIRequest struct {
	Dir   string   // a folder in place of the project's own
	Names []string // none for all
	clihelp.Options
}

// ListCLIs lists the CLIs that the project has requirements of. It runs none of them.
func ListCLIs(p *project.Project, req CLIRequest) *report.CLIList {
	result := &report.CLIList{Matrix: report.Matrix{Include: []report.MatrixJob{}}}
	result.CLIs = loadRequirements(p, req, &result.Outcome)
	for _, cli := range result.CLIs {
		result.Add(cli.Notes...)
		job := report.MatrixJob{Name: cli.Name, Adapter: cli.Adapter, Binary: cli.Binary, Method: cli.Install.Method}
		result.Matrix.Include = append(result.Matrix.Include, job)
	}
	return result
}

// CheckCLIs probes each CLI, one at a time so that none slows another past its time limit.
func CheckCLIs(ctx context.Context, p *project.Project, req CLIRequest) *report.CLICheck {
	result := &report.CLICheck{CLIs: []clihelp.Outcome{}}
	p.Unlock() // no command writes the requirements, and a probe may take minutes
	for _, cli := range loadRequirements(p, req, &result.Outcome) {
		p.Options.Progress("checking " + cli.Name)
		probed := cli.Check(ctx, req.Options)
		probed.Findings = report.Masked(probed.Findings) // the JSON output holds them a second time

		result.CLIs = append(result.CLIs, probed)
		result.Add(probed.Findings...)
		if probed.SkippedReason != "" {
			result.Skipped = append(result.Skipped, finding.ModelAbsent)
		}
	}
	return result
}

// loadRequirements reads the files that can be read, and adds the faults of the rest to the outcome.
func loadRequirements(p *project.Project, req CLIRequest, outcome *report.Outcome) []*clihelp.Requirements {
	files, err := p.RequirementFiles(req.Dir)
	if err != nil {
		outcome.AddError(err)
		return nil
	}
	outcome.Add(files.Misnamed(req.Names...)...)
	names := req.Names
	if len(names) == 0 {
		names = files.Names()
	}
	loaded := []*clihelp.Requirements{}
	for _, name := range names {
		requirements, err := files.Load(name)
		if err != nil {
			outcome.AddError(err)
			continue
		}
		loaded = append(loaded, requirements)
	}
	return loaded
}
