package subprocess

import (
	"os/exec"
	"strconv"
)

func isolate(*exec.Cmd) {}

// Kill ends a started command and its descendants.
func Kill(cmd *exec.Cmd) error {
	kill := exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid))
	kill.Env = Environment()
	if kill.Run() != nil {
		return cmd.Process.Kill()
	}
	return nil
}
