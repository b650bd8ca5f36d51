package fetch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
	if err := n.prepareDir(); err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, npmRunTimeouts*web.Timeout())
	defer cancel()
	cmd := subprocess.Command(ctx, subprocess.NPM, "npm", append(npmOptions(), args...)...)
	cmd.Dir = n.dir
	stdout, runErr := cmd.Output()
	if err := npmFailure(stdout, runErr); err != nil {
		return err
	}
	return json.Unmarshal(stdout, result)
}

// prepareDir makes an empty folder for npm, where no .npmrc of the project's can choose the registry.
func (n *npmPackage) prepareDir() error {
	if n.dir != "" {
		return nil
	}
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

// npmOptions returns the options of every call.
func npmOptions() []string {
	return []string{
		"--json",
		"--ignore-scripts", // upstream's code is never run
		"--prefer-online",  // npm's own cache would hide what the registry serves now
		"--no-update-notifier",
		"--logs-max=0",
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
	code := report.Error.Code

	// npm has three ways to say that a version does not exist, by its command and its own version.
	noTarget := code == "ETARGET"
	noMatch := code == "E404" && strings.Contains(report.Error.Summary, "No match found")
	noOutput := runErr == nil && len(stdout) == 0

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
