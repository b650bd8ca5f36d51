package subprocess

import (
	"os/exec"
	"strconv"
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
