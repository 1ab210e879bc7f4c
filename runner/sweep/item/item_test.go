package item_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/model/scenario"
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

func load(l *scenario.Library, report, csv string, set ...string) (*sweep.Sweep, error) {
	files := fstest.MapFS{"s.yaml": {Data: []byte(grid + report)}, "p.csv": {Data: []byte(csv)}}
	return sweep.LoadFS(files, "s.yaml", l, sweep.Options{Set: set})
}

func TestFaultsNameTheirPlaceAndCause(t *testing.T) {
	l := library(t)
	for _, c := range []struct{ report, csv, want string }{
		{"- table: T\n  metric: cost\n  colums: workload.jobs", "", "s.yaml:8: colums: not a key of a table; did you mean columns?"},
		{"- tabel: T", "", "did you mean table?"},
		{"- table: T\n  metric: makspan", "", "s.yaml:7: metric: no metric is called makspan; did you mean makespan?"},
		{"- {table: T, metric: mips}", "", "write scope: resource"},
		{"- {table: T}", "", "s.yaml:6: table: needs a metric"},
		{"- {table: T, metric: cost, rows: workload.jobs}", "", "s.yaml:6: table: scheduler.bundle varies but has no place"},
		{"- {chart: C, metric: cost, x: jobs}", "", "x: no axis is called jobs; did you mean workload.jobs?"},
		{"- {chart: C, metric: cost}", "", "a chart needs x"},
		{"- {chart: C, kind: pie, metric: cost}", "", `"pie" is not one of line, bar`},
		{"- {chart: C, kind: ecdf, metric: cost, x: workload.jobs}", "", "does not take this"},
		{"- {chart: C, kind: scatter, metric: cost}", "", "needs two metrics"},
		{"- {chart: C, kind: gantt, each: [workload.jobs, scheduler.bundle]}", "", "needs record: [jobs]"},
		{"- table: T\n  metric: cost\n  where:\n    workload: {jobs: 15}", "", `s.yaml:9: no run has workload.jobs = "15"; there are 10, 20`},
		{table + "each: workload.jobs}", "", "workload.jobs is placed twice"},
		{table + "scope: resource}", "", "resource varies but has no place"},
		{"- {table: T, metric: cost, rows: workload.jobs, over: scheduler.bundle, baseline: {scheduler.bundle: true}}", "", "cannot be pooled"},
		{table + "baseline: mct}", "", `baseline: no axis has the value "mct"`},
		{table + "published: p.csv}", printed, "p.csv:2: this number fits several cells of \"T\"; give its workload.jobs, perhaps by naming one of jobs, grouped"},
		{table + "scope: resource, each: resource, published: [{resource: nowhere, value: 1}]}\nrecord: [details]", "", `s.yaml:6: no run has a resource called "nowhere"`},
		{table + "show: ratio}", "", "ratio needs a baseline"},
		{table + "statistic: p200}", "", "is not mean, median"},
		{table + "digits: many}", "", "decimal places"},
		{table + "labels: {costs: Price}}", "", "did you mean cost?"},
		{table + "omit: {metric: makespan}}", "", `has no metric "makespan"`},
		{"- {claim: C, metric: cost, less: {scheduler.bundle: true}}", "", "less: needs than"},
		{"- {claim: C, metric: cost, increases_with: platform.overhead}", "", "no two runs to compare"},
		{"- {claim: C, metric: cost, increases_with: workload.jobs, expect: fails}", "", "needs because"},
		{strings.Repeat("- {claim: C, metric: cost, increases_with: workload.jobs}\n", 2), "", "s.yaml:7: claim: line 6 has the same title"},
		{table + "published: {file: absent.csv}}", "", "absent.csv"},
		{table + mapped + "}}", printed + "30,true,1\n", `p.csv:4: no run has workload.jobs = "30"`},
		{table + mapped + "}}", printed + "10,false,abc\n", "p.csv:4"},
		{table + mapped + "}}", printed + "10,TRUE,1\n", "p.csv:4: this number and that of line 2 are for the same cell"},
		{table + mapped + "}}", printed + "20,,1\n", "p.csv:4: this number fits several cells of \"T\"; give its scheduler.bundle"},
		{table + mapped + "}}", "jobs,value\n10,1\n", "grouped"},
		{table + mapped + "}}", "jobs,grouped,value,toleranc\n10,true,1,2\n", "tolerance"},
		{table + mapped + "}}", "jobs,grouped,platform_overhead,value\n10,true,5,1\n", "p.csv:2: no run has platform.overhead"},
		{table + "where: {workload.jobs: 10}, " + mapped + "}}", printed, "p.csv:3: this number matches no run"},
		{table + mapped + ", rows: [{workload.jobs: 10, scheduler.bundle: false, because: x}]}}", printed, "matches no published number"},
		{table + mapped + ", compare: false}}", printed, "needs because"},
	} {
		_, err := load(l, c.report, c.csv)
		if fault, ok := errors.AsType[*param.InputError](err); !ok || fault.Line == 0 || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\n got %v\nwant %s", c.report, err, c.want)
		}
	}
}

