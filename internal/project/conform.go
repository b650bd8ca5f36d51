package project

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"evidence/internal/conform"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/finding/suggest"
	"evidence/internal/mapgen"
	"evidence/internal/report"
	"evidence/internal/suite"
)

// ConformRequest names a surface, and the streams or the adapter to check on it.
type ConformRequest struct {
	Target  string
	Files   []string
	In      io.Reader
	Strict  bool
	Exec    suite.Exec
	Samples bool
}

// surfaceOf picks a surface from ADAPTER/SURFACE. An adapter with one surface may leave it out.
func surfaceOf(target string, surfaces []string) (string, error) {
	name, surface, _ := strings.Cut(target, "/")
	if surface == "" && len(surfaces) == 1 {
		return surfaces[0], nil
	}
	if !slices.Contains(surfaces, surface) {
		return "", usage("the adapter %s has no surface %q", name, surface).Fix("%s", suggest.Hint(surface, surfaces))
	}
	return surface, nil
}

// Conform checks streams against a surface, or runs or prints its contract suite.
func (p *Project) Conform(ctx context.Context, req ConformRequest) (*report.Result, error) {
	name, _, _ := strings.Cut(req.Target, "/")
	defs, faults := p.definitions([]string{name})
	if faults != nil {
		return nil, faults.Err()
	}
	var names []string
	for _, s := range defs[0].Surfaces {
		names = append(names, s.Name)
	}
	name, err := surfaceOf(req.Target, names)
	if err != nil {
		return nil, err
	}
	s, found := p.snapshot(ctx, pinsOf(defs), asCommitted)
	result := p.judge(s, defs[0])
	if result == nil {
		return nil, found.Err()
	} else if !result.Findings.Holds() {
		return nil, result.Findings.Err()
	}
	surface := result.Surfaces[slices.Index(names, name)]
	if req.Exec.Command == "" && !req.Samples {
		return p.conformStreams(result, surface, req)
	}
	if len(req.Files) > 0 {
		return nil, usage("--exec and --samples take no file")
	}
	return p.conformAdapter(ctx, result, surface, req)
}

// input opens a file that the user typed. "-" and "" are standard input.
func (p *Project) input(name string, stdin io.Reader) (io.ReadCloser, error) {
	if name == "" || name == "-" {
		return io.NopCloser(stdin), nil
	}
	f, err := os.Open(p.typedPath(name))
	if err != nil {
		return nil, usage("%v", err)
	}
	return f, nil
}

func checkStream(checker *conform.Checker, file string, open func(string) (io.ReadCloser, error)) (finding.List, int) {
	r, err := open(file)
	if err != nil {
		return finding.Of(err, finding.InputInvalid), 0
	}
	defer func() { _ = r.Close() }()
	return checker.Check(file, doc.Stream(r))
}

func (p *Project) conformStreams(result *mapgen.Result, surface *mapgen.Surface, req ConformRequest) (*report.Result, error) {
	checker, err := conform.New(result, surface)
	open := func(name string) (io.ReadCloser, error) { return p.input(name, req.In) }
	if len(req.Files) == 0 && err == nil {
		open = p.folder.Open
		if req.Files, err = p.captures(result.Definition.Name, surface.Name); err == nil && len(req.Files) == 0 {
			err = usage("the surface has no captures").Fix("name a file, or give --exec or --samples")
		}
	}
	if err != nil {
		return nil, err
	}
	checker.Strict = req.Strict
	r := &report.Result{}
	var streams []map[string]any
	for _, file := range req.Files {
		found, frames := checkStream(checker, file, open)
		r.Add(found...)
		r.Say("%s: %s", file, phrase.Count(frames, "frame"))
		streams = append(streams, map[string]any{"file": file, "frames": frames})
	}
	r.Set("streams", streams)
	r.Close("%s", r.Verdict())
	return r, nil
}

func (p *Project) conformAdapter(ctx context.Context, result *mapgen.Result, surface *mapgen.Surface, req ConformRequest) (*report.Result, error) {
	s, err := suite.Build(result, surface, p.contract)
	if err != nil {
		return nil, err
	}
	r := &report.Result{}
	for _, why := range s.Unbuilt {
		r.Add(finding.New(finding.CheckIncomplete, "could not derive the case %s", why).In(surface.At))
	}
	r.Set("cases", s.Cases)
	if req.Samples {
		for _, c := range s.Cases {
			r.Document = append(r.Document, doc.Compact(c)+"\n"...)
		}
		return r, nil
	}
	req.Exec.Dir = p.options.Dir
	tally, found := s.Run(ctx, req.Exec)
	if r.Add(found...); tally.Passed == 0 && r.Findings.Holds() {
		r.Add(finding.New(finding.CheckIncomplete, "the surface binds nothing that a case could test").In(surface.At))
	}
	for _, c := range s.Cases {
		if c.Skip != "" {
			r.Say("skipped %s: %s", c.Name, c.Skip)
		}
	}
	r.Set("tally", tally)
	r.Close("%d of %s passed, %d failed, %d skipped", tally.Passed, phrase.Count(len(s.Cases), "case"), tally.Failed, tally.Skipped)
	return r, nil
}
