//go:build linux

package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unicode/utf16"

	kit "evidence/internal/testkit"
)

// limited runs the command under a shell's ulimit.
func limited(p *kit.Project, limit string, exit int, args ...string) string {
	p.T.Helper()
	cmd := exec.Command("sh", append([]string{"-c", "ulimit " + limit + ` && exec evidence "$@"`, "sh"}, args...)...)
	cmd.Dir, cmd.Env = p.Dir, p.Command().Env
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exit || bytes.Contains(out, []byte("goroutine ")) {
		p.T.Fatalf("evidence %v: %v, want exit %d\n%.2000s", args, err, exit, out)
	}
	return string(out)
}

// capped is the cap on a run's data under which each limit must give its refusal.
const capped = "-d 700000"

func TestEachLimitIsRefusedByName(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	for name, c := range map[string]struct{ content, says string }{
		"large.txt":   {strings.Repeat("x", 64<<20+1), "limit of 64 MiB"},
		"deep.json":   {strings.Repeat("[", 1<<20), "limit of 500 levels"},
		"deeper.json": {strings.Repeat(`{"a":`, 501) + "1" + strings.Repeat("}", 501), "limit of 500 levels"},
		"deep.yaml":   {strings.Repeat("- ", 1<<20), "limit of 500 levels"},
		"laughs.yaml": {laughs, "limit of 100 times"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.upstream.Commit(kit.Files{name: c.content})
			args := []string{"pin", "p", w.url, name}
			if name != "large.txt" {
				w.Run(0, args...)
				args = []string{"show", "p"}
			}
			kit.Contains(t, limited(w.Project, capped, 2, args...), "limit-exceeded", c.says)
		})
	}
	t.Run("files", func(t *testing.T) {
		w := pinned(t)
		var entries strings.Builder
		blob := w.upstream.Git("rev-parse", "HEAD:docs/faq.md")
		for i := range 10_001 {
			fmt.Fprintf(&entries, "100644 blob %s\tf%d\n", blob, i)
		}
		tree, err := w.upstream.Raw(entries.String(), "mktree")
		kit.Check(t, err)
		w.upstream.Git("tag", "many", w.upstream.Git("commit-tree", "-m", "Many", strings.TrimSpace(tree)))
		kit.Contains(t, limited(w.Project, capped, 2, "pin", "p", w.url, "*", "--ref", "many"), "limit of 10000")
		kit.Contains(t, limited(w.Project, capped, 2, "pin", "p", w.url, "f[1-9]*", "--ref", "many"), "limit of 10000")
	})
	t.Run("frame", func(t *testing.T) {
		w := pinned(t)
		kit.Contains(t, limited(w.Project, capped, 2, "conform", "parrot", "/dev/zero"), "limit of 16 MiB")
	})
	t.Run("tarball", func(t *testing.T) {
		p, registry := onRegistry(t)
		var b bytes.Buffer
		zipped, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
		archive, manifest := tar.NewWriter(zipped), `{"name": "bomb", "version": "1.0.0"}`
		kit.Check(t, archive.WriteHeader(&tar.Header{Name: "package/package.json", Size: int64(len(manifest))}))
		_, err := archive.Write([]byte(manifest))
		kit.Check(t, err)
		kit.Check(t, archive.WriteHeader(&tar.Header{Name: "package/zeros", Size: 513 << 20}))
		for chunk, i := make([]byte, 1<<20), 0; i < 513 && err == nil; i++ {
			_, err = archive.Write(chunk)
		}
		kit.Check(t, archive.Close())
		kit.Check(t, zipped.Close())
		registry.PublishTarball("bomb", "1.0.0", b.Bytes())
		kit.Contains(t, p.Run(2, "pin", "p", "npm:bomb", "package.json"), "limit of 512 MiB")
	})
}

func TestAFullDiskLosesNothing(t *testing.T) {
	w := pinned(t)
	w.Run(0, "vendor")
	w.Run(0, "pin", "local", w.upstream.Dir, "docs", "--ref", "v1")
	w.Edit(definitionFile, "quiet", "loud")
	w.Unchanged(func() {
		// One block holds some of the new files, and not the others.
		for _, args := range []string{"generate", "pin local openapi.yaml --ref v2"} {
			kit.Contains(t, limited(w.Project, "-f 1", 1, strings.Fields(args)...), "write-failed", "file too large")
		}
	})
}

func TestAReadOnlyFolderLosesNothing(t *testing.T) {
	w := pinned(t)
	w.Run(0, "vendor")
	// Root may write anywhere, so the runs are those of a user who owns nothing here.
	program, err := exec.LookPath("evidence")
	kit.Check(t, err)
	kit.Write(t, w.Home, kit.Files{"evidence": kit.Read(t, program)})
	kit.Check(t, os.Chmod(filepath.Join(w.Home, "evidence"), 0o755))
	run := func(command string) (int, string) {
		cmd := exec.Command(filepath.Join(w.Home, "evidence"), command)
		if cmd.Dir, cmd.Env = w.Dir, w.Command().Env; os.Geteuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		out, _ := cmd.CombinedOutput()
		return cmd.ProcessState.ExitCode(), string(out)
	}
	folders := func(mode fs.FileMode) {
		kit.Check(t, filepath.WalkDir(filepath.Dir(w.Dir), func(path string, d fs.DirEntry, err error) error {
			if err == nil && d.IsDir() {
				err = os.Chmod(path, mode)
			}
			return err
		}))
	}
	folders(0o555)
	defer folders(0o755)
	exit, out := run("verify")
	kit.Loose(t, []any{exit, strings.HasSuffix(out, "holds\n")}, "[0 true]")
	w.Edit(definitionFile, "quiet", "loud")
	w.Unchanged(func() {
		exit, out = run("generate")
		kit.Contains(t, fmt.Sprint("exit ", exit, out), "exit 1", "write-failed", "permission denied")
	})
}

func inUTF16(text string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))) {
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	w := newWorld(t)
	const spec = "la spéc/open api.yml"
	w.Dir = filepath.Join(w.Dir, "mon projet é")
	w.upstream.Commit(kit.Files{spec: example(t, "v1/openapi.yaml")})
	w.Write(kit.Files{
		"research/adapters/parrot.yml": example(t, "parrot.yaml"), "research/captures/parrot/say/très bien.sse": sse(word, done),
		"research/contracts/self.yml": "binary: evidence\nrequired_flags: [--json, --absent]\n",
	})
	w.Run(0, "pin", "parrot", w.url, spec)
	results := func() string {
		return w.Run(0, "verify") + w.Run(2, "contract", "check") + w.Run(0, "conform", "parrot")
	}
	clean, want := kit.Tree(t, w.Dir), results()
	digest := recorded(w.Project, "parrot").Files[0].SHA256
	for _, save := range []func(string) string{
		inUTF16,
		func(text string) string { return "\ufeff" + text },
		func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		func(text string) string {
			return strings.NewReplacer(`"sha256": "`+digest, `"sha256": "`+strings.ToUpper(digest), "route: POST", "route: post ").Replace(text)
		},
	} {
		for name, text := range clean {
			w.Write(kit.Files{name: save(text)})
		}
		kit.Equal(t, results(), want)
	}
	w.Write(kit.Files{"research/adapters/parrot.yml": "# caf\xe9\n"})
	kit.Contains(t, w.Run(1, "verify"), "parrot.yml:1", "save the file as UTF-8")
}
