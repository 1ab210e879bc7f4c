package analysis

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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

// Contest holds rivals' means in the scenarios that all of them completed.
type Contest struct {
	// Rivals leaves out cells that completed no scenario.
	Rivals []int32
	// Means has a row for each such scenario, with a value for each rival.
	Means [][]float64
	// Scenarios counts the others too.
	Scenarios int
}

// entrant is one cell's part in one scenario.
type entrant struct {
	span
	mean float64
}

// Contest sets rivals against each other. A scenario counts if every run in it
// has a value, and all finished the same jobs.
func (a *Analysis) Contest(peers []int32, metric string) Contest {
	var c Contest
	var entrants []entrant
	values := a.Data.Numbers(metric)
	for _, cell := range peers {
		before := len(entrants)
		for s := range a.spans(cell) {
			var total float64
			for _, row := range a.Groups.Rows[s.from:s.to] {
				total += values[row]
			}
			entrants = append(entrants, entrant{s, total / float64(s.to-s.from)})
		}
		if slices.ContainsFunc(entrants[before:], func(e entrant) bool { return isNumber(e.mean) }) {
			c.Rivals = append(c.Rivals, cell)
		} else {
			entrants = entrants[:before]
		}
	}
	order := func(x, y entrant) int { return frame.Compare(a.pooled(), x.from, y.from) }
	slices.SortFunc(entrants, func(x, y entrant) int { return cmp.Or(order(x, y), x.from-y.from) })
	for from, to := 0, 0; from < len(entrants); from = to {
		for to < len(entrants) && order(entrants[from], entrants[to]) == 0 {
			to++
		}
		c.Scenarios++
		if means := a.completed(entrants[from:to], values); len(means) == len(c.Rivals) {
			c.Means = append(c.Means, means)
		}
	}
	return c
}

// completed returns the means of one scenario's entrants, or nil if they cannot be compared.
func (a *Analysis) completed(entrants []entrant, values []float64) []float64 {
	means := make([]float64, len(entrants))
	for i, e := range entrants {
		p := paired{pairs: a.pairs[:0]}
		if a.digests != nil {
			a.pairSpans(&p, e.span, entrants[0].span, values)
			a.pairs = p.pairs
		}
		if means[i] = e.mean; math.IsNaN(e.mean) || p.unlike {
			return nil
		}
	}
	return means
}

func (a *Analysis) meanRanks(metric string, figures []Figure) {
	good := goodness(a.Metric(metric).Better)
	if math.IsNaN(good) {
		return
	}
	for _, peers := range a.Peers(a.Cells) {
		contest := a.Contest(peers, metric)
		totals := make([]float64, len(contest.Rivals))
		for _, means := range contest.Means {
			floats.Scale(-good, means)
			floats.Add(totals, stats.Ranks(means))
		}
		for i, cell := range contest.Rivals {
			figures[cell].Value = totals[i] / float64(len(contest.Means))
		}
	}
}

// Factors returns, for each rival, how many times worse than the best it was
// in each scenario, rising. Scenarios with a value that is not positive have none.
func (a *Analysis) Factors(c Contest, metric string) [][]float64 {
	higher := goodness(a.Metric(metric).Better) > 0
	factors := make([][]float64, len(c.Rivals))
	for _, means := range c.Means {
		least, most := slices.Min(means), slices.Max(means)
		for i, mean := range means {
			switch {
			case least <= 0:
			case higher:
				factors[i] = append(factors[i], most/mean)
			default:
				factors[i] = append(factors[i], mean/least)
			}
		}
	}
	for _, own := range factors {
		slices.Sort(own)
	}
	return factors
}
