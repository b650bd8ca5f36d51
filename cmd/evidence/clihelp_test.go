//go:build unix

package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"evidence/internal/clihelp"
	"evidence/internal/finding"
	kit "evidence/internal/testkit"
)

const (
	requirementsFile = "research/contracts/tool.yaml"
	toolHelp         = `printf 'Usage: tool [options]\n\nOptions:\n  --model <name>  Unlike --json\n  -Q  Quiet\n\nCommands:\n  execute  Run\n'`
)

// withTool is a project with the requirements of a CLI, and a shell script on PATH as tool.
func withTool(t *testing.T, script, requirements string) *kit.Project {
	p := kit.NewProject(t)
	p.Env = []string{"PATH=" + filepath.Join(p.Home, "bin") + ":" + os.Getenv("PATH")}
	kit.Write(t, p.Home, kit.Files{"bin/tool": "#!/bin/sh\n" + script + "\n"})
	kit.Check(t, os.Chmod(filepath.Join(p.Home, "bin", "tool"), 0o755))
	p.Write(kit.Files{requirementsFile: "binary: tool\n" + requirements})
	return p
}

func outcome(p *kit.Project, exit int, args ...string) clihelp.Outcome {
	p.T.Helper()
	var out struct{ Contracts []clihelp.Outcome }
	p.JSON(&out, exit, append([]string{"contract", "check"}, args...)...)
	return out.Contracts[0]
}

func TestVerdictsOnACLI(t *testing.T) {
	const models = "expected_models: {command: [tool, models], required_present: [m-4, big one]}"
	listing := func(then string) string { return `if [ "$1" = models ]; then ` + then + "; fi; " + toolHelp }
	cases := []struct {
		name, script, requirements string
		exit                       int
		rules, says                string
	}{
		{
			name:         "help on standard error, with exit 1",
			script:       toolHelp + " >&2; exit 1",
			requirements: "required_flags: [--model]\nrequired_subcommands: [execute]",
		},
		{
			name:         "flags that are only mentioned or part of another",
			script:       toolHelp,
			requirements: "required_flags: [-m, --json, --mode]",
			exit:         2,
			rules:        "flag-absent -m; flag-absent --json; flag-absent --mode",
			says:         "did you mean --model?",
		},
		{
			name:         "a flag in another letter case",
			script:       toolHelp,
			requirements: "required_flags: [--Model]",
			rules:        "warning flag-absent --Model",
			says:         "letter case",
		},
		{
			name:         "a subcommand that is part of another",
			script:       toolHelp,
			requirements: "required_subcommands: [exec]",
			exit:         2,
			rules:        "subcommand-absent exec",
			says:         "execute",
		},
		{
			name:         "the subcommand of the help command is gone",
			script:       `if [ "$1" = exec ]; then echo "error: no such command"; exit 2; fi; ` + toolHelp,
			requirements: "help_command: [tool, exec, --help]\nrequired_subcommands: [exec]\nrequired_flags: [-x]",
			exit:         2,
			rules:        "subcommand-absent exec",
		},
		{
			name:         "a broken install",
			script:       "echo 'Error: cannot find module x' >&2; exit 1",
			requirements: "required_flags: [-m]",
			exit:         3,
			rules:        "warning check-incomplete",
			says:         "cannot find module x",
		},
		{
			name:         "a prompt to log in",
			script:       "echo 'Please log in first'",
			requirements: "required_flags: [-m]",
			exit:         3,
			rules:        "warning check-incomplete",
			says:         "no help with options",
		},
		{
			name:         "a crash",
			script:       "kill -SEGV $$",
			requirements: "required_flags: [-m]",
			exit:         3,
			rules:        "warning check-incomplete",
			says:         "crashed",
		},
		{
			name:         "endless output",
			script:       "yes -- '  -m  again'",
			requirements: "required_flags: [-m]",
			exit:         3,
			rules:        "warning check-incomplete",
			says:         "limit of 8 MiB",
		},
		{
			name:         "models amid punctuation",
			script:       listing("echo '* acme/m-4, big one.'; exit"),
			requirements: models,
		},
		{
			name:         "models that are only part of others",
			script:       listing("echo 'm-4o m-4.1 big'; exit"),
			requirements: models,
			exit:         2,
			rules:        "model-absent m-4; model-absent big one",
		},
		{
			name:         "a model that is named on standard error",
			script:       listing("echo 'big one'; echo 'm-4 was removed' >&2; exit"),
			requirements: models,
			exit:         2,
			rules:        "model-absent m-4",
		},
		{
			name:         "nested subcommands",
			script:       `if [ "$1" = execute ]; then printf 'Options:\n  -h  Help\nCommands:\n  now  Go\n'; exit; fi; ` + toolHelp,
			requirements: "required_subcommands: [execute now, execute later]",
			exit:         2,
			rules:        "subcommand-absent execute later",
		},
		{
			name:         "the general help in place of the one asked for",
			script:       toolHelp + "; exit 2",
			requirements: "help_command: [tool, gone, --help]\nrequired_flags: [--model]",
			exit:         3,
			rules:        "warning check-incomplete",
			says:         "no help",
		},
		{
			name:         "a listing that fails",
			script:       listing("echo 'offline'; exit 1"),
			requirements: models,
			exit:         3,
			rules:        "warning check-incomplete",
			says:         "listed no models",
		},
		{
			name:         "help needs a secret that is not set",
			script:       toolHelp,
			requirements: "auth: {required_for_help: true, secret_env: KEY}",
			exit:         3,
			rules:        "warning check-incomplete",
			says:         "KEY is not set",
		},
		{
			name:         "keys that are not used",
			script:       toolHelp,
			requirements: "install: {method: curl, spec: x}\nsession_id_flag: x",
			rules:        "note contract-note; note contract-note",
			says:         "not used",
		},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			probed := outcome(withTool(t, c.script, c.requirements), c.exit)
			kit.Equal(t, kit.Rules(probed.Findings), c.rules)
			kit.Equal(t, probed.Passed, c.exit == 0)
			if c.says != "" {
				kit.Contains(t, kit.Words(probed.Findings[0]), c.says)
			}
		})
	}
}

