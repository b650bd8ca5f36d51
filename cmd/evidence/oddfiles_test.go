//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

// vacate removes whatever is at a path in the project, and makes its folder.
func vacate(p *kit.Project, name string) (absolute string) {
	p.Remove(name)
	absolute = filepath.Join(p.Dir, name)
	kit.Check(p.T, os.MkdirAll(filepath.Dir(absolute), 0o777))
	return absolute
}

func link(p *kit.Project, name, target string) { kit.Check(p.T, os.Symlink(target, vacate(p, name))) }

func TestAPipeIsRefusedWhereAFileBelongs(t *testing.T) {
	cases := []struct{ file, command string }{
		{captureFile, "verify"},
		{captureFile, "conform parrot/say"},
		{definitionFile, "verify"},
		{mapFile, "translate parrot/say"},
		{"research/canonical.json", "verify"},
		{"research/contracts/a.yaml", "contract list"},
		{"clis/a.yaml", "contract list --dir clis"},
		{"pipe", "verify --ledger pipe"},
		{"pipe", "verify -C pipe"},
		{"pipe", "audit -o pipe/audit.html"},
	}
	for _, c := range cases {
		t.Run(c.command+" with "+c.file, func(t *testing.T) {
			w := pinned(t)
			kit.Check(t, syscall.Mkfifo(vacate(w.Project, c.file), 0o666))
			kit.Contains(t, w.Run(1, strings.Fields(c.command)...), c.file, "not a ")
		})
	}
}

func TestAnEndlessRecordIsRefused(t *testing.T) {
	kit.Contains(t, kit.NewProject(t).Run(1, "import", "/dev/zero"), "past the limit")
}

func TestALinkThatLeadsNowhereIsNotAnAbsentFile(t *testing.T) {
	cases := []struct{ link, command string }{
		{"research/captures", "verify"},
		{"research/captures/parrot", "verify parrot"},
		{"research/captures/parrot/say", "conform parrot/say"},
		{"research/adapters", "verify"},
		{"research/canonical.json", "verify"},
		{"research/sources", "verify"},
		{"research/contracts", "contract list"},
		{ledgerFile, "verify"},
		{definitionFile, "verify"},
	}
	for _, c := range cases {
		t.Run(c.link, func(t *testing.T) {
			w := pinned(t)
			link(w.Project, c.link, "nowhere")
			kit.Contains(t, w.Run(1, strings.Fields(c.command)...), c.link+": ", "a link that leads nowhere")
		})
	}
}

func TestAnAdapterWithACaptureThatCannotBeReadIsNotOK(t *testing.T) {
	w := pinned(t)
	link(w.Project, captureFile, "nowhere")
	kit.Contains(t, w.Run(1, "verify"), "failed  adapter  parrot")
}

func TestTheAuditReplacesNoneOfTheProjectsFiles(t *testing.T) {
	w := pinned(t)
	alias := filepath.Join(t.TempDir(), "alias")
	kit.Check(t, os.Symlink(w.Dir, alias))
	link(w.Project, "here", "research")
	w.Write(kit.Files{"recordings/a.sse": sse(word, done)})
	link(w.Project, captureFile, "../../../../recordings/a.sse")

	cases := map[string][]string{
		"the ledger, through a link to the project": {"-o", filepath.Join(alias, ledgerFile)},
		"a definition, likewise":                    {"-o", filepath.Join(alias, definitionFile)},
		"a definition that is not there yet":        {"-o", filepath.Join(alias, "research/adapters/new.yaml")},
		"a project that is named through the link":  {"-C", alias, "-o", filepath.Join(w.Dir, ledgerFile)},
		"a link inside the project":                 {"-o", "here/evidence.json"},
		"the target of a capture that is a link":    {"-o", "recordings/a.sse"},
	}
	for name, args := range cases {
		t.Run(name, func(t *testing.T) {
			p := w.In(t)
			p.Unchanged(func() { kit.Contains(t, p.Run(1, append([]string{"audit"}, args...)...), "part of the record") })
		})
	}
	for range 2 {
		w.Run(0, "audit", "-o", filepath.Join(alias, "research/audit.html"))
	}
}

func TestTheAuditGoesToADescriptorThatIsAFile(t *testing.T) {
	w := pinned(t)
	file, err := os.Create(filepath.Join(w.Dir, "out.html"))
	kit.Check(t, err)
	cmd := w.Command("audit", "-o", "/dev/fd/3")
	cmd.ExtraFiles = []*os.File{file}
	kit.Check(t, cmd.Run())
	kit.Check(t, file.Close())
	kit.Contains(t, w.Read("out.html"), "<h1>Evidence audit</h1>")
}

func TestVendorSparesALedgerThatIsLinkedIntoTheSources(t *testing.T) {
	w := pinned(t)
	w.Write(kit.Files{"research/sources/l.json": w.Read(ledgerFile)})
	link(w.Project, ledgerFile, "sources/l.json")
	w.Unchanged(func() { w.Fails(finding.InputInvalid, "vendor") })
}

func TestPinSaysThatAFailedWriteRecordedNothing(t *testing.T) {
	w := pinned(t)
	w.Write(kit.Files{"ledger.json": w.Read(ledgerFile)})
	link(w.Project, ledgerFile, "../ledger.json")
	out := w.Run(1, "pin", "parrot", "--ref", "v2")
	kit.Contains(t, out, "write-failed", "the pin was not recorded")
	kit.Lacks(t, out, "the pin is recorded")
}

func TestOutputThatCannotBeWrittenIsTheCause(t *testing.T) {
	w := pinned(t)
	w.Write(kit.Files{captureFile: sse(word, done)})
	readOnly, err := os.Open(os.DevNull)
	kit.Check(t, err)
	defer func() { _ = readOnly.Close() }()

	commands := []string{"translate parrot " + captureFile, "verify", "schema ledger", "version", "completion zsh", "--help"}
	for _, command := range commands {
		t.Run(command, func(t *testing.T) {
			var stderr strings.Builder
			cmd := w.Command(strings.Fields(command)...)
			cmd.Stdout = readOnly
			cmd.Stderr = &stderr
			_ = cmd.Run() // the exit code is checked below
			kit.Equal(t, cmd.ProcessState.ExitCode(), 1)
			kit.Contains(t, stderr.String(), "error[write-failed]: the output cannot be written")
			kit.Lacks(t, stderr.String(), captureFile)
		})
	}
}

func TestALiveStreamKeepsNoWriterWaiting(t *testing.T) {
	w := pinned(t)
	cmd := w.Command("translate", "parrot")
	cmd.Stdin = nil
	in, err := cmd.StdinPipe()
	kit.Check(t, err)
	out, err := cmd.StdoutPipe()
	kit.Check(t, err)
	kit.Check(t, cmd.Start())
	_, err = io.WriteString(in, sse(word, done))
	kit.Check(t, err)
	_, err = bufio.NewReader(out).ReadString('\n')
	kit.Check(t, err)

	w.Run(0, "generate")
	kit.Check(t, in.Close())
	kit.Check(t, cmd.Wait())
}

func TestAnAdapterUnderTestMayWriteTheProject(t *testing.T) {
	w := pinned(t)
	const adapter = "evidence vendor >&2 && evidence translate parrot --exchange"
	w.Run(0, "conform", "parrot", "--env", "EVIDENCE_CACHE", "--exec", adapter)
}
