//go:build live

// Package live drives real programs through `evidence record`, with requests that the project's
// own maps encode, and checks what the maps make of the replies. Run it with `make live`.
//
// There is a test for each program. A scripted model (model_test.go, gguf_test.go) stands behind
// it. recorder_test.go runs the recorder, client_test.go and session_test.go are its clients, and
// publish_test.go makes the recordings fit to commit.
package live

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"evidence/eventmap"
	"evidence/internal/subprocess"
	kit "evidence/internal/testkit"
)

// dummyKey is what every program gets for a credential. No recording may hold it.
const dummyKey = "planted-key-4f9a1c77d2e0"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == toolServerArgument {
		serveTools()
		return
	}
	if !hasOnlyLoopback() {
		fmt.Fprintln(os.Stderr, "these tests start agents, and so run only with no network: use `make live`")
		os.Exit(1)
	}
	m.Run()
}

func hasOnlyLoopback() bool {
	interfaces, err := net.Interfaces()
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return false
		}
	}
	return err == nil
}

// installed is a file of a program that scripts/live.sh has installed. The path may be a pattern.
func installed(t *testing.T, program, path string) string {
	t.Helper()
	dir := os.Getenv("LIVE_" + strings.ToUpper(program))
	matches, _ := filepath.Glob(filepath.Join(dir, path))
	if dir == "" || matches == nil {
		t.Fatalf("%s is not installed: use `make live`", program)
	}
	return matches[0]
}

// world is a scratch home with a working folder, and a copy of the project's record.
type world struct {
	*kit.Project
	t    *testing.T
	work string   // where agents run; it holds note.txt
	env  []string // the variables of the program under test
}

func newWorld(t *testing.T, env ...string) *world {
	p := kit.NewProject(t)
	p.Cache = os.Getenv("EVIDENCE_CACHE")
	for _, dir := range []string{"research", "generated"} {
		kit.Write(t, filepath.Join(p.Dir, dir), kit.Tree(t, kit.Repository(dir)))
	}
	if node := os.Getenv("LIVE_NODE"); node != "" {
		p.Env = append(p.Env, "PATH="+node+":"+os.Getenv("PATH"))
	}
	p.Env = append(p.Env, env...)

	w := &world{Project: p, t: t, work: filepath.Join(p.Home, "work"), env: env}
	kit.Write(t, w.work, kit.Files{"note.txt": noteText + "\n"})
	return w
}

const noteText = "The kettle is on."

// codec runs a surface of a committed map, named as in ADAPTER/SURFACE.
func (w *world) codec(target string) *eventmap.Codec {
	adapter, surface, _ := strings.Cut(target, "/")
	m, err := eventmap.Load(strings.NewReader(w.Read("generated/" + adapter + ".map.json")))
	kit.Check(w.t, err)
	codec, err := m.Codec(surface)
	kit.Check(w.t, err)
	return codec
}

// program prepares a real program, with the scratch home and no other variables than the world's.
func (w *world) program(path string, args ...string) *exec.Cmd {
	cmd := subprocess.Command(context.Background(), nil, path, args...)
	cmd.Env = w.Command().Env
	cmd.Dir = w.work
	return cmd
}

// serve starts a server, and waits until an address of its own answers. It ends with the test.
func (w *world) serve(cmd *exec.Cmd, ready string) {
	w.t.Helper()
	log := &subprocess.Output{Limit: 1 << 20}
	cmd.Stdout = log
	cmd.Stderr = log
	kit.Check(w.t, cmd.Start())
	w.t.Cleanup(func() {
		_ = subprocess.Kill(cmd)
		_ = cmd.Wait()
	})

	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if response, err := http.Get(ready); err == nil {
			_ = response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return
			}
		}
	}
	w.t.Fatalf("%s did not answer:\n%s", ready, log.Bytes())
}

// object is a JSON object.
type object = map[string]any
