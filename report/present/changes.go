package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/words"
	"github.com/gridsweep/gridsweep/model/param"
	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/stats"
)

// inWords has a paragraph for each set of runs that a table compares with its control, on its first metric.
func (v *view) inWords(sub subset) string {
	m := spec.Measure{Metric: sub.measures[0].Metric, Show: spec.Difference, Statistic: spec.Mean}
	axes := slices.DeleteFunc(slices.Concat(v.item.Rows, v.item.Columns), func(axis string) bool {
		return axis == string(v.item.Scope) || v.item.Listed(axis) != nil
	})
	var paragraphs []string
	for _, set := range v.split(sub, axes) {
		cells := slices.DeleteFunc(slices.Clone(set.cells), func(cell int32) bool {
			x := v.analysis.Measurements(m)[cell]
			return x.IsControl || math.IsNaN(x.Value)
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
		paragraphs = append(paragraphs, headed(v.name(axes, set.first(), true), text))
	}
	return firstParagraphs(paragraphs)
}

// headed starts a paragraph with the name of what it is about, if that has one.
func headed(name, text string) string {
	return pick(name == "", words.Capitalised(text), page.Code(name)+": "+text)
}

func firstParagraphs(paragraphs []string) string {
	const most = 12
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

// change words one cell's difference from its control.
func (v *view) change(cell int32, m spec.Measure) string {
	x := v.analysis.Measurements(m)[cell]
	text := "the " + lowered(v.metricName(m.Metric)) + " " + v.movement(cell, m)
	if x.Low < x.High {
		text += " (95% interval " + v.interval(x, m.Metric) + ")"
	}
	switch {
	case math.IsNaN(x.Low):
		text += ", in one run, which cannot tell an effect from chance."
	case x.Shifted:
		text += ", which is beyond the noise."
	case x.Low*x.High > 0: // an interval is that of one comparison alone
		text += ", which may be chance, since several cases are compared."
	case x.Low < x.High:
		text += ", which is within the noise."
	default:
		text += "."
	}
	if x.Incomparable != 0 {
		text += " " + v.unequalTerms(cell, x.Incomparable)
	}
	return text
}

// movement words the size of a difference, and where it leads.
func (v *view) movement(cell int32, m spec.Measure) string {
	x := v.analysis.Measurements(m)[cell]
	if x.Value == 0 {
		return "is the same"
	}
	verb, size := pick(x.Value < 0, "falls", "rises"), v.amount(math.Abs(x.Value), m.Metric)
	m.Show = spec.Value
	own := v.analysis.Measurements(m)[cell].Value
	from, to := v.amount(stats.Difference(own, x.Value), m.Metric), v.amount(own, m.Metric)
	if from == to || x.Partial { // in which case the cell's own mean is that of other runs
		return verb + " by " + size
	}
	return fmt.Sprintf("%s from %s to %s, by %s", verb, from, to, size)
}

// interval words that of a difference without signs, which would be confusing after "falls".
func (v *view) interval(x analysis.Measurement, metric string) string {
	low, high := math.Abs(x.Low), math.Abs(x.High)
	if x.Low < 0 && x.High > 0 {
		return "from a fall of " + v.amount(low, metric) + " to a rise of " + v.amount(high, metric)
	}
	return v.amount(min(low, high), metric) + " to " + v.amount(max(low, high), metric)
}

// unequalTerms says why a cell's runs are not called better or worse than their control's.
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
	c := v.analysis.Caveats([]int32{cell, v.selection.Controls[cell]})
	return fmt.Sprintf("That is not the same work: it leaves other jobs unfinished "+
		"(%s in a run; in the control, %s), so it is called neither better nor worse.",
		perRun(cell), perRun(v.selection.Controls[cell])) +
		pick(c.Unfinished() > c.Killed.Jobs, " Jobs that never ran are in neither figure.", "")
}

// gainsAndLosses names those of some users, sizes or the like whose change is beyond the noise, largest first.
func (v *view) gainsAndLosses(cells []int32, m spec.Measure) string {
	all := v.analysis.Measurements(m)
	size := func(cell int32) float64 { return math.Abs(all[cell].Value) }
	slices.SortStableFunc(cells, func(a, b int32) int { return cmp.Compare(size(b), size(a)) })
	// Runs that did other work have no winners, but their figures still move.
	isUnlike := slices.ContainsFunc(cells, func(cell int32) bool { return all[cell].Incomparable != 0 })
	isJudged := !isUnlike && v.analysis.Better(m) != ""
	var gains, losses []string
	tested := false
	for _, cell := range cells {
		x := all[cell]
		tested = tested || !math.IsNaN(x.Low)
		name := page.Verbatim(v.heading(string(v.item.Scope), dataPoint{cell: cell}, false))
		if v.item.Scope == param.PerSize {
			name += pick(name == "1", " core", " cores")
		}
		name += " (" + pick(x.Value > 0, "+", "") + v.amount(x.Value, m.Metric) + ")"
		if x.Shifted && pick(isJudged, x.Better, x.Value < 0) {
			gains = append(gains, name)
		} else if x.Shifted {
			losses = append(losses, name)
		}
	}
	rest := len(cells) - len(gains) - len(losses)
	switch {
	case !tested:
		return "one run cannot tell a gain or loss from chance."
	case rest == len(cells):
		return "no change is beyond the noise."
	}
	text := fmt.Sprintf("better for %s; worse for %s", someOf(gains), someOf(losses))
	if !isJudged {
		text = fmt.Sprintf("the %s falls for %s; rises for %s",
			lowered(v.metricName(m.Metric)), someOf(gains), someOf(losses))
	}
	text += pick(rest == 0, ".", "; no clear change for "+count(rest, "other")+".")
	return text + pick(isUnlike, " The runs did not do the same work, so that is not called better or worse.", "")
}

// someOf lists the first few names, and counts the rest.
func someOf(names []string) string {
	const most = 5
	if len(names) > most {
		names = append(names[:most:most], commas(len(names)-most)+" more")
	}
	return cmp.Or(list(names), "none")
}
