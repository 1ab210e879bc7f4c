// Package query writes the DuckDB query that gives an item's numbers, to be run
// in the result folder. It gives all but intervals and p-values, for which
// DuckDB lacks the t distribution.
package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
)

// query builds on named steps. Its lists of columns are already quoted.
type query struct {
	analysis *analysis.Analysis
	// These are the analysis's.
	item      *spec.Item
	selection *spec.Selection
	groups    *frame.Groups
	results   *source.Results

	// keys tell cells apart, and pooled their scenarios.
	keys, pooled []string
	steps        []string
	// from is the table or step that has the chosen rows, and filter what remains to be applied to it.
	from, filter string
}

// For returns the query for some of an item's cells, which a filter picks.
func For(a *analysis.Analysis, cells []int32, repeat frame.Filter) string {
	q := &query{analysis: a, item: a.Item, selection: a.Selection, groups: a.Groups, results: a.Results}
	q.keys = columnsOf(a.Groups.Levels)
	for _, key := range a.Item.Sampled { // the query gives the points that a table of sensitivity is fitted to
		if column := axisColumn(key); !slices.Contains(q.keys, column) {
			q.keys = append(q.keys, column)
		}
	}
	q.pooled = columnsOf(a.Groups.Inner[:len(a.Item.Over)])
	if a.Item.DrawsOneRun() {
		return q.oneRun(cells)
	}
	q.chooseRows(repeat)
	var statements []string
	for _, statement := range []func() string{q.caveats, q.values, q.comparisons, q.contests} {
		shared := q.steps
		if text := statement(); text != "" && len(q.steps) > 0 {
			statements = append(statements, "WITH "+strings.Join(q.steps, ",\n")+"\n"+text+";")
		} else if text != "" {
			statements = append(statements, text+";")
		}
		q.steps = slices.Clip(shared)
	}
	return strings.Join(statements, "\n\n")
}

func columnsOf(levels []*frame.Level) []string {
	var columns []string
	for _, level := range levels {
		if len(level.Values) > 0 {
			columns = append(columns, axisColumn(level.Axis))
		}
	}
	return columns
}

// keysAmong returns the keys that are among some axes.
func (q *query) keysAmong(axes []string) []string {
	isOther := func(l *frame.Level) bool { return !slices.Contains(axes, l.Axis) }
	return columnsOf(slices.DeleteFunc(slices.Clone(q.groups.Levels), isOther))
}

func (q *query) oneRun(cells []int32) string {
	var ids []string
	for _, cell := range cells[:min(len(cells), 100)] {
		ids = append(ids, quoted(q.results.RunID(q.analysis.Run(cell))))
	}
	if q.item.Shape == spec.Gantt {
		return fmt.Sprintf("FROM '%s/*.parquet'\nWHERE run_id IN (%s);", results.JobsFolder, commas(ids))
	}
	const ofPlatform = "scope IN ('resource', 'step')"
	return fmt.Sprintf("FROM '%s'\nWHERE run_id IN (%s) AND %s;", results.DetailsFile, commas(ids), ofPlatform)
}

// step adds a named step, and returns its name.
func (q *query) step(name, format string, args ...any) string {
	body := fmt.Sprintf(strings.ReplaceAll(format, "\nFROM", "\n  FROM"), args...)
	q.steps = append(q.steps, name+" AS (\n  "+body+")")
	return name
}

// grouped adds a step that groups rows. Unless it is materialised, DuckDB 1.5.1
// pushes a later join's filter through the grouping, and loses rows.
func (q *query) grouped(name, format string, args ...any) string {
	q.step(name, format, args...)
	last := &q.steps[len(q.steps)-1]
	*last = strings.Replace(*last, " AS (", " AS MATERIALIZED (", 1)
	return name
}

// wanted is the condition of the item's where and omit.
func (q *query) wanted() string {
	conditions := []string{q.condition(q.item.Where, frame.AbsentPasses)}
	for _, omission := range q.item.Omit {
		if len(omission.Without(spec.MeasureAxes()...)) == len(omission) {
			conditions = append(conditions, "NOT ("+q.condition(omission, frame.AbsentFails)+")")
		}
	}
	return all(conditions...)
}

// shown is the condition that leaves out a control which only serves the comparison.
func (q *query) shown() string {
	if q.item.Control == nil {
		return "true"
	}
	if slices.ContainsFunc(q.selection.Cells, q.groups.Test(q.item.Control, frame.AbsentPasses)) {
		return q.wanted()
	}
	return all(q.wanted(), "NOT ("+q.condition(q.item.Control, frame.AbsentPasses)+")")
}

// chooseRows mirrors spec.Select.
func (q *query) chooseRows(repeat frame.Filter) {
	q.from, q.filter = q.converted(q.table()), q.wanted()
	if control := q.item.Control; control != nil && q.filter != "true" {
		filter := slices.Concat(q.item.Where.Without(control.Axes()...), control)
		q.filter = fmt.Sprintf("((%s) OR (%s))", q.filter, q.condition(filter, frame.AbsentPasses))
	}
	if q.item.Subject != nil {
		sides := "(" + q.condition(q.item.Subject, frame.AbsentPasses) + ")"
		if q.item.Than != nil {
			sides = fmt.Sprintf("(%s OR (%s))", sides, q.condition(q.item.Than, frame.AbsentPasses))
		}
		q.filter = all(q.filter, sides)
	}
	for _, level := range slices.Concat(q.groups.Levels, q.groups.Inner) {
		if level.Spread {
			q.spread(level)
		}
	}
	if q.item.Control != nil { // the control lies outside a repeat on its own axis
		isUnpaired := func(t frame.Term) bool { return !slices.Contains(q.selection.Pairing, t.Axis) }
		repeat = slices.DeleteFunc(repeat, isUnpaired)
	}
	q.filter = all(q.filter, q.condition(repeat, frame.AbsentPasses))
}

