package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
)

// drawn writes a table a line to a row, with * for the best and the published value after a slash.
func drawn(table *page.Table) string {
	var lines, heads []string
	for _, column := range table.Columns {
		heads = append(heads, strings.Join(column.Labels, ">"))
	}
	lines = append(lines, strings.Join(table.RowAxes, ">")+": "+strings.Join(heads, " | "))
	for _, row := range table.Rows {
		var cells []string
		for _, c := range row.Cells {
			text := c.Text + string(c.State)
			if c.Best {
				text += "*"
			}
			if c.Published != "" {
				text += strings.TrimSpace(fmt.Sprintf("/%s %s", c.Published, c.Verdict))
			}
			cells = append(cells, text)
		}
		lines = append(lines, strings.Join(row.Labels, ">")+": "+strings.Join(cells, " | "))
	}
	return "\n" + strings.Join(lines, "\n")
}

func TestPapersLayout(t *testing.T) {
	tr := run(t, `
set: {scheduler: {name: a, slope: 1.004}}
vary:
  workload.jobs: [10, 20]
  scheduler.base: [0, 100]
report:
  - labels: {workload.jobs: Gridlets, dispatches: Groups}
    value_labels: {scheduler.base: {0.0: With, 100: Without}}
  - table: T
    metric: [dispatches, score]
    rows: workload.jobs
    columns: [scheduler.base, metric]
    omit: {scheduler.base: 100, metric: dispatches}
    published:
      file: printed.csv
      where: {table: 1}
      columns: {n: workload.jobs, quantity: metric}
      values: {quantity: {groups: dispatches}}
      rows:
        - {workload.jobs: 20, scheduler.base: 0, metric: score, because: A slip.}
        - {workload.jobs: 20, scheduler.base: 100, metric: score, value: 121, tolerance: 1%}
  - table: Beside
    metric: score
    where: {workload.jobs: 10}
    rows: scheduler.base
    published: {compare: false, because: The input is lost., rows: [{scheduler.base: 0, value: 7.5}]}
`, "printed.csv", "Printed numbers\r\nTable;N;scheduler_base;Quantity;Value\r\n"+
		"1;10;0;groups;10\r\n1;10;0;score;10,0\r\n\r\n1;20;0;score;20,00\r\n1;10;100;score;\r\n2;99;0;score;1\r\n")
	equal(t, "table", drawn(tr.item("T").Table), `
Gridlets: With>Groups | With>Score | Without>Score
10: 10/10 match | 10.0*/10.0 match | 110.04
20: 20 | 20.080*/20.00 differs | 120.08/121 match`)
	equal(t, "table without verdicts", drawn(tr.item("Beside").Table), `
Base: Score
With: 10.0*/7.5
Without: 110.0`)
	equal(t, "summary", analysis.TallyOf(tr.checks), analysis.Tally{Match: 2, WithinTolerance: 1, Differ: 1})
	miss := tr.checks[2]
	got := fmt.Sprintln(miss.Item, miss.Cell, miss.Metric, miss.Published, miss.Simulated, miss.Because)
	equal(t, "the miss", got, "T workload.jobs=20, scheduler.base=0 score 20 20.08 A slip.\n")
}

func TestRunStandsUnderEveryValueOfAParameterItLacks(t *testing.T) {
	tr := run(t, `
set: {scheduler.base: 1}
vary: {scheduler.name: [a, b], scheduler.knob: [1, 2]}
report:
  - {table: Across, metric: score, rows: scheduler.name, columns: scheduler.knob}
  - {table: Nested, metric: score, rows: [scheduler.name, scheduler.knob]}
`)
	equal(t, "across", drawn(tr.item("Across").Table), "\nScheduler: Knob>1 | Knob>2\na: 1 | 1\nb: 1 | 1")
	equal(t, "nested", drawn(tr.item("Nested").Table), "\nScheduler>Knob: Score\na>n/a: 1\nb>1: 1\nb>2: 1")
}

func TestUnlikeSetsAreNotAveragedAgainstEachOther(t *testing.T) {
	tr := run(t, `
vary: {scheduler.name: [a, b], scheduler.base: [100, 10000]}
exclude: [{scheduler.name: b, scheduler.base: 10000}]
report:
  - {table: T, metric: score, rows: scheduler.name, over: scheduler.base, baseline: {scheduler.name: a},
     show: [value, change]}
`)
	change, value := tr.cell("T", "b", "Change (%)"), tr.cell("T", "b", "Score")
	if change.Text != "0" || change.Note == "" || value.Best || value.Note == "" {
		t.Errorf("want no change, no best value and warnings; got %+v and %+v", change, value)
	}
}

func TestConstantSamplesShowTheirDifference(t *testing.T) {
	tr := run(t, `
replications: 5
set: {scheduler.name: a, workload.deviation: 0.5}
vary: {scheduler.base: [115, 78.8]}
report:
  - {table: T, metric: score, rows: scheduler.base, baseline: {scheduler.base: 115}, show: [change, p]}
`)
	change := tr.cell("T", "78.8", "Change (%)")
	equal(t, "change", fmt.Sprintln(change.Text, change.Tone, tr.cell("T", "78.8", "p").Text), "-31.48 good <0.001\n")
}

