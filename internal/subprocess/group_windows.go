package subprocess

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// isolate has nothing to do here, since taskkill finds a program's descendants by itself.
func isolate(*exec.Cmd) {}

// Kill ends a started command and its descendants. If taskkill fails, it ends the command alone.
func Kill(cmd *exec.Cmd) error {
	kill := exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid))
	kill.Env = Environment()
	if err := kill.Run(); err != nil {
		return cmd.Process.Kill()
	}
	return nil
}

// shell passes the line whole, since cmd does not undo the quoting that other programs expect.
// With /S it takes off just the outer pair of quotes.
func shell(ctx context.Context, allowed []string, line string) *exec.Cmd {
	cmd := Command(ctx, allowed, "cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + line + `"`}
	return cmd
}
