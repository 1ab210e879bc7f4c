package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/testenv"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/present"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/suggest"
)

// ask runs a script of testdata in the result folder, with JSON in and out.
func (tr *trial) ask(python, script string, question, answer any) {
	tr.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", script))
	must(tr, err)
	input, err := json.Marshal(question)
	must(tr, err)
	var complaint bytes.Buffer
	cmd := exec.CommandContext(tr.Context(), python, path)
	cmd.Dir = tr.Dir
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		tr.Fatalf("%v: %s", err, &complaint)
	}
	must(tr, json.Unmarshal(output, answer))
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1e-3, math.Abs(b)) }

func TestComparisonsAgreeWithSciPy(t *testing.T) {
	python := testenv.Python(t, "duckdb", "scipy")
	tr := run(t, `
replications: 12
set: {scheduler: {name: a, shared: 5, own: 2, slope: 3}}
vary:
  who: {zip: {scheduler.tag: [base, close, far, worse], scheduler.base: [10, 9.8, 8, 10.7]}}
  workload.jobs: [1, 9]
report:
  - {table: single, metric: score, rows: who, where: {workload.jobs: 1}, baseline: {scheduler.tag: base}}
  - {table: pooled, metric: score, rows: who, over: workload.jobs, baseline: {scheduler.tag: base},
     show: [value, difference, ratio, wins, p, rank]}
`)
	var want map[string][]float64
	tr.ask(python, "compare.py", nil, &want)
	for _, it := range tr.Items {
		a, err := analysis.New(tr.Results, it)
		must(t, err)
		for _, m := range a.Selection.Measures {
			for _, cell := range a.Selection.Cells[1:] {
				f := a.Measurements(m)[cell]
				key := fmt.Sprint(it.Title, " ", a.Groups.Value("scheduler.tag", cell), " ", m.Show)
				got := slices.DeleteFunc([]float64{f.Value, f.Low, f.High}, math.IsNaN)
				if !slices.EqualFunc(got, want[key], near) {
					t.Errorf("%s: got %v, want %v", key, got, want[key])
				}
				delete(want, key)
			}
		}
	}
	equal(t, "figures left unchecked", len(want), 0)
}

// everyForm has each kind of item, with awkward names, own parameters, failures and runs that are not replicated.
const everyForm = `
replications: 4
record: [jobs, scheduler_time]
set: {scheduler: {name: a, base: 3, slope: 1}, workload.users: 2, platform.resources: 2}
vary:
  order:
    cases:
      "it's \"x\"; --": {set: {scheduler: {own: 2, tag: x}}}
      "</script> 50% & $x_1$": {set: {scheduler: {own: 2, tag: y}}}
      steady: {set: {scheduler.base: 2.9}}
      negative: {set: {scheduler: {base: -5, own: 1}}}
      tuned: {set: {scheduler: {name: b, own: 1}}, vary: {scheduler.knob: [1, 2]}}
      crashing: {set: {scheduler.crash: true}}
  workload.jobs: [3, 5, 8]
exclude: [{order: negative, workload.jobs: 8}]
report:
  - {table: plain, metric: [score, makespan, scheduler_time], rows: [order, scheduler.knob], columns: workload.jobs}
  - {table: minutes, metric: [makespan, score], unit: min, rows: workload.jobs, where: {order: negative},
     baseline: {order: steady}}
  - {table: spread, metric: score, rows: order, columns: scheduler.knob, each: workload.jobs,
     omit: {order: "it's \"x\"; --"}}
  - {table: pooled, metric: score, rows: order, over: [workload.jobs, scheduler.knob],
     statistic: [mean, sd, count, p5, median, max]}
  - table: compared
    metric: [score, utilisation]
    rows: [order, scheduler.knob]
    over: workload.jobs
    baseline: {order: steady}
    show: [value, difference, ratio, change, gain, wins, rank]
  - {table: by knob, metric: score, rows: order, columns: scheduler.knob, where: {workload.jobs: 5},
     baseline: {scheduler.name: b}, show: [ratio, wins, rank]}
  - {table: gains, metric: score, each: order, rows: workload.jobs, where: {order: [steady, negative]},
     baseline: {order: "it's \"x\"; --"}, show: gain, statistic: [p25, mean]}
  - {table: resources, scope: resource, metric: [jobs, cost], rows: resource, columns: order,
     over: [workload.jobs, scheduler.knob]}
  - {table: users, scope: user, metric: mean_wait, rows: user, columns: workload.jobs, where: {order: steady}}
  - {chart: jobs, unit: h, scope: job, metric: [turnaround, cost], x: job, series: workload.jobs,
     where: {order: negative}}
  - {chart: box, kind: box, scope: job, metric: wait, x: workload.jobs, where: {order: negative}}
  - {chart: ecdf, kind: ecdf, metric: score, series: workload.jobs, where: {order: negative},
     baseline: {order: steady}, show: difference}
  - {chart: profile, kind: profile, metric: score, series: [order, scheduler.knob], over: workload.jobs,
     omit: {order: negative}}
  - {chart: gantt, kind: gantt, where: {order: steady, workload.jobs: 3}}
  - {chart: tree, kind: tree, where: {order: steady, workload.jobs: 3}}
  - {claim: less, metric: score, less: {order: [steady, negative]}, than: {scheduler.name: b}}
  - {claim: pooled claim, metric: score, less: {order: steady}, than: {order: tuned}, over: workload.jobs}
  - {claim: trend, metric: score, increases_with: workload.jobs}
`

