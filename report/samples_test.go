package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/runner/results"
)

// halfWidth returns that of a cell's interval.
func halfWidth(t *testing.T, c page.Cell) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(c.Exact, 64)
	must(t, err)
	high, err := strconv.ParseFloat(c.ExactHigh, 64)
	must(t, err)
	return high - value
}

// instances are files of 1, 2, 3 and 6 jobs. On them the scheduler "steep" scores 2 and 1 less
// than "flat", the same, and 3 more.
func instances(t *testing.T, set, vary, over string) *trial {
	var files []string
	for _, jobs := range []int{1, 2, 3, 6} {
		files = append(files, fmt.Sprintf("%d.csv", jobs), "runtime\n"+strings.Repeat("1\n", jobs))
	}
	return run(t, fmt.Sprintf(`
replications: 50
set: {scheduler.name: a, %s}
vary:
  workload.file: "*.csv"
  who: {cases: {flat: {set: {scheduler.base: 3.1}}, steep: {set: {scheduler.slope: 1}}}}
  %s
report:
  - {table: T, metric: score, rows: who, over: [workload.file, %[3]s], baseline: flat, show: [difference, p]}
  - {claim: C, metric: score, less: {who: steep}, than: {who: flat}, over: [workload.file, %[3]s]}
`, set, vary, over), files...)
}

func TestPooledInstancesAreTheSample(t *testing.T) {
	const studentWith3 = 3.182446305284263
	want := studentWith3 * stat.StdDev([]float64{1, 2, 3, 6}, nil) / 2
	for why, tr := range map[string]*trial{
		"single runs":                      instances(t, "", "", ""),
		"replications add no instances":    instances(t, "scheduler.own: 1e-9", "", ""),
		"nor do the settings of each file": instances(t, "", "platform.cores: [1, 2, 3]", "platform.cores"),
	} {
		if half := halfWidth(t, tr.cell("T", "steep", "Difference")); math.Abs(half-want) > 1e-6 {
			t.Errorf("%s: the interval is ±%v, want ±%v", why, half, want)
		}
		equal(t, why, tr.checks[0].Verdict, results.Undecided)
		// SciPy's ttest_1samp of log([1, 2, 3, 6] / 3.1).
		equal(t, why+": p", tr.cell("T", "steep", "p").Text, "0.575")
		equal(t, why+": the claim's p", tr.item("C").Table.Rows[0].Cells[6].Text, "0.575")
		mentions(t, why, tr.item("T").Notes[0], "take the values of workload file as a sample")
	}
}

func TestARunCountsOnceInASample(t *testing.T) {
	tr := run(t, `
record: [jobs]
vary:
  workload.jobs: [1, 2, 6]
  who:
    cases:
      flat: {set: {scheduler: {name: a, base: 4}}}
      steep: {set: {scheduler: {name: a, slope: 1}}}
      tuned: {set: {scheduler.name: b}, vary: {scheduler.knob: [1, 2, 3, 4]}}
report:
  - {table: T, metric: score, rows: who, over: [workload.jobs, scheduler.knob], baseline: flat, show: difference}
  - {table: J, scope: job, metric: wait, rows: who, over: job, where: {workload.jobs: 6, who: [flat, steep]},
     baseline: flat}
`)
	const studentWith2 = 4.302652729911275
	want := studentWith2 * stat.StdDev([]float64{1, 2, 6}, nil) / math.Sqrt(3)
	if half := halfWidth(t, tr.cell("T", "steep", "Score minus that of flat")); math.Abs(half-want) > 1e-6 {
		t.Errorf("the interval is ±%v, want ±%v", half, want)
	}
	mentions(t, "the jobs of one run", tr.item("J").Notes[0], "no interval")
}

func TestResampledWeeksAreTheSample(t *testing.T) {
	// Each week has one job, so a replication's computing time is the sum of the run times that it drew.
	const log = "submit,runtime\n0,100\n604800,200\n1209600,600\n1814400,1\n"
	for _, weeks := range []float64{3, 12} {
		tr := run(t, fmt.Sprintf("replications: 1500\nset: {workload: {file: log.csv, weeks: %v}}\n", weeks)+
			"report: [{table: T, metric: compute_time}]", "log.csv", log)
		const studentWith2 = 4.302652729911275
		want := weeks * studentWith2 * stat.StdDev([]float64{100, 200, 600}, nil) / math.Sqrt(3)
		if half := halfWidth(t, tr.item("T").Table.Rows[0].Cells[0]); math.Abs(half/want-1) > 0.05 {
			t.Errorf("drawing %v weeks, the interval is ±%v, want that of three weeks, ±%v", weeks, half, want)
		}
		mentions(t, "caption", tr.item("T").Notes[0], "the same 3 weeks")
	}
}

func TestCaptionsCountTheValuesThatWereUsed(t *testing.T) {
	tr := run(t, `
replications: 10
set: {workload.jobs: 1, scheduler: {name: a, luck: 0.5}}
vary: {scheduler.refuse: [0, 1], platform.cores: [1, 2, 3]}
exclude: [{scheduler.refuse: 1, platform.cores: 3}]
report:
  - {table: T, metric: [makespan, finished], rows: scheduler.refuse, over: platform.cores}
  - {claim: C, metric: makespan, less: {scheduler.refuse: 1}, than: 1e9, where: {platform.cores: 1}}
`)
	ran := 10 - tr.cell("T", "1", "Finished").Caveat.Unfinished/2
	mentions(t, "table", tr.item("T").Notes[0], fmt.Sprintf("Means of %d to 10 replications", ran),
		"cores (2 to 3 values)")
	mentions(t, "claim", tr.item("C").Notes[0], fmt.Sprintf("interval of %d replications", ran))
}

func TestOrEqualIsNoWayAroundTheInterval(t *testing.T) {
	tr := run(t, contenders+"  - {claim: C, metric: score, less: {who: one}, than: {who: rising}, or_equal: true, "+
		"over: workload.jobs, where: {workload.jobs: [4, 8]}}")
	equal(t, "two wins of very different size", tr.checks[0].Verdict, results.Undecided)
}

// repeatedDetails has runs that record one name several times: as 1, 2 and 5 times their score.
const repeatedDetails = `
replications: 3
set: {scheduler: {name: a, notes: 3}}
vary: {who: {cases: {steady: {set: {scheduler.base: 600}}, noisy: {set: {scheduler: {base: 900, own: 60, notes: 2}}}}}}
report:
  - {table: T, scope: resource, metric: tick, unit: min, rows: [who, resource],
     statistic: [mean, min, max, count, sd, median]}
  - {table: B, scope: resource, metric: tick, rows: [who, resource], baseline: steady, statistic: [mean, max]}
  - {chart: E, kind: ecdf, scope: resource, metric: tick, series: who}
  - {table: nothing but text, scope: step, metric: word, rows: [step, who]}
`

func TestEveryDetailOfOneNameCounts(t *testing.T) {
	tr := run(t, repeatedDetails)
	var got []string
	for _, cell := range tr.item("T").Table.Rows[0].Cells[:4] {
		got = append(got, fmt.Sprintf("%.5s%s", cell.Exact, cell.Low))
	}
	equal(t, "mean, least, greatest and count", strings.Join(got, " "), "26.66 10 50 3")
	equal(t, "count over replications", tr.item("T").Table.Rows[1].Cells[3].Text, "6")
	equal(t, "text", tr.cell("nothing but text", "steady", "Word").Text, "x; y; z")
}
