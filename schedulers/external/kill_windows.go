package external

import (
	"os/exec"
	"strconv"
)

func isolate(*exec.Cmd) {}

func killAll(cmd *exec.Cmd) {
	if cmd.ProcessState == nil { // once it has ended, its number may be another's
		pid := strconv.Itoa(cmd.Process.Pid)
		_ = exec.Command("taskkill", "/T", "/F", "/PID", pid).Run() // fails only if none is left
	}
}
