package spec_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/sweep"
	"github.com/gridsweep/gridsweep/schedulers"
)

// grid takes five lines, so the first item is on line 6.
const grid = `set: {scheduler.name: grouping, platform.overhead: 60}
vary:
  workload.jobs: [10, 20]
  scheduler.bundle: [true, false]
report:
`

const (
	table   = "- {table: T, metric: cost, rows: workload.jobs, columns: scheduler.bundle, "
	bars    = "- {chart: C, kind: bar, metric: cost, x: workload.jobs, series: scheduler.bundle, "
	printed = "jobs,grouped,value\n10,true,1.50\n20,false,2\n"
	mapped  = "published: {file: p.csv, columns: {jobs: workload.jobs, grouped: scheduler.bundle}"
)

func library(t testing.TB) *scenario.Library {
	l, err := scenario.New(schedulers.All())
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// checked is a sweep's report and notices, as a result folder would keep them.
type checked struct {
	Report  []spec.Item
	Notices []string
}

func load(l *scenario.Library, report, csv string, set ...string) (checked, error) {
	files := fstest.MapFS{"s.yaml": {Data: []byte(grid + report)}, "p.csv": {Data: []byte(csv)}}
	s, err := sweep.LoadFS(files, "s.yaml", l, sweep.Options{Set: set})
	if err == nil {
		err = spec.Check(s)
	}
	if err != nil {
		return checked{}, err
	}
	items, err := spec.Items(&s.Description)
	return checked{items, s.Notices}, err
}

func TestFaultsNameTheirPlaceAndCause(t *testing.T) {
	l := library(t)
	for _, c := range []struct{ report, csv, want string }{
		{"- table: T\n  metric: cost\n  colums: workload.jobs", "",
			"s.yaml:8: colums: not a key of a table; did you mean columns?"},
		{"- tabel: T", "", "did you mean table?"},
		{"- table: T\n  metric: makspan", "", "s.yaml:7: metric: no metric is called makspan; did you mean makespan?"},
		{"- {table: T, metric: mips}", "", "write scope: resource"},
		{"- {table: T}", "", "s.yaml:6: table: needs a metric"},
		{"- {table: T, metric: cost, rows: workload.jobs}", "",
			"s.yaml:6: table: scheduler.bundle varies but has no place"},
		{"- {chart: C, metric: cost, x: jobs}", "", "x: no axis is called jobs; did you mean workload.jobs?"},
		{"- {chart: C, metric: cost}", "", "a chart needs x"},
		{"- {chart: C, kind: pie, metric: cost}", "", `"pie" is not one of line, bar`},
		{"- {chart: C, kind: ecdf, metric: cost, x: workload.jobs}", "", "does not take this"},
		{"- {chart: C, kind: tree, to: mastre}", "", "to: no step has a text called mastre; did you mean master?"},
		{"- {chart: C, kind: gantt, from: master}", "", "from: a gantt chart does not take this"},
		{"- {chart: C, kind: scatter, metric: cost}", "", "needs two metrics"},
		{"- {chart: C, kind: gantt, each: [workload.jobs, scheduler.bundle]}", "", "needs record: [jobs]"},
		{"- table: T\n  metric: cost\n  where:\n    workload: {jobs: 15}", "",
			`s.yaml:9: no run has workload.jobs = "15"; use one of 10, 20`},
		{table + "each: workload.jobs}", "", "workload.jobs is placed twice"},
		{table + "scope: resource}", "", "resource varies but has no place"},
		{"- {table: T, metric: cost, rows: workload.jobs, over: scheduler.bundle, baseline: {scheduler.bundle: true}}",
			"", "cannot be pooled"},
		{table + "baseline: mct}", "", `baseline: no axis has the value "mct"`},
		{table + "published: p.csv}", printed,
			"p.csv:2: this number fits several cells of \"T\"; give its workload.jobs, " +
				"perhaps by naming one of jobs, grouped"},
		{table + "scope: resource, each: resource, published: [{resource: nowhere, value: 1}]}\nrecord: [details]", "",
			`s.yaml:6: no run has a resource called "nowhere"`},
		{table + "show: ratio}", "", "ratio needs the key baseline"},
		{table + "statistic: p200}", "", "is not mean, median"},
		{table + "digits: many}", "", "decimal places"},
		{table + "labels: {costs: Price}}", "", "did you mean cost?"},
		{table + "omit: {metric: makespan}}", "", `has no metric "makespan"`},
		{"- {claim: C, metric: cost, less: {scheduler.bundle: true}}", "", "less: needs than"},
		{"- {claim: C, metric: cost, increases_with: platform.overhead}", "", "no two runs to compare"},
		{"- {claim: C, metric: cost, increases_with: workload.jobs, expect: fails}", "", "needs because"},
		{strings.Repeat("- {claim: C, metric: cost, increases_with: workload.jobs}\n", 2), "",
			"s.yaml:7: claim: line 6 has the same title"},
		{table + "published: {file: absent.csv}}", "", "absent.csv"},
		{table + mapped + "}}", printed + "30,true,1\n", `p.csv:4: no run has workload.jobs = "30"`},
		{table + mapped + "}}", printed + "10,false,abc\n", "p.csv:4"},
		{table + mapped + "}}", printed + "10,TRUE,1\n",
			"p.csv:4: this number and that of line 2 are for the same cell"},
		{table + mapped + "}}", printed + "20,,1\n",
			"p.csv:4: this number fits several cells of \"T\"; give its scheduler.bundle"},
		{table + mapped + "}}", "jobs,value\n10,1\n", "grouped"},
		{table + mapped + "}}", "jobs,grouped,value,toleranc\n10,true,1,2\n", "tolerance"},
		{table + mapped + "}}", "jobs,grouped,platform_overhead,value\n10,true,5,1\n",
			"p.csv:2: no run has platform.overhead"},
		{table + "where: {workload.jobs: 10}, " + mapped + "}}", printed, "p.csv:3: this number matches no run"},
		{table + mapped + ", rows: [{workload.jobs: 10, scheduler.bundle: false, because: x}]}}", printed,
			"matches no published number"},
		{table + mapped + ", compare: false}}", printed, "needs because"},
		{table + "Metric: gap}", "", "duplicate key"},
		{table + "where: {workload.jobs: 10, Workload: {Jobs: 20}}}", "", "duplicate key"},
		{"- {claim: C, metric: cost, less: {workload.jobs: 10}, than: 5min}", "",
			"than: expected a number with no unit"},
		{"- {claim: C, metric: makespan, less: {workload.jobs: 10}, than: 5MB}", "", "unknown unit"},
		{"- {table: T, metric: makespan, over: [workload.jobs, scheduler.bundle], unit: parsec}", "",
			"is not one of s, min"},

		{"- table: T\n  metric: [cost, rule_1_jobs]\n  rows: [workload.jobs, scheduler.bundle]", "",
			`s.yaml:7: metric: no run of "T" has rule_1_jobs; a run has it only when scheduler.name is rules`},
		{"- {claim: C, metric: mean_recorded_wait, increases_with: workload.jobs}", "",
			"only when workload.kind is file"},
		{"- {chart: C, scope: time, metric: queue_length, x: time, series: [workload.jobs, scheduler.bundle]}", "",
			"needs record: [details]"},

		{table + "baseline: 10, show: wins, statistic: median}", "", "statistic: this has no effect"},
		{table + "each: workload.java_seed}", "", "each: this has no effect: no run has a value of workload.java_seed"},
		{table + "published: {where: {table: 1}, rows: [{workload.jobs: 10, scheduler.bundle: true, value: 1}]}}", "",
			"where: this has no effect"},
		{table + mapped + ", because: x}}", printed, "because: this has no effect"},
		{"- {claim: C, metric: [cost, gap], increases_with: workload.jobs, omit: {metric: gap}}", "",
			"omit: this has no effect"},
	} {
		_, err := load(l, c.report, c.csv)
		fault, ok := errors.AsType[*param.InputError](err)
		if !ok || fault.Line == 0 || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\n got %v\nwant %s", c.report, err, c.want)
		}
	}
}

