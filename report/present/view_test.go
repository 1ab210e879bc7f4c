package present

import (
	"fmt"
	"testing"

	"github.com/gridsweep/gridsweep/internal/sweeptest"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/report/page"
)

// Each job takes 1 s: on one core 2 and 4 jobs take 2 and 4 s, and on two cores half of that.
const grid = `
record: [jobs]
set: {workload.mean_mi: 10, platform.mips: 10}
vary: {platform.cores: [1, 2], workload.jobs: [2, 4]}
`

func analyse(t *testing.T, sweep, item string) *analysis.Analysis {
	t.Helper()
	r := sweeptest.Run(t, sweep+"report: [{"+item+"}]")
	a, err := analysis.New(r, r.Items[0])
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func shown(t *testing.T, sweep, item string) []page.Item {
	t.Helper()
	items, err := Items(analyse(t, sweep, item))
	if err != nil {
		t.Fatal(err)
	}
	return items
}

func expect(t *testing.T, want string, got ...any) {
	t.Helper()
	if text := fmt.Sprintln(got...); text != want+"\n" {
		t.Errorf("got  %swant %s", text, want)
	}
}

func TestATableNamesItsAxesAndValues(t *testing.T) {
	table := shown(t, grid, `table: T, metric: makespan, rows: workload.jobs, columns: platform.cores, digits: 1,
  labels: {platform.cores: Width}, value_labels: {workload.jobs: {2: few}}`)[0].Table
	expect(t, "[Jobs] [Width 1] [Width 2]", table.RowAxes, table.Columns[0].Labels, table.Columns[1].Labels)
	for i, want := range []string{"[few] 2.0 1.0", "[4] 4.0 2.0"} {
		row := table.Rows[i]
		expect(t, want, row.Labels, row.Cells[0].Text, row.Cells[1].Text)
	}
}

func TestAClaimIsWordedForEachRepeat(t *testing.T) {
	const claim = `claim: C, metric: makespan, each: workload.jobs, text: Once.,
  less: {platform.cores: 2}, than: {platform.cores: 1}, by: 1.5`
	items := shown(t, grid, claim)
	judged := items[0].Claim
	expect(t, "1 C Once. holds in 1 of 2 cases", len(items), items[0].Title, items[0].Text, judged.Outcome)
	expect(t, "jobs = 2 does not hold", judged.Verdicts[0].Name, judged.Verdicts[0].Outcome)
	expect(t, "jobs = 4 holds", judged.Verdicts[1].Name, judged.Verdicts[1].Outcome)
	const statement = "Tested as lower makespan for cores = 2 than for cores = 1, by more than 1.5 s."
	expect(t, statement+" 50% lower, or 2 s lower.", judged.Statement, judged.Verdicts[1].Effect)
	checks, err := Checks(analyse(t, grid, claim))
	expect(t, "<nil> C: jobs = 2 Makespan: 50% lower, or 1 s lower.", err, checks[0].Item, checks[0].Because)
}

func TestAGanttChartHasTheRecordedCores(t *testing.T) {
	const sweep = "record: [jobs]\nset: {workload.jobs: 4, platform: {resources: 2, cores: 2}}\n"
	var cores []chart.CoreRange
	for _, job := range shown(t, sweep, "chart: G, kind: gantt")[0].Chart.Panels[0].Schedule.Jobs {
		cores = append(cores, job.Allocation...)
	}
	expect(t, "[{0 1} {2 3} {1 2} {3 4}]", cores)
}

func TestAllocationsAreReadAsRanges(t *testing.T) {
	for text, want := range map[string]string{"0-3 7": "[{0 4} {7 8}]", "": "[]", "1 x": "[]", "3-1": "[]"} {
		expect(t, want, allocation(text))
	}
}

func TestABundleIsDrawnAsOneJob(t *testing.T) {
	s := newScheduleReader()
	s.add(chart.Job{Name: "a", Submit: 1, Start: 1, End: 2, Finish: 5}, "1")
	s.add(chart.Job{Name: "b", Start: 1, End: 9}, "")
	s.add(chart.Job{Name: "c", Start: 2, End: 4, Finish: 5}, "1")
	s.add(chart.Job{Name: "d"}, "2")
	expect(t, fmt.Sprint([]chart.Job{
		{Name: "2 jobs", Bundled: true, Bundle: "1", Start: 1, End: 4, Finish: 5},
		{Name: "b", Start: 1, End: 9}, {Name: "d"},
	}), s.finish().Jobs)
}

func TestKeysInWords(t *testing.T) {
	for key, want := range map[string]string{
		"workload.mean_mi": "mean MI", "scheduler.name": "scheduler", "platform.scale": "platform scale", "who": "who",
		"platform.first": "resources used", "workload.skip": "jobs skipped",
	} {
		expect(t, want, KeyInWords(key))
	}
}

func TestCaveatsInWords(t *testing.T) {
	c := analysis.Caveats{Unsent: analysis.Saving{Runs: 1, Amount: 2500, Schedulers: []string{"a"}, Undeclared: true}}
	c.Runs, c.Jobs = 1, 1200
	c.Rejected.Jobs, c.Failed.Jobs = 1, 2
	remarks := remarksOn(c)
	expect(t, "¶ 1 of 1,200 jobs was rejected and 2 failed.", remarks[0].Sign, remarks[0].Text)
	expect(t, "The scheduler a sent 2.5 kB less than the workload says, without declaring it.", remarks[1].Text)
	expect(t, "3 of 1,200 unfinished", unfinishedInBrief(c))
}
