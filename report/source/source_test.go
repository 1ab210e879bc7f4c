package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/sweeptest"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/runner/results"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t *testing.T, what string, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("%s: got %v, want %s", what, got, want)
	}
}

// simulate runs two jobs at 10 MIPS, on one core and on two.
func simulate(t *testing.T) *source.Results {
	t.Helper()
	const jobs = "id,mi,user\nb,100,ann\na,50,bob\n"
	const text = `
record: [jobs, details, scheduler_time]
set: {workload.file: jobs.csv, platform: {mips: 10, resources: 1}}
vary: {platform.cores: [1, 2]}
`
	return sweeptest.Run(t, text, "jobs.csv", jobs)
}

func labels(rows *source.Rows, axis string) (labels []string) {
	for _, row := range rows.All() {
		labels = append(labels, rows.Axis(axis).Value(row))
	}
	return labels
}

func TestRunsHaveAxesAndMetrics(t *testing.T) {
	r := simulate(t)
	equal(t, "cores", labels(r.Runs, "platform.cores"), "[1 2]")
	equal(t, "makespans", r.Runs.Numbers("makespan"), "[15 10]")
	equal(t, "an unknown metric", r.Runs.Numbers("absent"), "[NaN NaN]")
	equal(t, "a metric that no run has", r.Recorded("unfinished_digest") == nil, "true")
	equal(t, "status", r.Status(1), results.OK)
	times := r.Runs.Numbers("scheduler_time")
	if !(times[0] >= 0 && times[1] >= 0) {
		t.Errorf("the scheduler took %v", times)
	}
	must(t, r.Err())
}

func TestJobsInheritTheAxesOfTheirRuns(t *testing.T) {
	rows, err := simulate(t).Rows(param.PerJob, []string{"wait", "finish_time"}, nil)
	must(t, err)
	equal(t, "jobs", labels(rows, "job"), "[b a b a]")
	equal(t, "cores", labels(rows, "platform.cores"), "[1 1 2 2]")
	equal(t, "waits", rows.Numbers("wait"), "[0 10 0 0]")
	equal(t, "finishes", rows.Numbers("finish_time"), "[10 15 10 5]")
	equal(t, "the last row's run", rows.RunOf(3), "1")
}

func TestFilterLimitsTheRunsThatAreRead(t *testing.T) {
	rows, err := simulate(t).Rows(param.PerJob, []string{"turnaround"}, frame.Is("platform.cores", "2"))
	must(t, err)
	equal(t, "runs", rows.Run, "[1 1]")
	equal(t, "turnarounds", rows.Numbers("turnaround"), "[10 5]")
}

func TestDetailsMakeARowForEachName(t *testing.T) {
	rows, err := simulate(t).Rows(param.PerUser, []string{"mean_wait"}, nil)
	must(t, err)
	equal(t, "users", labels(rows, "user"), "[ann bob ann bob]")
	equal(t, "waits", rows.Numbers("mean_wait"), "[0 10 0 0]")
}

func TestDamagedTableIsAnErrorAndAnEmptyColumn(t *testing.T) {
	r := simulate(t)
	must(t, os.Truncate(filepath.Join(r.Dir, results.RunsFile), 100))
	equal(t, "makespans", r.Runs.Numbers("makespan"), "[NaN NaN]")
	if err := r.Err(); err == nil || !strings.Contains(err.Error(), "the table is damaged") {
		t.Errorf("got %v", err)
	}
}
