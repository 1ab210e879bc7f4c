package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/runner/results"
)

// maxCells limits a table, blank cells included, and so the memory that its CSV file takes.
const maxCells = 10_000_000

// ErrTableTooLarge is the error for a table that a report cannot hold.
var ErrTableTooLarge = fmt.Errorf("it has more than %d cells; choose fewer runs with where", maxCells)

func (v *view) table(b block) (*page.Table, error) {
	v.explain(b)
	v.noteCaveats(v.withBaselines(b.cells), b.metrics(), v.Scope != param.PerRun || v.Baseline != nil)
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
	rows, columns := v.rows(b, filled), v.scale(b, v.Columns, filled)
	if len(rows)*len(columns.heads) > maxCells {
		return nil, ErrTableTooLarge
	}
	t := v.emptyTable(columns.heads)
	decimals := map[*spec.Measure]int{}
	for _, m := range b.measures {
		decimals[m] = v.decimals(m, b.cells)
	}
	t.SetRows(len(rows), func(i int) page.Row {
		row := page.Row{Cells: make([]page.Cell, len(t.Columns))}
		for _, axis := range v.Rows {
			row.Labels = append(row.Labels, v.heading(axis, rows[i].first(), false))
		}
		for p := range v.places(rows[i]) {
			if filled(p) {
				row.Cells[columns.at(p)] = v.cell(p, decimals[p.measure], printed[p])
			}
		}
		return row
	})
	if v.Published != nil {
		t.Source = v.Published.Source
		if v.Published.Beside {
			v.note("The published numbers get no verdict. %s", v.Published.Because)
		}
	}
	return t, nil
}

// rows returns those that have something to show. If ranks come first they set the order, with
// rows that have none last.
func (v *view) rows(b block, filled func(place) bool) []block {
	rows := slices.DeleteFunc(v.split(b, v.Rows), func(row block) bool {
		_, found := v.find(row, filled)
		return !found
	})
	if v.Show[0] == spec.Rank && len(v.Rows) == 1 {
		rank := func(row block) float64 {
			p, _ := v.find(row, everywhere)
			return pick(v.hasValue(p) && p.measure.Show == spec.Rank, v.figure(p).Value, math.Inf(1))
		}
		slices.SortStableFunc(rows, func(a, b block) int { return cmp.Compare(rank(a), rank(b)) })
	}
	return rows
}

// fills reports whether a place has anything to show. A row or column with no such place is left out.
func (v *view) fills(p place) bool {
	if v.isText(p.measure) {
		return v.Data.Text(p.measure.Metric, v.Groups.Row(p.cell)) != ""
	}
	if f := v.figure(p); v.hasValue(p) || f.Unlike != 0 {
		return !f.IsBaseline || (len(v.Show) == 1 && p.measure.Show == spec.Ratio)
	}
	if p.measure.Show != v.Show[0] {
		return false
	}
	if v.Health(p.cell).Reason != "" {
		return true
	}
	if v.Scope != param.PerRun {
		return false
	}
	caveats := v.Caveats([]int32{p.cell}) // a run in which no job ran has no values, and must still be seen
	return caveats.Unfinished() > 0
}

func (v *view) isText(m *spec.Measure) bool { return v.Metric(m.Metric).Type == param.String }

func (v *view) emptyTable(columns []place) *page.Table {
	t := new(page.Table)
	for _, axis := range v.Rows {
		t.RowAxes = append(t.RowAxes, v.axesLabel([]string{axis}))
	}
	named := len(v.Columns) > 0 && v.Listed(v.Columns[0]) == nil && slices.ContainsFunc(columns, func(p place) bool {
		return !v.speaksForItself(v.Columns[0], v.value(v.Columns[0], p))
	})
	for _, head := range columns {
		isText := v.isText(head.measure) && !slices.Contains(v.Rows, spec.MetricAxis)
		t.Columns = append(t.Columns, page.Column{Labels: v.columnLabels(head, named), Words: isText})
	}
	return t
}

// columnLabels puts the outermost axis's name above its values, if they are to be named. Inner values carry their own.
func (v *view) columnLabels(head place, named bool) []string {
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
	if named {
		labels = append(labels, v.axisLabel(v.Columns[0]))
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
	if p.measure.Show == spec.PValue {
		c = withFloor(c, f.Value)
	}
	v.markTrouble(&c, p, f)
	other := int32(frame.None)
	if p.measure.Show != spec.Value && p.measure.Show != spec.Rank {
		other = v.Baselines[p.cell]
	}
	c.Caveat = v.caveat(p.cell, other, p.measure.Metric)
	if printed != nil {
		setBeside(&c, printed)
	}
	return c
}

// withFloor keeps a small p-value from being shown as zero.
func withFloor(c page.Cell, p float64) page.Cell {
	if p < 0.001 {
		c.Text = "<0.001"
	}
	return c
}

func figureCell(f analysis.Figure, decimals int) page.Cell {
	c := page.Cell{Text: fixed(f.Value, decimals), Exact: exact(f.Value), Best: f.Best}
	if f.Low < f.High {
		finer := intervalDecimals(f, decimals)
		c.Low = fixed(f.Low, finer)
		c.High = fixed(f.High, finer)
		c.ExactLow = exact(f.Low)
		c.ExactHigh = exact(f.High)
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
		c.State = page.Failed
		c.Note = fmt.Sprintf("%d of %s failed: %s", h.Failed, Count(h.Runs, "run"), h.Reason)
	case h.NotApplicable == h.Runs:
		c.State, c.Note = page.NotApplicable, h.Reason
	case f.Unlike != 0:
		c.State, c.Note = page.Incomparable, f.Unlike.String()
	}
	switch {
	case !f.Partial || c.State == page.Failed:
	case p.measure.Show == spec.Value:
		c.Note = joined(c.Note,
			"Leaves out runs that are missing, not applicable or without a value, so it covers less than the cells beside it.")
	default:
		c.Note = joined(c.Note, "Covers only the runs that exist on both sides.")
	}
}

func setBeside(c *page.Cell, p *analysis.Printed) {
	c.Published, c.Verdict = fixed(p.Value, p.Decimals), p.Verdict
	if difference := p.Ours - p.Value; !math.IsNaN(difference) {
		c.Difference = fixed(difference, p.Decimals)
		if c.Verdict == results.Differs { // show what rounding would hide
			decimals := max(p.Decimals, decimalsFor(difference, 2))
			c.Text, c.Difference = fixed(p.Ours, decimals), fixed(difference, decimals)
		}
	}
	c.Note = cmp.Or(c.Note, p.Because)
}
