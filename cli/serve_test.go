package cli_test

import (
	"bufio"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// startForm starts gridsweep serve, which is killed with the test, and returns its address. It
// has a process of its own, since it starts itself again for each run.
func startForm(t *testing.T, temporary string) (serve *exec.Cmd, address string) {
	serve = exec.CommandContext(t.Context(), "gridsweep", "serve", "--port", "0")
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

func TestServeLeavesNothingWhenItEndsDuringARun(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send Ctrl-C to one process")
	}
	endless := url.Values{
		"workload.mean_mi": {"1e12"}, "simulator.max_events": {"1e15"},
		"grid.local_load": {"0.5"}, "grid.local_run_time": {"1"},
	}
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		temporary := t.TempDir()
		hasFolder := func() bool {
			left, _ := filepath.Glob(filepath.Join(temporary, "*"))
			return len(left) > 0
		}
		serve, address := startForm(t, temporary)
		answer, err := http.PostForm(address+"run", endless) // which returns at the run's first stage
		if err != nil || !hasFolder() {
			t.Fatalf("no run has started: %v", err)
		}
		defer answer.Body.Close()
		if err := serve.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if err := serve.Wait(); signal == os.Interrupt && (err != nil || hasFolder()) {
			t.Errorf("after Ctrl-C the folder is left, or the error is %v", err)
		}
		for deadline := time.Now().Add(time.Minute); hasFolder(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the folder is left after %v", signal)
			}
		}
	}
}
