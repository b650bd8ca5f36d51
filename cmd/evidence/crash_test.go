//go:build unix

package main

import (
	"fmt"
	"maps"
	"net/http"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	kit "evidence/internal/testkit"
)

// TestKillAtAnyPoint kills each command later and later, until a run finishes first.
func TestKillAtAnyPoint(t *testing.T) {
	for name, c := range map[string]struct {
		before func(w *world)
		args   []string
	}{
		"pin":      {func(w *world) { w.Run(0, "vendor") }, []string{"pin", "parrot", "--ref", "many"}},
		"generate": {func(w *world) { w.Remove("generated") }, []string{"generate"}},
		"vendor":   {func(w *world) { w.Run(0, "pin", "parrot", "--ref", "many") }, []string{"vendor"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			files := kit.Files{"openapi.yaml": example(t, "v1/openapi.yaml") + "# later\n"}
			for i := range 12 {
				files[fmt.Sprintf("docs/%d/page.md", i)] = noise(uint64(i), 2000)
				w.Write(kit.Files{fmt.Sprintf("research/adapters/a%d.yaml", i): "pin: parrot\n" + example(t, "parrot.yaml")})
			}
			w.upstream.Git("rm", "-q", "docs/faq.md")
			w.upstream.Commit(files)
			w.upstream.Git("tag", "many")
			w.Run(0, "pin", "parrot", w.upstream.Dir, "openapi.yaml", "docs", "--ref", "v1")
			c.before(w)
			before := kit.Tree(t, w.Dir)
			start := time.Now()
			w.Run(0, c.args...)
			step := time.Since(start) / 20
			after := kit.Tree(t, w.Dir)

			killed := 0
			for delay, finished := time.Duration(0), false; !finished; delay += step + delay/20 {
				w.Dir = t.TempDir()
				w.Write(before)
				cmd := w.Command(c.args...)
				kit.Check(t, cmd.Start())
				time.Sleep(delay)
				_ = cmd.Process.Kill()
				finished = cmd.Wait() == nil
				if !finished {
					killed++
				}
				for file, content := range kit.Tree(t, w.Dir) {
					isWhole := content != "" && (content == before[file] || content == after[file])
					isTemporary := strings.HasPrefix(path.Base(file), ".evidence-tmp-")
					if !isWhole && !isTemporary {
						t.Fatalf("after %s, %s is neither old nor new", delay, file)
					}
				}
				w.Run(0, c.args...)
				if !maps.Equal(kit.Tree(t, w.Dir), after) {
					t.Fatalf("after %s, the same command did not finish the job", delay)
				}
			}
			if killed == 0 {
				t.Error("no run was killed")
			}
		})
	}
}

func TestPinsAtOnceLoseNothing(t *testing.T) {
	w := newWorld(t)
	var runs []*exec.Cmd
	for i := range 4 {
		w.Cold()
		runs = append(runs, w.Command("pin", fmt.Sprint("p", i), w.url, "openapi.yaml"))
		kit.Check(t, runs[i].Start())
	}
	for _, run := range runs {
		kit.Check(t, run.Wait())
	}
	kit.Equal(t, strings.Count(w.Read(ledgerFile), w.v2), len(runs))
}

func TestCtrlCLeavesNothingBehind(t *testing.T) {
	w := pinned(t)
	waiting := make(chan struct{})
	w.host.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodPost {
			close(waiting)
			<-r.Context().Done()
		}
		return r.Method == http.MethodPost
	})
	w.Unchanged(func() {
		var out strings.Builder
		cmd := w.Command("pin", "parrot", "--ref", "v2")
		cmd.Stdout = &out
		kit.Check(t, cmd.Start())
		<-waiting
		kit.Check(t, cmd.Process.Signal(syscall.SIGINT))
		_ = cmd.Wait()
		kit.Equal(t, cmd.ProcessState.ExitCode(), 3)
		kit.Contains(t, out.String(), "interrupted")
	})
	left, err := filepath.Glob(filepath.Join(w.Home, "evidence-*"))
	kit.Check(t, err)
	kit.Equal(t, left, nil)
}
