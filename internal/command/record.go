package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"time"

	"evidence/internal/capture"
	"evidence/internal/conform"
	"evidence/internal/finding"
	"evidence/internal/finding/phrase"
	"evidence/internal/ledger"
	"evidence/internal/mapgen"
	"evidence/internal/project"
	"evidence/internal/record"
	"evidence/internal/report"
	"evidence/internal/subprocess"
)

// RecordRequest names a surface, and the traffic to record for it.
type RecordRequest struct {
	Target Target
	Name   string // what the files are called
	Strict bool

	To, Listen string // for a proxy
	Exec       string // the client to run against the proxy
	Stdio      string // the program to wrap, in place of a proxy
	Env        []string

	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Announce       func(message string) // tells the user what is going on, as it happens
}

// lastRepliesGrace is how long exchanges get to end after their client has.
const lastRepliesGrace = 2 * time.Second

// Record passes traffic on, saves the surface's as captures, and checks those.
func Record(ctx context.Context, p *project.Project, req RecordRequest) (report.Result, error) {
	if req.Name != "" && !ledger.ValidName(req.Name) {
		return nil, invalid("%q cannot be the name of a capture", req.Name).Fix("%s", ledger.NameRule)
	}
	// The capture that an exception cites may be the very one that is about to be recorded.
	judged, surface, err := judgeTarget(ctx, p, req.Target, finding.WitnessAbsent, finding.ExceptionStale)
	if err != nil {
		return nil, err
	}
	p.Unlock() // it may run for hours, and only ever adds files
	checker, err := conform.New(judged, surface)
	if err != nil {
		return nil, err
	}
	checker.Strict = req.Strict
	codec, err := judged.Map.Codec(surface.Name)
	if err != nil {
		return nil, err
	}

	parameters := declaredParameters(surface)
	store := newCaptureStore(p, project.CapturesDir(judged.Definition.Name, surface.Name), checker, req)
	recorder := record.New(codec, parameters, store)
	recorder.LearnVariables(req.Env)
	if req.Stdio != "" {
		err = req.wrap(ctx, p, recorder)
	} else {
		err = req.proxy(ctx, p, recorder)
	}
	result := store.close()
	if finding.Is(err, finding.InputInvalid) {
		return nil, err
	}
	result.AddError(err)

	faults, others := recorder.Outcome()
	result.Add(faults...)
	for _, count := range others {
		result.Skipped += count
	}
	if len(result.Streams) == 0 && result.Findings.Holds() {
		result.Add(nothingRecorded(capture.NewSelector(surface.Map), others))
	}
	result.Findings = underStrict(req.Strict, result.Findings)
	return result, nil
}

// declaredParameters names the headers and query parameters that upstream declares, or that the map writes.
func declaredParameters(surface *mapgen.Surface) []string {
	var names []string
	if requests := surface.RequestSide(); requests != nil {
		for _, object := range requests.Shape.Objects() {
			for _, field := range object.Fields {
				names = append(names, field.Name)
			}
		}
	}
	if request := surface.Map.Request; request != nil {
		for _, path := range request.Paths() {
			names = append(names, path[0].Key)
		}
	}
	return names
}

func nothingRecorded(selector *capture.Selector, others map[string]int) finding.Finding {
	const maxListed = 4
	f := finding.New(finding.CheckIncomplete,
		"nothing was recorded, since nothing that passed was %s", selector.Wanted())
	if len(others) == 0 {
		f.Message = "nothing was recorded, since no traffic came"
		return f.Fix("point the client at the proxy's address; with --exec, that is in %s", subprocess.URLVariable)
	}
	return f.Fix("what passed was %s", phrase.List(slices.Sorted(maps.Keys(others)), maxListed))
}

// proxy serves until the client has ended or, with none to run, until it is interrupted.
func (req RecordRequest) proxy(ctx context.Context, p *project.Project, recorder *record.Recorder) error {
	proxy, err := recorder.Listen(req.Listen, req.To)
	if err != nil {
		return err
	}
	if req.Exec == "" {
		req.Announce(fmt.Sprintf("listening on %s; press Ctrl-C to stop", proxy.URL))
		<-ctx.Done()
		proxy.Stop(0)
		return nil
	}

	// On Ctrl-C the proxy stops first, or its captures would say that the client has left.
	running, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer kill()
	stopWatching := context.AfterFunc(ctx, func() {
		proxy.Stop(0)
		kill()
	})
	defer stopWatching()

	stdout := recorder.Cleaned(req.Stdout)
	stderr := recorder.Cleaned(req.Stderr)
	cmd := req.command(running, p, req.Exec)
	cmd.Env = append(cmd.Env, subprocess.URLVariable+"="+proxy.URL)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	err = cmd.Run()
	_ = errors.Join(stdout.Close(), stderr.Close()) // a line too long to show is no fault of the traffic
	proxy.Stop(lastRepliesGrace)

	switch {
	case ctx.Err() != nil:
		return finding.New(finding.CheckIncomplete, "interrupted")
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return finding.New(finding.CheckIncomplete,
			"the command of --exec failed (%v), so traffic may be missing", err).
			Fix("it gets only an allow-list of variables; pass on another with --env NAME")
	}
	return nil
}

// wrap runs a program between the recorder's own input and output. How it exits is its
// own affair: one that reports a failed run has still given a good recording.
func (req RecordRequest) wrap(ctx context.Context, p *project.Project, recorder *record.Recorder) error {
	stderr := recorder.Cleaned(req.Stderr)
	defer func() { _ = stderr.Close() }()
	cmd := req.command(ctx, p, req.Stdio)
	cmd.Stderr = stderr

	err := recorder.Wrap(ctx, cmd, req.Stdin, req.Stdout)
	if cmd.ProcessState == nil || subprocess.NeverRan(err) {
		return finding.New(finding.CheckIncomplete, "could not start the command of --stdio (%v)", err)
	}
	return nil
}

func (req RecordRequest) command(ctx context.Context, p *project.Project, line string) *exec.Cmd {
	cmd := subprocess.Shell(ctx, line, req.Env)
	cmd.Dir = p.Options.Dir
	return cmd
}
