// Package present turns analysed items into the neutral tables, charts and
// claims that package page renders, and into the rows of the checks table.
package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/source"
	"github.com/gridsweep/gridsweep/report/spec"
)

// Count writes a number of things, as in "1 run" or "1,200 runs".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return commas(n) + " " + thing
}

// List joins words as prose does: "a, b and c".
func List(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

func pick[T any](condition bool, ifSo, ifNot T) T {
	if condition {
		return ifSo
	}
	return ifNot
}

func capitalised(text string) string {
	for _, first := range text {
		return string(unicode.ToUpper(first)) + strings.TrimPrefix(text, string(first))
	}
	return ""
}

// lowered starts a label in lower case, unless it has capitals of its own, as MIPS or SimTime do.
func lowered(label string) string {
	if lower := strings.ToLower(label); capitalised(lower) == label {
		return lower
	}
	return label
}

// Spoken makes words of a parameter's key or another name, as in "mean MI".
func Spoken(key string) string {
	parts := strings.Split(key, ".")
	last := parts[len(parts)-1]
	switch {
	case len(parts) == 1:
	case last == "name" || last == "kind" || last == "model":
		last = parts[len(parts)-2]
	case slices.Contains([]string{"file", "format", "first", "only", "scale", "start"}, last):
		last = parts[len(parts)-2] + " " + last
	}
	words := strings.Fields(strings.ReplaceAll(last, "_", " "))
	for i, word := range words {
		if word == "mi" || word == "mips" || word == "ccr" {
			words[i] = strings.ToUpper(word)
		}
	}
	return strings.Join(words, " ")
}

// withUnit adds a unit to a label that does not give one.
func withUnit(label, unit string) string {
	if unit == "" || strings.Contains(label, "(") || slices.Contains(strings.Fields(strings.ToLower(label)), strings.ToLower(unit)) {
		return label
	}
	return label + " (" + unit + ")"
}

// words names the axes, values and measures of one item.
type words struct{ *analysis.Analysis }

// axisName names an axis without its unit.
func (w words) axisName(axis string) string {
	if axis == string(param.PerSize) && w.Scope == param.PerSize {
		return cmp.Or(w.Labels[axis], "Job size")
	}
	return cmp.Or(w.Labels[axis], capitalised(Spoken(axis)))
}

func (w words) axisUnit(axis string) string {
	if axis == string(w.Scope) {
		return map[param.Scope]string{param.PerTime: param.Seconds, param.PerSize: "cores"}[w.Scope]
	}
	p, _ := w.Results.Param(axis)
	return p.Unit
}

func (w words) axisLabel(axis string) string {
	if w.ValueLabels[axis] != nil { // its values are words now
		return w.axisName(axis)
	}
	return withUnit(w.axisName(axis), w.axisUnit(axis))
}

func (w words) axesLabel(axes []string) string {
	var labels []string
	for _, axis := range axes {
		if !slices.Contains(spec.MeasureAxes(), axis) {
			labels = append(labels, w.axisLabel(axis))
		}
	}
	return strings.Join(labels, ", ")
}

func (w words) valueLabel(axis, value string) string {
	if label, ok := w.ValueLabels[axis][value]; ok {
		return label
	}
	if p, _ := w.Results.Param(axis); p.Type == param.Path {
		return fileLabel(w.Results, axis, value)
	}
	return value
}

// fileLabel drops the folder that all of an axis's files share.
func fileLabel(r *source.Results, axis, name string) string {
	folder := name[:strings.LastIndex(name, "/")+1]
	if slices.ContainsFunc(r.Runs.Axis(axis).Values, func(other string) bool { return !strings.HasPrefix(other, folder) }) {
		return name
	}
	return strings.TrimPrefix(name, folder)
}

// speaksForItself reports whether a value can stand without its axis's name, as "mct" can and "10" or "high" cannot.
func (w words) speaksForItself(axis, value string) bool {
	vague := []string{"true", "false", "high", "medium", "low", "all", "none", "both", "either"}
	_, labelled := w.ValueLabels[axis][value]
	return labelled || (!slices.Contains(vague, value) && frame.Numbers([]string{value}) == nil)
}

// phrase writes some values of an axis so that they can stand alone.
func (w words) phrase(axis string, values ...string) string {
	labels, plain := make([]string, len(values)), true
	for i, value := range values {
		labels[i] = w.valueLabel(axis, value)
		plain = plain && (value == "" || w.speaksForItself(axis, value))
	}
	if plain {
		return List(labels)
	}
	text := lowered(w.axisName(axis)) + " = " + List(labels)
	if w.axisLabel(axis) != w.axisName(axis) {
		text += " " + w.axisUnit(axis)
	}
	return text
}

func (w words) filterPhrase(filter frame.Filter) string {
	var terms []string
	for _, term := range filter {
		terms = append(terms, w.phrase(term.Axis, term.Values...))
	}
	return strings.Join(terms, ", ")
}

func (w words) metricName(name string) string {
	return cmp.Or(w.Labels[name], w.Metric(name).Label, capitalised(Spoken(name)))
}

func (w words) metricLabel(name string) string {
	return withUnit(w.metricName(name), w.Metric(name).Unit)
}

func (w words) showLabel(m *spec.Measure) string {
	if m.Show == spec.Value && slices.Contains(w.Placed(), spec.MetricAxis) {
		return cmp.Or(w.Labels[m.Show], "Value")
	}
	return cmp.Or(w.Labels[m.Show], map[string]string{
		spec.Value: w.metricLabel(m.Metric), spec.Difference: "Difference", spec.Ratio: "Ratio", spec.Change: "Change (%)",
		spec.Gain: "Gain (%)", spec.Wins: "Wins (%)", spec.PValue: "p", spec.Rank: "Mean rank",
	}[m.Show])
}

func statisticLabel(statistic string) string {
	if percent, ok := spec.Percentile(statistic); ok && statistic[0] == 'p' {
		if percent == float64(int(percent)) {
			return humanize.Ordinal(int(percent)) + " percentile"
		}
		return param.Format(percent) + "th percentile"
	}
	return cmp.Or(map[string]string{"min": "Least", "max": "Greatest", spec.Deviation: "Standard deviation"}[statistic], capitalised(statistic))
}

// measureLabel names a measure in full, for a chart's axis or a lone column.
func (w words) measureLabel(m *spec.Measure) string {
	label, baseline := w.metricLabel(m.Metric), w.filterPhrase(w.Baseline)
	switch name := w.metricName(m.Metric); m.Show {
	case spec.Difference:
		label = withUnit(name+" minus that of "+baseline, w.Metric(m.Metric).Unit)
	case spec.Ratio:
		label = name + " relative to " + baseline
	case spec.Change, spec.Gain:
		label = fmt.Sprintf("%s in %s (%%)", capitalised(m.Show), lowered(name))
	case spec.Wins, spec.PValue, spec.Rank:
		return name + ": " + lowered(w.showLabel(m))
	}
	if m.Statistic != spec.Mean {
		label += ", " + lowered(statisticLabel(m.Statistic))
	}
	return label
}

// place is one measure of one cell, or just the cell.
type place struct {
	cell    int32
	measure *spec.Measure
}

func (w words) value(axis string, p place) string {
	if p.measure != nil && p.measure.On(axis) != "" {
		return p.measure.On(axis)
	}
	return w.Groups.Value(axis, p.cell)
}

// heading names a place on one axis. It stands alone unless the axis is named elsewhere.
func (w words) heading(axis string, p place, alone bool) string {
	switch {
	case axis == spec.MetricAxis && len(w.Show) == 1 && w.Show[0] != spec.Value && w.Show[0] != spec.Difference:
		return w.metricName(p.measure.Metric) // the figures are not in its unit
	case axis == spec.MetricAxis:
		return w.metricLabel(p.measure.Metric)
	case axis == spec.ShowAxis:
		return w.showLabel(p.measure)
	case axis == spec.StatisticAxis:
		return statisticLabel(p.measure.Statistic)
	case alone:
		return w.phrase(axis, w.value(axis, p))
	}
	return w.valueLabel(axis, w.value(axis, p))
}

// name names a place on some axes, in one line.
func (w words) name(axes []string, p place, alone bool) string {
	var headings []string
	for _, axis := range axes {
		if heading := w.heading(axis, p, alone || len(axes) > 1); heading != "" {
			headings = append(headings, heading)
		}
	}
	return strings.Join(headings, ", ")
}

// address names a place in the sweep's own terms, which no change of wording alters.
func (w words) address(axes []string, p place) string {
	var at frame.Filter
	for _, axis := range axes {
		if value := w.value(axis, p); value != "" && axis != spec.MetricAxis {
			at = append(at, frame.Is(axis, value)...)
		}
	}
	return analysis.Describe(at)
}
