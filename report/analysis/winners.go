package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/stats"
)

// A Win is the outcome among some rivals on one metric.
type Win struct {
	Metric string
	// Winners tie for the best mean. RunnersUp tie for the next best, and are nil if all tie.
	Winners, RunnersUp []int32
	// Margin is the first winner's value less the first runner-up's, run for run.
	Margin Measurement
}

// MeanOf returns the measure of a metric's mean value.
func MeanOf(metric string) spec.Measure {
	return spec.Measure{Metric: metric, Show: spec.Value, Statistic: spec.Mean}
}

// standing is lower for a better mean. It is infinite for one that cannot win.
func (a *Analysis) standing(cell int32, metric string) float64 {
	x := a.Measurements(MeanOf(metric))[cell]
	if standing := -betterSign(a.Metric(metric).Better) * x.Value; x.CanWin() && isNumber(standing) {
		return standing
	}
	return math.Inf(1)
}

func (a *Analysis) compareOn(metric string, x, y int32) int {
	ours, theirs := a.standing(x, metric), a.standing(y, metric)
	if !math.IsInf(theirs, 1) && stats.Difference(ours, theirs) == 0 {
		return 0
	}
	return cmp.Compare(ours, theirs)
}

// BetterFirst orders two cells by the item's first metric, and breaks ties by the next ones.
func (a *Analysis) BetterFirst(x, y int32) int {
	for _, metric := range a.Item.Metrics {
		if order := a.compareOn(metric, x, y); order != 0 {
			return order
		}
	}
	return 0
}

// Wins returns the outcome on the item's first metric and, while there is a tie, that among the tied on the next.
func (a *Analysis) Wins(rivals []int32) (wins []Win) {
	rivals = slices.SortedStableFunc(slices.Values(rivals), a.BetterFirst)
	for _, metric := range a.Item.Metrics {
		able := slices.DeleteFunc(slices.Clone(rivals), func(cell int32) bool {
			return math.IsInf(a.standing(cell, metric), 1)
		})
		if len(able) < 2 {
			continue
		}
		w := Win{Metric: metric, Winners: a.tiedWithFirst(able, metric)}
		if rest := able[len(w.Winners):]; len(rest) > 0 {
			w.RunnersUp = a.tiedWithFirst(rest, metric)
			w.Margin = a.mean(a.pair(able[0], rest[0], a.metrics[metric]).pairs, pair.difference, forComparison)
		}
		wins, rivals = append(wins, w), w.Winners
	}
	return wins
}

func (a *Analysis) tiedWithFirst(sorted []int32, metric string) []int32 {
	n := 1
	for n < len(sorted) && a.compareOn(metric, sorted[n], sorted[0]) == 0 {
		n++
	}
	return sorted[:n]
}
