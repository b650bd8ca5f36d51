package testkit

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evidence/internal/finding"
)

// Project is a user's folder, in which the evidence on PATH runs with a home
// and a cache of its own.
type Project struct {
	T                testing.TB
	Dir, Home, Cache string
	Env              []string
	Stdin            string
}

// NewProject makes an empty project.
func NewProject(t testing.TB, env ...string) *Project {
	return &Project{T: t, Dir: t.TempDir(), Home: t.TempDir(), Cache: t.TempDir(), Env: env}
}

// In is the same project for a subtest, which then gets the failures.
func (p *Project) In(t testing.TB) *Project {
	same := *p
	same.T = t
	return &same
}

// Command prepares a run.
func (p *Project) Command(args ...string) *exec.Cmd {
	cmd := exec.Command("evidence", args...)
	cmd.Dir = p.Dir
	cmd.Stdin = strings.NewReader(p.Stdin)
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + p.Home,
		"TMPDIR=" + p.Home,
		"EVIDENCE_CACHE=" + p.Cache,
		"GIT_CONFIG_NOSYSTEM=1",
		"GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
	}, p.Env...)
	return cmd
}

// Run runs the command, checks its exit code, and returns all that it printed.
func (p *Project) Run(exit int, args ...string) string {
	p.T.Helper()
	cmd := p.Command(args...)
	out, err := cmd.CombinedOutput()
	panicked := strings.Contains(string(out), "goroutine ") // which exits 2, as a finding does
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != exit || panicked {
		p.T.Fatalf("evidence %s: %v, want exit %d\n%s", strings.Join(args, " "), err, exit, out)
	}
	return string(out)
}

// JSON runs the command with --json, and decodes its output.
func (p *Project) JSON(out any, exit int, args ...string) {
	p.T.Helper()
	text := p.Run(exit, append([]string{"--json"}, args...)...)
	if err := json.Unmarshal([]byte(text), out); err != nil {
		p.T.Fatalf("%v in:\n%s", err, text)
	}
}

// Findings runs the command, and returns its findings.
func (p *Project) Findings(exit int, args ...string) finding.List {
	p.T.Helper()
	var out struct{ Findings finding.List }
	p.JSON(&out, exit, args...)
	return out.Findings
}

// Reported is a finding that was expected, and so is no error.
type Reported finding.Finding

// Fails runs the command, and checks that all that fails it is under one rule.
// It returns the first such finding.
func (p *Project) Fails(rule finding.Rule, args ...string) Reported {
	p.T.Helper()
	found := p.Findings(finding.List{finding.New(rule, "")}.Exit(), args...)
	found = slices.DeleteFunc(found, func(f finding.Finding) bool { return finding.List{f}.Holds() })
	if len(found) == 0 || slices.ContainsFunc(found, func(f finding.Finding) bool { return f.Rule != rule }) {
		p.T.Fatalf("evidence %s: want only %s, got %#v", strings.Join(args, " "), rule, found)
	}
	return Reported(found[0])
}

// Write puts files in the project.
func (p *Project) Write(files Files) {
	p.T.Helper()
	Write(p.T, p.Dir, files)
}

// Read returns one of the project's files.
func (p *Project) Read(name string) string {
	p.T.Helper()
	return Read(p.T, p.Dir, name)
}

// Edit replaces a text in a file, which must have it.
func (p *Project) Edit(name, old, replacement string) {
	p.T.Helper()
	text := p.Read(name)
	if !strings.Contains(text, old) {
		p.T.Fatalf("%s lacks %q:\n%s", name, old, text)
	}
	p.Write(Files{name: strings.ReplaceAll(text, old, replacement)})
}

// Remove deletes a file or a folder.
func (p *Project) Remove(name string) { Check(p.T, os.RemoveAll(filepath.Join(p.Dir, name))) }

// Cold empties the cache.
func (p *Project) Cold() { p.Cache = p.T.TempDir() }

// Unchanged runs f, and fails the test if any file of the project differs afterwards.
func (p *Project) Unchanged(f func()) {
	p.T.Helper()
	before := Tree(p.T, p.Dir)
	f()
	Equal(p.T, Tree(p.T, p.Dir), before)
}

// Words is a finding's message and hint.
func Words[F finding.Finding | Reported](f F) string {
	return finding.Finding(f).Message + "\n" + finding.Finding(f).Hint
}
