package analysis

import (
	"math"
	"slices"
	"strings"

	"github.com/gridsweep/gridsweep/report/stats"
	"github.com/gridsweep/gridsweep/runner/sweep/item"
	"github.com/gridsweep/gridsweep/runner/sweep/item/frame"
)

// markRivals marks the best of each set of rivals, and values that cannot be
// set against their neighbours': they cover other scenarios or other jobs.
func (a *Analysis) markRivals(m item.Measure, figures []Figure) {
	if m.Show == item.Value {
		for _, cell := range a.Unlike(a.Cells, m.Metric) {
			figures[cell].Unlike = true
		}
	}
	if len(a.Among) == 0 {
		return
	}
	shows, good := a.Shows(m), goodness(a.Better(m))
	for _, peers := range a.Peers(a.Cells) {
		peers = slices.DeleteFunc(peers, func(cell int32) bool { return !shows(cell) || math.IsNaN(figures[cell].Value) })
		if m.Show == item.Value && len(a.Over) > 0 {
			a.markFewerScenarios(peers, figures)
		}
		if isNumber(good) && (m.Show == item.Value || m.Show == item.Rank || m.Show == a.Show[0]) {
			markBest(peers, figures, good)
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

// Unlike returns the cells that left jobs unfinished where their baseline, or
// another cell with the same workload, finished different ones.
func (a *Analysis) Unlike(cells []int32, metric string) []int32 {
	if a.digests == nil || countsJobs(metric) {
		return nil
	}
	var unlike []int32
	values := a.values[metric]
	for _, peers := range a.Groups.Split(cells, slices.DeleteFunc(a.Placed(), a.keepsWorkload)) {
		peers = slices.DeleteFunc(peers, func(cell int32) bool { return len(a.alone(cell, values, 0).pairs) == 0 })
		differs := func(cell int32) bool {
			hasBaseline := a.Baselines != nil && a.Baselines[cell] != frame.None
			return a.pair(cell, peers[0], values).unlike || (hasBaseline && a.pair(cell, a.Baselines[cell], values).unlike)
		}
		if slices.ContainsFunc(peers, differs) {
			unlike = append(unlike, slices.DeleteFunc(peers, a.finishesAll)...)
		}
	}
	return unlike
}

func (a *Analysis) keepsWorkload(axis string) bool {
	keys := a.Results.Sets(axis)
	return keys != nil && !slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key, "workload.") })
}

func (a *Analysis) finishesAll(cell int32) bool {
	for entry, end := a.Groups.Entries(cell); entry < end; entry++ {
		if isNumber(a.digests[a.run(entry)]) {
			return false
		}
	}
	return true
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