// encode returns a report's last item, without its place in the file.
func encode(t *testing.T, l *scenario.Library, report, csv string) string {
	s, err := load(l, report, csv)
	if err != nil {
		t.Fatal(err)
	}
	last := s.Report[len(s.Report)-1]
	last.Origin = spec.Origin{}
	text, _ := json.Marshal(last)
	return string(text)
}

func TestSpellingsGiveTheSameItem(t *testing.T) {
	l := library(t)
	encoded := func(report, csv string) string { return encode(t, l, report, csv) }
	plain := table + "where: {platform.overhead: 60}, " + mapped + "}}"
	want := encoded(plain, printed)
	for _, c := range [][2]string{
		{table + "where: {platform: {overhead: 1min}}, " + mapped + "}}", printed},
		{"- &first {table: U, metric: cost, rows: [workload.jobs], columns: scheduler.bundle}\n" +
			"- {<<: *first, table: T, where: {platform.overhead: 6e1}, " + mapped + "}}", printed},
		{plain, "\ufeffFrom the paper\r\n\r\nJobs;GROUPED; Value \r\n10,0;TRUE;1,50\r\n;;\r\n20;False;2\r\n"},
	} {
		if got := encoded(c[0], c[1]); got != want {
			t.Errorf("%q\n got %s\nwant %s", c, got, want)
		}
	}
	const chart = "- {chart: C, series: scheduler.bundle, "
	const scatter = chart + "kind: scatter, points: workload.jobs, "
	const row = "[{workload.jobs: 10, scheduler.bundle: true, value: 1}]"
	for short, long := range map[string]string{
		table + "baseline: 10}":              table + "baseline: {workload.jobs: 10}}",
		table + "published: p.csv}":          table + "published: {file: p.csv}}",
		table + "published: " + row + "}":    table + "published: {rows: " + row + "}}",
		chart + "x: workload.jobs, y: cost}": chart + "x: workload.jobs, metric: cost}",
		scatter + "x: gap, y: cost}":         scatter + "metric: [gap, cost]}",
	} {
		const named = "workload.jobs,scheduler_bundle,value\n10,true,1\n"
		if got, want := encoded(short, named), encoded(long, named); got != want {
			t.Errorf("%s\n got %s\nwant %s", short, got, want)
		}
	}
}

