// Package stats estimates means from replicated runs and compares them.
package stats

import (
	"cmp"
	"math"
	"slices"
)

// Level is the significance level, the complement of the intervals' coverage.
const Level = 0.05

// Observation is one run's value. Runs of one replication share their random
// streams, so they are not independent across scenarios.
type Observation struct {
	Value                 float64
	Scenario, Replication int32
}

// Estimate is a mean with its variance.
type Estimate struct {
	Mean float64
	Variance
}

// Estimator keeps the scratch memory and t quantiles of many estimates.
type Estimator struct {
	clusters clusters
	// scenarios are those of the last sample.
	scenarios []scenario
	critical  map[float64]float64
}

type scenario struct {
	mean float64
	// first is the position of its first observation.
	first int
}

// Mean estimates the mean over scenarios of each one's mean, from observations
// in order of scenario. The variance is that of the replications alone, each
// taken as one cluster. If every scenario has every replication, that is the
// usual variance of the replications' averages.
func (e *Estimator) Mean(sample []Observation) Estimate {
	e.scenarios = e.scenarios[:0]
	var total float64
	for from, to := 0, 0; from < len(sample); from = to {
		for to < len(sample) && sample[to].Scenario == sample[from].Scenario {
			to++
		}
		mean := e.addScenario(sample[from:to])
		total += mean
		e.scenarios = append(e.scenarios, scenario{mean, from})
	}
	return Estimate{total / float64(len(e.scenarios)), e.clusters.take(len(e.scenarios))}
}

func (e *Estimator) addScenario(sample []Observation) (mean float64) {
	first, n := sample[0].Value, float64(len(sample))
	if len(sample) == 1 {
		return first
	}
	var offset float64 // summed from the first value, so that equal values have exactly that mean
	for _, o := range sample {
		offset += o.Value - first
	}
	mean = first + offset/n
	for _, o := range sample {
		e.clusters.add(o.Replication, (o.Value-mean)/n)
	}
	return mean
}

// Between returns the variance that the last mean has if its scenarios come from
// a sample of units. unitOf gets the position of each scenario's first observation,
// and returns the number of its unit, or a negative number if it has none.
func (e *Estimator) Between(unitOf func(first int) int32) Variance {
	units := make([]int32, len(e.scenarios))
	var origin, offset, n float64
	for i, s := range e.scenarios {
		units[i] = unitOf(s.first)
		if units[i] < 0 {
			continue
		}
		n++
		if n == 1 {
			origin = s.mean
		}
		offset += s.mean - origin
	}
	for i, s := range e.scenarios {
		if units[i] >= 0 {
			e.clusters.add(units[i], s.mean-origin-offset/n)
		}
	}
	return e.clusters.take(len(e.scenarios))
}

// Interval returns Student's 95% interval, or NaNs if the variance is unknown.
func (e *Estimator) Interval(estimate Estimate) (low, high float64) {
	if !estimate.Known() {
		return math.NaN(), math.NaN()
	}
	critical, ok := e.critical[estimate.Freedom]
	if !ok {
		if e.critical == nil {
			e.critical = map[float64]float64{}
		}
		critical = studentQuantile(1-Level/2, estimate.Freedom)
		e.critical[estimate.Freedom] = critical
	}
	half := float64(critical * math.Sqrt(estimate.SquaredError))
	return estimate.Mean - half, estimate.Mean + half
}

// P returns the two-sided p-value of a mean of zero, or NaN if the variance is
// unknown. A constant sample is certain, one way or the other.
func (e Estimate) P() float64 {
	switch {
	case !e.Known():
		return math.NaN()
	case e.Mean == 0:
		return 1
	case e.SquaredError == 0:
		return 0
	}
	return studentTails(e.Mean/math.Sqrt(e.SquaredError), e.Freedom)
}

// Holm corrects a family of p-values in place, passing over NaNs.
func Holm(p []float64) {
	var order []int
	for i := range p {
		if !math.IsNaN(p[i]) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	floor := 0.0
	for rank, i := range order {
		floor = max(floor, min(1, p[i]*float64(len(order)-rank)))
		p[i] = floor
	}
}

// Noise is the relative difference below which two results count as a tie:
// the same schedule, summed in another order, differs by about this much.
const Noise = 1e-12

// Difference returns a - b, or 0 for a tie. An infinity ties only with itself.
func Difference(a, b float64) float64 {
	if a == b || math.Abs(a-b) < Noise*math.Abs(b) {
		return 0
	}
	return a - b
}

// Ranks numbers values from 1 for the least. Ties share the mean of their ranks.
func Ranks(values []float64) []float64 {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	ranks := make([]float64, len(values))
	for from, to := 0, 0; from < len(order); from = to {
		for to < len(order) && Difference(values[order[to]], values[order[from]]) == 0 {
			to++
		}
		for _, i := range order[from:to] {
			ranks[i] = float64(from+1+to) / 2
		}
	}
	return ranks
}
