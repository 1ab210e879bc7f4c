package present

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/report/analysis"
	"github.com/gridsweep/gridsweep/report/page"
)

// bestFirst sorts the rows under each outer heading by merit. It marks those that come too late to be shown.
func (v *view) bestFirst(rows []subset) (hidden []bool) {
	v.note("The best rows come first, and last any that cannot be compared.")
	return v.sortInnermost(rows, v.item.Best, func(a, b subset) int {
		return v.analysis.BetterFirst(a.cells[0], b.cells[0])
	})
}

// winners has a paragraph for each outer heading of a table, on which of its innermost rows wins.
func (v *view) winners(sub subset) string {
	outer := v.item.Rows[:len(v.item.Rows)-1]
	var paragraphs []string
	for _, set := range v.split(sub, outer) {
		rivals := slices.DeleteFunc(slices.Clone(set.cells), func(cell int32) bool {
			return v.omitted(subset{[]int32{cell}, set.measures})
		})
		if len(rivals) == 0 {
			continue
		}
		text := "there is no winner, since no two can be compared."
		wins := v.analysis.Wins(rivals)
		for i, win := range wins {
			text = pick(i == 0, "", text+" Among those, ") + v.win(win)
		}
		if len(wins) > 0 {
			text = joined(text, v.margin(wins[len(wins)-1]))
		}
		paragraphs = append(paragraphs, headed(v.name(outer, set.first(), true), text))
	}
	return firstParagraphs(paragraphs)
}

func (v *view) rivalsNames(cells []int32, metric string) string {
	axis := v.item.Rows[len(v.item.Rows)-1]
	var names []string
	for _, cell := range cells {
		signs := signsOf(v.caveatsOf([]int32{cell}, metric))
		names = append(names, page.Code(v.heading(axis, dataPoint{cell: cell}, true))+signs.String())
	}
	return someOf(names)
}

func (v *view) mean(cell int32, metric string) float64 {
	return v.analysis.Measurements(analysis.MeanOf(metric))[cell].Value
}

func (v *view) win(w analysis.Win) string {
	return fmt.Sprintf("%s %s on %s, with %s.", v.rivalsNames(w.Winners, w.Metric),
		pick(len(w.Winners) > 1, "tie", "wins"), lowered(v.metricName(w.Metric)),
		v.amount(v.mean(w.Winners[0], w.Metric), w.Metric))
}

func (v *view) margin(w analysis.Win) string {
	if w.RunnersUp == nil {
		return ""
	}
	x := w.Margin
	next, isPaired := v.mean(w.RunnersUp[0], w.Metric), !math.IsNaN(x.Value)
	if !isPaired {
		x.Value = v.mean(w.Winners[0], w.Metric) - next
	}
	text := "The margin over " + v.rivalsNames(w.RunnersUp, w.Metric) + " is "
	if next != 0 {
		text += brief(100*math.Abs(x.Value/next)) + "%, or "
	}
	text += v.amount(math.Abs(x.Value), w.Metric)
	switch {
	case !isPaired:
		return text + ", between runs that cannot be paired."
	case math.IsNaN(x.Low):
		return text + ", in one run."
	case x.Low*x.High <= 0:
		return text + ", which is within the noise."
	case x.Low < x.High:
		text += " (95% interval " + v.interval(x, w.Metric) + ")"
	}
	return text + "."
}
