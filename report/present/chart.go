package present

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/words"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/chart"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/spec"
)

// maxBars is the most values that a bar chart draws as bars.
const maxBars = 1000

// plotter draws one panel of a chart whose axes are set.
type plotter func(panel subset) chart.Panel

func (v *view) chart(sub subset) (*chart.Chart, error) {
	c := &chart.Chart{Stacked: v.item.Stack}
	if len(v.item.Series) == 1 { // otherwise each name says what its values are
		c.Legend = v.axesLabel(v.item.Series)
	}
	var plot plotter
	switch v.item.Shape {
	case spec.Gantt:
		plot = v.gantt(c)
	case spec.Tree:
		plot = v.tree(c)
	case spec.Box:
		plot = v.boxes(c, sub)
	case spec.ECDF:
		plot = v.distributions(c, sub)
	case spec.Profile:
		plot = v.profiles(c)
	case spec.Heatmap:
		plot = v.heatmap(c, sub)
	case spec.Scatter:
		plot = pick(v.item.PlotsParameter(), v.againstParameter, v.scatter)(c, sub)
	default:
		plot = v.means(c, sub)
	}
	c.X.Log, c.Y.Log = v.item.LogX, v.item.LogY
	if !v.item.DrawsOneRun() {
		v.explain(sub)
	}
	v.noteStates(sub)
	v.seriesSigns = v.signsBy(sub, v.item.Series)
	panelSigns := v.rivalsSigns(sub, v.item.Panels)
	for _, panel := range v.limited(v.split(sub, v.item.Panels), chart.MaxPanels, "panel") {
		drawn := plot(panel)
		drawn.Title = v.name(v.item.Panels, panel.first(), true)
		startsWithValue := len(v.item.Panels) > 0 &&
			strings.HasPrefix(drawn.Title, v.value(v.item.Panels[0], panel.first()))
		if !startsWithValue { // a value keeps its spelling
			drawn.Title = words.Capitalised(drawn.Title)
		}
		drawn.Title = joined(drawn.Title, panelSigns(panel.first()))
		c.Panels = append(c.Panels, drawn)
	}
	v.noteMarks()
	return c, v.err
}

func (v *view) limited(subsets []subset, most int, things string) []subset {
	subsets = slices.DeleteFunc(subsets, v.omitted)
	if len(subsets) > most {
		v.note("Only the first %d of %s are drawn.", most, count(len(subsets), things))
	}
	return subsets[:min(len(subsets), most)]
}

// noteStates says what a chart cannot mark as a table does.
func (v *view) noteStates(sub subset) {
	var failed, inapplicable int
	var reason string
	for _, cell := range sub.cells {
		runs := v.analysis.RunCounts(cell)
		if runs.Failed > 0 && failed == 0 {
			reason = runs.Reason
		}
		failed, inapplicable = failed+runs.Failed, inapplicable+runs.NotApplicable
	}
	if failed > 0 {
		v.note("Some runs failed and are left out. The first: %s", reason)
	}
	if inapplicable > 0 {
		v.note("Runs that are not applicable are left out.")
	}
	if o := v.obstacles(sub); o != 0 {
		v.note("%s %s A better value need not mean a better schedule%s.", page.NotComparable, o,
			pick(v.item.PlotsTwoMetrics(), ", so these points are kept off the Pareto front", ""))
	}
	v.noteCaveats(v.withControls(sub.cells), sub.metrics(), true)
}

// series calls draw for each series of a panel, and keeps those with anything in them.
func (v *view) series(panel subset, draw func(subset) chart.Series) []chart.Series {
	var all []chart.Series
	for _, sub := range v.limited(v.split(panel, v.item.Series), chart.MaxSeries, "line") {
		if s := draw(sub); len(s.Points)+len(s.Boxes) > 0 {
			s.Name, s.FullName = v.seriesName(sub, false), v.seriesName(sub, true)
			s.Hue = v.hue(pick(len(v.item.Series) > 0, v.item.Series, v.item.Panels), sub.first())
			s.Signs = pick(s.Name != "", v.seriesSigns(sub.first()), "")
			all = append(all, s)
		}
	}
	return all
}

const schedulerKey = "scheduler.name"

// hue numbers a data point by its scheduler or other choice on some axes, in the order
// in which the program declares them. It is 0 if the axes make no such choice.
func (v *view) hue(axes []string, p dataPoint) int {
	for _, axis := range axes {
		keys := v.results.Sets(axis)
		if slices.Contains(keys, schedulerKey) {
			keys = []string{schedulerKey}
		}
		for _, key := range keys {
			if declared, _ := v.results.Param(key); declared.Choices != nil {
				return slices.Index(declared.Choices, v.value(key, p)) + 1
			}
		}
	}
	return 0
}

