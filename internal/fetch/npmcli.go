package fetch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"evidence/internal/fetch/web"
	"evidence/internal/subprocess"
)

// The limits on npm, as multiples of [web.Timeout]. That is a limit on silence,
// and npm's progress cannot be watched, so these must leave room for whole transfers.
const (
	npmRequestTimeouts = 5
	npmRunTimeouts     = 10
)

var errNoVersion = errors.New("no such version")

// run calls npm, and decodes the JSON that it prints into result.
func (n *npmPackage) run(ctx context.Context, result any, args ...string) error {
	if n.Offline {
		return errOffline
	}
	if err := n.prepare(ctx); err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, npmRunTimeouts*web.Timeout())
	defer cancel()
	cmd := n.command(ctx, slices.Concat(npmOptions(), n.options, args)...)
	stdout, runErr := cmd.Output()
	if err := npmFailure(stdout, runErr); err != nil {
		return err
	}
	return json.Unmarshal(stdout, result)
}

func (n *npmPackage) command(ctx context.Context, args ...string) *exec.Cmd {
	args = append([]string{"--no-update-notifier", "--logs-max=0"}, args...)
	cmd := subprocess.Command(ctx, slices.Concat(subprocess.NPM, variablesIn(n.userSettings)), "npm", args...)
	cmd.Dir = n.dir
	return cmd
}

// configured is one of the user's own settings, or "".
func (n *npmPackage) configured(ctx context.Context, key string) string {
	value, _ := n.command(ctx, "config", "get", key).Output() // if npm fails, it has none
	return strings.TrimPrefix(strings.TrimSpace(string(value)), "undefined")
}

// defaultRegistry is the one that npm takes where nobody has set any.
func (n *npmPackage) defaultRegistry(ctx context.Context) string {
	cmd := n.command(ctx, "config", "get", "registry", "--userconfig=no-user", "--globalconfig=no-global")
	cmd.Env = subprocess.Environment(subprocess.Home...)
	value, _ := cmd.Output()
	return string(value)
}

// prepare is done before npm's first request, and gives the same result after that.
func (n *npmPackage) prepare(ctx context.Context) error {
	if n.dir != "" {
		return n.prepareErr
	}
	n.userSettings = readUserSettings()
	n.prepareErr = n.makeDir()
	if n.prepareErr == nil {
		n.prepareErr = n.adoptProjectRegistry(ctx)
	}
	return n.prepareErr
}

// makeDir makes an empty folder for npm, where no .npmrc of the project's can configure it.
func (n *npmPackage) makeDir() error {
	dir, err := os.MkdirTemp("", "evidence-npm-")
	if err != nil {
		return err
	}
	n.dir = dir
	n.Progress("fetching " + n.pin.Name + " from " + n.pin.Source())

	// npm looks upward for a project's settings until it meets this file.
	return os.WriteFile(filepath.Join(dir, "package.json"), []byte("{}"), 0o600)
}

func (n *npmPackage) Close() {
	if n.dir != "" {
		_ = os.RemoveAll(n.dir)
	}
}

// single decodes the one result of a command. By its version, npm prints that alone, or in a list,
// or under the package's name.
func (n *npmPackage) single(ctx context.Context, result any, args ...string) error {
	var printed json.RawMessage
	if err := n.run(ctx, &printed, args...); err != nil {
		return err
	}
	var list []json.RawMessage
	var byName map[string]json.RawMessage
	switch {
	case json.Unmarshal(printed, &list) == nil && len(list) == 1:
		printed = list[0]
	case json.Unmarshal(printed, &byName) == nil && len(byName) == 1 && byName[n.pin.NPM] != nil:
		printed = byName[n.pin.NPM]
	}
	if json.Unmarshal(printed, result) != nil {
		return fmt.Errorf("npm %s printed something unexpected", args[0])
	}
	return nil
}

// npmOptions returns the options of every call.
func npmOptions() []string {
	return []string{
		"--json",
		"--ignore-scripts", // upstream's code is never run
		"--prefer-online",  // npm's own cache would hide what the registry serves now
		"--fetch-retries=2",
		"--fetch-retry-mintimeout=250",
		"--fetch-retry-maxtimeout=1000",
		fmt.Sprint("--fetch-timeout=", npmRequestTimeouts*web.Timeout().Milliseconds()),
	}
}

// npmFailure says what went wrong in a run of npm, or returns nil. It never
// repeats npm's own text, which names the registry and so may hold a login.
func npmFailure(stdout []byte, runErr error) error {
	var report struct {
		Error struct{ Code, Summary string }
	}
	_ = json.Unmarshal(stdout, &report) // a success may have any shape
	if exit, ok := errors.AsType[*exec.ExitError](runErr); ok && report.Error.Code == "" {
		// npm 7 prints the report among its errors.
		_, printed, _ := bytes.Cut(exit.Stderr, []byte("\n{"))
		_ = json.NewDecoder(io.MultiReader(strings.NewReader("{"), bytes.NewReader(printed))).Decode(&report)
	}
	code := report.Error.Code

	// npm has three ways to say that a version does not exist, by its command and its own version.
	noTarget := code == "ETARGET"
	noMatch := code == "E404" && strings.Contains(report.Error.Summary, "No match found")
	noOutput := runErr == nil && slices.Contains([]string{"", "[]"}, strings.TrimSpace(string(stdout)))

	switch {
	case errors.Is(runErr, exec.ErrNotFound):
		return errors.New("npm is not installed")
	case noTarget || noMatch || noOutput:
		return errNoVersion
	case code == "E404":
		return errors.New("the registry has no such package, or your login may not see it")
	case code != "":
		return fmt.Errorf("npm failed with %s", code)
	case runErr != nil:
		return fmt.Errorf("npm failed: %w", runErr)
	}
	return nil
}
