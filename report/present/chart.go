package present

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/spec"
)

// maxBars is the most values that a bar chart draws as bars.
const maxBars = 1000

// plotter draws one panel of a chart whose axes are set.
type plotter func(panel block) chart.Panel

func (v *view) chart(b block) (*chart.Chart, error) {
	c := &chart.Chart{Stacked: v.Stack}
	if len(v.Series) == 1 { // otherwise each name says what its values are
		c.Legend = v.axesLabel(v.Series)
	}
	var plot plotter
	switch v.Shape {
	case spec.Gantt:
		plot = v.gantt(c)
	case spec.Tree:
		plot = v.tree(c)
	case spec.Box:
		plot = v.boxes(c, b)
	case spec.ECDF:
		plot = v.distributions(c, b)
	case spec.Profile:
		plot = v.profiles(c)
	case spec.Heatmap:
		plot = v.heatmap(c, b)
	case spec.Scatter:
		plot = v.scatter(c, b)
	default:
		plot = v.means(c, b)
	}
	c.X.Log, c.Y.Log = v.LogX, v.LogY
	if !v.DrawsOneRun() {
		v.explain(b)
	}
	v.noteTrouble(b)
	v.seriesSigns = v.signsBy(b, v.Series)
	panelSigns := v.rivalsSigns(b, v.Panels)
	for _, panel := range v.limited(v.split(b, v.Panels), chart.MaxPanels, "panel") {
		drawn := plot(panel)
		drawn.Title = v.name(v.Panels, panel.first(), true)
		if len(v.Panels) > 0 && !strings.HasPrefix(drawn.Title, v.value(v.Panels[0], panel.first())) { // a value keeps its spelling
			drawn.Title = capitalised(drawn.Title)
		}
		drawn.Title = joined(drawn.Title, panelSigns(panel.first()))
		c.Panels = append(c.Panels, drawn)
	}
	v.noteMarks()
	return c, v.err
}

func (v *view) limited(blocks []block, most int, things string) []block {
	blocks = slices.DeleteFunc(blocks, v.omitted)
	if len(blocks) > most {
		v.note("Only the first %d of %s are drawn.", most, Count(len(blocks), things))
	}
	return blocks[:min(len(blocks), most)]
}

// noteTrouble says what a chart cannot mark as a table does.
func (v *view) noteTrouble(b block) {
	var failed, inapplicable int
	var reason string
	for _, cell := range b.cells {
		h := v.Health(cell)
		if h.Failed > 0 && failed == 0 {
			reason = h.Reason
		}
		failed, inapplicable = failed+h.Failed, inapplicable+h.NotApplicable
	}
	if failed > 0 {
		v.note("Some runs failed and are left out. The first: %s", reason)
	}
	if inapplicable > 0 {
		v.note("Runs that are not applicable are left out.")
	}
	if o := v.unlike(b); o != 0 {
		v.note("%s %s A better value need not mean a better schedule%s.", page.NotComparable, o,
			pick(v.Shape == spec.Scatter, ", so these points are kept off the Pareto front", ""))
	}
	v.noteCaveats(v.withBaselines(b.cells), b.metrics(), true)
}

// series calls draw for each series of a panel, and keeps those with anything in them.
func (v *view) series(panel block, draw func(block) chart.Series) []chart.Series {
	var all []chart.Series
	for _, b := range v.limited(v.split(panel, v.Series), chart.MaxSeries, "line") {
		if s := draw(b); len(s.Points)+len(s.Boxes) > 0 {
			s.Name = v.seriesName(b)
			s.Hue = v.hue(pick(len(v.Series) > 0, v.Series, v.Panels), b.first())
			s.Signs = pick(s.Name != "", v.seriesSigns(b.first()), "")
			all = append(all, s)
		}
	}
	return all
}

const schedulerKey = "scheduler.name"

