package present

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/report/page"
)

// sensitivity tabulates how much each parameter of a sample matters, the weightiest for the first metric first.
func (v *view) sensitivity(sub subset) *page.Table {
	t := &page.Table{RowAxes: []string{"Parameter"}}
	var all []analysis.Sensitivity
	for _, m := range sub.measures {
		s := v.analysis.Sensitivity(sub.cells, *m)
		all = append(all, s)
		name := v.metricName(m.Metric) + pick(s.OfLogarithm, " (logarithm)", "")
		t.Columns = append(t.Columns, page.Column{Labels: []string{name, "Share of variance (%)"}},
			page.Column{Labels: []string{name, "Rank correlation"}})
	}
	keys := slices.DeleteFunc(slices.Clone(v.item.Sampled), func(key string) bool {
		return !slices.ContainsFunc(all, func(s analysis.Sensitivity) bool { return s.Influences[key].Points > 0 })
	})
	slices.SortStableFunc(keys, func(a, b string) int {
		return cmp.Compare(all[0].Influences[b].Share.Value, all[0].Influences[a].Share.Value)
	})
	t.Rows = make([]page.Row, len(keys)+1)
	for i, s := range all {
		decimals, _ := v.chosenDecimals(sub.measures[i])
		for row, key := range keys {
			t.Rows[row].Labels = []string{v.axisName(key)}
			t.Rows[row].Cells = append(t.Rows[row].Cells, influenceCells(s, key, decimals)...)
		}
		last := &t.Rows[len(keys)]
		last.Labels = []string{"Unexplained"}
		last.Cells = append(last.Cells, roundedCell(s.Unexplained, decimals), page.Cell{})
	}
	v.explainSensitivity(sub, all, len(keys))
	return t
}

func influenceCells(s analysis.Sensitivity, key string, decimals int) []page.Cell {
	influence, varies := s.Influences[key]
	if !varies {
		return make([]page.Cell, 2)
	}
	share := roundedCell(influence.Share, decimals)
	if influence.Points < s.Points {
		share.Note = fmt.Sprintf("Only %s of the %s take this parameter.",
			commas(influence.Points), count(s.Points, "point"))
	}
	return []page.Cell{share, roundedCell(influence.Correlation, 2)}
}

// roundedCell gives an interval no more digits than its value, even if it is narrow.
func roundedCell(x analysis.Measurement, decimals int) page.Cell {
	c := numberCell(x, decimals)
	c.Text = fixed(x.Value, decimals)
	if c.Low != "" {
		c.Low, c.High = fixed(x.Low, decimals), fixed(x.High, decimals)
	}
	return c
}

func (v *view) explainSensitivity(sub subset, all []analysis.Sensitivity, parameters int) {
	v.explain(sub)
	if parameters == 0 {
		v.note("No sampled parameter varies among these runs.")
		return
	}
	points := analysis.Range{Least: all[0].Points}
	for _, s := range all {
		points.Least, points.Most = min(points.Least, s.Points), max(points.Most, s.Points)
	}
	v.note("A share is the part of the metric's variance over %s that a parameter explains alone, in any shape: "+
		"its first-order Sobol index. Interactions between parameters and the noise of the runs stay unexplained. "+
		"Spearman's rank correlation is positive if the metric rises with the parameter. Both hold only for "+
		"the ranges that were sampled.", countRange(points, "point"))
	for i, s := range all {
		switch name := v.metricName(sub.measures[i].Metric); {
		case s.Constant:
			v.note("%s is the same at every point.", name)
		case frame.Exact(s.Unexplained.Value) == "":
			v.note("%s has too few points for shares; draw more.", name)
		case v.item.LogY && !s.OfLogarithm:
			v.note("%s is not always positive, so its shares are of the values and not of their logarithms.", name)
		}
	}
	v.noteStates(sub)
}

// againstParameter draws a dot for each cell that takes the parameter in x.
func (v *view) againstParameter(c *chart.Chart, sub subset) plotter {
	c.Kind, c.X, c.Y = chart.Scatter, chart.Axis{Label: v.axisLabel(v.item.X[0])}, v.valueAxis(sub.measures)
	draw := func(series subset) (s chart.Series) {
		for p := range v.dataPoints(series) {
			if x, err := strconv.ParseFloat(v.value(v.item.X[0], p), 64); err == nil && v.hasValue(p) {
				label := v.name(v.item.Points, p, true)
				s.Points = append(s.Points, chart.Point{X: x, Y: v.measurement(p).Value, Label: label})
			}
		}
		return s
	}
	return func(panel subset) chart.Panel {
		return chart.Panel{Y: v.ownAxis(panel, sub, v.item.LogY), Series: v.series(panel, draw)}
	}
}
