//go:build unix

package subprocess

import (
	"context"
	"os/exec"
	"syscall"
)

// isolate gives the program a session of its own. It then leads a process group, which
// can be ended as a whole, and has no terminal on which to prompt for a password.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

// Kill ends a started command and its process group.
func Kill(cmd *exec.Cmd) error {
	group := -cmd.Process.Pid // a negative id names the group that the process leads
	return syscall.Kill(group, syscall.SIGKILL)
}

func shell(ctx context.Context, allowed []string, line string) *exec.Cmd {
	return Command(ctx, allowed, "sh", "-c", line)
}
