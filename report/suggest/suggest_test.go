package suggest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gridsweep/gridsweep/internal/sweeptest"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/spec"
)

func find(t *testing.T, sweep, title string) spec.Item {
	t.Helper()
	items := Items(sweeptest.Run(t, sweep))
	at := slices.IndexFunc(items, func(it spec.Item) bool { return it.Title == title })
	if at < 0 {
		t.Fatalf("no %q among %+v", title, items)
	}
	return items[at]
}

func TestSchedulersAreRivalsAndOtherAxesConditions(t *testing.T) {
	const sweep = "vary: {scheduler.name: [olb, mct], workload.jobs: [1, 10, 100]}"
	table := find(t, sweep, "Makespan compared")
	got := fmt.Sprint(table.Rows, table.Over, " ", analysis.Describe(table.Control))
	if want := "[scheduler.name] [workload.jobs] scheduler.name=olb"; got != want {
		t.Errorf("the table has %s, want %s", got, want)
	}
	chart := find(t, sweep, "Effect of jobs")
	got = fmt.Sprint(chart.X, chart.Series, chart.LogX)
	if want := "[workload.jobs] [scheduler.name] true"; got != want {
		t.Errorf("the chart has %s, want %s", got, want)
	}
}

func TestALargeGridIsTabulatedByItsShortAxes(t *testing.T) {
	const sweep = "set: {workload.jobs: 1}\nvary: {platform.cores: [1, 2], platform.mips: {from: 1, to: 101, step: 1}}"
	table := find(t, sweep, "Results by cores")
	if got := fmt.Sprint(table.Rows, table.Over); got != "[platform.cores] [platform.mips]" {
		t.Errorf("got %s", got)
	}
}

func TestEachStudyHasItsOwnItems(t *testing.T) {
	const sweep = "studies: {few: {set: {workload.jobs: 1}}, many: {record: [jobs], set: {workload.jobs: 9}}}"
	if heading := find(t, sweep, "few"); heading.Kind != spec.Heading {
		t.Errorf("the study starts with a %s", heading.Kind)
	}
	if got := analysis.Describe(find(t, sweep, "Schedule").Where); got != "study=many" {
		t.Errorf("the Gantt chart is for %s", got)
	}
}

func TestALogAxisIsForValuesThatGrowByFactors(t *testing.T) {
	for want, lists := range map[bool][][]float64{
		true:  {{1, 10, 100}, {64, 1, 2, 4, 8, 16, 32}},
		false: {{1, 1000}, {10, 20, 30, 40}, {0, 10, 100}, nil},
	} {
		for _, values := range lists {
			if spansDecades(values) != want {
				t.Errorf("%v: want %v", values, want)
			}
		}
	}
}

func TestBrokersAreRivalsToo(t *testing.T) {
	const sweep = "set: {platform.kind: tree}\nvary: {brokers.layout: [tree, peers], brokers.lower.name: [olb, mct]}"
	table := find(t, sweep, "Makespan compared")
	if got := fmt.Sprint(table.Rows, table.Over); got != "[brokers.layout brokers.lower.name] []" {
		t.Errorf("the table has %s", got)
	}
}

func TestMissedDeadlinesAreShownEvenIfThereAreNone(t *testing.T) {
	for _, c := range []struct {
		sweep, title string
		want         bool
	}{
		{"set: {workload.jobs: 2}", "Results", false},
		{"set: {workload: {jobs: 2, deadline: 1e9}}", "Results", true},
		{"set: {workload: {kind: trace, jobs: 9, deadline: 1}}", "Waits", true},
	} {
		if metrics := find(t, c.sweep, c.title).Metrics; slices.Contains(metrics, "missed") != c.want {
			t.Errorf("%s: the table has %v", c.sweep, metrics)
		}
	}
}

func TestTheTailStandsBesideTheMeanWhereverPoliciesAreCompared(t *testing.T) {
	const trace = "set: {workload: {kind: trace, jobs: 99}}\n"
	const bag = "set: {workload: {jobs: 9, deviation: 0.5}, platform.cores: 2}\n"
	const many = "vary: {platform.policy: [fcfs, sjf], platform.mips: {from: 1, to: 101, step: 1}}"
	for _, c := range []struct {
		sweep, title string
		want         bool
	}{
		{trace + "vary: {platform.queue_order: [arrival, f1]}", "Side by side", true},
		{trace + "vary: {platform.policy: [fcfs, easy], platform.scale: [1, 2]}", "Effect of platform scale", true},
		{bag + "vary: {platform.policy: [fcfs, sjf]}", "Results", true},
		{bag + many, "Results by policy", true},
		{bag + "vary: {scheduler.name: [olb, mct]}", "Results", false},
	} {
		metrics := find(t, c.sweep, c.title).Metrics
		if slices.Contains(metrics, "p99_wait") != c.want || slices.Contains(metrics, "max_wait") != c.want {
			t.Errorf("%s: %s has %v", c.sweep, c.title, metrics)
		}
	}
}
