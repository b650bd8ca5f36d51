package mock

import (
	"context"
	"errors"
	"os/exec"
	"strings"

	"evidence/internal/mock/script"
	"evidence/internal/subprocess"
)

// outcome is what one run of the client has shown.
type outcome struct {
	cases []*script.Case
	log   Log

	state    string // how it ended, as in "exit status 1"
	succeeds bool   // it exited with 0
	timedOut bool
	neverRan bool

	hasText        bool   // some text was looked for
	lacksText      string // the first piece of the reply's text that its output does not have
	stdout, stderr []byte
}

const (
	maxOutput = 16 << 20 // of each of the client's two streams

	// maxRequests is how many different requests of one client get a legal case.
	maxRequests = 10
)

// run starts a server with some cases, and the client against it.
func (t *tester) run(ctx context.Context, chosen choice, isPaced bool) (outcome, error) {
	select {
	case t.slots <- struct{}{}:
		defer func() { <-t.slots }()
	case <-ctx.Done():
		return outcome{}, context.Cause(ctx)
	}
	server, err := t.serve(chosen, serverOptions{address: t.Listen, isPaced: isPaced, maxRequests: maxRequests})
	if err != nil {
		return outcome{}, err
	}

	o := t.runClient(ctx, server.URL)
	o.log = server.Stop()
	if ctx.Err() != nil {
		return outcome{}, context.Cause(ctx)
	}
	mustHaveText := t.PrintsText && o.succeeds
	for play, reply := range server.replies {
		if mustHaveText && o.log.asked[play] && o.lacksText == "" {
			o.lacksText = firstLacking(string(o.stdout), reply.Text)
			o.hasText = o.hasText || len(reply.Text) > 0
		}
	}
	t.count(o)
	return o, nil
}

func (t *tester) runClient(ctx context.Context, url string) outcome {
	ctx, cancel := context.WithTimeout(ctx, t.Exec.Timeout)
	defer cancel()
	stdout := &subprocess.Output{Limit: maxOutput}
	stderr := &subprocess.Output{Limit: maxOutput}
	cmd := subprocess.Shell(ctx, t.Exec.Command, t.Exec.Env)
	cmd.Dir = t.Exec.Dir
	cmd.Env = append(cmd.Env, subprocess.URLVariable+"="+url)
	cmd.Stdout = stdout
	cmd.Stderr = stderr

	err := cmd.Run()
	if cmd.ProcessState == nil {
		return outcome{neverRan: true, stderr: []byte(err.Error())}
	}
	_ = subprocess.Kill(cmd) // what it has left behind, if anything

	o := outcome{state: cmd.ProcessState.String(), stdout: stdout.Bytes(), stderr: stderr.Bytes()}
	o.succeeds = err == nil || errors.Is(err, exec.ErrWaitDelay)
	o.timedOut = !o.succeeds && ctx.Err() != nil
	o.neverRan = subprocess.NeverRan(err)
	return o
}

// firstLacking looks for each piece after the one before, so that a client may print them on lines of their
// own, or trim them. It returns the first that is not there, or "".
func firstLacking(output string, pieces []string) string {
	for _, piece := range pieces {
		var isThere bool
		_, output, isThere = strings.Cut(output, strings.TrimSpace(piece))
		if !isThere {
			return piece
		}
	}
	return ""
}

func (o outcome) wasNotServed() bool { return o.log.served == 0 }

// isRight reports whether the client has done what a class of case calls for.
func (o outcome) isRight(class script.Class) bool {
	if class == script.Failure {
		return !o.succeeds && !o.timedOut
	}
	return o.succeeds && o.lacksText == "" && !o.log.gaveUp
}
