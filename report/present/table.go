package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/spec"
)

// maxCells limits a table, blank cells included, and so the memory that its CSV file takes.
const maxCells = 10_000_000

// ErrTableTooLarge is the error for a table that a report cannot hold.
var ErrTableTooLarge = fmt.Errorf("it has more than %d cells; choose fewer runs with where", maxCells)

func (v *view) table(sub subset) (*page.Table, error) {
	v.explain(sub)
	if scope := v.item.Scope; scope != param.PerSetting { // which is no result
		v.noteCaveats(v.withControls(sub.cells), sub.metrics(), scope != param.PerRun || v.item.Control != nil)
	}
	published := map[dataPoint]*analysis.PublishedValue{}
	for i, p := range v.published {
		for _, cell := range p.Cells {
			published[dataPoint{cell, v.measures[slices.Index(v.selection.Measures, p.Measure)]}] = &v.published[i]
		}
	}
	filled := func(p dataPoint) bool { return published[p] != nil || v.hasContent(p) }
	if _, found := v.find(sub, filled); !found {
		filled = anyPoint
		v.note("No run has a value here.")
	}
	rows, columns := v.rows(sub, filled), v.positions(sub, v.item.Columns, filled)
	if len(rows)*len(columns.firsts) > maxCells {
		return nil, ErrTableTooLarge
	}
	t := v.emptyTable(columns.firsts)
	t.Whole = v.item.SortsRows() || slices.ContainsFunc(v.item.Rows, v.isOfIDs)
	switch {
	case v.item.SortsRows():
		t.Hidden = v.largestFirst(rows, v.leading(sub))
	case v.item.RanksRows():
		t.Hidden = v.bestFirst(rows)
	}
	decimals := map[*spec.Measure]int{}
	for _, m := range sub.measures {
		decimals[m] = v.decimals(m, sub.cells)
	}
	t.SetRows(len(rows), func(i int) page.Row {
		row := page.Row{Cells: make([]page.Cell, len(t.Columns))}
		for _, axis := range v.item.Rows {
			row.Labels = append(row.Labels, v.rowLabel(axis, rows[i].first()))
		}
		for p := range v.dataPoints(rows[i]) {
			if filled(p) {
				row.Cells[columns.at(p)] = v.cell(p, decimals[p.measure], published[p])
			}
		}
		return row
	})
	if v.item.Published != nil {
		t.Source = v.item.Published.Source
		if v.item.Published.Beside {
			v.note("The published numbers get no verdict. %s", v.item.Published.Because)
		}
	}
	return t, nil
}

// isOfIDs reports whether an axis lists things that readers look up, and whose numbers are only names.
func (v *view) isOfIDs(axis string) bool {
	scopes := []param.Scope{param.PerUser, param.PerAccount, param.PerResource, param.PerBundle}
	return axis == string(v.item.Scope) && slices.Contains(scopes, v.item.Scope)
}

// rowLabel is never blank, which would read as the label above.
func (v *view) rowLabel(axis string, p dataPoint) string {
	// A run that failed has no users or resources, and a run may lack a parameter.
	return cmp.Or(v.heading(axis, p, false), pick(axis == string(v.item.Scope), "all", "n/a"))
}

// rows returns those that have something to show. If ranks come first they set the order, with
// rows that have none last.
func (v *view) rows(sub subset, filled func(dataPoint) bool) []subset {
	rows := slices.DeleteFunc(v.split(sub, v.item.Rows), func(row subset) bool {
		_, found := v.find(row, filled)
		return !found
	})
	if v.item.Show[0] == spec.Rank && len(v.item.Rows) == 1 {
		rank := func(row subset) float64 {
			p, _ := v.find(row, anyPoint)
			return pick(v.hasValue(p) && p.measure.Show == spec.Rank, v.measurement(p).Value, math.Inf(1))
		}
		slices.SortStableFunc(rows, func(a, b subset) int { return cmp.Compare(rank(a), rank(b)) })
	}
	return rows
}

// hasContent reports whether a data point has anything to show. A row or column with no such point is left out.
func (v *view) hasContent(p dataPoint) bool {
	if v.isText(p.measure) {
		return v.analysis.Data.Text(p.measure.Metric, v.groups.Row(p.cell)) != ""
	}
	if x := v.measurement(p); v.hasValue(p) || x.Incomparable != 0 {
		return !x.IsControl || (len(v.item.Show) == 1 && p.measure.Show == spec.Ratio)
	}
	if p.measure.Show != v.item.Show[0] {
		return false
	}
	if v.analysis.RunCounts(p.cell).Reason != "" {
		return true
	}
	if v.item.Scope != param.PerRun {
		return false
	}
	caveats := v.analysis.Caveats([]int32{p.cell}) // a run in which no job ran has no values, and must still be seen
	return caveats.Unfinished() > 0
}

func (v *view) isText(m *spec.Measure) bool { return v.analysis.Metric(m.Metric).Type == param.String }

func (v *view) emptyTable(columns []dataPoint) *page.Table {
	t := new(page.Table)
	for _, axis := range v.item.Rows {
		t.RowAxes = append(t.RowAxes, v.axesLabel([]string{axis}))
	}
	axes := v.item.Columns
	needsName := func(p dataPoint) bool { return !v.speaksForItself(axes[0], v.value(axes[0], p)) }
	named := len(axes) > 0 && v.item.Listed(axes[0]) == nil && slices.ContainsFunc(columns, needsName)
	for _, first := range columns {
		isText := v.isText(first.measure) && !slices.Contains(v.item.Rows, spec.MetricAxis)
		t.Columns = append(t.Columns, page.Column{Labels: v.columnLabels(first, named), Words: isText})
	}
	return t
}

// columnLabels puts the outermost axis's name above its values, if they are to be named. Inner values carry their own.
func (v *view) columnLabels(first dataPoint, named bool) []string {
	if len(v.item.Columns) == 0 {
		if slices.ContainsFunc(v.item.Rows, func(axis string) bool { return v.item.Listed(axis) != nil }) {
			return []string{"Value"}
		}
		return []string{v.measureLabel(first.measure)}
	}
	if slices.Contains(v.item.Common, first.measure.Metric) {
		return []string{v.metricLabel(first.measure.Metric)}
	}
	var labels []string
	if named {
		labels = append(labels, v.axisLabel(v.item.Columns[0]))
	}
	for i, axis := range v.item.Columns {
		labels = append(labels, v.heading(axis, first, i > 0))
	}
	return labels
}
