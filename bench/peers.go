//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
)

// tinySweep is a grid of runs that do next to nothing.
func tinySweep(runs int) string {
	return fmt.Sprintf(`
set: {workload.jobs: 2, platform.cores: 1}
vary:
  workload.mean_mi: {from: 1, to: %d, step: 1}
  platform.mips: {from: 1, to: 100, step: 1}
`, runs/100)
}

func againstParallel(b *bench) error {
	const peerRuns, runs = 1000, 1_000_000
	header("Sweep", "CPU µs per run", "Wall s", "Peak MB", "Times faster")
	perPeerRun := 0.0
	if _, err := exec.LookPath("parallel"); err != nil {
		row("GNU parallel is not installed", "", "", "", "")
	} else {
		peer, err := b.measure("sh", "-c", fmt.Sprintf("seq %d | parallel --will-cite -j2 true", peerRuns))
		if err != nil {
			return err
		}
		perPeerRun = peer.cpu / peerRuns
		row("GNU parallel, 1000 runs of true", 1e6*perPeerRun, peer.wall, peer.peak, 1.0)
	}
	var walls []float64
	for _, flags := range [][]string{
		{"--no-report", "--workers", "1"}, {"--no-report", "--workers", "2"}, {"--workers", "2"},
	} {
		u, err := b.sweep(tinySweep(runs), flags...)
		if err != nil {
			return err
		}
		walls = append(walls, u.wall)
		row(fmt.Sprint("1M tiny runs ", flags), 1e6*u.cpu/runs, u.wall, u.peak, perPeerRun/(u.cpu/runs))
	}
	fmt.Printf("\nTwo workers are %.2f times as fast as one, on %d cores.\n", walls[0]/walls[1], runtime.NumCPU())
	return nil
}

// againstTextbook runs the Go benchmarks that set a fast heuristic beside its textbook version.
func againstTextbook(b *bench) error {
	cmd := exec.Command("go", "test", "-run", "^$", "-bench", "Textbook", "-benchtime", "1x", "./schedulers/mapping")
	cmd.Dir = b.checkout
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	return cmd.Run()
}
