package present

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/report/spec"
)

// means draws lines or bars.
func (v *view) means(c *chart.Chart, sub subset) plotter {
	positions := v.positions(sub, v.item.X, anyPoint)
	xs, label := v.quantities(positions.firsts)
	c.Kind = chart.Line
	c.X = chart.Axis{Label: label}
	c.Y = v.valueAxis(sub.measures)
	if v.item.Shape == spec.Bar && len(xs) > maxBars && !v.item.Stack {
		v.note("There are too many values for bars, so a line joins them.")
	} else if v.item.Shape == spec.Bar || v.item.Stack || (v.item.Shape == "" && xs == nil) {
		c.Kind, xs = chart.Bar, nil
	}
	if xs == nil {
		c.X = v.categoryAxis(sub, v.item.X, positions)
	}
	draw := func(series subset) chart.Series {
		s := chart.Series{Points: make([]chart.Point, 0, len(series.cells)*len(series.measures))}
		for p := range v.dataPoints(series) {
			x, at := v.measurement(p), positions.at(p)
			point := chart.Point{X: float64(at), Y: x.Value}
			if xs != nil {
				point.X = xs[at]
			}
			if !v.item.Stack && x.Low < x.High {
				point.Low, point.High = x.Low, x.High
			}
			s.Points = append(s.Points, point)
		}
		if !slices.ContainsFunc(s.Points, func(p chart.Point) bool { return !math.IsNaN(p.Y) }) {
			return chart.Series{}
		}
		slices.SortFunc(s.Points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
		return s
	}
	return func(panel subset) chart.Panel {
		return chart.Panel{Y: v.ownAxis(panel, sub, v.item.LogY), Series: v.series(panel, draw), Marks: v.marks(false)}
	}
}

func (v *view) heatmap(c *chart.Chart, sub subset) plotter {
	var xs, ys positions
	c.Kind, c.Scale = chart.Heatmap, v.valueAxis(sub.measures)
	c.Scale.Format = v.chosenFormat(sub.measures[0])
	c.X, xs = v.categories(sub, v.item.X)
	c.Y, ys = v.categories(sub, v.item.Y)
	return func(panel subset) chart.Panel {
		drawn := chart.Panel{Scale: v.ownAxis(panel, sub, false), Cells: make([]chart.Cell, 0, len(panel.cells))}
		if drawn.Scale != nil {
			drawn.Scale.Format = v.chosenFormat(panel.measures[0])
		}
		for p := range v.dataPoints(panel) {
			drawn.Cells = append(drawn.Cells, chart.Cell{X: xs.at(p), Y: ys.at(p), Value: v.measurement(p).Value})
		}
		return drawn
	}
}

// chosenFormat writes numbers to the places that the sweep asks for. It is nil if the sweep asks for none.
func (v *view) chosenFormat(m *spec.Measure) func(float64) string {
	decimals, chosen := v.chosenDecimals(m)
	if !chosen {
		return nil
	}
	return func(x float64) string { return strings.Replace(fixed(x, decimals), "-", "−", 1) }
}

func (v *view) scatter(c *chart.Chart, sub subset) plotter {
	const mostLabelled = 2000
	half := len(sub.measures) / 2 // they are ordered by metric
	c.Kind = chart.Scatter
	c.X = v.valueAxis(sub.measures[:1])
	c.Y = v.valueAxis(sub.measures[half : half+1])
	draw := func(series subset) chart.Series {
		s := chart.Series{Points: make([]chart.Point, 0, len(series.cells))}
		across, up := series.measures[0], series.measures[len(series.measures)/2]
		for _, cell := range series.cells {
			x, y := v.analysis.Measurements(*across)[cell], v.analysis.Measurements(*up)[cell]
			point := chart.Point{X: x.Value, Y: y.Value, OffFront: !x.CanWin() || !y.CanWin()}
			if len(sub.cells) <= mostLabelled && len(v.item.Points) > 0 {
				signs := v.signs(subset{[]int32{cell}, series.measures})
				point.Label = joined(v.name(v.item.Points, dataPoint{cell, across}, true), signs.String())
			}
			s.Points = append(s.Points, point)
		}
		return s
	}
	return func(panel subset) chart.Panel { return chart.Panel{Series: v.series(panel, draw)} }
}