func TestQueriesGiveThePagesNumbers(t *testing.T) {
	python := testenv.Python(t, "duckdb")
	sweeps := []string{everyForm, everyCaveat, repeatedDetails, defaults["schedulers"].sweep, defaults["trace"].sweep,
		defaults["studies"].sweep, twinWithWhatIfs}
	for _, paper := range []string{"grouping", "rules"} {
		file := filepath.Join(testenv.Root(t), "sweeps", "papers", paper+".yaml")
		sweeps = append(sweeps, fmt.Sprintf("include: [%q]", file))
	}
	for _, text := range sweeps {
		for _, answer := range answers(t, python, run(t, text, append([]string{"log.swf", swf}, siteFiles...)...)) {
			answer.check()
			isText := answer.Item.Scope == "setting"
			if answer.compared == 0 && !isText && !strings.HasPrefix(answer.Item.Title, "nothing") {
				t.Errorf("%s: no number was compared", answer.Item.Title)
			}
		}
	}
}

// answers runs the queries that the page gives for each item.
func answers(t *testing.T, python string, tr *trial) []*answer {
	items := tr.Items
	if items == nil {
		items = suggest.Items(tr.Results)
	}
	var all []*answer
	var queries []string
	for _, it := range items {
		if it.Kind == spec.Heading || it.Kind == spec.Text {
			continue
		}
		a, err := analysis.New(tr.Results, it)
		if errors.Is(err, spec.ErrNoRuns) {
			continue
		}
		must(t, err)
		entries, err := present.Items(a)
		must(t, err)
		query := ""
		for _, entry := range entries {
			query += entry.SQL + "\n"
		}
		all = append(all, &answer{T: t, Analysis: a})
		queries = append(queries, query)
	}
	var rows [][]map[string]any
	tr.ask(python, "answer.py", queries, &rows)
	for i := range all {
		all[i].rows = rows[i]
	}
	return all
}

// answer is what DuckDB gave for one item.
type answer struct {
	*testing.T
	*analysis.Analysis
	rows     []map[string]any
	compared int
}

