package project

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"evidence/internal/clihelp"
	"evidence/internal/finding"
	"evidence/internal/finding/suggest"
	"evidence/internal/project/workspace"
	"evidence/internal/report"
)

// ContractRequest selects contracts.
type ContractRequest struct {
	Dir   string // in place of research/contracts
	Names []string
	clihelp.Options
}

// contractFiles finds the contracts, by name, and how to read them.
func (p *Project) contractFiles(dir string) (map[string]string, func(string) ([]byte, error), error) {
	folder, read := workspace.ContractsDir, p.folder.Read
	files, err := p.folder.List(folder)
	if dir != "" {
		var entries []os.DirEntry
		folder, files, read = filepath.ToSlash(dir), nil, func(name string) ([]byte, error) { return os.ReadFile(p.typedPath(name)) }
		entries, err = os.ReadDir(p.typedPath(dir))
		for _, e := range entries {
			files = append(files, path.Join(folder, e.Name()))
		}
	}
	byName := map[string]string{}
	for _, file := range files {
		if name, isYAML := workspace.YAMLName(file); isYAML && byName[name] != "" {
			return nil, nil, usage("%s is the same contract", byName[name]).In(finding.Place{File: file}).Fix("keep one of them")
		} else if isYAML {
			byName[name] = file
		}
	}
	if err == nil && len(byName) == 0 {
		err = usage("there are no contracts in %s", folder).Fix("write one as NAME.yaml, or name a folder with --dir")
	}
	return byName, read, err
}

// ContractNames lists the project's contracts, sorted.
func (p *Project) ContractNames() []string {
	files, _, _ := p.contractFiles("") // with an error there are none to offer
	return slices.Sorted(maps.Keys(files))
}

func (p *Project) contracts(req ContractRequest, r *report.Result) []*clihelp.Requirements {
	files, read, err := p.contractFiles(req.Dir)
	if r.Fail(err); err != nil {
		return nil
	}
	all := slices.Sorted(maps.Keys(files))
	if len(req.Names) == 0 {
		req.Names = all
	}
	contracts := []*clihelp.Requirements{}
	for _, name := range req.Names {
		if files[name] == "" {
			r.Add(usage("there is no contract %q", name).Fix("%s", suggest.Hint(name, all)))
			continue
		}
		var c *clihelp.Requirements
		data, err := read(files[name])
		if err == nil {
			c, err = clihelp.Parse(name, files[name], data)
		}
		if r.Fail(err); err == nil {
			contracts = append(contracts, c)
		}
	}
	return contracts
}

// ListContracts lists the contracts, and runs nothing.
func (p *Project) ListContracts(req ContractRequest) *report.Result {
	r := &report.Result{}
	contracts := p.contracts(req, r)
	var rows [][]string
	include := []map[string]string{}
	for _, c := range contracts {
		r.Add(c.Notes...)
		rows = append(rows, []string{c.Name, c.Binary, c.Install.Method, c.Install.Spec})
		include = append(include, map[string]string{"name": c.Name, "adapter": c.Adapter, "binary": c.Binary, "method": c.Install.Method})
	}
	if rows != nil {
		r.Lines = report.Table("", rows)
	}
	r.Set("contracts", contracts)
	r.Set("matrix", map[string]any{"include": include})
	return r
}

// CheckContracts probes each contract's program, one at a time so that none slows another past its limit.
func (p *Project) CheckContracts(ctx context.Context, req ContractRequest) *report.Result {
	r := &report.Result{}
	var rows [][]string
	outcomes := []clihelp.Outcome{}
	for _, c := range p.contracts(req, r) {
		p.options.Progress("checking " + c.Name)
		o := c.Check(ctx, req.Options)
		o.Findings = report.Masked(o.Findings)
		r.Add(o.Findings...)
		status := map[int]string{finding.ExitHolds: "ok", finding.ExitFails: "drift", finding.ExitIncomplete: "unchecked"}[o.Findings.Exit()]
		rows, outcomes = append(rows, []string{status, c.Name, strings.TrimSpace(c.Binary + " " + o.Version), "coverage: " + o.Coverage}), append(outcomes, o)
		if o.SkippedReason != "" {
			r.Skipped = append(r.Skipped, finding.ModelAbsent)
		}
	}
	if r.Set("contracts", outcomes); rows != nil {
		r.Lines = report.Table("", rows)
		r.Close("%s", r.Verdict())
	}
	return r
}