func TestSpellingsGiveTheSameItem(t *testing.T) {
	l := library(t)
	encoded := func(report, csv string) string {
		s, err := load(l, report, csv)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := json.Marshal(s.Report[len(s.Report)-1])
		return string(text)
	}
	plain := table + "where: {platform.overhead: 60}, " + mapped + "}}"
	want := encoded(plain, printed)
	for _, c := range [][2]string{
		{table + "where: {platform: {overhead: 1min}}, " + mapped + "}}", printed},
		{"- &first {table: U, metric: cost, rows: [workload.jobs], columns: scheduler.bundle}\n- {<<: *first, table: T, where: {platform.overhead: 6e1}, " + mapped + "}}", printed},
		{plain, "\ufeffFrom the paper\r\n\r\nJobs;GROUPED; Value \r\n10,0;TRUE;1,50\r\n;;\r\n20;False;2\r\n"},
	} {
		if got := encoded(c[0], c[1]); got != want {
			t.Errorf("%q\n got %s\nwant %s", c, got, want)
		}
	}
	const chart, row = "- {chart: C, series: scheduler.bundle, ", "[{workload.jobs: 10, scheduler.bundle: true, value: 1}]"
	for short, long := range map[string]string{
		table + "baseline: 10}":                                          table + "baseline: {workload.jobs: 10}}",
		table + "published: p.csv}":                                      table + "published: {file: p.csv}}",
		table + "published: " + row + "}":                                table + "published: {rows: " + row + "}}",
		chart + "x: workload.jobs, y: cost}":                             chart + "x: workload.jobs, metric: cost}",
		chart + "kind: scatter, points: workload.jobs, x: gap, y: cost}": chart + "kind: scatter, points: workload.jobs, metric: [gap, cost]}",
	} {
		const named = "workload.jobs,scheduler_bundle,value\n10,true,1\n"
		if got, want := encoded(short, named), encoded(long, named); got != want {
			t.Errorf("%s\n got %s\nwant %s", short, got, want)
		}
	}
}

func TestOverridesLeaveOutWhatNoLongerRuns(t *testing.T) {
	s, err := load(library(t), table+mapped+"}}\n- {claim: C, metric: cost, increases_with: workload.jobs}", printed, "workload.jobs=20")
	if err != nil || len(s.Report) != 1 || len(s.Report[0].Published.Rows) != 1 {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestFirstExampleOfTheManual(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "reports.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```yaml\nreport:\n")
	example, _, _ = strings.Cut(example, "```")
	if s, err := load(library(t), example, ""); err != nil || len(s.Report) != 4 {
		t.Errorf("got %+v, %v", s, err)
	}
}

func FuzzReport(f *testing.F) {
	f.Add(table+mapped+", tolerance: 1%, rows: [{workload.jobs: 10, because: x}]}}", printed)
	f.Add("- &a {claim: C, metric: [cost, gap], less: {scheduler.bundle: true}, than: 3, by: 1%}\n- {<<: *a, claim: D, than: {workload.jobs: 10}}", "")
	f.Add("- {labels: {cost: x}, value_labels: {workload.jobs: {10: ten}}}\n- {chart: C, kind: box, metric: cost, over: workload.jobs, baseline: {scheduler.bundle: true}, marks: {a: 1}}", "")
	l := library(f)
	f.Fuzz(func(t *testing.T, report, csv string) {
		if _, err := load(l, report, csv); err != nil {
			if _, ok := errors.AsType[*param.InputError](err); !ok {
				t.Errorf("not an input error: %v", err)
			}
		}
	})
}