func (a *answer) check() {
	switch {
	case a.Item.DrawsOneRun():
		a.compared = len(a.rows)
	case a.Item.Than != nil:
		for _, c := range a.Selection.Comparisons {
			if !a.Selection.Shows(a.Selection.Measures[0])(c.Subject) {
				continue
			}
			effect := a.EffectOf(c, a.Item.Metrics[0])
			a.expect(c.Subject, c.Than, a.Item.Metrics[0]+"_difference", effect.Difference.Value)
			a.expect(c.Subject, c.Than, a.Item.Metrics[0]+"_change", effect.Change.Value)
		}
	case a.Item.Shape == spec.Profile:
		for _, peers := range a.Peers(a.Selection.Cells) {
			contest, all := a.Factors(peers, a.Item.Metrics[0])
			for i, factors := range all {
				a.expect(contest.Rivals[i], frame.None, "factor", factors...)
			}
		}
	default:
		for _, m := range a.Selection.Measures {
			for _, cell := range a.Selection.Cells {
				if a.Selection.Shows(m)(cell) {
					a.checkMeasurement(cell, m)
				}
			}
		}
	}
}

func (a *answer) checkMeasurement(cell int32, m spec.Measure) {
	column := m.Metric
	for _, part := range []string{m.Show, m.Statistic} {
		if part != spec.Value && part != spec.Mean {
			column += "_" + part
		}
	}
	switch {
	case m.Show == spec.PValue || a.Metric(m.Metric).Type == param.String:
	case a.Item.Shape == spec.ECDF:
		a.expect(cell, frame.None, column+"_values", a.Distribution(cell, m)...)
	case a.Item.Shape == spec.Box:
		if values := a.Distribution(cell, m); len(values) > 0 {
			a.expect(cell, frame.None, column+"_median", values[(len(values)-1)/2])
		}
	default:
		a.expect(cell, frame.None, column, a.Measurements(m)[cell].Value)
	}
	if c := a.Caveats([]int32{cell}, m.Metric); c.Unfinished() > 0 {
		a.expect(cell, frame.None, "all_rejected", float64(c.Rejected.Jobs))
		a.expect(cell, frame.None, "all_killed", float64(c.Killed.Jobs))
	}
}

// expect compares the numbers in a column, over the rows of a cell or a pair of cells.
func (a *answer) expect(cell, other int32, column string, want ...float64) {
	var got []float64
	for _, row := range a.rows {
		ofCells := a.isOf(row, cell, "") && (other == frame.None || a.isOf(row, other, "_other"))
		if !ofCells || (row["metric"] != nil && row["metric"] != a.Item.Metrics[0]) {
			continue
		}
		list, isList := row[column].([]any)
		if isList { // the repeats of an item may each give it
			got = nil
		}
		for _, value := range append(list, row[column]) {
			if number, ok := value.(float64); ok {
				got = append(got, number)
			}
		}
	}
	slices.Sort(got)
	if len(want) == 1 {
		got = slices.CompactFunc(got, near)
	}
	// The page leaves these blank on purpose where runs cannot be compared, and so must the query.
	withheld := column == "factor" || strings.HasSuffix(column, "_wins") || strings.HasSuffix(column, "_rank")
	want = slices.DeleteFunc(want, math.IsNaN)
	if (len(want) > 0 || withheld) && !slices.EqualFunc(got, want, near) {
		a.Errorf("%s, cell %d, %s: DuckDB gave %v, want %v", a.Item.Title, cell, column, got, want)
	}
	a.compared += len(want)
}

func (a *answer) isOf(row map[string]any, cell int32, suffix string) bool {
	return !slices.ContainsFunc(a.Groups.Levels, func(level *frame.Level) bool {
		value, given := row[param.Column(level.Axis)+suffix]
		if value == nil {
			value = ""
		}
		return given && param.Format(value) != a.Groups.Value(level.Axis, cell)
	})
}

func TestJobsThatShareAnIDStayApart(t *testing.T) {
	python := testenv.Python(t, "duckdb")
	tr := run(t, `
record: [jobs]
set: {workload.file: log.swf}
report:
  - {table: Each, scope: job, metric: run_time, rows: job}
  - {table: All, scope: job, metric: run_time, over: job}
`, "log.swf", strings.Replace(swf, "\n2 1 90", "\n1 1 90", 1))
	equal(t, "the second", tr.cell("Each", "1 #2", "Run time (s)").Exact, "50")
	for _, answer := range answers(t, python, tr) {
		answer.check()
	}
}
