package analysis

import (
	"math"
	"slices"

	"github.com/gridsweep/gridsweep/report/stats"
	"github.com/gridsweep/gridsweep/runner/sweep/item"
	"github.com/gridsweep/gridsweep/runner/sweep/item/frame"
)

// markRivals marks the best of each set of rivals, and values that cannot be
// set against their rivals': they cover other scenarios or other jobs.
func (a *Analysis) markRivals(m item.Measure, figures []Figure) {
	if len(a.Among) == 0 {
		return
	}
	shows, good := a.Shows(m), goodness(a.Better(m))
	for _, peers := range a.Peers(a.Cells) {
		peers = slices.DeleteFunc(peers, func(cell int32) bool { return !shows(cell) || math.IsNaN(figures[cell].Value) })
		if m.Show == item.Value {
			a.markUnequal(m.Metric, peers, figures)
		}
		if isNumber(good) && (m.Show == item.Value || m.Show == item.Rank || m.Show == a.Show[0]) {
			markBest(peers, figures, good)
		}
	}
}

func (a *Analysis) markUnequal(metric string, peers []int32, figures []Figure) {
	if len(peers) < 2 || (a.digests == nil && len(a.Over) == 0) {
		return
	}
	scenarios := make([]int, len(peers))
	for i, cell := range peers {
		for range a.spans(cell) {
			scenarios[i]++
		}
	}
	values, most := a.Data.Numbers(metric), slices.Max(scenarios)
	widest := peers[slices.Index(scenarios, most)]
	unlike := a.digests != nil && !countsJobs(metric) && slices.ContainsFunc(peers, func(cell int32) bool { return a.pair(cell, widest, values).unlike })
	for i, cell := range peers {
		figures[cell].Partial = figures[cell].Partial || scenarios[i] < most
		figures[cell].Unlike = unlike && a.leavesJobs(cell)
	}
}

// Unlike reports whether any rivals among some cells finished different jobs.
func (a *Analysis) Unlike(cells []int32, metric string) bool {
	if a.digests == nil || countsJobs(metric) {
		return false
	}
	values := a.Data.Numbers(metric)
	for _, peers := range a.Peers(cells) {
		for _, cell := range peers {
			rival := peers[0]
			if a.Baselines != nil && a.Baselines[cell] != frame.None {
				rival = a.Baselines[cell]
			}
			if a.pair(cell, rival, values).unlike {
				return true
			}
		}
	}
	return false
}

func (a *Analysis) leavesJobs(cell int32) bool {
	for entry, end := a.Groups.Entries(cell); entry < end; entry++ {
		if isNumber(a.digests[a.run(entry)]) {
			return true
		}
	}
	return false
}

// markBest marks nothing unless some comparable rival is worse.
func markBest(peers []int32, figures []Figure, good float64) {
	peers = slices.DeleteFunc(peers, func(cell int32) bool { return figures[cell].Partial || figures[cell].Unlike })
	best, worst := math.Inf(-1), math.Inf(1)
	for _, cell := range peers {
		best, worst = max(best, good*figures[cell].Value), min(worst, good*figures[cell].Value)
	}
	for _, cell := range peers {
		figures[cell].Best = stats.Difference(good*figures[cell].Value, best) == 0 && stats.Difference(worst, best) != 0
	}
}
