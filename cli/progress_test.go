package cli

import (
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/runner/execute"
)

func TestProgressLine(t *testing.T) {
	for want, p := range map[string]execute.Progress{
		"[--------------------] 0/8": {Total: 8},
		"[#####---------------] 2/8, 0.05 runs/s, 2m0s left, 1 failed": {
			Done: 2, Failed: 1, Total: 8, Elapsed: 40 * time.Second,
		},
		"[##########----------] 50000/100000, 25000 runs/s, 2s left": {
			Done: 50_000, Total: 100_000, Elapsed: 2 * time.Second,
		},
	} {
		if got := progressLine(p); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
