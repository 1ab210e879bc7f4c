package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/runner/sweep/item"
)

// Limits on a table. Its query gives the rest.
const (
	maxCells   = 50_000
	maxColumns = 200
)

func (v *view) table(b block) *page.Table {
	v.explain(b)
	printed := map[place]*analysis.Printed{}
	for i, p := range v.printed {
		for _, cell := range p.Cells {
			printed[place{cell, v.measures[slices.Index(v.Measures, p.Measure)]}] = &v.printed[i]
		}
	}
	filled := func(p place) bool { return printed[p] != nil || v.fills(p) }
	if _, found := v.find(b, filled); !found {
		filled = everywhere
		v.note("No run has a value here.")
	}
	rows, columns := v.scale(b, v.Rows, filled), v.scale(b, v.Columns, filled)
	t := v.emptyTable(rows.heads, columns.heads)
	decimals := map[*item.Measure]int{}
	for _, m := range b.measures {
		decimals[m] = v.decimals(m, b.cells)
	}
	for p := range v.places(b) {
		if row, column := rows.at(p), columns.at(p); filled(p) && row < len(t.Rows) && column < len(t.Columns) {
			t.Rows[row].Cells[column] = v.cell(p, decimals[p.measure], printed[p])
		}
	}
	if v.Show[0] == item.Rank && len(v.Rows) == 1 {
		sortByRank(t.Rows)
	}
	if v.Published != nil {
		t.Source = v.Published.Source
		if v.Published.Beside {
			v.note("The published numbers get no verdict. %s", v.Published.Because)
		}
	}
	return t
}

// sortByRank orders rows by their first cell, with those that have no rank last.
func sortByRank(rows []page.Row) {
	rank := func(row page.Row) float64 {
		x, err := strconv.ParseFloat(row.Cells[0].Exact, 64)
		return pick(err == nil, x, math.Inf(1))
	}
	slices.SortStableFunc(rows, func(a, b page.Row) int { return cmp.Compare(rank(a), rank(b)) })
}

// fills reports whether a place has anything to show. A row or column with no such place is left out.
func (v *view) fills(p place) bool {
	if v.isText(p.measure) {
		return v.Data.Text(p.measure.Metric, v.Groups.Row(p.cell)) != ""
	}
	if f := v.figure(p); v.hasValue(p) || f.Unlike {
		return !f.IsBaseline || (len(v.Show) == 1 && p.measure.Show == item.Ratio)
	}
	return p.measure.Show == v.Show[0] && v.Health(p.cell).Reason != ""
}

func (v *view) isText(m *item.Measure) bool { return v.Metric(m.Metric).Type == param.String }

func (v *view) emptyTable(rows, columns []place) *page.Table {
	t := new(page.Table)
	for _, axis := range v.Rows {
		t.RowAxes = append(t.RowAxes, v.axesLabel([]string{axis}))
	}
	for _, head := range columns[:min(len(columns), maxColumns)] {
		isText := v.isText(head.measure) && !slices.Contains(v.Rows, item.MetricAxis)
		t.Columns = append(t.Columns, page.Column{Labels: v.columnLabels(head, columns), Words: isText})
	}
	for _, head := range rows[:min(len(rows), maxCells/len(t.Columns))] {
		row := page.Row{Cells: make([]page.Cell, len(t.Columns))}
		for _, axis := range v.Rows {
			row.Labels = append(row.Labels, v.heading(axis, head, false))
		}
		t.Rows = append(t.Rows, row)
	}
	if len(t.Rows) < len(rows) || len(t.Columns) < len(columns) {
		v.note("This is the start of a table of %s and %s. The query gives all of it.", Count(len(rows), "row"), Count(len(columns), "column"))
	}
	return t
}

// columnLabels puts the outermost axis's name above its values, if they need it. Inner values carry their own.
func (v *view) columnLabels(head place, all []place) []string {
	if len(v.Columns) == 0 {
		if slices.ContainsFunc(v.Rows, func(axis string) bool { return v.Listed(axis) != nil }) {
			return []string{"Value"}
		}
		return []string{v.measureLabel(head.measure)}
	}
	if slices.Contains(v.Common, head.measure.Metric) {
		return []string{v.metricLabel(head.measure.Metric)}
	}
	var labels []string
	outer := v.Columns[0]
	named := v.Listed(outer) == nil && slices.ContainsFunc(all[:min(len(all), maxColumns)], func(p place) bool { return !v.speaksForItself(outer, v.value(outer, p)) })
	if named {
		labels = append(labels, v.axisLabel(outer))
	}
	for i, axis := range v.Columns {
		labels = append(labels, v.heading(axis, head, i > 0))
	}
	return labels
}

func (v *view) cell(p place, decimals int, printed *analysis.Printed) page.Cell {
	if v.isText(p.measure) {
		return page.Cell{Text: v.Data.Text(p.measure.Metric, v.Groups.Row(p.cell))}
	}
	f := v.figure(p)
	if _, chosen := v.chosenDecimals(p.measure); printed != nil && printed.Verdict != "" && !chosen {
		decimals = printed.Decimals
	}
	c := figureCell(f, decimals)
	if p.measure.Show == item.PValue && f.Value < 0.001 {
		c.Text = "<0.001"
	}
	v.markTrouble(&c, p, f)
	if printed != nil {
		setBeside(&c, printed)
	}
	return c
}

func figureCell(f analysis.Figure, decimals int) page.Cell {
	c := page.Cell{Text: fixed(f.Value, decimals), Exact: exact(f.Value), Best: f.Best}
	if f.Low < f.High {
		finer := intervalDecimals(f, decimals)
		c.Low, c.High, c.ExactLow, c.ExactHigh = fixed(f.Low, finer), fixed(f.High, finer), exact(f.Low), exact(f.High)
		if shown, _ := strconv.ParseFloat(c.Text, 64); shown < f.Low || shown > f.High { // rounding took it out of its interval
			c.Text = fixed(f.Value, finer)
		}
	}
	if f.Better {
		c.Tone = page.Good
	} else if f.Worse {
		c.Tone = page.Bad
	}
	return c
}

func (v *view) markTrouble(c *page.Cell, p place, f analysis.Figure) {
	switch h := v.Health(p.cell); {
	case h.Failed == h.Runs:
		c.State, c.Note = page.Failed, h.Reason
	case h.Failed > 0:
		c.State, c.Note = page.Failed, fmt.Sprintf("%d of %s failed: %s", h.Failed, Count(h.Runs, "run"), h.Reason)
	case h.NotApplicable == h.Runs:
		c.State, c.Note = page.NotApplicable, h.Reason
	case f.Unlike:
		c.State, c.Note = page.Unlike, "Not all jobs finished, and the runs compared finished different ones."
	case f.Partial && p.measure.Show == item.Value:
		c.Note = "Leaves out runs that are missing, not applicable or without a value, so it covers less than the cells beside it."
	case f.Partial:
		c.Note = "Covers only the runs that exist on both sides."
	}
}

func setBeside(c *page.Cell, p *analysis.Printed) {
	c.Published, c.Verdict = fixed(p.Value, p.Decimals), page.Verdict(p.Verdict)
	if difference := p.Ours - p.Value; !math.IsNaN(difference) {
		c.Difference = fixed(difference, p.Decimals)
		if c.Verdict == page.Differs { // show what rounding would hide
			decimals := max(p.Decimals, decimalsFor(difference, 2))
			c.Text, c.Difference = fixed(p.Ours, decimals), fixed(difference, decimals)
		}
	}
	c.Note = cmp.Or(c.Note, p.Because)
}
