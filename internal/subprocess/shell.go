package subprocess

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"time"
)

// interpreters is what programs in common languages need to find their own packages.
var interpreters = []string{
	"VIRTUAL_ENV", "PYTHONPATH", "PYTHONHOME", "PYENV_ROOT", "PYENV_VERSION",
	"NODE_PATH",
	"GOPATH", "GOCACHE", "GOMODCACHE",
	"JAVA_HOME",
}

// Exec is a program of the user's that is under test.
type Exec struct {
	Command string // for the shell
	Dir     string
	Env     []string      // variables to pass on, besides the usual
	Timeout time.Duration // for each case
}

// URLVariable is the variable in which a client gets the address that stands for its upstream.
const URLVariable = "EVIDENCE_URL"

// Shell prepares a command line of the user's own. It gets their home folder, what
// interpreters need, and the variables that they have named.
func Shell(ctx context.Context, line string, named []string) *exec.Cmd {
	return shell(ctx, slices.Concat(Home, interpreters, named), line)
}

// The codes with which a shell says that it could not run a command.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
)

// NeverRan reports whether a shell ended because it could not run its command.
func NeverRan(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return false
	}
	return exit.ExitCode() == exitNotExecutable || exit.ExitCode() == exitNotFound
}
