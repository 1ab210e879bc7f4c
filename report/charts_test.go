package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/sweeptest"
	"github.com/gridsweep/gridsweep/model"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/report/spec"
)

func plotted(series []chart.Series) string {
	var lines []string
	for _, s := range series {
		line := s.Name + ":"
		for _, p := range s.Points {
			line += fmt.Sprintf(" %g,%g%s", p.X, p.Y, p.Label)
		}
		for _, b := range s.Boxes {
			line += fmt.Sprint(" ", b)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestChartData(t *testing.T) {
	tr := run(t, `
record: [jobs]
set: {workload.mean_mi: 10, platform: {cores: 1, mips: 10}}
vary:
  who: {cases: {flat: {set: {scheduler: {name: a, base: 4}}}, steep: {set: {scheduler: {name: b, slope: 1}}}}}
  workload.jobs: [8, 2]
report:
  - {chart: line, metric: score, x: workload.jobs, series: who, log: x}
  - {chart: bar, metric: score, x: who, series: workload.jobs}
  - {chart: stack, metric: [score, makespan], x: who, where: {workload.jobs: 2}, stack: true}
  - {chart: ratio, metric: score, x: workload.jobs, baseline: {who: flat}}
  - {chart: box, kind: box, scope: job, metric: turnaround, x: workload.jobs, where: {who: flat}}
  - {chart: ecdf, kind: ecdf, metric: score, series: who, over: workload.jobs, marks: {Printed: 5}}
  - {chart: scatter, kind: scatter, metric: [makespan, score], series: who, points: workload.jobs}
  - {chart: profile, kind: profile, metric: score, series: who, over: workload.jobs}
  - {chart: jobs, kind: bar, scope: job, metric: wait, x: job, where: {who: flat, workload.jobs: 2}}
  - {chart: heatmap, kind: heatmap, metric: score, x: workload.jobs, y: who}
  - {chart: panels, metric: [score, makespan], x: workload.jobs, series: who}
  - {chart: gantt, kind: gantt, where: {who: flat}, each: workload.jobs}
`)
	for title, want := range map[string]string{
		"line":    "flat: 2,4 8,4; steep: 2,2 8,8",
		"bar":     "2: 0,4 1,2; 8: 0,4 1,8",
		"stack":   "Score: 0,4 1,2; Makespan (s): 0,2 1,2",
		"ratio":   ": 2,0.5 8,2",
		"box":     ": {0 1 1 1 2 2} {1 1 2 4 6 8}",
		"ecdf":    "flat: 4,1; steep: 2,0.5 8,1",
		"scatter": "flat: 2,4jobs = 2 8,4jobs = 8; steep: 2,2jobs = 2 8,8jobs = 8",
		"profile": "flat: 1,0.5 2,1; steep: 1,0.5 2,1",
		"jobs":    ": 0,0 1,1",
	} {
		equal(t, title, plotted(tr.item(title).Chart.Panels[0].Series), want)
	}
	equal(t, "heatmap", fmt.Sprint(tr.item("heatmap").Chart.Panels[0].Cells), "[{0 0 4} {0 1 2} {1 0 4} {1 1 8}]")
	equal(t, "a name in a tip", tr.item("bar").Chart.Panels[0].Series[0].FullName, "jobs = 2")
	equal(t, "second panel", tr.item("panels").Chart.Panels[1].Y.Label, "Makespan (s)")
	notes := tr.item("ecdf").Notes
	if !slices.Contains(notes, "Printed (5) is reached by 1 of 4 values: 50% with steep.") {
		t.Errorf("the notes do not place the mark: %q", notes)
	}
	jobs := tr.item("gantt: jobs = 2").Chart.Panels[0].Schedule.Jobs
	equal(t, "gantt", fmt.Sprint(len(jobs), jobs[1].Start, jobs[1].End), "2 1 2")
}

func TestTreeHasItsPushes(t *testing.T) {
	tr := run(t, `
record: [details]
set: {scheduler.name: push-pull, platform.file: tree.csv}
report: [{chart: T, kind: tree}, {chart: Pulls, kind: tree, from: Master, to: children}]
`, "tree.csv", "name,mips,parent\nroot,1,\nmid,2,root\nleaf,4,mid\n")
	panel := tr.item("T").Chart.Panels[0]
	equal(t, "nodes", fmt.Sprint(panel.Nodes), "[{root  1 × 1 MIPS} {mid root 1 × 2 MIPS} {leaf mid 1 × 4 MIPS}]")
	equal(t, "moves", fmt.Sprint(panel.Moves), "[{1 leaf mid 6 MIPS} {2 mid root 7 MIPS}]")
	pulls := tr.item("Pulls").Chart.Panels[0].Moves
	equal(t, "moves between other outputs", fmt.Sprint(pulls), "[{1 mid leaf 6 MIPS} {2 root mid 7 MIPS}]")
}

func TestASchedulerHasOneHueOnEveryPage(t *testing.T) {
	hues := func(vary string) (first, second int) {
		series := run(t, "vary: {workload.jobs: [1, 2], "+vary+"}").item("Effect of jobs").Chart.Panels[0].Series
		return series[0].Hue, series[1].Hue
	}
	olb, mct := hues("scheduler.name: [olb, mct]")
	named, other := hues(`who: {cases: {
  Best: {set: {scheduler.name: mct, network.model: none}}, Other: {set: {scheduler.name: met}}}}`)
	if mct == 0 || named != mct || other == mct || other == olb {
		t.Errorf("mct has the hues %d and %d, olb %d and met %d", mct, named, olb, other)
	}
	bars := run(t, "vary: {scheduler.name: [mct, olb]}").item("Side by side").Chart
	equal(t, "hues of the bars", fmt.Sprint(bars.X.Hues), fmt.Sprint([]int{mct, olb}))
}

func TestALostAttemptIsNotAWaitAtTheBroker(t *testing.T) {
	tr := run(t, `
record: [jobs]
set: {workload: {jobs: 1, mean_mi: 10}, platform: {cores: 1, mips: 1}, grid.changes: c.csv}`,
		"c.csv", "time,resource,event\n4,0,fail\n6,0,join\n")
	jobs := tr.item("Schedule").Chart.Panels[0].Schedule.Jobs
	equal(t, "lost attempt", fmt.Sprint(jobs[0].Start, jobs[0].End, jobs[0].Ending == chart.Lost), "0 4 true")
	equal(t, "wait before the next", fmt.Sprint(jobs[1].Submit, jobs[1].Dispatch), "4 6")
}

// hasty keeps its jobs at the broker for a second. It then sends the first to two resources, and the second to one.
type hasty struct{}

func (hasty) Decide(g *model.Grid, events []model.Event) error {
	for _, e := range events {
		switch {
		case e.Kind == model.Timer:
			g.Send(0, 0)
			g.Copy(0, 1)
		case e.Kind != model.Ready:
		case e.Job == 0:
			g.WakeAt(1)
		default:
			g.Send(e.Job, 0)
		}
	}
	return nil
}

// shortestFirst lets a job take the cores of a longer one.
type shortestFirst struct{}

func (shortestFirst) Schedule(c model.Cluster) {
	for waiting := range c.Queue() {
		for _, running := range c.Running() {
			if c.Attempt(waiting).Estimate < c.Attempt(running).Estimate {
				c.Preempt(running)
			}
		}
		if c.Fits(waiting) {
			c.Start(waiting)
		}
	}
}

func TestAGanttChartTellsCancelledAndPreemptedAttemptsFromFailures(t *testing.T) {
	library, err := scenario.New([]model.Extension{
		model.SchedulerType{Name: "hasty", New: func(param.Values) model.Scheduler { return hasty{} }},
		model.PolicyType{Name: "shortest", New: func(param.Values) model.Policy { return shortestFirst{} }},
	})
	must(t, err)
	r := sweeptest.RunWith(t, library, `
record: [jobs]
set: {workload.file: jobs.csv, platform: {resources: 2, cores: 1, policy: shortest}}`,
		"jobs.csv", "id,submit,runtime\nlong,0,10\nshort,4,2\n")
	items, _, err := show(r, spec.Item{Kind: spec.Chart, Drawing: spec.Drawing{Shape: spec.Gantt}})
	must(t, err)
	jobs := items[0].Chart.Panels[0].Schedule.Jobs
	attempt := func(j chart.Job) string { return fmt.Sprint(j.Start, j.End, j.Ending) }
	equal(t, "preempted", attempt(jobs[0]), fmt.Sprint(1, 4, chart.Preempted))
	equal(t, "cancelled", attempt(jobs[1]), fmt.Sprint(6, 11, chart.Cancelled))
	equal(t, "no transfer is drawn", math.IsNaN(jobs[0].Arrival), true)
	equal(t, "the winner's wait at the broker", fmt.Sprint(jobs[2].Submit, jobs[2].Dispatch), "0 1")
}

func TestAGanttChartDrawsALostBundleAsOne(t *testing.T) {
	tr := run(t, `
record: [jobs]
set:
  workload: {jobs: 4, mean_mi: 1000, deviation: 0}
  platform: {cores: 1, mips: 1000}
  grid.changes: changes.csv
  scheduler: {name: grouping, granularity: 4}
report: [{chart: G, kind: gantt}]`, "changes.csv", "time,resource,event\n2.5,R0,fail\n3,R0,join\n")
	var got []string
	for _, j := range tr.item("G").Chart.Panels[0].Schedule.Jobs {
		got = append(got, fmt.Sprint(j.Name, ": ", j.Start, j.End, j.Ending == chart.Lost))
	}
	equal(t, "boxes", fmt.Sprint(got), "[4 jobs: 0 2.5 true 4 jobs: 3 7 false]")
}

func TestAGanttChartCountsWhatWasLostAtARouter(t *testing.T) {
	tr := run(t, `
record: [jobs]
set:
  workload: {jobs: 4, in_bytes: 10}
  platform.file: tree.csv
  grid.changes: changes.csv
  brokers.layout: tree
report: [{chart: G, kind: gantt}]`,
		"tree.csv", "name,parent,kind,mips,bandwidth\ntop,,,1000,1e9\nhub,top,router,,1\nleaf,hub,,1000,1\n",
		"changes.csv", "time,resource,event\n1,hub,fail\n2,hub,join\n")
	equal(t, "note", fmt.Sprint(tr.item("G").Notes), "[Routers have no lane, so 2 lost attempts there are not drawn.]")
}
