//go:build live

package live

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"evidence/internal/finding"
	"evidence/internal/subprocess"
	kit "evidence/internal/testkit"
)

// codexAgainstExample has the real CLI take a turn against examples/responses-server. The recorder stands
// between them with the example's own definition, so the requests, the frames and their order are checked too.
func codexAgainstExample(t *testing.T) {
	cli := newWorld(t, "SCRIPTED_KEY="+dummyKey)
	example := newWorld(t)
	for _, dir := range []string{"research", "generated"} {
		kit.Check(t, os.RemoveAll(filepath.Join(example.Dir, dir)))
		kit.Write(t, filepath.Join(example.Dir, dir), kit.Tree(t, kit.Repository("examples", "responses-server", dir)))
	}

	var printed []byte
	recorder := example.passThrough(t, "openai/responses", "codex", startExample(t, example), func(url string) {
		kit.Write(t, cli.Home, kit.Files{".codex/config.toml": codexConfig("echo", url)})
		turn := cli.program(installed(t, "codex", ".bin/codex"),
			"exec", "--json", "--skip-git-repo-check", "--sandbox", "workspace-write", "cat note.txt")
		var err error
		printed, err = turn.Output()
		kit.Check(t, err)
	})

	// The one error is the CLI's own: it sends a reasoning item back with a null that the spec does not allow.
	report := recorder.wait(finding.ExitFails)
	kit.Contains(t, report, "input.*.content is null", "fails: 1 error")
	kit.Lacks(t, report, "frame-invalid", "frame-unknown", "stream-order", "client_metadata")
	kit.Equal(t, strings.Count(report, "1 request, "), 2)

	events := readRun(t, cli.codec("codex/exec").NewDecoder(bytes.NewReader(printed)), nil)
	kit.Contains(t, events.joined("reasoning_delta"), "I will repeat that.")
	kit.Contains(t, events.only(t, "tool_call"), "cat note.txt")
	kit.Contains(t, events.joined("output_delta"), "You said: cat note.txt", "The tool said: ", noteText)
	events.only(t, "completed")
}

// startExample returns the server's address, without a path.
func startExample(t *testing.T, w *world) string {
	path, err := exec.LookPath("responses-server")
	kit.Check(t, err)
	server := w.program(path)
	stdout, err := server.StdoutPipe()
	kit.Check(t, err)
	kit.Check(t, server.Start())
	t.Cleanup(func() {
		_ = subprocess.Kill(server)
		_ = server.Wait()
	})

	address, err := bufio.NewReader(stdout).ReadString('\n')
	kit.Check(t, err)
	return strings.TrimSuffix(address, "/v1\n")
}
