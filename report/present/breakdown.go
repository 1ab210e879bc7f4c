package present

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/spec"
)

// breakdown tabulates a claim's comparisons.
func (v *view) breakdown(outcomes []analysis.Outcome, metrics []string) *page.Table {
	if len(outcomes) == 0 {
		return nil
	}
	t := new(page.Table)
	if len(metrics) > 1 {
		t.RowAxes = []string{"Metric"}
	}
	labels := v.comparisonLabels(t, outcomes)
	replicated, tested := false, false
	for _, metric := range metrics {
		listed := slices.DeleteFunc(slices.Clone(outcomes), func(o analysis.Outcome) bool { return o.Metric != metric })
		effects := make([]analysis.Effect, len(listed))
		for i, o := range listed {
			effects[i] = v.analysis.EffectOf(o.Comparison, metric)
			replicated = replicated || effects[i].Pairs > 1
		}
		for i, cells := range v.effectCells(effects, metric) {
			o := listed[i]
			cells[0].Caveat = v.caveat(o.Subject, frame.None, metric)
			cells[1].Caveat = v.caveat(o.Than, frame.None, metric)
			cells = append(cells, withFloor(numberCell(analysis.Measurement{Value: o.P}, 3), o.P))
			tested = tested || !math.IsNaN(o.P)
			verdict := page.Cell{Text: string(o.Verdict), Verdict: o.Verdict, Note: o.Doubt,
				State: pick(o.Incomparable != 0, page.Incomparable, "")}
			row := page.Row{Labels: labels(o.Comparison), Cells: append([]page.Cell{verdict}, cells...)}
			if len(metrics) > 1 {
				row.Labels = slices.Insert(row.Labels, 0, v.metricLabel(metric))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	t.Columns = v.breakdownColumns(metrics)
	if !replicated { // the share of pairs would repeat the verdict, and there is no test
		t.Columns = t.Columns[:len(t.Columns)-2]
	} else if !tested {
		t.Columns = t.Columns[:len(t.Columns)-1]
	}
	for i := range t.Rows {
		t.Rows[i].Cells = t.Rows[i].Cells[:len(t.Columns)]
	}
	return t
}

// effectCells returns a row of numbers for each effect.
func (v *view) effectCells(effects []analysis.Effect, metric string) [][]page.Cell {
	var means, differences, changes []analysis.Measurement
	for _, e := range effects {
		means = append(means, analysis.Measurement{Value: e.Ours}, analysis.Measurement{Value: e.Theirs})
		differences = append(differences, e.Difference)
		changes = append(changes, e.Change)
	}
	meanPlaces := commonDecimals(means)
	differencePlaces := commonDecimals(differences)
	changePlaces := commonDecimals(changes)
	if places, chosen := v.chosenDecimals(&spec.Measure{Metric: metric, Show: spec.Value}); chosen {
		meanPlaces, differencePlaces = places, places
	}
	rows := make([][]page.Cell, len(effects))
	for i, e := range effects {
		supporting := analysis.Measurement{Value: 100 * float64(e.Supporting) / float64(e.Pairs)}
		rows[i] = []page.Cell{
			numberCell(means[2*i], meanPlaces), numberCell(means[2*i+1], meanPlaces),
			numberCell(e.Difference, differencePlaces),
			pick(e.Positive, numberCell(e.Change, changePlaces), page.Cell{}),
			pick(e.Incomparable == 0, numberCell(supporting, 0), page.Cell{}),
		}
	}
	return rows
}

func (v *view) breakdownColumns(metrics []string) []page.Column {
	ours, theirs := v.filterPhrase(v.item.Subject), v.filterPhrase(v.item.Than)
	if v.item.Trend != "" {
		ours, theirs = "After", "Before"
	} else if v.item.Limit != nil {
		theirs = "Limit"
	}
	var above []string
	if len(metrics) == 1 {
		above = []string{v.metricLabel(metrics[0])}
	}
	columns := []page.Column{{Labels: []string{"Verdict"}, Words: true}}
	for _, label := range []string{ours, theirs, "Difference"} {
		columns = append(columns, page.Column{Labels: append(slices.Clone(above), label)})
	}
	for _, label := range []string{"Change (%)", "As claimed (%)", "p"} {
		columns = append(columns, page.Column{Labels: []string{label}})
	}
	return columns
}

// comparisonLabels gives a table the axes on which comparisons differ, and returns what labels a row.
func (v *view) comparisonLabels(t *page.Table, outcomes []analysis.Outcome) func(spec.Comparison) []string {
	var labellers []func(spec.Comparison) string
	label := func(axis string, cell int32) string { return v.heading(axis, dataPoint{cell: cell}, false) }
	add := func(heading, axis string, cell func(spec.Comparison) int32) {
		level := v.groups.Level(axis)
		first := v.groups.Code(level, cell(outcomes[0].Comparison))
		differs := func(o analysis.Outcome) bool { return v.groups.Code(level, cell(o.Comparison)) != first }
		if slices.ContainsFunc(outcomes, differs) {
			t.RowAxes = append(t.RowAxes, heading)
			labellers = append(labellers, func(c spec.Comparison) string { return label(axis, cell(c)) })
		}
	}
	for _, level := range v.groups.Levels {
		if level.Axis == v.item.Trend {
			continue
		}
		add(v.axisLabel(level.Axis), level.Axis, func(c spec.Comparison) int32 { return c.Subject })
		if !slices.Contains(v.selection.Pairing, level.Axis) && outcomes[0].Than != frame.None {
			heading := "Against " + lowered(v.axisLabel(level.Axis))
			add(heading, level.Axis, func(c spec.Comparison) int32 { return c.Than })
		}
	}
	if v.item.Trend != "" {
		t.RowAxes = append(t.RowAxes, v.axisLabel(v.item.Trend))
		labellers = append(labellers, func(c spec.Comparison) string {
			return label(v.item.Trend, c.Than) + " to " + label(v.item.Trend, c.Subject)
		})
	}
	return func(c spec.Comparison) []string {
		labels := make([]string, len(labellers))
		for i, labeller := range labellers {
			labels[i] = labeller(c)
		}
		return labels
	}
}