func TestTheReportFollowsTheRulesOfTheRestOfTheFile(t *testing.T) {
	l := library(t)
	const (
		axes   = "rows: workload.jobs, columns: scheduler.bundle"
		costs  = "{table: T, metric: cost, " + axes
		times  = "{table: T, metric: makespan, " + axes
		series = "x: workload.jobs, series: scheduler.bundle"
		claim  = "{claim: C, metric: makespan, less: {scheduler.bundle: true}, "
	)
	for _, c := range [][2]string{
		{"{Table: T, METRIC: Cost, Rows: Workload.Jobs, columns: [Scheduler.Bundle], " +
			"Statistic: P95, Digits: {COST: 02}}",
			costs + ", statistic: p95, digits: {cost: 2}}"},
		{"{chart: C, Kind: Bar, Y: Cost, X: workload.jobs, series: scheduler.bundle, stack: yes, log: Y}",
			"{chart: C, kind: bar, metric: cost, " + series + ", stack: true, log: y}"},
		{"{chart: C, marks: {a: 90min, b: 2}, unit: Hours, y: makespan, " + series + "}",
			"{chart: C, marks: {a: 1.5, b: 2}, unit: h, y: makespan, " + series + "}"},
		{costs + ", Baseline: {Scheduler: {Bundle: off}}, show: [Ratio, P], Study: MAIN}",
			costs + ", baseline: {scheduler.bundle: false}, show: [ratio, p], study: main}"},
		{costs + ", labels: {Cost: x}, value_labels: {Scheduler: {Bundle: {yes: With}}}}",
			costs + ", labels: {cost: x}, value_labels: {scheduler.bundle: {true: With}}}"},
		{"{<<: {Metric: gap, rows: workload.jobs}, table: T, metric: cost, columns: scheduler.bundle}", costs + "}"},
		{"{table: T, metric: capacity_mi, Scope: Resource, each: RESOURCE, " + axes + "}",
			"{table: T, metric: capacity_mi, scope: resource, each: resource, " + axes + "}"},
		{claim + "than: 5min, by: 1_500 ms, or_equal: On, always: NO, expect: Fails, because: x}",
			claim + "than: 300, by: 1.5, or_equal: true, expect: fails, because: x}"},
		{times + ", Published: {Rows: {Workload: {Jobs: 10}, scheduler.bundle: yes, Value: 120s, Tolerance: 1min}}}",
			times + ", published: [{workload.jobs: 10, scheduler.bundle: true, value: 120, tolerance: 60}]}"},
	} {
		loose, plain := c[0], c[1]
		if got, want := encode(t, l, "- "+loose, ""), encode(t, l, "- "+plain, ""); got != want {
			t.Errorf("%s\n got %s\nwant %s", loose, got, want)
		}
	}
}