func TestHasFailuresRunsAreMarked(t *testing.T) {
	tr := run(t, `
set: {workload.file: jobs.csv, platform.cores: 2, scheduler: {name: a, base: 5}}
vary:
  who:
    cases:
      fine: {set: {scheduler.tag: fine}}
      better: {set: {scheduler.base: 4}}
      crashing: {set: {scheduler.crash: true}}
      serial: {set: {scheduler.name: serial}}
      dropping: {set: {scheduler: {refuse: 1, base: 1}}}
report:
  - {table: T, metric: score, rows: who, baseline: {who: fine}, show: [value, wins]}
  - {table: By size, scope: size, metric: jobs, rows: who, columns: size, where: {who: [fine, crashing]}}
  - {chart: C, metric: score, x: who}
`, "jobs.csv", "mi,cores\n10,1\n10,2\n")
	equal(t, "table", drawn(tr.item("T").Table), `
Who: Score | Wins (%)
fine: 5 | 
better: 4* | 100
crashing: failed | 
serial: not applicable | 
dropping: 1unlike | unlike`)
	const bySize = "\nWho: Job size (cores)>1 | Job size (cores)>2\nfine: 1 | 1\ncrashing: failed | failed"
	equal(t, "details", drawn(tr.item("By size").Table), bySize)
	if note := tr.cell("T", "crashing", "Score").Note; !strings.Contains(note, "told to crash") {
		t.Errorf("the failed cell's note is %q", note)
	}
	notes := strings.Join(tr.item("C").Notes, " ")
	for _, words := range []string{"told to crash", "not applicable", "different jobs"} {
		if !strings.Contains(notes, words) {
			t.Errorf("the chart's notes lack %q: %s", words, notes)
		}
	}
}

func TestPlatformThatRejectsJobsIsMarked(t *testing.T) {
	tr := run(t, `
set: {workload.file: jobs.csv}
vary: {platform.cores: [1, 2]}
report: [{table: T, metric: mean_wait, rows: platform.cores}]`,
		"jobs.csv", "runtime,cores\n10,1\n10,2\n")
	equal(t, "table", drawn(tr.item("T").Table), "\nCores: Mean wait (s)\n1: 0unlike\n2: 5")
}

func TestListValuesCanBeChosen(t *testing.T) {
	tr := run(t, `
set: {platform.file: r.csv}
vary: {platform.only: [[x], [x, y]]}
report: [{table: T, metric: finished, rows: platform.only, where: {platform.only: "x, y"}}]
`, "r.csv", "name,mips\nx,1\ny,1\n")
	equal(t, "rows", fmt.Sprint(tr.item("T").Table.Rows[0].Labels), "[x + y]")
}

func TestRanksComeInOrder(t *testing.T) {
	tr := run(t, `
set: {scheduler.name: a}
vary:
  who: {zip: {scheduler.tag: [last, steep, flat], scheduler.base: [9, 0, 2], scheduler.slope: [0, 1, 0]}}
  workload.jobs: [1, 2, 3, 4]
report: [{table: T, metric: score, rows: scheduler.tag, over: workload.jobs, show: rank}]
`)
	equal(t, "table", drawn(tr.item("T").Table), "\nTag: Score: mean rank\nflat: 1.38*\nsteep: 1.62\nlast: 3.00")
}

func TestOneReplicationGivesNoIntervalAndSaysSo(t *testing.T) {
	tr := run(t, `
set: {scheduler: {own: 1, base: 5}}
vary: {scheduler.name: [a, b]}
report: [{table: T, metric: score, rows: scheduler.name, baseline: {scheduler.name: a}}]`)
	cell, notes := tr.cell("T", "b", "Difference"), tr.item("T").Notes
	if cell.Low != "" || cell.Tone != "" || !strings.Contains(notes[0], "no interval") {
		t.Errorf("got %+v with the notes %q", cell, notes)
	}
}

func TestALongTableIsCutOnlyOnThePage(t *testing.T) {
	files := run(t, `
record: [jobs]
set: {workload.jobs: 60000}
report: [{table: T, scope: job, metric: run_time, rows: job}]`).files()
	equal(t, "lines of the CSV file", strings.Count(files["figures/t.csv"], "\n"), 60_001)
	equal(t, "notes about the cut", strings.Count(files[page.Name], " rows."), 1)
	mentions(t, "page", files[page.Name], "Showing 400 of 60,000 rows")
}

// A scheduler's own detail is the only number that can be infinite.
func TestAnInfiniteDetailRanksLastAndTiesWithNoNumber(t *testing.T) {
	tr := run(t, `
set: {scheduler: {name: a, notes: 2}, workload.jobs: 1}
vary: {scheduler.base: [1, 2, 1e308]}
report:
  - {table: T, scope: resource, metric: tick, rows: [resource, scheduler.base], baseline: 1e308,
     show: [value, wins, rank]}
  - {chart: C, scope: resource, metric: tick, series: resource, x: scheduler.base}`)
	equal(t, "rank", tr.cell("T", "1e+308", "Mean rank").Text, "3.00")
	equal(t, "wins", tr.cell("T", "2", "Wins (%)").Text, "100")
	_, err := page.Render(tr.page)
	must(t, err)
}