// seriesName may rely on the legend's title, unless it is to stand alone.
func (v *view) seriesName(sub subset, alone bool) string {
	axes, m := v.item.Series, sub.measures[0]
	if slices.Contains(v.item.Common, m.Metric) {
		return v.metricName(m.Metric)
	}
	// The value axis gives a unit that all share.
	if at := slices.Index(axes, spec.MetricAxis); at >= 0 && v.commonUnit(v.measures) != "" {
		others := v.name(slices.Delete(slices.Clone(axes), at, at+1), sub.first(), true)
		return strings.TrimPrefix(others+", "+v.metricName(m.Metric), ", ")
	}
	return v.name(axes, sub.first(), alone)
}

func (v *view) commonUnit(measures []*spec.Measure) string {
	unit := v.analysis.Metric(measures[0].Metric).Unit
	differs := func(m *spec.Measure) bool { return v.analysis.Metric(m.Metric).Unit != unit || m.Show != spec.Value }
	if slices.ContainsFunc(measures, differs) {
		return ""
	}
	return unit
}

// valueAxis describes the numbers of some measures.
func (v *view) valueAxis(measures []*spec.Measure) chart.Axis {
	first := measures[0]
	if slices.ContainsFunc(measures, func(m *spec.Measure) bool { return m.Metric != first.Metric }) {
		unit := v.commonUnit(measures)
		isTime := unit != "" && v.results.Metric(v.item.Scope, first.Metric).Unit == param.Seconds
		return chart.Axis{Label: withUnit(cmp.Or(v.item.Labels[spec.Value], pick(isTime, "Time", "Value")), unit)}
	}
	if len(measures) > 1 { // the series name the statistics
		first = &spec.Measure{Metric: first.Metric, Show: first.Show, Statistic: spec.Mean}
	}
	return chart.Axis{Label: v.measureLabel(first), Better: v.analysis.Better(*first)}
}

// ownAxis returns a panel's value axis, or nil if it shares the chart's.
func (v *view) ownAxis(panel, whole subset, log bool) *chart.Axis {
	if len(panel.measures) == len(whole.measures) {
		return nil
	}
	axis := v.valueAxis(panel.measures)
	axis.Log = log
	return &axis
}

func (v *view) categories(sub subset, axes []string) (chart.Axis, positions) {
	s := v.positions(sub, axes, anyPoint)
	return v.categoryAxis(sub, axes, s), s
}

func (v *view) categoryAxis(sub subset, axes []string, s positions) chart.Axis {
	axis := chart.Axis{Label: v.axesLabel(axes), Categories: make([]string, len(s.firsts))}
	signs := v.rivalsSigns(sub, axes)
	for i, first := range s.firsts {
		axis.Categories[i] = joined(v.name(axes, first, false), signs(first))
	}
	ofRivals := len(axes) == 1 && analysis.ChoosesScheduling(v.results, axes[0])
	if ofRivals && len(v.item.Series) == 0 && len(s.firsts) <= chart.MaxSeries {
		for _, first := range s.firsts {
			axis.Hues = append(axis.Hues, v.hue(axes, first))
		}
	}
	return axis
}

// quantities returns the x of each position, if x is a number that alone tells them apart.
func (v *view) quantities(firsts []dataPoint) (xs []float64, label string) {
	if len(v.item.X) == 0 || v.item.Listed(v.item.X[0]) != nil || v.item.ValueLabels[v.item.X[0]] != nil {
		return nil, ""
	}
	if v.isOfIDs(v.item.X[0]) && v.item.Shape == "" {
		return nil, ""
	}
	values := make([]string, len(firsts))
	for i, first := range firsts {
		values[i] = v.value(v.item.X[0], first)
		if i > 0 && values[i] == values[i-1] {
			return nil, ""
		}
	}
	xs, label = frame.Numbers(values), v.axisLabel(v.item.X[0])
	_, labelled := v.item.Labels[v.item.X[0]]
	if v.item.Scope == param.PerTime && v.item.X[0] == string(param.PerTime) && xs != nil && !labelled {
		unit := spec.UnitFor(slices.Max(xs))
		floats.Scale(1/unit.Seconds(), xs)
		label = withUnit("Time since the first submit", string(unit))
	}
	return xs, label
}

func (v *view) marks(vertical bool) []chart.Mark {
	var marks []chart.Mark
	for _, mark := range v.item.Marks {
		marks = append(marks, chart.Mark{Label: mark.Label, Value: mark.Value, Vertical: vertical})
	}
	return marks
}
