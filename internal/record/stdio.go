package record

import (
	"context"
	"io"
	"os/exec"

	"evidence/internal/capture"
)

// Wrap runs a prepared program with in and out as its standard input and output, and records
// the lines of both. It returns what [exec.Cmd.Wait] does.
func (r *Recorder) Wrap(ctx context.Context, cmd *exec.Cmd, in io.Reader, out io.Writer) error {
	recording := r.newConnection("", "a connection with other traffic alone")
	sent := recording.lines(true)
	received := recording.lines(false)
	cmd.Stdout = io.MultiWriter(received, out)

	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		recording.close(capture.UpstreamClosed, true)
		return err
	}

	// A read from a terminal cannot be interrupted, so this is left behind if the program ends first.
	go func() {
		_, _ = io.Copy(io.MultiWriter(sent, stdin), in) // the program may stop reading
		if sent.Close() != nil {
			recording.loseSome()
		}
		_ = stdin.Close()
	}()

	err = cmd.Wait()
	if received.Close() != nil {
		recording.loseSome()
	}
	cause := capture.UpstreamClosed
	if ctx.Err() != nil {
		cause = capture.Interrupted
	}
	recording.close(cause, err != nil)
	return err
}

// lines is a writer whose lines are the messages of one direction.
func (c *connection) lines(sent bool) io.WriteCloser {
	return forgiving{&lineWriter{each: func(line []byte, _ bool) { c.add(sent, line) }}}
}