func TestRequirementsThatWouldCheckNothingAreRefused(t *testing.T) {
	kit.Contains(t, withTool(t, toolHelp, "required_flag: [-m]").Fails(finding.InputInvalid, "contract", "check").Hint, "required_flags")
	withTool(t, toolHelp, "required_present: [m]").Fails(finding.InputInvalid, "contract", "check")
	kit.NewProject(t).Fails(finding.InputInvalid, "contract", "check")
}

func TestAMissingProgramAndTheKeysThatScriptsRead(t *testing.T) {
	p := kit.NewProject(t)
	p.Write(kit.Files{requirementsFile: "binary: no-such-program-anywhere\n"})
	var out struct{ Contracts []map[string]any }
	p.JSON(&out, 3, "contract", "check")
	entry := out.Contracts[0]
	kit.Equal(t, slices.Sorted(maps.Keys(entry)), []string{
		"adapter", "binary", "binary_installed", "capability_failures", "coverage", "findings", "help_exit_code",
		"model_failures", "models_checked", "name", "passed", "runtime_failure", "skipped_reason", "version",
	})
	kit.Equal(t, entry["binary_installed"], false)
	kit.Equal(t, entry["passed"], false)
}

func TestTheProbeHasNothingOfTheUsers(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	p := withTool(t, `echo "$1 key=$KEY other=$OTHER input=$(cat) login=$(ls -A "$HOME")" >>`+log+`
case $1 in --version) echo tool v1.2.3;; models) echo "bad key $KEY"; exit 1;; *) `+toolHelp+`;; esac`,
		"auth: {required_for_models: true, secret_env: [ALT, KEY]}\nexpected_models: {command: [tool, models], required_present: [m]}")
	probed := outcome(p, 0)
	kit.Equal(t, probed.Version, "1.2.3")
	kit.Equal(t, probed.Coverage, "help-only")
	kit.Equal(t, probed.ModelsChecked, false)
	kit.Equal(t, probed.SkippedReason, "the model check needs a secret, and ALT or KEY is not set")

	kit.Check(t, os.Remove(log))
	p.Env = append(p.Env, "KEY="+token, "OTHER=x")
	p.Stdin = "typed"
	out := p.Run(3, "contract", "check", "--json")
	kit.Contains(t, out, "bad key ***")
	kit.Lacks(t, out, token)
	kit.Equal(t, kit.Read(t, log), "--help key= other= input= login=\n--version key= other= input= login=\nmodels key="+token+" other= input= login=\n")
}

func TestATimeLimitEndsTheWholeGroup(t *testing.T) {
	file := filepath.Join(t.TempDir(), "pid")
	p := withTool(t, "sleep 600 & echo $! >"+file+"; wait", "")
	kit.Contains(t, outcome(p, 3, "--timeout", "2s").RuntimeFailure, "timed out")
	pid, err := strconv.Atoi(strings.TrimSpace(kit.Read(t, file)))
	kit.Check(t, err)
	for range 200 {
		state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		isZombie := strings.Contains(string(state), ") Z")
		if isZombie || syscall.Kill(pid, 0) != nil {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
	t.Error("the program's child outlived it")
}

func TestInstall(t *testing.T) {
	p, registry := onRegistry(t)
	registry.Publish("fake-tool", "1.0.0", kit.Files{"cli": "#!/bin/sh\n" + toolHelp, "package.json": `, "bin": {"fake-tool": "cli"}`})
	p.Write(kit.Files{requirementsFile: "binary: fake-tool\ninstall: {method: npm, spec: fake-tool@latest}\nrequired_flags: [--model]"})
	outcome(p, 0, "--install")
	outcome(p, 3) // it was installed nowhere that lasts
	p.Edit(requirementsFile, "@latest", "@9")
	kit.Contains(t, outcome(p, 3, "--install").RuntimeFailure, "npm could not install")

	// pipx is played by a script that installs the tool where it is told to.
	p = withTool(t, toolHelp, "")
	kit.Write(t, p.Home, kit.Files{"bin/pipx": "#!/bin/sh\nmkdir -p \"$PIPX_BIN_DIR\" && cp " + p.Home + "/bin/tool \"$PIPX_BIN_DIR/$2\"\n"})
	kit.Check(t, os.Chmod(filepath.Join(p.Home, "bin", "pipx"), 0o755))
	p.Write(kit.Files{requirementsFile: "binary: py-tool\ninstall: {method: pipx, spec: py-tool}\nrequired_flags: [--model]"})
	outcome(p, 0, "--install")
}

func TestEverySharedFileOfRequirementsLoads(t *testing.T) {
	var out struct {
		Matrix struct{ Include []struct{ Name string } }
	}
	kit.NewProject(t).JSON(&out, 0, "contract", "list", "--dir", kit.Shared(t, "contracts"))
	kit.Equal(t, len(out.Matrix.Include), 16)
	kit.Lacks(t, kit.NewProject(t).Run(0, "contract", "list", "-C", kit.Repository()), "note")
}