func TestUnusedKeysThatDoNoHarmGetANotice(t *testing.T) {
	l := library(t)
	for _, c := range []struct{ report, set, notice string }{
		{bars + "<<: {digits: 2}}", "", ""},
		{table + "baseline: 10, show: wins, statistic: median}", "seed=2", "s.yaml:6: statistic: this has no effect"},
		{table + "baseline: 10, show: wins, statistic: mean}", "", "statistic: this has no effect"},
		{table + "digits: {makespan: 2}}", "", "digits: this has no effect: the item does not show makespan"},
		{table + "labels: {platform.cores: PEs}}", "", "labels: this has no effect"},
		{table + "where: {workload.jobs: 10}, omit: {workload.jobs: 20}}", "", "omit: this has no effect"},
		{table + "unit: h}", "", "s.yaml:6: unit: this has no effect: no metric here is in seconds"},
		{table + "baseline: 10, show: value}", "", "baseline: this has no effect"},
		{bars + "among: scheduler.bundle}", "", "among: this has no effect"},
		{bars + "log: x}", "", "log: this has no effect"},
		{"- {chart: C, metric: cost, x: workload.jobs, panels: scheduler.bundle, stack: true}", "",
			"stack: this has no effect"},
		{bars + "digits: 2}", "", "digits: this has no effect"},
		{table + "value_labels: {workload.jobs: {30: many}}}", "",
			`s.yaml:6: value_labels: no run has workload.jobs = "30"`},
		{"- {digits: {gap: 2}}\n" + table + "}", "", "s.yaml:6: digits: no item after this entry has the metric gap"},
	} {
		s, err := load(l, c.report, "", strings.Fields(c.set)...)
		if err != nil {
			t.Fatalf("%s: %v", c.report, err)
		}
		if got := strings.Join(s.Notices, "\n"); !strings.Contains(got, c.notice) || (got == "") != (c.notice == "") {
			t.Errorf("%s\n got the notices %q\nwant %q", c.report, got, c.notice)
		}
	}
}

func TestOverridesLeaveOutAnItemWhoseMetricsAreGone(t *testing.T) {
	const report = "- {table: Own, metric: first_round_jobs, rows: workload.jobs, columns: scheduler.bundle}\n" +
		"- {table: Mixed, metric: [first_round_jobs, cost], rows: workload.jobs, columns: scheduler.bundle}"
	s, err := load(library(t), report, "", "scheduler.name=mct")
	if err != nil || len(s.Report) != 1 || s.Report[0].Title != "Mixed" {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestOverridesLeaveOutWhatNoLongerRuns(t *testing.T) {
	const claim = "- {claim: C, metric: cost, increases_with: workload.jobs}"
	s, err := load(library(t), table+mapped+"}}\n"+claim, printed, "workload.jobs=20")
	if err != nil || len(s.Report) != 1 || len(s.Report[0].Published.Rows) != 1 {
		t.Errorf("got %+v, %v", s, err)
	}
}

func FuzzReport(f *testing.F) {
	f.Add(table+mapped+", tolerance: 1%, rows: [{workload.jobs: 10, because: x}]}}", printed)
	f.Add("- &a {claim: C, metric: [cost, gap], less: {scheduler.bundle: true}, than: 3, by: 1%}\n"+
		"- {<<: *a, claim: D, than: {workload.jobs: 10}}", "")
	f.Add("- {labels: {cost: x}, value_labels: {workload.jobs: {10: ten}}}\n"+
		"- {chart: C, kind: box, metric: cost, over: workload.jobs, "+
		"baseline: {scheduler.bundle: true}, marks: {a: 1}}", "")
	l := library(f)
	f.Fuzz(func(t *testing.T, report, csv string) {
		if _, err := load(l, report, csv); err != nil {
			if _, ok := errors.AsType[*param.InputError](err); !ok {
				t.Errorf("not an input error: %v", err)
			}
		}
	})
}

func TestWrittenItemReadsBack(t *testing.T) {
	l := library(t)
	const original = bars + "where: {platform.overhead: 60}, value_labels: {scheduler.bundle: {true: With}}}"
	s, err := load(l, original, "")
	if err != nil {
		t.Fatal(err)
	}
	written, err := yaml.Marshal(s.Report)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := encode(t, l, string(written), ""), encode(t, l, original, ""); got != want {
		t.Errorf("%s\n got %s\nwant %s", written, got, want)
	}
}

func TestSnapshotKeepsTheCheckedReport(t *testing.T) {
	l := library(t)
	files := fstest.MapFS{"s.yaml": {Data: []byte(grid + table + "unit: h}")}}
	s, err := sweep.LoadFS(files, "s.yaml", l, sweep.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := spec.Check(s); err != nil || s.Report == nil || len(s.Notices) == 0 {
		t.Fatalf("got the report %s, the notices %q and %v", s.Report, s.Notices, err)
	}
	snapshot, _ := s.Snapshot()
	restored, err := sweep.Restore(snapshot, l)
	if err != nil || string(restored.Report) != string(s.Report) || !slices.Equal(restored.Notices, s.Notices) {
		t.Errorf("restored %+v, %v", restored, err)
	}
}
