package execute_test

import (
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridsweep/gridsweep/runner/execute"
	"github.com/gridsweep/gridsweep/runner/results"
)

func TestTablesHoldWhatWasSimulated(t *testing.T) {
	l := newLab(t, `
record: [jobs]
set: {workload.file: jobs.csv, platform: {cores: 2, mips: 10, price: 1}}
vary: {scheduler.name: [round-robin, probe], scheduler.level: [7]}`)
	l.write("jobs.csv", "id,mi,limit,user\na,100,,ann\nb,100,,\nc,100,4,bob\n")
	l.run(2, execute.Options{})
	for name, want := range map[string][]any{
		"scheduler_name": {"round-robin", "probe"}, "scheduler_level": {nil, int64(7)}, "level_seen": {nil, int64(7)},
		"workload_file": {"jobs.csv", "jobs.csv"}, "makespan": {14.0, 14.0}, "finished": {int64(2), int64(2)},
		"status": {"ok", "ok"}, "error": {nil, nil}, "seed": {nil, nil},
	} {
		if got := l.column(name); !slices.Equal(got, want) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	for name, want := range map[string][]any{
		"job_id": {"a", "b", "c"}, "starting_time": {0.0, 0.0, 10.0}, "end_time": {10.0, 10.0, 14.0},
		"allocated_resources": {"0", "1", "0"}, "user": {"ann", nil, "bob"}, "requested_time": {nil, nil, 4.0},
		"cost": {10.0, 10.0, 4.0}, "final_state": {"finished", "finished", "killed"}, "bundle": {nil, nil, nil},
		"parity": {int64(0), int64(1), int64(0)},
	} {
		if got := l.cells(results.JobsFolder, l.column("run_id")[1], name); !slices.Equal(got, want) {
			t.Errorf("the jobs' %s is %v, want %v", name, got, want)
		}
	}
}

func TestEveryRunHasItsJobsDetailsAndTimingOnce(t *testing.T) {
	l := newLab(t, mixed)
	if summary := l.run(mixedDistinct, execute.Options{}); summary.Runs != mixedRuns {
		t.Fatalf("%+v", summary)
	}
	sizes, makespans := l.column("workload_jobs"), l.column("makespan")
	for row, id := range l.column("run_id") {
		finishes := floats(l.cells(results.JobsFolder, id, "finish_time"))
		span := slices.Max(finishes) - slices.Min(floats(l.cells(results.JobsFolder, id, "submission_time")))
		if int64(len(finishes)) != sizes[row] || span != makespans[row] {
			t.Errorf("row %d has %d jobs over %v s, want %v over %v",
				row, len(finishes), span, sizes[row], makespans[row])
		}
		if scopes := l.cells(results.DetailsFile, id, "scope"); !slices.Contains(scopes, "resource") {
			t.Errorf("row %d has details of %v", row, scopes)
		}
	}
	times := floats(l.cells(results.TimingsFile, "", "cpu_time"))
	if len(times) != mixedDistinct || slices.Min(times) < 0 {
		t.Errorf("the runs took %v", times)
	}
}

func TestLostAttemptsAddUpToTheRunsMetrics(t *testing.T) {
	l := newLab(t, "record: [jobs]\n"+
		"set: {workload.jobs: 50, platform.resources: 3, grid: {mean_uptime: 30, mean_downtime: 5}}")
	l.run(1, execute.Options{})
	lost, work := floats(l.cells(results.LostAttemptsFile, "", "core_seconds")), 0.0
	for _, seconds := range lost {
		work += seconds
	}
	attempts, lostWork := l.column("lost_attempts")[0], l.column("lost_work")[0].(float64)
	if len(lost) == 0 || int64(len(lost)) != attempts || math.Abs(work-lostWork) > 1e-9 {
		t.Errorf("%d attempts lost %v core-seconds; the run says %v and %v", len(lost), work, attempts, lostWork)
	}
}

func TestTimingsCountComputingAndNotWaiting(t *testing.T) {
	l := newLab(t, "record: [scheduler_time]\nset: {workload.jobs: 1, scheduler: {name: probe, pause: 0.3}}")
	l.run(1, execute.Options{})
	for _, name := range []string{"cpu_time", "scheduler_time"} {
		if seconds := floats(l.cells(results.TimingsFile, "", name))[0]; seconds < 0 || seconds > 0.15 {
			t.Errorf("a run that slept has a %s of %v", name, seconds)
		}
	}
}

func TestWorkerCountChangesNoByte(t *testing.T) {
	const wide = "replications: 2\nset: {workload: {jobs: 1, deviation: 0.5}}\n" +
		"vary: {workload.mean_mi: {from: 1, to: 17000, step: 1}}"
	for _, text := range []string{mixed, wide} {
		l := newLab(t, text)
		_, err := l.try(t.Context(), execute.Options{Workers: 7})
		must(t, err)
		sameFiles(t, tables(t, l.dir()), reference(t, text))
	}
}

func TestMergedShardsEqualOneRun(t *testing.T) {
	l := newLab(t, mixed)
	library, s := l.load("sweep.yaml")
	o := execute.Options{Dir: l.dir()}
	done := make(chan int)
	for _, index := range []int{1, 2, 4} {
		go func() {
			progress, err := execute.RunShard(t.Context(), library, s, o, execute.Shard{Index: index, Count: 4})
			if err != nil {
				t.Error(err)
			}
			done <- progress.Done
		}()
	}
	simulated := <-done + <-done + <-done
	_, err := execute.Merge(t.Context(), library, s, o)
	missing, _ := errors.AsType[*execute.Missing](err)
	if missing == nil || missing.Runs() != mixedDistinct-simulated || !slices.Equal(missing.Shards(4), []int{3}) {
		t.Fatalf("after %d runs, merging gave %v", simulated, err)
	}
	_, err = execute.RunShard(t.Context(), library, s, o, execute.Shard{Index: 3, Count: 4})
	must(t, err)
	_, err = execute.Merge(t.Context(), library, s, o)
	must(t, err)
	sameFiles(t, tables(t, l.dir()), reference(t, mixed))
}

func TestParseShard(t *testing.T) {
	for text, valid := range map[string]bool{
		"1/4": true, "0/4": true, "4/4": true, "5/4": false, "-1/4": false, "0/0": false, "2": false, "a/b": false,
	} {
		if _, err := execute.ParseShard(text); (err == nil) != valid {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// All the slow runs lie together, and each waits until the others have started.
func TestSlowRunsSpreadOverTheWorkers(t *testing.T) {
	const workers = 4
	l := newLab(t, "set: {scheduler.name: probe, workload.jobs: 1}\n"+
		"vary: {scheduler.level: {from: 1, to: 400, step: 1}}")
	arrived, all := make(chan bool, workers), make(chan bool)
	l.onStart = func(level int) error {
		if level <= 50 || level > 50+workers {
			return nil
		}
		arrived <- true
		if len(arrived) == workers {
			for range workers - 1 {
				all <- true
			}
			return nil
		}
		select {
		case <-all:
			return nil
		case <-time.After(20 * time.Second):
			return errors.New("a worker was idle while a run waited")
		}
	}
	if summary := l.run(400, execute.Options{Workers: workers}); summary.Failed > 0 || l.started.Load() != 400 {
		t.Fatalf("%d started: %+v", l.started.Load(), summary)
	}
}

func TestInapplicableRunsAreRowsUnlessAllAre(t *testing.T) {
	const parallel = "set: {workload: {jobs: 30, max_cores: 4}, platform.cores: 4}\n"
	l := newLab(t, parallel+"vary: {scheduler.name: [round-robin, probe]}")
	summary := l.run(2, execute.Options{})
	if summary.NotApplicable != 1 || summary.Failed != 0 ||
		l.column("status")[1] != results.NotApplicable || l.column("makespan")[1] != nil {
		t.Errorf("%+v, %v", summary, l.column("status"))
	}
	l.write("sweep.yaml", parallel+"vary: {scheduler.name: [probe]}")
	_, err := l.try(t.Context(), execute.Options{})
	refused(t, err, "no run is applicable: probe does not handle parallel jobs")
}

func TestBadInputTouchesNothing(t *testing.T) {
	l := newLab(t, "vary: {workload.file: [good.csv, first.csv, second.csv]}")
	l.write("good.csv", "mi\n1\n")
	l.write("first.csv", "mi\n1\n-1\n")
	l.write("second.csv", "mi\n-1\n")
	_, err := l.try(t.Context(), execute.Options{Workers: 3})
	refused(t, err, "first.csv:3")
	if _, err := os.Stat(l.path("out")); err == nil {
		t.Error("the output folder was made")
	}
}

func TestPlanCountsAndEstimatesWithoutWriting(t *testing.T) {
	l := newLab(t, mixed)
	library, s := l.load("sweep.yaml")
	before, err := execute.Plan(t.Context(), library, s, execute.Options{Dir: l.dir()})
	must(t, err)
	if _, err := os.Stat(l.path("out")); err == nil {
		t.Error("the output folder was made")
	}
	l.run(mixedDistinct, execute.Options{})
	var disk int64
	isNoJobFile := func(path string) bool { return !strings.HasPrefix(path, ".store/jobs") }
	for _, data := range contents(t, l.dir(), isNoJobFile) {
		disk += int64(len(data))
	}
	if before.Runs != mixedRuns || before.Distinct != mixedDistinct || before.Stored != 0 || before.Sampled == 0 {
		t.Errorf("before: %+v", before)
	}
	if before.Sampled == mixedDistinct && (before.Disk < disk/2 || before.Disk > 2*disk) {
		t.Errorf("estimated %d bytes, and wrote %d", before.Disk, disk)
	}
	after, err := execute.Plan(t.Context(), library, s, execute.Options{Dir: l.dir()})
	if err != nil || after.Stored != mixedDistinct || after.CPU != 0 || after.Disk != 0 {
		t.Errorf("after: %+v, %v", after, err)
	}
}

func TestRepeatsAreFoundInAGridThatWorkersShare(t *testing.T) {
	l := newLab(t, `
set: {workload.jobs: 1}
studies:
  a: {vary: {workload.mean_mi: {from: 1, to: 10000, step: 1}}}
  b: {vary: {workload.mean_mi: {from: 5001, to: 15000, step: 1}}}`)
	library, s := l.load("sweep.yaml")
	estimate, err := execute.Plan(t.Context(), library, s, execute.Options{Dir: l.dir(), Workers: 3})
	must(t, err)
	if estimate.Runs != 20000 || estimate.Distinct != 15000 {
		t.Errorf("%+v", estimate)
	}
}
