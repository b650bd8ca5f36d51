package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"evidence/eventmap"
	"evidence/internal/doc"
	"evidence/internal/finding"
	"evidence/internal/subprocess"
)

// Exec is the user's adapter, as a command for the shell.
type Exec struct {
	Command string
	Dir     string
	Env     []string // variables to pass on, besides the usual
	Timeout time.Duration
}

// Tally counts the cases of a run. Those that are in none were not reached.
type Tally struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// interpreters is what programs in common languages need to find their own packages.
var interpreters = []string{"VIRTUAL_ENV", "PYTHONPATH", "PYTHONHOME", "PYENV_ROOT", "PYENV_VERSION", "NODE_PATH", "GOPATH", "GOCACHE", "GOMODCACHE", "JAVA_HOME"}

// Run asks one process each case in turn. It stops at a case that gets no answer.
func (s *Suite) Run(ctx context.Context, e Exec) (Tally, finding.List) {
	var tally Tally
	shell := []string{"sh", "-c"}
	if runtime.GOOS == "windows" {
		shell = []string{"cmd", "/C"}
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := subprocess.Command(running, slices.Concat(subprocess.Home, interpreters, e.Env), shell[0], shell[1], e.Command)
	stderr := &subprocess.Output{Limit: 1 << 20}
	cmd.Dir, cmd.Stderr = e.Dir, stderr
	input, inErr := cmd.StdinPipe()
	output, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil || cmd.Start() != nil {
		return tally, finding.List{finding.New(finding.CheckIncomplete, "could not start a shell for the adapter")}
	}
	defer func() { _ = subprocess.Kill(cmd); _ = cmd.Wait() }()

	var found finding.List
	replies := eventmap.NewFrameReader(eventmap.JSONL, output)
	for id, c := range s.Cases {
		if c.Skip != "" {
			tally.Skipped++
			continue
		}
		question := doc.Compact(map[string]any{"id": id, "op": c.Op, "input": c.Input, "surface": s.surface.Name})
		timer := time.AfterFunc(e.Timeout, func() { stop(); _ = output.Close() })
		_, _ = io.WriteString(input, question+"\n") // a process that has ended shows when its reply is read
		reply, err := readReply(replies, id)
		timedOut := !timer.Stop()
		fault := ""
		switch {
		case ctx.Err() != nil:
			return tally, append(found, finding.New(finding.CheckIncomplete, "interrupted"))
		case timedOut:
			fault = fmt.Sprintf("no answer in %s; is each reply flushed?", e.Timeout)
		case errors.Is(err, io.EOF):
			defer time.AfterFunc(e.Timeout, stop).Stop()
			if exit, ok := errors.AsType[*exec.ExitError](cmd.Wait()); ok && (exit.ExitCode() == 126 || exit.ExitCode() == 127) {
				return tally, append(found, finding.New(finding.CheckIncomplete, "could not start the adapter: %s", subprocess.LastLine(stderr.Bytes())))
			}
			fault = fmt.Sprintf("the adapter ended (%s) with no answer: %s", cmd.ProcessState, subprocess.LastLine(stderr.Bytes()))
		case err != nil:
			fault = err.Error()
		default:
			fault = c.judge(reply)
		}
		if fault == "" {
			tally.Passed++
			continue
		}
		tally.Failed++
		f := finding.New(finding.CaseFailed, "%s: %s", c.Name, fault).In(s.surface.At)
		f.Adapter, f.Surface, f.Detail = s.result.Definition.Name, s.surface.Name, question
		if found = append(found, f); err != nil || timedOut {
			break
		}
	}
	return tally, found
}

func readReply(replies *eventmap.FrameReader, id int) (map[string]any, error) {
	line, err := replies.Next()
	if err != nil {
		return nil, err
	}
	v, _ := eventmap.ParseJSON(line.Data) // what is not JSON has no id either
	reply, _ := v.(map[string]any)
	if differs(reply["id"], id) != "" {
		return nil, fmt.Errorf("the reply is not a JSON object with the id %d (logs go to standard error): %s", id, subprocess.LastLine(line.Data))
	}
	return reply, nil
}
