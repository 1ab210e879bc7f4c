package analysis

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/stats"
)

// markIncomparable marks the measurements that cannot be set against their neighbours':
// those of the same workload, their rivals, and the other points of a scatter chart.
func (a *Analysis) markIncomparable(measure spec.Measure, measurements []Measurement) {
	m := a.metrics[measure.Metric]
	if m.rule.Empty() {
		return
	}
	var neighbours [][]int32
	if measure.Show == spec.Value {
		sameWorkload := func(axis string) bool { return KeepsWorkload(a.Results, axis) }
		neighbours = a.Groups.Split(a.Selection.Cells, slices.DeleteFunc(a.Item.Placed(), sameWorkload))
	}
	if a.Item.PlotsTwoMetrics() {
		neighbours = append(neighbours, a.Groups.Split(a.Selection.Cells, slices.Concat(a.Item.Each, a.Item.Panels))...)
	} else if len(a.Item.Among) > 0 && a.marksBest(measure) {
		neighbours = append(neighbours, a.Peers(a.Selection.Cells)...)
	}
	for _, cells := range neighbours {
		a.markIncomparableAmong(cells, m, measurements)
	}
	for _, cell := range a.Selection.Cells {
		if measure.Show == spec.Value && a.Selection.Controls != nil && a.Selection.Controls[cell] != frame.None {
			own := a.runTraits(m, a.entries(cell))
			measurements[cell].Incomparable |= own.causes(a.pair(cell, a.Selection.Controls[cell], m).obstacles)
		}
	}
}

// causes returns those obstacles to a comparison that the runs themselves may have caused.
func (s runTraits) causes(o Obstacle) Obstacle {
	if !s.leavesJobs {
		o &^= DifferentJobs
	}
	if s.saved == 0 {
		o &^= DifferentTerms
	}
	return o
}

func (a *Analysis) markIncomparableAmong(cells []int32, m *metric, measurements []Measurement) {
	if len(cells) < 2 {
		return
	}
	traits := make([]runTraits, len(cells))
	var undeclared termSet
	leavesJobs := false
	for i, cell := range cells {
		traits[i] = a.runTraits(m, a.entries(cell))
		undeclared |= traits[i].undeclared
		leavesJobs = leavesJobs || traits[i].leavesJobs
	}
	differ := leavesJobs && a.finishDifferentJobs(cells, m)
	for i, cell := range cells {
		own := traits[i]
		if differ && own.leavesJobs {
			measurements[cell].Incomparable |= DifferentJobs
		}
		if own.saved&undeclared != 0 {
			measurements[cell].Incomparable |= DifferentTerms
		}
	}
}

func (a *Analysis) finishDifferentJobs(cells []int32, m *metric) bool {
	// Finishing the same jobs is transitive, so the cell with the most results can stand for all.
	fullest, most := cells[0], 0
	for _, cell := range cells {
		if n := len(a.pairWithConstant(cell, m, 0).pairs); n > most {
			fullest, most = cell, n
		}
	}
	return slices.ContainsFunc(cells, func(cell int32) bool {
		return a.pair(cell, fullest, m).obstacles&DifferentJobs != 0
	})
}

func (a *Analysis) marksBest(m spec.Measure) bool {
	return a.Better(m) != "" && (m.Show == spec.Value || m.Show == spec.Rank || m.Show == a.Item.Show[0])
}

// markRivals marks the best of each set of rivals, and values that cover fewer scenarios than their rivals'.
func (a *Analysis) markRivals(m spec.Measure, measurements []Measurement) {
	if len(a.Item.Among) == 0 {
		return
	}
	shows := a.Selection.Shows(m)
	for _, peers := range a.Peers(a.Selection.Cells) {
		isBlank := func(cell int32) bool { return !shows(cell) || math.IsNaN(measurements[cell].Value) }
		peers = slices.DeleteFunc(peers, isBlank)
		if m.Show == spec.Value && len(a.Item.Over) > 0 {
			a.markFewerScenarios(peers, measurements)
		}
		if a.marksBest(m) {
			markBest(peers, measurements, betterSign(a.Better(m)))
		}
	}
}

func (a *Analysis) markFewerScenarios(peers []int32, measurements []Measurement) {
	scenarios, most := make([]int, len(peers)), 0
	for i, cell := range peers {
		for range a.scenarios(cell) {
			scenarios[i]++
		}
		most = max(most, scenarios[i])
	}
	for i, cell := range peers {
		measurements[cell].Partial = measurements[cell].Partial || scenarios[i] < most
	}
}

// CanWin reports whether the measurement may be called the best, or lie on a Pareto front.
func (x Measurement) CanWin() bool { return !x.Partial && x.Incomparable == 0 }

// markBest marks nothing unless some comparable rival is worse.
func markBest(peers []int32, measurements []Measurement, sign float64) {
	peers = slices.DeleteFunc(peers, func(cell int32) bool { return !measurements[cell].CanWin() })
	best, worst := math.Inf(-1), math.Inf(1)
	for _, cell := range peers {
		best = max(best, sign*measurements[cell].Value)
		worst = min(worst, sign*measurements[cell].Value)
	}
	for _, cell := range peers {
		isBest := stats.Difference(sign*measurements[cell].Value, best) == 0
		measurements[cell].Best = isBest && stats.Difference(worst, best) != 0
	}
}
