package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/spec"
)

// sameReplication is the condition that the rows a and b meet. A run with no random numbers has no seed.
const sameReplication = "(a.replication = b.replication OR a.seed IS NULL OR b.seed IS NULL)"

// canCompare is the condition that a rule lets the rows a and b be compared.
func canCompare(rule *analysis.Rule) string {
	var conditions []string
	if rule.Unfinished != nil {
		unfinished := strings.Join(each("a.%[1]s + b.%[1]s", rule.Unfinished), " + ")
		conditions = append(conditions, fmt.Sprintf("(%s = 0 OR %s)", unfinished, agree(rule.Same)))
	}
	for _, term := range rule.Terms {
		condition := fmt.Sprintf("coalesce(a.%[1]s, b.%[1]s) IS NULL", term.Saved)
		if term.Declared != "" {
			condition += fmt.Sprintf(" OR a.%[1]s + b.%[1]s IS NOT NULL", term.Declared)
		}
		conditions = append(conditions, "("+condition+")")
	}
	return "(a.status <> 'ok' OR b.status <> 'ok' OR\n    " + all(conditions...) + ")"
}

// ruleColumns returns those that canCompare reads, but for the item's metrics.
func (q *query) ruleColumns() []string {
	var columns []string
	for _, metric := range q.item.Metrics {
		if rule := q.analysis.Rule(metric); !rule.Empty() {
			columns = slices.Concat(columns, []string{"status"}, rule.Unfinished, rule.Same)
			for _, term := range rule.Terms {
				columns = append(columns, term.Saved, term.Declared)
			}
		}
	}
	slices.Sort(columns)
	return slices.DeleteFunc(slices.Compact(columns), func(column string) bool {
		return column == "" || slices.Contains(q.item.Metrics, column) ||
			slices.Contains(slices.Concat(q.keys, q.pooled), identifier(column))
	})
}

// withoutIncomparable adds the steps that drop, from some rivals' means, the scenarios that cannot be compared.
func (q *query) withoutIncomparable(rivals string, scenario []string, rule *analysis.Rule) string {
	cell := slices.Concat(q.keys, q.pooled)
	runs := q.step(rivals+"_runs", "SELECT a.*, b.rival_count\nFROM (FROM %s%s) a JOIN %s b ON %s",
		q.from, where(all(q.filter, q.shown())), rivals, agree(cell))
	fair := canCompare(rule)
	if rule.Unfinished != nil {
		fair += fmt.Sprintf("\n    AND (a.rival_count > 1 OR %s = 0)",
			strings.Join(each("a.%s", rule.Unfinished), " + "))
	}
	unlike := q.step(rivals+"_unlike", "SELECT a.*\nFROM %[1]s a JOIN %[1]s b ON %s\n  WHERE NOT (%s)",
		runs, all(agree(scenario), sameReplication), fair)
	return q.step(rivals+"_alike", "SELECT a.*\nFROM %s a ANTI JOIN %s b ON %s", rivals, unlike, agree(scenario))
}

// caveats gives the counts behind the marks of each cell, if there are any.
func (q *query) caveats() string {
	c := q.analysis.Caveats(q.groups.Cells(), q.item.Metrics...)
	counts := c.Columns()
	if counts == nil {
		return ""
	}
	// A run has a row for each of its parts, and under each value of a parameter that it lacks, but counts once.
	var run []string
	for _, axis := range append([]string{spec.StudyAxis}, q.results.Sweep.CaseAxes...) {
		if !slices.Contains(q.keys, axisColumn(axis)) {
			run = append(run, axisColumn(axis))
		}
	}
	runs := q.step("each_run", "SELECT DISTINCT %s, run_id\nFROM %s%s", commas(q.keys, run, counts), q.from,
		where(q.filter))
	return summary(q.keys, each("sum(%[1]s) AS all_%[1]s", counts), runs)
}
