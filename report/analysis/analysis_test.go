package analysis

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/internal/sweeptest"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
)

// Each job takes 1 s, so the makespans are
//
//	jobs     1  2  4
//	1 core   1  2  4
//	2 cores  1  1  2
const grid = `
set: {workload.mean_mi: 10, platform.mips: 10}
vary: {platform.cores: [1, 2], workload.jobs: [1, 2, 4]}
`

func analyse(t *testing.T, sweep, item string, files ...string) *Analysis {
	t.Helper()
	r := sweeptest.Run(t, sweep+"report: [{"+item+"}]", files...)
	a, err := New(r, r.Items[0])
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func makespans(a *Analysis, show, statistic string) []Measurement {
	return a.Measurements(spec.Measure{Metric: "makespan", Show: show, Statistic: statistic})
}

func near(got, want float64) bool { return math.Abs(got-want) < 1e-6 }

const pooled = `table: T, metric: makespan, rows: platform.cores, over: workload.jobs, baseline: {platform.cores: 1}`

func TestMeasuresOfPooledScenarios(t *testing.T) {
	a := analyse(t, grid, pooled)
	geometric := math.Cbrt(1 * .5 * .5)
	for _, c := range []struct {
		show, statistic string
		want            float64
	}{
		{spec.Value, spec.Mean, 4.0 / 3},
		{spec.Value, "median", 1},
		{spec.Value, "max", 2},
		{spec.Value, spec.Count, 3},
		{spec.Value, spec.Deviation, math.Sqrt(1.0 / 3)},
		{spec.Difference, spec.Mean, -1},
		{spec.Difference, "min", -2},
		{spec.Ratio, spec.Mean, geometric},
		{spec.Change, spec.Mean, 100 * (geometric - 1)},
		{spec.Gain, spec.Mean, 100 * (1 - geometric)},
		{spec.Wins, spec.Mean, 100 * 2.5 / 3},
		{spec.Rank, spec.Mean, (1.5 + 1 + 1) / 3},
		// The log ratios 0, -ln 2 and -ln 2 give t = 2, on 2 degrees of freedom.
		{spec.PValue, spec.Mean, 1 - 2/math.Sqrt(6)},
	} {
		if got := makespans(a, c.show, c.statistic)[1].Value; !near(got, c.want) {
			t.Errorf("%s %s is %v, want %v", c.statistic, c.show, got, c.want)
		}
	}
}

func TestOnlyAComparisonTakesScenariosAsItsSample(t *testing.T) {
	a := analyse(t, grid, pooled)
	if value := makespans(a, spec.Value, spec.Mean)[1]; !math.IsNaN(value.Low) || !value.Best {
		t.Errorf("the value is %+v, want the best, with no interval", value)
	}
	// The differences 0, -1 and -2 have a standard deviation of 1, and t(0.975, 2) is 4.302653.
	half := 4.302653 / math.Sqrt(3)
	differences := makespans(a, spec.Difference, spec.Mean)
	if d := differences[1]; !near(d.Low, -1-half) || !near(d.High, -1+half) || d.Better || !differences[0].IsControl {
		t.Errorf("the differences are %+v", differences)
	}
}

func TestFactorsOfTheBest(t *testing.T) {
	a := analyse(t, grid, "chart: C, kind: profile, metric: makespan, series: platform.cores, over: workload.jobs")
	contest, factors := a.Factors(a.Selection.Cells, "makespan")
	if got := fmt.Sprint(contest.Completed, factors); got != "3 [[1 2 2] [1 1 1]]" {
		t.Errorf("got %s", got)
	}
}

func TestClaimsBecomeChecks(t *testing.T) {
	const moreCores = "less: {platform.cores: 2}, than: {platform.cores: 1}"
	for claim, want := range map[string]string{
		moreCores:                           "fails 2 3 -1",
		moreCores + ", or_equal: true":      "holds 3 3 -1",
		moreCores + ", by: 1.5":             "fails 1 3 -1",
		moreCores + ", over: workload.jobs": "undecided 0 1 -1",
		"less: {platform.cores: 1}, than: 3, over: workload.jobs":   "undecided 0 1 -0.667",
		"increases_with: workload.jobs, where: {platform.cores: 1}": "holds 2 2 1.5",
	} {
		a := analyse(t, grid, "claim: C, metric: makespan, "+claim)
		j := a.Judge(a.Selection.Cells, a.Item.Metrics)
		check := a.ClaimCheck(j, a.Item.Metrics)
		if got := fmt.Sprintf("%s %d %d %.3g", check.Verdict, j.Held, j.Total, check.Simulated); got != want {
			t.Errorf("%s: got %s, want %s", claim, got, want)
		}
	}
}

func TestPublishedValuesBecomeChecks(t *testing.T) {
	a := analyse(t, grid, `table: T, metric: makespan, rows: workload.jobs, where: {platform.cores: 2},
  published: {rows: [{workload.jobs: 2, value: 1}, {workload.jobs: 4, value: 3, because: A slip.}]}`)
	values, err := a.PublishedValues()
	if err != nil || len(values) != 2 {
		t.Fatal(values, err)
	}
	want := results.Check{
		Item: "T", Cell: "workload.jobs=4", Metric: "makespan",
		Published: 3, Simulated: 2, Verdict: results.Differs, Because: "A slip.",
	}
	if got := a.PublishedCheck(values[1]); got != want || values[0].Verdict != results.Match {
		t.Errorf("got %s and %+v", values[0].Verdict, got)
	}
	if got := TallyOf(Unjudged(*a.Item)); got != (Tally{Differ: 2}) {
		t.Errorf("with no runs the verdicts are %+v", got)
	}
}

func TestARunThatRejectsAJobIsNotTheBest(t *testing.T) {
	// One core cannot take the wide job, and so ends after 1 s instead of 6.
	a := analyse(t, "set: {workload.file: jobs.csv, platform.mips: 1}\nvary: {platform.cores: [1, 2]}\n",
		"table: T, metric: makespan, rows: platform.cores, among: platform.cores",
		"jobs.csv", "id,mi,cores\nnarrow,1,1\nwide,5,2\n")
	values := makespans(a, spec.Value, spec.Mean)
	if one := values[0]; one.Value != 1 || one.Best || one.Incomparable != DifferentJobs || !values[1].CanWin() {
		t.Errorf("got %+v", values)
	}
	c := a.Caveats(a.Selection.Cells)
	want := JobCounts{Runs: 2, Jobs: 4, Rejected: Fate{Jobs: 1, Most: 1, Of: 2}}
	if c.JobCounts != want || !slices.Contains(c.Columns(), "rejected") {
		t.Errorf("the caveats are %+v", c)
	}
}

func TestTallyCountsWhatWasNotExpected(t *testing.T) {
	got := TallyOf([]results.Check{
		{Verdict: results.Match}, {Verdict: results.Differs}, {Verdict: results.Holds}, {Verdict: results.Undecided},
		{Verdict: results.Holds, Expected: results.Fails}, {Verdict: results.Fails, Expected: results.Fails},
	})
	want := Tally{Match: 1, Differ: 1, Own: Claims{Hold: 2, Fail: 1, Undecided: 1, Unexpected: 2}}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
