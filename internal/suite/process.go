package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"evidence/eventmap"
	"evidence/internal/finding"
	"evidence/internal/subprocess"
)

// maxStderr is how many bytes of the adapter's standard error are kept.
const maxStderr = 1 << 20

// process is a running adapter.
type process struct {
	cmd     *exec.Cmd
	cancel  context.CancelFunc // kills it
	timeout time.Duration

	stdin   io.Writer
	stdout  io.Closer
	stderr  *subprocess.Output
	replies *eventmap.FrameReader // the lines of stdout
}

// startProcess starts the adapter in a shell. The caller must close it.
func startProcess(ctx context.Context, e subprocess.Exec) (*process, error) {
	ctx, cancel := context.WithCancel(ctx)
	stderr := &subprocess.Output{Limit: maxStderr}
	cmd := subprocess.Shell(ctx, e.Command, e.Env)
	cmd.Dir = e.Dir
	cmd.Stderr = stderr

	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	err := errors.Join(stdinErr, stdoutErr)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		cancel()
		return nil, err
	}

	return &process{
		cmd:     cmd,
		cancel:  cancel,
		timeout: e.Timeout,
		stdin:   stdin,
		stdout:  stdout,
		stderr:  stderr,
		replies: eventmap.NewFrameReader(eventmap.JSONL, stdout),
	}, nil
}

// close kills the adapter, if it still runs, and waits for it.
func (p *process) close() {
	_ = subprocess.Kill(p.cmd)
	_ = p.cmd.Wait()
	p.cancel()
}

// ask sends one question, and waits for its reply. After an error the process
// can be asked no more. The error is a [finding.Finding] if the adapter is not
// to blame, because it never ran or the user interrupted it.
func (p *process) ask(ctx context.Context, id int, question string) (map[string]any, error) {
	timer := time.AfterFunc(p.timeout, func() {
		p.cancel()
		_ = p.stdout.Close() // a child of the adapter may hold the other end open
	})
	_, _ = io.WriteString(p.stdin, question+"\n") // a process that has ended shows when its reply is read
	reply, err := p.readReply(id)
	timedOut := !timer.Stop()

	switch {
	case ctx.Err() != nil:
		return nil, finding.New(finding.CheckIncomplete, "interrupted")
	case timedOut:
		return nil, fmt.Errorf("no answer in %s; is each reply flushed?", p.timeout)
	case errors.Is(err, io.EOF):
		return nil, p.whyEnded()
	default:
		return reply, err
	}
}

func (p *process) readReply(id int) (map[string]any, error) {
	line, err := p.replies.Next()
	if err != nil {
		return nil, err
	}

	parsed, _ := eventmap.ParseJSON(line.Data) // what is not JSON has no id either
	reply, _ := parsed.(map[string]any)
	if !sameJSON(reply["id"], id) {
		return nil, fmt.Errorf("the reply is not a JSON object with the id %d (logs go to standard error): %s",
			id, subprocess.LastLine(line.Data))
	}
	return reply, nil
}

// whyEnded waits for an adapter that has closed its output, and says what became of it.
func (p *process) whyEnded() error {
	// It may have closed its output and kept running.
	timer := time.AfterFunc(p.timeout, p.cancel)
	defer timer.Stop()

	err := p.cmd.Wait()
	lastLine := subprocess.LastLine(p.stderr.Bytes())
	if subprocess.NeverRan(err) {
		return finding.New(finding.CheckIncomplete, "could not start the adapter: %s", lastLine)
	}
	return fmt.Errorf("%w (%s) with no answer: %s", errEnded, p.cmd.ProcessState, subprocess.Cause(p.stderr.Bytes()))
}

var errEnded = errors.New("the adapter ended")
