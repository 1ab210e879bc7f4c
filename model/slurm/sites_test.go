package slurm_test

import (
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/model"
)

func TestTheMicroClusterReplaysMostOfItsWait(t *testing.T) {
	ratio, correlation := fidelity(t, replayFiles(t, map[string]string{
		"workload.file":       testenv.Shared(t, "data/traces/sacct-micro-cluster.txt"),
		"platform.slurm_conf": testenv.Shared(t, "data/clusters/micro-cluster.slurm.conf"),
	}, map[string]any{}))
	if t.Logf("%.2f of the recorded mean wait, correlation %.2f", ratio, correlation); ratio < 0.8 || ratio > 1.25 {
		t.Error("that is too far off")
	}
}

func TestShortcutsChangeNothingOnARealWeek(t *testing.T) {
	scheduleUnder := func(policy string) *model.Schedule {
		return replayFiles(t, map[string]string{
			"workload.file":       testenv.Shared(t, "data/clusters/ubhpc-week.csv.gz"),
			"platform.slurm_conf": testenv.Shared(t, "data/clusters/ubhpc.slurm.conf"),
		}, map[string]any{"platform.policy": policy, "workload.first": int64(6000)}).Schedule
	}
	fast, plain := scheduleUnder(model.Slurm), scheduleUnder("plain-slurm")
	for job, start := range fast.Start {
		if start != plain.Start[job] || !slices.Equal(fast.Allocations.Of(job), plain.Allocations.Of(job)) {
			t.Fatalf("job %d starts at %v, but by the plain rule at %v or on other cores", job, start, plain.Start[job])
		}
	}
}
