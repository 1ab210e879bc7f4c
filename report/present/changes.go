package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/spec"
)

// This file orders a table's rows by how much they change, and puts the changes into words.

// leading returns the measure that a table is mainly about: its first comparison, or else its first.
func leading(sub subset) *spec.Measure {
	compares := func(m *spec.Measure) bool { return m.Show != spec.Value }
	return sub.measures[max(0, slices.IndexFunc(sub.measures, compares))]
}

// size returns how far a row's leading measure lies from no change, in the column where that is farthest.
func (v *view) size(row subset, m *spec.Measure) float64 {
	size := math.Inf(-1)
	for _, cell := range row.cells {
		if x := v.measurement(dataPoint{cell, m}).Value; !math.IsNaN(x) {
			size = max(size, math.Abs(pick(m.Show == spec.Ratio, math.Log(x), x)))
		}
	}
	return size
}

// largestFirst sorts the rows under each outer heading by their size. It marks those that come too late to be shown.
func (v *view) largestFirst(rows []subset, m *spec.Measure) (hidden []bool) {
	outer := v.item.Rows[:len(v.item.Rows)-1]
	for len(rows) > 0 {
		differs := func(row subset) bool {
			return slices.ContainsFunc(outer, func(axis string) bool {
				return v.value(axis, row.first()) != v.value(axis, rows[0].first())
			})
		}
		n := slices.IndexFunc(rows, differs)
		n = pick(n < 0, len(rows), n)
		slices.SortStableFunc(rows[:n], func(a, b subset) int { return cmp.Compare(v.size(b, m), v.size(a, m)) })
		for place := range n {
			hidden = append(hidden, place >= v.item.Largest)
		}
		rows = rows[n:]
	}
	return hidden
}

// inWords has a paragraph for each set of runs that a table compares with its baseline, on its first metric.
func (v *view) inWords(sub subset) string {
	const most = 12
	m := spec.Measure{Metric: sub.measures[0].Metric, Show: spec.Difference, Statistic: spec.Mean}
	axes := slices.DeleteFunc(slices.Concat(v.item.Rows, v.item.Columns), func(axis string) bool {
		return axis == string(v.item.Scope) || v.item.Listed(axis) != nil
	})
	var paragraphs []string
	for _, set := range v.split(sub, axes) {
		cells := slices.DeleteFunc(slices.Clone(set.cells), func(cell int32) bool {
			x := v.analysis.Measurements(m)[cell]
			return x.IsBaseline || math.IsNaN(x.Value)
		})
		if len(cells) == 0 {
			continue
		}
		text := ""
		if v.item.Scope == param.PerRun {
			text = v.change(cells[0], m)
		} else {
			text = v.gainsAndLosses(cells, m)
		}
		name := v.name(axes, set.first(), true)
		paragraphs = append(paragraphs, pick(name == "", capitalised(text), "`"+name+"`: "+text))
	}
	if len(paragraphs) > most {
		paragraphs = append(paragraphs[:most], fmt.Sprintf("The table has %d more.", len(paragraphs)-most))
	}
	return strings.Join(paragraphs, "\n\n")
}

// amount writes a number of a metric's unit for prose.
func (v *view) amount(x float64, metric string) string {
	if v.results.Metric(v.item.Scope, metric).Unit == param.Seconds {
		return pick(x < 0, "-", "") + Duration(math.Abs(x)*v.analysis.Divisor(metric))
	}
	return joined(brief(x), v.analysis.Metric(metric).Unit)
}

// change words one cell's difference from its baseline.
func (v *view) change(cell int32, m spec.Measure) string {
	x, name := v.analysis.Measurements(m)[cell], lowered(v.metricName(m.Metric))
	amount := func(x float64) string { return v.amount(x, m.Metric) }
	signed := func(x float64) string { return pick(x > 0, "+", "") + amount(x) }
	text := fmt.Sprintf("the %s %s by %s", name, pick(x.Value < 0, "falls", "rises"), amount(math.Abs(x.Value)))
	if x.Value == 0 {
		text = "the " + name + " is the same"
	}
	if near, far := math.Abs(x.Low), math.Abs(x.High); x.Low < x.High && x.Low*x.High > 0 {
		text += fmt.Sprintf(" (95%% interval %s to %s)", amount(min(near, far)), amount(max(near, far)))
	} else if x.Low < x.High {
		text += fmt.Sprintf(" (95%% interval %s to %s)", signed(x.Low), signed(x.High))
	}
	switch {
	case x.Incomparable != 0:
		return text + ". " + v.unequalTerms(cell, x.Incomparable)
	case x.Better || x.Worse:
		return text + ", which is beyond the noise."
	case math.IsNaN(x.Low):
		return text + ", in one run, which cannot tell an effect from chance."
	case x.Low < x.High && v.analysis.Better(m) != "":
		return text + ", which is within the noise."
	}
	return text + "."
}

// unequalTerms says why a cell's runs are not called better or worse than their baseline's.
func (v *view) unequalTerms(cell int32, o analysis.Obstacle) string {
	if o&analysis.DifferentJobs == 0 {
		return o.String()
	}
	perRun := func(cell int32) string {
		c := v.analysis.Caveats([]int32{cell})
		var counts []string
		for _, f := range fates(c) {
			counts = append(counts, brief(float64(f.Jobs)/float64(c.Runs))+" "+f.word)
		}
		return cmp.Or(list(counts), "none")
	}
	return fmt.Sprintf("That is not the same work: it leaves other jobs unfinished "+
		"(%s in a run; in the baseline, %s), so it is called neither better nor worse.",
		perRun(cell), perRun(v.selection.Baselines[cell]))
}

// gainsAndLosses names those of some users, sizes or the like whose change is beyond the noise, largest first.
func (v *view) gainsAndLosses(cells []int32, m spec.Measure) string {
	all := v.analysis.Measurements(m)
	size := func(cell int32) float64 { return math.Abs(all[cell].Value) }
	slices.SortStableFunc(cells, func(a, b int32) int { return cmp.Compare(size(b), size(a)) })
	var gains, losses []string
	tested := false
	for _, cell := range cells {
		x := all[cell]
		if x.Incomparable != 0 {
			return "no winners are named, since the runs did not do the same work."
		}
		tested = tested || !math.IsNaN(x.Low)
		name := v.heading(string(v.item.Scope), dataPoint{cell: cell}, false)
		if v.item.Scope == param.PerSize {
			name += pick(name == "1", " core", " cores")
		}
		name += " (" + pick(x.Value > 0, "+", "") + v.amount(x.Value, m.Metric) + ")"
		if x.Better {
			gains = append(gains, name)
		} else if x.Worse {
			losses = append(losses, name)
		}
	}
	switch rest := len(cells) - len(gains) - len(losses); {
	case !tested:
		return "one run cannot tell who gains from chance."
	case rest == len(cells):
		return "no change is beyond the noise."
	default:
		return fmt.Sprintf("better for %s; worse for %s", someOf(gains), someOf(losses)) +
			pick(rest == 0, ".", "; within the noise for "+count(rest, "other")+".")
	}
}

// someOf lists the first few names, and counts the rest.
func someOf(names []string) string {
	const most = 5
	if len(names) > most {
		names = append(names[:most:most], commas(len(names)-most)+" more")
	}
	return cmp.Or(list(names), "none")
}
