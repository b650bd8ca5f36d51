package record

import (
	"context"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"evidence/internal/capture"
	"evidence/internal/subprocess"
)

// Wrap runs a prepared program with in and out as its standard input and output, and records
// the lines of both. It returns what [exec.Cmd.Wait] does.
func (r *Recorder) Wrap(ctx context.Context, cmd *exec.Cmd, in io.Reader, out io.Writer) error {
	// The pipe is not left to cmd, which would drop what a slow reader of out has not yet taken.
	output, programsEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = output.Close() }()
	cmd.Stdout = programsEnd
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	_ = programsEnd.Close()
	if err != nil {
		return err
	}

	recording := r.newConnection("", "a connection with other traffic alone")
	sent := recording.lines(true)
	received := recording.lines(false)

	// A read from a terminal cannot be interrupted, so this is left behind if the program ends first.
	go func() {
		_, _ = io.Copy(io.MultiWriter(sent, stdin), in) // the program may stop reading
		if sent.Close() != nil {
			recording.loseSome()
		}
		_ = stdin.Close()
	}()

	printed := &leftover{pipe: output}
	copied := make(chan int64)
	go func() {
		size, _ := io.Copy(io.MultiWriter(received, out), printed)
		_ = output.Close() // if out has failed, the program gets to know
		copied <- size
	}()
	err = cmd.Wait()
	printed.programHasEnded()
	if size := <-copied; size == 0 && subprocess.NeverRan(err) {
		recording.abandon()
		return err
	}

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

// leftover reads a program's output. Once the program has ended, it does not wait long for a child that holds the pipe.
type leftover struct {
	pipe     *os.File
	hasEnded atomic.Bool
}

func (l *leftover) programHasEnded() {
	l.hasEnded.Store(true)
	l.limitWait()
}

func (l *leftover) limitWait() {
	_ = l.pipe.SetReadDeadline(time.Now().Add(time.Second)) // where that fails, it waits as a shell's pipe does
}

func (l *leftover) Read(buffer []byte) (int, error) {
	if l.hasEnded.Load() {
		l.limitWait()
	}
	return l.pipe.Read(buffer)
}

// lines is a writer whose lines are the messages of one direction.
func (c *connection) lines(sent bool) io.WriteCloser {
	return forgiving{&lineWriter{each: func(line []byte, _ bool) { c.add(sent, line) }}}
}
