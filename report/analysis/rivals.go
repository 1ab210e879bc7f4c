package analysis

import (
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/report/spec"
	"github.com/gridsweep/gridsweep/report/stats"
)

// markUnlike marks the figures that cannot be set against their neighbours':
// those of the same workload, their rivals, and the other points of a scatter chart.
func (a *Analysis) markUnlike(measure spec.Measure, figures []Figure) {
	m := a.metrics[measure.Metric]
	if m.rule.Empty() {
		return
	}
	var neighbours [][]int32
	if measure.Show == spec.Value {
		neighbours = a.Groups.Split(a.Cells, slices.DeleteFunc(a.Placed(), a.keepsWorkload))
	}
	if a.Shape == spec.Scatter {
		neighbours = append(neighbours, a.Groups.Split(a.Cells, slices.Concat(a.Each, a.Panels))...)
	} else if len(a.Among) > 0 && a.marksBest(measure) {
		neighbours = append(neighbours, a.Peers(a.Cells)...)
	}
	for _, cells := range neighbours {
		a.markUnlikeAmong(cells, m, figures)
	}
	for _, cell := range a.Cells {
		if measure.Show == spec.Value && a.Baselines != nil && a.Baselines[cell] != frame.None {
			own := a.standing(m, a.entries(cell))
			figures[cell].Unlike |= own.shareOf(a.pair(cell, a.Baselines[cell], m).unlike)
		}
	}
}

// shareOf returns those obstacles to a comparison that the runs themselves may have caused.
func (s standing) shareOf(o Obstacle) Obstacle {
	if !s.leavesJobs {
		o &^= DifferentJobs
	}
	if s.saved == 0 {
		o &^= DifferentTerms
	}
	return o
}

func (a *Analysis) markUnlikeAmong(cells []int32, m *metric, figures []Figure) {
	if len(cells) < 2 {
		return
	}
	standings := make([]standing, len(cells))
	var undeclared termSet
	leavesJobs := false
	for i, cell := range cells {
		standings[i] = a.standing(m, a.entries(cell))
		undeclared |= standings[i].undeclared
		leavesJobs = leavesJobs || standings[i].leavesJobs
	}
	differ := leavesJobs && a.finishDifferentJobs(cells, m)
	for i, cell := range cells {
		own := standings[i]
		if differ && own.leavesJobs {
			figures[cell].Unlike |= DifferentJobs
		}
		if own.saved&undeclared != 0 {
			figures[cell].Unlike |= DifferentTerms
		}
	}
}

func (a *Analysis) finishDifferentJobs(cells []int32, m *metric) bool {
	// Finishing the same jobs is transitive, so the cell with the most results can stand for all.
	fullest, most := cells[0], 0
	for _, cell := range cells {
		if n := len(a.alone(cell, m, 0).pairs); n > most {
			fullest, most = cell, n
		}
	}
	return slices.ContainsFunc(cells, func(cell int32) bool {
		return a.pair(cell, fullest, m).unlike&DifferentJobs != 0
	})
}

func (a *Analysis) keepsWorkload(axis string) bool {
	keys := a.Results.Sets(axis)
	return keys != nil && !slices.ContainsFunc(keys, func(key string) bool {
		return strings.HasPrefix(key, "workload.")
	})
}

func (a *Analysis) marksBest(m spec.Measure) bool {
	return a.Better(m) != "" && (m.Show == spec.Value || m.Show == spec.Rank || m.Show == a.Show[0])
}

// markRivals marks the best of each set of rivals, and values that cover fewer scenarios than their rivals'.
func (a *Analysis) markRivals(m spec.Measure, figures []Figure) {
	if len(a.Among) == 0 {
		return
	}
	shows := a.Shows(m)
	for _, peers := range a.Peers(a.Cells) {
		peers = slices.DeleteFunc(peers, func(cell int32) bool { return !shows(cell) || math.IsNaN(figures[cell].Value) })
		if m.Show == spec.Value && len(a.Over) > 0 {
			a.markFewerScenarios(peers, figures)
		}
		if a.marksBest(m) {
			markBest(peers, figures, goodness(a.Better(m)))
		}
	}
}

func (a *Analysis) markFewerScenarios(peers []int32, figures []Figure) {
	scenarios, most := make([]int, len(peers)), 0
	for i, cell := range peers {
		for range a.spans(cell) {
			scenarios[i]++
		}
		most = max(most, scenarios[i])
	}
	for i, cell := range peers {
		figures[cell].Partial = figures[cell].Partial || scenarios[i] < most
	}
}

// CanWin reports whether the figure may be called the best, or lie on a Pareto front.
func (f Figure) CanWin() bool { return !f.Partial && f.Unlike == 0 }

// markBest marks nothing unless some comparable rival is worse.
func markBest(peers []int32, figures []Figure, good float64) {
	peers = slices.DeleteFunc(peers, func(cell int32) bool { return !figures[cell].CanWin() })
	best, worst := math.Inf(-1), math.Inf(1)
	for _, cell := range peers {
		best, worst = max(best, good*figures[cell].Value), min(worst, good*figures[cell].Value)
	}
	for _, cell := range peers {
		figures[cell].Best = stats.Difference(good*figures[cell].Value, best) == 0 && stats.Difference(worst, best) != 0
	}
}