// hue numbers a place by its scheduler or other choice on some axes, in the order
// in which the program declares them. It is 0 if the axes make no such choice.
func (v *view) hue(axes []string, p place) int {
	for _, axis := range axes {
		keys := v.Results.Sets(axis)
		if slices.Contains(keys, schedulerKey) {
			keys = []string{schedulerKey}
		}
		for _, key := range keys {
			if declared, _ := v.Results.Param(key); declared.Choices != nil {
				return slices.Index(declared.Choices, v.value(key, p)) + 1
			}
		}
	}
	return 0
}

func (v *view) seriesName(b block) string {
	axes, m := v.Series, b.measures[0]
	if slices.Contains(v.Common, m.Metric) {
		return v.metricName(m.Metric)
	}
	// The value axis gives a unit that all share.
	if at := slices.Index(axes, spec.MetricAxis); at >= 0 && v.commonUnit(v.measures) != "" {
		return strings.TrimPrefix(v.name(slices.Delete(slices.Clone(axes), at, at+1), b.first(), true)+", "+v.metricName(m.Metric), ", ")
	}
	return v.name(axes, b.first(), false)
}

func (v *view) commonUnit(measures []*spec.Measure) string {
	unit := v.Metric(measures[0].Metric).Unit
	if slices.ContainsFunc(measures, func(m *spec.Measure) bool { return v.Metric(m.Metric).Unit != unit || m.Show != spec.Value }) {
		return ""
	}
	return unit
}

// valueAxis describes the numbers of some measures.
func (v *view) valueAxis(measures []*spec.Measure) chart.Axis {
	first := measures[0]
	if slices.ContainsFunc(measures, func(m *spec.Measure) bool { return m.Metric != first.Metric }) {
		unit := v.commonUnit(measures)
		return chart.Axis{Label: withUnit(cmp.Or(v.Labels[spec.Value], pick(v.Results.Metric(v.Scope, first.Metric).Unit == param.Seconds && unit != "", "Time", "Value")), unit)}
	}
	if len(measures) > 1 {
		first = &spec.Measure{Metric: first.Metric, Show: first.Show, Statistic: spec.Mean} // the series name the statistics
	}
	return chart.Axis{Label: v.measureLabel(first), Better: v.Better(*first)}
}

// ownAxis returns a panel's value axis, or nil if it shares the chart's.
func (v *view) ownAxis(panel, whole block, log bool) *chart.Axis {
	if len(panel.measures) == len(whole.measures) {
		return nil
	}
	axis := v.valueAxis(panel.measures)
	axis.Log = log
	return &axis
}

func (v *view) categories(b block, axes []string) (chart.Axis, scale) {
	s := v.scale(b, axes, everywhere)
	return v.categoryAxis(b, axes, s), s
}

func (v *view) categoryAxis(b block, axes []string, s scale) chart.Axis {
	axis := chart.Axis{Label: v.axesLabel(axes), Categories: make([]string, len(s.heads))}
	signs := v.rivalsSigns(b, axes)
	for i, head := range s.heads {
		axis.Categories[i] = joined(v.name(axes, head, false), signs(head))
	}
	if len(v.Series) == 0 && len(axes) == 1 && len(s.heads) <= chart.MaxSeries && analysis.Contends(v.Results, axes[0]) {
		for _, head := range s.heads {
			axis.Hues = append(axis.Hues, v.hue(axes, head))
		}
	}
	return axis
}

// quantities returns the x of each position, if x is a number that alone tells them apart.
func (v *view) quantities(heads []place) (xs []float64, label string) {
	if len(v.X) == 0 || v.Listed(v.X[0]) != nil || v.ValueLabels[v.X[0]] != nil {
		return nil, ""
	}
	values := make([]string, len(heads))
	for i, head := range heads {
		values[i] = v.value(v.X[0], head)
		if i > 0 && values[i] == values[i-1] {
			return nil, ""
		}
	}
	xs, label = frame.Numbers(values), v.axisLabel(v.X[0])
	if _, labelled := v.Labels[v.X[0]]; v.Scope == param.PerTime && v.X[0] == string(param.PerTime) && xs != nil && !labelled {
		unit := spec.UnitFor(slices.Max(xs))
		floats.Scale(1/unit.Seconds(), xs)
		label = withUnit("Time since the first submit", string(unit))
	}
	return xs, label
}

