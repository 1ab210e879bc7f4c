package present

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/internal/percentile"
	"github.com/gridsweep/gridsweep/internal/words"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
)

// axisName names an axis without its unit.
func (v *view) axisName(axis string) string {
	if axis == string(param.PerSize) && v.item.Scope == param.PerSize {
		return cmp.Or(v.item.Labels[axis], "Job size")
	}
	return cmp.Or(v.item.Labels[axis], words.Capitalised(KeyInWords(axis)))
}

func (v *view) axisUnit(axis string) string {
	if axis == string(v.item.Scope) {
		return map[param.Scope]string{param.PerTime: param.Seconds, param.PerSize: "cores"}[v.item.Scope]
	}
	p, _ := v.results.Param(axis)
	return p.Unit
}

func (v *view) axisLabel(axis string) string {
	if v.item.ValueLabels[axis] != nil { // its values are words now
		return v.axisName(axis)
	}
	return withUnit(v.axisName(axis), v.axisUnit(axis))
}

func (v *view) axesLabel(axes []string) string {
	var labels []string
	for _, axis := range axes {
		if !slices.Contains(spec.MeasureAxes(), axis) {
			labels = append(labels, v.axisLabel(axis))
		}
	}
	return strings.Join(labels, ", ")
}

func (v *view) valueLabel(axis, value string) string {
	if label, ok := v.item.ValueLabels[axis][value]; ok {
		return label
	}
	p, _ := v.results.Param(axis)
	if p.Type == param.Path {
		return fileLabel(v.results, axis, value)
	}
	return listInWords(p, axis, value)
}

// listInWords writes a list as a reader would, and leaves other values alone.
func listInWords(p param.Param, key, value string) string {
	var texts []string
	if p.Type == param.Strings && json.Unmarshal([]byte(value), &texts) == nil && len(texts) > 0 {
		return strings.Join(texts, pick(strings.HasSuffix(key, ".command"), " ", " + "))
	}
	return value
}

// fileLabel drops the folder that all of an axis's files share.
func fileLabel(r *source.Results, axis, name string) string {
	folder := name[:strings.LastIndex(name, "/")+1]
	liesElsewhere := func(other string) bool { return !strings.HasPrefix(other, folder) }
	if slices.ContainsFunc(r.Runs.Axis(axis).Values, liesElsewhere) {
		return name
	}
	return strings.TrimPrefix(name, folder)
}

// speaksForItself reports whether a value can stand without its axis's name, as "mct" can and "10" or "high" cannot.
func (v *view) speaksForItself(axis, value string) bool {
	vague := []string{"true", "false", "high", "medium", "low", "all", "none", "both", "either"}
	_, labelled := v.item.ValueLabels[axis][value]
	return labelled || (!slices.Contains(vague, value) && frame.Numbers([]string{value}) == nil)
}

// phrase writes some values of an axis so that they can stand alone.
func (v *view) phrase(axis string, values ...string) string {
	labels, plain := make([]string, len(values)), true
	for i, value := range values {
		labels[i] = v.valueLabel(axis, value)
		plain = plain && (value == "" || v.speaksForItself(axis, value))
	}
	if plain {
		return list(labels)
	}
	text := lowered(v.axisName(axis)) + " = " + list(labels)
	if v.axisLabel(axis) != v.axisName(axis) {
		text += " " + v.axisUnit(axis)
	}
	return text
}

func (v *view) filterPhrase(filter frame.Filter) string {
	var terms []string
	for _, term := range filter {
		terms = append(terms, v.phrase(term.Axis, term.Values...))
	}
	return strings.Join(terms, ", ")
}

func (v *view) metricName(name string) string {
	return cmp.Or(v.item.Labels[name], v.analysis.Metric(name).Label, words.Capitalised(KeyInWords(name)))
}

func (v *view) metricLabel(name string) string {
	return withUnit(v.metricName(name), v.analysis.Metric(name).Unit)
}

func (v *view) showLabel(m *spec.Measure) string {
	if m.Show == spec.Value && slices.Contains(v.item.Placed(), spec.MetricAxis) {
		return cmp.Or(v.item.Labels[m.Show], "Value")
	}
	return cmp.Or(v.item.Labels[m.Show], map[string]string{
		spec.Value: v.metricLabel(m.Metric), spec.Difference: "Difference", spec.Ratio: "Ratio", spec.PValue: "p",
		spec.Change: "Change (%)", spec.Gain: "Gain (%)", spec.Wins: "Wins (%)", spec.Rank: "Mean rank",
	}[m.Show])
}

func statisticLabel(statistic string) string {
	if percent, ok := percentile.Parse(statistic); ok && statistic[0] == 'p' {
		if percent == float64(int(percent)) {
			return humanize.Ordinal(int(percent)) + " percentile"
		}
		return param.Format(percent) + "th percentile"
	}
	labels := map[string]string{"min": "Least", "max": "Greatest", spec.Deviation: "Standard deviation"}
	return cmp.Or(labels[statistic], words.Capitalised(statistic))
}

// measureLabel names a measure in full, for a chart's axis or a lone column.
func (v *view) measureLabel(m *spec.Measure) string {
	label, control := v.metricLabel(m.Metric), v.filterPhrase(v.item.Control)
	switch name := v.metricName(m.Metric); m.Show {
	case spec.Difference:
		label = withUnit(name+" minus that of "+control, v.analysis.Metric(m.Metric).Unit)
	case spec.Ratio:
		label = name + " relative to " + control
	case spec.Change, spec.Gain:
		label = fmt.Sprintf("%s in %s (%%)", words.Capitalised(m.Show), lowered(name))
	case spec.Wins, spec.PValue, spec.Rank:
		return name + ": " + lowered(v.showLabel(m))
	}
	if m.Statistic != spec.Mean {
		label += ", " + lowered(statisticLabel(m.Statistic))
	}
	return label
}

func (v *view) value(axis string, p dataPoint) string {
	return v.analysis.AxisValue(axis, p.cell, p.measure)
}

// heading names a data point on one axis. It stands alone unless the axis is named elsewhere.
func (v *view) heading(axis string, p dataPoint, alone bool) string {
	switch show := v.item.Show; {
	case axis == spec.MetricAxis && len(show) == 1 && show[0] != spec.Value && show[0] != spec.Difference:
		return v.metricName(p.measure.Metric) // the numbers are not in its unit
	case axis == spec.MetricAxis:
		return v.metricLabel(p.measure.Metric)
	case axis == spec.ShowAxis:
		return v.showLabel(p.measure)
	case axis == spec.StatisticAxis:
		return statisticLabel(p.measure.Statistic)
	case alone:
		return v.phrase(axis, v.value(axis, p))
	}
	return v.valueLabel(axis, v.value(axis, p))
}

// name names a data point on some axes, in one line.
func (v *view) name(axes []string, p dataPoint, alone bool) string {
	var headings []string
	for _, axis := range axes {
		if heading := v.heading(axis, p, alone || len(axes) > 1); heading != "" {
			headings = append(headings, heading)
		}
	}
	return strings.Join(headings, ", ")
}
