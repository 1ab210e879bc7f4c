package cli_test

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// startForm starts gridsweep serve, which is killed with the test, and returns its address. It
// has a process of its own, since it starts itself again for each run.
func startForm(t *testing.T, temporary string, attributes *syscall.SysProcAttr) (serve *exec.Cmd, address string) {
	serve = exec.CommandContext(t.Context(), "gridsweep", "serve", "--port", "0")
	serve.SysProcAttr = attributes
	serve.Env = append(os.Environ(), "TMPDIR="+temporary)
	printed, err := serve.StdoutPipe()
	if err == nil {
		err = serve.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = serve.Wait() })
	line, _ := bufio.NewReader(printed).ReadString('\n')
	address = strings.TrimSpace(strings.TrimPrefix(line, "The form is at "))
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("serve printed %q", line)
	}
	return serve, address
}