func (v *view) marks(vertical bool) []chart.Mark {
	var marks []chart.Mark
	for _, mark := range v.Marks {
		marks = append(marks, chart.Mark{Label: mark.Label, Value: mark.Value, Vertical: vertical})
	}
	return marks
}

// means draws lines or bars.
func (v *view) means(c *chart.Chart, b block) plotter {
	positions := v.scale(b, v.X, everywhere)
	xs, label := v.quantities(positions.heads)
	c.Kind = chart.Line
	c.X = chart.Axis{Label: label}
	c.Y = v.valueAxis(b.measures)
	if v.Shape == spec.Bar && len(xs) > maxBars && !v.Stack {
		v.note("There are too many values for bars, so a line joins them.")
	} else if v.Shape == spec.Bar || v.Stack || (v.Shape == "" && xs == nil) {
		c.Kind, xs = chart.Bar, nil
	}
	if xs == nil {
		c.X = v.categoryAxis(b, v.X, positions)
	}
	draw := func(series block) chart.Series {
		s := chart.Series{Points: make([]chart.Point, 0, len(series.cells)*len(series.measures))}
		for p := range v.places(series) {
			f, at := v.figure(p), positions.at(p)
			point := chart.Point{X: float64(at), Y: f.Value}
			if xs != nil {
				point.X = xs[at]
			}
			if !v.Stack && f.Low < f.High {
				point.Low, point.High = f.Low, f.High
			}
			s.Points = append(s.Points, point)
		}
		if !slices.ContainsFunc(s.Points, func(p chart.Point) bool { return !math.IsNaN(p.Y) }) {
			return chart.Series{}
		}
		slices.SortFunc(s.Points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
		return s
	}
	return func(panel block) chart.Panel {
		return chart.Panel{Y: v.ownAxis(panel, b, v.LogY), Series: v.series(panel, draw), Marks: v.marks(false)}
	}
}

func (v *view) heatmap(c *chart.Chart, b block) plotter {
	var xs, ys scale
	c.Kind, c.Scale = chart.Heatmap, v.valueAxis(b.measures)
	c.X, xs = v.categories(b, v.X)
	c.Y, ys = v.categories(b, v.Y)
	return func(panel block) chart.Panel {
		drawn := chart.Panel{Scale: v.ownAxis(panel, b, false), Cells: make([]chart.Cell, 0, len(panel.cells))}
		for p := range v.places(panel) {
			drawn.Cells = append(drawn.Cells, chart.Cell{X: xs.at(p), Y: ys.at(p), Value: v.figure(p).Value})
		}
		return drawn
	}
}

func (v *view) scatter(c *chart.Chart, b block) plotter {
	const mostLabelled = 2000
	half := len(b.measures) / 2 // they are ordered by metric
	c.Kind = chart.Scatter
	c.X = v.valueAxis(b.measures[:1])
	c.Y = v.valueAxis(b.measures[half : half+1])
	draw := func(series block) chart.Series {
		s := chart.Series{Points: make([]chart.Point, 0, len(series.cells))}
		across, up := series.measures[0], series.measures[len(series.measures)/2]
		for _, cell := range series.cells {
			x, y := v.figuresOf(across)[cell], v.figuresOf(up)[cell]
			point := chart.Point{X: x.Value, Y: y.Value, OffFront: !x.CanWin() || !y.CanWin()}
			if len(b.cells) <= mostLabelled && len(v.Points) > 0 {
				signs := v.signs(block{[]int32{cell}, series.measures})
				point.Label = joined(v.name(v.Points, place{cell, across}, true), signs.String())
			}
			s.Points = append(s.Points, point)
		}
		return s
	}
	return func(panel block) chart.Panel { return chart.Panel{Series: v.series(panel, draw)} }
}
