//go:build unix

package subprocess

import (
	"os/exec"
	"syscall"
)

// isolate gives the program a session of its own: a group to end, and no
// terminal on which to prompt.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// Kill ends a started command and its process group.
func Kill(cmd *exec.Cmd) error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
