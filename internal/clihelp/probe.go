package clihelp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"evidence/internal/fetch/secret"
	"evidence/internal/subprocess"
)

// MaxOutput is the limit on what a probed program may print.
const MaxOutput = 8 << 20

// sandbox is a scratch home in which a program has nothing of the user's.
type sandbox struct {
	dir string
	bin string // where --install put the program, if it did
}

func (s sandbox) home() string { return filepath.Join(s.dir, "home") }

// environment makes help as plain and as wide as programs allow, so that few lines wrap.
func (s sandbox) environment() []string {
	env := []string{"NO_COLOR=1", "TERM=dumb", "CI=true", "COLUMNS=400", "TERMINAL_WIDTH=400", "PAGER=cat", "MANPAGER=cat", "LC_MESSAGES=C", "DO_NOT_TRACK=1"}
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
		env = append(env, name+"="+s.home())
	}
	if s.bin != "" {
		env = append(env, "PATH="+s.bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	return env
}

// find is the absolute path of a program. After an install, only the installed one will do.
func (s sandbox) find(program string) (string, error) {
	if s.bin != "" {
		program = filepath.Join(s.bin, filepath.Base(program))
	}
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// probe is how a command ended.
type probe struct {
	output string // both streams, with secrets masked
	exit   int
	stdout string
}

// run runs a command to its end. The error is for a command that gave no verdict of its own.
func (s sandbox) run(ctx context.Context, limit time.Duration, allowed, env []string, words ...string) (probe, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := subprocess.Command(limited, allowed, words[0], words[1:]...)
	stdout, stderr := &subprocess.Output{Limit: MaxOutput, Overflow: cancel}, &subprocess.Output{Limit: MaxOutput, Overflow: cancel}
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.home(), slices.Concat(cmd.Env, s.environment(), env), stdout, stderr
	if err := cmd.Start(); err != nil {
		return probe{exit: -1}, fmt.Errorf("it cannot be started: %w", errors.Unwrap(err))
	}
	_ = cmd.Wait()           // its state says how it ended
	_ = subprocess.Kill(cmd) // whatever it left running
	p := probe{secret.Mask(strings.TrimRight(string(stdout.Bytes()), "\n") + "\n" + string(stderr.Bytes())), cmd.ProcessState.ExitCode(), secret.Mask(string(stdout.Bytes()))}
	switch {
	case ctx.Err() != nil:
		return p, errors.New("it was interrupted")
	case stdout.Exceeded() || stderr.Exceeded():
		return p, fmt.Errorf("it printed more than the limit of %d MiB", MaxOutput>>20)
	case limited.Err() != nil:
		return p, fmt.Errorf("it timed out after %s", limit)
	case p.exit < 0:
		return p, fmt.Errorf("it crashed (%s)", cmd.ProcessState)
	}
	return p, nil
}

// failure words a command's bad end, with the line of its output that is likeliest to say why.
func (p probe) failure() string {
	said := subprocess.LastLine([]byte(p.output))
	for line := range strings.Lines(p.output) {
		if strings.Contains(line, "Error:") || strings.Contains(line, "error:") {
			said = subprocess.LastLine([]byte(line))
			break
		}
	}
	return strings.TrimSuffix(fmt.Sprintf("exit %d: %s", p.exit, escapes.ReplaceAllString(said, "")), ": ")
}

const installLimit = 10 * time.Minute

// installer gives the command and the variables that install a package below a prefix.
type installer func(prefix, spec string) (words, allowed, env []string)

var installers = map[string]installer{
	"npm": func(prefix, spec string) (words, allowed, env []string) {
		// Install scripts get the scratch home, and npm still finds the user's registry.
		if home, err := os.UserHomeDir(); err == nil && os.Getenv("NPM_CONFIG_USERCONFIG")+os.Getenv("npm_config_userconfig") == "" {
			env = []string{"NPM_CONFIG_USERCONFIG=" + filepath.Join(home, ".npmrc")}
		}
		if runtime.GOOS == "windows" { // where npm puts programs in the prefix itself
			prefix = filepath.Join(prefix, "bin")
		}
		return []string{"npm", "install", "--global", "--prefix", prefix, "--no-audit", "--no-fund", "--", spec}, slices.Concat(subprocess.Network, []string{"NPM_CONFIG_*"}), env
	},
	"pipx": func(prefix, spec string) (words, allowed, env []string) {
		env = []string{"PIPX_HOME=" + filepath.Join(prefix, "pipx"), "PIPX_BIN_DIR=" + filepath.Join(prefix, "bin"), "PIPX_MAN_DIR=" + filepath.Join(prefix, "man")}
		return []string{"pipx", "install", spec}, slices.Concat(subprocess.Network, []string{"PIP_*", "REQUESTS_CA_BUNDLE"}), env
	},
}

// install runs the contract's installer, if it is one of ours.
func (s *sandbox) install(ctx context.Context, how Install) error {
	prepare, known := installers[how.Method]
	if !known {
		return nil
	}
	prefix := filepath.Join(s.dir, "prefix")
	words, allowed, env := prepare(prefix, how.Spec)
	p, err := s.run(ctx, installLimit, allowed, env, words...)
	if err == nil && p.exit != 0 {
		err = errors.New(p.failure())
	}
	if err != nil {
		return fmt.Errorf("%s could not install %s: %w", how.Method, how.Spec, err)
	}
	s.bin = filepath.Join(prefix, "bin")
	return nil
}
