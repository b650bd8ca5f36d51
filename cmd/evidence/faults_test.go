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
	cmd.Dir = p.Dir
	cmd.Env = p.Command().Env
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
	t.Run("a large file", func(t *testing.T) {
		w := newWorld(t)
		w.upstream.Commit(kit.Files{"large.txt": strings.Repeat("x", 64<<20+1)})
		kit.Contains(t, limited(w.Project, capped, 2, "pin", "p", w.url, "large.txt"), "limit-exceeded", "limit of 64 MiB")
	})
	documents := []struct{ name, file, content, says string }{
		{"JSON arrays that never close", "a.json", strings.Repeat("[", 1<<20), "limit of 500 levels"},
		{"JSON objects one level too deep", "a.json", strings.Repeat(`{"a":`, 501) + "1" + strings.Repeat("}", 501), "limit of 500 levels"},
		{"deep YAML", "a.yaml", strings.Repeat("- ", 1<<20), "limit of 500 levels"},
		{"YAML aliases that multiply", "a.yaml", laughs, "limit of 100 times"},
	}
	for _, c := range documents {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			w.upstream.Commit(kit.Files{c.file: c.content})
			w.Run(0, "pin", "p", w.url, c.file)
			kit.Contains(t, limited(w.Project, capped, 2, "show", "p"), "limit-exceeded", c.says)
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
		archive := tar.NewWriter(zipped)
		manifest := `{"name": "bomb", "version": "1.0.0"}`
		kit.Check(t, archive.WriteHeader(&tar.Header{Name: "package/package.json", Size: int64(len(manifest))}))
		_, err := archive.Write([]byte(manifest))
		kit.Check(t, err)
		kit.Check(t, archive.WriteHeader(&tar.Header{Name: "package/zeros", Size: 513 << 20}))
		megabyte := make([]byte, 1<<20)
		for range 513 {
			_, err = archive.Write(megabyte)
			kit.Check(t, err)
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
		cmd.Dir = w.Dir
		cmd.Env = w.Command().Env
		if os.Geteuid() == 0 {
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
	kit.Equal(t, exit, 0)
	kit.Contains(t, out, "\nholds\n")
	w.Edit(definitionFile, "quiet", "loud")
	w.Unchanged(func() {
		exit, out = run("generate")
		kit.Equal(t, exit, 1)
		kit.Contains(t, out, "write-failed", "permission denied")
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
		"research/adapters/parrot.yml":               example(t, "parrot.yaml"),
		"research/captures/parrot/say/très bien.sse": sse(word, done),
		"research/contracts/self.yml":                "binary: evidence\nrequired_flags: [--json, --absent]\n",
	})
	w.Run(0, "pin", "parrot", w.url, spec)
	results := func(p *kit.Project) string {
		return p.Run(0, "verify") + p.Run(2, "contract", "check") + p.Run(0, "conform", "parrot")
	}
	clean := kit.Tree(t, w.Dir)
	want := results(w.Project)
	digest := recorded(w.Project, "parrot").Files[0].SHA256
	otherCase := strings.NewReplacer(`"sha256": "`+digest, `"sha256": "`+strings.ToUpper(digest), "route: POST", "route: post ")

	cases := []struct {
		name string
		save func(text string) string
	}{
		{"UTF-16", inUTF16},
		{"a byte order mark", func(text string) string { return "\ufeff" + text }},
		{"CRLF", func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }},
		{"another letter case", otherCase.Replace},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := w.In(t)
			for file, text := range clean {
				p.Write(kit.Files{file: c.save(text)})
			}
			kit.Equal(t, results(p), want)
		})
	}

	w.Write(kit.Files{"research/adapters/parrot.yml": "# caf\xe9\n"})
	kit.Contains(t, w.Run(1, "verify"), "parrot.yml:1", "save the file as UTF-8")
}
