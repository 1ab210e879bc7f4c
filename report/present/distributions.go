package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/gridsweep/gridsweep/internal/percentile"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/chart"
)

func (v *view) boxes(c *chart.Chart, sub subset) plotter {
	var positions positions
	c.Kind, c.Y = chart.Box, v.valueAxis(sub.measures)
	c.X, positions = v.categories(sub, v.item.X)
	draw := func(series subset) chart.Series {
		var s chart.Series
		for p := range v.dataPoints(series) {
			if values := v.distribution(p); len(values) > 0 {
				at := func(percent float64) float64 { return percentile.Of(values, percent) }
				box := chart.Quartiles{Min: at(0), Q1: at(25), Median: at(50), Q3: at(75), Max: at(100)}
				box.X = positions.at(p)
				s.Boxes = append(s.Boxes, box)
			}
		}
		return s
	}
	return func(panel subset) chart.Panel {
		return chart.Panel{Y: v.ownAxis(panel, sub, v.item.LogY), Series: v.series(panel, draw), Marks: v.marks(false)}
	}
}

func (v *view) distributions(c *chart.Chart, sub subset) plotter {
	c.Kind, c.X = chart.Steps, v.valueAxis(sub.measures)
	c.Y.Label = "Share of " + cmp.Or(string(v.item.Scope), "run") + "s up to this value"
	draw := func(series subset) chart.Series {
		p, _ := v.find(series, anyPoint)
		return chart.Series{Points: v.cumulative(v.distribution(p))}
	}
	return func(panel subset) chart.Panel {
		return chart.Panel{Series: v.series(panel, draw), Marks: v.marks(true)}
	}
}

// cumulative returns the steps of sorted values' distribution.
func (v *view) cumulative(sorted []float64) []chart.Point {
	const mostSteps = 400
	if len(sorted) == 0 {
		return nil
	}
	var points []chart.Point
	stride := 1 + (len(sorted)-2)/(mostSteps-1)
	for counted, step := 0, 1; counted < len(sorted); step = stride { // the first step is at the least value
		value := sorted[min(counted+step, len(sorted))-1]
		counted = sort.Search(len(sorted), func(i int) bool { return sorted[i] > value })
		points = append(points, chart.Point{X: value, Y: float64(counted) / float64(len(sorted))})
	}
	if stride > 1 {
		v.note("Each curve is drawn in at most %s.", count(mostSteps, "step"))
	}
	return points
}

// markCount says how many of a distribution's values are at least a mark's.
type markCount struct {
	name            string
	reached, values int
	greatest        float64
}

// distribution returns a data point's single values, and records where the marks fall among them.
func (v *view) distribution(p dataPoint) []float64 {
	values := v.analysis.Distribution(p.cell, *p.measure)
	for _, mark := range v.item.Marks {
		if below, _ := slices.BinarySearch(values, mark.Value); len(values) > 0 {
			name := v.name(slices.Concat(v.item.Panels, v.item.Series, v.item.X), p, true)
			counted := markCount{name, len(values) - below, len(values), values[len(values)-1]}
			v.markCounts[mark] = append(v.markCounts[mark], counted)
		}
	}
	return values
}

func (v *view) noteMarks() {
	const mostNamed = 12
	for _, mark := range v.item.Marks {
		all := markCount{greatest: math.Inf(-1)}
		var shares []string
		for _, r := range v.markCounts[mark] {
			all.reached += r.reached
			all.values += r.values
			all.greatest = max(all.greatest, r.greatest)
			if r.reached > 0 {
				shares = append(shares, brief(100*float64(r.reached)/float64(r.values))+"% with "+r.name)
			}
		}
		lead := fmt.Sprintf("%s (%s) is reached by %d of %s",
			mark.Label, param.Format(mark.Value), all.reached, count(all.values, "value"))
		switch {
		case all.values == 0:
		case all.reached == 0:
			v.note("%s; the greatest is %s.", lead, brief(all.greatest))
		case len(v.markCounts[mark]) == 1 || len(shares) > mostNamed:
			v.note("%s.", lead)
		default:
			v.note("%s: %s.", lead, strings.Join(shares, "; "))
		}
	}
}

func (v *view) profiles(c *chart.Chart) plotter {
	c.Kind = chart.Steps
	c.X.Label = "Factor of the best"
	c.Y.Label = "Share of scenarios within the factor"
	return func(panel subset) chart.Panel {
		contest, factors := v.analysis.Factors(panel.cells, panel.measures[0].Metric)
		if len(factors) > 0 && len(factors[0]) < contest.Completed {
			v.note("Scenarios with a value of zero or less have no factors, and are left out.")
		}
		return chart.Panel{Series: v.series(panel, func(series subset) chart.Series {
			at := slices.Index(contest.Rivals, series.cells[0])
			if at < 0 || len(factors[at]) == 0 {
				return chart.Series{}
			}
			steps := v.cumulative(factors[at])
			if steps[0].X > 1 {
				steps = slices.Insert(steps, 0, chart.Point{X: 1})
			}
			return chart.Series{Points: steps}
		})}
	}
}