// table returns what has a row for each run or part of one, with a column for each axis and metric.
func (q *query) table() string {
	runs := quoted(results.RunsFile)
	if q.item.Scope == param.PerRun {
		if slices.Contains(q.item.Metrics, spec.SchedulerTime) {
			return fmt.Sprintf("%s LEFT JOIN '%s' USING (run_id)", runs, results.TimingsFile)
		}
		return runs
	}
	columns := []string{"job_id AS " + axisColumn(string(q.item.Scope))}
	parts := fmt.Sprintf("'%s/*.parquet'", results.JobsFolder)
	if q.analysis.Data.Renamed {
		const nth = "row_number() OVER (PARTITION BY run_id, job_id ORDER BY file_row_number)"
		columns[0] = "job_id || coalesce(' #' || nullif(" + nth + ", 1), '') AS " + axisColumn(string(q.item.Scope))
		parts = "read_parquet(" + parts + ", file_row_number = true)"
	}
	if q.item.Scope != param.PerJob {
		label := `coalesce(name, regexp_replace(position::VARCHAR, '\.0$', ''))`
		if source.ByPosition(q.item.Scope) {
			label = "position"
		}
		columns[0] = label + " AS " + axisColumn(string(q.item.Scope))
		parts = q.details() + " GROUP BY ALL"
	}
	for _, name := range q.item.Metrics {
		columns = append(columns, q.partValue(name)+" AS "+identifier(name))
		if q.analysis.Data.Repeats(name) != nil {
			const list = "list(value / %g) FILTER (metric = %s AND value IS NOT NULL)"
			values := fmt.Sprintf(list, q.analysis.Divisor(name), quoted(name))
			columns = append(columns, values+" AS "+identifier(name+"_all"))
		}
	}
	q.grouped("parts", "SELECT run_id, %s\nFROM %s", lines(columns), parts)
	// Where a part and its run have a column of one name, the part's comes first and keeps it.
	return q.step("joined", "SELECT parts.*, runs.*\nFROM parts JOIN %s runs USING (run_id)", runs)
}

// details returns the scope's rows of the details table. It mirrors source.Rows.
func (q *query) details() string {
	rows := fmt.Sprintf("'%s' WHERE scope = %s", results.DetailsFile, quoted(string(q.item.Scope)))
	if !q.results.Manifest.Catalog.GroupsJobs(q.item.Scope) || q.results.Recorded("unfinished_digest") == nil {
		return rows
	}
	return q.step("with_empty_groups", "FROM %[1]s\n  UNION ALL BY NAME SELECT run_id, name\n"+
		"FROM '%s', (SELECT DISTINCT name FROM %[1]s) WHERE unfinished_digest IS NOT NULL", rows, results.RunsFile)
}

// converted puts a table's times into the item's unit.
func (q *query) converted(table string) string {
	var times []string
	for _, name := range q.item.Metrics {
		if q.analysis.Divisor(name) != 1 {
			times = append(times, fmt.Sprintf("%[1]s / %[2]g AS %[1]s", identifier(name), q.analysis.Divisor(name)))
		}
	}
	if times == nil {
		return table
	}
	return q.step("converted", "SELECT * REPLACE (%s)\nFROM %s", lines(times), table)
}

func (q *query) partValue(metric string) string {
	switch m := q.analysis.Metric(metric); {
	case q.item.Scope != param.PerJob && m.Type == param.String:
		return fmt.Sprintf("string_agg(text, %s ORDER BY text) FILTER (metric = %s)", quoted(source.TextSeparator),
			quoted(metric))
	case q.item.Scope != param.PerJob:
		return "avg(value) FILTER (metric = " + quoted(metric) + ")"
	case m.From != "":
		return m.To + " - " + m.From
	}
	return identifier(metric)
}

// spread repeats the rows that lack a parameter under each of its values.
func (q *query) spread(level *frame.Level) {
	var within []string
	for _, axis := range level.Within {
		if q.analysis.Data.Axis(axis).Codes != nil {
			within = append(within, axisColumn(axis))
		}
	}
	if !strings.HasPrefix(q.from, "spread") {
		q.from, q.filter = q.step("chosen", "FROM %s%s", q.from, where(q.filter)), "true"
	}
	name := axisColumn(level.Axis)
	q.from = q.step(fmt.Sprint("spread", len(q.steps)),
		"SELECT a.* REPLACE (coalesce(a.%[1]s, b.%[1]s) AS %[1]s)\n"+
			"FROM %[2]s a LEFT JOIN (SELECT DISTINCT %[3]s FROM %[2]s WHERE %[1]s IS NOT NULL) b\n  ON %[4]s",
		name, q.from, commas(within, []string{name}), all("a."+name+" IS NULL", agree(within)))
}
