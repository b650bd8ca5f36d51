//go:build live

package live

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"evidence/internal/finding"
	"evidence/internal/subprocess"
	kit "evidence/internal/testkit"
)

// recorder is a running `evidence record`.
type recorder struct {
	t      *testing.T
	cmd    *exec.Cmd
	report *subprocess.Output
}

// newRecorder prepares to record one scene, in place of the committed recording of that name.
func (w *world) newRecorder(t *testing.T, target, name string, args ...string) *recorder {
	for _, file := range w.recordings(target, name) {
		w.Remove(file)
	}
	r := &recorder{t: t, report: &subprocess.Output{Limit: 1 << 20}}
	r.cmd = w.Command(append([]string{"record", target, "--name", name}, args...)...)
	r.cmd.Stdin = nil
	r.cmd.Stderr = r.report
	t.Cleanup(func() {
		if r.cmd.Process != nil && r.cmd.ProcessState == nil {
			r.interrupt()
			_ = r.cmd.Wait()
		}
	})
	return r
}

// recordings lists the files of one scene.
func (w *world) recordings(target, name string) []string {
	dir := "research/captures/" + target
	isScenes := regexp.MustCompile("^" + name + `(-\d+)?\.capture$`)
	entries, _ := os.ReadDir(filepath.Join(w.Dir, dir))
	var files []string
	for _, entry := range entries {
		if isScenes.MatchString(entry.Name()) {
			files = append(files, dir+"/"+entry.Name())
		}
	}
	return files
}

func (r *recorder) interrupt() { _ = r.cmd.Process.Signal(os.Interrupt) }

// wait waits for the recorder to exit with a code, and returns its report.
func (r *recorder) wait(exit int) string {
	r.t.Helper()
	_ = r.cmd.Wait()
	report := string(r.report.Bytes())
	if code := r.cmd.ProcessState.ExitCode(); code != exit {
		r.t.Errorf("record exited %d, want %d:\n%s", code, exit, report)
	}
	kit.Lacks(r.t, report, dummyKey)
	return report
}

var listening = regexp.MustCompile(`listening on (\S+);`)

// proxy runs a client through the recorder's proxy, and returns the report. What it has recorded must hold.
func (w *world) proxy(t *testing.T, target, name, to string, client func(url string)) string {
	t.Helper()
	return w.passThrough(t, target, name, to, client).wait(finding.ExitHolds)
}

// passThrough runs a client through the proxy, and returns the recorder once it has been told to stop.
func (w *world) passThrough(t *testing.T, target, name, to string, client func(url string)) *recorder {
	t.Helper()
	r := w.newRecorder(t, target, name, "--to", to)
	r.cmd.Stdout = r.report
	r.cmd.Stderr = nil
	stderr, err := r.cmd.StderrPipe()
	kit.Check(t, err)
	kit.Check(t, r.cmd.Start())

	lines := bufio.NewReader(stderr)
	first, _ := lines.ReadString('\n')
	address := listening.FindStringSubmatch(first)
	if address == nil {
		rest, _ := io.ReadAll(lines)
		t.Fatalf("record did not start:\n%s%s", first, rest)
	}
	client(address[1])

	r.interrupt()
	_, _ = io.Copy(r.report, lines)
	return r
}

// wrap starts a program under the recorder, in the working folder. It returns the program's input and output.
func (w *world) wrap(t *testing.T, target, name, command string) (*recorder, io.WriteCloser, io.Reader) {
	t.Helper()
	args := []string{"--stdio", "cd " + w.work + " && exec " + command}
	for _, variable := range w.env {
		name, _, _ := strings.Cut(variable, "=")
		args = append(args, "--env", name)
	}
	r := w.newRecorder(t, target, name, args...)
	stdin, err := r.cmd.StdinPipe()
	kit.Check(t, err)
	stdout, err := r.cmd.StdoutPipe()
	kit.Check(t, err)
	kit.Check(t, r.cmd.Start())
	return r, stdin, stdout
}

// discard removes a scene's recordings, which must be marked as incomplete for a reason.
func (w *world) discard(t *testing.T, target, name, reason string) {
	t.Helper()
	files := w.recordings(target, name)
	if len(files) == 0 {
		t.Errorf("%s left no recording", name)
	}
	for _, file := range files {
		kit.Contains(t, w.Read(file), "\nincomplete "+reason+"\n")
		w.Remove(file)
	}
}

// awaitEnd waits until the recorder has written the last line of a scene's one capture.
func (w *world) awaitEnd(t *testing.T, target, name string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if files := w.recordings(target, name); files != nil && lastLine.MatchString(w.Read(files[0])) {
			return
		}
	}
	t.Fatalf("the capture of %s has not ended", name)
}

var lastLine = regexp.MustCompile(`\n(end|incomplete .*)\n$`)
