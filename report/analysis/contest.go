package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridsweep/gridsweep/internal/frame"
	"github.com/gridsweep/gridsweep/report/stats"
)

// Contest sets rivals against each other, scenario by scenario. A scenario is
// completed if every run in it has a value, and all can be compared.
type Contest struct {
	// Rivals leaves out cells that completed no scenario.
	Rivals               []int32
	Scenarios, Completed int
}

// contest calls visit with the rivals' means in each completed scenario. visit may change them.
func (a *Analysis) contest(peers []int32, metric string, visit func(means []float64)) Contest {
	m := a.metrics[metric]
	c := Contest{Rivals: slices.DeleteFunc(slices.Clone(peers), func(cell int32) bool {
		return !a.completesAny(cell, m.values)
	})}
	remaining := make([]entryRange, len(c.Rivals))
	current := make([]entryRange, 0, len(c.Rivals))
	means := make([]float64, len(c.Rivals))
	for i, cell := range c.Rivals {
		remaining[i] = a.entries(cell)
	}
	for current = a.nextScenario(remaining, current); len(current) > 0; current = a.nextScenario(remaining, current) {
		c.Scenarios++
		if len(current) == len(c.Rivals) && a.comparable(current, m, means) {
			c.Completed++
			visit(means)
		}
	}
	return c
}

// Contest counts the scenarios of some rivals.
func (a *Analysis) Contest(peers []int32, metric string) Contest {
	return a.contest(peers, metric, func([]float64) {})
}

func (a *Analysis) completesAny(cell int32, values []float64) bool {
	for s := range a.scenarios(cell) {
		if isNumber(a.meanOf(s, values)) {
			return true
		}
	}
	return false
}

func (a *Analysis) meanOf(s entryRange, values []float64) float64 {
	var total float64
	for _, row := range a.Groups.Rows[s.from:s.to] {
		total += values[row]
	}
	return total / float64(s.to-s.from)
}

// nextScenario takes the earliest scenario off the rivals' remaining entries, reusing a buffer.
func (a *Analysis) nextScenario(remaining, buffer []entryRange) []entryRange {
	earliest := -1
	pooled := a.pooled()
	taken := buffer[:0]
	for _, r := range remaining {
		if r.from < r.to && (earliest < 0 || frame.Compare(pooled, r.from, earliest) < 0) {
			earliest = r.from
		}
	}
	for i, r := range remaining {
		if r.from < r.to && frame.Compare(pooled, r.from, earliest) == 0 {
			taken = append(taken, a.scenarioAt(r.from, r.to))
			remaining[i].from = taken[len(taken)-1].to
		}
	}
	return taken
}

// comparable fills in the means of one scenario's ranges, and reports whether it is completed.
func (a *Analysis) comparable(ranges []entryRange, m *metric, means []float64) bool {
	for i, s := range ranges {
		means[i] = a.meanOf(s, m.values)
		if math.IsNaN(means[i]) {
			return false
		}
	}
	all := a.runTraits(m, ranges...)
	switch {
	case all.saved&all.undeclared != 0:
		return false
	case !all.leavesJobs:
		return true
	}
	longest := slices.MaxFunc(ranges, func(s, t entryRange) int { return s.length() - t.length() })
	p := paired{pairs: a.pairs}
	for _, s := range ranges {
		p.pairs = p.pairs[:0]
		a.pairReplications(&p, s, longest, m)
	}
	a.pairs = p.pairs
	// A lone run that left jobs unfinished has no rival to show that those could not have been finished.
	return p.obstacles == 0 && len(ranges) > 1
}

func (a *Analysis) meanRanks(metric string, measurements []Measurement) {
	sign := betterSign(a.Metric(metric).Better)
	if math.IsNaN(sign) {
		return
	}
	for _, peers := range a.Peers(a.Selection.Cells) {
		totals := make([]float64, len(peers))
		c := a.contest(peers, metric, func(means []float64) {
			floats.Scale(-sign, means)
			floats.Add(totals[:len(means)], stats.Ranks(means))
		})
		for i, cell := range c.Rivals {
			measurements[cell].Value = totals[i] / float64(c.Completed)
		}
	}
}

// Factors returns, for each rival, how many times worse than the best it was
// in each scenario, rising. Scenarios with a value that is not positive have none.
func (a *Analysis) Factors(peers []int32, metric string) (Contest, [][]float64) {
	higher := betterSign(a.Metric(metric).Better) > 0
	factors := make([][]float64, len(peers))
	c := a.contest(peers, metric, func(means []float64) {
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
	})
	for _, own := range factors {
		slices.Sort(own)
	}
	return c, factors[:len(c.Rivals)]
}
