//go:build unix

package cli_test

import (
	"net/http"
	"net/url"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestServeLeavesNothingWhenItEndsDuringARun(t *testing.T) {
	endless := url.Values{
		"workload.mean_mi": {"1e12"}, "simulator.max_events": {"1e15"},
		"grid.local_load": {"0.5"}, "grid.local_run_time": {"1"},
	}
	// A terminal signals the server's whole process group, which a negative ID stands for.
	for way, end := range map[string]func(id int){
		"Ctrl-C":  func(id int) { _ = syscall.Kill(-id, syscall.SIGINT) },
		`Ctrl-\`:  func(id int) { _ = syscall.Kill(-id, syscall.SIGQUIT) },
		"kill -9": func(id int) { _ = syscall.Kill(id, syscall.SIGKILL) },
		"Ctrl-C again and again": func(id int) {
			for range 200 {
				_ = syscall.Kill(-id, syscall.SIGINT)
				time.Sleep(100 * time.Microsecond)
			}
		},
	} {
		temporary := t.TempDir()
		hasFolder := func() bool {
			left, _ := filepath.Glob(filepath.Join(temporary, "*"))
			return len(left) > 0
		}
		serve, address := startForm(t, temporary, &syscall.SysProcAttr{Setpgid: true})
		answer, err := http.PostForm(address+"run", endless) // which returns at the run's first stage
		if err != nil || !hasFolder() {
			t.Fatalf("no run has started: %v", err)
		}
		defer answer.Body.Close()
		end(serve.Process.Pid)
		if err := serve.Wait(); way == "Ctrl-C" && (err != nil || hasFolder()) {
			t.Errorf("after Ctrl-C the folder is left, or the error is %v", err)
		}
		for deadline := time.Now().Add(time.Minute); hasFolder(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("the folder is left after %s", way)
			}
		}
	}
}
